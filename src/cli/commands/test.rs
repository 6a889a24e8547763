//! `duipai test`: every solution on every stored test.

use std::sync::Arc;
use std::time::Instant;

use super::{load, named_solutions};
use crate::engine::{Grid, Suite, Until};
use crate::exec::Workers;
use crate::model::{Message, Result, Role, msg};
use crate::problem::package::{Layout, Package};
use crate::problem::{Problem, Roles, Settings};
use crate::report::{self, Reporter};

pub fn run(user: &Settings, reporter: &mut Reporter) -> Result<()> {
    let workers = Workers::new(user.work.jobs)?;
    let named = named_solutions(user, reporter)?;
    let mut package = Package::here(&named)?;
    let settings = package.settle(user);
    let (problem, suite) = open(package, named, &settings, &workers, reporter)?;
    if problem.solutions.is_empty() && problem.unbuilt.is_empty() {
        return Err(msg!("plan.no_solution").into());
    }
    let helpers = problem.helpers.iter().map(|it| match it.role() {
        Role::Brute => msg!("stored.answers_of", name = it.name()),
        _ => it.title(),
    });
    let titles = Vec::from_iter(
        (problem
            .format_name
            .iter()
            .map(|name| msg!("role.format", name)))
        .chain(helpers),
    );
    if !titles.is_empty() {
        reporter
            .console
            .note(&msg!("run.roles", roles = Message::list(titles)));
    }
    let started = Instant::now();
    let grid = run_grid(&problem, &suite, Until::End, &workers, reporter)?;
    reporter.results.counts.seconds = started.elapsed().as_secs_f64();
    report::report_grid(&problem, &suite, grid, reporter);
    Ok(())
}

/// Builds a package's programs, and prepares its tests. With no `named` solutions it takes the package's.
pub fn open(
    mut package: Package,
    named: Vec<String>,
    settings: &Settings,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<(Problem, Suite)> {
    let mut roles = Roles::to_test(&package, named, settings)?;
    // A checker would otherwise compare with an empty answer.
    let needs_no_answer =
        roles.interactor.is_some() || (roles.checker.is_some() && settings.judging.no_brute);
    let can_be_judged = roles.brute.is_some() || needs_no_answer;
    let unanswered = package
        .tests
        .extract_if(.., |it| it.answer.is_none() && !can_be_judged);
    let unanswered = Vec::from_iter(unanswered.map(|it| it.name));
    if let Some(name) = unanswered.first() {
        reporter.warn(&msg!("stored.unanswered", count = unanswered.len(), name));
    }
    if package.tests.is_empty() {
        return Err(msg!("stored.none").into());
    }
    let (package, console) = (Arc::new(package), reporter.console);
    roles.package = Some(Arc::clone(&package));
    console.note(&msg!(
        "stored.found",
        count = package.tests.len(),
        package = package.title()
    ));
    for skipped in &package.skipped {
        reporter.warn(skipped);
    }

    // Each run is to be in a fresh process, so the builds need no shortcuts.
    let mut plain = settings.clone();
    plain.building.no_fork_server = true;
    let problem = load(&roles, &plain, workers, reporter)?;
    let suite =
        console.while_busy(|tell| Suite::prepare(&problem, &package.tests, workers, tell))?;
    if let [first, _, ..] = &suite.tests[..]
        && let (Some(why), None) = (&first.violation, suite.valid().next())
    {
        return Err(msg!("stored.all_invalid", name = first.stored.name, why).into());
    }
    for warning in review(&problem, &package, &suite)? {
        reporter.warn(&warning);
    }
    Ok((problem, suite))
}

/// What a setter should know about the tests.
fn review(problem: &Problem, package: &Package, suite: &Suite) -> Result<Vec<Message>> {
    let mut warnings = Vec::new();
    let untidy = Vec::from_iter(suite.tests.iter().filter(|it| it.is_untidy));
    // Polygon's packages for Windows all have CRLF.
    if let (Some(first), false) = (untidy.first(), package.layout == Layout::Polygon) {
        warnings.push(msg!(
            "stored.untidy",
            count = untidy.len(),
            name = first.stored.name
        ));
    }
    if package.layout == Layout::Plain {
        warnings.extend(suite.try_checker(problem)?);
    }
    if let (Some(author), [only]) = (&problem.judge.reference, &problem.solutions[..])
        && only.is_same_as(author)
        && problem.judge.interactor.is_none()
    {
        warnings.push(msg!("stored.own_answers", name = only.name()));
    }
    warnings.extend(suite.unreached_bounds(problem)?);
    Ok(warnings)
}

pub fn run_grid(
    problem: &Problem,
    suite: &Suite,
    until: Until,
    workers: &Workers,
    reporter: &Reporter,
) -> Result<Grid> {
    let (console, all) = (reporter.console, Vec::from_iter(0..problem.solutions.len()));
    let grid = console.while_busy(|tell| Grid::run(problem, suite, &all, until, workers, tell))?;
    if let Some(slowest) = grid.slowest {
        console.note(&msg!("stored.time_limit", limit = grid.time_limit, slowest));
    }
    Ok(grid)
}
