//! `duipai replay`: saved failures, run again from their stored inputs.

use std::path::{Path, PathBuf};

use super::Results;
use crate::cli::options::{InputArgs, ReplayArgs};
use crate::exec::Workers;
use crate::failure::{Failure, Recorded};
use crate::files::files_in;
use crate::judge::{Recheck, Verdict};
use crate::model::{Error, Message, Result, Validity, msg};
use crate::problem::{Plan, Roles, Rules, builtin};
use crate::report::Shown;
use crate::report::summary::{Entry, Replay, Replayed, Row, Status};
use crate::text;
use crate::toolchain::Language;

pub fn run(args: &ReplayArgs, results: &mut Results) -> Result<()> {
    let files = failure_files(&args.paths, 0)?;
    if files.is_empty() {
        return Err(msg!("replay.nothing").into());
    }
    let workers = Workers::new(None)?;
    for path in &files {
        crate::model::interrupt::check()?;
        let result = match replay(args, path, &workers, files.len() == 1, results) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            result => result
                .map_err(|error| results.settle(Err(error)))
                .unwrap_or(Replay::Error),
        };
        results.summary.replays.push(Replayed {
            path: path.display().to_string(),
            result,
        });
    }
    results.summary.cases = files.len() as u64;
    if results
        .summary
        .replays
        .iter()
        .any(|replayed| !matches!(replayed.result, Replay::Fixed | Replay::StillFails))
    {
        results.summary.status = Status::Error;
    }
    Ok(())
}

/// The files named, and those in the folders named that are or were meant to be failures.
pub fn failure_files(paths: &[PathBuf], depth: usize) -> Result<Vec<PathBuf>> {
    let is_something_else = |path: &Path| {
        let json = crate::files::read(path, crate::files::MAX_DATA)
            .ok()
            .and_then(|bytes| {
                serde_json::from_slice::<serde_json::Value>(&text::without_bom(&bytes)).ok()
            });
        json.is_some_and(|json| {
            ["verdict", "original_input", "duipai"]
                .iter()
                .all(|key| json.get(key).is_none())
        })
    };
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let inside = files_in(path, depth)
                .map_err(Error::reading(path))?
                .into_iter();
            files.extend(inside.filter(|file| {
                file.extension()
                    .is_some_and(|extension| extension == "json")
                    && !is_something_else(file)
            }));
        } else if path.extension().is_some_and(|ending| ending == "in")
            && path.with_extension("json").is_file()
        {
            files.push(path.with_extension("json"));
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn replay(
    args: &ReplayArgs,
    path: &Path,
    workers: &Workers,
    in_full: bool,
    results: &mut Results,
) -> Result<Replay> {
    let failure = Failure::load(path)?;
    let in_file = |problem: Message| Error::from(msg!("config.problem", file = path, problem));
    let mut rules = Rules::new(
        failure.limits.into(),
        failure.comparison,
        &InputArgs::default(),
        &args.judging,
        &args.build,
    )?;
    rules.protocol = rules
        .protocol
        .or(failure.protocol.filter(|_| args.judging.checker.is_none()));
    rules.build.standard = rules.build.standard.or(failure.standard.clone());
    rules.build.sanitize |= failure.sanitize;
    let roles = roles(args, &failure).map_err(|error| in_file(error.message()))?;
    if let Some(why) = roles
        .problem
        .and_then(|problem| problem.objection(&failure.input))
    {
        return Err(in_file(why));
    }
    let plan = results
        .console
        .while_building(|| Plan::new(&roles, rules, workers))?;
    let solution = plan.solutions[0].as_ref();
    let answer = failure.has_reference.then_some(&*failure.expected);
    let mut row = Row {
        name: path.display().to_string(),
        problem: failure.problem.clone(),
        cases: 1,
        ..Row::default()
    };

    let result = match plan
        .judge
        .recheck(&failure.input, answer, solution, failure.flaky)?
    {
        Recheck::ReferenceChanged(now) => {
            let [then, now] = [&*failure.expected, &now]
                .map(|answer| text::clip(&text::visible(answer.trim_ascii()), 200));
            results.settle(Err(msg!("replay.reference_changed", path, then, now).into()));
            Replay::ReferenceChanged
        }
        Recheck::Fails(mut finding) => {
            finding.validity = failure.validity;
            results.console.replayed(
                false,
                &msg!(
                    "replay.still_fails",
                    path,
                    verdict = finding.judgement.verdict.to_string()
                ),
            );
            let mut shown = Shown::default();
            let (certain, answer) = failure.certain();
            if failure.validity == Validity::Inferred
                && matches!(
                    plan.judge.recheck(certain, answer, solution, false)?,
                    Recheck::Passes
                )
            {
                shown.notes.push(msg!("replay.certain_passes"));
            }
            let now = Failure {
                certain_input: failure.certain_input.clone(),
                ..Failure::new(&plan, solution, &finding)
            };
            let entry = Entry::new(now, Some(path.to_owned()), false);
            if in_full {
                results.console.failure(&plan, &finding, &entry, &shown);
            }
            row.verdict = Some(entry.verdict);
            results.summary.failures.push(entry);
            results.summary.worsen(Status::Failed);
            Replay::StillFails
        }
        Recheck::Passes => {
            let is_compiled = |program: &&crate::toolchain::Program| {
                program.spec.language.is_some_and(Language::is_c_family)
            };
            let flags = failure
                .programs
                .solution
                .as_ref()
                .zip(solution.program().filter(is_compiled));
            match flags.filter(|(then, now)| then.flags != now.flags) {
                Some((then, now)) => {
                    let [then, now] =
                        [&then.flags, &now.flags].map(|flags| format!("[{}]", flags.join(" ")));
                    results.settle(Err(msg!("replay.other_flags", path, then, now).into()));
                    Replay::OtherFlags
                }
                None => {
                    results.console.replayed(
                        true,
                        &if failure.flaky {
                            msg!("replay.flaky_passes", path)
                        } else {
                            msg!("replay.fixed", path)
                        },
                    );
                    row.verdict = Some(Verdict::Ac);
                    Replay::Fixed
                }
            }
        }
    };
    results.summary.solutions.push(row);
    Ok(result)
}

/// The programs that the user names, and failing that those in the file that are safe to take from it.
fn roles(args: &ReplayArgs, failure: &Failure) -> Result<Roles> {
    let safe =
        |recorded: &Option<Recorded>| {
            let name = &recorded.as_ref()?.path;
            if args.configured.iter().any(|configured| {
                configured.trim_start_matches("./") == name.trim_start_matches("./")
            }) {
                return Some(name.clone());
            }
            let name = if Path::new(name).is_file() {
                name.clone()
            } else {
                name.replace('\\', "/")
            };
            let (real, here) = (
                std::fs::canonicalize(&name).ok()?,
                std::fs::canonicalize(".").ok()?,
            );
            (real.starts_with(here) && real.is_file() && Language::of(Path::new(&name)).is_some())
                .then_some(name)
        };
    let needed = |given: &Option<String>, recorded: &Option<Recorded>, flag: &str| match (
        given.clone().or_else(|| safe(recorded)),
        recorded,
    ) {
        (None, Some(recorded)) => Err(Error::from(msg!(
            "replay.name_it",
            name = recorded.path,
            flag
        ))),
        (found, _) => Ok(found),
    };
    let mut roles = Roles::new(
        failure.problem.as_deref().map(builtin::find).transpose()?,
        &InputArgs::default(),
        &args.judging,
    );
    roles.brute = roles.brute.or_else(|| safe(&failure.programs.brute));
    roles.checker = needed(&roles.checker, &failure.programs.checker, "--checker")?;
    roles.interactor = needed(
        &roles.interactor,
        &failure.programs.interactor,
        "--interactor",
    )?;
    if args.solver.is_none() {
        roles
            .solutions
            .extend(needed(&args.sol, &failure.programs.solution, "--sol")?);
    }
    roles.solver = args.solver.clone().or(failure.solver.clone());
    if roles.solutions.is_empty() && roles.problem.is_none() {
        return Err(msg!("replay.not_builtin").into());
    }
    Ok(roles)
}
