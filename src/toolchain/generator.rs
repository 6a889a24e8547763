//! A user's program as a generator.

use std::ffi::OsString;
use std::sync::OnceLock;

use super::tape::TapedProgram;
use super::{Program, Variant};
use crate::exec::{Call, HOST, Host};
use crate::model::{
    Case, CaseId, Error, Generator, Limits, Message, Outcome, Result, Taped, Verdict, msg,
};
use crate::text;

/// Marks the place of the seed in a generator's command line.
const SEED: &str = "{seed}";

pub struct ProgramGenerator {
    program: Program,
    /// Built only once there is a failure to shrink.
    taped: OnceLock<Result<TapedProgram, Message>>,
}

impl ProgramGenerator {
    pub fn new(program: Program) -> Result<Self> {
        // Forked copies share their addresses, so a generator seeded from one would repeat itself.
        program.audit(call(CaseId { seed: 0, index: 0 }, Limits::HELPER))?;
        Ok(Self {
            program,
            taped: OnceLock::new(),
        })
    }

    fn build_taped(&self) -> Result<TapedProgram> {
        let program = self.program.variant(Variant::Taped)?;
        Ok(TapedProgram::new(
            program.ok_or_else(|| msg!("tape.unsupported"))?,
        ))
    }
}

impl Generator for ProgramGenerator {
    fn generate(&self, id: CaseId) -> Result<Case> {
        let call = call(id, Limits::HELPER);
        let executable = &self.program.executable;
        // Asked first, since another worker may give the shortcut up meanwhile.
        let took_a_shortcut = executable.takes_a_shortcut();
        let mut outcome = run(&self.program, call)?;
        match Verdict::of(outcome.termination) {
            Some(Verdict::Tle) if took_a_shortcut => {
                executable.blame_timeout_on_shortcut();
                outcome = run(&self.program, call)?;
            }
            Some(_) if self.program.audit(call)? => outcome = run(&self.program, call)?,
            _ => {}
        }
        if !outcome.termination.is_clean() {
            let fault = outcome.fault(self.program.title(), &call.limits);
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

pub(super) fn call<'a>(id: CaseId, limits: Limits) -> Call<'a> {
    Call {
        seed: id.argument(),
        ..Call::new(limits)
    }
}

pub(super) fn run(program: &Program, call: Call) -> Result<Outcome> {
    let mut outcome = program.run(call)?;
    if HOST == Host::Windows {
        // Text mode added these, and the same seed should be the same input everywhere.
        outcome.output = text::without_cr(&outcome.output).into();
    }
    Ok(outcome)
}

/// A generator's arguments, with the seed at its marker or else after them.
pub(super) fn with_seed(args: &[OsString], seed: u32) -> Vec<OsString> {
    let seed = seed.to_string();
    let mut seeded = args.to_vec();
    let mut has_marker = false;
    for arg in &mut seeded {
        if arg.to_string_lossy().contains(SEED) {
            *arg = arg.to_string_lossy().replace(SEED, &seed).into();
            has_marker = true;
        }
    }
    if !has_marker {
        seeded.push(seed.into());
    }
    seeded
}
