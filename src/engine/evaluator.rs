//! Validates a candidate, gets the reference's answer, and judges the solutions on it.

use super::Candidate;
use super::objective::Objective;
use crate::exec::Executable;
use crate::judge::{Judge, Judgement};
use crate::model::{Error, Outcome, Result, Verdict, msg};
use crate::problem::Problem;
use crate::toolchain::Program;

/// A clone runs the same programs, and may be given other limits.
#[derive(Clone)]
pub struct Evaluator {
    pub judge: Judge,
    solutions: Vec<Program>,
    validates: bool,
}

/// What some solutions made of one candidate.
pub struct Evaluation {
    pub candidate: Candidate,
    pub expected: Option<Outcome>,
    /// Each with its solution's index.
    pub judgements: Vec<(usize, Judgement)>,
}

/// What one solution made of one candidate.
#[derive(Debug, Clone)]
pub struct Finding {
    pub solution: usize,
    pub candidate: Candidate,
    pub expected: Option<Outcome>,
    pub judgement: Judgement,
    /// It did not fail on every rerun.
    pub flaky: bool,
}

impl Evaluator {
    pub fn new(problem: &Problem) -> Self {
        Self {
            judge: problem.judge.clone(),
            solutions: problem.solutions.clone(),
            validates: true,
        }
    }

    /// One that runs every program as a judge would, so that its verdicts can be relied on.
    pub fn trusted(&self) -> Self {
        let mut trusted = self.clone();
        for executable in trusted.executables() {
            *executable = executable.trusted();
        }
        trusted
    }

    /// For inputs that are known to be valid, or whose validity only matters if they turn out to.
    pub fn without_validation(&self) -> Self {
        Self {
            validates: false,
            ..self.clone()
        }
    }

    /// One whose only solution, with index 0, is `program`.
    pub fn testing_only(&self, program: Program) -> Self {
        Self {
            solutions: vec![program],
            ..self.clone()
        }
    }

    /// The solutions' first.
    pub(super) fn executables(&mut self) -> Vec<&mut Executable> {
        let programs = self.solutions.iter_mut().chain(self.judge.programs_mut());
        programs.map(|program| &mut program.executable).collect()
    }

    /// How many ways of running its programs have given up between them.
    pub(super) fn fallbacks(&self) -> usize {
        let mut copy = self.clone();
        copy.executables().iter().map(|it| it.fallbacks()).sum()
    }

    pub fn evaluate(&self, candidate: Candidate, solutions: &[usize]) -> Result<Evaluation> {
        let expected = self.answer(&candidate)?;
        let mut judgements = Vec::with_capacity(solutions.len());
        for &solution in solutions {
            judgements.push((
                solution,
                self.judge(&candidate, expected.as_ref(), solution)?,
            ));
        }
        Ok(Evaluation {
            candidate,
            expected,
            judgements,
        })
    }

    pub fn evaluate_one(&self, candidate: Candidate, solution: usize) -> Result<Finding> {
        let expected = self.answer(&candidate)?;
        self.evaluate_against(candidate, expected, solution)
    }

    /// For a candidate whose answer is already known.
    pub fn evaluate_against(
        &self,
        candidate: Candidate,
        expected: Option<Outcome>,
        solution: usize,
    ) -> Result<Finding> {
        let judgement = self.judge(&candidate, expected.as_ref(), solution)?;
        Ok(Finding {
            solution,
            candidate,
            expected,
            judgement,
            flaky: false,
        })
    }

    /// The reference's, if there is one. An invalid candidate is the fault of whatever made it.
    pub fn answer(&self, candidate: &Candidate) -> Result<Option<Outcome>> {
        if self.validates
            && let Err(why) = self
                .judge
                .validate(candidate.input())
                .map_err(on(candidate))?
        {
            return Err(on(candidate)(Error::fault(
                msg!("fault.invalid_input", why),
                &[],
            )));
        }
        self.judge
            .run_reference(&candidate.case)
            .map_err(on(candidate))
    }

    fn judge(
        &self,
        candidate: &Candidate,
        expected: Option<&Outcome>,
        solution: usize,
    ) -> Result<Judgement> {
        let answer = expected.map(|expected| expected.output.as_ref());
        self.judge
            .judge(&candidate.case, answer, &self.solutions[solution])
            .map_err(on(candidate))
    }
}

/// Notes on a fault which candidate it happened on.
pub(super) fn on(candidate: &Candidate) -> impl Fn(Error) -> Error {
    |error| error.on_case(candidate.origin.id(), Some(candidate.input()))
}

impl Evaluation {
    pub fn meeting(&self, objective: &dyn Objective) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (solution, judgement) in &self.judgements {
            if objective.is_met(&self.candidate, judgement) {
                findings.push(Finding {
                    solution: *solution,
                    candidate: self.candidate.clone(),
                    expected: self.expected.clone(),
                    judgement: judgement.clone(),
                    flaky: false,
                });
            }
        }
        findings
    }
}

impl Finding {
    pub fn input(&self) -> &[u8] {
        self.candidate.input()
    }

    pub fn answer(&self) -> Option<&[u8]> {
        Some(&self.expected.as_ref()?.output)
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn fails(&self) -> bool {
        self.verdict() != Verdict::Ac
    }
}
