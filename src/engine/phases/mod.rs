//! The parts of a run, in order. Each has a file here, and a line in [`BEFORE`], [`PHASES`] or
//! [`AFTER`].

mod answers;
mod audit;
mod checker;
mod code;
mod exhaustive;
mod full_size;
mod growing;
pub(super) mod large;
mod limits;
mod past;
mod random;
mod rare;
mod samples;
mod schedule;
mod slowest;
mod special;
mod stored;
mod undefined;

use std::time::Duration;

pub(super) use self::exhaustive::Enumerated;
pub(super) use self::past::resume;
pub(super) use self::schedule::Schedule;
use super::Session;
use super::coverage::Tally;
use crate::model::{Message, PhaseName, Result, verbose};
use crate::problem::Problem;

pub(super) const BEFORE: [Step; 4] = [checker::STEP, stored::STEP, samples::STEP, past::STEP];
pub(super) const AFTER: [Step; 2] = [full_size::STEP, audit::STEP];

/// The cheapest first, so that an ordinary bug is found at once.
static PHASES: [Phase; 9] = [
    random::PHASE,
    exhaustive::PHASE,
    special::PHASE,
    answers::PHASE,
    code::PHASE,
    growing::PHASE,
    limits::PHASE,
    undefined::PHASE,
    slowest::PHASE,
];

/// A few known inputs, which take the time that they take.
pub(super) struct Step {
    name: &'static str,
    applies: fn(&Session) -> bool,
    /// Returns how many candidates it evaluated.
    run: fn(&mut Session) -> Result<u64>,
}

/// A search, which gets a share of the time.
struct Phase {
    name: PhaseName,
    /// Its time in a bare run, and so its weight in a timed one.
    share: fn(&Problem) -> Duration,
    /// Why it cannot run, if it cannot.
    obstacle: fn(&Problem) -> Option<Message>,
    /// Runs until this time on the session's clock.
    run: fn(&mut Session, Duration) -> Result<()>,
    /// What it has covered.
    summary: fn(&Session, &Tally) -> Message,
}

pub(super) fn run_steps(session: &mut Session, steps: &[Step]) -> Result<()> {
    for step in steps {
        if (step.applies)(session) {
            logged(session, step.name, step.run)?;
        }
    }
    Ok(())
}

fn logged(
    session: &mut Session,
    name: &str,
    run: impl FnOnce(&mut Session) -> Result<u64>,
) -> Result<()> {
    verbose!("log.phase", name);
    let failures_before = session.failures;
    let evaluations = run(session)?;
    let failures = session.failures - failures_before;
    verbose!("log.phase_ended", name, evaluations, failures);
    Ok(())
}
