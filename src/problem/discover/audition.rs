//! Runs sources to see what they are: whether one is a generator or a checker, and which belong to the same problem.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::ScaleDown;
use super::folder::Kind;
use super::names::{Hint, Name};
use crate::exec::{Call, Workers};
use crate::judge::{Question, arguments_taken, may_hold_an_answer, own_files};
use crate::model::{CaseId, Error, Limits, Result, Role, Verdict, verbose};
use crate::problem::{Problem, Roles, Settings};
use crate::text;
use crate::toolchain::{Builder, Program, Spec, is_input, missing_files};

/// A program reads its input, if it is going to, well within this.
const TIME: Duration = Duration::from_secs(1);
/// What a generator that asks for its sizes is told.
const SIZES: &[u8] = b"5 5 5 5 5 5\n";
const CASES: u64 = 24;
/// A solver of another problem may well print `0` or `NO` as often as this one's do. It does not
/// agree on this many different answers.
const SHARED_ANSWERS: usize = 2;

/// Each source with its kind. One that prints something without reading anything is a generator. So is
/// one of such a name that prints something else for each seed.
pub fn kinds(
    paths: Vec<String>,
    settings: &Settings,
    workers: &Workers,
) -> Result<Vec<(String, Kind)>> {
    let builder = Arc::new(Builder::new(settings.build_options()?)?);
    workers.all(paths.into_iter(), |path| {
        let role = match is_generator(&builder, &path) {
            Ok(true) => Role::Generator,
            // If one that does not build is chosen as a solver, the error comes again.
            Ok(false) | Err(Error::Refused(_)) => Role::Solution,
            Err(error) => return Err(error),
        };
        Ok((path, Kind::Plays(role)))
    })
}

/// Those of `paths` that read an output, each with its kind. One that reads no input only compares two.
pub fn checkers(
    roles: &Roles,
    paths: Vec<String>,
    settings: &Settings,
    workers: &Workers,
) -> Result<Vec<(String, Kind)>> {
    const CHECKER: Kind = Kind::Plays(Role::Checker);
    let builder = Arc::new(Builder::new(settings.build_options()?)?);
    // A checker may read the input before it opens the output.
    let input = first_input(roles, settings, workers)?;
    let checkers = workers.all(paths.into_iter(), |path| {
        let spec = Spec::parse(&path)?;
        let mut program = match Program::build(&builder, &spec, Role::Checker, Limits::HELPER) {
            Err(Error::Refused(_)) => return Ok(None),
            built => built?,
        };
        program.executable = program.executable.trusted();
        let kind = match &own_files(&program, Question::new(&input, SIZES, SIZES))?[..] {
            [first, .., last] if may_hold_an_answer(last) && is_input(first) => CHECKER,
            [first, .., last] if may_hold_an_answer(last) && may_hold_an_answer(first) => {
                Kind::Idle
            }
            [_, _, last] if may_hold_an_answer(last) => CHECKER,
            [] if arguments_taken(&program, &input)?.is_some() => CHECKER,
            _ => return Ok(None),
        };
        verbose!("log.reads_an_output", name = path.as_str());
        Ok(Some((path, kind)))
    })?;
    Ok(checkers.into_iter().flatten().collect())
}

/// Some numbers, if the inputs are not known yet or cannot be made.
fn first_input(roles: &Roles, settings: &Settings, workers: &Workers) -> Result<Vec<u8>> {
    let inputs = Roles {
        generators: roles.generators.clone(),
        format: roles.format.clone(),
        ..Roles::default()
    };
    let first = Problem::load(&inputs, settings, workers).and_then(|problem| {
        let generator = problem.generator.as_deref();
        (generator.map(|it| it.generate(CaseId { seed: 0, index: 0 }))).transpose()
    });
    match first {
        Ok(Some(case)) => Ok(case.input.into()),
        Ok(None) | Err(Error::Refused(_) | Error::Fault(_)) => Ok(SIZES.to_vec()),
        Err(error) => Err(error),
    }
}

fn is_generator(builder: &Arc<Builder>, path: &str) -> Result<bool> {
    let program = Program::build(
        builder,
        &Spec::parse(path)?,
        Role::Generator,
        Limits::HELPER,
    )?;
    let run = |seed: u32| {
        program.run(Call {
            seed,
            args: &[seed.to_string().into()],
            stdin: SIZES,
            ..Call::new(Limits::HELPER.with_time(TIME))
        })
    };
    let outcome = run(1)?;
    if outcome.read_stdin
        && outcome.termination.is_clean()
        && Name::of(path).hint == Some(Hint::Generator)
        && run(2)?.output != outcome.output
    {
        verbose!("log.reads_sizes", name = path);
        return Ok(true);
    }
    if outcome.read_stdin || !missing_files(&outcome).is_empty() {
        verbose!("log.reads_input", name = path);
        return Ok(false);
    }
    verbose!("log.reads_nothing", name = path);
    // One that crashed before it read may want arguments, which no solver does.
    Ok(!text::is_blank(&outcome.output) || program.mentions().arguments)
}

/// The `rivals` that solve another problem, or `None` if that cannot be told. Of `a`, `b` and `c`,
/// it is `c` if only `a` and `b` agree with the brute, or with no brute, if only they agree with each
/// other.
pub fn strangers(
    roles: &Roles,
    rivals: &[String],
    settings: &Settings,
    workers: &Workers,
    scale_down: ScaleDown,
) -> Result<Option<Vec<String>>> {
    let mut problem = all_as_solutions(roles, rivals, settings, workers)?;
    let answers = answers_in_reach(&mut problem, roles, workers, scale_down)?;
    let names: Vec<&str> = problem.solutions.iter().map(Program::name).collect();
    let known: Vec<&String> = roles.solutions.iter().chain(&roles.brute).collect();

    let agree = |one: usize, other: usize| share_answers(&problem, &answers[one], &answers[other]);
    let all = 0..names.len();
    let is_anchor = |&at: &usize| match known.is_empty() {
        true => all.clone().any(|other| other != at && agree(at, other)),
        false => known.iter().any(|name| *name == names[at]),
    };
    let anchors: Vec<usize> = all.clone().filter(is_anchor).collect();
    let Some(&first) = anchors.first() else {
        return Ok(None);
    };
    let group: Vec<usize> = all.filter(|&at| agree(first, at)).collect();
    if group.len() < 2 || anchors.iter().any(|at| !group.contains(at)) {
        return Ok(None);
    }
    let mut strangers = rivals.to_vec();
    strangers.retain(|rival| group.iter().all(|&at| names[at] != rival));
    Ok(Some(strangers))
}

/// Those of `generators` whose inputs the brute can answer. On another problem's it would crash or repeat
/// itself. Empty if the solution hardly agrees with it on one of them, which may mean either that or a bug.
pub fn fitting_generators(
    roles: &Roles,
    generators: &[String],
    settings: &Settings,
    workers: &Workers,
) -> Result<Vec<String>> {
    let mut fitting = Vec::new();
    for generator in generators {
        let mut trying = roles.clone();
        trying.generators = vec![generator.clone()];
        let tried = all_as_solutions(&trying, &[], settings, workers)
            .and_then(|problem| Ok((answers(&problem, workers)?, problem)));
        let (answers, problem) = match tried {
            Err(Error::Refused(_) | Error::Fault(_)) => continue,
            tried => tried?,
        };
        let [solution, .., brute] = &answers[..] else {
            return Ok(Vec::new());
        };
        if share_answers(&problem, solution, brute) {
            fitting.push(generator.clone());
        } else if share_answers(&problem, brute, brute) {
            return Ok(Vec::new());
        }
    }
    Ok(fitting)
}

/// Whether the brute and the one solution mostly differ, as the solvers of two problems would.
pub fn solve_two_problems(roles: &Roles, settings: &Settings, workers: &Workers) -> Result<bool> {
    let problem = all_as_solutions(roles, &[], settings, workers)?;
    let [one, other] = &answers(&problem, workers)?[..] else {
        return Ok(false);
    };
    let differing = one
        .iter()
        .zip(other)
        .filter(|(a, b)| !problem.judge.comparison.accepts(a, b))
        .count();
    Ok(differing as u64 > CASES / 2 && !share_answers(&problem, one, other))
}

fn all_as_solutions(
    roles: &Roles,
    rivals: &[String],
    settings: &Settings,
    workers: &Workers,
) -> Result<Problem> {
    let mut trying = roles.clone();
    trying.solutions.extend(trying.brute.take());
    trying.solutions.extend_from_slice(rivals);
    trying.checker = None;
    Problem::load(&trying, settings, workers)
}

fn share_answers(problem: &Problem, one: &[Vec<u8>], other: &[Vec<u8>]) -> bool {
    let pairs = one.iter().zip(other);
    let alike = pairs.filter(|(a, b)| !a.is_empty() && problem.judge.comparison.accepts(a, b));
    let shared: BTreeSet<_> = alike.map(|(answer, _)| answer).collect();
    shared.len() >= SHARED_ANSWERS
}

/// The words of each solution's answers to the first cases, until it goes over a limit.
fn answers(problem: &Problem, workers: &Workers) -> Result<Vec<Vec<Vec<u8>>>> {
    let mut cases = Vec::new();
    if let Some(generator) = &problem.generator {
        let ids = (0..CASES).map(|index| CaseId { seed: 0, index });
        cases = workers.all(ids, |id| generator.generate(id))?;
    }
    let mut judge = problem.judge.clone();
    judge.limits.time = judge.limits.time.min(TIME);
    workers.all(problem.solutions.iter(), |solver| {
        let mut answers = Vec::new();
        for case in &cases {
            let judgement = judge.judge(case, None, solver)?;
            let words: Vec<&[u8]> = text::tokens(&judgement.outcome.output).collect();
            match judgement.verdict {
                Verdict::Ac => answers.push(words.join(&b' ')),
                Verdict::Re => answers.push(Vec::new()),
                _ => break,
            }
        }
        Ok(answers)
    })
}

/// Likewise, on smaller inputs if the brute needs them. If none is known, it may be the shortest of
/// those that are too slow.
fn answers_in_reach(
    problem: &mut Problem,
    roles: &Roles,
    workers: &Workers,
    scale_down: ScaleDown,
) -> Result<Vec<Vec<Vec<u8>>>> {
    let at_full_size = answers(problem, workers)?;
    let solvers = problem.solutions.iter().zip(&at_full_size);
    let slow = solvers
        .filter(|it| it.1.len() < CASES as usize)
        .map(|it| it.0);
    let brutes = slow.filter(|it| roles.brute.as_deref().is_none_or(|name| name == it.name()));
    problem.judge.reference = brutes.min_by_key(|it| it.mentions().length).cloned();
    let is_scaled = scale_down(problem, 0)?.is_some();
    problem.judge.reference = None;
    match is_scaled {
        true => answers(problem, workers),
        false => Ok(at_full_size),
    }
}
