//! The traced builds of a run's programs, and what they have reached so far.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::Feedback;
use crate::engine::{Candidate, Evaluator, Oracle};
use crate::model::{Outcome, Result, unless_fault};
use crate::toolchain::{Program, Visit, visits};

/// A traced run is many times slower than a plain one, and is not waited for any longer.
const LONGEST_RUN: Duration = Duration::from_secs(1);
/// The index that the reference's traces go by.
const REFERENCE: usize = usize::MAX;

pub struct Tracer {
    /// By solution.
    solutions: BTreeMap<usize, Traced>,
    reference: Option<Program>,
    /// Of the recipes that were traced.
    pub largest_size: Option<i64>,
    /// That of the recipe at which a traced build did not finish.
    pub unfinished_size: Option<i64>,
}

struct Traced {
    /// Its one solution is the traced build, whose answers are not judged.
    evaluator: Evaluator,
    reached: HashSet<u32>,
    traces: u64,
    /// Runs on small inputs that left no trace.
    lost: u64,
}

impl Tracer {
    /// Each solution comes with its index.
    pub fn new(
        plain: &Evaluator,
        solutions: Vec<(usize, Program)>,
        reference: Option<Program>,
    ) -> Self {
        let traced = |(solution, program)| {
            let mut evaluator = plain.testing_only(program).without_validation();
            evaluator.judge.checker = None;
            evaluator.judge.limits.time = LONGEST_RUN;
            let traced = Traced {
                evaluator: evaluator.with(Oracle::Nobody),
                reached: HashSet::new(),
                traces: 0,
                lost: 0,
            };
            (solution, traced)
        };
        Self {
            solutions: solutions.into_iter().map(traced).collect(),
            reference,
            largest_size: None,
            unfinished_size: None,
        }
    }

    pub(super) fn reference(&self) -> Option<&Program> {
        self.reference.as_ref()
    }

    /// Runs the traced builds of the `solutions`. The reference's has given the `expected` answer.
    pub(super) fn trace(
        &self,
        candidate: &Candidate,
        expected: Option<&Outcome>,
        solutions: &[usize],
    ) -> Result<Vec<(usize, Option<Vec<Visit>>)>> {
        let mut traces = Vec::new();
        if let (Some(_), Some(expected)) = (&self.reference, expected) {
            traces.push((REFERENCE, visits(expected)));
        }
        for solution in solutions {
            if let Some(traced) = self.solutions.get(solution).filter(|it| !it.is_useless()) {
                traces.push((*solution, traced.run(candidate, expected)?));
            }
        }
        Ok(traces)
    }

    pub(super) fn note(&mut self, feedback: &Feedback) {
        for (solution, trace) in &feedback.traces {
            match (self.solutions.get_mut(solution), trace) {
                (Some(traced), Some(trace)) => traced.note(trace),
                (Some(traced), None) => traced.lost += 1,
                (None, _) => {}
            }
        }
    }

    /// Notes what a larger input reaches. False if a run did not finish, and so left no trace.
    pub fn cover(&mut self, candidate: &Candidate) -> Result<bool> {
        let size = candidate.case.extent.largest_size();
        for traced in self.solutions.values_mut() {
            if !traced.is_covered() {
                let Some(trace) = traced.run(candidate, None)? else {
                    self.unfinished_size = Some(size);
                    return Ok(false);
                };
                traced.note(&trace);
            }
        }
        self.largest_size = self.largest_size.max(Some(size));
        Ok(true)
    }

    /// Whether every line of every solution has run.
    pub fn is_covered(&self) -> bool {
        self.solutions.values().all(Traced::is_covered)
    }

    /// Whether none of these solutions leaves traces.
    pub fn is_useless_for(&self, solutions: &[usize]) -> bool {
        let mut traced = solutions.iter().filter_map(|it| self.solutions.get(it));
        traced.all(Traced::is_useless)
    }

    /// How many runs on small inputs left no trace.
    pub fn lost(&self) -> u64 {
        self.solutions.values().map(|traced| traced.lost).sum()
    }

    /// For each solution that has any.
    pub fn lines_never_run(&self) -> BTreeMap<usize, Vec<u32>> {
        let all = self.solutions.iter();
        all.map(|(&solution, traced)| (solution, traced.lines_never_run()))
            .filter(|(_, lines)| !lines.is_empty())
            .collect()
    }
}

impl Traced {
    fn run(&self, candidate: &Candidate, expected: Option<&Outcome>) -> Result<Option<Vec<Visit>>> {
        // An interactor may need the answer.
        let finding = (self.evaluator).evaluate_against(candidate.clone(), expected.cloned(), 0);
        let outcome = unless_fault(finding)?.map(|it| it.judgement.outcome);
        Ok(outcome
            .filter(|it| it.termination.is_clean())
            .as_ref()
            .and_then(visits))
    }

    fn note(&mut self, trace: &[Visit]) {
        self.traces += 1;
        self.reached.extend(trace.iter().map(|visit| visit.site));
    }

    fn is_covered(&self) -> bool {
        self.traces > 0 && self.lines_never_run().is_empty()
    }

    fn is_useless(&self) -> bool {
        self.traces == 0 && self.lost > 0
    }

    /// Empty if a run that left no trace may have come to them.
    fn lines_never_run(&self) -> Vec<u32> {
        if self.lost > 0 {
            return Vec::new();
        }
        self.evaluator.solutions[0].lines_never_run(&self.reached)
    }
}
