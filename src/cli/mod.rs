//! The command line, and what each command does.

mod commands;
mod options;

use std::ffi::OsString;
use std::sync::Arc;

use self::options::{NoOptions, Options};
use crate::model::interrupt;
use crate::report::{self, Console, Reporter, Status};
use crate::toolchain;

pub fn run(args: &[OsString]) -> Status {
    let options = Options::read(args);
    // Not from the options, since a refusal of those is to be JSON too.
    let console = Arc::new(Console::new(args.iter().any(|arg| arg == "--json")));
    let mut reporter = Reporter::new(&console);
    let result = match options {
        Ok(mut options) => {
            if options.verbose {
                report::show_log(&console);
            }
            commands::run(&mut options.command, &mut reporter)
        }
        Err(NoOptions::Answered(text)) => reporter.output(text),
        Err(NoOptions::Refused(why)) => Err(why.into()),
    };
    reporter.settle(result);
    if !interrupt::signalled() {
        toolchain::finish_in_background();
    }
    if let Err(error) = console.finish(&reporter.results) {
        reporter.error(error);
        return Status::Error;
    }
    reporter.results.status
}
