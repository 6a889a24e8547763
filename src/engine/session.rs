//! One run on one problem: its phases, and what is done with each failure that they find.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::doubt::Doubts;
use super::objective::StillFails;
use super::phases::{Enumerated, Schedule};
use super::rare::{Rare, Tracer};
use super::reach::Reach;
use super::shrink::{Shrinker, size_of_input};
use super::stats::Stats;
use super::trial::Unanswered;
use super::{
    Budget, Counterexample, Covered, Crosscheck, Evaluator, Event, Explanation, Finding, Listener,
    Oracle, PastFailure, ShrinkState, ShrinkStats, Test, phases, sanity,
};
use crate::exec::Workers;
use crate::format::Format;
use crate::model::{Error, PhaseName, Result, Validity, Verdict, msg, unless_fault};
use crate::problem::Problem;

pub struct RunConfig {
    pub budget: Budget,
    pub phases: Vec<PhaseName>,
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
    pub coverage: Vec<Covered>,
    /// By solution.
    pub lines_never_run: BTreeMap<usize, Vec<u32>>,
    pub crosscheck: Crosscheck,
    /// The solutions that have no failure.
    pub passed: Vec<usize>,
    /// Those whose failure only a second build shows.
    pub undefined: Vec<usize>,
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
    /// By solution.
    pub(super) has_failed: Vec<bool>,
    /// By solution, the places where an overflow has done no harm.
    pub(super) harmless: Vec<BTreeSet<String>>,
    pub(super) reach: Arc<Reach>,
    /// Found out before the first large case.
    pub(super) unanswered: Option<Unanswered>,
    pub(super) doubts: Doubts,
    pub(super) enumerated: Option<Enumerated>,
    pub(super) rare: Rare<'a>,
    /// When the run is to end, on the clock.
    pub(super) end: Option<Duration>,
    /// What the clock has counted besides searching.
    pub(super) time_aside: Duration,
    /// Whether the sanitizers found nothing in the oracle that was vetted last.
    pub(super) oracle_ran_clean: bool,
    pub(super) has_doubted_the_reference: bool,
    pub(super) has_excused_a_fault: bool,
    /// Counterexamples so far.
    pub(super) failures: usize,
    /// For each solution, its first counterexample that is not flaky.
    tests: Vec<Option<Test>>,
    flaky: Vec<usize>,
    undefined: Vec<usize>,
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
            has_failed: vec![false; solutions],
            harmless: vec![BTreeSet::new(); solutions],
            reach: Arc::default(),
            unanswered: None,
            doubts: Doubts::default(),
            enumerated: None,
            rare: Rare::default(),
            end: None,
            time_aside: Duration::ZERO,
            oracle_ran_clean: false,
            has_doubted_the_reference: false,
            has_excused_a_fault: false,
            failures: 0,
            tests: vec![None; solutions],
            flaky: Vec::new(),
            undefined: Vec::new(),
            shrinker: Shrinker::new(problem, workers),
            listener,
        }
    }

    pub fn run(mut self) -> Conclusion {
        let schedule = Schedule::new(self.problem, self.config);
        self.emit(Event::Started {
            budget: schedule.budget(),
            jobs: self.workers.jobs(),
            phases: schedule.names(),
        });
        let mut crosscheck = Crosscheck::default();
        let result = self.run_to_the_end(&schedule, &mut crosscheck);
        self.choose_active(false);
        self.tell_of_demotions();
        let conclusion = Conclusion {
            coverage: Schedule::coverage(&self),
            lines_never_run: (self.rare.tracer().map(Tracer::lines_never_run)).unwrap_or_default(),
            stats: self.stats,
            crosscheck,
            passed: self.active,
            undefined: self.undefined,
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

    fn run_to_the_end(&mut self, schedule: &Schedule, crosscheck: &mut Crosscheck) -> Result<()> {
        if self.problem.solutions.is_empty() {
            return Ok(());
        }
        phases::run_steps(self, &phases::BEFORE)?;
        schedule.run(self)?;
        self.choose_active(false);
        phases::run_steps(self, &phases::AFTER)?;
        *crosscheck = Crosscheck::new(&self.evaluator, &self.tests, self.workers)?;
        self.check_agreement()?;
        if self.has_failed.contains(&false) {
            sanity::review_pass(self)?;
        }
        Ok(())
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.listener.on(event);
    }

    pub(super) fn tell_of_demotions(&mut self) {
        for executable in self.evaluator.executables() {
            if let Some(news) = executable.take_news() {
                self.listener.on(Event::Warning(news));
            }
        }
    }

    pub(super) fn format(&self) -> Option<&Format> {
        Some(&self.problem.format.as_ref()?.format)
    }

    /// All the solutions, or those that have not failed.
    pub(super) fn choose_active(&mut self, all: bool) {
        let solutions = 0..self.has_failed.len();
        self.active = solutions
            .filter(|&it| all || !self.has_failed[it])
            .collect();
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
        explanation.notes.extend(self.note_on(&counterexample));
        (explanation.notes).extend(self.note_on_steering(&counterexample));
        (explanation.notes).extend(self.notes_on_setup(&counterexample));

        let solution = counterexample.best.solution;
        self.failures += 1;
        self.has_failed[solution] = true;
        if counterexample.best.judgement.is_undefined() {
            self.undefined.push(solution);
        } else if !counterexample.best.flaky {
            self.tests[solution].get_or_insert_with(|| counterexample.test());
        } else if !self.flaky.contains(&solution) {
            self.flaky.push(solution);
            let name = self.problem.solutions[solution].name();
            self.emit(Event::Warning(match counterexample.best.verdict() {
                Verdict::Tle => msg!("caveat.flaky_hang", name),
                _ => msg!("caveat.flaky", name),
            }));
        }
        self.emit(Event::Failure(&counterexample, explanation));
        Ok(())
    }

    fn can_shrink(&self, counterexample: &Counterexample) -> bool {
        let Counterexample { best, state, .. } = counterexample;
        // With no oracle, a sample's or a saved answer is the only one that there is.
        let has_oracle = match best.check.oracle {
            Oracle::Reference | Oracle::Stretched => self.problem.judge.reference.is_some(),
            Oracle::Peer(_) | Oracle::Alone(..) => true,
            Oracle::Nobody => false,
        };
        let can_judge_others = has_oracle || best.expected.is_none();
        can_judge_others && !best.flaky && !matches!(state, ShrinkState::Finished)
    }

    fn shrink(
        &mut self,
        counterexample: &mut Counterexample,
        certain: Option<Finding>,
        time: Duration,
    ) -> Result<Explanation> {
        let before = counterexample.best.candidate.case.input.clone();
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
        // One that was found on a guess has nothing certain to go with it.
        let is_guess = |finding: &Finding| finding.candidate.validity == Validity::Inferred;
        if is_guess(&counterexample.best) && !is_guess(&shrunk.certain) {
            let certain = self.first_confirmed(vec![shrunk.certain], &certain)?;
            counterexample.certain = Some(Test::of(&certain));
        }
        let mut guesses = Vec::from_iter(counterexample.guess.take());
        if let Some(guess) = shrunk.guess {
            guesses.push(Test::of(
                &self.first_confirmed(vec![guess], &counterexample.best)?,
            ));
        }
        guesses.retain(|it| size_of_input(&it.input) < size_of_input(counterexample.best.input()));
        counterexample.guess = guesses
            .into_iter()
            .min_by_key(|it| size_of_input(&it.input));
        counterexample.state = shrunk.state;
        Ok(Explanation {
            shrinking: Some(ShrinkStats {
                from_size: size_of_input(&before),
                has_changed: counterexample.best.input() != before,
                evaluations: shrunk.evaluations,
            }),
            notes: shrunk.notes,
            why_stopped: shrunk.why_stopped,
            sanitizer: None,
        })
    }

    /// The first of `findings` that fails in the trusted way too, or else `start`, which is known
    /// to.
    fn first_confirmed(&mut self, findings: Vec<Finding>, start: &Finding) -> Result<Finding> {
        for finding in findings {
            if finding.input() == start.input() {
                break;
            }
            let confirmed = match unless_fault(self.confirm_shrunk(finding.clone())) {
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
}
