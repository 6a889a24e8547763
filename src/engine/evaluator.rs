//! Validates a candidate, gets the reference's answer, and judges the solutions on it.

use super::objective::Objective;
use super::{Candidate, Check, Oracle};
use crate::exec::Executable;
use crate::format::Format;
use crate::judge::{Judge, Judgement, Validation, Validator};
use crate::model::{Error, Outcome, Result, Validity, Verdict, msg};
use crate::problem::Problem;
use crate::toolchain::Program;

/// An input of more tests than this is taken apart into runs of them.
pub(super) const MAX_PIECES: usize = 8;

/// A clone runs the same programs, and may be given other limits.
#[derive(Clone)]
pub struct Evaluator {
    pub judge: Judge,
    pub(super) solutions: Vec<Program>,
    pub(super) check: Check,
    validates: bool,
    drops_invalid_inputs: bool,
    is_trusted: bool,
}

/// What some solutions made of one candidate.
pub struct Evaluation {
    pub candidate: Candidate,
    pub expected: Option<Outcome>,
    pub check: Check,
    /// Each with its solution's index.
    pub judgements: Vec<(usize, Judgement)>,
}

/// What one solution made of one candidate.
#[derive(Debug, Clone)]
pub struct Finding {
    pub solution: usize,
    pub candidate: Candidate,
    pub expected: Option<Outcome>,
    pub check: Check,
    pub judgement: Judgement,
    /// It did not fail on every rerun.
    pub flaky: bool,
}

impl Evaluator {
    pub fn new(problem: &Problem) -> Self {
        Self {
            judge: problem.judge.clone(),
            solutions: problem.solutions.clone(),
            check: Check::default(),
            validates: true,
            drops_invalid_inputs: problem.drops_invalid_inputs,
            is_trusted: false,
        }
    }

    pub fn with(&self, check: impl Into<Check>) -> Self {
        Self {
            check: check.into(),
            ..self.clone()
        }
    }

    /// One that runs every program as a judge would, so that its verdicts can be relied on.
    pub fn trusted(&self) -> Self {
        let mut trusted = self.clone();
        trusted.is_trusted = true;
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
        self.evaluate_all_against(candidate, expected, solutions)
    }

    pub fn evaluate_all_against(
        &self,
        candidate: Candidate,
        expected: Option<Outcome>,
        solutions: &[usize],
    ) -> Result<Evaluation> {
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
            check: self.check.clone(),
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
            check: self.check.clone(),
            judgement,
            flaky: false,
        })
    }

    /// The oracle's, if it has one. An invalid candidate is the fault of whatever made it.
    pub fn answer(&self, candidate: &Candidate) -> Result<Option<Outcome>> {
        if self.validates
            && let Err(why) = self.validate(candidate).map_err(on(candidate))?
        {
            let fault = Error::fault(msg!("fault.invalid_input", why), &[]);
            return Err(on(candidate)(fault));
        }
        let case = &candidate.case;
        let answer = match &self.check.oracle {
            Oracle::Reference | Oracle::Stretched => self.judge.run_reference(case),
            Oracle::Peer(peer) => self
                .judge
                .run_as_reference(case, &self.solutions[*peer])
                .map(Some),
            Oracle::Alone(solution, format) => self.answer_alone(candidate, *solution, format),
            Oracle::Nobody => Ok(None),
        };
        answer.map_err(on(candidate))
    }

    /// Whether an invalid `candidate` is nobody's fault. A format cannot say everything, so a validator
    /// beside it is a filter.
    pub(super) fn filters(&self, candidate: &Candidate) -> bool {
        let is_from_a_format = candidate.validity == Validity::Format;
        let has_a_validator = self.judge.validity() == Some(Validity::Validator);
        has_a_validator && (is_from_a_format || self.drops_invalid_inputs)
    }

    pub(super) fn drops(&self, candidate: &Candidate) -> Result<bool> {
        Ok(self.filters(candidate) && self.validate(candidate).map_err(on(candidate))?.is_err())
    }

    pub(super) fn validate(&self, candidate: &Candidate) -> Result<Validation> {
        // The format made it, and would take as long to read it again.
        let is_needless = |validator: &Validator| {
            matches!(validator, Validator::Format(_)) && candidate.origin.recipe().is_some()
        };
        self.judge.validate_unless(candidate.input(), is_needless)
    }

    /// What a solution prints for each test by itself, joined. `None` if there is one test only.
    fn answer_alone(
        &self,
        candidate: &Candidate,
        solution: usize,
        format: &Format,
    ) -> Result<Option<Outcome>> {
        let Some(pieces) = format.split(candidate.input(), MAX_PIECES) else {
            return Ok(None);
        };
        let mut answer = Vec::new();
        for piece in pieces {
            let outcome = self
                .judge
                .run_as_reference(&piece.into(), &self.solutions[solution])?;
            answer.extend(&outcome.output);
            if !answer.is_empty() && !answer.ends_with(b"\n") {
                answer.push(b'\n');
            }
        }
        Ok(Some(Outcome::of_answer(answer)))
    }

    fn judge(
        &self,
        candidate: &Candidate,
        expected: Option<&Outcome>,
        solution: usize,
    ) -> Result<Judgement> {
        let answer = expected.map(|expected| expected.output.as_ref());
        let (case, program) = (&candidate.case, &self.solutions[solution]);
        let plain = self
            .judge
            .judge(case, answer, program)
            .map_err(on(candidate))?;
        let (Some(probe), Verdict::Ac) = (&self.check.probe, plain.verdict) else {
            return Ok(plain);
        };
        let Some(mut second) = program.variant(probe.build.variant())? else {
            return Ok(plain);
        };
        if self.is_trusted {
            second.executable = second.executable.trusted();
        }
        self.judge
            .judge_second_build(case, answer, [program, &second], plain, probe)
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
                    check: self.check.clone(),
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
