//! The one judge: what should be answered on a case, and the verdict on what was.

mod checker;
mod compare;
mod confirm;
mod interactor;
mod validator;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::checker::Checker;
pub use self::compare::{Comparison, Mode};
pub use self::confirm::Recheck;
pub use self::interactor::Interactor;
pub use self::validator::Validator;
use crate::model::{
    Case, CaseId, Error, Limits, Message, Outcome, Result, Solver, Start, Termination, Validity,
    msg,
};
use crate::text;
use crate::toolchain::{Program, Role};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Re,
    Tle,
    Mle,
    Ole,
}

impl Verdict {
    /// `None` if the program ended normally, so that its output decides.
    fn of(end: Termination) -> Option<Self> {
        match end {
            Termination::Exited(0) | Termination::Dismissed => None,
            Termination::Exited(_) | Termination::Signalled(_) => Some(Self::Re),
            Termination::OverTime | Termination::Stalled | Termination::OverSteps(_) => {
                Some(Self::Tle)
            }
            Termination::OverMemory => Some(Self::Mle),
            Termination::OverOutput => Some(Self::Ole),
        }
    }

    pub fn in_words(self) -> Message {
        match self {
            Self::Ac => msg!("verdict.ac"),
            Self::Wa => msg!("verdict.wa"),
            Self::Re => msg!("verdict.re"),
            Self::Tle => msg!("verdict.tle"),
            Self::Mle => msg!("verdict.mle"),
            Self::Ole => msg!("verdict.ole"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// The conventions by which a checker, validator or interactor is called and answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Lemon,
}

/// Kattis's exit codes.
const ACCEPTED: Termination = Termination::Exited(42);
const REJECTED: Termination = Termination::Exited(43);

/// The conditions of one trial.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub solution: Limits,
    pub reference: Limits,
    pub start: Start,
}

impl Terms {
    pub fn plain(self) -> Self {
        Self {
            start: Start::Plain,
            ..self
        }
    }
}

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// What the checker or interactor said.
    pub remark: Option<String>,
    pub transcript: Option<Vec<u8>>,
}

/// A case on which a solution failed.
#[derive(Debug, Clone)]
pub struct Finding {
    /// Where the search found it, or what it was shrunk from.
    pub id: Option<CaseId>,
    pub case: Case,
    pub validity: Validity,
    pub expected: Option<Outcome>,
    pub judgement: Judgement,
    /// It did not fail on every rerun.
    pub flaky: bool,
}

pub struct Judge {
    pub reference: Option<Box<dyn Solver>>,
    pub comparison: Comparison,
    pub checker: Option<Checker>,
    pub interactor: Option<Interactor>,
    pub validators: Vec<Validator>,
    pub terms: Terms,
}

impl Judge {
    /// Why `input` is invalid, if a validator says that it is.
    pub fn objection(&self, input: &[u8], start: Start) -> Result<Option<Message>> {
        self.validators
            .iter()
            .find_map(|validator| validator.objection(input, start).transpose())
            .transpose()
    }

    /// What passing [`Judge::objection`] proves, if anything.
    pub fn vouches(&self) -> Option<Validity> {
        let strong = self
            .validators
            .iter()
            .any(|validator| !matches!(validator, Validator::Format(_)));
        self.validators.first().map(|_| {
            if strong {
                Validity::Validator
            } else {
                Validity::Format
            }
        })
    }

    /// Checks a generated case and finds its right answer.
    pub fn prepare(&self, case: &Case, terms: &Terms) -> Result<Option<Outcome>> {
        match self.objection(&case.input, terms.start)? {
            Some(why) => Err(Error::fault(msg!("fault.invalid_input", why), &[])),
            None => self.expect(case, terms),
        }
    }

    /// The reference's answer, if there is a reference.
    pub fn expect(&self, case: &Case, terms: &Terms) -> Result<Option<Outcome>> {
        let Some(reference) = self.reference.as_deref() else {
            return Ok(None);
        };
        let judgement = self.run(case, None, reference, &terms.reference, terms.start)?;
        let who = || Role::Brute.title(reference.name());
        match judgement.verdict {
            Verdict::Ac => Ok(Some(judgement.outcome)),
            Verdict::Wa => Err(Error::fault(
                msg!(
                    "fault.brute_rejected",
                    who = who(),
                    remark = judgement.remark.unwrap_or_default()
                ),
                &[],
            )),
            _ => Err(judgement.outcome.fault(who(), &terms.reference)),
        }
    }

    pub fn rule(
        &self,
        case: &Case,
        expected: Option<&[u8]>,
        solution: &dyn Solver,
        terms: &Terms,
    ) -> Result<Judgement> {
        let mut judgement = self.run(case, expected, solution, &terms.solution, terms.start)?;
        if judgement.verdict == Verdict::Ac {
            let output = &judgement.outcome.output;
            let wrong = if let Some(checker) = &self.checker {
                judgement.remark = checker.complaint(
                    &case.input,
                    output,
                    expected.unwrap_or_default(),
                    terms.start,
                )?;
                judgement.remark.is_some()
            } else {
                expected.is_some_and(|expected| {
                    self.comparison.first_difference(expected, output).is_some()
                })
            };
            judgement.verdict = if wrong { Verdict::Wa } else { Verdict::Ac };
        }
        Ok(judgement)
    }

    /// Runs a solver, with no opinion yet on its output.
    fn run(
        &self,
        case: &Case,
        expected: Option<&[u8]>,
        solver: &dyn Solver,
        limits: &Limits,
        start: Start,
    ) -> Result<Judgement> {
        if let Some(interactor) = &self.interactor {
            let program = solver
                .program()
                .ok_or_else(|| msg!("plan.interactive_builtin"))?;
            return interactor.interact(
                &case.input,
                expected.unwrap_or_default(),
                program,
                limits,
                start,
            );
        }
        let outcome = solver.answer(case, limits, start)?;
        Ok(Judgement {
            verdict: Verdict::of(outcome.termination).unwrap_or(Verdict::Ac),
            outcome,
            remark: None,
            transcript: None,
        })
    }

    /// A checker that rejects the reference's own answer is at fault, or is being called the wrong way.
    pub fn check_checker(&self, case: &Case, expected: Option<&Outcome>) -> Result<()> {
        let Some((checker, expected)) = self.checker.as_ref().zip(expected) else {
            return Ok(());
        };
        match checker.complaint(
            &case.input,
            &expected.output,
            &expected.output,
            Start::Plain,
        )? {
            Some(remark) => Err(Error::fault(
                msg!(
                    "fault.checker_rejects_brute",
                    who = checker.program.title(),
                    remark
                ),
                &[],
            )),
            None => Ok(()),
        }
    }

    /// Whether the checker takes both nothing and nonsense for an answer.
    pub fn checker_is_lax(&self, case: &Case, expected: Option<&Outcome>) -> bool {
        let answer = expected
            .map(|expected| expected.output.as_slice())
            .unwrap_or_default();
        let accepts = |checker: &Checker, output: &[u8]| {
            matches!(
                checker.complaint(&case.input, output, answer, Start::Warm),
                Ok(None)
            )
        };
        self.checker.as_ref().is_some_and(|checker| {
            accepts(checker, b"") && accepts(checker, b"-987654321 nonsense\n")
        })
    }

    /// Whether two answers of the reference count as one.
    pub fn same_answer(&self, input: &[u8], old: &[u8], new: &[u8]) -> Result<bool> {
        if text::tokens(old).eq(text::tokens(new)) {
            return Ok(true);
        }
        match &self.checker {
            Some(checker) => Ok(checker.complaint(input, old, new, Start::Plain)?.is_none()),
            None => Ok(self.comparison.first_difference(old, new).is_none()),
        }
    }

    /// The user's programs that take part in judging.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let reference = self
            .reference
            .as_ref()
            .and_then(|reference| reference.program());
        let others = [
            self.checker.as_ref().map(|it| &it.program),
            self.interactor.as_ref().map(|it| &it.program),
        ];
        reference
            .into_iter()
            .chain(others.into_iter().flatten())
            .chain(self.validators.iter().filter_map(Validator::program))
    }
}
