//! The generator's cases, seed by seed.

use std::time::Duration;

use super::Phase;
use crate::engine::budget::DEFAULT_TIME;
use crate::engine::search::{Cases, Search};
use crate::engine::{Candidate, Session};
use crate::model::{PhaseName, Result};

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Random,
    share: |problem| match problem.format {
        Some(_) => WITH_A_FORMAT,
        None => DEFAULT_TIME,
    },
    obstacle: |_| None,
    run,
    summary: |session, tally| tally.run.in_words(session.format()),
};

const WITH_A_FORMAT: Duration = Duration::from_millis(1500);
/// How long a brute is waited for on a format's small case, when no `--brute-time-limit` says.
const PATIENCE: Duration = Duration::from_secs(1);

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let Some(generator) = session.problem.generator.as_deref() else {
        return Ok(());
    };
    // It goes on from where its first turn stopped.
    let done = session.stats.tally().run.cases + session.stats.tally().skips.values().sum::<u64>();
    let mut ids = session.config.budget.ids().skip(done as usize);
    let make = |id| Candidate::from_seed(generator, id).map(Some);
    session.search(small_cases(session, until), &mut ids, make)?;
    session.stats.tally().has_run_out = session.has_time_until(until);
    Ok(())
}

/// A brute may be too slow for some of a format's small cases, since nobody chose their sizes. With
/// `--iters` each of them is promised, and a generator's are the user's own.
pub(super) fn small_cases(session: &Session, until: Duration) -> Search<'static> {
    let (problem, settings) = (session.problem, &session.problem.settings);
    let may_be_skipped = problem.generates_from_format()
        && problem.judge.reference.is_some()
        && settings.search.iters.is_none();
    Search {
        until,
        only: None,
        build: None,
        patience: may_be_skipped.then(|| settings.judging.brute_time_limit.unwrap_or(PATIENCE)),
        cases: Cases::Random,
    }
}
