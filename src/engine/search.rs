//! The one search loop: make, run and judge candidates on all cores, with the result of going in
//! order.

use std::time::{Duration, Instant};

use super::objective::Fails;
use super::rare::{Feedback, Rules};
use super::stats::Observation;
use super::trial::{Skip, Trial, Tried, Trier};
use super::{Candidate, Check, Deadline, Event, Finding, Session};
use crate::judge::{Build, Probe};
use crate::model::{Error, Fault, Result, interrupt, msg, verbose};

/// Between batches nothing runs. That is when results are counted, and suspects are run again
/// alone.
const BATCH_CASES: usize = 4096;
const BATCH_TIME: Duration = Duration::from_millis(200);
/// A batch of large cases is longer, or cores would mostly wait for its last one.
const LARGE_BATCH_TIME: Duration = Duration::from_secs(2);
/// After so many items in a row that gave nothing to run, a search gives up.
const MAX_SKIPS: usize = 500;

/// What a search is for, and how long it may take.
#[derive(Clone, Copy)]
pub(super) struct Search<'r> {
    /// On the session's clock.
    pub until: Duration,
    /// One solution, or else all that are active.
    pub only: Option<usize>,
    /// A second build of that one solution, in which to look for undefined behaviour.
    pub build: Option<Build>,
    /// How long the reference is waited for. With `None` it has to answer.
    pub patience: Option<Duration>,
    pub cases: Cases<'r>,
}

#[derive(Clone, Copy)]
pub(super) enum Cases<'r> {
    /// The generator's own.
    Random,
    /// Small ones that duipai chose.
    Rare(&'r Rules),
    Large,
}

impl Session<'_> {
    /// Runs solutions on what `make` makes of each item, and deals with the failures, until the
    /// items, the time or the solutions run out.
    pub(super) fn search<T: Send>(
        &mut self,
        search: Search,
        items: &mut (impl Iterator<Item = T> + Clone + Send),
        make: impl Fn(T) -> Result<Option<Candidate>> + Sync,
    ) -> Result<()> {
        self.search_and_tell(search, items, make, |_| {})
    }

    /// As [`Session::search`]. For rare cases, `tell` is given what came of each item, in order.
    pub(super) fn search_and_tell<T: Send>(
        &mut self,
        search: Search,
        items: &mut (impl Iterator<Item = T> + Clone + Send),
        make: impl Fn(T) -> Result<Option<Candidate>> + Sync,
        mut tell: impl FnMut(Result<Feedback, Skip>),
    ) -> Result<()> {
        let mut skips = 0;
        while skips < MAX_SKIPS && self.has_time_until(search.until) {
            interrupt::check()?;
            let mut solutions = self.active.clone();
            solutions.retain(|&solution| search.only.is_none_or(|only| only == solution));
            if solutions.is_empty() {
                break;
            }
            let batch = self.run_batch(search, &solutions, items.clone(), &make);
            if batch.is_empty() {
                break;
            }
            let mut hits = Vec::new();
            for (tried, item) in batch.into_iter().zip(&mut *items) {
                let tried = match tried {
                    Err(Error::Fault(fault)) => {
                        self.retry(search, &solutions, make(item)?, fault)?
                    }
                    tried => tried?,
                };
                match tried {
                    Tried::Ran(mut trial) => {
                        tell(trial.feedback.take().ok_or(Skip::Nothing));
                        (hits, skips) = (self.record(*trial, search), 0);
                    }
                    Tried::Skipped(why) => {
                        tell(Err(why));
                        // A validator that has let some through may do so again.
                        let is_in_vain = match search.cases {
                            Cases::Rare(_) => false,
                            Cases::Random => why != Skip::Invalid || self.stats.cases == 0,
                            Cases::Large => true,
                        };
                        skips += usize::from(is_in_vain);
                        self.stats.skip(why);
                    }
                }
            }
            self.emit(Event::Searched {
                cases: self.stats.cases,
            });
            self.investigate(hits)?;
        }
        Ok(())
    }

    fn record(&mut self, trial: Trial, search: Search) -> Vec<Finding> {
        self.stats.count(trial.observation, search.build);
        for (solution, overflow) in trial.harmless {
            self.note_harmless(solution, overflow);
        }
        for doubt in trial.doubts {
            self.doubts.raise(doubt);
        }
        trial.hits
    }

    fn trier<'s>(&'s self, search: Search<'s>, solutions: &'s [usize]) -> Trier<'s> {
        let probe = search
            .build
            .zip(search.only)
            .map(|(build, solution)| Probe {
                build,
                harmless: self.harmless[solution].clone(),
            });
        Trier {
            evaluator: self.evaluator.with(Check {
                probe,
                ..Check::default()
            }),
            solutions,
            objective: &Fails,
            reach: &self.reach,
            patience: search.patience,
            cases: search.cases,
            unanswered: self.unanswered.as_ref(),
        }
    }

    /// What came of the first few items, up to the first hit or error.
    fn run_batch<T: Send>(
        &mut self,
        search: Search,
        solutions: &[usize],
        items: impl Iterator<Item = T> + Send,
        make: impl Fn(T) -> Result<Option<Candidate>> + Sync,
    ) -> Vec<Result<Tried>> {
        let started = Instant::now();
        let (longest, at_least) = if matches!(search.cases, Cases::Large) {
            (LARGE_BATCH_TIME, self.workers.jobs())
        } else {
            (BATCH_TIME, 1)
        };
        let deadline = Deadline::after(longest.min(search.until.saturating_sub(self.clock())));
        let batch = items
            .take(BATCH_CASES)
            .enumerate()
            .take_while(|&(position, _)| {
                position < at_least || !(deadline.is_reached() || interrupt::requested())
            });
        let (trier, known) = (self.trier(search, solutions), &self.stats.inputs);
        let run = |(_, item)| {
            let Some(candidate) = make(item)? else {
                return Ok(Tried::Skipped(Skip::Nothing));
            };
            let observation = Observation::of(&candidate);
            let reruns = matches!(search.cases, Cases::Rare(rules) if rules.reruns);
            if search.build.is_some() || reruns || !known.contains(observation.input) {
                return trier.run(candidate, observation);
            }
            if !matches!(search.cases, Cases::Random) {
                return Ok(Tried::Skipped(Skip::Nothing));
            }
            Ok(Tried::Ran(Box::new(Trial {
                observation,
                ..Trial::default()
            })))
        };
        let is_last = |tried: &Result<Tried>| match tried {
            Ok(Tried::Ran(trial)) => !trial.hits.is_empty(),
            Ok(Tried::Skipped(_)) => false,
            Err(_) => true,
        };
        let batch = self.workers.until(batch, run, is_last);
        self.stats.spend(started.elapsed());
        batch
    }

    /// A helper's fault may come from a busy machine or from the way that it was run, so the case
    /// is tried again, alone and in the trusted way. One fault that only a shortcut might explain
    /// is let pass, with a warning.
    fn retry(
        &mut self,
        search: Search,
        solutions: &[usize],
        candidate: Option<Candidate>,
        fault: Box<Fault>,
    ) -> Result<Tried> {
        let Some(candidate) = candidate else {
            return Ok(Tried::Skipped(Skip::Nothing));
        };
        let mut trier = self.trier(search, solutions);
        trier.evaluator = trier.evaluator.trusted();
        let tried = trier.run(candidate.clone(), Observation::of(&candidate))?;
        verbose!("log.fault_not_repeated", what = fault.what);
        if !fault.timed_out && !self.evaluator.audit(&candidate, solutions)? {
            let helpers = self.evaluator.judge.programs_mut();
            let has_excuse = helpers
                .iter()
                .any(|helper| helper.executable.takes_a_shortcut());
            if self.has_excused_a_fault || !has_excuse {
                return Err(Error::Fault(fault));
            }
            self.has_excused_a_fault = true;
            self.emit(Event::Warning(msg!(
                "caveat.fault_not_repeated",
                what = fault.what
            )));
        }
        Ok(tried)
    }
}
