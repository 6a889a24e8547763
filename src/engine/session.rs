//! One run on one problem: its phases, and what is done with each failure that they find.

use std::time::Duration;

use super::objective::StillFails;
use super::shrink::{Shrinker, size_of_input};
use super::stats::Stats;
use super::{
    Budget, Counterexample, Crosscheck, Evaluator, Event, Explanation, Finding, Listener,
    PastFailure, ShrinkState, ShrinkStats, Test, phases, sanity,
};
use crate::exec::Workers;
use crate::model::{Error, Result, Validity, Verdict, msg, unless_fault};
use crate::problem::Problem;
use crate::toolchain::Variant;

pub struct RunConfig {
    pub budget: Budget,
    pub keep_going: bool,
    pub checks_samples: bool,
    /// For each failure. `None` if they are not to be shrunk.
    pub shrink_time: Option<Duration>,
    /// To be tried first, in this order.
    pub past: Vec<PastFailure>,
}

/// What a run came to.
pub struct Conclusion {
    pub stats: Stats,
    pub crosscheck: Crosscheck,
    /// The solutions that have a flaky failure.
    pub flaky: Vec<usize>,
    /// An error if it did not end properly, so that no solution has passed it.
    pub result: Result<()>,
}

pub struct Session<'a> {
    pub(super) problem: &'a Problem,
    pub(super) config: &'a RunConfig,
    pub(super) workers: &'a Workers,
    pub(super) evaluator: Evaluator,
    pub(super) stats: Stats,
    /// The solutions that are still being tested, by their indices.
    pub(super) active: Vec<usize>,
    /// The part of the search's time that went into confirming and shrinking.
    pub(super) time_on_failures: Duration,
    pub(super) has_excused_a_fault: bool,
    /// Counterexamples so far.
    pub(super) failures: usize,
    /// For each solution, its first counterexample that is not flaky.
    tests: Vec<Option<Test>>,
    flaky: Vec<usize>,
    shrinker: Shrinker<'a>,
    listener: &'a mut dyn Listener,
}

impl<'a> Session<'a> {
    pub fn new(
        problem: &'a Problem,
        config: &'a RunConfig,
        workers: &'a Workers,
        listener: &'a mut dyn Listener,
    ) -> Self {
        let solutions = problem.solutions.len();
        Self {
            problem,
            config,
            workers,
            evaluator: Evaluator::new(problem),
            stats: Stats::new(solutions),
            active: (0..solutions).collect(),
            time_on_failures: Duration::ZERO,
            has_excused_a_fault: false,
            failures: 0,
            tests: vec![None; solutions],
            flaky: Vec::new(),
            shrinker: Shrinker::new(problem, workers),
            listener,
        }
    }

    pub fn run(mut self) -> Conclusion {
        self.emit(Event::Started {
            budget: self.config.budget,
            jobs: self.workers.jobs(),
        });
        let mut crosscheck = Crosscheck::default();
        let result = self.run_to_the_end(&mut crosscheck);
        let conclusion = Conclusion {
            stats: self.stats,
            crosscheck,
            flaky: self.flaky,
            result,
        };
        self.listener.on(Event::Finished(&conclusion));
        if matches!(&conclusion.result, Err(Error::Fault(fault)) if fault.timed_out)
            && let Some(advice) = sanity::advice_for_slow_brute(self.problem)
        {
            self.listener.on(Event::Warning(advice));
        }
        conclusion
    }

    fn run_to_the_end(&mut self, crosscheck: &mut Crosscheck) -> Result<()> {
        if self.problem.solutions.is_empty() {
            return Ok(());
        }
        phases::run_all(self)?;
        *crosscheck = Crosscheck::new(&self.evaluator, &self.tests, self.workers)?;
        let has_failed =
            |solution: usize| self.tests[solution].is_some() || self.flaky.contains(&solution);
        if !(0..self.tests.len()).all(has_failed) {
            sanity::review_pass(self)?;
        }
        Ok(())
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.listener.on(event);
    }

    pub(super) fn deactivate(&mut self, solution: usize) {
        self.active.retain(|&active| active != solution);
    }

    /// Deals with a confirmed failure on an input that was given. If an earlier run was stopped
    /// while shrinking that input, it goes on from there.
    pub fn handle_given(&mut self, finding: Finding) -> Result<()> {
        if phases::resume(self, &finding)? {
            return Ok(());
        }
        self.handle(Counterexample::new(finding), None)
    }

    /// Shrinks a confirmed failure if it needs that, explains it, and hands it over. `certain` is
    /// how its certain input fails now, if its best one rests on a guess.
    pub(super) fn handle(
        &mut self,
        mut counterexample: Counterexample,
        certain: Option<Finding>,
    ) -> Result<()> {
        let mut explanation = Explanation::default();
        if let Some(time) = self.config.shrink_time
            && self.can_shrink(&counterexample)
        {
            self.emit(Event::Provisional(&counterexample));
            if let Some(path) = &counterexample.saved_as {
                self.emit(Event::Note(msg!("retry.resuming", path)));
            }
            self.emit(Event::ShrinkStarted(&counterexample));
            explanation = self.shrink(&mut counterexample, certain, time)?;
        }
        // With many solutions the table is what is read, and one build more for each would only
        // delay it.
        if self.problem.solutions.len() == 1
            && self.failures == 0
            && counterexample.saved_as.is_none()
        {
            explanation.sanitizer = self.sanitizer_report(&counterexample);
        }

        let solution = counterexample.best.solution;
        self.failures += 1;
        if !counterexample.best.flaky {
            self.tests[solution].get_or_insert_with(|| counterexample.test());
        } else if !self.flaky.contains(&solution) {
            self.flaky.push(solution);
            let name = self.problem.solutions[solution].name();
            self.emit(Event::Warning(msg!("caveat.flaky", name)));
        }
        self.emit(Event::Failure(&counterexample, explanation));
        Ok(())
    }

    fn can_shrink(&self, counterexample: &Counterexample) -> bool {
        let Counterexample { best, state, .. } = counterexample;
        // With no reference, a sample's answer is the only one that there is.
        let can_judge_others = self.problem.judge.reference.is_some() || best.expected.is_none();
        can_judge_others && !best.flaky && !matches!(state, ShrinkState::Finished)
    }

    fn shrink(
        &mut self,
        counterexample: &mut Counterexample,
        certain: Option<Finding>,
        time: Duration,
    ) -> Result<Explanation> {
        let size = size_of_input(counterexample.best.input());
        let certain = certain.unwrap_or_else(|| counterexample.best.clone());
        let objective = StillFails::like(&counterexample.best);
        let shrunk = self.shrinker.shrink(
            counterexample,
            certain.clone(),
            &objective,
            time,
            self.listener,
        );

        let mut candidates = shrunk.history;
        candidates.push(shrunk.certain.clone());
        counterexample.best = self.first_confirmed(candidates, &counterexample.best)?;
        counterexample.certain = None;
        if counterexample.best.candidate.validity == Validity::Inferred {
            let certain = self.first_confirmed(vec![shrunk.certain], &certain)?;
            counterexample.certain = Some(Test::of(&certain));
        }
        counterexample.state = shrunk.state;
        Ok(Explanation {
            shrinking: Some(ShrinkStats {
                from_size: size,
                evaluations: shrunk.evaluations,
            }),
            notes: shrunk.notes,
            why_stopped: shrunk.why_stopped,
            sanitizer: None,
        })
    }

    /// The first of `findings` that fails in the trusted way too, or else `start`, which is known
    /// to.
    fn first_confirmed(&self, findings: Vec<Finding>, start: &Finding) -> Result<Finding> {
        for finding in findings {
            if finding.input() == start.input() {
                break;
            }
            let confirmed = match unless_fault(self.evaluator.confirm(finding.clone())) {
                Err(Error::Interrupted) => return Ok(finding),
                result => result?.flatten(),
            };
            if let Some(confirmed) = confirmed
                && !confirmed.flaky
            {
                return Ok(confirmed);
            }
        }
        Ok(start.clone())
    }

    /// What the sanitizers say about the solution on this input, if its language has them.
    fn sanitizer_report(&mut self, counterexample: &Counterexample) -> Option<Vec<u8>> {
        let finding = &counterexample.best;
        let is_wanted = matches!(finding.verdict(), Verdict::Wa | Verdict::Re)
            && self.config.shrink_time.is_some()
            && !self.problem.settings.building.sanitize;
        if !is_wanted {
            return None;
        }
        self.emit(Event::Provisional(counterexample));
        self.emit(Event::Building);
        let solution = &self.problem.solutions[finding.solution];
        let sanitized = solution.variant(Variant::Sanitized).ok()??;
        let evaluator = self.evaluator.testing_only(sanitized).trusted();
        let rerun = evaluator
            .evaluate_against(finding.candidate.clone(), None, 0)
            .ok()?;
        (rerun.verdict() == Verdict::Re).then_some(rerun.judgement.outcome.stderr)
    }
}
