//! The parts of a run, in order. Each has a file here, and a line in [`PHASES`].

mod checker;
mod past;
mod random;
mod samples;

pub(super) use self::past::resume;
use super::Session;
use crate::model::{Result, verbose};

/// The cheapest first, so that an ordinary bug is found at once.
const PHASES: [Phase; 4] = [checker::PHASE, samples::PHASE, past::PHASE, random::PHASE];

struct Phase {
    name: &'static str,
    applies: fn(&Session) -> bool,
    /// Returns how many candidates it evaluated.
    run: fn(&mut Session) -> Result<u64>,
}

pub fn run_all(session: &mut Session) -> Result<()> {
    for phase in PHASES {
        if !(phase.applies)(session) {
            continue;
        }
        verbose!("log.phase", name = phase.name);
        let failures_before = session.failures;
        let evaluations = (phase.run)(session)?;
        verbose!(
            "log.phase_ended",
            name = phase.name,
            evaluations,
            failures = session.failures - failures_before
        );
    }
    Ok(())
}
