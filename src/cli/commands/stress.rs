//! `duipai run`, `duipai p3208` and `duipai all`.

use std::time::Instant;

use super::prepare::prepare;
use super::{fresh_seed, merge, weak};
use crate::engine::{Budget, Conclusion, RunConfig, Session};
use crate::exec::Workers;
use crate::failure::past_failures;
use crate::model::{PhaseName, Result, interrupt, msg};
use crate::problem::builtin::{self, Builtin, PROBLEMS};
use crate::problem::{Problem, Roles, Settings};
use crate::report::{Reporter, RunListener};

/// Under `all`, a problem gets at least this share of the time, however late it starts.
const LEAST_SHARE: u32 = 30;

pub fn run(name: Option<&str>, settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    if name.is_some_and(|name| name.eq_ignore_ascii_case("all")) {
        return run_all(settings, reporter);
    }
    let builtin = name.map(builtin::find).transpose()?;
    run_one(builtin, settings, reporter);
    merge::save_shard_summary(settings, &reporter.results)
}

fn run_one(builtin: Option<&'static dyn Builtin>, settings: &Settings, reporter: &mut Reporter) {
    let result = stress(builtin, settings, reporter).and_then(|(_, conclusion)| conclusion.result);
    reporter.settle(result);
}

fn run_all(settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    let roles = Roles::new(None, settings);
    if !settings.sol.is_empty() || roles.helpers().next().is_some() || roles.format.is_some() {
        return Err(msg!("plan.all_takes_no_programs").into());
    }
    let mut own = settings.clone();
    own.search.seed.get_or_insert_with(fresh_seed);
    let started = Instant::now();
    for (done, builtin) in PROBLEMS.into_iter().enumerate() {
        if interrupt::requested() {
            break;
        }
        if let Some(time) = settings.search.time {
            let share = time.saturating_sub(started.elapsed()) / (PROBLEMS.len() - done) as u32;
            own.search.time = Some(share.max(time / LEAST_SHARE));
        }
        let mut part = Reporter::new(reporter.console);
        run_one(Some(builtin), &own, &mut part);
        let total = &mut reporter.results;
        total.absorb(&part.results);
        total.seed = part.results.seed.clone();
        total.shard = part.results.shard;
        total.parts.push(part.results);
    }
    merge::save_shard_summary(settings, &reporter.results)?;
    interrupt::check()
}

/// One problem's whole run.
pub fn stress(
    builtin: Option<&'static dyn Builtin>,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<(Problem, Conclusion)> {
    let search = &settings.search;
    let seed = search.seed.unwrap_or_else(fresh_seed);
    reporter.results.seed = Some(seed.to_string());
    reporter.results.shard = search.shard;
    reporter.results.problem = builtin.map(|builtin| builtin.name().to_owned());

    let workers = Workers::new(settings.work.jobs)?;
    let mut problem = prepare(builtin, settings, seed, &workers, reporter)?;
    let phases = settings.phases();
    if phases.contains(&PhaseName::Growing) && search.iters.is_none() {
        problem.keep_random_cases_small();
    }
    let config = RunConfig {
        budget: Budget::new(seed, search.iters, search.time, search.shard),
        phases,
        keep_going: search.keep_going,
        checks_samples: !search.no_samples,
        shrink_time: (!search.no_shrink).then(|| settings.shrink_time()),
        past: if search.no_retry {
            Vec::new()
        } else {
            past_failures(&problem)
        },
    };
    let mut listener = RunListener::new(&problem, reporter);
    let conclusion = Session::new(&problem, &config, &workers, &mut listener).run();
    weak::report(&problem, &conclusion, &workers, reporter)?;
    Ok((problem, conclusion))
}
