//! The generator's cases, seed by seed.

use super::Phase;
use crate::engine::objective::Fails;
use crate::engine::{Candidate, Session};
use crate::model::Result;

pub(super) const PHASE: Phase = Phase {
    name: "random",
    applies: |session| !session.active.is_empty() || session.config.keep_going,
    run,
};

fn run(session: &mut Session) -> Result<u64> {
    let Some(generator) = session.problem.generator.as_deref() else {
        return Ok(0);
    };
    if session.config.keep_going {
        session.active = (0..session.problem.solutions.len()).collect();
    }
    let judged_before = session.stats.judged();
    let mut ids = session.config.budget.ids();
    loop {
        let suspects =
            session.search(&mut ids, |id| Candidate::from_seed(generator, id), &Fails)?;
        if suspects.is_empty() {
            return Ok(session.stats.judged() - judged_before);
        }
        session.investigate(suspects)?;
    }
}
