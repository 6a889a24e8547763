//! Tests candidates on the workers: validity, the objective, and the guard on the bug.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::best::Best;
use super::calibration::AnswerShape;
use super::same_bug::SameBug;
use super::trials::{Flow, Proposal, ValidityPolicy, check};
use crate::engine::objective::Objective;
use crate::engine::{Candidate, Deadline, Evaluator, Finding};
use crate::exec::Workers;
use crate::model::{Error, Result, Validity, Verdict, unless_fault, verbose};
use crate::problem::Problem;
use crate::text;

/// A smaller input should not take much longer, and a candidate that hangs should cost little. So a
/// run gets this many times what the failure took, or [`LEAST_TIME`] if that is more.
const SLOWDOWN: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(500);
/// A TLE has to take this many time limits, or it would end up on the edge, failing only now and
/// then.
const TLE_MARGIN: u32 = 2;

pub type Key = u64;

/// A guessed input has more to meet, so it has a key of its own.
fn key_of(input: &[u8], validity: Validity) -> Key {
    text::hash(input) ^ u64::from(validity == Validity::Inferred)
}

pub enum Tried<T> {
    Skipped,
    Missed(Key),
    Accepted(T),
    Met(Key, Box<Finding>, T),
}

pub struct Tester<'a> {
    /// It validates nothing by itself.
    pub evaluator: Evaluator,
    pub solution: usize,
    pub deadline: Deadline,
    pub same_bug: Option<SameBug>,
    objective: &'a dyn Objective,
    /// `None` for an input that missed the objective.
    pub known: HashMap<Key, Option<Box<Finding>>>,
}

/// With time limits that suit inputs smaller than `start`.
fn evaluator_for(problem: &Problem, start: &Finding) -> Evaluator {
    let brisk = |took: Duration, limit: Duration| (took * SLOWDOWN).max(LEAST_TIME).min(limit);
    let mut evaluator = Evaluator::new(problem)
        .with(start.check.clone())
        .without_validation();
    let judge = &mut evaluator.judge;
    let reference_took = start
        .expected
        .as_ref()
        .map(|expected| expected.time)
        .unwrap_or_default();
    judge.reference_limits.time = brisk(reference_took, judge.reference_limits.time);
    judge.limits.time = match start.verdict() {
        Verdict::Tle => judge.limits.time * TLE_MARGIN,
        _ => brisk(start.judgement.outcome.time, judge.limits.time),
    };
    evaluator
}

impl<'a> Tester<'a> {
    pub fn new(
        problem: &Problem,
        start: &Finding,
        objective: &'a dyn Objective,
        time: Duration,
    ) -> Self {
        Self {
            evaluator: evaluator_for(problem, start),
            solution: start.solution,
            deadline: Deadline::after(time),
            same_bug: None,
            objective,
            known: HashMap::new(),
        }
    }

    pub fn check_deadline(&self) -> Flow<()> {
        check(self.deadline)
    }

    /// The results up to the first winner or error.
    pub fn try_batch<I: Send, T: Send>(
        &self,
        workers: &Workers,
        best: &Best,
        policy: ValidityPolicy,
        items: impl Iterator<Item = I> + Send,
        propose: impl Fn(I) -> Flow<Proposal<T>> + Sync,
    ) -> Vec<Flow<Tried<T>>> {
        // Different edits often make one input. This only saves running it again.
        let missed = Mutex::new(HashSet::new());
        let missed = || missed.lock().unwrap_or_else(PoisonError::into_inner);
        let try_one = |item| {
            self.check_deadline()?;
            let (candidate, value) = match propose(item)? {
                Proposal::Skip => return Ok(Tried::Skipped),
                Proposal::Accept(value) => return Ok(Tried::Accepted(value)),
                Proposal::Test(candidate, value) => (candidate, value),
            };
            let key = key_of(candidate.input(), policy.validity);
            let finding = match self.known.get(&key) {
                Some(Some(known)) => Some(Finding {
                    candidate,
                    ..Finding::clone(known)
                }),
                Some(None) => None,
                None if missed().contains(&key) => None,
                None => match unless_fault(self.test(candidate, policy))?.flatten() {
                    Some(finding) if self.is_the_same_bug(&finding, best)? => Some(finding),
                    _ => None,
                },
            };
            let Some(finding) = finding else {
                missed().insert(key);
                return Ok(Tried::Missed(key));
            };
            Ok(Tried::Met(key, Box::new(finding), value))
        };
        workers.until(items, try_one, |tried| {
            !matches!(tried, Ok(Tried::Skipped | Tried::Missed(_)))
        })
    }

    /// A step sideways is not worth the asking, since it is never reported.
    fn is_the_same_bug(&self, finding: &Finding, best: &Best) -> Flow<bool> {
        match &self.same_bug {
            Some(same_bug) if best.may_take(finding) => same_bug.admits(finding, self.deadline),
            _ => Ok(true),
        }
    }

    /// The finding, if the candidate is valid and meets the objective.
    fn test(&self, candidate: Candidate, policy: ValidityPolicy) -> Result<Option<Finding>> {
        if policy.validates_first && self.evaluator.validate(&candidate)?.is_err() {
            return Ok(None);
        }
        let evaluated = self.evaluator.evaluate_one(candidate, self.solution);
        if matches!(&evaluated, Err(Error::Fault(fault)) if fault.timed_out) {
            verbose!("log.candidate_timed_out");
        }
        let finding = evaluated?;
        let is_strange =
            |shape: &AnswerShape| finding.answer().is_some_and(|answer| !shape.admits(answer));
        let is_met = self
            .objective
            .is_met(&finding.candidate, &finding.judgement);
        if !is_met && finding.verdict() == Verdict::Tle {
            verbose!("log.candidate_timed_out");
        }
        if !is_met || policy.answers.is_some_and(is_strange) {
            return Ok(None);
        }
        if !policy.validates_first && self.evaluator.validate(&finding.candidate)?.is_err() {
            return Ok(None);
        }
        Ok(Some(finding))
    }
}
