//! `duipai replay`: saved failures, run again from their stored inputs.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::{Candidate, Counterexample, Evaluator, Explanation, Finding, Recheck, Test};
use crate::exec::Workers;
use crate::failure::{self, Failure, Recorded};
use crate::model::{Error, Limits, Message, Result, Verdict, interrupt, msg};
use crate::problem::package::Package;
use crate::problem::{Problem, Roles, Settings, builtin};
use crate::report::{Entry, Replay, Replayed, Reporter, Row, Status};
use crate::text;
use crate::toolchain::Language;

/// So many files, or so many bytes of input, are held in memory and run side by side.
const BATCH: usize = 64;
const BATCH_BYTES: usize = 16 << 20;
const KEPT_PROBLEMS: usize = 4;

struct Replayer<'a, 'c> {
    settings: &'a Settings,
    /// What `duipai.toml` says.
    file: &'a Settings,
    /// The one in the current folder.
    package: Option<Package>,
    workers: &'a Workers,
    /// Whether a failure is shown in full, or only named.
    in_full: bool,
    /// The latest, which the next file most likely shares.
    problems: VecDeque<(Roles, Arc<Problem>)>,
    reporter: &'a mut Reporter<'c>,
}

/// A failure file, with its programs built.
struct Opened {
    failure: Failure,
    problem: Arc<Problem>,
}

impl Opened {
    fn recheck(&self) -> Result<Recheck> {
        let Self { failure, problem } = self;
        recheck(problem, failure, failure.best(), failure.flaky)
    }
}

pub fn run(
    paths: &[PathBuf],
    settings: &Settings,
    file: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    let usual = [settings.failures_folder()];
    let paths = match paths {
        [] if !usual[0].is_dir() => Vec::new(),
        [] => failure::files_among(&usual, 0)?,
        _ => failure::files_among(paths, 0)?,
    };
    if paths.is_empty() {
        return Err(msg!("replay.nothing").into());
    }
    let mut replayer = Replayer {
        settings,
        file,
        package: Package::described_in(Path::new(".")).unwrap_or(None),
        workers: &Workers::new(settings.work.jobs)?,
        in_full: paths.len() == 1,
        problems: VecDeque::new(),
        reporter,
    };
    let mut rest = paths.as_slice();
    while !rest.is_empty() {
        rest = &rest[replayer.replay_some(rest)?..];
    }
    let results = &mut reporter.results;
    results.counts.cases = paths.len() as u64;
    let is_decided =
        |replayed: &Replayed| matches!(replayed.result, Replay::Fixed | Replay::StillFails);
    if !results.replays.iter().all(is_decided) {
        results.status = Status::Error;
    }
    Ok(())
}

impl Replayer<'_, '_> {
    /// Replays the first few, and says how many.
    fn replay_some(&mut self, paths: &[PathBuf]) -> Result<usize> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for path in paths.iter().take(BATCH) {
            interrupt::check()?;
            let opened = self.open(path);
            bytes += opened.as_ref().map_or(0, |it| it.failure.input.len());
            batch.push(opened);
            if bytes > BATCH_BYTES {
                break;
            }
        }
        let recheck = |opened: &Result<Opened>| opened.as_ref().ok().map(Opened::recheck);
        let rechecks = self.workers.until(batch.iter(), recheck, |_| false);
        let count = batch.len();
        for ((path, opened), recheck) in paths.iter().zip(batch).zip(rechecks) {
            let result = opened.and_then(|opened| {
                // A limit or a fault only counts if it comes with nothing else running.
                let recheck = match recheck {
                    Some(Ok(recheck)) if count == 1 || !is_over_a_limit(&recheck) => recheck,
                    _ => opened.recheck()?,
                };
                self.report(path, opened, recheck)
            });
            let result = match result {
                Ok(result) => result,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => {
                    self.reporter.error(error);
                    Replay::Error
                }
            };
            self.reporter.results.replays.push(Replayed {
                path: path.display().to_string(),
                result,
            });
        }
        Ok(count)
    }

    fn open(&mut self, path: &Path) -> Result<Opened> {
        let failure = Failure::load(path)?;
        let in_file = |problem: Message| msg!("config.problem", file = path, problem);
        let mut roles = self
            .roles(&failure)
            .map_err(|error| in_file(error.message()))?;
        if let Some(builtin) = roles.builtin {
            builtin.validate(&failure.input).map_err(in_file)?;
        }
        let settings = self.settings_for(&failure);
        // Its programs may need its headers and arguments. Its rules are those in the failure file.
        roles.package = (self.package.clone()).map(|mut package| {
            package.settle(&settings);
            Arc::new(package)
        });
        let is_the_same = |(known, problem): &&(Roles, Arc<Problem>)| {
            *known == roles && problem.settings == settings
        };
        if let Some((_, problem)) = self.problems.iter().find(is_the_same) {
            let problem = Arc::clone(problem);
            return Ok(Opened { failure, problem });
        }
        let load = || Problem::load(&roles, &settings, self.workers);
        let problem = Arc::new(self.reporter.console.while_building(load)?);
        self.problems.push_front((roles, Arc::clone(&problem)));
        self.problems.truncate(KEPT_PROBLEMS);
        Ok(Opened { failure, problem })
    }

    fn report(&mut self, path: &Path, opened: Opened, recheck: Recheck) -> Result<Replay> {
        let Opened { failure, problem } = opened;
        let (result, verdict) = match recheck {
            Recheck::ReferenceChanged(now) => {
                let (then, now) = (text::quote(&failure.expected), text::quote(&now));
                self.reporter
                    .error(msg!("replay.reference_changed", path, then, now));
                (Replay::ReferenceChanged, None)
            }
            Recheck::Fails(finding) => {
                let verdict = finding.verdict();
                self.report_failure(path, &problem, &failure, *finding)?;
                (Replay::StillFails, Some(verdict))
            }
            Recheck::Passes => self.report_pass(path, &problem, &failure),
        };
        let row = Row {
            name: path.display().to_string(),
            problem: failure.problem,
            verdict,
            cases: 1,
            ..Row::default()
        };
        self.reporter.results.solutions.push(row);
        Ok(result)
    }

    fn report_failure(
        &mut self,
        path: &Path,
        problem: &Problem,
        saved: &Failure,
        finding: Finding,
    ) -> Result<()> {
        let Reporter { console, results } = self.reporter;
        console.still_fails(&msg!(
            "replay.still_fails",
            path,
            verdict = finding.verdict()
        ));
        let mut explanation = Explanation::default();
        if let Some(certain) = saved.certain()
            && let Recheck::Passes = recheck(problem, saved, certain, false)?
        {
            explanation.notes.push(msg!("replay.certain_passes"));
        }
        let mut counterexample = Counterexample {
            certain: saved.certain(),
            guess: saved.guess(),
            ..Counterexample::new(finding)
        };
        let about = |words: &String| msg!("common.verbatim", text = words);
        counterexample.best.candidate.case.about = saved.recipe.as_ref().map(about);
        counterexample.original.about = saved.original_recipe.as_ref().map(about);
        let entry = Entry {
            failure: Failure {
                guessed_sizes: saved.guessed_sizes.clone(),
                ..Failure::new(problem, &counterexample)
            },
            path: Some(path.to_owned()),
            retried: false,
        };
        if self.in_full {
            console.failure(problem, &counterexample, &entry, &explanation);
        }
        results.failures.push(entry);
        results.worsen(Status::Failed);
        Ok(())
    }

    /// A pass only counts if the solution was built as it was when it failed.
    fn report_pass(
        &mut self,
        path: &Path,
        problem: &Problem,
        saved: &Failure,
    ) -> (Replay, Option<Verdict>) {
        if let (Some(then), Some(now)) = (&saved.programs.solution, problem.solutions[0].flags())
            && then.flags != now
        {
            let [then, now] = [&then.flags, now].map(|flags| format!("[{}]", flags.join(" ")));
            self.reporter
                .error(msg!("replay.other_flags", path, then, now));
            return (Replay::OtherFlags, None);
        }
        if let (Some(python), None) = (&saved.python, problem.settings.building.interpreter()) {
            self.reporter
                .error(msg!("replay.other_python", path, python));
            return (Replay::OtherFlags, None);
        }
        let fixed = if saved.flaky {
            msg!("replay.flaky_passes", path)
        } else {
            msg!("replay.fixed", path)
        };
        self.reporter.console.fixed(&fixed);
        let solution = &problem.solutions[0];
        if let Some(then) = &saved.programs.solution
            && then.hash.is_some()
            && then.hash.as_deref() == solution.hash()
        {
            let name = solution.name();
            self.reporter.warn(&msg!("replay.unchanged", name));
        }
        (Replay::Fixed, Some(Verdict::Ac))
    }

    /// The user's, with the failure's own limits and rules where they say nothing.
    fn settings_for(&self, failure: &Failure) -> Settings {
        let mut saved = Settings::default();
        let limits = Limits::from(failure.limits);
        saved.judging.time_limit = Some(limits.time);
        saved.judging.memory_limit = Some(limits.memory);
        saved.judging.output_limit = Some(limits.output);
        saved.judging.compare = Some(failure.comparison.mode);
        saved.judging.float = failure.comparison.float;
        if self.settings.judging.checker.is_none() {
            saved.judging.protocol = failure.protocol;
        }
        saved.judging.ignore_case = failure.comparison.ignore_case;
        saved.judging.tolerance = failure.comparison.tolerance;
        saved.building.input_file = failure.input_file.clone();
        saved.building.python = failure.usual_python().map(String::from);
        saved.building.std = failure.standard.clone();
        saved.building.sanitize = failure.sanitize;
        self.settings.clone().or(saved)
    }

    /// The programs that the user names, and failing that those in the file that are safe to take
    /// from it.
    fn roles(&self, failure: &Failure) -> Result<Roles> {
        let saved = &failure.programs;
        let builtin = failure.problem.as_deref().map(builtin::find).transpose()?;
        let mut roles = Roles::new(builtin, self.settings);
        roles.brute = roles
            .brute
            .or_else(|| self.safe_name(saved.brute.as_ref()?));
        roles.checker = self.needed(roles.checker, &saved.checker, "--checker")?;
        roles.interactor = self.needed(roles.interactor, &saved.interactor, "--interactor")?;
        if roles.solver.is_none() {
            let given = self.settings.sol.first().cloned();
            roles
                .solutions
                .extend(self.needed(given, &saved.solution, "--sol")?);
            roles.solver = failure.solver.clone();
        }
        if roles.solutions.is_empty() && builtin.is_none() {
            return Err(msg!("replay.not_builtin").into());
        }
        Ok(roles)
    }

    /// For a role that a replay cannot do without, if the failure had it.
    fn needed(
        &self,
        given: Option<String>,
        saved: &Option<Recorded>,
        flag: &str,
    ) -> Result<Option<String>> {
        let (None, Some(saved)) = (&given, saved) else {
            return Ok(given);
        };
        match self.safe_name(saved) {
            Some(name) => Ok(Some(name)),
            None => Err(msg!("replay.name_it", name = saved.path, flag).into()),
        }
    }

    /// A file may only make a replay run what `duipai.toml` names too, or a source below the
    /// current folder.
    fn safe_name(&self, saved: &Recorded) -> Option<String> {
        let Settings { sol, judging, .. } = self.file;
        let mut configured = sol
            .iter()
            .chain(&judging.brute)
            .chain(&judging.checker)
            .chain(&judging.interactor);
        if configured
            .any(|name| name.trim_start_matches("./") == saved.path.trim_start_matches("./"))
        {
            return Some(saved.path.clone());
        }
        let mut name = saved.path.clone();
        if !Path::new(&name).is_file() {
            // It may have been saved on Windows.
            name = name.replace('\\', "/");
        }
        let real = fs::canonicalize(&name).ok()?;
        let is_inside = real.starts_with(fs::canonicalize(".").ok()?);
        (is_inside && real.is_file() && Language::of(Path::new(&name)).is_some()).then_some(name)
    }
}

fn is_over_a_limit(recheck: &Recheck) -> bool {
    matches!(recheck, Recheck::Fails(it) if it.verdict().is_measured())
}

fn recheck(problem: &Problem, saved: &Failure, test: Test, flaky: bool) -> Result<Recheck> {
    let candidate = Candidate::given(test.input, saved.validity);
    let mut evaluator = Evaluator::new(problem)
        .with(saved.check(0))
        .without_validation();
    evaluator.judge.had_reference = saved.programs.brute.is_some();
    evaluator.recheck(candidate, test.answer, 0, flaky)
}
