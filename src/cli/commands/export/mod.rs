//! `duipai export`: a run, and then a few tests that catch every wrong solution, the slowest inputs of
//! the others, and one at the limits.

mod destination;

use std::path::Path;

use bytes::Bytes;

use self::destination::Destination;
use super::stress::stress;
use super::weak;
use crate::engine::{Candidate, Conclusion, Evaluator, Oracle, Test, Vetted, largest_input};
use crate::model::{
    Case, Message, Outcome, PhaseName, Result, Role, Validity, Verdict, msg, unless_fault,
};
use crate::problem::{Problem, Settings, builtin};
use crate::report::{Reporter, Status};

pub fn run(
    name: Option<&str>,
    out: Option<&Path>,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    destination::check(out)?;
    let mut settings = settings.clone();
    // A saved failure may come from a generator that has been mended since.
    settings.search.no_retry = true;
    let (problem, mut conclusion) =
        stress(name.map(builtin::find).transpose()?, &settings, reporter)?;
    std::mem::replace(&mut conclusion.result, Ok(()))?;
    if let Some(dispute) = weak::dispute(&problem, &reporter.results) {
        reporter.results.status = Status::Error;
        return Err(msg!("export.disputed", dispute).into());
    }
    // Wrong solutions are what this command expects.
    reporter.results.status = Status::Passed;
    let name = |solution: &usize| problem.solutions[*solution].name();
    for solution in &conclusion.flaky {
        reporter.warn(&msg!("export.flaky", name = name(solution)));
    }
    for solution in &conclusion.undefined {
        reporter.warn(&msg!("export.undefined", name = name(solution)));
    }

    let mut tests = counterexamples(&problem, &conclusion);
    for entry in reporter.results.failures.clone() {
        if entry.failure.rests_on_a_guess() {
            tests.retain(|(test, _)| test.input != entry.failure.input.0);
            reporter.warn(&msg!("export.guess", name = entry.failure.solution_name()));
        }
    }
    tests.extend(large_inputs(&problem, &conclusion)?);
    let mut destination = Destination::new(out, problem.package.as_deref());
    tests.retain(|(test, _)| !destination.has_input(&test.input));
    if tests.is_empty() {
        return Err(match problem.stored {
            Some(_) => msg!("export.nothing_new").into(),
            None => msg!("export.nothing").into(),
        });
    }
    if problem.judge.reference.is_none() && tests.iter().any(|(test, _)| test.answer.is_none()) {
        return Err(msg!("export.no_answers").into());
    }

    let count = add_answered(
        &problem,
        &conclusion.passed,
        tests,
        &mut destination,
        reporter,
    )?;
    if count == 0 {
        return Err(msg!("export.none_answered").into());
    }
    // One that is not built from a source may be anything, such as `python3 check.py`.
    if let Some(checker) = problem
        .helper(Role::Checker)
        .filter(|it| !it.text().is_empty())
        && !destination.is_in_the_package
        && (problem.package.is_none() || out.is_some())
        && let Some(source) = checker.path()
        && let Some(name) = destination.add_checker(source)?
    {
        reporter.console.say(&msg!("export.checker", name));
    }
    reporter.results.written = destination.write()?;
    reporter
        .console
        .say(&msg!("export.done", count, path = destination.path));
    if problem.package.is_some() && !destination.is_in_the_package {
        reporter.console.say(&msg!("export.not_listed"));
    }
    Ok(())
}

/// A few that catch every wrong solution, each with what it is for. A package has no need of those
/// that only catch what its own tests do.
fn counterexamples(problem: &Problem, conclusion: &Conclusion) -> Vec<(Test, Message)> {
    let name = |solution: &usize| problem.solutions[*solution].name();
    let escapes = |solution: &usize| match &problem.stored {
        Some(stored) if stored.count > 0 => stored.passed.contains_key(name(solution)),
        _ => true,
    };
    let mut tests = Vec::new();
    for checked in conclusion.crosscheck.cover() {
        if checked.catches.iter().any(escapes) {
            let caught = Message::list_of(checked.catches.iter().map(name));
            tests.push((checked.test.clone(), msg!("export.catches", caught)));
        }
    }
    tests
}

/// Each input once, with what it is for. They have no answers yet.
fn large_inputs(problem: &Problem, conclusion: &Conclusion) -> Result<Vec<(Test, Message)>> {
    let (Some(format), Some(_)) = (&problem.format, &problem.judge.reference) else {
        return Ok(Vec::new());
    };
    let mut cases = Vec::new();
    for &solution in &conclusion.passed {
        if let Some(slowest) = &conclusion.stats.costs[solution].slowest_input
            && let Some(case) = format.by_recipe(&slowest.recipe)
        {
            let name = problem.solutions[solution].name();
            cases.push((case, msg!("export.slowest", name, input = slowest.about)));
        }
    }
    if problem.settings.phases().contains(&PhaseName::Limits)
        && let Some(case) = largest_input(problem)?
        && let Some(input) = case.about.clone()
    {
        cases.push((case, msg!("export.largest", input)));
    }
    let mut tests: Vec<(Test, Message)> = Vec::new();
    for (Case { input, .. }, purpose) in cases {
        if tests.iter().all(|(test, _)| test.input != input) {
            let answer = None;
            tests.push((Test { input, answer }, purpose));
        }
    }
    Ok(tests)
}

/// Returns how many of the `tests` have an answer that can be relied on.
fn add_answered(
    problem: &Problem,
    passed: &[usize],
    tests: Vec<(Test, Message)>,
    destination: &mut Destination,
    reporter: &mut Reporter,
) -> Result<usize> {
    let evaluator = Evaluator::new(problem).without_validation().trusted();
    let mut count = 0;
    for (Test { input, mut answer }, purpose) in tests {
        let candidate = Candidate::given(input.clone(), Validity::Format);
        if answer.is_none() {
            answer = ask_brute(&evaluator, &candidate)?;
            if let Some(answer) = &answer
                && let Some(solution) = first_to_differ(&evaluator, passed, &candidate, answer)?
            {
                let name = problem.solutions[solution].name();
                reporter.warn(&msg!("export.contradicted", purpose, name));
                continue;
            }
        }
        let is_unchecked = answer.is_none();
        if is_unchecked {
            answer = ask_solutions(&evaluator, passed, &candidate)?;
        }
        let Some(answer) = answer else {
            reporter.warn(&msg!("export.unanswered", purpose));
            continue;
        };
        let number = destination.add_test(&input, &answer);
        if is_unchecked {
            reporter.warn(&msg!("export.unchecked", number));
        }
        reporter.console.say(&msg!("export.test", number, purpose));
        count += 1;
    }
    Ok(count)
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
