//! A failure is run again, alone and in the trusted way, before anyone is blamed for it.

use std::time::Duration;

use bytes::Bytes;

use super::evaluator::on;
use super::{Candidate, Evaluator, Finding, Oracle};
use crate::exec::{Executable, lower_hard_limits};
use crate::model::{
    Error, Limits, Outcome, Result, Termination, Verdict, msg, unless_fault, verbose,
};

/// How many reruns a wrong answer or a crash has to survive to be called repeatable.
const RERUNS: usize = 3;
/// How often two ways of running must differ before that is put down to the way, and not to chance.
const AUDIT_ROUNDS: usize = 6;
/// How often a failure that was flaky is tried before it is called fixed.
const FLAKY_RERUNS: usize = 30;

/// A busy machine does not make a run take this many times the CPU, and this much more.
const HANG: u32 = 10;
const LEAST_HANG: Duration = Duration::from_millis(80);

/// What became of a saved failure.
pub enum Recheck {
    Fails(Box<Finding>),
    Passes,
    /// With its new answer.
    ReferenceChanged(Bytes),
}

impl Evaluator {
    /// Runs a solution on a saved input. `answer` is what the reference said then.
    pub fn recheck(
        &self,
        candidate: Candidate,
        answer: Option<Bytes>,
        solution: usize,
        flaky: bool,
    ) -> Result<Recheck> {
        let trusted = self.trusted();
        let expected = match (trusted.answer(&candidate)?, answer) {
            // That answer is the solution's own, which a fix may well change.
            (now, _) if matches!(self.check.oracle, Oracle::Alone(..)) => now,
            (Some(now), Some(then))
                if !trusted
                    .judge
                    .same_answer(candidate.input(), &then, &now.output)? =>
            {
                return Ok(Recheck::ReferenceChanged(now.output));
            }
            (None, Some(then)) => Some(Outcome::of_answer(then)),
            (now, _) => now,
        };
        let runs = if flaky { FLAKY_RERUNS } else { 1 };
        for _ in 0..runs {
            let finding =
                trusted.evaluate_against(candidate.clone(), expected.clone(), solution)?;
            if finding.fails() {
                self.check_hard_limits(&finding)?;
                return Ok(Recheck::Fails(Box::new(Finding { flaky, ..finding })));
            }
        }
        Ok(Recheck::Passes)
    }

    /// The failure as the trusted way shows it, or `None` if it came from a busy machine or from
    /// the way that a program was run.
    pub fn confirm(&self, suspect: Finding) -> Result<Option<Finding>> {
        let evaluator = self.with(suspect.check.clone());
        let is_helpers_job = matches!(suspect.check.oracle, Oracle::Reference);
        let confirmed = match evaluator.rerun(suspect) {
            // On a large input, a helper that misbehaves has only reached its own limit.
            Err(Error::Fault(_)) if !is_helpers_job => None,
            confirmed => confirmed?,
        };
        if let Some(finding) = &confirmed {
            self.check_hard_limits(finding)?;
        }
        // Two builds may differ by chance, if the solution draws on the clock.
        let is_chance = |it: &Finding| it.flaky && it.judgement.is_undefined();
        Ok(confirmed.filter(|finding| !is_chance(finding)))
    }

    /// Nothing tells a crash at the machine's limit on memory or time from any other.
    fn check_hard_limits(&self, finding: &Finding) -> Result<()> {
        let limits = Limits {
            output: 0,
            ..self.judge.limits
        };
        if matches!(finding.verdict(), Verdict::Re | Verdict::Mle)
            && let Some(why) = lower_hard_limits(limits, 0).pop()
        {
            let who = self.solutions[finding.solution].title();
            return Err(msg!("machine.crash_not_blamed", who, why).into());
        }
        Ok(())
    }

    fn rerun(&self, suspect: Finding) -> Result<Option<Finding>> {
        let Finding {
            candidate,
            solution,
            ..
        } = &suspect;
        let trusted = self.without_validation().trusted();
        let expected = trusted.answer(candidate)?;
        let has_changed = trusted
            .check_answer(&suspect, expected.as_ref())
            .map_err(on(candidate))?;
        if has_changed
            && !self.audit(candidate, &[*solution])?
            && let Some(reference) = &self.judge.reference
        {
            let fault = Error::fault(msg!("fault.brute_varies", who = reference.title()), &[]);
            return Err(on(candidate)(fault));
        }

        let rerun = || trusted.evaluate_against(candidate.clone(), expected.clone(), *solution);
        let first = rerun()?;
        if first.verdict().is_measured() || suspect.verdict().is_measured() {
            return self.confirm_measured(suspect.clone(), first, rerun);
        }
        if first.verdict() == Verdict::Wa {
            let (case, solver) = (&candidate.case, &trusted.solutions[*solution]);
            (trusted
                .judge
                .check_it_needs_no_answer(case, solver, &first.judgement))
            .map_err(on(candidate))?;
        }
        let mut flaky = !first.fails();
        let mut failed = first.fails().then_some(first);
        for _ in 1..RERUNS {
            let again = rerun()?;
            flaky |= !again.fails();
            if again.fails() && failed.is_none() {
                failed = Some(again);
            }
        }
        if let Some(failed) = failed {
            return Ok(Some(Finding { flaky, ..failed }));
        }
        if has_changed || suspect.judgement.is_undefined() || self.audit(candidate, &[*solution])? {
            return Ok(None);
        }
        Ok(Some(Finding {
            flaky: true,
            ..suspect
        }))
    }

    /// Time and memory are measured, and the measurement that counts is the one taken alone, of which
    /// `first` is the first.
    fn confirm_measured(
        &self,
        suspect: Finding,
        first: Finding,
        rerun: impl Fn() -> Result<Finding>,
    ) -> Result<Option<Finding>> {
        let mut last = first;
        // A virus scanner or a swapping machine can hold up several launches in a row. Two programs
        // that wait for each other are the likelier cause in a dialogue.
        let reruns = if self.judge.interactor.is_some() {
            RERUNS - 1
        } else {
            RERUNS
        };
        for _ in 1..reruns {
            if last.judgement.outcome.termination == Termination::Stalled {
                last = rerun()?;
            }
        }
        if last.fails() {
            return Ok(Some(last));
        }
        let then = &suspect.judgement.outcome;
        // On a busy machine a hang may reach the wall limit first.
        if suspect.verdict() != Verdict::Tle {
            verbose!("log.not_repeated", verdict = suspect.verdict());
            return Ok(None);
        }
        // Once more in the way that it was run, which may be what makes it hang, and which leaves out
        // the start of an interpreter.
        let again =
            self.evaluate_against(suspect.candidate.clone(), last.expected, suspect.solution)?;
        let usual = again
            .judgement
            .outcome
            .time
            .min(last.judgement.outcome.time);
        if then.time <= usual * HANG + LEAST_HANG {
            verbose!("log.not_repeated", verdict = suspect.verdict());
            return Ok(None);
        }
        let executable = &self.solutions[suspect.solution].executable;
        if again.verdict() == Verdict::Tle && executable.takes_a_shortcut() {
            executable.blame_timeout_on_shortcut();
            return Ok(None);
        }
        Ok(Some(Finding {
            flaky: true,
            ..suspect
        }))
    }

    /// Makes sure that the checker accepts `expected`. Says whether it differs from the suspect's
    /// answer.
    fn check_answer(&self, suspect: &Finding, expected: Option<&Outcome>) -> Result<bool> {
        self.judge.check_checker(suspect.input(), expected)?;
        match (suspect.answer(), expected) {
            (Some(old), Some(new)) => {
                Ok(!self.judge.same_answer(suspect.input(), old, &new.output)?)
            }
            _ => Ok(false),
        }
    }

    /// Looks for programs whose fastest way of running changes what comes of `candidate`, by
    /// running one at a time that way. Each falls back. Says whether there were any.
    pub(super) fn audit(&self, candidate: &Candidate, solutions: &[usize]) -> Result<bool> {
        let trusted = self.trusted();
        let Some(expected) = unless_fault(trusted.answer(candidate))? else {
            return Ok(false);
        };
        let mut found = false;
        for (index, suspect) in self.clone().executables().into_iter().enumerate() {
            let trial = |handle: &Executable| {
                let mut evaluator = trusted.clone();
                *evaluator.executables()[index] = handle.clone();
                unless_fault(evaluator.observe(candidate, expected.as_ref(), solutions))
            };
            found |= suspect.audit(AUDIT_ROUNDS, trial)?;
        }
        Ok(found)
    }

    /// Whether the reference gives an answer like `expected`, and the solutions' verdicts.
    fn observe(
        &self,
        candidate: &Candidate,
        expected: Option<&Outcome>,
        solutions: &[usize],
    ) -> Result<(bool, Vec<Verdict>)> {
        let evaluation = self.evaluate(candidate.clone(), solutions)?;
        let agrees = match (expected, &evaluation.expected) {
            (Some(old), Some(new)) => {
                self.judge
                    .same_answer(candidate.input(), &old.output, &new.output)?
            }
            _ => true,
        };
        let verdicts = evaluation
            .judgements
            .iter()
            .map(|(_, judgement)| judgement.verdict);
        Ok((agrees, verdicts.collect()))
    }
}
