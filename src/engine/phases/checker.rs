//! Tries the checker on the first case, before anything rests on its word.

use super::Preliminary;
use crate::engine::evaluator::on;
use crate::engine::{Candidate, Event, Session};
use crate::judge::Decision;
use crate::model::{CaseId, Result, msg, unless_fault};

pub(super) const PHASE: Preliminary = Preliminary {
    name: "checker",
    applies: |session| session.problem.judge.checker.is_some(),
    run,
};

/// A checker that takes all of these for an answer may take anything.
const NONSENSE: [&[u8]; 2] = [b"", b"-987654321 nonsense\n"];

fn run(session: &mut Session) -> Result<u64> {
    let evaluator = session.evaluator.trusted();
    let judge = &evaluator.judge;
    let (Some(generator), Some(checker)) = (&session.problem.generator, &judge.checker) else {
        return Ok(0);
    };
    let first = CaseId {
        seed: session.config.budget.seed,
        index: 0,
    };
    let candidate = Candidate::from_seed(generator.as_ref(), first)?;
    // If the first case is itself at fault, the search will say so.
    let Some(expected) = unless_fault(evaluator.answer(&candidate))? else {
        return Ok(1);
    };
    judge
        .check_checker(candidate.input(), expected.as_ref())
        .map_err(on(&candidate))?;

    let answer = expected.unwrap_or_default().output;
    let accepts = |output| {
        matches!(
            checker.check(candidate.input(), output, &answer),
            Ok(Decision::Accepted)
        )
    };
    if judge.interactor.is_none() && NONSENSE.into_iter().all(accepts) {
        session.emit(Event::Warning(msg!("caveat.lax_checker")));
    }
    Ok(1)
}
