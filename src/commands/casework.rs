//! What is done with each failure: save it, shrink it, save it again, explain it. Also the two sources of failures
//! that come before a search: samples, and the failures of earlier runs.

use std::collections::HashSet;

use std::time::Duration;

use super::Results;
use crate::case::{Case, CaseId, Validity};
use crate::error::{Error, Result, unless_fault};
use crate::failure::{Failure, Programs, Recorded, Saved, Store};
use crate::judge::{Finding, Recheck, Verdict};
use crate::message::{Message, msg};
use crate::options::WorkArgs;
use crate::outcome::{Outcome, Solver, Start};
use crate::plan::{Plan, samples};
use crate::report::Shown;
use crate::shrink::{Rank, Shrinker};
use crate::summary::{Entry, Status};
use crate::text;
use crate::workers::Workers;

/// A brute is not meant for large samples, and is not waited for on them.
const BRUTE_ON_SAMPLE: Duration = Duration::from_secs(1);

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
        let shrinker =
            shrink.then(|| Shrinker::new(generator, format, &plan.judge, workers, results.console, args.shrink_time));
        Self {
            plan,
            shrinker,
            store: Store { folder: args.failures.clone() },
            save_test: args.save_test,
            reported: HashSet::new(),
            results,
        }
    }

    /// `earlier` is the file of an earlier run that was stopped before it had shrunk this failure.
    pub fn handle(&mut self, solution: usize, mut finding: Finding, earlier: Option<Saved>) -> Result<()> {
        let solver = self.plan.solutions[solution].as_ref();
        let retried = earlier.is_some();
        self.results.summary.worsen(Status::Failed);
        let mut failure = Failure::new(self.plan, solver, &finding);
        // Saved at once, so that a kill during shrinking loses nothing.
        let mut saved = earlier.map_or_else(|| self.store.save(&failure), Ok);
        let mut shown = Shown::default();
        // A sample's answer is the only one that there is, if there is no reference.
        let can_judge_others = self.plan.judge.reference.is_some() || finding.expected.is_none();
        if let Some(shrinker) = self.shrinker.as_ref().filter(|_| !finding.flaky && can_judge_others) {
            self.results.console.found(solver.name(), &finding);
            let size = Rank::of(&finding.case.input).size;
            let shrunk = shrinker.shrink(finding, solver)?;
            finding = shrunk.best;
            failure = Failure::new(self.plan, solver, &finding).shrunk_from(&failure, shrunk.certain.as_ref());
            shown.shrinking = Some((size, shrunk.evaluations));
            shown.notes = shrunk.notes;
            if let Ok(smaller) = self.store.save(&failure) {
                std::mem::replace(&mut saved, Ok(smaller)).map(Saved::withdraw).ok();
            } else if saved.is_ok() {
                saved = self.store.save(&failure);
            }
        }
        let path = saved
            .map(|saved| saved.path)
            .map_err(|error| self.results.warn(msg!("failure.not_saved", cause = error.message())))
            .ok();
        self.report(solver, &finding, Entry::new(failure, path, retried), shown)
    }

    fn report(&mut self, solver: &dyn Solver, finding: &Finding, entry: Entry, mut shown: Shown) -> Result<()> {
        let Some(failure) = entry.failure.as_deref().filter(|failure| self.reported.insert(failure.identity())) else {
            return Ok(());
        };
        self.results.summary.worsen(Status::Failed);
        // With many solutions the table is what is read, and one build more for each would only delay it.
        if self.plan.solutions.len() == 1 && !entry.retried && self.reported.len() == 1 {
            shown.sanitizer = self.sanitizer_report(solver, finding);
        }
        if self.save_test {
            shown.notes.push(self.add_sample(failure).unwrap_or_else(|error| error.message()));
        }
        if entry.flaky {
            self.results.warn(msg!("caveat.flaky", name = solver.name()));
        }
        self.results.console.failure(self.plan, finding, &entry, &shown);
        self.results.summary.failures.push(entry);
        Ok(())
    }

    /// What the sanitizers say about a C or C++ solution on the input, if anything.
    fn sanitizer_report(&self, solver: &dyn Solver, finding: &Finding) -> Option<Vec<u8>> {
        let program =
            solver.program().filter(|program| program.spec.language.is_some_and(|language| language.is_c_family()))?;
        let wanted = matches!(finding.ruling.verdict, Verdict::Wa | Verdict::Re)
            && self.shrinker.is_some()
            && !self.plan.rules.build.sanitize;
        let builder = self.plan.builder.as_ref().filter(|_| wanted)?;
        let sanitized = self
            .results
            .console
            .while_building(|| builder.build_sanitized(&program.spec, self.plan.rules.limits))
            .ok()?;
        let ruling = self.plan.judge.rule(&finding.case, None, &sanitized, &self.plan.judge.terms.plain()).ok()?;
        (ruling.verdict == Verdict::Re).then_some(ruling.outcome.stderr)
    }

    fn add_sample(&self, failure: &Failure) -> Result<Message> {
        let (input, Some(answer)) = failure.certain() else { return Ok(msg!("samples.no_answer")) };
        Ok(samples::add(self.plan, input, answer)?
            .map_or(msg!("samples.already_there"), |path| msg!("samples.added", path)))
    }

    /// A wrong brute is a common way to lose an hour.
    pub fn check_samples(&mut self, in_play: &mut [bool]) -> Result<()> {
        let (plan, judge) = (self.plan, &self.plan.judge);
        if plan.builder.is_none() || judge.interactor.is_some() {
            return Ok(());
        }
        for sample in samples::find(plan)? {
            let (name, case) = (&sample.name, Case::from(sample.input));
            if let Some(why) = plan.problem.and_then(|problem| problem.objection(&case.input)) {
                self.results.warn(msg!("samples.skipped", name, why));
                continue;
            }
            let mut terms = judge.terms.plain();
            if let Some(brute) = judge.reference.as_deref() {
                terms.solution = terms.reference.with_time(BRUTE_ON_SAMPLE.min(terms.reference.time));
                let ruling = judge.rule(&case, Some(&sample.answer), brute, &terms)?;
                if ruling.verdict == Verdict::Wa {
                    let [expected, actual] = [&sample.answer, &ruling.outcome.output]
                        .map(|answer| text::clip(&text::visible(answer.trim_ascii()), 200));
                    let what = msg!("samples.brute_wrong", brute = brute.name(), name, expected, actual);
                    return Err(Error::fault(what, &ruling.outcome.stderr).on_case(None, Some(&case.input)));
                } else if ruling.verdict != Verdict::Ac {
                    self.results.warn(msg!(
                        "samples.brute_unchecked",
                        name,
                        how = ruling.outcome.end.describe(&terms.solution)
                    ));
                }
            }
            for (at, solution) in plan.solutions.iter().enumerate().filter(|&(at, _)| in_play[at]).collect::<Vec<_>>() {
                let ruling = judge.rule(&case, Some(&sample.answer), solution.as_ref(), &judge.terms.plain())?;
                if ruling.verdict != Verdict::Ac {
                    in_play[at] = false;
                    self.results.console.note(&msg!("samples.solution_fails", solution = solution.name(), name));
                    let expected = Some(Outcome { output: sample.answer.clone(), ..Outcome::default() });
                    self.handle(
                        at,
                        Finding {
                            id: None,
                            case: case.clone(),
                            validity: Validity::Given,
                            expected,
                            ruling,
                            flaky: false,
                        },
                        None,
                    )?;
                }
            }
            self.results.summary.samples += 1;
        }
        Ok(())
    }

    /// Tries each solution on the failures that were saved for the same programs, the smallest first.
    pub fn retry_saved(&mut self, in_play: &mut [bool]) -> Result<()> {
        let mut saved = self.store.saved();
        saved.sort_by_key(|(_, failure)| failure.input.len());
        for (path, failure) in saved {
            let mut solutions = self.plan.solutions.iter().enumerate();
            let Some((at, solution)) = solutions.find(|(at, it)| in_play[*at] && self.is_for(&failure, it.as_ref()))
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
            finding.validity = if is_whole_failure { failure.validity } else { Validity::Generator };
            finding.id = failure
                .seed
                .as_ref()
                .and_then(|seed| seed.parse().ok())
                .zip(failure.case)
                .map(|(seed, index)| CaseId { seed, index });
            self.results.summary.retried += 1;
            in_play[at] = false;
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
                self.report(solution.as_ref(), &finding, Entry::new(failure, Some(path), true), Shown::default())?;
            }
        }
        Ok(())
    }

    fn is_for(&self, failure: &Failure, solution: &dyn Solver) -> bool {
        let (then, now) = (&failure.programs, Programs::of(self.plan, solution));
        let path = |program: &Option<Recorded>| program.as_ref().map(|program| program.path.clone());
        // People reuse a folder and its file names for the next problem.
        let same_problem = then.generator == now.generator || (then.brute.is_some() && then.brute == now.brute);
        failure.solution_name() == solution.name()
            && failure.problem.as_deref() == self.plan.problem.map(|problem| problem.name())
            && [(&then.brute, &now.brute), (&then.generator, &now.generator), (&then.interactor, &now.interactor)]
                .iter()
                .all(|(then, now)| path(then) == path(now))
            && same_problem
    }
}
