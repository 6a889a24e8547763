//! One small input that duipai chose. Nobody promised that the helpers can cope with it, so it is
//! skipped if they cannot.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::{Tracer, Trouble};
use crate::engine::evaluator::Evaluation;
use crate::engine::reach::Reach;
use crate::engine::stats::Observation;
use crate::engine::trial::{Skip, Tried, Trier};
use crate::engine::{Candidate, Evaluator, Oracle};
use crate::model::{Error, Extent, Outcome, Result};
use crate::toolchain::Visit;

/// How long the reference is waited for, besides what it takes to start.
const PATIENCE: Duration = Duration::from_millis(100);
/// Likewise, until that is known.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
/// After a timeout the reach ends at this power of the input's magnitude. Halving would take thirty
/// timeouts to find that the size was what mattered.
const MAGNITUDE_POWER: f64 = 0.75;

pub struct Rules {
    pub reach: Arc<Reach>,
    pub trouble: Arc<Trouble>,
    /// Whether an input that another phase has run is run again, for what it tells.
    pub reruns: bool,
    /// Whether the reference's silence is no answer. One that was written for a generator may not
    /// be meant for all of a format's small inputs.
    pub may_give_up: bool,
    pub tracer: Option<Tracer>,
}

/// What a strategy learns from.
pub struct Feedback {
    pub candidate: Candidate,
    /// The reference's, or else what the first solution said.
    pub answer: Bytes,
    /// The solutions that seemed to fail on it.
    pub suspects: Vec<usize>,
    /// For each traced program that was run: its index, and its trace unless it left none.
    pub traces: Vec<(usize, Option<Vec<Visit>>)>,
}

impl Trier<'_> {
    pub(in crate::engine) fn run_rare(
        &self,
        rules: &Rules,
        candidate: Candidate,
        observation: Observation,
    ) -> Result<Tried> {
        if rules.trouble.was_on(observation.input) {
            return Ok(Tried::Skipped(Skip::Nothing));
        }
        let case = candidate.case.clone();
        let fault = match self.try_rare(rules, candidate, observation) {
            Err(Error::Fault(fault)) => fault,
            tried => return tried,
        };
        rules.trouble.add(&case.input, &fault);
        if !fault.timed_out {
            return Ok(Tried::Skipped(Skip::Refused));
        }
        if rules.trouble.is_reference_slow() && !Reach::is_tiny(&case.extent) {
            rules.reach.ends_at(&Extent {
                magnitude: (case.extent.magnitude as f64).powf(MAGNITUDE_POWER) as u64,
                ..case.extent
            });
        }
        Ok(Tried::Skipped(Skip::BeyondReference))
    }

    fn try_rare(
        &self,
        rules: &Rules,
        candidate: Candidate,
        observation: Observation,
    ) -> Result<Tried> {
        let extent = &candidate.case.extent;
        if self.reach.is_wrong_at(extent) || !rules.reach.covers(extent) {
            return Ok(Tried::Skipped(Skip::BeyondReference));
        }
        if self.evaluator.validate(&candidate)?.is_err() {
            return Ok(Tried::Skipped(Skip::Invalid));
        }
        let is_tiny = Reach::is_tiny(extent);
        let oracle = if is_tiny {
            Oracle::Reference
        } else {
            Oracle::Stretched
        };
        let plain = self.evaluator.without_validation().with(oracle);

        let traced_reference = rules.tracer.as_ref().and_then(Tracer::reference);
        let mut answering = plain.clone();
        if let Some(traced) = traced_reference {
            answering.judge.reference = Some(traced.clone());
        }
        let expected = match ask(answering, &rules.reach, &candidate) {
            // Some programs only work when they are optimized.
            Err(Error::Fault(fault)) if traced_reference.is_some() && !fault.timed_out => {
                ask(plain.clone(), &rules.reach, &candidate)?
            }
            answer => answer?,
        };
        let traces = match &rules.tracer {
            Some(tracer) => tracer.trace(&candidate, expected.as_ref(), self.solutions)?,
            None => Vec::new(),
        };
        let mut evaluation = plain.evaluate_all_against(candidate, expected, self.solutions)?;
        let fails = |evaluation: &Evaluation| !evaluation.meeting(self.objective).is_empty();
        if traced_reference.is_some() && fails(&evaluation) {
            evaluation = plain.evaluate(evaluation.candidate, self.solutions)?;
        }
        let gave_up = (evaluation.expected.as_ref()).is_some_and(|it| plain.judge.gave_up(it));
        if gave_up && !is_tiny && fails(&evaluation) {
            if rules.may_give_up {
                return Ok(Tried::Skipped(Skip::BeyondReference));
            }
            evaluation.check = Oracle::Reference.into();
        }

        let mut trial = self.trial(&evaluation, observation);
        trial.feedback = Some(Feedback {
            answer: answer_of(&evaluation),
            suspects: trial.hits.iter().map(|hit| hit.solution).collect(),
            candidate: evaluation.candidate,
            traces,
        });
        Ok(Tried::Ran(trial))
    }
}

fn ask(mut evaluator: Evaluator, reach: &Reach, candidate: &Candidate) -> Result<Option<Outcome>> {
    let limits = &mut evaluator.judge.reference_limits;
    limits.time = (limits.time).min(reach.time_for(PATIENCE).unwrap_or(FIRST_PATIENCE));
    let answer = evaluator.answer(candidate)?;
    if let Some(outcome) = &answer {
        reach.note_run(&candidate.case.extent, outcome.time);
    }
    Ok(answer)
}

fn answer_of(evaluation: &Evaluation) -> Bytes {
    let first = evaluation.judgements.first().map(|(_, it)| it);
    match (&evaluation.expected, first) {
        (Some(expected), _) if !expected.output.is_empty() => expected.output.clone(),
        (_, Some(first)) => match &first.transcript {
            Some(transcript) => transcript.clone().into(),
            None => first.outcome.output.clone(),
        },
        _ => Bytes::new(),
    }
}
