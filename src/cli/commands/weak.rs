//! Solutions that fail a run, and yet pass every stored test.

use crate::engine::{Conclusion, Grid, Suite, Until};
use crate::exec::Workers;
use crate::model::{Error, Message, Result, Verdict, msg, verbose};
use crate::problem::Problem;
use crate::problem::package::Package;
use crate::report::{Reporter, Results};

/// Says that the tests are weak, if they are.
pub fn report(
    problem: &Problem,
    conclusion: &Conclusion,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut caught = conclusion.crosscheck.caught();
    if caught.is_empty() || problem.builtin.is_some() || problem.settings.search.no_samples {
        return Ok(());
    }
    let name = |solution: usize| problem.solutions[solution].name();
    if let Some(dispute) = dispute(problem, &reporter.results) {
        reporter.warn(&dispute);
    }
    let mut guesses = Vec::from_iter(reporter.results.failures.iter().map(|it| &it.failure));
    guesses.retain(|it| it.rests_on_a_guess());
    caught.retain(|&it| {
        guesses
            .iter()
            .all(|guess| guess.solution_name() != name(it))
    });
    let (mut count, mut unreached) = (0, None);
    if let Some(stored) = &problem.stored {
        caught.retain(|&it| stored.passed.contains_key(name(it)));
        count = stored.count;
    } else {
        match keep_those_that_pass(problem, &mut caught, workers, reporter) {
            Ok(suite) => {
                (count, unreached) = (suite.valid().count(), suite.unreached_bounds(problem)?)
            }
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // The run has not rested on those tests, so what is wrong with them is not its error.
            Err(error) => verbose!("log.tests_unread", cause = error.message()),
        }
    }
    if count == 0 || caught.is_empty() {
        return Ok(());
    }
    let names = Message::list_of(caught.into_iter().map(name));
    let weak = msg!("stored.weak", count, names);
    // They may be only the statement's samples, of which nobody expects more.
    if problem.stored.is_none() && count as u64 <= conclusion.stats.samples {
        reporter.console.note(&weak);
        return Ok(());
    }
    for warning in [weak].iter().chain(&unreached) {
        reporter.warn(warning);
    }
    Ok(())
}

/// Set if two of a package's solutions are declared right and disagree. That one was taken as the
/// reference does not make it the right one.
pub fn dispute(problem: &Problem, results: &Results) -> Option<Message> {
    let (package, reference) = (
        problem.package.as_ref()?,
        problem.judge.reference.as_ref()?.name(),
    );
    let is_declared_right = |name: &str| {
        package
            .solution(name)
            .is_some_and(|it| it.expectation.is_accepted())
    };
    let passed_the_tests = |name: &str| {
        problem
            .stored
            .as_ref()
            .is_none_or(|it| !it.failed.contains_key(name))
    };
    if problem.settings.judging.brute.is_some() || !is_declared_right(reference) {
        return None;
    }
    let mut failures = results.failures.iter().map(|it| &it.failure);
    let failure = failures.find(|it| {
        let name = it.solution_name();
        it.verdict == Verdict::Wa && is_declared_right(name) && passed_the_tests(name)
    })?;
    Some(msg!(
        "stored.dispute",
        reference,
        name = failure.solution_name()
    ))
}

/// For tests that lie in a plain folder.
fn keep_those_that_pass(
    problem: &Problem,
    solutions: &mut Vec<usize>,
    workers: &Workers,
    reporter: &Reporter,
) -> Result<Suite> {
    let names = Vec::from_iter(problem.solutions.iter().map(|it| it.name().to_owned()));
    let mut tests = Package::plain(&names)?.tests;
    tests.retain(|it| it.answer.is_some());
    reporter.console.while_busy(|tell| {
        let suite = Suite::prepare(problem, &tests, workers, tell)?;
        let grid = Grid::run(
            problem,
            &suite,
            solutions,
            Until::FirstFailure,
            workers,
            tell,
        )?;
        solutions.retain(|&it| grid.has_passed(it));
        Ok(suite)
    })
}
