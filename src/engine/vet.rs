//! A brute is often right only on small inputs: its arrays are short, or its sums overflow, and it
//! says nothing. So before a solution is blamed on a large one, whoever accused it is run under the
//! sanitizers.

use super::{Candidate, Evaluator, Finding, Oracle};
use crate::judge::sanitizer;
use crate::model::{Error, Message, Outcome, Result, Verdict, msg};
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
    pub fn vet_helpers(&self, finding: &Finding) -> Result<Vetted> {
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
        let (candidate, expected) = (finding.candidate.clone(), finding.expected.clone());
        match evaluator.evaluate_against(candidate, expected, finding.solution) {
            Ok(again) if again.fails() => Ok(Vetted::Clean),
            // The solution itself may have done better this time.
            Ok(_) if finding.flaky || finding.verdict() != Verdict::Wa => Ok(Vetted::Unknown),
            Ok(_) => Ok(Vetted::Undefined(msg!(
                "large.depends_on_build",
                who = vetted.title()
            ))),
            Err(error) => of_fault(error, &vetted),
        }
    }
}

fn sanitized(program: &Program) -> Result<Option<Program>> {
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
