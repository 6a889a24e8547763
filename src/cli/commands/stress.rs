//! `duipai run`, `duipai p3208` and `duipai all`: samples, then saved failures, then the search.

use std::time::{Duration, Instant};

use super::casework::Casework;
use super::crosscheck::Crosscheck;
use super::{Results, caveats, merge};
use crate::cli::options::RunArgs;
use crate::engine::search::{Budget, Search, Stats};
use crate::exec::Workers;
use crate::judge::{Comparison, Verdict};
use crate::model::{CaseId, Error, Lang, Limits, Result, msg, unless_fault};
use crate::problem::builtin::{self, Builtin, PROBLEMS};
use crate::problem::{Plan, Roles, Rules};
use crate::report::summary::{Row, Status};
use crate::toolchain::Role;

pub fn run(args: &RunArgs, results: &mut Results) -> Result<()> {
    let seed = args.search.seed.unwrap_or_else(fresh_seed);
    if !args
        .problem
        .as_ref()
        .is_some_and(|name| name.eq_ignore_ascii_case("all"))
    {
        let problem = args.problem.as_deref().map(builtin::find).transpose()?;
        let result = stress(args, problem, seed, args.search.time, results).map(drop);
        results.settle(result);
        return merge::save_shard_summary(args, &results.summary);
    }
    if !args.sol.is_empty()
        || Roles::new(None, &args.inputs, &args.judging)
            .helpers()
            .next()
            .is_some()
        || args.inputs.format.is_some()
    {
        return Err(msg!("plan.all_takes_no_programs").into());
    }
    let started = Instant::now();
    for (done, problem) in PROBLEMS
        .into_iter()
        .enumerate()
        .take_while(|_| !crate::model::interrupt::requested())
    {
        let share = args.search.time.map(|time| {
            (time.saturating_sub(started.elapsed()) / (PROBLEMS.len() - done) as u32).max(time / 30)
        });
        let mut part = Results::new(results.console);
        let result = stress(args, Some(problem), seed, share, &mut part).map(drop);
        part.settle(result);
        let total = &mut results.summary;
        total.absorb(&part.summary);
        total.distinct_exact &= part.summary.distinct_exact;
        total.failures.extend(part.summary.failures.iter().cloned());
        (total.seed, total.shard) = (part.summary.seed.clone(), part.summary.shard.clone());
        total.problems.push(part.summary);
    }
    merge::save_shard_summary(args, &results.summary)?;
    crate::model::interrupt::check()
}

/// Short enough to read out and type.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// One problem's whole run. Returns what `export` goes on with.
pub fn stress(
    args: &RunArgs,
    problem: Option<&'static dyn Builtin>,
    seed: u64,
    time: Option<Duration>,
    results: &mut Results,
) -> Result<(Plan, Crosscheck)> {
    let scope = Budget::new(
        seed,
        args.search.iters,
        time,
        args.search.shard,
        args.search.keep_going,
    );
    results.summary.seed = Some(seed.to_string());
    results.summary.problem = problem.map(|problem| problem.name().to_owned());
    results.summary.shard = scope
        .shard
        .map(|shard| format!("{}/{}", shard.number, shard.count));

    let workers = Workers::new(args.work.jobs.map(usize::from))?;
    let roles = roles(args, problem, results)?;
    let limits = problem.map_or(Limits::SOLUTION, Builtin::limits);
    let rules = Rules::new(
        limits,
        Comparison::default(),
        &args.inputs,
        &args.judging,
        &args.build,
    )?;
    let plan = results
        .console
        .while_building(|| Plan::new(&roles, rules, &workers))?;
    plan.take_notes()
        .into_iter()
        .for_each(|note| results.warn(note));
    for (_, why) in &plan.unbuilt {
        results.settle(Err(why.clone().into()));
    }
    results.console.start(&plan, &scope, workers.jobs());

    let mut stats = Stats::new(plan.solutions.len());
    let mut casework = Casework::new(&plan, &workers, &args.work, !args.search.no_shrink, results);
    let mut result = search(args, &plan, scope, &workers, &mut stats, &mut casework);
    results.console.stop();
    record(&plan, &stats, results);
    let mut crosscheck = Crosscheck::default();
    if result.is_ok() {
        result = Crosscheck::new(&plan, &results.summary, &workers).map(|done| crosscheck = done);
        crosscheck.note_groups(&mut results.summary);
    }
    if result.is_ok() {
        result = caveats::review(&plan, &scope, &stats, results);
    }
    let status = match &result {
        Err(Error::Interrupted) => Status::Interrupted,
        Err(_) => Status::Error,
        Ok(()) => Status::Passed,
    };
    results.summary.worsen(status);
    if status != Status::Passed {
        // A solution has not passed a run that did not end properly.
        results
            .summary
            .solutions
            .iter_mut()
            .for_each(|row| row.verdict = row.verdict.filter(|&verdict| verdict != Verdict::Ac));
    }
    results.console.summary(&results.summary);
    if matches!(&result, Err(Error::Fault(fault)) if fault.timed_out)
        && plan.generates_from_format()
    {
        results.warn(msg!("caveat.lower_max_size", size = plan.rules.caps.size));
    }
    result.map(|()| (plan, crosscheck))
}

fn roles(
    args: &RunArgs,
    problem: Option<&'static dyn Builtin>,
    results: &mut Results,
) -> Result<Roles> {
    let mut roles = Roles::new(problem, &args.inputs, &args.judging);
    roles.solver.clone_from(&args.solver);
    roles.add_solutions(&args.sol)?;
    let has_inputs = |roles: &Roles| roles.generator.is_some() || roles.format.is_some();
    if problem.is_none() {
        if (!has_inputs(&roles) || roles.solutions.is_empty()) && roles.discover()? {
            results.console.roles(&roles);
        }
        let mut fuller = roles.clone();
        if fuller.discover().is_ok() {
            let is_unused = |(role, name): &(Role, &String)| {
                matches!(role, Role::Brute | Role::Checker | Role::Interactor)
                    && roles.helpers().all(|(_, used)| used != *name)
            };
            fuller
                .helpers()
                .filter(is_unused)
                .for_each(|(role, name)| results.warn(msg!("plan.unused", who = role.title(name))));
        }
        match (has_inputs(&roles), roles.solutions.is_empty()) {
            (true, false) => {}
            (false, true) => return Err(msg!("plan.nothing_here").into()),
            (false, false) => return Err(msg!("plan.no_inputs").into()),
            (true, true) => return Err(msg!("plan.no_solution").into()),
        }
    }
    Ok(roles)
}

fn search(
    args: &RunArgs,
    plan: &Plan,
    scope: Budget,
    workers: &Workers,
    stats: &mut Stats,
    casework: &mut Casework,
) -> Result<()> {
    let (Some(generator), false) = (plan.generator.as_deref(), plan.solutions.is_empty()) else {
        return Ok(());
    };
    if plan.judge.checker.is_some() {
        // If the first case is itself at fault, the search will say so.
        let id = CaseId {
            seed: scope.seed,
            index: 0,
        };
        let case = generator.generate(id, plan.judge.terms.start)?;
        if let Some(expected) = unless_fault(plan.judge.prepare(&case, &plan.judge.terms))? {
            plan.judge
                .check_checker(&case, expected.as_ref())
                .map_err(|error| error.on_case(Some(id), Some(&case.input)))?;
            if plan.judge.interactor.is_none()
                && plan.judge.checker_is_lax(&case, expected.as_ref())
            {
                casework.results.warn(msg!("caveat.lax_checker"));
            }
        }
    }
    let mut active = vec![true; plan.solutions.len()];
    if !args.search.no_samples {
        casework.check_samples(&mut active)?;
    }
    if !args.search.no_retry {
        casework.retry_saved(&mut active)?;
    }
    if scope.keep_going {
        active.fill(true);
    }
    let search = Search {
        generator,
        judge: &plan.judge,
        solutions: &plan.solutions,
        scope,
        workers,
        progress: casework.results.console,
    };
    search.run(stats, &mut active, &mut |solution, finding| {
        casework.handle(solution, finding, None)
    })
}

fn record(plan: &Plan, stats: &Stats, results: &mut Results) {
    let summary = &mut results.summary;
    (summary.cases, summary.repeats, summary.seconds) =
        (stats.cases, stats.repeats, stats.time.as_secs_f64());
    (summary.distinct_inputs, summary.distinct_exact) = (
        stats.inputs.count().min(stats.judged()),
        stats.inputs.is_exact(),
    );
    summary.distinct_answers = stats.answers.count().min(summary.distinct_inputs);
    let owned = |(name, count): (&&str, &u64)| ((*name).to_owned(), *count);
    (summary.shapes, summary.oracles) = (
        stats.shapes.iter().map(owned).collect(),
        stats.oracles.iter().map(owned).collect(),
    );
    let row = |name: &str| Row {
        name: name.to_owned(),
        problem: summary.problem.clone(),
        ..Row::default()
    };
    let built = plan
        .solutions
        .iter()
        .zip(&stats.costs)
        .map(|(solution, cost)| {
            let row = row(solution.name());
            let verdict = summary
                .failures_of(&row)
                .next()
                .map(|entry| entry.verdict)
                .or((cost.cases > 0).then_some(Verdict::Ac));
            Row {
                verdict,
                cases: cost.cases,
                slowest_ms: cost.slowest.as_secs_f64() * 1e3,
                peak_memory_bytes: cost.peak_memory,
                ..row
            }
        });
    let unbuilt = plan.unbuilt.iter().map(|(name, why)| Row {
        error: Some(why.render(Lang::En)),
        ..row(name)
    });
    summary.solutions = built.chain(unbuilt).collect();
}
