//! `duipai infer`: the format of a generator's outputs, or of stored tests.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::inputs::load_generator;
use crate::engine::{self, Deadline, Suite};
use crate::exec::Workers;
use crate::format::infer::{Trust, infer};
use crate::model::{Error, Result, msg};
use crate::problem::package::Package;
use crate::problem::{Problem, Roles, Settings};
use crate::report::Reporter;

const SAMPLING_TIME: Duration = Duration::from_secs(30);
const USUAL_SEED: u64 = 1;
/// Of stored tests. Inference takes about a second for 2 MiB.
const MAX_BYTES: usize = 48 << 20;

pub fn run(folder: Option<&Path>, settings: &Settings, reporter: &mut Reporter) -> Result<()> {
    let workers = Workers::new(None)?;
    let is_of_tests = folder.is_some() || settings.inputs.generators.is_empty();
    if let Some(folder) = folder {
        std::env::set_current_dir(folder).map_err(Error::reading(folder))?;
    }
    let samples = match is_of_tests {
        true => stored_inputs(settings, &workers, reporter)?,
        false => generated_inputs(settings, &workers)?,
    };
    let inputs: Vec<&[u8]> = samples.iter().map(AsRef::as_ref).collect();
    let count = inputs.len();
    let (header, failure) = match is_of_tests {
        true => (
            msg!("infer.header_of_tests", count),
            msg!("infer.failed_on_tests"),
        ),
        false => (msg!("infer.header", count), msg!("infer.failed")),
    };
    let guess = infer(&inputs, Trust::Guess)
        .filter(|_| count > 0)
        .ok_or(failure)?;
    if !is_of_tests && inputs.iter().all(|input| *input == inputs[0]) {
        reporter.warn(&msg!("infer.one_input"));
    }
    let mut text = format!("# {header}\n");
    for floor in &guess.floors {
        let (name, least) = (&floor.name, floor.least_seen);
        text += &format!("# {}\n", msg!("infer.floor", name, least));
    }
    reporter.output(format!("{text}{}\n", guess.format.text()))
}

fn generated_inputs(settings: &Settings, workers: &Workers) -> Result<Vec<Bytes>> {
    let generator = load_generator(None, settings, workers)?;
    let seed = settings.search.seed.unwrap_or(USUAL_SEED);
    let deadline = Deadline::after(SAMPLING_TIME);
    let samples = engine::sample(generator.as_ref(), seed, workers, |_| deadline.is_reached())?;
    Ok(samples.inputs)
}

fn stored_inputs(
    settings: &Settings,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Vec<Bytes>> {
    let package = Arc::new(Package::here(&[])?);
    if package.tests.is_empty() {
        return Err(msg!("infer.nothing").into());
    }
    let roles = Roles {
        package: Some(Arc::clone(&package)),
        ..Roles::default()
    };
    let problem = Problem::load(&roles, settings, workers)?;
    let prepare = |tell: engine::Progress| Suite::prepare(&problem, &package.tests, workers, tell);
    let inputs = reporter
        .console
        .while_busy(prepare)?
        .smallest_inputs(MAX_BYTES)?;
    if let count @ 1.. = package.tests.len() - inputs.len() {
        reporter.warn(&msg!("infer.left_out", count));
    }
    Ok(inputs.into_iter().map(Bytes::from).collect())
}
