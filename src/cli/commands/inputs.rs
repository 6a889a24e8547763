//! `gen`, `solve`, `validate` and `infer`: the commands that work on inputs alone.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::fresh_seed;
use crate::engine::{self, Deadline};
use crate::exec::{Call, Workers};
use crate::files;
use crate::format::Recipe;
use crate::format::infer::{self, Trust};
use crate::judge::Validator;
use crate::model::{CaseId, Generator, Lang, Result, msg};
use crate::problem::{Problem, Roles, Settings, builtin, read_format};
use crate::report::{Reporter, Status};

/// One answer is worth waiting for longer than one case of many.
const SOLVE_TIME: Duration = Duration::from_secs(100);
const SAMPLING_TIME: Duration = Duration::from_secs(30);
const INFER_SEED: u64 = 1;

fn load_generator(
    name: Option<&str>,
    settings: &Settings,
    workers: &Workers,
) -> Result<Arc<dyn Generator>> {
    let roles = Roles::new(name.map(builtin::find).transpose()?, settings);
    let generator = Problem::load(&roles, settings, workers)?.generator;
    Ok(generator.ok_or_else(|| msg!("plan.nothing_to_generate"))?)
}

fn standard_input() -> Result<Vec<u8>> {
    files::read_input(Path::new("-"))
}

pub fn generate(
    name: Option<&str>,
    index: u64,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    let generator = load_generator(name, settings, &Workers::new(Some(1))?)?;
    let seed = settings.search.seed.unwrap_or_else(fresh_seed);
    if settings.search.seed.is_none() {
        reporter.console.note(&msg!("run.chosen_seed", seed));
    }
    reporter.results.seed = Some(seed.to_string());
    reporter.output(generator.generate(CaseId { seed, index })?.input)
}

pub fn generate_by_recipe(
    recipe: &str,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    let Some(format) = &settings.inputs.format else {
        return Err(msg!("usage.missing", flag = "--format <FORMAT>").into());
    };
    let format = read_format(format)?;
    let most = settings
        .inputs
        .max_size
        .map_or(i64::MAX, |_| settings.caps().size);
    let capped = Recipe::parse(recipe).map(|it| it.at(it.size.min(most)));
    let made = capped.and_then(|it| it.make(&format, settings.caps().value));
    reporter.output(made.ok_or_else(|| msg!("recipe.unusable", recipe))?.input)
}

pub fn solve(name: &str, solver: &str, reporter: &mut Reporter) -> Result<()> {
    let builtin = builtin::find(name)?;
    let solver = builtin.solver(solver)?;
    let input = standard_input()?;
    builtin.validate(&input)?;
    let limits = builtin.limits().with_time(SOLVE_TIME);
    let outcome = solver.run(Call {
        stdin: &input,
        ..Call::new(limits)
    })?;
    if !outcome.termination.is_clean() {
        return Err(outcome.fault(solver.title(), &limits));
    }
    reporter.output(outcome.output)
}

pub fn validate(name: Option<&str>, settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    let validator = match (name, &settings.inputs.format) {
        (Some(name), _) => Validator::Builtin(builtin::find(name)?.validator()),
        (None, Some(format)) => Validator::Format(read_format(format)?),
        (None, None) => return Err(msg!("usage.missing", flag = "<PROBLEM>").into()),
    };
    match validator.validate(&standard_input()?)? {
        Ok(()) => reporter.console.say(&msg!("input.valid")),
        Err(why) => {
            reporter.console.note(&msg!("input.invalid", why));
            reporter.results.error = Some(why.render(Lang::En));
            reporter.results.worsen(Status::Failed);
        }
    }
    Ok(())
}

pub fn infer(settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    if settings.inputs.generators.is_empty() {
        return Err(msg!("usage.missing", flag = "--gen <PROGRAM>").into());
    }
    let workers = Workers::new(None)?;
    let generator = load_generator(None, settings, &workers)?;
    let seed = settings.search.seed.unwrap_or(INFER_SEED);
    let deadline = Deadline::after(SAMPLING_TIME);
    let samples = engine::sample(generator.as_ref(), seed, &workers, |_| {
        deadline.is_reached()
    })?;
    let inputs: Vec<&[u8]> = samples.inputs.iter().map(AsRef::as_ref).collect();
    let guess = infer::infer(&inputs, Trust::Guess).ok_or_else(|| msg!("infer.failed"))?;
    if inputs.iter().all(|input| *input == inputs[0]) {
        reporter.warn(&msg!("infer.one_input"));
    }
    let mut text = format!("# {}\n", msg!("infer.header", count = inputs.len()));
    for floor in &guess.floors {
        text += &format!(
            "# {}\n",
            msg!("infer.floor", name = floor.name, least = floor.least_seen)
        );
    }
    reporter.output(format!("{text}{}\n", guess.format.text()))
}
