//! The parts of a run, in order. Each has a file here, and a line in [`PRELIMINARIES`] or in
//! [`PHASES`].

mod answers;
mod checker;
mod code;
mod exhaustive;
mod growing;
mod large;
mod limits;
mod past;
mod random;
mod rare;
mod samples;
mod schedule;
mod slowest;
mod special;
mod undefined;

use std::time::Duration;

pub(super) use self::exhaustive::Enumerated;
pub(super) use self::past::resume;
pub(super) use self::schedule::Schedule;
use super::Session;
use super::coverage::Tally;
use crate::model::{Message, PhaseName, Result, verbose};
use crate::problem::Problem;

const PRELIMINARIES: [Preliminary; 3] = [checker::PHASE, samples::PHASE, past::PHASE];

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
struct Preliminary {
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

pub fn run_preliminaries(session: &mut Session) -> Result<()> {
    for phase in PRELIMINARIES {
        if (phase.applies)(session) {
            logged(session, phase.name, phase.run)?;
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
