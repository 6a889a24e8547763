//! `--expect`: a run passes if each solution gets the verdict that is declared for it.

use super::results::{Results, Row, Status};
use crate::model::{Lang, Message, Verdict, msg};
use crate::problem::Problem;
use crate::problem::expectation::label;

/// "a.cpp is declared AC, but gets WA"
pub(super) fn got(problem: &Problem, name: &str, verdict: Verdict) -> Message {
    let declared = problem.expectation(name).label();
    msg!("expect.got", name, declared, verdict)
}

/// Sets the status by the declarations, and returns the surprises.
pub(super) fn apply(problem: &Problem, results: &mut Results) -> Vec<Message> {
    let surprises = Vec::from_iter(
        results
            .solutions
            .iter()
            .map(|it| surprise(problem, results, it)),
    );
    for (row, surprise) in results.solutions.iter_mut().zip(&surprises) {
        row.expected = Some(problem.expectation(&row.name).label().render(Lang::En));
        row.surprise = surprise.as_ref().map(|it| it.render(Lang::En));
    }
    results.status = if surprises.iter().any(Option::is_some) {
        Status::Failed
    } else if results.error.is_some() {
        Status::Error
    } else {
        Status::Passed
    };
    surprises.into_iter().flatten().collect()
}

/// A search leaves a solution at its first failure, so any that is permitted will do.
fn surprise(problem: &Problem, results: &Results, row: &Row) -> Option<Message> {
    let (name, expectation) = (&row.name, problem.expectation(&row.name));
    if row.verdict? == Verdict::Ac {
        let declared = label(expectation.required_failures()?);
        return Some(msg!("expect.passes_the_run", name, declared));
    }
    let mut failures = results.failures_of(row).map(|it| &it.failure);
    let forbidden = failures
        .find(|it| expectation.forbids(it.verdict) && expectation.forbids(it.original_verdict))?;
    Some(got(problem, name, forbidden.verdict))
}
