//! The failures that earlier runs saved for a problem's solutions.

use std::path::PathBuf;

use super::resume::setup_digest;
use super::store::Store;
use super::{Failure, Programs};
use crate::engine::{Original, PastFailure, ShrinkState};
use crate::model::msg;
use crate::problem::Problem;

/// The smallest first, and of two as small, the one that needs no more work.
pub fn past_failures(problem: &Problem) -> Vec<PastFailure> {
    let mut saved = Store::of(problem).saved();
    saved.sort_by_key(|(_, failure)| (failure.input.len(), !failure.shrunk));
    saved
        .into_iter()
        .filter_map(|(path, failure)| as_past(problem, path, failure))
        .collect()
}

/// `None` if it is another solution's, or another problem's.
fn as_past(problem: &Problem, path: PathBuf, failure: Failure) -> Option<PastFailure> {
    let solution = problem
        .solutions
        .iter()
        .position(|solution| solution.name() == failure.solution_name())?;
    let programs = Programs::of(problem, &problem.solutions[solution], failure.id());
    if failure.problem.as_deref() != problem.builtin_name()
        || !failure.programs.are_of_same_problem(&programs)
    {
        return None;
    }
    // The user has corrected the guess, so the input may never have been valid.
    if failure.guessed_sizes.is_some() && failure.guessed_sizes != problem.guessed_sizes {
        return None;
    }
    // `--no-undefined` turns off the saved failures of that kind too.
    let is_undefined = failure
        .check
        .as_ref()
        .is_some_and(|it| it.undefined.is_some());
    if is_undefined && problem.settings.search.no_undefined {
        return None;
    }
    let state = match &failure.resume {
        _ if failure.shrunk => ShrinkState::Finished,
        Some(resume) => ShrinkState::Stopped(resume.checkpoint(&setup_digest(problem, &programs))),
        None => ShrinkState::NotStarted,
    };
    Some(PastFailure {
        path,
        solution,
        best: failure.best(),
        validity: failure.validity,
        check: failure.check(solution),
        certain: failure.certain(),
        guess: failure.guess(),
        state,
        flaky: failure.flaky,
        generator_has_changed: failure.programs.generator != programs.generator,
        original: Original {
            id: failure.id(),
            input: failure.original_input.unwrap_or(failure.input).0,
            about: failure
                .original_recipe
                .map(|text| msg!("common.verbatim", text)),
            verdict: failure.original_verdict,
        },
    })
}
