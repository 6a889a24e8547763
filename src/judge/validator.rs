//! Whatever can say that an input is invalid.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::protocol::{Protocol, kattis};
use crate::exec::{Call, HOST, Host};
use crate::format::Format;
use crate::model::{Limits, Message, Result, Termination, Validity, msg, verbose};
use crate::text;
use crate::toolchain::Program;

/// The error is the violation.
pub type Validation = Result<(), Message>;

#[derive(Clone)]
pub enum Validator {
    Program {
        program: Program,
        /// Once it is known to accept with 42, an exit with 0 is no longer an acceptance.
        is_kattis: Arc<AtomicBool>,
    },
    Builtin(fn(&[u8]) -> Validation),
    Format(Arc<Format>),
}

impl Validator {
    pub fn of_program(program: Program, protocol: Option<Protocol>) -> Self {
        let is_kattis = AtomicBool::new(protocol == Some(Protocol::Kattis));
        Self::Program {
            program,
            is_kattis: Arc::new(is_kattis),
        }
    }

    /// What its acceptance proves.
    pub fn validity(&self) -> Validity {
        match self {
            Self::Format(_) => Validity::Format,
            Self::Program { .. } | Self::Builtin(_) => Validity::Validator,
        }
    }

    pub fn validate(&self, input: &[u8]) -> Result<Validation> {
        match self {
            Self::Program { program, is_kattis } => ask(program, is_kattis, input),
            Self::Builtin(validate) => Ok(validate(input)),
            Self::Format(format) => Ok(format.read(input).map(drop)),
        }
    }
}

fn ask(program: &Program, is_kattis: &AtomicBool, input: &[u8]) -> Result<Validation> {
    let run = |stdin| {
        program.run(Call {
            stdin,
            ..Call::new(Limits::HELPER)
        })
    };
    let mut outcome = run(input)?;
    if HOST == Host::Windows && outcome.stderr.starts_with(b"FAIL") && !input.contains(&b'\r') {
        // Built on Windows, testlib insists on CRLF.
        let lines: Vec<&[u8]> = input.split(|&byte| byte == b'\n').collect();
        outcome = run(&lines.join(b"\r\n".as_slice()))?;
    }
    let who = program.title();
    match outcome.termination {
        kattis::ACCEPTED => {
            if !is_kattis.swap(true, Ordering::Relaxed) {
                verbose!(
                    "log.protocol_detected",
                    who,
                    protocol = Protocol::Kattis.convention().name
                );
            }
            Ok(Ok(()))
        }
        Termination::Exited(0) if !is_kattis.load(Ordering::Relaxed) => Ok(Ok(())),
        Termination::Exited(_) | Termination::Signalled { .. } => {
            let how = outcome.termination.describe(&Limits::HELPER);
            let said = text::decode_start(&[&outcome.stderr[..], &outcome.output].concat());
            Ok(Err(msg!("input.rejected", who, how, said)))
        }
        _ => Err(outcome.fault(who, &Limits::HELPER)),
    }
}
