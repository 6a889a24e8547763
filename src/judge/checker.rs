//! A program that judges answers.

use super::helper::{self, Helper};
use super::protocol::{ANSWER, Convention, Decision, INPUT, OUTPUT, Protocol};
use crate::exec::Call;
use crate::model::{Limits, Result};
use crate::toolchain::Program;

#[derive(Clone)]
pub struct Checker {
    pub helper: Helper,
}

impl Checker {
    pub fn new(program: Program, protocol: Option<Protocol>) -> Self {
        Self {
            helper: Helper::new(program, protocol),
        }
    }

    pub fn check(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<Decision> {
        let run = |program: &Program, convention: &Convention| {
            let call = Call {
                stdin: if convention.output_on_stdin {
                    output
                } else {
                    &[]
                },
                files: &[(INPUT, input), (OUTPUT, output), (ANSWER, answer)],
                ..Call::new(Limits::HELPER)
            };
            helper::run(program, convention, convention.checker_args, call)
        };
        let checker = &self.helper;
        let convention =
            checker.convention(|program, convention| run(program, convention).map(Some))?;
        (convention.decide)(&run(&checker.program, convention)?, checker.program.title())
    }
}
