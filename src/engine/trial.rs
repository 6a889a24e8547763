//! One candidate of a search: who can answer it, and what comes of it.

use std::sync::Arc;
use std::time::Duration;

use super::doubt::{self, Doubt};
use super::evaluator::Evaluation;
use super::objective::Objective;
use super::rare::Feedback;
use super::reach::Reach;
use super::search::Cases;
use super::stats::Observation;
use super::{Candidate, Check, Evaluator, Finding, Oracle};
use crate::format::Format;
use crate::judge::Undefined;
use crate::judge::sanitizer::Overflow;
use crate::model::{Error, Outcome, Result, Verdict, unless_fault};

/// Beyond its reach, the reference gets this part of the usual patience.
const BRIEF_TRY: u32 = 16;
/// Within its reach it gets at least this long for each byte of input, up to the solutions' time
/// limit, so that a reference which is a real solution answers at the limits too.
const PATIENCE_PER_BYTE: Duration = Duration::from_nanos(500);

/// A case that has been run, and the solutions on which it met the objective.
#[derive(Default)]
pub struct Trial {
    pub observation: Observation,
    pub hits: Vec<Finding>,
    pub doubts: Vec<Doubt>,
    /// With the solution that each is in.
    pub harmless: Vec<(usize, Overflow)>,
    /// Of a rare case.
    pub feedback: Option<Feedback>,
}

pub enum Tried {
    Ran(Box<Trial>),
    Skipped(Skip),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// There was no candidate, or it had been tried before.
    Nothing,
    BeyondReference,
    /// The validator rejected it.
    Invalid,
    /// A helper could not cope with it.
    Refused,
}

/// How an input is judged when the reference cannot answer it.
#[derive(Clone, Default)]
pub struct Unanswered {
    /// False if the checker or the interactor cannot do without an answer.
    pub is_possible: bool,
    /// Set if the input holds tests whose answers owe nothing to each other.
    pub tests: Option<Arc<Format>>,
}

pub struct Trier<'a> {
    pub evaluator: Evaluator,
    pub solutions: &'a [usize],
    pub objective: &'a dyn Objective,
    pub reach: &'a Reach,
    /// How long the reference is waited for. With `None` it has to answer.
    pub patience: Option<Duration>,
    pub unanswered: Option<&'a Unanswered>,
    pub(super) cases: Cases<'a>,
}

impl Trier<'_> {
    pub fn run(&self, candidate: Candidate, observation: Observation) -> Result<Tried> {
        if let Cases::Rare(rules) = self.cases {
            return self.run_rare(rules, candidate, observation);
        }
        if candidate.origin.recipe().is_some() {
            let tried = unless_fault(self.run_large(candidate, observation))?;
            return Ok(tried.unwrap_or(Tried::Skipped(Skip::Refused)));
        }
        if self.evaluator.drops(&candidate)? {
            return Ok(Tried::Skipped(Skip::Invalid));
        }
        let validated =
            (self.evaluator.filters(&candidate)).then(|| self.evaluator.without_validation());
        let answering = validated.as_ref().unwrap_or(&self.evaluator);
        let expected = if self.patience.is_none() {
            answering.answer(&candidate)?
        } else {
            match self.ask(answering, &candidate)? {
                None => return Ok(Tried::Skipped(Skip::BeyondReference)),
                answer => answer,
            }
        };
        let evaluation =
            self.evaluator
                .evaluate_all_against(candidate, expected, self.solutions)?;
        Ok(Tried::Ran(self.trial(&evaluation, observation)))
    }

    fn run_large(&self, candidate: Candidate, observation: Observation) -> Result<Tried> {
        if self.evaluator.validate(&candidate)?.is_err() {
            return Ok(Tried::Skipped(Skip::Invalid));
        }
        let by = |oracle| {
            let check = self.evaluator.check.by(oracle);
            self.evaluator.without_validation().with(check)
        };
        let stretched = by(Oracle::Stretched);
        let answer = unless_fault(self.ask(&stretched, &candidate))?.flatten();
        if let Some(answer) = answer
            && !self.evaluator.judge.gave_up(&answer)
        {
            let evaluation =
                stretched.evaluate_all_against(candidate, Some(answer), self.solutions)?;
            return Ok(Tried::Ran(self.trial(&evaluation, observation)));
        }

        let Some(unanswered) = self.unanswered.filter(|it| it.is_possible) else {
            return Ok(Tried::Skipped(Skip::BeyondReference));
        };
        let evaluation = by(Oracle::Nobody).evaluate(candidate, self.solutions)?;
        let mut trial = self.trial(&evaluation, observation);
        if self.evaluator.check.probe.is_none() && self.evaluator.judge.reference.is_some() {
            trial.doubts = doubt::raised_by(&evaluation, &self.evaluator.judge);
            if let Some(format) = &unanswered.tests {
                let alone = |solution| Oracle::Alone(solution, format.clone());
                trial
                    .hits
                    .extend(self.unlike_their_tests_alone(&evaluation, alone)?);
            }
        }
        Ok(Tried::Ran(trial))
    }

    /// The reference's answer, if it is worth asking for and comes in time.
    fn ask(&self, evaluator: &Evaluator, candidate: &Candidate) -> Result<Option<Outcome>> {
        let extent = &candidate.case.extent;
        if self.reach.is_wrong_at(extent) {
            return Ok(None);
        }
        let is_in_reach = self.reach.covers(extent);
        let patience = self.patience.map(|patience| {
            let for_its_length = PATIENCE_PER_BYTE.mul_f64(candidate.input().len() as f64);
            match is_in_reach {
                true => patience.max(for_its_length.min(evaluator.judge.limits.time)),
                // Many brutes are quick on some shapes at any size, such as all zeros.
                false => patience / BRIEF_TRY,
            }
        });
        let may_be_too_much = self.reach.could_end_at(extent);
        let time = patience.and_then(|it| self.reach.time_for(it));
        let time = time.filter(|_| may_be_too_much);
        let is_a_try = !is_in_reach && candidate.origin.recipe().is_none();
        // Without a time for it, the try would not be brief.
        if is_a_try && (time.is_none() || !self.reach.is_worth_a_try()) {
            return Ok(None);
        }
        let mut evaluator = evaluator.clone();
        if let Some(time) = time {
            let limits = &mut evaluator.judge.reference_limits;
            limits.time = limits.time.min(time);
        }
        let answer = evaluator.answer(candidate);
        if is_a_try {
            self.reach.note_try(answer.is_ok());
        }
        match answer {
            Err(Error::Fault(fault)) if fault.timed_out && self.reach.could_end_at(extent) => {
                if is_in_reach {
                    self.reach.ends_at(extent);
                }
                Ok(None)
            }
            Ok(Some(answer)) => {
                self.reach.note_run(extent, answer.time);
                Ok(Some(answer))
            }
            other => other,
        }
    }

    fn unlike_their_tests_alone(
        &self,
        evaluation: &Evaluation,
        alone: impl Fn(usize) -> Oracle,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (solution, judgement) in &evaluation.judgements {
            let check = Check::from(alone(*solution));
            let evaluator = self.evaluator.without_validation().with(check);
            if judgement.verdict == Verdict::Ac
                && let Some(answer) = evaluator.answer(&evaluation.candidate)?
                && !(evaluator.judge.comparison).accepts(&answer.output, &judgement.outcome.output)
            {
                let candidate = evaluation.candidate.clone();
                findings.push(evaluator.evaluate_against(candidate, Some(answer), *solution)?);
            }
        }
        Ok(findings)
    }

    pub(super) fn trial(
        &self,
        evaluation: &Evaluation,
        mut observation: Observation,
    ) -> Box<Trial> {
        observation.add(evaluation, self.evaluator.judge.needs_no_answer());
        let mut harmless = Vec::new();
        for (solution, judgement) in &evaluation.judgements {
            if let Some(Undefined::Harmless(overflows)) = &judgement.undefined {
                harmless.extend(overflows.iter().map(|it| (*solution, it.clone())));
            }
        }
        Box::new(Trial {
            observation,
            hits: evaluation.meeting(self.objective),
            harmless,
            ..Trial::default()
        })
    }
}
