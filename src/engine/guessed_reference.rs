//! Where no name tells the reference from the solution, one run of each may.

use std::time::Duration;

use super::scale::first_cases;
use crate::model::{Outcome, Result, Verdict, msg, unless_fault};
use crate::problem::Problem;

/// Less than this is noise, or the start of an interpreter.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// Whether the two are better taken the other way round: the solution is much the slower, or only the
/// brute crashes, which would go unreported if it stayed the reference. Refuses a brute that is a
/// checker.
pub fn review_guessed_reference(problem: &Problem, seed: u64) -> Result<bool> {
    let cases = first_cases(problem, seed)?;
    let (Some(case), Some(brute), [solution]) = (
        cases.first(),
        &problem.judge.reference,
        &problem.solutions[..],
    ) else {
        return Ok(false);
    };
    let mut judge = problem.judge.clone();
    judge.limits = judge.reference_limits.with_time(judge.limits.time);
    judge.checker = None;
    let run = |solver| unless_fault(judge.judge(case, None, solver).map(|it| it.outcome));
    let (Some(own), Some(brutes)) = (run(solution)?, run(brute)?) else {
        return Ok(false);
    };
    let crashes = |outcome: &Outcome| Verdict::of(outcome.termination) == Some(Verdict::Re);
    let is_reversed = if crashes(&brutes) {
        own.termination.is_clean()
    } else {
        !crashes(&own) && own.time > NOTICEABLE && own.time > brutes.time * 2
    };
    if let Some(file) = brute.output_read_in(&brutes) {
        return Err(msg!("plan.reference_checks", name = brute.name(), file).into());
    }
    Ok(is_reversed && solution.output_read_in(&own).is_none())
}
