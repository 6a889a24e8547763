//! The failures of earlier runs, tried again before a search.

use super::Casework;
use crate::failure::{Failure, Programs, Recorded, Saved};
use crate::judge::Recheck;
use crate::model::{CaseId, Result, Solver, Start, Validity, msg, unless_fault};
use crate::report::Shown;
use crate::report::summary::Entry;

impl Casework<'_, '_> {
    /// Tries each solution on the failures that were saved for the same programs, the smallest first.
    pub fn retry_saved(&mut self, active: &mut [bool]) -> Result<()> {
        let mut saved = self.store.saved();
        saved.sort_by_key(|(_, failure)| failure.input.len());
        for (path, failure) in saved {
            let mut solutions = self.plan.solutions.iter().enumerate();
            let Some((at, solution)) =
                solutions.find(|(at, it)| active[*at] && self.is_for(&failure, it.as_ref()))
            else {
                continue;
            };
            let judge = &self.plan.judge;
            // A guessed input may have failed for being invalid, and then no fix would ever pass it.
            let (certain, answer) = failure.certain();
            let is_valid = judge.objection(certain, Start::Plain)?.is_none();
            let rechecked = if is_valid {
                unless_fault(judge.recheck(certain, answer, solution.as_ref(), failure.flaky))?
            } else {
                None
            };
            let mut finding = match rechecked {
                Some(Recheck::Fails(finding)) => *finding,
                Some(Recheck::Passes) => {
                    self.results.summary.retried += 1;
                    continue;
                }
                Some(Recheck::ReferenceChanged(_)) | None => {
                    self.results.console.note(&msg!("retry.stale", path));
                    continue;
                }
            };
            if failure.certain_input.is_some()
                && let Some(Recheck::Fails(smaller)) = unless_fault(judge.recheck(
                    &failure.input,
                    answer.and(Some(&failure.expected)),
                    solution.as_ref(),
                    false,
                ))?
            {
                finding = *smaller;
            }
            let is_whole_failure = *finding.case.input == *failure.input;
            finding.validity = if is_whole_failure {
                failure.validity
            } else {
                Validity::Generator
            };
            finding.id = failure
                .seed
                .as_ref()
                .and_then(|seed| seed.parse().ok())
                .zip(failure.case)
                .map(|(seed, index)| CaseId { seed, index });
            self.results.summary.retried += 1;
            active[at] = false;
            if failure.programs.generator != Programs::of(self.plan, solution.as_ref()).generator
                && judge.vouches().is_none()
            {
                self.results.warn(msg!("retry.generator_changed", path));
            }
            if !is_whole_failure {
                self.handle(at, finding, None)?;
            } else if !failure.shrunk && !failure.flaky && self.shrinker.is_some() {
                self.handle(at, finding, Some(Saved::superseding(&path, &failure)))?;
            } else {
                let now = Failure::new(self.plan, solution.as_ref(), &finding);
                let failure = Failure {
                    verdict: now.verdict,
                    actual: now.actual,
                    ending: now.ending,
                    stderr: now.stderr,
                    flaky: now.flaky,
                    ..failure
                };
                self.report(
                    solution.as_ref(),
                    &finding,
                    Entry::new(failure, Some(path), true),
                    Shown::default(),
                )?;
            }
        }
        Ok(())
    }

    fn is_for(&self, failure: &Failure, solution: &dyn Solver) -> bool {
        let (then, now) = (&failure.programs, Programs::of(self.plan, solution));
        let path =
            |program: &Option<Recorded>| program.as_ref().map(|program| program.path.clone());
        // People reuse a folder and its file names for the next problem.
        let same_problem =
            then.generator == now.generator || (then.brute.is_some() && then.brute == now.brute);
        failure.solution_name() == solution.name()
            && failure.problem.as_deref() == self.plan.problem.map(|problem| problem.name())
            && [
                (&then.brute, &now.brute),
                (&then.generator, &now.generator),
                (&then.interactor, &now.interactor),
            ]
            .iter()
            .all(|(then, now)| path(then) == path(now))
            && same_problem
    }
}
