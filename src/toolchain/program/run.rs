//! What is done around each run of a program: its arguments and files, and how its end is read.

use super::{Details, Program};
use crate::exec::Call;
use crate::model::{Error, Outcome, Result, Role, Termination, msg};
use crate::toolchain::file_io;

/// What a runtime prints when it is refused memory, which is the program's MLE and not a crash.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "java.lang.OutOfMemoryError",
    "\nMemoryError",
    "memory allocation of",
    "runtime: out of memory",
];

impl Program {
    pub fn run(&self, call: Call) -> Result<Outcome> {
        let Details {
            input_names,
            overhead,
            ..
        } = &*self.details;
        // Those of a command line such as `python3 check.py` name the program.
        let args = if call.own_args_last && self.hash().is_some() {
            [call.args, self.own_args()].concat()
        } else {
            [self.own_args(), call.args].concat()
        };
        let mut files: Vec<(&str, &[u8])> = if self.has_stdin_only {
            vec![(file_io::STDIN_ONLY, b"")]
        } else {
            let with_input = input_names.iter().map(|name| (name.as_str(), call.stdin));
            with_input.collect()
        };
        files.extend_from_slice(call.files);
        for (name, arg) in self
            .argument_files
            .get()
            .into_iter()
            .flatten()
            .zip(call.args)
        {
            if let Some(&(_, content)) = call.files.iter().find(|it| arg == it.0)
                && call.files.iter().all(|it| name != it.0)
            {
                files.push((name, content));
            }
        }
        let limits = overhead.added_to(call.limits);
        match self.executable.run(&Call {
            args: &args,
            files: &files,
            limits,
            ..call
        }) {
            Ok(outcome) => {
                let is_fed_by_stdin =
                    self.role.is_solver() && input_names.is_empty() && !call.stdin.is_empty();
                if is_fed_by_stdin && let Some(path) = file_io::stale_input(&outcome) {
                    return Err(msg!("program.stale_input", who = self.title(), path).into());
                }
                Ok(self.interpret(outcome))
            }
            Err(Error::Refused(cause)) => {
                Err(msg!("program.cannot_run", who = self.title(), cause).into())
            }
            Err(other) => Err(other),
        }
    }

    /// Corrects for how runtimes report trouble, and for answers that are written to a file.
    fn interpret(&self, mut outcome: Outcome) -> Outcome {
        let has_crashed = matches!(
            outcome.termination,
            Termination::Exited(1..) | Termination::Signalled { .. }
        );
        if has_crashed && OUT_OF_MEMORY.iter().any(|sign| outcome.complains_of(sign)) {
            outcome.termination = Termination::OverMemory;
        }
        if !outcome.files.is_empty() && (self.role.is_solver() || self.role == Role::Generator) {
            let drives = self.mentions().generates_and_drives();
            file_io::take_output(&mut outcome, self.role, drives, &self.details.input_names);
        }
        // Otherwise the solution would be blamed for the helper's silence.
        if self.role != Role::Solution && outcome.termination.is_clean() && outcome.lost_a_thread()
        {
            outcome.termination = Termination::Exited(1);
        }
        outcome
    }
}
