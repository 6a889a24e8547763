//! A user's program as a generator.

mod arguments;
mod probe;
mod ranges;
mod seeding;
mod short_rand;
mod stdin;

use std::ffi::OsString;
use std::sync::OnceLock;

use duipai_generators::Draw;

use self::ranges::Ranges;
use super::tape::TapedProgram;
use super::{Program, Variant};
use crate::exec::{Call, HOST, Host};
use crate::model::{
    Case, CaseId, Error, Generator, Limits, Message, Outcome, Result, Taped, Verdict, msg,
};
use crate::text;

/// Marks the place of the seed in a generator's command line, or on its stdin.
const SEED: &str = "{seed}";

pub struct ProgramGenerator {
    runner: Runner,
    /// Built only once there is a failure to shrink.
    taped: OnceLock<Result<TapedProgram, Message>>,
}

/// One build of a generator, and what it reads.
#[derive(Clone)]
pub(super) struct Runner {
    program: Program,
    /// `None` if the user has given none.
    stdin: Option<String>,
    /// Given after the user's own, and before the seed.
    args: Vec<OsString>,
    pub(super) ranges: Ranges,
}

/// How far generators may be adapted, and what the user should know of it.
#[derive(Default)]
pub struct Adapting {
    /// Whether one may be given sizes or a seed that its author has not provided for. Otherwise it is
    /// refused, with advice.
    pub may_guess: bool,
    pub warnings: Vec<Message>,
    /// The flag that stands for the sizes which were guessed.
    pub guessed_sizes: Option<String>,
}

impl Adapting {
    /// Notes that the sizes in `flag` are going to be given, or else fails with the `advice`.
    fn guess(&mut self, program: &Program, flag: String, advice: Message) -> Result<()> {
        if !self.may_guess {
            return Err(advice.into());
        }
        let who = program.title();
        let warning = msg!("generator.guessed_sizes", who, flag = flag.as_str());
        self.warnings.push(warning);
        self.guessed_sizes = Some(flag);
        Ok(())
    }
}

impl ProgramGenerator {
    /// Tries `program`, and adapts it if it needs that.
    pub fn new(program: Program, stdin: Option<String>, adapting: &mut Adapting) -> Result<Self> {
        let runner = Runner {
            ranges: Ranges::of(program.own_args())?,
            program,
            stdin,
            args: Vec::new(),
        };
        Ok(Self {
            runner: probe::adapted(runner, adapting)?,
            taped: OnceLock::new(),
        })
    }

    fn build_taped(&self) -> Result<TapedProgram> {
        let program = self.runner.program.variant(Variant::Taped);
        match program.and_then(|it| Ok(it.ok_or_else(|| msg!("tape.unsupported"))?)) {
            // Its arguments can still be edited.
            Err(Error::Refused(_)) if !self.runner.ranges.is_empty() => {
                Ok(TapedProgram::new(self.runner.clone()))
            }
            program => Ok(TapedProgram::new(self.runner.with(program?))),
        }
    }
}

impl Generator for ProgramGenerator {
    fn generate(&self, id: CaseId) -> Result<Case> {
        let run = || self.runner.run(id, Call::new(Limits::HELPER));
        let program = &self.runner.program;
        // Asked first, since another worker may give the shortcut up meanwhile.
        let took_a_shortcut = program.executable.takes_a_shortcut();
        let mut outcome = run()?;
        match Verdict::of(outcome.termination) {
            Some(Verdict::Tle) if took_a_shortcut => {
                program.executable.blame_timeout_on_shortcut();
                outcome = run()?;
            }
            Some(_) if self.runner.audit(id)? => outcome = run()?,
            _ => {}
        }
        if !outcome.termination.is_clean() {
            let fault = outcome.fault(program.title(), &Limits::HELPER);
            return Err(fault.on_case(Some(id), None));
        }
        Ok(outcome.output.into())
    }

    fn taped(&self) -> Result<&dyn Taped> {
        if self.taped.get().is_none() {
            let built = match self.build_taped() {
                // Not remembered, since the next try may get through.
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                built => built.map_err(|error| error.message()),
            };
            self.taped.get_or_init(|| built);
        }
        match self.taped.wait() {
            Ok(taped) => Ok(taped),
            Err(why) => Err(why.clone().into()),
        }
    }

    fn is_opaque(&self) -> bool {
        true
    }
}

impl Runner {
    pub(super) fn run(&self, id: CaseId, call: Call) -> Result<Outcome> {
        self.run_with(id.argument(), call)
    }

    fn run_with(&self, seed: u32, call: Call) -> Result<Outcome> {
        self.run_drawn(seed, &self.ranges.draw(seed), call)
    }

    /// With these values for the ranges among its arguments.
    pub(super) fn run_drawn(&self, seed: u32, drawn: &[Draw], call: Call) -> Result<Outcome> {
        let mut args = self.ranges.filled(drawn);
        if !self.program.omits_seed() {
            args = with_seed(&[&args[..], &self.args].concat(), seed);
        }
        // The line end is always there, since reading an empty file would leave no trace.
        let stdin = self.stdin.as_deref().unwrap_or_default();
        let stdin = stdin.replace(SEED, &seed.to_string()) + "\n";
        let mut outcome = self.program.with_args(args).run(Call {
            seed,
            stdin: stdin.as_bytes(),
            ..call
        })?;
        if HOST == Host::Windows {
            // Text mode added these, and the same seed should be the same input everywhere.
            outcome.output = text::without_cr(&outcome.output).into();
        }
        Ok(outcome)
    }

    fn with(&self, program: Program) -> Self {
        Self {
            program,
            ..self.clone()
        }
    }

    /// See [`crate::exec::Executable::audit`].
    fn audit(&self, id: CaseId) -> Result<bool> {
        self.program.executable.audit(1, |executable| {
            let mut runner = self.clone();
            runner.program.executable = executable.clone();
            let outcome = runner.run(id, Call::new(Limits::HELPER))?;
            Ok((outcome.termination, outcome.output))
        })
    }
}

pub(super) fn has_seed_marker(args: &[OsString]) -> bool {
    args.iter().any(|arg| arg.to_string_lossy().contains(SEED))
}

/// A generator's arguments, with the seed at its marker or else after them.
fn with_seed(args: &[OsString], seed: u32) -> Vec<OsString> {
    let seed = seed.to_string();
    if !has_seed_marker(args) {
        return [args, &[seed.into()]].concat();
    }
    let seeded = |arg: &OsString| match arg.to_str() {
        Some(text) => text.replace(SEED, &seed).into(),
        None => arg.clone(),
    };
    args.iter().map(seeded).collect()
}
