//! The one search loop: make, run and judge candidates on all cores, with the result of going in
//! order.

use std::time::{Duration, Instant};

use super::objective::Objective;
use super::stats::Observation;
use super::{Candidate, Counterexample, Deadline, Evaluator, Event, Finding, Session};
use crate::model::{Error, Fault, Result, interrupt, msg, verbose};

/// Between batches nothing runs. That is when results are counted, and suspects are run again
/// alone.
const BATCH_CASES: usize = 4096;
const BATCH_TIME: Duration = Duration::from_millis(200);

/// A case that has been run, and the solutions on which it met the objective.
struct Trial {
    observation: Observation,
    hits: Vec<Finding>,
}

impl Session<'_> {
    /// Runs the active solutions on what `make` makes of each item, until a candidate meets the
    /// objective. Returns its findings; none if the items, the time or the solutions have run out.
    pub(super) fn search<T: Send>(
        &mut self,
        items: &mut (impl Iterator<Item = T> + Clone + Send),
        make: impl Fn(T) -> Result<Candidate> + Sync,
        objective: &dyn Objective,
    ) -> Result<Vec<Finding>> {
        let mut hits = Vec::new();
        while hits.is_empty() && !self.active.is_empty() && !self.time_left().is_zero() {
            interrupt::check()?;
            let trials = self.run_batch(items.clone(), &make, objective);
            if trials.is_empty() {
                break;
            }
            for (trial, item) in trials.into_iter().zip(&mut *items) {
                let trial = match trial {
                    Err(Error::Fault(fault)) => self.retry(make(item)?, fault, objective)?,
                    trial => trial?,
                };
                self.stats.count(trial.observation);
                hits = trial.hits;
            }
            self.emit(Event::Searched {
                cases: self.stats.cases,
            });
        }
        Ok(hits)
    }

    /// Confirms the failures that a search found, and deals with those that are real.
    pub(super) fn investigate(&mut self, suspects: Vec<Finding>) -> Result<()> {
        let started = Instant::now();
        let fallbacks = self.evaluator.fallbacks();
        for mut suspect in suspects {
            // A way that was given up over an earlier suspect can no longer be audited for this one.
            if self.evaluator.fallbacks() != fallbacks {
                let trusted = self.evaluator.trusted();
                suspect = trusted.evaluate_one(suspect.candidate, suspect.solution)?;
            }
            if suspect.fails()
                && let Some(finding) = self.evaluator.confirm(suspect)?
            {
                if !self.config.keep_going {
                    self.deactivate(finding.solution);
                }
                self.handle(Counterexample::new(finding), None)?;
            }
        }
        if self.config.budget.time_includes_shrinking {
            self.time_on_failures += started.elapsed();
        }
        Ok(())
    }

    fn time_left(&self) -> Duration {
        let allowed = self.config.budget.time.unwrap_or(Duration::MAX);
        allowed.saturating_sub(self.stats.time + self.time_on_failures)
    }

    /// The trials of the first few items, up to the first hit or error.
    fn run_batch<T: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        make: impl Fn(T) -> Result<Candidate> + Sync,
        objective: &dyn Objective,
    ) -> Vec<Result<Trial>> {
        let started = Instant::now();
        let deadline = Deadline::after(BATCH_TIME.min(self.time_left()));
        let batch = items
            .take(BATCH_CASES)
            .enumerate()
            .take_while(|&(position, _)| {
                position == 0 || !(deadline.is_reached() || interrupt::requested())
            });
        let Self {
            evaluator,
            stats,
            active,
            ..
        } = &*self;
        let trials = self.workers.until(
            batch,
            |(_, item)| {
                let candidate = make(item)?;
                let observation = Observation::of(&candidate.case);
                if stats.inputs.contains(observation.input) {
                    return Ok(Trial {
                        observation,
                        hits: Vec::new(),
                    });
                }
                run_trial(evaluator, candidate, observation, active, objective)
            },
            |trial| !trial.as_ref().is_ok_and(|trial| trial.hits.is_empty()),
        );
        self.stats.time += started.elapsed();
        trials
    }

    /// A helper's fault may come from a busy machine or from the way that it was run, so the case
    /// is tried again, alone and in the trusted way. One fault that only a shortcut might explain
    /// is let pass, with a warning.
    fn retry(
        &mut self,
        candidate: Candidate,
        fault: Box<Fault>,
        objective: &dyn Objective,
    ) -> Result<Trial> {
        let observation = Observation::of(&candidate.case);
        let trusted = self.evaluator.trusted();
        let trial = run_trial(
            &trusted,
            candidate.clone(),
            observation,
            &self.active,
            objective,
        )?;
        verbose!("log.fault_not_repeated", what = fault.what);
        if !fault.timed_out && !self.evaluator.audit(&candidate, &self.active)? {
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
        Ok(trial)
    }
}

fn run_trial(
    evaluator: &Evaluator,
    candidate: Candidate,
    mut observation: Observation,
    solutions: &[usize],
    objective: &dyn Objective,
) -> Result<Trial> {
    let evaluation = evaluator.evaluate(candidate, solutions)?;
    observation.add(&evaluation);
    Ok(Trial {
        observation,
        hits: evaluation.meeting(objective),
    })
}
