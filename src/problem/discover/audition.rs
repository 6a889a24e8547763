//! Runs a source once, to see whether it is a generator.

use std::sync::Arc;
use std::time::Duration;

use crate::exec::{Call, Workers};
use crate::model::{Error, Limits, Result, Role, verbose};
use crate::problem::Settings;
use crate::text;
use crate::toolchain::{Builder, Program, Spec, missing_files};

/// A program reads its input, if it is going to, well within this.
const TIME: Duration = Duration::from_secs(1);

/// For each source, whether it printed something without reading anything.
pub fn are_generators(paths: &[&str], settings: &Settings, workers: &Workers) -> Result<Vec<bool>> {
    let builder = Arc::new(Builder::new(settings.build_options()?)?);
    workers.all(paths.iter(), |path| match is_generator(&builder, path) {
        // If it is chosen as a solver, the error comes again.
        Err(Error::Refused(_)) => Ok(false),
        tried => tried,
    })
}

fn is_generator(builder: &Arc<Builder>, path: &str) -> Result<bool> {
    let program = Program::build(
        builder,
        &Spec::parse(path)?,
        Role::Generator,
        Limits::HELPER,
    )?;
    let outcome = program.run(Call {
        seed: 1,
        stdin: b"1\n",
        ..Call::new(Limits::HELPER.with_time(TIME))
    })?;
    if outcome.read_stdin || !missing_files(&outcome).is_empty() {
        verbose!("log.reads_input", name = path);
        return Ok(false);
    }
    verbose!("log.reads_nothing", name = path);
    // One that crashed before it read may want arguments, which no solver does.
    Ok(!text::is_blank(&outcome.output) || program.mentions().arguments)
}
