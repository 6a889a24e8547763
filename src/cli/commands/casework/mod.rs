//! What is done with each failure: save it, shrink it, save it again, explain it.

mod retry;
mod samples;

use std::collections::HashSet;

use super::Results;
use crate::cli::options::WorkArgs;
use crate::engine::shrink::{Rank, Shrinker};
use crate::exec::Workers;
use crate::failure::{Failure, Saved, Store};
use crate::judge::{Finding, Verdict};
use crate::model::{Result, Solver, msg};
use crate::problem::Plan;
use crate::report::Shown;
use crate::report::summary::{Entry, Status};

pub struct Casework<'a, 'c> {
    plan: &'a Plan,
    /// `None` with `--no-shrink`.
    shrinker: Option<Shrinker<'a>>,
    store: Store,
    save_test: bool,
    /// The identities of the failures reported so far.
    reported: HashSet<String>,
    pub results: &'a mut Results<'c>,
}

impl<'a, 'c> Casework<'a, 'c> {
    pub fn new(
        plan: &'a Plan,
        workers: &'a Workers,
        args: &WorkArgs,
        shrink: bool,
        results: &'a mut Results<'c>,
    ) -> Self {
        let (generator, format) = (plan.generator.as_deref(), plan.format.as_ref());
        let shrinker = shrink.then(|| {
            Shrinker::new(
                generator,
                format,
                &plan.judge,
                workers,
                results.console,
                args.shrink_time,
            )
        });
        Self {
            plan,
            shrinker,
            store: Store {
                folder: args.failures.clone(),
            },
            save_test: args.save_test,
            reported: HashSet::new(),
            results,
        }
    }

    /// `earlier` is the file of an earlier run that was stopped before it had shrunk this failure.
    pub fn handle(
        &mut self,
        solution: usize,
        mut finding: Finding,
        earlier: Option<Saved>,
    ) -> Result<()> {
        let solver = self.plan.solutions[solution].as_ref();
        let retried = earlier.is_some();
        self.results.summary.worsen(Status::Failed);
        let mut failure = Failure::new(self.plan, solver, &finding);
        // Saved at once, so that a kill during shrinking loses nothing.
        let mut saved = earlier.map_or_else(|| self.store.save(&failure), Ok);
        let mut shown = Shown::default();
        // A sample's answer is the only one that there is, if there is no reference.
        let can_judge_others = self.plan.judge.reference.is_some() || finding.expected.is_none();
        if let Some(shrinker) = self
            .shrinker
            .as_ref()
            .filter(|_| !finding.flaky && can_judge_others)
        {
            self.results.console.found(solver.name(), &finding);
            let size = Rank::of(&finding.case.input).size;
            let shrunk = shrinker.shrink(finding, solver)?;
            finding = shrunk.best;
            failure = Failure::new(self.plan, solver, &finding)
                .shrunk_from(&failure, shrunk.certain.as_ref());
            shown.shrinking = Some((size, shrunk.evaluations));
            shown.notes = shrunk.notes;
            if let Ok(smaller) = self.store.save(&failure) {
                std::mem::replace(&mut saved, Ok(smaller))
                    .map(Saved::withdraw)
                    .ok();
            } else if saved.is_ok() {
                saved = self.store.save(&failure);
            }
        }
        let path = saved
            .map(|saved| saved.path)
            .map_err(|error| {
                self.results
                    .warn(msg!("failure.not_saved", cause = error.message()))
            })
            .ok();
        self.report(solver, &finding, Entry::new(failure, path, retried), shown)
    }

    fn report(
        &mut self,
        solver: &dyn Solver,
        finding: &Finding,
        entry: Entry,
        mut shown: Shown,
    ) -> Result<()> {
        let Some(failure) = entry
            .failure
            .as_deref()
            .filter(|failure| self.reported.insert(failure.identity()))
        else {
            return Ok(());
        };
        self.results.summary.worsen(Status::Failed);
        // With many solutions the table is what is read, and one build more for each would only delay it.
        if self.plan.solutions.len() == 1 && !entry.retried && self.reported.len() == 1 {
            shown.sanitizer = self.sanitizer_report(solver, finding);
        }
        if self.save_test {
            shown.notes.push(
                self.add_sample(failure)
                    .unwrap_or_else(|error| error.message()),
            );
        }
        if entry.flaky {
            self.results
                .warn(msg!("caveat.flaky", name = solver.name()));
        }
        self.results
            .console
            .failure(self.plan, finding, &entry, &shown);
        self.results.summary.failures.push(entry);
        Ok(())
    }

    /// What the sanitizers say about a C or C++ solution on the input, if anything.
    fn sanitizer_report(&self, solver: &dyn Solver, finding: &Finding) -> Option<Vec<u8>> {
        let program = solver.program().filter(|program| {
            program
                .spec
                .language
                .is_some_and(|language| language.is_c_family())
        })?;
        let wanted = matches!(finding.judgement.verdict, Verdict::Wa | Verdict::Re)
            && self.shrinker.is_some()
            && !self.plan.rules.build.sanitize;
        let builder = self.plan.builder.as_ref().filter(|_| wanted)?;
        let sanitized = self
            .results
            .console
            .while_building(|| builder.build_sanitized(&program.spec, self.plan.rules.limits))
            .ok()?;
        let judgement = self
            .plan
            .judge
            .rule(
                &finding.case,
                None,
                &sanitized,
                &self.plan.judge.terms.plain(),
            )
            .ok()?;
        (judgement.verdict == Verdict::Re).then_some(judgement.outcome.stderr)
    }
}
