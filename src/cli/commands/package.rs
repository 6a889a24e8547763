//! A run in a problem package: the stored tests first, and then a search with the package's programs.

use super::{load, named_solutions, test};
use crate::engine::{self, Grid, Suite, Until};
use crate::exec::Workers;
use crate::model::{Result, Validity, Verdict, msg};
use crate::problem::package::{Package, StoredFailure, StoredResults};
use crate::problem::samples::Sample;
use crate::problem::{Problem, Roles, Settings};
use crate::report::{self, Reporter};

/// A brute of the user's is checked on so many tests.
const SAMPLES: usize = 3;

pub fn prepare(
    mut package: Package,
    user: &Settings,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Problem> {
    let named = named_solutions(user, reporter)?;
    let mut settings = package.settle(user);
    let mut roles = Roles::to_stress(&package, named.clone(), &settings)?;
    let (opened, suite) = test::open(package, named.clone(), &settings, workers, reporter)?;
    roles.package = opened.package.clone();

    let mut stored = StoredResults::default();
    for test in &suite.tests {
        if let Some(why) = &test.violation {
            let invalid = msg!("stored.invalid", name = test.stored.name, why);
            reporter.warn(&invalid);
            stored.invalid.push(invalid);
        }
    }
    let needs_a_time_limit = opened
        .package
        .as_ref()
        .is_some_and(|it| it.timing.is_some());
    if !settings.search.no_samples || needs_a_time_limit {
        let mut grid = test::run_grid(&opened, &suite, Until::FirstFailure, workers, reporter)?;
        if let Some(fault) = grid.faults.iter_mut().find_map(Option::take) {
            return Err(fault);
        }
        settings.judging.time_limit = Some(grid.time_limit);
        if !settings.search.no_samples {
            add_results(
                &mut stored,
                &opened,
                &suite,
                &grid,
                &roles,
                named.is_empty(),
            )?;
        }
    }
    for (name, verdict) in &stored.over_a_limit {
        reporter
            .console
            .note(&msg!("stored.left_out", name, verdict));
    }
    roles.solutions.retain(|name| {
        index_of(&opened, name).is_some() && !stored.over_a_limit.contains_key(name)
    });
    if roles.solutions.is_empty() && named.is_empty() {
        roles.solutions.extend(roles.brute.take());
    }

    let mut problem = with_inputs(roles, &settings, &opened, &suite, workers, reporter)?;
    if problem
        .generator
        .as_ref()
        .is_some_and(|it| it.validity() == Validity::Inferred)
    {
        reporter.warn(&msg!("stored.guessing"));
        if named.is_empty() {
            spare_the_accepted(&mut problem, &stored)?;
        }
    }
    problem.unbuilt.extend(opened.unbuilt);
    problem.stored = Some(stored);
    Ok(problem)
}

/// The problem to search. If the `roles` have no inputs, they come from the stored tests.
fn with_inputs(
    mut roles: Roles,
    settings: &Settings,
    opened: &Problem,
    suite: &Suite,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Problem> {
    let (console, has_inputs) = (reporter.console, roles.has_inputs());
    if !has_inputs {
        let choose = || engine::choose_generators(suite, &opened.judge, workers);
        roles.generators = console.while_building(choose)?;
    }
    console.roles(&roles);
    let mut problem = load(&roles, settings, workers, reporter)?;
    if has_inputs {
        return Ok(problem);
    }
    // Its generators were not written for any seed, and its format is a guess.
    problem.drops_invalid_inputs = true;
    let note = console.while_busy(|tell| {
        tell(msg!("stored.inferring"));
        engine::infer_inputs(&mut problem, suite)
    })?;
    if let Some(note) = note {
        console.note(&note);
    }
    if problem.generator.is_none() {
        return Err(msg!("stored.no_inputs").into());
    }
    Ok(problem)
}

/// Where two accepted solutions differ on a guessed input, it is most likely the guess that is wrong.
fn spare_the_accepted(problem: &mut Problem, stored: &StoredResults) -> Result<()> {
    let mut solutions = std::mem::take(&mut problem.solutions);
    solutions.retain(|it| {
        !problem.expectation(it.name()).is_accepted() || stored.failed.contains_key(it.name())
    });
    problem.solutions = solutions;
    if problem.solutions.is_empty() {
        return Err(msg!("stored.nothing_to_search").into());
    }
    Ok(())
}

fn index_of(problem: &Problem, solution: &str) -> Option<usize> {
    let name = solution.trim_start_matches("./");
    problem.solutions.iter().position(|it| it.name() == name)
}

/// `may_leave_out` is false for solutions that the user has named.
fn add_results(
    results: &mut StoredResults,
    opened: &Problem,
    suite: &Suite,
    grid: &Grid,
    roles: &Roles,
    may_leave_out: bool,
) -> Result<()> {
    results.count = suite.valid().count();
    let reference = roles.brute.as_ref().and_then(|it| index_of(opened, it));
    if roles.brute.is_some() && reference.is_none() {
        results.samples = samples(opened, suite, |_| true)?;
    }
    let searched = roles.solutions.iter().filter_map(|it| index_of(opened, it));
    for solution in reference.into_iter().chain(searched) {
        let name = opened.solutions[solution].name().to_owned();
        let Some((at, cell)) = grid.first_failure(solution) else {
            results.passed.insert(name, grid.cost(solution));
            continue;
        };
        let (test, verdict) = (&suite.tests[at], cell.verdict);
        let is_permitted = opened
            .expectation(&name)
            .permits(&test.stored.name, verdict);
        if reference == Some(solution) {
            // A brute may be too slow for a stored test, and still be wrong on a later one.
            if is_permitted && verdict != Verdict::Wa {
                let row = &grid.cells[solution];
                let is_unchecked =
                    |at: usize| row[at].as_ref().is_none_or(|it| it.verdict == Verdict::Wa);
                results.samples = samples(opened, suite, is_unchecked)?;
                continue;
            }
            let test = &test.stored.name;
            return Err(msg!("stored.reference_fails", name, verdict, test).into());
        }
        if !is_permitted {
            let surprise = report::not_permitted(opened, &name, &test.stored.name, cell);
            results.surprises.insert(name.clone(), surprise);
        } else if verdict.is_measured() && may_leave_out {
            results.over_a_limit.insert(name, verdict);
            continue;
        }
        if let Some(judgement) = cell.judgement.as_deref().cloned() {
            let failure = StoredFailure {
                test: test.stored.clone(),
                input: test.input()?,
                answer: test.answer()?,
                judgement,
            };
            results.failed.insert(name, failure);
        }
    }
    Ok(())
}

/// The smallest of the tests that have the rules of the search, and whose index is `wanted`.
fn samples(opened: &Problem, suite: &Suite, wanted: impl Fn(usize) -> bool) -> Result<Vec<Sample>> {
    let usual = opened.package.as_deref().and_then(Package::usual_test);
    let indexed = suite.tests.iter().enumerate();
    let mut tests = Vec::from_iter(indexed.filter(|it| wanted(it.0)).map(|it| it.1));
    tests.retain(|test| {
        test.violation.is_none()
            && usual.is_some_and(|it| {
                it.args == test.stored.args && it.comparison == test.stored.comparison
            })
    });
    tests.sort_by_key(|it| it.bytes);
    let mut samples = Vec::new();
    for test in tests.into_iter().take(SAMPLES) {
        samples.push(Sample {
            name: test.stored.name.clone(),
            input: test.input()?,
            answer: test.answer()?.unwrap_or_default(),
        });
    }
    Ok(samples)
}
