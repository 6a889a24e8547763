//! Solutions that fail a run, and yet pass every stored test.

use crate::engine::{Conclusion, Grid, Suite, Until};
use crate::exec::Workers;
use crate::model::{Error, Message, Result, msg, verbose};
use crate::problem::Problem;
use crate::problem::package::Package;
use crate::report::Reporter;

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
    if count > 0 && !caught.is_empty() {
        let names = Message::list_of(caught.into_iter().map(name));
        reporter.warn(&msg!("stored.weak", count, names));
        if let Some(bounds) = unreached {
            reporter.warn(&bounds);
        }
    }
    Ok(())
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
