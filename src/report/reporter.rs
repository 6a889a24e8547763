//! Where a command's results go: to the user as they come, and into the [`Results`].

use super::Console;
use super::results::{FaultDetails, Results, Status};
use crate::failure::Blob;
use crate::model::{Error, Lang, Message, Result};

pub struct Reporter<'a> {
    pub console: &'a Console,
    pub results: Results,
}

impl<'a> Reporter<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self {
            console,
            results: Results::default(),
        }
    }

    /// Each warning is given once.
    pub fn warn(&mut self, warning: &Message) {
        let english = warning.render(Lang::En);
        if !self.results.warnings.contains(&english) {
            self.console.warn(warning);
            self.results.warnings.push(english);
        }
    }

    pub fn error(&mut self, error: impl Into<Error>) {
        let error = error.into();
        self.results.worsen(Status::after(&error));
        if matches!(error, Error::Interrupted) {
            return;
        }
        self.console.error(&error);
        self.results
            .error
            .get_or_insert_with(|| error.message().render(Lang::En));
        if let Error::Fault(fault) = error {
            self.results.fault = Some(FaultDetails {
                case: fault.case.map(|id| id.index),
                generator_seed: fault.case.map(|id| id.argument()),
                input: fault.input.map(Blob::from),
                output: fault.output.map(Blob::from),
                stderr: fault.stderr.into(),
            });
        }
    }

    /// Reports the error, if that is how a piece of work ended.
    pub fn settle<T>(&mut self, result: Result<T>) {
        if let Err(error) = result {
            self.error(error);
        }
    }

    /// The data that a command exists to print.
    pub fn output(&mut self, data: impl Into<Vec<u8>>) -> Result<()> {
        self.results.output = Some(data.into());
        Ok(())
    }
}
