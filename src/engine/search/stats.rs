//! What a search has tried, which is what a pass rests on.

use std::collections::BTreeMap;
use std::time::Duration;

use super::distinct::Distinct;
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
pub(super) struct Examined {
    pub input: u64,
    pub shape: &'static str,
    pub oracle: &'static str,
    pub reference_time: Duration,
    /// The hash of the reference's answer, or failing that of the first solution's that said anything.
    pub answer: Option<u64>,
    pub costs: Vec<(usize, Cost)>,
}

impl Examined {
    pub fn note_answer(&mut self, output: &[u8]) {
        self.answer = self
            .answer
            .or_else(|| (!text::is_blank(output)).then(|| text::hash(output)));
    }
}

#[derive(Debug, Default)]
pub struct Stats {
    /// Indices covered, repeats included.
    pub cases: u64,
    pub repeats: u64,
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
    first_answers: Vec<(u64, u64)>,
}

impl Stats {
    pub fn new(solutions: usize) -> Self {
        Self {
            costs: vec![Cost::default(); solutions],
            ..Self::default()
        }
    }

    pub(super) fn has_seen(&self, input: u64) -> bool {
        self.inputs.contains(input)
    }

    pub(super) fn count(&mut self, case: Examined) {
        self.cases += 1;
        self.first_input.get_or_insert(case.input);
        if !case.shape.is_empty() {
            *self.shapes.entry(case.shape).or_default() += 1;
        }
        // A repeat within one batch has been run, but is counted like any other, whatever the batches were.
        if !self.inputs.add(case.input) || case.costs.is_empty() {
            self.repeats += 1;
            return;
        }
        if !case.oracle.is_empty() {
            *self.oracles.entry(case.oracle).or_default() += 1;
        }
        self.slowest_reference = self.slowest_reference.max(case.reference_time);
        for (solution, cost) in case.costs {
            let total = &mut self.costs[solution];
            total.cases += cost.cases;
            total.slowest = total.slowest.max(cost.slowest);
            total.peak_memory = total.peak_memory.max(cost.peak_memory);
        }
        if let Some(answer) = case.answer {
            self.answered += 1;
            self.answers.add(answer);
            match self
                .first_answers
                .iter()
                .position(|&(known, _)| known == answer)
            {
                Some(at) => self.first_answers[at].1 += 1,
                None if self.first_answers.len() < COUNTED_ANSWERS => {
                    self.first_answers.push((answer, 1))
                }
                None => {}
            }
        }
    }

    /// Cases that were run, not skipped as repeats.
    pub fn judged(&self) -> u64 {
        self.cases - self.repeats
    }

    /// How many judged cases had the commonest answer, which may be none at all.
    pub fn commonest_answer(&self) -> u64 {
        self.first_answers
            .iter()
            .map(|&(_, count)| count)
            .fold(self.judged() - self.answered, u64::max)
    }
}
