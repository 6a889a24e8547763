//! Whatever can say that an input is invalid.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{ACCEPTED, Protocol};
use crate::exec::{Call, HOST, Host};
use crate::format::Format;
use crate::model::{Limits, Message, Result, Start, Termination, msg};
use crate::problem::builtin::Builtin;
use crate::text;
use crate::toolchain::Program;

pub enum Validator {
    Program {
        program: Box<Program>,
        /// Once it is known to accept with 42, an exit with 0 is no longer an acceptance.
        kattis: AtomicBool,
    },
    Problem(&'static dyn Builtin),
    Format(Arc<Format>),
}

impl Validator {
    pub fn of_program(program: Program, protocol: Option<Protocol>) -> Self {
        Self::Program {
            program: Box::new(program),
            kattis: AtomicBool::new(protocol == Some(Protocol::Kattis)),
        }
    }

    pub fn program(&self) -> Option<&Program> {
        if let Self::Program { program, .. } = self {
            Some(program)
        } else {
            None
        }
    }

    pub fn objection(&self, input: &[u8], start: Start) -> Result<Option<Message>> {
        let (program, kattis) = match self {
            Self::Problem(problem) => return Ok(problem.objection(input)),
            Self::Format(format) => return Ok(format.read(input).err()),
            Self::Program { program, kattis } => (program, kattis),
        };
        let run = |stdin| {
            program.run(Call {
                stdin,
                ..Call::new(Limits::HELPER, start)
            })
        };
        let mut outcome = run(input)?;
        if HOST == Host::Windows && outcome.stderr.starts_with(b"FAIL") && !input.contains(&b'\r') {
            // Built on Windows, testlib insists on CRLF.
            outcome = run(&input
                .split(|&byte| byte == b'\n')
                .collect::<Vec<_>>()
                .join(&b"\r\n"[..]))?;
        }
        match outcome.termination {
            ACCEPTED => {
                kattis.store(true, Ordering::Relaxed);
                Ok(None)
            }
            Termination::Exited(0) if !kattis.load(Ordering::Relaxed) => Ok(None),
            Termination::Exited(_) | Termination::Signalled(_) => {
                let said = text::decode(&[outcome.stderr, outcome.output].concat());
                let how = outcome.termination.describe(&Limits::HELPER);
                Ok(Some(msg!(
                    "input.rejected",
                    who = program.title(),
                    how,
                    said = said.trim().chars().take(2000).collect::<String>()
                )))
            }
            _ => Err(outcome.fault(program.title(), &Limits::HELPER)),
        }
    }
}
