//! From the settings and the folder to a problem that is ready to be stressed.

use super::{load, named_solutions, package};
use crate::engine;
use crate::exec::Workers;
use crate::model::{Result, msg, verbose};
use crate::problem::builtin::Builtin;
use crate::problem::package::Package;
use crate::problem::{Discovery, Problem, Roles, Settings};
use crate::report::Reporter;

pub fn prepare(
    builtin: Option<&'static dyn Builtin>,
    settings: &Settings,
    seed: u64,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Problem> {
    let console = reporter.console;
    if builtin.is_none()
        && let Some(package) = Package::for_a_run(settings)?
    {
        let mut problem = package::prepare(package, settings, workers, reporter)?;
        scale_down(&mut problem, seed, reporter)?;
        return Ok(problem);
    }
    let mut roles = Roles::new(builtin, settings);
    roles.solutions = named_solutions(settings, reporter)?;
    if settings.search.expect && roles.solutions.is_empty() && builtin.is_none() {
        let mut folders = ["submissions", "solutions"].map(String::from).to_vec();
        folders.retain(|it| std::path::Path::new(it).is_dir());
        roles.add_solutions(&folders)?;
    }
    let mut discovery = Discovery::default();
    if builtin.is_none() {
        discovery =
            console.while_building(|| roles.discover(settings, workers, engine::scale_down))?;
    }
    if discovery.reference_is_a_guess && roles.solutions.len() == 1 {
        // An error comes again below.
        if let Ok(trial) = console.while_building(|| Problem::load(&roles, settings, workers))
            && engine::review_guessed_reference(&trial, seed)?
            && discovery.may_be_reversed
        {
            verbose!("log.reversed", name = roles.solutions[0].as_str());
            roles.solutions = Vec::from_iter(roles.brute.replace(roles.solutions[0].clone()));
        }
    }
    if discovery.filled_any {
        console.roles(&roles);
    }
    for note in &discovery.notes {
        console.note(note);
    }
    if discovery.reference_is_a_guess
        && let (Some(brute), Some(solution)) = (&roles.brute, roles.solutions.first())
    {
        reporter.warn(&msg!("plan.guessed_reference", brute, solution));
    }
    for warning in &discovery.warnings {
        reporter.warn(warning);
    }
    if builtin.is_none() {
        require_something_to_test(&roles)?;
    }

    let mut problem = load(&roles, settings, workers, reporter)?;
    problem.unused_reference = discovery.unused_reference;
    problem.reference_is_a_guess = discovery.reference_is_a_guess;
    scale_down(&mut problem, seed, reporter)?;
    if settings.judging.checker.is_none()
        && let Some(warning) =
            engine::try_home_made_checker(&mut problem, discovery.checker_is_a_guess, seed)?
    {
        reporter.warn(&warning);
    }
    Ok(problem)
}

fn scale_down(problem: &mut Problem, seed: u64, reporter: &mut Reporter) -> Result<()> {
    if let Some(warning) = reporter
        .console
        .while_building(|| engine::scale_down(problem, seed))?
    {
        reporter.warn(&warning);
    }
    Ok(())
}

fn require_something_to_test(roles: &Roles) -> Result<()> {
    match (roles.has_inputs(), roles.solutions.is_empty()) {
        (true, false) => Ok(()),
        (true, true) => Err(msg!("plan.no_solution").into()),
        (false, false) => Err(msg!("plan.no_inputs").into()),
        (false, true) => Err(msg!("plan.nothing_here").into()),
    }
}
