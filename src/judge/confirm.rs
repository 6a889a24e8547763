//! A failure is run again, alone and in plain processes, before anyone is blamed for it.

use super::{Finding, Judge, Verdict};
use crate::model::{Case, Error, Outcome, Result, Solver, Validity, msg};
use crate::toolchain::{Program, Role};

/// How many plain reruns a wrong answer or a crash has to survive to be called repeatable.
const RERUNS: usize = 3;
/// How often a failure that was flaky is tried before it is called fixed.
const FLAKY_RERUNS: usize = 30;

/// What became of a saved failure.
pub enum Recheck {
    Fails(Box<Finding>),
    Passes,
    /// With its new answer.
    ReferenceChanged(Vec<u8>),
}

impl Judge {
    /// Runs a solution on a saved input, in plain processes. `answer` is what the reference said then.
    pub fn recheck(
        &self,
        input: &[u8],
        answer: Option<&[u8]>,
        solution: &dyn Solver,
        flaky: bool,
    ) -> Result<Recheck> {
        let (case, plain) = (Case::from(input.to_vec()), self.terms.plain());
        let expected = match (self.expect(&case, &plain)?, answer) {
            (Some(now), Some(then)) if !self.same_answer(input, then, &now.output)? => {
                return Ok(Recheck::ReferenceChanged(now.output));
            }
            (now, then) => now.or(then.map(|output| Outcome {
                output: output.to_vec(),
                ..Outcome::default()
            })),
        };
        for _ in 0..if flaky { FLAKY_RERUNS } else { 1 } {
            let judgement = self.rule(
                &case,
                expected.as_ref().map(|expected| expected.output.as_slice()),
                solution,
                &plain,
            )?;
            if judgement.verdict != Verdict::Ac {
                return Ok(Recheck::Fails(Box::new(Finding {
                    id: None,
                    case,
                    validity: Validity::Given,
                    expected,
                    judgement,
                    flaky,
                })));
            }
        }
        Ok(Recheck::Passes)
    }

    /// The finding as plain processes show it, or `None` if it came from a busy machine or from a fork server.
    pub fn confirm(&self, found: Finding, solution: &dyn Solver) -> Result<Option<Finding>> {
        let plain = self.terms.plain();
        let expected = self.expect(&found.case, &plain)?;
        self.check_checker(&found.case, expected.as_ref())?;
        if let Some(((old, new), reference)) = found
            .expected
            .as_ref()
            .zip(expected.as_ref())
            .zip(self.reference.as_ref())
            && !self.same_answer(&found.case.input, &old.output, &new.output)?
        {
            if reference.program().is_some_and(Program::cool) {
                let judgement = self.rule(&found.case, Some(&new.output), solution, &plain)?;
                let failed = judgement.verdict != Verdict::Ac;
                return if failed {
                    self.confirm(
                        Finding {
                            expected,
                            judgement,
                            ..found
                        },
                        solution,
                    )
                } else {
                    Ok(None)
                };
            }
            return Err(Error::fault(
                msg!(
                    "fault.brute_varies",
                    who = Role::Brute.title(reference.name())
                ),
                &[],
            ));
        }

        let answer = expected.as_ref().map(|expected| expected.output.as_slice());
        let rerun = |terms| self.rule(&found.case, answer, solution, terms);
        let first = rerun(&plain)?;
        // Time and memory are measured, and the measurement that counts is the one taken alone.
        if matches!(first.verdict, Verdict::Tle | Verdict::Mle)
            || matches!(found.judgement.verdict, Verdict::Tle | Verdict::Mle)
        {
            return Ok((first.verdict != Verdict::Ac).then_some(Finding {
                expected,
                judgement: first,
                ..found
            }));
        }
        let mut reruns = vec![first];
        while reruns.len() < RERUNS && solution.program().is_some() {
            reruns.push(rerun(&plain)?);
        }
        let flaky = reruns
            .iter()
            .any(|judgement| judgement.verdict == Verdict::Ac);
        if let Some(judgement) = reruns
            .into_iter()
            .find(|judgement| judgement.verdict != Verdict::Ac)
        {
            return Ok(Some(Finding {
                expected,
                judgement,
                flaky,
                ..found
            }));
        }

        // If it fails whenever it is forked and never otherwise, the fault is ours.
        let programs = || solution.program().into_iter().chain(self.programs());
        let mut only_when_forked = programs().any(Program::is_warm);
        for _ in 0..2 * RERUNS {
            only_when_forked = only_when_forked
                && rerun(&self.terms)?.verdict != Verdict::Ac
                && rerun(&plain)?.verdict == Verdict::Ac;
        }
        if only_when_forked {
            programs().find(|program| program.cool());
            return Ok(None);
        }
        Ok(Some(Finding {
            flaky: true,
            ..found
        }))
    }
}
