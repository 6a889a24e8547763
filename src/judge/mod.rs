//! The one judge: whether an input is valid, what should be answered, and the verdict on what was.

mod checker;
mod compare;
mod helper;
mod interactor;
mod protocol;
pub mod sanitizer;
mod transcript;
mod undefined;
mod validator;

pub use self::checker::Checker;
pub use self::compare::{Comparison, Mode};
pub use self::interactor::Interactor;
pub use self::protocol::{Decision, Protocol};
pub use self::undefined::{Build, Probe, Undefined};
pub use self::validator::{Validation, Validator};
use crate::exec::Call;
use crate::model::{Case, Error, Limits, Outcome, Result, Validity, Verdict, msg};
use crate::text;
use crate::toolchain::Program;

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// What the checker or interactor said.
    pub remark: Option<String>,
    pub transcript: Option<Vec<u8>>,
    /// What a second build showed, if one was run. If that is a failure, the rest is about it.
    pub undefined: Option<Undefined>,
}

impl Judgement {
    /// Whether only a second build failed.
    pub fn is_undefined(&self) -> bool {
        self.undefined.as_ref().is_some_and(Undefined::fails)
    }
}

/// A clone shares the programs, and what has been learnt about them.
#[derive(Clone)]
pub struct Judge {
    pub reference: Option<Program>,
    /// There was one when the failure that is being replayed was saved.
    pub had_reference: bool,
    pub comparison: Comparison,
    pub checker: Option<Checker>,
    pub interactor: Option<Interactor>,
    /// The weakest first.
    pub validators: Vec<Validator>,
    pub limits: Limits,
    pub reference_limits: Limits,
}

impl Judge {
    pub fn validate(&self, input: &[u8]) -> Result<Validation> {
        self.validate_unless(input, |_| false)
    }

    pub fn validate_unless(
        &self,
        input: &[u8],
        is_needless: impl Fn(&Validator) -> bool,
    ) -> Result<Validation> {
        for validator in self.validators.iter().filter(|it| !is_needless(it)) {
            if let Err(violation) = validator.validate(input)? {
                return Ok(Err(violation));
            }
        }
        Ok(Ok(()))
    }

    /// What passing [`Judge::validate`] proves, if anything.
    pub fn validity(&self) -> Option<Validity> {
        self.validators.last().map(Validator::validity)
    }

    /// The reference's answer, if there is a reference.
    pub fn run_reference(&self, case: &Case) -> Result<Option<Outcome>> {
        let run = |reference| self.run_as_reference(case, reference);
        self.reference.as_ref().map(run).transpose()
    }

    /// Any way in which it fails is a fault.
    pub fn run_as_reference(&self, case: &Case, reference: &Program) -> Result<Outcome> {
        let judgement = self.run(case, None, reference, self.reference_limits)?;
        match judgement.verdict {
            Verdict::Ac => Ok(judgement.outcome),
            Verdict::Wa => {
                let (who, remark) = (reference.title(), judgement.remark.unwrap_or_default());
                Err(Error::fault(msg!("fault.brute_rejected", who, remark), &[]))
            }
            _ => Err(judgement
                .outcome
                .fault(reference.title(), &self.reference_limits)),
        }
    }

    pub fn judge(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        solution: &Program,
    ) -> Result<Judgement> {
        let judgement = self.run(case, answer, solution, self.limits)?;
        if judgement.verdict != Verdict::Ac {
            return Ok(judgement);
        }
        self.judge_output(case, answer, judgement)
    }

    /// Turns the `judgement` of a run that ended well into a WA, if its output is wrong.
    pub fn judge_output(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        mut judgement: Judgement,
    ) -> Result<Judgement> {
        let output = &judgement.outcome.output;
        if let Some(checker) = &self.checker {
            let answer = match answer {
                // Where the reference could not answer, a right output passes against itself.
                None if self.reference.is_some() || self.had_reference => output,
                answer => answer.unwrap_or_default(),
            };
            if let Decision::Rejected(remark) = checker.check(&case.input, output, answer)? {
                judgement.verdict = Verdict::Wa;
                judgement.remark = Some(remark);
            }
        } else if answer.is_some_and(|answer| !self.comparison.accepts(answer, output)) {
            judgement.verdict = Verdict::Wa;
        }
        Ok(judgement)
    }

    /// Whether the reference gave up on an input, as one written for part of the marks may. An
    /// interactor seldom writes anything.
    pub fn gave_up(&self, reference: &Outcome) -> bool {
        self.interactor.is_none() && text::is_blank(&reference.output)
    }

    /// Whether outputs are judged with no reference.
    pub fn needs_no_answer(&self) -> bool {
        let has_no_reference = self.reference.is_none() && !self.had_reference;
        has_no_reference && (self.checker.is_some() || self.interactor.is_some())
    }

    /// Runs a solver, with no opinion yet on its output.
    fn run(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        solver: &Program,
        limits: Limits,
    ) -> Result<Judgement> {
        if let Some(interactor) = &self.interactor {
            return interactor.interact(&case.input, answer.unwrap_or_default(), solver, limits);
        }
        let outcome = solver.run(Call {
            stdin: &case.input,
            witness: case.witness.as_deref(),
            ..Call::new(limits)
        })?;
        Ok(Judgement {
            verdict: Verdict::of(outcome.termination).unwrap_or(Verdict::Ac),
            outcome,
            remark: None,
            transcript: None,
            undefined: None,
        })
    }

    /// A checker that rejects the reference's own answer is at fault, or is being called the wrong
    /// way.
    pub fn check_checker(&self, input: &[u8], expected: Option<&Outcome>) -> Result<()> {
        if let (Some(checker), Some(Outcome { output, .. })) = (&self.checker, expected)
            && let Decision::Rejected(remark) = checker.check(input, output, output)?
        {
            let who = checker.helper.program.title();
            return Err(Error::fault(
                msg!("fault.checker_rejects_brute", who, remark),
                &[],
            ));
        }
        Ok(())
    }

    /// Whether two answers of the reference count as one.
    pub fn same_answer(&self, input: &[u8], old: &[u8], new: &[u8]) -> Result<bool> {
        if text::tokens(old).eq(text::tokens(new)) {
            return Ok(true);
        }
        match &self.checker {
            Some(checker) => Ok(checker.check(input, old, new)? == Decision::Accepted),
            None => Ok(self.comparison.accepts(old, new)),
        }
    }

    /// Every program that takes part in judging.
    pub fn programs_mut(&mut self) -> Vec<&mut Program> {
        let mut programs: Vec<&mut Program> = self.reference.iter_mut().collect();
        if let Some(checker) = &mut self.checker {
            programs.push(&mut checker.helper.program);
        }
        if let Some(interactor) = &mut self.interactor {
            programs.push(&mut interactor.helper.program);
        }
        for validator in &mut self.validators {
            if let Validator::Program { program, .. } = validator {
                programs.push(program);
            }
        }
        programs
    }
}
