//! The generator's own inputs, after a search that had to use smaller ones.

use std::time::Duration;

use super::Step;
use crate::engine::objective::Fails;
use crate::engine::{Candidate, Deadline, Event, Oracle, Session};
use crate::model::{Result, Validity, msg, unless_fault};

pub(super) const STEP: Step = Step {
    name: "full-size",
    applies: |session| session.problem.full_size.is_some() && !session.active.is_empty(),
    run,
};

/// No further case is started after this long.
const TIME: Duration = Duration::from_secs(4);
const MAX_CASES: usize = 50;

fn run(session: &mut Session) -> Result<u64> {
    let Some(full_size) = &session.problem.full_size else {
        return Ok(0);
    };
    let oracle = if full_size.can_be_answered {
        Oracle::Stretched
    } else {
        Oracle::Nobody
    };
    let evaluator = session.evaluator.with(oracle);
    let (deadline, mut cases) = (Deadline::after(TIME), 0_u64);
    for id in session.config.budget.ids().take(MAX_CASES) {
        if session.active.is_empty() || deadline.is_reached() {
            break;
        }
        // Its seed would give the shrinker a smaller input than this one.
        let candidate = Candidate::given(full_size.generator.generate(id)?, Validity::Generator);
        if let Some(evaluation) = unless_fault(evaluator.evaluate(candidate, &session.active))? {
            cases += 1;
            session.stats.note_costs(&evaluation);
            session.investigate(evaluation.meeting(&Fails))?;
        }
    }
    if !session.active.is_empty() {
        session.emit(Event::Note(if full_size.can_be_answered {
            msg!("scale.compared", cases)
        } else {
            msg!("scale.unchecked", cases)
        }));
    }
    Ok(cases)
}
