//! Where no name tells the reference from the solution, a few runs of each may.

use std::time::Duration;

use super::scale::first_cases;
use super::vet::sanitized;
use crate::judge::Judge;
use crate::model::{Case, Outcome, Result, Verdict, msg, unless_fault};
use crate::problem::{Problem, samples};
use crate::toolchain::Program;

/// Less than this is noise, or the start of an interpreter.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// The two solvers, and a judge that holds them to the same limits.
struct Pair<'a> {
    judge: Judge,
    solution: &'a Program,
    brute: &'a Program,
}

/// Whether the two are better taken the other way round: the solution is much the slower, or only the
/// brute is seen to go wrong, for which the solution would be blamed. Refuses a brute that is a checker.
pub fn review_guessed_reference(problem: &Problem, seed: u64) -> Result<bool> {
    let cases = first_cases(problem, seed)?;
    let (Some(largest), Some(brute), [solution]) = (
        cases.first(),
        &problem.judge.reference,
        &problem.solutions[..],
    ) else {
        return Ok(false);
    };
    let mut judge = problem.judge.clone();
    judge.limits = judge.reference_limits.with_time(judge.limits.time);
    judge.checker = None;
    let pair = Pair {
        judge,
        solution,
        brute,
    };
    let Some([own, brutes]) = pair.run(largest)? else {
        return Ok(false);
    };
    if let Some(file) = brute.output_read_in(&brutes) {
        return Err(msg!("plan.reference_checks", name = brute.name(), file).into());
    }
    if solution.output_read_in(&own).is_some() || crashes(&own) {
        return Ok(false);
    }
    if crashes(&brutes) {
        return Ok(own.termination.is_clean());
    }
    let (faster, slower) = (own.time.min(brutes.time), own.time.max(brutes.time));
    if slower > NOTICEABLE && slower > faster * 2 {
        return Ok(own.time == slower);
    }
    // Where several answers are right, two that differ show nothing.
    if problem.judge.checker.is_some() || problem.judge.interactor.is_some() {
        return Ok(false);
    }
    let quick = if slower > NOTICEABLE {
        &cases[..1]
    } else {
        &cases
    };
    Ok(pair.only_the_brute_fails_a_sample(problem)? || pair.only_the_brute_is_undefined(quick)?)
}

fn crashes(outcome: &Outcome) -> bool {
    Verdict::of(outcome.termination) == Some(Verdict::Re)
}

impl Pair<'_> {
    /// The solution's outcome, then the brute's.
    fn run(&self, case: &Case) -> Result<Option<[Outcome; 2]>> {
        let run = |solver| unless_fault(self.judge.judge(case, None, solver).map(|it| it.outcome));
        Ok(run(self.solution)?.zip(run(self.brute)?).map(Into::into))
    }

    fn only_the_brute_fails_a_sample(&self, problem: &Problem) -> Result<bool> {
        // A damaged sample is reported when the run checks them.
        for sample in samples::find(problem).unwrap_or_default() {
            let is_right = |it: &Outcome| self.judge.comparison.accepts(&sample.answer, &it.output);
            let Some([own, brutes]) = self.run(&sample.input.into())? else {
                continue;
            };
            if !brutes.termination.is_clean() || !is_right(&own) {
                return Ok(false);
            }
            if !is_right(&brutes) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// On the first of `cases` that they answer differently.
    fn only_the_brute_is_undefined(&self, cases: &[Case]) -> Result<bool> {
        for case in cases {
            let Some([own, brutes]) = self.run(case)? else {
                return Ok(false);
            };
            if !own.termination.is_clean() || !brutes.termination.is_clean() {
                return Ok(false);
            }
            if !self.judge.comparison.accepts(&brutes.output, &own.output) {
                let is_undefined = |solver| self.trips_a_sanitizer(solver, case);
                return Ok(is_undefined(self.brute)? && !is_undefined(self.solution)?);
            }
        }
        Ok(false)
    }

    fn trips_a_sanitizer(&self, solver: &Program, case: &Case) -> Result<bool> {
        let Some(sanitized) = sanitized(solver)? else {
            return Ok(false);
        };
        let judgement = unless_fault(self.judge.judge(case, None, &sanitized))?;
        Ok(judgement.is_some_and(|it| crashes(&it.outcome)))
    }
}
