//! `gen`, `solve`, `validate` and `infer`: the commands that work on inputs alone.

use std::path::Path;
use std::time::Duration;

use super::{Results, stress};
use crate::cli::options::{BuildArgs, GenArgs, InputArgs, JudgeArgs};
use crate::exec::Workers;
use crate::format::infer::{self, Trust};
use crate::judge::{Comparison, Validator};
use crate::model::{Case, CaseId, Lang, Limits, Result, Start, msg};
use crate::problem::builtin::{self, Builtin};
use crate::problem::{Plan, Roles, Rules, read_format};
use crate::report::summary::Status;
use crate::text;

/// One answer is worth waiting for longer than one case of many.
const SOLVE_TIME: Duration = Duration::from_secs(100);
const SAMPLING_TIME: Duration = Duration::from_secs(30);

fn plan(
    problem: Option<&'static dyn Builtin>,
    inputs: &InputArgs,
    build: &BuildArgs,
    workers: &Workers,
) -> Result<Plan> {
    let judging = JudgeArgs::default();
    Plan::new(
        &Roles::new(problem, inputs, &judging),
        Rules::new(
            Limits::SOLUTION,
            Comparison::default(),
            inputs,
            &judging,
            build,
        )?,
        workers,
    )
}

fn standard_input() -> Result<Vec<u8>> {
    Ok(text::clean_input(&crate::files::read(
        Path::new("-"),
        crate::files::MAX_DATA,
    )?))
}

pub fn generate(args: &GenArgs, results: &mut Results) -> Result<()> {
    let plan = plan(
        args.problem.as_deref().map(builtin::find).transpose()?,
        &args.inputs,
        &args.build,
        &Workers::new(Some(1))?,
    )?;
    let generator = plan
        .generator
        .ok_or_else(|| msg!("plan.nothing_to_generate"))?;
    let seed = args.seed.unwrap_or_else(stress::fresh_seed);
    if args.seed.is_none() {
        results.console.note(&msg!("run.chosen_seed", seed));
    }
    results.summary.seed = Some(seed.to_string());
    results.output(
        generator
            .generate(
                CaseId {
                    seed,
                    index: args.index,
                },
                Start::Plain,
            )?
            .input,
    )
}

pub fn solve(problem: &str, solver: &str, results: &mut Results) -> Result<()> {
    let problem = builtin::find(problem)?;
    let solver = problem.solver(solver)?;
    let case = Case::from(standard_input()?);
    if let Some(why) = problem.objection(&case.input) {
        return Err(why.into());
    }
    let limits = problem.limits().with_time(SOLVE_TIME);
    let outcome = solver.answer(&case, &limits, Start::Plain)?;
    if !outcome.termination.is_clean() {
        return Err(outcome.fault(
            crate::toolchain::Role::Solution.title(solver.name()),
            &limits,
        ));
    }
    results.output(outcome.output)
}

pub fn validate(problem: Option<&str>, format: Option<&str>, results: &mut Results) -> Result<()> {
    let validator = match format {
        Some(format) => Validator::Format(read_format(format)?),
        None => Validator::Problem(builtin::find(problem.unwrap_or_default())?),
    };
    match validator.objection(&standard_input()?, Start::Plain)? {
        Some(why) => {
            results.console.note(&msg!("input.invalid", why));
            results.summary.error = Some(why.render(Lang::En));
            results.summary.worsen(Status::Failed);
        }
        None => results.console.say(&msg!("input.valid")),
    }
    Ok(())
}

pub fn infer(generator: String, seed: u64, build: &BuildArgs, results: &mut Results) -> Result<()> {
    let workers = Workers::new(None)?;
    let plan = plan(
        None,
        &InputArgs {
            generator: Some(generator),
            ..InputArgs::default()
        },
        build,
        &workers,
    )?;
    let generator = plan
        .generator
        .ok_or_else(|| msg!("plan.nothing_to_generate"))?;
    let samples =
        crate::engine::sampling::sample(generator.as_ref(), seed, &workers, SAMPLING_TIME)?;
    let guess = infer::infer(
        &samples.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        Trust::Guess,
    )
    .ok_or_else(|| msg!("infer.failed"))?;
    if samples.iter().all(|sample| *sample == samples[0]) {
        results.warn(msg!("infer.one_input"));
    }
    let floors = guess
        .floors
        .iter()
        .map(|floor| msg!("infer.floor", name = floor.name, least = floor.least_seen));
    let remarks = [msg!("infer.header", count = samples.len())]
        .into_iter()
        .chain(floors)
        .map(|remark| format!("# {remark}\n"));
    results.output(format!(
        "{}{}\n",
        remarks.collect::<String>(),
        guess.format.text()
    ))
}
