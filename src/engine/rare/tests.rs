use std::sync::Arc;
use std::time::Duration;

use duipai_generators::Draws;

use super::lanes::Lanes;
use crate::engine::testing::{self, Drawn, between, numbers};
use crate::engine::{Budget, Deadline, Event, RunConfig, Session};
use crate::exec::Workers;
use crate::format::{Caps, Format, FormatGenerator};
use crate::model::{CaseId, Outcome, PhaseName, Role, Taped};
use crate::problem::Problem;
use crate::toolchain::Program;

fn program(role: Role, solve: fn(&[i64]) -> i64) -> Program {
    Program::builtin("program", role, move |call| {
        let answer = solve(&numbers(call.stdin));
        Ok(Outcome::of_answer(format!("{answer}\n").into_bytes()))
    })
}

fn problem(format: &str, brute: fn(&[i64]) -> i64, solution: fn(&[i64]) -> i64) -> Problem {
    let caps = Caps {
        size: Caps::DEFAULT_SIZE,
        value: None,
    };
    let generator = || FormatGenerator::new(Arc::new(Format::parse(format).unwrap()), caps);
    let mut problem = testing::problem(|_| false);
    problem.judge.reference = Some(program(Role::Brute, brute));
    problem.solutions = vec![program(Role::Solution, solution)];
    problem.generator = Some(std::sync::Arc::new(generator()));
    problem.format = Some(generator());
    problem
}

/// The first failing input of one phase, and how many cases that took.
fn find(problem: &Problem, phase: PhaseName, jobs: usize) -> (Vec<i64>, u64) {
    let config = RunConfig {
        budget: Budget::new(1, None, Some(Duration::from_secs(100)), None),
        phases: vec![phase],
        shrink_time: None,
        ..testing::config(1, Vec::new())
    };
    let mut found = Vec::new();
    let mut listener = |event: Event| {
        if let Event::Failure(counterexample, _) = event {
            found = numbers(counterexample.best.input());
        }
    };
    let workers = Workers::new(Some(jobs)).unwrap();
    let conclusion = Session::new(problem, &config, &workers, &mut listener).run();
    (found, conclusion.stats.cases)
}

#[track_caller]
fn find_at_any_jobs(problem: &Problem, phase: PhaseName, most_cases: u64) -> Vec<i64> {
    let (input, cases) = find(problem, phase, 1);
    assert_eq!(find(problem, phase, 3), (input.clone(), cases));
    assert!(cases <= most_cases, "{cases}");
    input
}

#[test]
fn special_values_hold_a_power_of_itself() {
    let is_one = |v: &[i64]| i64::from(v[0] == 14_i64.pow(14));
    let problem = problem("b: 1..1e18", is_one, |_| 0);
    assert!(is_one(&find_at_any_jobs(&problem, PhaseName::Special, 20_000)) == 1);
}

#[test]
fn special_values_hold_a_large_parallelogram() {
    let is_one = |v: &[i64]| {
        let is_large = v[0].abs() > 1_000_000 && v[0] != v[2] && v[0] != v[4];
        i64::from(is_large && v[0] + v[6] == v[2] + v[4] && v[1] + v[7] == v[3] + v[5])
    };
    let problem = problem("repeat 4 { -1e9 <= x, y <= 1e9 }", is_one, |_| 0);
    assert!(is_one(&find_at_any_jobs(&problem, PhaseName::Special, 5000)) == 1);
}

#[test]
fn bisecting_finds_a_threshold_that_is_off_by_one() {
    const LIMIT: i64 = 73_619_402_885_117;
    let problem = problem(
        "n: 1..1e18",
        |v| (v[0] < LIMIT).into(),
        |v| (v[0] <= LIMIT).into(),
    );
    assert_eq!(
        find_at_any_jobs(&problem, PhaseName::Answers, 5000),
        [LIMIT]
    );
}

#[test]
fn bisecting_finds_a_carry_in_an_answer_that_changes_at_every_step() {
    fn sum(v: &[i64]) -> i64 {
        v[0] + 73_619_402_885
    }
    let wrong = |v: &[i64]| match sum(v) {
        round if round % 1_000_000_000 == 0 => 0,
        other => other,
    };
    let problem = problem("n: 1..1e12", sum, wrong);
    assert_eq!(
        wrong(&find_at_any_jobs(&problem, PhaseName::Answers, 5000)),
        0
    );
}

#[test]
fn a_rare_answer_is_kept_and_varied() {
    fn is_sorted(v: &[i64]) -> bool {
        v.is_sorted_by(|a, b| a < b) && v[0] >= 100
    }
    let wrong = |v: &[i64]| (is_sorted(v) && !(v[2] + 1 == v[3] && v[5] == 1000)).into();
    let problem = problem("s[6]: 0..1000", |v| is_sorted(v).into(), wrong);
    assert!(is_sorted(&find_at_any_jobs(
        &problem,
        PhaseName::Answers,
        20_000
    )));
}

#[test]
fn lanes_are_told_apart_by_what_they_print() {
    let generator = Drawn(|draws: &mut Draws| {
        let len = between(draws, 3, 9);
        let number = 25 * between(draws, 0, 200) - 100;
        let word: String = (0..len)
            .map(|_| b"xyz"[between(draws, 0, 2) as usize] as char)
            .collect();
        format!("{len} {number} {word}\n")
    });
    let id = CaseId { seed: 1, index: 0 };
    let tape = generator.record(id).unwrap().tape;
    let cases = vec![(generator.record(id).unwrap(), id)];
    let lanes = Lanes::study(&generator, cases, true, Deadline::after(Duration::MAX)).unwrap();
    let printed = lanes.as_printed(tape.clone());
    assert_eq!((printed[1].low, printed[1].high), (-100, 4900));
    assert_eq!(lanes.as_drawn(&printed)[1].value, tape[1].value);
    assert!(lanes.is_count(tape[0].lane) && !lanes.is_count(tape[1].lane));
    assert_eq!(lanes.alphabet(tape[2].lane).unwrap()[&b'z'], 2);
}
