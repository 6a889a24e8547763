//! Takes the engine's events: shows them, has the failures saved, and fills in the results.

use std::collections::BTreeMap;

use super::results::{Counts, Entry, PhaseRow, Row, SlowestInput, Status};
use super::{Reporter, expect};
use crate::engine::{
    Conclusion, Counterexample, Covered, Event, Explanation, Listener, Slowest, Stats, Test,
};
use crate::failure::Recorder;
use crate::model::{Lang, Message, Verdict, msg};
use crate::problem::{Problem, samples};
use crate::toolchain::command_line;

pub struct RunListener<'a, 'c> {
    problem: &'a Problem,
    reporter: &'a mut Reporter<'c>,
    recorder: Recorder<'a>,
}

impl Listener for RunListener<'_, '_> {
    fn on(&mut self, event: Event) {
        let (problem, console) = (self.problem, self.reporter.console);
        match event {
            Event::Started {
                budget,
                jobs,
                phases,
            } => console.start(problem, budget, jobs, &phases),
            Event::Phase(phase) => console.meter.begin_phase(phase),
            Event::Note(note) => console.note(&note),
            Event::Warning(warning) => self.reporter.warn(&warning),
            Event::Searched { cases } => console.meter.searching(cases),
            Event::Building => console.meter.building(),
            Event::Vetting => console.meter.waiting(msg!("run.vetting")),
            Event::Provisional(counterexample) => {
                self.reporter.results.worsen(Status::Failed);
                self.recorder.save_provisionally(counterexample);
            }
            Event::ShrinkStarted(counterexample) => {
                let best = &counterexample.best;
                let solution = problem.solutions[best.solution].name();
                console.meter.begin_shrinking(msg!(
                    "run.shrinking",
                    solution,
                    verdict = best.verdict()
                ));
            }
            Event::Shrinking { best, evaluations } => {
                console.meter.shrinking(best.size, evaluations)
            }
            Event::Failure(counterexample, explanation) => {
                self.on_failure(counterexample, explanation)
            }
            Event::Finished(conclusion) => self.on_finished(conclusion),
        }
    }
}

impl<'a, 'c> RunListener<'a, 'c> {
    pub fn new(problem: &'a Problem, reporter: &'a mut Reporter<'c>) -> Self {
        Self {
            problem,
            reporter,
            recorder: Recorder::new(problem),
        }
    }

    fn on_failure(&mut self, counterexample: &Counterexample, mut explanation: Explanation) {
        let console = self.reporter.console;
        console.meter.hide();
        let Some((failure, path)) = self.recorder.save(counterexample) else {
            return;
        };
        if let Err(error) = &path {
            self.reporter
                .warn(&msg!("failure.not_saved", cause = error.message()));
        }

        if self.problem.settings.work.save_test {
            explanation
                .notes
                .push(self.add_sample(counterexample.test()));
        }
        let entry = Entry {
            failure,
            path: path.ok(),
            retried: counterexample.saved_as.is_some(),
        };
        console.failure(self.problem, counterexample, &entry, &explanation);
        self.reporter.results.worsen(Status::Failed);
        self.reporter.results.failures.push(entry);
    }

    /// Says what came of it.
    fn add_sample(&self, test: Test) -> Message {
        let Some(answer) = test.answer else {
            return msg!("samples.no_answer");
        };
        match samples::add(self.problem, &test.input, &answer) {
            Ok(Some(path)) => msg!("samples.added", path),
            Ok(None) => msg!("samples.already_there"),
            Err(error) => error.message(),
        }
    }

    fn on_finished(&mut self, conclusion: &Conclusion) {
        let rows = self.rows(conclusion);
        let Reporter { console, results } = self.reporter;
        results.solutions = rows;
        results.counts = counts(&conclusion.stats);
        if let Some(stored) = &self.problem.stored {
            results.counts.samples = stored.count as u64;
        }
        let mut surprises = Vec::new();
        if self.problem.settings.search.expect {
            surprises = expect::apply(self.problem, results);
        }
        match &conclusion.result {
            Err(error) => results.worsen(Status::after(error)),
            Ok(()) if conclusion.passed.is_empty() => {}
            Ok(()) => results.phases = conclusion.coverage.iter().map(phase_row).collect(),
        }
        console.meter.hide();
        console.summary(results, &surprises);
    }

    fn rows(&self, conclusion: &Conclusion) -> Vec<Row> {
        let named = |name: &str| Row {
            name: name.to_owned(),
            problem: self.problem.builtin_name().map(str::to_owned),
            ..Row::default()
        };
        let groups = conclusion.crosscheck.groups();
        let mut rows = Vec::new();
        for (index, solution) in self.problem.solutions.iter().enumerate() {
            let (row, cost) = (named(solution.name()), &conclusion.stats.costs[index]);
            let verdict = match self.reporter.results.failures_of(&row).next() {
                Some(entry) => Some(entry.failure.verdict),
                // A solution has not passed a run that did not end properly.
                None if cost.cases > 0 && conclusion.result.is_ok() => Some(Verdict::Ac),
                None => None,
            };
            rows.push(Row {
                verdict,
                cases: cost.cases,
                slowest_ms: cost.slowest.as_secs_f64() * 1e3,
                peak_memory_bytes: cost.peak_memory,
                slowest_input: match (verdict, &cost.slowest_input) {
                    (Some(Verdict::Ac), Some(slowest)) => Some(self.slowest_input(slowest)),
                    _ => None,
                },
                lines_never_run: match (verdict, conclusion.lines_never_run.get(&index)) {
                    (Some(Verdict::Ac), Some(lines)) => lines.clone(),
                    _ => Vec::new(),
                },
                group: groups.get(&index).copied(),
                ..row
            });
        }
        for (name, verdict) in self.problem.stored.iter().flat_map(|it| &it.over_a_limit) {
            rows.push(Row {
                verdict: Some(*verdict),
                expected: Some(self.problem.expectation(name).label().render(Lang::En)),
                ..named(name)
            });
        }
        for (name, why) in &self.problem.unbuilt {
            rows.push(Row {
                error: Some(why.render(Lang::En)),
                ..named(name)
            });
        }
        rows
    }

    fn slowest_input(&self, slowest: &Slowest) -> SlowestInput {
        let recipe = slowest.recipe.to_string();
        let format = self.problem.format_name.as_deref().unwrap_or_default();
        let mut words = ["duipai", "gen", "--format", format, "--recipe", &recipe]
            .map(String::from)
            .to_vec();
        if let Some(most) = self.problem.settings.inputs.max_value {
            words.push(format!("--max-value={most}"));
        }
        SlowestInput {
            about: if self.problem.settings.building.sanitize {
                msg!("covered.sanitized", input = slowest.about)
            } else {
                slowest.about.clone()
            },
            ms: slowest.time.as_secs_f64() * 1e3,
            limit_ms: self.problem.judge.limits.time.as_secs_f64() * 1e3,
            command: command_line(&words),
            recipe,
        }
    }
}

fn phase_row(covered: &Covered) -> PhaseRow {
    PhaseRow {
        name: covered.phase,
        cases: covered.cases,
        seconds: covered.time.as_secs_f64(),
        summary: covered.summary.clone(),
    }
}

fn counts(stats: &Stats) -> Counts {
    let owned = |counts: &BTreeMap<&str, u64>| {
        counts
            .iter()
            .map(|(&name, &count)| (name.to_owned(), count))
            .collect()
    };
    // An estimate may come out above what is possible.
    let distinct_inputs = stats.inputs.count().min(stats.judged());
    Counts {
        cases: stats.cases,
        distinct_inputs,
        distinct_exact: stats.inputs.is_exact(),
        distinct_answers: stats.answers.count().min(distinct_inputs),
        repeats: stats.repeats,
        retried: stats.retried,
        dropped: stats.dropped(),
        samples: stats.samples,
        audited: stats.audited,
        seconds: stats.time.as_secs_f64(),
        shapes: owned(&stats.shapes),
        oracles: owned(&stats.oracles),
    }
}
