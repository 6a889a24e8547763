//! The one judge: whether an input is valid, what should be answered, and the verdict on what was.

mod checker;
mod compare;
mod detect;
mod exit_code;
mod helper;
mod interactor;
mod optional_file;
mod own_files;
mod protocol;
pub mod sanitizer;
mod soundness;
mod transcript;
mod undefined;
mod validator;

use std::collections::BTreeMap;

pub use self::checker::{Checker, Question};
pub use self::compare::{Comparison, Mode, Tolerance};
pub use self::detect::{NONSENSE, arguments_taken};
pub use self::interactor::Interactor;
pub use self::own_files::{may_hold_an_answer, own_files};
pub use self::protocol::{Decision, Pass, Protocol};
pub use self::undefined::{Build, Probe, Undefined};
pub use self::validator::{Validation, Validator};
use crate::exec::Call;
use crate::model::{Case, Error, Limits, Message, Outcome, Result, Validity, Verdict, msg};
use crate::text;
use crate::toolchain::Program;

/// Kattis packages seldom have more than two.
const MAX_PASSES: usize = 16;

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// What the checker or interactor said.
    pub remark: Option<String>,
    pub transcript: Option<Vec<u8>>,
    /// What a second build showed, if one was run. If that is a failure, the rest is about it.
    pub undefined: Option<Undefined>,
    /// What the checker or interactor wants run next.
    pub next_pass: Option<Pass>,
}

impl Judgement {
    /// By how the run ended alone.
    pub fn of(outcome: Outcome) -> Self {
        Self {
            verdict: Verdict::of(outcome.termination).unwrap_or(Verdict::Ac),
            outcome,
            remark: None,
            transcript: None,
            undefined: None,
            next_pass: None,
        }
    }

    fn follow(&mut self, decision: Decision) {
        match decision {
            Decision::Rejected(remark) => (self.verdict, self.remark) = (Verdict::Wa, Some(remark)),
            Decision::NextPass(pass) => self.next_pass = Some(pass),
            Decision::Accepted | Decision::Scored(_) => {}
        }
    }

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

    /// The input in the form in which it is valid. Blanks may mean something, so they are only tidied
    /// if a validator wants that.
    pub fn validate_or_tidy(&self, input: &[u8]) -> Result<Result<Vec<u8>, Message>> {
        if self.validate(input)?.is_ok() {
            return Ok(Ok(input.to_vec()));
        }
        let tidy = text::join_lines(&text::lines_of_tokens(input));
        Ok(self.validate(&tidy)?.map(|()| tidy))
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
        let judgement = self.run(case, None, reference, self.reference_limits, &[])?;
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
        let judgement = self.judge_passes(case, answer, solution, self.limits)?;
        if judgement.verdict == Verdict::Wa {
            return self.unless_misled_by_a_file(case, answer, solution, judgement);
        }
        Ok(judgement)
    }

    fn judge_passes(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        solution: &Program,
        limits: Limits,
    ) -> Result<Judgement> {
        let mut later: Option<Case> = None;
        let mut kept: BTreeMap<String, Vec<u8>> = BTreeMap::new();
        for _ in 0..MAX_PASSES {
            let case = later.as_ref().unwrap_or(case);
            let files: Vec<(&str, &[u8])> = kept
                .iter()
                .map(|it| (it.0.as_str(), it.1.as_slice()))
                .collect();
            let mut judgement = self.run(case, answer, solution, limits, &files)?;
            if judgement.verdict == Verdict::Ac && judgement.next_pass.is_none() {
                judgement = self.judge_output(case, answer, judgement, &files)?;
            }
            match (judgement.verdict, judgement.next_pass.take()) {
                (Verdict::Ac, Some(pass)) => {
                    later = Some(pass.input.into());
                    kept.extend(pass.files);
                }
                _ => return Ok(judgement),
            }
        }
        Err(Error::fault(
            msg!("fault.endless_passes", passes = MAX_PASSES),
            &[],
        ))
    }

    /// Turns the `judgement` of a run that ended well into a WA, if its output is wrong. `files` are
    /// the checker's from earlier passes.
    pub fn judge_output(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        mut judgement: Judgement,
        files: &[(&str, &[u8])],
    ) -> Result<Judgement> {
        let output = &judgement.outcome.output;
        if let Some(checker) = &self.checker {
            let answer = match answer {
                // Where the reference could not answer, a right output passes against itself.
                None if self.reference.is_some() || self.had_reference => output,
                answer => answer.unwrap_or_default(),
            };
            let question = Question {
                files,
                ..Question::new(&case.input, output, answer)
            };
            let decision = checker.check(question).map_err(|it| it.on_output(output))?;
            judgement.follow(decision);
        } else if !self
            .interactor
            .as_ref()
            .is_some_and(Interactor::has_the_last_word)
            && answer.is_some_and(|answer| !self.comparison.accepts(answer, output))
        {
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
        files: &[(&str, &[u8])],
    ) -> Result<Judgement> {
        if let Some(interactor) = &self.interactor {
            return interactor.interact(
                &case.input,
                answer.unwrap_or_default(),
                solver,
                limits,
                files,
            );
        }
        let mut outcome = solver.run(Call {
            stdin: &case.input,
            witness: case.witness.as_deref(),
            ..Call::new(limits)
        })?;
        // Its silence is right, so the file is more likely a trace.
        if outcome.output_is_a_guess && answer.is_some_and(text::is_blank) {
            outcome.output.clear();
        }
        Ok(Judgement::of(outcome))
    }

    /// Whether two answers of the reference count as one.
    pub fn same_answer(&self, input: &[u8], old: &[u8], new: &[u8]) -> Result<bool> {
        if text::tokens(old).eq(text::tokens(new)) {
            return Ok(true);
        }
        match &self.checker {
            Some(checker) => Ok(!matches!(
                checker.check(Question::new(input, old, new))?,
                Decision::Rejected(_)
            )),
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
