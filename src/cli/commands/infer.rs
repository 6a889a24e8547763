//! `duipai infer`: the format of a generator's outputs, or of stored tests.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::inputs::load_generator;
use super::load;
use crate::engine::{self, Deadline, Suite};
use crate::exec::Workers;
use crate::format::infer::{Guess, Trust, infer};
use crate::model::{Error, Message, Result, msg};
use crate::problem::package::Package;
use crate::problem::{Roles, Settings};
use crate::report::Reporter;

const SAMPLING_TIME: Duration = Duration::from_secs(30);
const USUAL_SEED: u64 = 1;
/// Of stored tests. Inference takes about a second for 2 MiB.
const MAX_BYTES: usize = 48 << 20;

pub fn run(folder: Option<&Path>, settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    let workers = Workers::new(None)?;
    if let Some(folder) = folder {
        std::env::set_current_dir(folder).map_err(Error::reading(folder))?;
    }
    let text = if folder.is_some() || settings.inputs.generators.is_empty() {
        of_tests(settings, &workers, reporter)?
    } else {
        of_generator(settings, &workers, reporter)?
    };
    reporter.output(text)
}

fn of_generator(settings: &Settings, workers: &Workers, reporter: &mut Reporter) -> Result<String> {
    let generator = load_generator(None, settings, workers)?;
    let seed = settings.search.seed.unwrap_or(USUAL_SEED);
    let deadline = Deadline::after(SAMPLING_TIME);
    let samples = engine::sample(generator.as_ref(), seed, workers, |_| deadline.is_reached())?;
    let inputs: Vec<&[u8]> = samples.inputs.iter().map(AsRef::as_ref).collect();
    let guess = infer(&inputs, Trust::Guess).ok_or_else(|| msg!("infer.failed"))?;
    if inputs.iter().all(|input| *input == inputs[0]) {
        reporter.warn(&msg!("infer.one_input"));
    }
    Ok(written(msg!("infer.header", count = inputs.len()), &guess))
}

fn of_tests(settings: &Settings, workers: &Workers, reporter: &mut Reporter) -> Result<String> {
    let package = Arc::new(Package::here(&[])?);
    if package.tests.is_empty() {
        return Err(msg!("infer.nothing").into());
    }
    let mut settings = settings.clone();
    settings.judging.protocol = package.judging.protocol;
    let problem = load(
        &Roles::to_validate(Arc::clone(&package)),
        &settings,
        workers,
        reporter,
    )?;
    let prepare = |tell: engine::Progress| Suite::prepare(&problem, &package.tests, workers, tell);
    let stored = reporter
        .console
        .while_busy(prepare)?
        .smallest_inputs(MAX_BYTES)?;
    if let count @ 1.. = package.tests.len() - stored.len() {
        reporter.warn(&msg!("infer.left_out", count));
    }
    let inputs = Vec::from_iter(stored.iter().map(Vec::as_slice));
    let guess = if inputs.is_empty() {
        None
    } else if problem.judge.validators.is_empty() {
        infer(&inputs, Trust::Guess)
    } else {
        let format = engine::validated_format(&inputs, &problem.judge)?;
        format.map(|format| Guess {
            format,
            floors: Vec::new(),
        })
    };
    let guess = guess.ok_or_else(|| msg!("infer.failed_on_tests"))?;
    Ok(written(
        msg!("infer.header_of_tests", count = inputs.len()),
        &guess,
    ))
}

fn written(header: Message, guess: &Guess) -> String {
    let mut text = format!("# {header}\n");
    for floor in &guess.floors {
        let (name, least) = (&floor.name, floor.least_seen);
        text += &format!("# {}\n", msg!("infer.floor", name, least));
    }
    format!("{text}{}\n", guess.format.text())
}
