//! A "checker" that nobody named may be left over from another problem, compare two outputs, or
//! only draw one.

use super::scale::first_cases;
use crate::judge::Question;
use crate::model::{Message, Result, Role, msg, unless_fault};
use crate::problem::Problem;

/// Sets it aside unless it judges the brute's answer to a first case, and then says so.
pub fn try_home_made_checker(problem: &mut Problem, seed: u64) -> Result<Option<Message>> {
    let (Some(checker), Some(_)) = (&problem.judge.checker, &problem.judge.reference) else {
        return Ok(None);
    };

    if let Some(case) = first_cases(problem, seed)?.pop()
        && let Some(answer) = unless_fault(problem.judge.run_reference(&case))?.flatten()
        && checker.tells_right_from_wrong(Question::new(
            &case.input,
            &answer.output,
            &answer.output,
        ))?
    {
        return Ok(None);
    }
    let program = &checker.helper.program;
    let (who, name) = (program.title(), program.name().to_owned());
    problem.judge.checker = None;
    problem.helpers.retain(|it| it.role() != Role::Checker);
    Ok(Some(msg!("plan.checker_set_aside", who, name)))
}
