//! A run in a problem package: the stored tests first, and then a search with the package's programs.

use super::{load, named_solutions, test};
use crate::engine::{self, Grid, Suite, Until};
use crate::exec::Workers;
use crate::model::{Result, msg};
use crate::problem::package::Package;
use crate::problem::samples::{Sample, StoredResults};
use crate::problem::{Problem, Roles, Settings};
use crate::report::Reporter;

pub fn prepare(
    mut package: Package,
    user: &Settings,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Problem> {
    let named = named_solutions(user, reporter)?;
    let mut settings = package.settle(user);
    let mut roles = Roles::to_stress(&package, named, &settings)?;
    // The reference has to pass the stored tests too, unless it is a brute.
    let mut tested = roles.solutions.clone();
    tested.extend(
        roles
            .brute
            .clone()
            .filter(|it| package.solution(it).is_some()),
    );
    let (opened, suite) = test::open(package, tested, &settings, workers, reporter)?;
    roles.package = opened.package.clone();
    roles
        .solutions
        .retain(|name| index_of(&opened, name).is_some());
    for test in &suite.tests {
        if let Some(why) = &test.violation {
            reporter.warn(&msg!("stored.invalid", name = test.stored.name, why));
        }
    }

    let mut stored = StoredResults::default();
    if !settings.search.no_samples {
        let mut grid = test::run_grid(&opened, &suite, Until::FirstFailure, workers, reporter)?;
        if let Some(fault) = grid.faults.iter_mut().find_map(Option::take) {
            return Err(fault);
        }
        settings.judging.time_limit = Some(grid.time_limit);
        stored = results(&opened, &suite, &grid, &roles)?;
    }
    for (name, verdict) in &stored.over_a_limit {
        reporter
            .console
            .note(&msg!("stored.left_out", name, verdict));
        roles.solutions.retain(|it| it != name);
    }
    if roles.solutions.is_empty() {
        roles.solutions.extend(roles.brute.take());
    }
    let takes_the_packages_inputs = !roles.has_inputs();
    if takes_the_packages_inputs {
        let choose = || engine::choose_generators(&suite, &opened.judge, workers);
        roles.generators = reporter.console.while_building(choose)?;
    }
    reporter.console.roles(&roles);

    let mut problem = load(&roles, &settings, workers, reporter)?;
    problem.unbuilt.extend(opened.unbuilt.iter().cloned());
    problem.stored = Some(stored);
    if takes_the_packages_inputs {
        // Its generators were not written for any seed, and its format is a guess.
        problem.drops_invalid_inputs = true;
        if let Some(note) = reporter.console.while_busy(|tell| {
            tell(msg!("stored.inferring"));
            engine::infer_inputs(&mut problem, &suite)
        })? {
            reporter.console.note(&note);
        }
    }
    if problem.generator.is_none() {
        return Err(msg!("stored.no_inputs").into());
    }
    Ok(problem)
}

fn index_of(problem: &Problem, solution: &str) -> Option<usize> {
    let name = solution.trim_start_matches("./");
    problem.solutions.iter().position(|it| it.name() == name)
}

fn results(problem: &Problem, suite: &Suite, grid: &Grid, roles: &Roles) -> Result<StoredResults> {
    let mut results = StoredResults {
        count: suite.valid().count(),
        ..StoredResults::default()
    };
    for name in roles.brute.iter().chain(&roles.solutions) {
        let Some(solution) = index_of(problem, name) else {
            continue;
        };
        let Some((at, cell)) = grid.first_failure(solution) else {
            let cells = || grid.row(solution).map(|it| it.1);
            let slowest = cells().map(|it| it.time).max().unwrap_or_default();
            let memory = cells().map(|it| it.memory).max().unwrap_or_default();
            let name = problem.solutions[solution].name().to_owned();
            results.passed.insert(name, (slowest, memory));
            continue;
        };
        let (test, verdict) = (&suite.tests[at], cell.verdict);
        let test_name = &test.stored.name;
        if roles.brute.as_ref() == Some(name) {
            return Err(msg!("stored.reference_fails", name, verdict, test = test_name).into());
        }
        if verdict.is_measured() && problem.expectation(name).permits(test_name, verdict) {
            results.over_a_limit.push((name.clone(), verdict));
        } else if results.failed.iter().all(|it| it.name != *test_name) {
            results.failed.push(Sample {
                name: test_name.clone(),
                input: test.input()?,
                answer: test.answer()?.unwrap_or_default(),
            });
        }
    }
    Ok(results)
}
