//! The generator's cases, seed by seed.

use std::time::Duration;

use super::Phase;
use crate::engine::budget::DEFAULT_TIME;
use crate::engine::scale::may_be_too_much;
use crate::engine::search::{Cases, Search};
use crate::engine::{Candidate, Session};
use crate::model::{CaseId, Extent, Generator, PhaseName, Result};
use crate::problem::Problem;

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
/// How long a brute is waited for on a random case, when no `--brute-time-limit` says.
const PATIENCE: Duration = Duration::from_secs(1);

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let Some(generator) = session.problem.generator.as_deref() else {
        return Ok(());
    };
    // It goes on from where its first turn stopped.
    let done = session.stats.tally().run.cases + session.stats.tally().skips.values().sum::<u64>();
    let mut ids = session.config.budget.ids().skip(done as usize);
    let problem = session.problem;
    let make = |id| small_case(problem, generator, id);
    session.search(small_cases(session, until), &mut ids, make)?;
    session.stats.tally().has_run_out = session.has_time_until(until);
    Ok(())
}

pub(super) fn small_case(
    problem: &Problem,
    generator: &dyn Generator,
    id: CaseId,
) -> Result<Option<Candidate>> {
    let mut candidate = Candidate::from_seed(generator, id)?;
    // A brute that is slow on a case with no extent is at fault.
    if problem.format.is_none() && may_be_skipped(problem) && may_be_too_much(candidate.input()) {
        candidate.case.extent = Extent::of_text(candidate.input());
    }
    Ok(Some(candidate))
}

/// A brute may be too slow for the largest of the random cases. With `--iters` each is promised.
fn may_be_skipped(problem: &Problem) -> bool {
    let is_users = problem.generates_from_format()
        || (problem.format.is_none() && problem.generator_of(None).is_some());
    is_users && problem.judge.reference.is_some() && problem.settings.search.iters.is_none()
}

pub(super) fn small_cases(session: &Session, until: Duration) -> Search<'static> {
    let (problem, settings) = (session.problem, &session.problem.settings);
    Search {
        until,
        only: None,
        build: None,
        patience: may_be_skipped(problem)
            .then(|| settings.judging.brute_time_limit.unwrap_or(PATIENCE)),
        cases: Cases::Random,
    }
}
