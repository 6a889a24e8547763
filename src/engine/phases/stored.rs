//! The failures that a package's stored tests have shown.

use super::Step;
use crate::engine::{Candidate, Event, Finding, Session};
use crate::model::{Outcome, Result, Validity, msg};
use crate::problem::package::StoredFailure;

pub(super) const STEP: Step = Step {
    name: "stored",
    applies: |session| session.problem.stored.is_some(),
    run,
};

fn run(session: &mut Session) -> Result<u64> {
    let problem = session.problem;
    let Some(stored) = &problem.stored else {
        return Ok(0);
    };
    for (solution, program) in problem.solutions.iter().enumerate() {
        if let Some(&(time, memory)) = stored.passed.get(program.name()) {
            session.stats.costs[solution].note(time, memory);
        }
        if let Some(failure) = stored.failed.get(program.name()) {
            let finding = finding(session, failure, solution)?;
            session.deactivate(solution);
            let (solution, name) = (program.name(), &failure.test.name);
            session.emit(Event::Note(msg!("stored.solution_fails", solution, name)));
            session.handle_given(finding)?;
        }
    }
    Ok(stored.failed.len() as u64)
}

/// It is run once more, by that test's own rules.
fn finding(session: &Session, failure: &StoredFailure, solution: usize) -> Result<Finding> {
    let mut evaluator = session.evaluator.trusted();
    evaluator.judge = failure.test.judge_within_limits(&evaluator.judge);
    let candidate = Candidate::given(failure.input.clone(), Validity::Given);
    let expected = failure.answer.clone().map(Outcome::of_answer);
    let again = evaluator.evaluate_against(candidate, expected, solution)?;
    if again.fails() {
        return Ok(again);
    }
    Ok(Finding {
        judgement: failure.judgement.clone(),
        flaky: true,
        ..again
    })
}
