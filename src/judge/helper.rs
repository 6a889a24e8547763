//! A checker or an interactor, together with the protocol that it speaks.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use super::protocol::{Convention, Protocol};
use crate::exec::Call;
use crate::model::{Outcome, Result, verbose};
use crate::toolchain::Program;

#[derive(Clone)]
pub struct Helper {
    pub program: Program,
    protocol: Arc<OnceLock<Protocol>>,
}

impl Helper {
    /// With no `protocol`, the first call finds out which one it answers in.
    pub(super) fn new(program: Program, protocol: Option<Protocol>) -> Self {
        if let Some(protocol) = protocol {
            verbose!(
                "log.protocol_given",
                who = program.title(),
                protocol = protocol.convention().name
            );
        }
        Self {
            program,
            protocol: Arc::new(protocol.map(OnceLock::from).unwrap_or_default()),
        }
    }

    pub fn protocol(&self) -> Option<Protocol> {
        self.protocol.get().copied()
    }

    /// Only the trusted way is sure to take any number of arguments.
    pub(super) fn for_probing(&self) -> Program {
        let mut program = self.program.clone();
        program.executable = program.executable.trusted();
        program
    }

    /// Its protocol's convention. If that is not known yet, `detect` finds it out.
    pub(super) fn convention(
        &self,
        detect: impl FnOnce(&Program) -> Result<Protocol>,
    ) -> Result<&'static Convention> {
        if let Some(protocol) = self.protocol() {
            return Ok(protocol.convention());
        }
        let program = self.for_probing();
        let detected = detect(&program)?;
        let protocol = self.protocol.get_or_init(|| {
            verbose!(
                "log.protocol_detected",
                who = program.title(),
                protocol = detected.convention().name
            );
            detected
        });
        Ok(protocol.convention())
    }
}

/// Runs `program` with these arguments, beside the call's files and the convention's folders.
pub(super) fn run(
    program: &Program,
    convention: &Convention,
    args: &[&str],
    call: Call,
) -> Result<Outcome> {
    let args: Vec<OsString> = args.iter().map(OsString::from).collect();
    let mut files = call.files.to_vec();
    files.extend(
        convention
            .folders
            .iter()
            .map(|&folder| (folder, [].as_slice())),
    );
    program.run(Call {
        args: &args,
        own_args_last: convention.own_args_last,
        files: &files,
        ..call
    })
}
