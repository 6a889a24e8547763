//! Inputs at the format's exact limits, whether or not the reference can answer them.

use std::time::Duration;

use super::{Phase, large};
use crate::engine::Session;
use crate::engine::coverage::Tally;
use crate::model::{Message, PhaseName, Result, msg};

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Limits,
    share: |problem| large::share(problem, 4500, 2000),
    obstacle: large::obstacle,
    run,
    summary,
};

const SERIES: u64 = 0;

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let Some(format) = &session.problem.format else {
        return Ok(());
    };
    let (search, size) = (
        large::search(session, until)?,
        large::full_size(session.problem),
    );
    let mut ids = session.config.budget.series(SERIES);
    session.search(search, &mut ids, |id| Ok(large::nth(format, size, id)))
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let cases = tally.run.in_words(session.format());
    let unchecked = tally.run.cases - tally.compared.cases;
    let has_tests = session
        .unanswered
        .as_ref()
        .is_some_and(|it| it.tests.is_some());
    match (unchecked, has_tests) {
        (0, _) => cases,
        (_, false) => msg!("covered.unchecked", cases, unchecked),
        (_, true) => msg!("covered.checked_alone", cases, unchecked),
    }
}
