//! A user's program: from the words that name it, through a cached build, to something that runs.

mod builder;
mod cache;
mod cpp;
mod file_io;
mod generator;
mod other_compilers;
mod precompile;
mod python;
mod rewrite;
mod spec;
mod tape;

use std::ffi::OsString;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use self::builder::{BuildOptions, Builder};
pub use self::generator::ProgramGenerator;
pub use self::precompile::{finish_in_background, run_helper};
#[cfg(any(test, fuzzing))]
pub use self::rewrite::rewrite;
pub use self::spec::{Language, Spec};
use crate::exec::{Call, Pipes, Runner};
use crate::model::{
    Case, Error, Limits, Message, Outcome, Result, Solver, Start, Termination, msg,
};

/// What a runtime prints when it is refused memory, which is the program's MLE and not a crash.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "java.lang.OutOfMemoryError",
    "\nMemoryError",
    "memory allocation of",
    "runtime: out of memory",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Generator,
    Brute,
    Solution,
    Checker,
    Validator,
    Interactor,
}

impl Role {
    /// "the brute bf.cpp"
    pub fn title(self, name: &str) -> Message {
        match self {
            Self::Generator => msg!("role.generator", name),
            Self::Brute => msg!("role.brute", name),
            Self::Solution => msg!("role.solution", name),
            Self::Checker => msg!("role.checker", name),
            Self::Validator => msg!("role.validator", name),
            Self::Interactor => msg!("role.interactor", name),
        }
    }
}

/// Room on top of the limits for what a runtime or a sanitizer needs for itself.
#[derive(Debug, Clone, Copy, Default)]
struct Overhead {
    time: Duration,
    memory: u64,
}

pub struct Program {
    pub spec: Spec,
    pub role: Role,
    /// Of its source or executable.
    pub hash: Option<String>,
    /// The user's own flags that went into its build.
    pub flags: Vec<String>,
    overhead: Overhead,
    /// The files that it may read its input from.
    input_names: Vec<String>,
    runner: Runner,
    /// Held so that no other run evicts them.
    _built: Vec<cache::Entry>,
}

impl Program {
    pub fn title(&self) -> Message {
        self.role.title(&self.spec.text)
    }

    pub fn reads_file(&self, name: &str) -> bool {
        self.input_names.iter().any(|known| known == name)
    }

    pub fn is_warm(&self) -> bool {
        self.runner.is_warm()
    }

    /// Uses plain processes from now on, and says whether that is a change.
    pub fn cool(&self) -> bool {
        self.runner.cool()
    }

    pub fn run(&self, call: Call) -> Result<Outcome> {
        self.prepared(call, |call| self.runner.run(call))
    }

    /// See [`Runner::converse`].
    pub fn converse(
        &self,
        call: Call,
        connect: &dyn Fn(Pipes),
        ended: &dyn Fn(Termination),
        dismissed: &AtomicBool,
    ) -> Result<Outcome> {
        self.prepared(call, |call| {
            self.runner.converse(call, connect, ended, dismissed)
        })
    }

    fn prepared(&self, call: Call, run: impl FnOnce(&Call) -> Result<Outcome>) -> Result<Outcome> {
        let own = self.spec.args.iter().map(|arg| match self.role {
            Role::Generator if arg.to_string_lossy().contains(spec::SEED) => arg
                .to_string_lossy()
                .replace(spec::SEED, &call.seed.to_string())
                .into(),
            _ => arg.clone(),
        });
        let args: Vec<OsString> = own.chain(call.args.iter().cloned()).collect();
        let inputs = self
            .input_names
            .iter()
            .map(|name| (name.as_str(), call.stdin));
        let files: Vec<_> = inputs.chain(call.files.iter().copied()).collect();
        let Limits {
            time,
            memory,
            output,
        } = call.limits;
        let limits = Limits {
            time: time + self.overhead.time,
            memory: memory + self.overhead.memory,
            output,
        };
        let mut outcome = run(&Call {
            args: &args,
            files: &files,
            limits,
            ..call
        })
        .map_err(|error| match error {
            Error::Refused(cause) => msg!("program.cannot_run", who = self.title(), cause).into(),
            other => other,
        })?;
        if matches!(
            outcome.termination,
            Termination::Exited(1..) | Termination::Signalled(_)
        ) {
            let stderr = String::from_utf8_lossy(&outcome.stderr);
            if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) {
                outcome.termination = Termination::OverMemory;
            }
        }
        if matches!(self.role, Role::Generator | Role::Brute | Role::Solution) {
            file_io::take_output(&mut outcome, &self.input_names);
        }
        // Python and Java exit with 0 when the thread that does the work dies, and the solution would be blamed.
        if self.role != Role::Solution
            && outcome.termination.is_clean()
            && String::from_utf8_lossy(&outcome.stderr).contains("Exception in thread")
        {
            outcome.termination = Termination::Exited(1);
        }
        Ok(outcome)
    }
}

impl Solver for Program {
    fn answer(&self, case: &Case, limits: &Limits, start: Start) -> Result<Outcome> {
        self.run(Call {
            stdin: &case.input,
            ..Call::new(*limits, start)
        })
    }

    fn name(&self) -> &str {
        &self.spec.text
    }

    fn program(&self) -> Option<&Program> {
        Some(self)
    }
}
