//! `duipai shrink`: an input that came from somewhere else.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::load;
use crate::engine::{Budget, Candidate, Evaluator, RunConfig, Session, scale_down};
use crate::exec::{Workers, listen_for_signals};
use crate::failure::past_failures;
use crate::files;
use crate::model::{Result, Validity, msg};
use crate::problem::package::Package;
use crate::problem::{Roles, Settings};
use crate::report::{Reporter, RunListener};

pub fn run(path: &Path, settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    let given = files::read_input(path)?;
    listen_for_signals();
    let workers = Workers::new(settings.work.jobs)?;
    let (roles, settings) = match Package::for_a_run(settings)? {
        Some(package) => roles_in(package, settings)?,
        None => (roles(settings, &workers, reporter)?, settings.clone()),
    };
    if !roles.has_inputs() && roles.validator.is_none() {
        return Err(msg!("shrink.nothing_to_go_by").into());
    }
    let problem = load(&roles, &settings, &workers, reporter)?;

    let evaluator = Evaluator::new(&problem).without_validation();
    let input = (evaluator.trusted().judge.validate_or_tidy(&given)?)
        .map_err(|problem| msg!("config.problem", file = path, problem))?;
    let candidate = Candidate::given(input, Validity::Given);
    let suspect = evaluator.trusted().evaluate_one(candidate, 0)?;
    let confirmed = if suspect.fails() {
        evaluator.confirm(suspect)?
    } else {
        None
    };
    let Some(finding) = confirmed else {
        return Err(msg!(
            "shrink.does_not_fail",
            solution = problem.solutions[0].name(),
            path
        )
        .into());
    };

    // Resuming a failure replaces its files, and the one that the user named has to stay.
    let mut past = past_failures(&problem);
    past.retain(|past| !is_same_file(&past.path.with_extension("in"), path));

    reporter.results.counts.cases = 1;
    let config = RunConfig {
        budget: Budget::new(0, Some(0), None, None),
        phases: Vec::new(),
        keep_going: false,
        checks_samples: false,
        shrink_time: Some(settings.shrink_time()),
        past,
    };
    let mut listener = RunListener::new(&problem, reporter);
    Session::new(&problem, &config, &workers, &mut listener).handle_given(finding)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((fs::canonicalize(one), fs::canonicalize(other)), (Ok(one), Ok(other)) if one == other)
}

fn roles(settings: &Settings, workers: &Workers, reporter: &Reporter) -> Result<Roles> {
    let mut roles = Roles::new(None, settings);
    roles.solutions = settings.sol.clone();
    if roles.solutions.is_empty() && roles.discover(settings, workers, scale_down)?.filled_any {
        reporter.console.roles(&roles);
    }
    if roles.solutions.is_empty() {
        return Err(msg!("plan.no_solution").into());
    }
    Ok(roles)
}

/// A package has many solutions, so the one that is meant has to be named.
fn roles_in(mut package: Package, user: &Settings) -> Result<(Roles, Settings)> {
    if user.sol.is_empty() {
        return Err(msg!("plan.no_solution").into());
    }
    let settings = package.settle(user);
    let mut roles = Roles::to_stress(&package, user.sol.clone(), &settings)?;
    if roles.solutions.is_empty() {
        return Err(msg!("plan.no_solution").into());
    }
    roles.package = Some(Arc::new(package));
    Ok((roles, settings))
}
