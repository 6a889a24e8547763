//! A brute is often right only on small inputs: its arrays are short, or its sums overflow, and it
//! says nothing. So before a solution is blamed on a large one, whoever accused it is run under the
//! sanitizers.

use super::{Candidate, Evaluator, Finding, Oracle};
use crate::judge::{Judgement, sanitizer};
use crate::model::{Error, Message, Outcome, Result, Verdict, msg, unless_fault};
use crate::toolchain::{Program, Variant};

pub enum Vetted {
    Clean,
    /// Its language has no sanitizers, or they were too slow.
    Unknown,
    /// With what was found.
    Undefined(Message),
}

impl Evaluator {
    /// Vets the oracle that gave the `expected` answer.
    pub fn vet(&self, candidate: &Candidate, expected: Option<&Outcome>) -> Result<Vetted> {
        let mut evaluator = self.without_validation();
        let oracle = match self.check.oracle {
            Oracle::Stretched => evaluator.judge.reference.as_mut(),
            Oracle::Peer(peer) => Some(&mut evaluator.solutions[peer]),
            Oracle::Reference | Oracle::Alone(..) | Oracle::Nobody => None,
        };
        let (Some(oracle), Some(expected)) = (oracle, expected) else {
            return Ok(Vetted::Unknown);
        };
        let Some(sanitized) = sanitized(oracle)? else {
            return Ok(Vetted::Unknown);
        };
        *oracle = sanitized.clone();
        match evaluator.answer(candidate) {
            Ok(Some(again)) => {
                if self
                    .judge
                    .same_answer(candidate.input(), &expected.output, &again.output)?
                {
                    return Ok(Vetted::Clean);
                }
                let who = sanitized.title();
                Ok(Vetted::Undefined(msg!("large.depends_on_build", who)))
            }
            Ok(None) => Ok(Vetted::Unknown),
            Err(error) => of_fault(error, &sanitized),
        }
    }

    /// Vets the checker and the interactor, one of which has rejected or misled a solution.
    /// The `least` input is the control.
    pub fn vet_helpers(&self, finding: &Finding, least: Option<Candidate>) -> Result<Vetted> {
        let mut evaluator = self.without_validation();
        let judge = &mut evaluator.judge;
        let checker = judge.checker.iter_mut().map(|it| &mut it.helper.program);
        let interactor = judge.interactor.iter_mut().map(|it| &mut it.helper.program);
        let mut vetted = None;
        for program in interactor.chain(checker) {
            if let Some(sanitized) = sanitized(program)? {
                *program = sanitized.clone();
                vetted = Some(sanitized);
            }
        }
        let Some(vetted) = vetted else {
            return Ok(Vetted::Unknown);
        };
        match evaluator.fails_again(finding) {
            Ok(Some(true)) => Ok(Vetted::Clean),
            Ok(None) => Ok(Vetted::Unknown),
            Ok(Some(false)) => Ok(Vetted::Undefined(msg!(
                "large.depends_on_build",
                who = vetted.title()
            ))),
            Err(error) => {
                // What fires on any input, as a random number generator that overflows, must not
                // excuse every crash and timeout.
                if finding.verdict() != Verdict::Wa
                    && let Some(least) = least
                    && unless_fault(evaluator.evaluate_one(least, finding.solution))?.is_none()
                {
                    return Ok(Vetted::Unknown);
                }
                of_fault(error, &vetted)
            }
        }
    }

    /// `None` if the solution had to be run again, and may itself have done better this time.
    fn fails_again(&self, finding: &Finding) -> Result<Option<bool>> {
        if self.judge.interactor.is_none() {
            let recorded = Judgement {
                verdict: Verdict::Ac,
                ..finding.judgement.clone()
            };
            let case = &finding.candidate.case;
            let again = self
                .judge
                .judge_output(case, finding.answer(), recorded, &[])?;
            return Ok(Some(again.verdict != Verdict::Ac));
        }
        let (candidate, expected) = (finding.candidate.clone(), finding.expected.clone());
        let fails = (self.evaluate_against(candidate, expected, finding.solution)?).fails();
        let varies = finding.flaky || finding.verdict().is_measured();
        Ok((fails || !varies).then_some(fails))
    }
}

pub(super) fn sanitized(program: &Program) -> Result<Option<Program>> {
    let mut built = match program.variant(Variant::Sanitized) {
        Err(Error::Refused(_)) => None,
        built => built?,
    };
    if let Some(program) = &mut built {
        program.executable = program.executable.trusted();
    }
    Ok(built)
}

fn of_fault(error: Error, program: &Program) -> Result<Vetted> {
    let Error::Fault(fault) = error else {
        return Err(error);
    };
    if fault.timed_out {
        return Ok(Vetted::Unknown);
    }
    Ok(Vetted::Undefined(
        match sanitizer::gist(&fault.stderr, program) {
            Some(gist) => {
                let gist = gist.replace('\n', "; ");
                msg!("large.is_undefined", who = program.title(), gist)
            }
            None => fault.what,
        },
    ))
}
