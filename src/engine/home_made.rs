//! A "checker" that nobody named may be left over from another problem, compare two outputs, or
//! only draw one.

use super::scale::first_cases;
use crate::judge::Question;
use crate::model::{Message, Result, Role, msg, unless_fault};
use crate::problem::Problem;

/// Sets it aside, and says so, unless it can judge the brute's answer to a first case. One that has a
/// checker's name and takes arguments is not doubted.
pub fn try_home_made_checker(
    problem: &mut Problem,
    is_a_guess: bool,
    seed: u64,
) -> Result<Option<Message>> {
    let (Some(checker), Some(_)) = (&problem.judge.checker, &problem.judge.reference) else {
        return Ok(None);
    };
    let program = &checker.helper.program;
    if !program.mentions().files || program.mentions().role.is_some() {
        return Ok(None);
    }
    // The search reports a fault of the generator or the brute.
    let Some(case) = first_cases(problem, seed)?.pop() else {
        return Ok(None);
    };
    let Some(answer) = unless_fault(problem.judge.run_reference(&case))?.flatten() else {
        return Ok(None);
    };
    let right = Question::new(&case.input, &answer.output, &answer.output);
    let is_doubted = is_a_guess || !checker.learn_its_files(right)?.is_empty();
    if !is_doubted || checker.tells_right_from_wrong(right)? {
        return Ok(None);
    }
    let (who, name) = (program.title(), program.name().to_owned());
    problem.judge.checker = None;
    problem.helpers.retain(|it| it.role() != Role::Checker);
    Ok(Some(msg!("plan.checker_set_aside", who, name)))
}
