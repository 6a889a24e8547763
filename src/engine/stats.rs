//! What a run has tried, which is what a pass rests on.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::Candidate;
use super::coverage::Tally;
use super::distinct::Distinct;
use super::doubt::has_large_negative;
use super::evaluator::Evaluation;
use super::trial::Skip;
use crate::format::Recipe;
use crate::judge::{Build, Undefined};
use crate::model::{Extent, Message, PhaseName, Verdict};
use crate::text;

/// If one answer is nearly all of them, it is among the first few.
const COUNTED_ANSWERS: usize = 8;

/// What a solution took.
#[derive(Debug, Clone, Default)]
pub struct Cost {
    pub cases: u64,
    pub slowest: Duration,
    pub peak_memory: u64,
    /// Of the inputs that recipes made.
    pub slowest_input: Option<Slowest>,
}

impl Cost {
    pub(super) fn note(&mut self, time: Duration, memory: u64) {
        self.slowest = self.slowest.max(time);
        self.peak_memory = self.peak_memory.max(memory);
    }
}

#[derive(Debug, Clone)]
pub struct Slowest {
    pub recipe: Arc<Recipe>,
    pub about: Message,
    pub time: Duration,
}

/// What is kept of one case.
#[derive(Debug, Default)]
pub(super) struct Observation {
    /// Its hash.
    pub input: u64,
    pub bytes: usize,
    pub extent: Extent,
    /// Whether the outputs were judged, and not only how the solutions ended.
    pub is_compared: bool,
    /// A second build ran out of time or memory.
    pub is_unfinished: bool,
    recipe: Option<(Arc<Recipe>, Message)>,
    has_negative_answer: bool,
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
    pub fn of(Candidate { case, origin, .. }: &Candidate) -> Self {
        Self {
            input: text::hash(&case.input),
            bytes: case.input.len(),
            extent: case.extent.clone(),
            recipe: origin.recipe().cloned().zip(case.about.clone()),
            shape: case.shape,
            ..Self::default()
        }
    }

    pub fn add(&mut self, evaluation: &Evaluation, needs_no_answer: bool) {
        // Where nobody agrees with the brute, it may be the brute that has reached its limit.
        let mut judgements = evaluation.judgements.iter();
        let is_agreed = judgements.any(|(_, judgement)| judgement.verdict == Verdict::Ac);
        self.is_compared = is_agreed && (evaluation.expected.is_some() || needs_no_answer);
        if let Some(expected) = &evaluation.expected {
            self.has_negative_answer = is_agreed && has_large_negative(&expected.output);
            self.note_answer(&expected.output);
            self.oracle = expected.oracle;
            self.reference_time = expected.time;
        }
        for (solution, judgement) in &evaluation.judgements {
            let outcome = &judgement.outcome;
            self.note_answer(judgement.transcript.as_deref().unwrap_or(&outcome.output));
            self.is_unfinished |= matches!(judgement.undefined, Some(Undefined::Unfinished));
            // What a second build took is no measure of the solution.
            let (time, memory) = if judgement.is_undefined() {
                (Duration::ZERO, 0)
            } else {
                (outcome.time, outcome.memory)
            };
            self.runs.push((*solution, time, memory));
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
    /// Cases that were run again in fresh processes.
    pub audited: u64,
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
    /// On the random cases.
    pub slowest_reference: Duration,
    pub has_negative_answer: bool,
    /// The one that is running, or ran last.
    pub phase: PhaseName,
    pub(super) tallies: BTreeMap<PhaseName, Tally>,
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

    pub(super) fn tally(&mut self) -> &mut Tally {
        self.tallies.entry(self.phase).or_default()
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.time += time;
        self.tally().time += time;
    }

    pub(super) fn skip(&mut self, why: Skip) {
        *self.tally().skips.entry(why).or_default() += 1;
    }

    /// `build` is the second build that it was run in, if any.
    pub(super) fn count(&mut self, case: Observation, build: Option<Build>) {
        self.tally().add(&case, build);
        let is_known = self.inputs.contains(case.input);
        self.tally().judged += u64::from(build.is_some() || !is_known);
        if build.is_some() && is_known {
            return;
        }
        self.cases += 1;
        self.has_negative_answer |= case.has_negative_answer;
        if self.phase == PhaseName::Random {
            self.first_input.get_or_insert(case.input);
            self.slowest_reference = self.slowest_reference.max(case.reference_time);
        }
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
        for (solution, time, memory) in case.runs {
            let cost = &mut self.costs[solution];
            cost.cases += 1;
            cost.note(time, memory);
            if let Some((recipe, about)) = &case.recipe
                && cost.slowest_input.as_ref().is_none_or(|it| it.time < time)
            {
                let (recipe, about) = (Arc::clone(recipe), about.clone());
                cost.slowest_input = Some(Slowest {
                    recipe,
                    about,
                    time,
                });
            }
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

    /// For a case that is not one of the search's.
    pub(super) fn note_costs(&mut self, evaluation: &Evaluation) {
        for (solution, judgement) in &evaluation.judgements {
            self.costs[*solution].note(judgement.outcome.time, judgement.outcome.memory);
        }
    }

    /// Random cases that a validator kept out.
    pub fn dropped(&self) -> u64 {
        let random = self.tallies.get(&PhaseName::Random);
        random
            .and_then(|it| it.skips.get(&Skip::Invalid))
            .map_or(0, |&it| it)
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
