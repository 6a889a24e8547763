//! `--expect`: a run passes if each solution gets the verdict that is declared for it.

use super::results::{Results, Row, Status};
use crate::model::{Lang, Message, Verdict, msg};
use crate::problem::Problem;
use crate::problem::expectation::label;

/// Sets the status by the declarations, and returns the surprises and the invalid tests.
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
    let mut complaints = Vec::from_iter(problem.stored.iter().flat_map(|it| it.invalid.clone()));
    complaints.extend(surprises.into_iter().flatten());
    results.status = if !complaints.is_empty() {
        Status::Failed
    } else if results.error.is_some() {
        Status::Error
    } else {
        Status::Passed
    };
    complaints
}

/// A search leaves a solution at its first failure, so any that is permitted will do.
fn surprise(problem: &Problem, results: &Results, row: &Row) -> Option<Message> {
    let (name, expectation) = (&row.name, problem.expectation(&row.name));
    if let Some(surprise) = problem
        .stored
        .as_ref()
        .and_then(|it| it.surprises.get(name))
    {
        return Some(surprise.clone());
    }
    if row.verdict? == Verdict::Ac {
        let declared = label(expectation.required_failures()?);
        return Some(msg!("expect.passes_the_run", name, declared));
    }
    let mut failures = results.failures_of(row).map(|it| &it.failure);
    let forbidden = failures
        .find(|it| expectation.forbids(it.verdict) && expectation.forbids(it.original_verdict))?;
    let (declared, verdict) = (expectation.label(), forbidden.verdict);
    Some(msg!("expect.got", name, declared, verdict))
}
