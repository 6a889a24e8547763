//! `duipai export`: a run, and then a few tests that catch every wrong solution, and the slowest
//! inputs of the others.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::stress::stress;
use crate::engine::{Candidate, Conclusion, Evaluator, Oracle, Test, Vetted};
use crate::files::{files_in, write_new};
use crate::model::{Case, Error, Message, Outcome, Result, Validity, Verdict, msg, unless_fault};
use crate::problem::{Problem, Settings, builtin};
use crate::report::{Reporter, Status};
use crate::text;

/// A name and its content.
type TestFile = (String, Vec<u8>);

pub fn run(
    name: Option<&str>,
    out: &Path,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    if is_zip(out) && out.exists() {
        return Err(msg!("export.exists", path = out).into());
    }
    let mut settings = settings.clone();
    // A saved failure may come from a generator that has been mended since.
    settings.search.no_retry = true;
    let (problem, conclusion) = stress(name.map(builtin::find).transpose()?, &settings, reporter)?;
    let slowest = slowest_inputs(&problem, &conclusion);
    conclusion.result?;
    // Wrong solutions are what this command expects.
    reporter.results.status = Status::Passed;
    for solution in conclusion.flaky {
        reporter.warn(&msg!(
            "export.flaky",
            name = problem.solutions[solution].name()
        ));
    }
    for solution in conclusion.undefined {
        let name = problem.solutions[solution].name();
        reporter.warn(&msg!("export.undefined", name));
    }

    let mut tests = Vec::new();
    for checked in conclusion.crosscheck.cover() {
        let names = checked
            .catches
            .iter()
            .map(|&it| problem.solutions[it].name());
        let caught = Message::list_of(names);
        tests.push((checked.test.clone(), msg!("export.catches", caught)));
    }
    tests.extend(slowest);
    if tests.is_empty() {
        return Err(msg!("export.nothing").into());
    }
    if problem.judge.reference.is_none() && tests.iter().any(|(test, _)| test.answer.is_none()) {
        return Err(msg!("export.no_answers").into());
    }

    let mut files = Vec::new();
    let first = first_free_number(out);
    let evaluator = Evaluator::new(&problem).without_validation().trusted();
    for (Test { input, mut answer }, purpose) in tests {
        let number = first + files.len() as u64 / 2;
        let candidate = Candidate::given(input.clone(), Validity::Format);
        if answer.is_none() {
            answer = ask_brute(&evaluator, &candidate)?;
            if let Some(answer) = &answer
                && let Some(solution) =
                    first_to_differ(&evaluator, &conclusion.passed, &candidate, answer)?
            {
                let name = problem.solutions[solution].name();
                reporter.warn(&msg!("export.contradicted", purpose, name));
                continue;
            }
        }
        if answer.is_none() {
            answer = ask_solutions(&evaluator, &conclusion.passed, &candidate)?;
            if answer.is_some() {
                reporter.warn(&msg!("export.unchecked", number));
            }
        }
        let Some(answer) = answer else {
            reporter.warn(&msg!("export.unanswered", purpose));
            continue;
        };
        files.push((format!("{number}.in"), input.into()));
        // Judges run on Linux.
        files.push((format!("{number}.out"), text::without_cr(&answer)));
        reporter.console.say(&msg!("export.test", number, purpose));
    }
    if files.is_empty() {
        return Err(msg!("export.none_answered").into());
    }
    reporter.results.written = write(out, &files).map_err(Error::writing(out))?;
    let count = files.len() / 2;
    reporter
        .console
        .say(&msg!("export.done", count, path = out));
    Ok(())
}

/// Each input once, with what it is for. They have no answers yet.
fn slowest_inputs(problem: &Problem, conclusion: &Conclusion) -> Vec<(Test, Message)> {
    let mut tests: Vec<(Test, Message)> = Vec::new();
    let (Some(format), Some(_)) = (&problem.format, &problem.judge.reference) else {
        return tests;
    };
    for &solution in &conclusion.passed {
        if let Some(slowest) = &conclusion.stats.costs[solution].slowest_input
            && let Some(Case { input, .. }) = format.by_recipe(&slowest.recipe)
            && tests.iter().all(|(test, _)| test.input != input)
        {
            let name = problem.solutions[solution].name();
            let purpose = msg!("export.slowest", name, input = slowest.about);
            tests.push((
                Test {
                    input,
                    answer: None,
                },
                purpose,
            ));
        }
    }
    tests
}

/// The brute's answer to a large input, given all of its time, unless the sanitizers speak against
/// it.
fn ask_brute(evaluator: &Evaluator, candidate: &Candidate) -> Result<Option<Bytes>> {
    let evaluator = evaluator.with(Oracle::Stretched);
    let answer = unless_fault(evaluator.answer(candidate))?.flatten();
    let is_undefined = matches!(
        evaluator.vet(candidate, answer.as_ref())?,
        Vetted::Undefined(_)
    );
    Ok(match answer {
        Some(answer) if !is_undefined && !evaluator.judge.gave_up(&answer) => Some(answer.output),
        _ => None,
    })
}

/// The first of the solutions which `passed` that gives another answer.
fn first_to_differ(
    evaluator: &Evaluator,
    passed: &[usize],
    candidate: &Candidate,
    answer: &Bytes,
) -> Result<Option<usize>> {
    let expected = Some(Outcome::of_answer(answer.clone()));
    // A checker that rejects the answer itself says nothing about the solutions.
    let checked = (evaluator.judge).check_checker(candidate.input(), expected.as_ref());
    if unless_fault(checked)?.is_none() {
        return Ok(None);
    }
    let evaluation = evaluator.evaluate_all_against(candidate.clone(), expected, passed);
    let judgements = unless_fault(evaluation)?
        .into_iter()
        .flat_map(|it| it.judgements);
    let mut wrong = judgements.filter(|it| it.1.verdict == Verdict::Wa);
    Ok(wrong.next().map(|it| it.0))
}

/// The answer that all the solutions which `passed` give.
fn ask_solutions(
    evaluator: &Evaluator,
    passed: &[usize],
    candidate: &Candidate,
) -> Result<Option<Bytes>> {
    let Some((&first, others)) = passed.split_first() else {
        return Ok(None);
    };
    let evaluator = evaluator.with(Oracle::Peer(first));
    let Some(evaluation) = unless_fault(evaluator.evaluate(candidate.clone(), others))? else {
        return Ok(None);
    };
    let agree = evaluation
        .judgements
        .iter()
        .all(|it| it.1.verdict == Verdict::Ac);
    Ok(match evaluation.expected {
        Some(answer) if agree => Some(answer.output),
        _ => None,
    })
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// In a folder that has tests already, the numbers go on from theirs.
fn first_free_number(folder: &Path) -> u64 {
    let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u32>().ok();
    let last = files_in(folder, 0)
        .unwrap_or_default()
        .iter()
        .filter_map(number)
        .max();
    u64::from(last.unwrap_or(0)) + 1
}

/// Returns the paths that it wrote.
fn write(out: &Path, files: &[TestFile]) -> io::Result<Vec<PathBuf>> {
    if is_zip(out) {
        create(out, &zip(files)?)?;
        return Ok(vec![out.to_owned()]);
    }
    let mut paths = Vec::new();
    for (name, content) in files {
        let path = out.join(name);
        create(&path, content)?;
        paths.push(path);
    }
    Ok(paths)
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    if !write_new(path, content)? {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(())
}

/// Luogu and Hydro both want the files at the top of the archive, with no folder.
fn zip(files: &[TestFile]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
