//! A user's program as a generator.

use std::sync::{Arc, OnceLock};

use super::tape::TapedProgram;
use super::{Builder, Program};
use crate::exec::Call;
use crate::model::{
    Case, CaseId, Error, Generator, Limits, Message, Outcome, Result, Start, Taped,
};
use crate::text;

pub struct ProgramGenerator {
    program: Program,
    builder: Arc<Builder>,
    /// Built only once there is a failure to shrink.
    taped: OnceLock<Result<TapedProgram, Message>>,
}

impl ProgramGenerator {
    pub fn new(program: Program, builder: Arc<Builder>, first: CaseId) -> Result<Self> {
        // Forked copies share their addresses, so a generator seeded from one would repeat itself.
        let output = |start| {
            run(&program, first, Call::new(Limits::HELPER, start)).map(|outcome| outcome.output)
        };
        if program.is_warm() && output(Start::Warm)? != output(Start::Plain)? {
            program.cool();
        }
        Ok(Self {
            program,
            builder,
            taped: OnceLock::new(),
        })
    }
}

/// Runs a generator with the seed of `id`, at its marker or after its other arguments.
pub(super) fn run(program: &Program, id: CaseId, call: Call) -> Result<Outcome> {
    let seed = [id.argument().to_string().into()];
    let mut outcome = program.run(Call {
        args: if program.spec.has_seed_marker() {
            &[]
        } else {
            &seed
        },
        seed: id.argument(),
        ..call
    })?;
    if crate::exec::HOST == crate::exec::Host::Windows {
        // Text mode added these, and the same seed should be the same input everywhere.
        outcome.output = text::without_cr(&outcome.output);
    }
    Ok(outcome)
}

impl Generator for ProgramGenerator {
    fn generate(&self, id: CaseId, start: Start) -> Result<Case> {
        let outcome = run(&self.program, id, Call::new(Limits::HELPER, start))?;
        if outcome.termination.is_clean() {
            return Ok(outcome.output.into());
        }
        Err(outcome
            .fault(self.program.title(), &Limits::HELPER)
            .on_case(Some(id), None))
    }

    fn taped(&self) -> Result<Result<&dyn Taped, Message>> {
        if self.taped.get().is_none() {
            let built = match TapedProgram::build(&self.builder, &self.program.spec) {
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                built => built.map_err(|error| error.message()),
            };
            self.taped.get_or_init(|| built);
        }
        Ok(self
            .taped
            .wait()
            .as_ref()
            .map(|taped| taped as &dyn Taped)
            .map_err(Message::clone))
    }

    fn program(&self) -> Option<&Program> {
        Some(&self.program)
    }
}
