//! Small cases that follow the answers.

use std::time::Duration;

use super::{Phase, large, rare};
use crate::engine::Session;
use crate::engine::coverage::Tally;
use crate::engine::rare::FollowAnswers;
use crate::model::{Message, PhaseName, Result, msg};

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Answers,
    share: |problem| large::share(problem, 1500, 3500),
    obstacle: rare::obstacle,
    run,
    summary,
};

const SERIES: u64 = 4;

fn run(session: &mut Session, until: Duration) -> Result<()> {
    if !session.rare.has_started(PHASE.name) {
        let rules = session.rare_rules();
        session.start_exploring(FollowAnswers::default(), rules, SERIES);
    }
    session.explore(until.saturating_sub(session.clock()))
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let (cases, kinds) = (tally.run.cases, tally.discoveries);
    rare::unless_untaped(session, msg!("covered.answers", cases, kinds))
}
