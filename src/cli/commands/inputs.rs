//! `gen`, `solve` and `validate`: the commands that work on inputs alone.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::fresh_seed;
use crate::exec::{Call, Workers};
use crate::files;
use crate::format::Recipe;
use crate::judge::Validator;
use crate::model::{CaseId, Generator, Lang, Result, msg};
use crate::problem::{Problem, Roles, Settings, builtin, read_format};
use crate::report::{Reporter, Status};

/// One answer is worth waiting for longer than one case of many.
const SOLVE_TIME: Duration = Duration::from_secs(100);

pub fn load_generator(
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

/// Asks about what the user's format probably does not mean.
fn ask_about_format(settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    if let Some(format) = &settings.inputs.format {
        for question in read_format(format)?.questions() {
            reporter.warn(question);
        }
    }
    Ok(())
}

pub fn generate(
    name: Option<&str>,
    index: u64,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    ask_about_format(settings, reporter)?;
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

pub fn validate(
    name: Option<&str>,
    is_strict: bool,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    let validator = match (name, &settings.inputs.format) {
        (Some(name), _) => Validator::Builtin(builtin::find(name)?.validator()),
        (None, Some(format)) => Validator::Format(read_format(format)?),
        (None, None) => return Err(msg!("usage.missing", flag = "<PROBLEM>").into()),
    };
    ask_about_format(settings, reporter)?;
    let validation = match &validator {
        Validator::Format(format) if is_strict => {
            let as_saved = files::read(Path::new("-"), files::MAX_DATA)?;
            format.read_strictly(&as_saved).map(drop)
        }
        _ => validator.validate(&standard_input()?)?,
    };
    match validation {
        Ok(()) => reporter.console.say(&msg!("input.valid")),
        Err(why) => {
            reporter.console.note(&msg!("input.invalid", why));
            reporter.results.error = Some(why.render(Lang::En));
            reporter.results.worsen(Status::Failed);
        }
    }
    Ok(())
}
