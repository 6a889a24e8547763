//! What a run has tried, which is what a pass rests on.

use std::collections::BTreeMap;
use std::time::Duration;

use super::distinct::Distinct;
use super::evaluator::Evaluation;
use crate::model::Case;
use crate::text;

/// If one answer is nearly all of them, it is among the first few.
const COUNTED_ANSWERS: usize = 8;

/// What a solution took.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    pub cases: u64,
    pub slowest: Duration,
    pub peak_memory: u64,
}

/// What is kept of one case.
#[derive(Debug, Default)]
pub(super) struct Observation {
    /// Its hash.
    pub input: u64,
    shape: &'static str,
    oracle: &'static str,
    reference_time: Duration,
    /// The hash of the reference's answer, or failing that of the first solution's that said
    /// anything.
    answer: Option<u64>,
    /// Each solution's index, time and memory. Empty if the case was skipped.
    runs: Vec<(usize, Duration, u64)>,
}

impl Observation {
    pub fn of(case: &Case) -> Self {
        Self {
            input: text::hash(&case.input),
            shape: case.shape,
            ..Self::default()
        }
    }

    pub fn add(&mut self, evaluation: &Evaluation) {
        if let Some(expected) = &evaluation.expected {
            self.note_answer(&expected.output);
            self.oracle = expected.oracle;
            self.reference_time = expected.time;
        }
        for (solution, judgement) in &evaluation.judgements {
            let outcome = &judgement.outcome;
            self.note_answer(judgement.transcript.as_deref().unwrap_or(&outcome.output));
            self.runs.push((*solution, outcome.time, outcome.memory));
        }
    }

    fn note_answer(&mut self, output: &[u8]) {
        if self.answer.is_none() && !text::is_blank(output) {
            self.answer = Some(text::hash(output));
        }
    }
}

#[derive(Debug, Default)]
pub struct Stats {
    /// Cases searched, repeats included.
    pub cases: u64,
    pub repeats: u64,
    /// Samples and saved failures that were run.
    pub samples: u64,
    pub retried: u64,
    pub inputs: Distinct,
    /// Its hash, to see later whether the generator makes it again.
    pub first_input: Option<u64>,
    pub answers: Distinct,
    /// Cases on which some program printed something.
    pub answered: u64,
    pub shapes: BTreeMap<&'static str, u64>,
    pub oracles: BTreeMap<&'static str, u64>,
    /// By solution.
    pub costs: Vec<Cost>,
    pub slowest_reference: Duration,
    /// Spent searching, not shrinking.
    pub time: Duration,
    /// How often each of the first few answers came, by its hash.
    first_answers: BTreeMap<u64, u64>,
}

impl Stats {
    pub(super) fn new(solutions: usize) -> Self {
        Self {
            costs: vec![Cost::default(); solutions],
            ..Self::default()
        }
    }

    pub(super) fn count(&mut self, case: Observation) {
        self.cases += 1;
        self.first_input.get_or_insert(case.input);
        if !case.shape.is_empty() {
            *self.shapes.entry(case.shape).or_default() += 1;
        }
        // A repeat within one batch has been run, but is counted like any other, whatever the
        // batches were.
        let is_new = self.inputs.add(case.input);
        if !is_new || case.runs.is_empty() {
            self.repeats += 1;
            return;
        }
        if !case.oracle.is_empty() {
            *self.oracles.entry(case.oracle).or_default() += 1;
        }
        self.slowest_reference = self.slowest_reference.max(case.reference_time);
        for (solution, time, memory) in case.runs {
            let cost = &mut self.costs[solution];
            cost.cases += 1;
            cost.slowest = cost.slowest.max(time);
            cost.peak_memory = cost.peak_memory.max(memory);
        }
        if let Some(answer) = case.answer {
            self.answered += 1;
            self.answers.add(answer);
            if self.first_answers.len() < COUNTED_ANSWERS
                || self.first_answers.contains_key(&answer)
            {
                *self.first_answers.entry(answer).or_default() += 1;
            }
        }
    }

    /// Cases that were run, not skipped as repeats.
    pub fn judged(&self) -> u64 {
        self.cases - self.repeats
    }

    /// How many judged cases had the commonest answer, which may be none at all.
    pub fn commonest_answer(&self) -> u64 {
        let silent = self.judged() - self.answered;
        self.first_answers.values().copied().fold(silent, u64::max)
    }
}
