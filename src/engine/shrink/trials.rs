//! Every candidate, however it was made, is tried and counted here.
//!
//! Workers run ahead of the candidate that wins, by a number that depends on timing. Only the
//! results up to the winner are counted or remembered, so that no budget depends on it.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;

use super::best::Best;
use super::calibration::AnswerShape;
use super::effort::{Effort, Spending};
use super::same_bug::SameBug;
use super::tester::{Key, Tester, Tried};
use super::{Checkpoint, Exploration};
use crate::engine::objective::Objective;
use crate::engine::{Candidate, Deadline, Evaluator, Event, Finding, Listener, Origin};
use crate::exec::Workers;
use crate::model::{Error, Result, Validity, Verdict, interrupt, unless_fault};
use crate::problem::Problem;

/// A larger input that met the objective is run again rather than remembered.
const MAX_REMEMBERED: usize = 4096;
/// To save memory, edits of a larger input are tried one at a time.
const MAX_IN_PARALLEL: usize = 1_500_000;
/// Starting two interpreters takes no longer than this. See [`Effort::slowness`].
const SLOWNESS_OF_STARTING: u64 = 32;
/// Bounds the size of a checkpoint.
const MAX_SAVED_MISSES: usize = 5000;

/// Why a method stops early.
#[derive(Debug)]
pub enum Halt {
    /// It has gone too long without a gain. The next pass or method takes over.
    Stalled,
    Deadline,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub type Flow<T> = Result<T, Halt>;

pub fn check(deadline: Deadline) -> Flow<()> {
    interrupt::check()?;
    if deadline.is_reached() {
        return Err(Halt::Deadline);
    }
    Ok(())
}

/// Why candidates are believed valid, and how that is checked.
#[derive(Debug, Clone, Copy)]
pub struct ValidityPolicy<'a> {
    pub validity: Validity,
    /// Most candidates are invalid, so ask the validator before a program can hang on one.
    /// Otherwise it is only asked about those that meet the objective.
    pub validates_first: bool,
    /// The kind of answer that valid inputs have been seen to get.
    pub answers: Option<&'a AnswerShape>,
}

impl From<Validity> for ValidityPolicy<'_> {
    fn from(validity: Validity) -> Self {
        Self {
            validity,
            validates_first: false,
            answers: None,
        }
    }
}

/// What is to be done with one item. `T` is what its caller gets back if it wins.
pub enum Proposal<T> {
    Skip,
    /// It wins with no test, since its input is already known to meet the objective.
    Accept(T),
    Test(Candidate, T),
}

/// What one pass has cost and brought.
#[derive(Clone, Copy, Default)]
pub struct PassStats {
    pub evaluations: u64,
    /// By how much the size fell.
    pub gain: usize,
    /// How often it found a new best, also of the same size.
    pub improvements: u64,
}

impl PassStats {
    /// What it has brought for each evaluation. One that is untried is taken to bring 1.
    pub fn rate(self) -> f64 {
        (self.gain as u64 + self.improvements + 1) as f64 / (self.evaluations + 1) as f64
    }
}

pub struct Trials<'a> {
    pub tester: Tester<'a>,
    pub workers: &'a Workers,
    pub best: Best,
    pub evaluations: u64,
    pub exploration: Exploration,
    /// See [`Checkpoint::misses`].
    pub misses: Vec<Key>,
    /// Whether some work has been left out because the programs are slow.
    pub was_thrifty: bool,
    /// Of the current method.
    pub passes: BTreeMap<&'static str, PassStats>,
    open_passes: Vec<&'static str>,
    effort: Effort,
    pub listener: &'a mut dyn Listener,
}

impl<'a> Trials<'a> {
    pub fn new(
        problem: &Problem,
        workers: &'a Workers,
        start: Finding,
        objective: &'a dyn Objective,
        time: Duration,
        listener: &'a mut dyn Listener,
    ) -> Self {
        let mut effort = Effort::new(time);
        effort.note_pace(&start);
        Self {
            tester: Tester::new(problem, &start, objective, time),
            workers,
            best: Best::new(start),
            evaluations: 0,
            exploration: Exploration::default(),
            misses: Vec::new(),
            was_thrifty: false,
            passes: BTreeMap::new(),
            open_passes: Vec::new(),
            effort,
            listener,
        }
    }

    pub fn resume(&mut self, checkpoint: &Checkpoint) {
        self.exploration = checkpoint.exploration;
        self.misses.clone_from(&checkpoint.misses);
        let known = self.misses.iter().map(|&key| (key, None));
        self.tester.known.extend(known);
    }

    /// Stops holding candidates to the brute's known branches. Says whether that may let more in.
    pub fn allow_any_branch(&mut self) -> bool {
        self.tester.known.clear();
        self.tester
            .same_bug
            .as_mut()
            .is_some_and(SameBug::allow_any_branch)
    }

    /// Each candidate that still fails then takes seconds, so only large gains are worth trying
    /// for.
    pub fn is_tle(&self) -> bool {
        self.best.finding.verdict() == Verdict::Tle
    }

    /// The failure was timed in fresh processes. If starting those may be what made it slow, it is
    /// timed again in the way that candidates are run.
    pub fn time_again(&mut self) -> Flow<()> {
        if (2..=SLOWNESS_OF_STARTING).contains(&self.slowness()) && !self.is_tle() {
            let candidate = self.best.finding.candidate.clone();
            let again = (self.tester.evaluator).evaluate_one(candidate, self.tester.solution);
            if let Some(again) = unless_fault(again)? {
                self.effort.note_pace(&again);
            }
        }
        Ok(())
    }

    /// See [`Effort::slowness`].
    pub fn slowness(&self) -> u64 {
        self.effort.slowness()
    }

    /// See [`Effort::cost`].
    pub fn cost(&self) -> u64 {
        self.effort.cost(&self.best)
    }

    /// Running out of its ration is [`Halt::Stalled`].
    pub fn begin_method(&mut self, spending: Spending) {
        self.effort.begin_method(spending, &self.best);
    }

    /// What happens until the matching [`Trials::end_pass`] is put down to this pass. One that runs
    /// inside another counts toward that one.
    pub fn begin_pass(&mut self, name: &'static str, spending: Spending) {
        self.open_passes.push(name);
        self.effort.begin_pass(spending);
    }

    /// A pass that has stalled only ends its method if that has stalled too.
    pub fn end_pass(&mut self, ended: Flow<()>) -> Flow<()> {
        self.open_passes.pop();
        self.effort.end_pass();
        match ended {
            Err(Halt::Stalled) if self.effort.left(&self.best) > 0 => Ok(()),
            ended => ended,
        }
    }

    fn pass_stats(&mut self) -> Option<&mut PassStats> {
        Some(self.passes.entry(self.open_passes.first()?).or_default())
    }

    /// Tries the items in parallel, and returns the earliest that wins, whichever ends first. Also
    /// says how many items that took.
    pub fn first<I: Send, T: Send>(
        &mut self,
        policy: ValidityPolicy,
        mut items: impl Iterator<Item = I> + Send,
        propose: impl Fn(I) -> Flow<Proposal<T>> + Sync,
    ) -> Flow<(Option<T>, usize)> {
        let mut taken = 0;
        loop {
            // An item costs one evaluation at most, so this many cannot overrun the ration.
            let affordable = self.effort.left(&self.best) as usize;
            if affordable == 0 {
                self.was_thrifty |= self.slowness() > 1 && !self.is_tle();
                return Err(Halt::Stalled);
            }
            let affordable = if self.best.rank.size > MAX_IN_PARALLEL {
                1
            } else {
                affordable
            };
            let batch = items.by_ref().take(affordable);
            let results = self
                .tester
                .try_batch(self.workers, &self.best, policy, batch, &propose);
            let count = results.len();
            taken += count;
            let mut winner = None;
            for tried in results {
                winner = self.record(tried?);
            }
            self.listener.on(Event::Shrinking {
                best: &self.best.rank,
                evaluations: self.evaluations,
            });
            if winner.is_some() || count < affordable {
                return Ok((winner, taken));
            }
        }
    }

    /// What the programs make of each input, with no thought of shrinking. `None` stands for a
    /// fault.
    pub fn evaluate_all(
        &mut self,
        evaluator: &Evaluator,
        inputs: Vec<Bytes>,
    ) -> Flow<Vec<Option<Finding>>> {
        let tester = &self.tester;
        let evaluate = |input| {
            tester.check_deadline()?;
            let candidate = Candidate::given(input, Validity::Inferred);
            Ok(unless_fault(
                evaluator.evaluate_one(candidate, tester.solution),
            )?)
        };
        let results = self
            .workers
            .until(inputs.into_iter(), evaluate, Result::is_err);
        self.evaluations += results.iter().flatten().count() as u64;
        results.into_iter().collect()
    }

    fn record<T>(&mut self, tried: Tried<T>) -> Option<T> {
        let (key, finding, value) = match tried {
            Tried::Skipped => return None,
            Tried::Accepted(value) => return Some(value),
            Tried::Missed(key) => {
                if self.tester.known.insert(key, None).is_none() {
                    self.count_evaluation();
                    if self.misses.len() < MAX_SAVED_MISSES {
                        self.misses.push(key);
                    }
                }
                return None;
            }
            Tried::Met(key, finding, value) => (key, finding, value),
        };
        if !self.tester.known.contains_key(&key) {
            self.count_evaluation();
            if finding.input().len() <= MAX_REMEMBERED {
                let mut remembered = finding.clone();
                remembered.candidate.origin = Origin::Given;
                self.tester.known.insert(key, Some(remembered));
            }
        }
        let size = self.best.rank.size;
        if self.best.offer(*finding) {
            self.misses.clear();
            self.effort.note_pace(&self.best.finding);
            let gain = size - self.best.rank.size;
            self.effort.note_size(self.best.rank.size);
            if let Some(stats) = self.pass_stats() {
                stats.gain += gain;
                stats.improvements += 1;
            }
        }
        Some(value)
    }

    fn count_evaluation(&mut self) {
        self.evaluations += 1;
        self.effort.spend();
        if let Some(stats) = self.pass_stats() {
            stats.evaluations += 1;
        }
    }
}
