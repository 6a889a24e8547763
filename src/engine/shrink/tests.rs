//! The shrinker as a whole.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use duipai_generators::{Dice, Draws};

use super::methods::text::{Lines, TEXT_PASSES, lines_of};
use super::{Shrinker, size_of_input};
use crate::engine::objective::{Fails, Objective};
use crate::engine::testing::{self, array, numbers};
use crate::engine::{Candidate, Counterexample, Evaluator, Event, ShrinkState};
use crate::exec::Workers;
use crate::judge::{Judgement, Validation, Validator};
use crate::model::{CaseId, Error, Outcome, Role, Termination, Validity, msg};
use crate::problem::Problem;
use crate::text;
use crate::toolchain::Program;

fn shrink(problem: &Problem, candidate: Candidate, objective: &dyn Objective) -> Vec<u8> {
    let start = Evaluator::new(problem).evaluate_one(candidate, 0).unwrap();
    let workers = Workers::new(Some(1)).unwrap();
    let counterexample = Counterexample::new(start.clone());
    let shrunk = Shrinker::new(problem, &workers).shrink(
        &counterexample,
        start,
        objective,
        Duration::MAX,
        &mut |_: Event| {},
    );
    assert!(
        matches!(shrunk.state, ShrinkState::Finished),
        "{:?}",
        shrunk.why_stopped
    );
    shrunk.history[0].input().to_vec()
}

/// It has many local minima, so the result shows any difference in the way there.
fn fails_here_and_there(input: &[u8]) -> bool {
    size_of_input(input) > 5 && text::hash(input).is_multiple_of(12)
}

#[test]
fn the_result_and_its_cost_do_not_depend_on_the_workers_or_their_speed() {
    let unsteady = |input: &[u8]| {
        std::thread::sleep(Duration::from_micros(text::hash(input) % 7 * 20));
        fails_here_and_there(input)
    };
    let alone = (
        testing::problem_with(array, fails_here_and_there),
        Workers::new(Some(1)).unwrap(),
    );
    let together = (
        testing::problem_with(array, unsteady),
        Workers::new(Some(4)).unwrap(),
    );
    for seed in 0..3 {
        let [one, other] = [&alone, &together].map(|(problem, workers)| {
            let (counterexample, explanation) = testing::failure(problem, seed, workers);
            (counterexample.best.input().to_vec(), explanation.shrinking)
        });
        assert_eq!(one, other);
    }
}

#[test]
fn an_objective_need_not_be_a_failure() {
    struct PrintsLargeSum;
    impl Objective for PrintsLargeSum {
        fn is_met(&self, _: &Candidate, judgement: &Judgement) -> bool {
            numbers(&judgement.outcome.output)[1..].iter().sum::<i64>() >= 1500
        }
    }
    let problem = testing::problem_with(array, |_| false);
    let generator = problem.generator.as_deref().unwrap();
    let candidates =
        (0..).map(|index| Candidate::from_seed(generator, CaseId { seed: 1, index }).unwrap());
    let long = candidates
        .into_iter()
        .find(|candidate| size_of_input(candidate.input()) > 20)
        .unwrap();
    assert_eq!(shrink(&problem, long, &PrintsLargeSum), b"2\n500 1000\n");
}

#[test]
fn a_panic_leaves_the_best_so_far_and_is_called_duipais_own() {
    let small_ones = AtomicU64::new(0);
    let panics_late = move |draws: &mut Draws| {
        let input = array(draws);
        let is_small = size_of_input(input.as_bytes()) == 4;
        assert!(
            !is_small || small_ones.fetch_add(1, Ordering::Relaxed) < 20,
            "planted"
        );
        input
    };
    let problem = testing::problem_with(panics_late, |input| numbers(input)[0] >= 3);
    let (counterexample, explanation) =
        testing::failure(&problem, 1, &Workers::new(Some(2)).unwrap());
    assert!(size_of_input(&counterexample.original.input) > 4);
    assert_eq!(size_of_input(counterexample.best.input()), 4);
    assert!(matches!(counterexample.state, ShrinkState::Stopped(_)));
    assert_eq!(explanation.why_stopped, Some(msg!("shrink.own_bug")));
}

/// A number of tests, each a number of pairs and then those on one line.
fn is_tests_of_pairs(input: &[u8]) -> Validation {
    let lines = text::lines_of_tokens(input);
    let count = |line: &[&[u8]]| match line {
        [token] => text::integer(token).map(|count| 2 * count as usize),
        _ => None,
    };
    let is_valid = lines.split_first().is_some_and(|(header, tests)| {
        count(header) == Some(tests.len())
            && tests
                .chunks(2)
                .all(|test| count(&test[0]) == Some(test[1].len()))
    });
    if is_valid {
        Ok(())
    } else {
        Err(msg!("input.unsolvable"))
    }
}

#[test]
fn with_only_a_validator_several_tests_shrink_to_one() {
    let mut problem = testing::problem(|input| numbers(input).contains(&77));
    problem
        .judge
        .validators
        .push(Validator::Builtin(is_tests_of_pairs));
    let input = b"4\n2\n5 6 7 8\n1\n9 9\n3\n1 2 3 77 5 6\n1\n4 4\n";
    assert_eq!(
        shrink(
            &problem,
            Candidate::given(input.to_vec(), Validity::Given),
            &Fails
        ),
        b"1\n1\n0 77\n"
    );
}

/// What a text pass offers for `input`, with `/` for a line end.
fn edits(name: &str, input: &str, chunk: usize) -> Vec<String> {
    let pass = TEXT_PASSES.iter().find(|pass| pass.name == name).unwrap();
    let lines = lines_of(input.replace('/', "\n").as_bytes());
    let written = |edited: Lines| {
        String::from_utf8(text::join_lines(&edited))
            .unwrap()
            .trim_end()
            .replace('\n', "/")
    };
    (pass.edits)(&lines, chunk).map(written).collect()
}

#[test]
fn each_text_pass_lowers_the_count_of_what_it_removes() {
    assert_eq!(
        edits("remove-lines", "9 3/1 2 3/4 5 6/7 8 9", 2)[0],
        "9 1/1 2 3"
    );
    assert_eq!(edits("remove-tokens", "1/5/7 3 9 2 8", 2)[0], "1/3/7 3 9");
    assert_eq!(edits("remove-letters", "2 3/.#./##.", 1)[0], "2 2/.#/##");
    assert!(edits("lower-numbers", "2/-40 -40", 1).contains(&"2/-20 -20".to_owned()));
}

fn arbitrary_text(dice: &mut Dice) -> Vec<u8> {
    const ODD_TOKENS: [&str; 8] = [
        "-9223372036854775808",
        "9223372036854775807",
        "99999999999999999999",
        "-3",
        "abc",
        "#..#",
        "0.5",
        "对拍",
    ];
    let mut input = String::new();
    for _ in 0..dice.roll(0..=9) {
        for _ in 0..dice.pick(&[0, 1, 1, 2, 2, 4, 9]) {
            input += &if dice.percent(15) {
                dice.pick(&ODD_TOKENS).to_owned()
            } else {
                dice.roll(0..=6).to_string()
            };
            input += " ";
        }
        input += "\n";
    }
    input.into_bytes()
}

#[test]
fn on_arbitrary_inputs_no_text_pass_offers_a_longer_one() {
    let mut offered = [0; TEXT_PASSES.len()];
    for index in 0..300 {
        let input = arbitrary_text(&mut Dice::new(3, index));
        let lines = lines_of(&input);
        for (pass, offered) in TEXT_PASSES.iter().zip(&mut offered) {
            for edited in (1..=10).flat_map(|chunk| (pass.edits)(&lines, chunk)) {
                assert!(
                    text::join_lines(&edited).len() <= text::join_lines(&lines).len(),
                    "{} on case {index}",
                    pass.name
                );
                *offered += 1;
            }
        }
    }
    assert!(offered.iter().all(|&count| count > 1000), "{offered:?}");
}

#[test]
fn on_arbitrary_inputs_shrinking_with_a_validator_runs_to_its_end() {
    fn is_valid(input: &[u8]) -> Validation {
        if text::hash(input).is_multiple_of(3) {
            Err(msg!("input.unsolvable"))
        } else {
            Ok(())
        }
    }
    for index in 0..40 {
        let input = arbitrary_text(&mut Dice::new(4, index));
        let least = size_of_input(&input) / 3;
        let mut problem = testing::problem(move |input| size_of_input(input) >= least);
        problem.judge.validators.push(Validator::Builtin(is_valid));
        if is_valid(&input).is_ok() {
            let shrunk = shrink(
                &problem,
                Candidate::given(input.clone(), Validity::Given),
                &Fails,
            );
            assert!(is_valid(&shrunk).is_ok(), "case {index}");
            assert!(
                (least..=size_of_input(&input)).contains(&size_of_input(&shrunk)),
                "case {index}"
            );
        }
    }
}

#[test]
fn a_tle_is_traded_for_a_rare_small_case_that_no_edit_leads_to() {
    let make = |draws: &mut Draws| {
        let key = testing::between(draws, 0, 1 << 40);
        let is_rare = text::hash(&key.to_le_bytes()) % 800 == 1;
        format!("{key}{}\n", if is_rare { "" } else { " 0 0 0" })
    };
    let never_ends = Program::builtin("loop", Role::Solution, |_| {
        Ok(Outcome {
            termination: Termination::OverTime,
            ..Outcome::default()
        })
    });
    let problem = Problem {
        solutions: vec![never_ends],
        ..testing::problem_with(make, |_| true)
    };
    let workers = Workers::new(Some(1)).unwrap();
    for seed in 0..5 {
        let (counterexample, _) = testing::failure(&problem, seed, &workers);
        assert_eq!(size_of_input(counterexample.best.input()), 1);
    }
}

#[test]
fn a_tle_that_turns_into_a_crash_is_shrunk_as_far_as_any_crash() {
    let always_long = |draws: &mut Draws| {
        let len = draws.draw(1..=30, |_| 30);
        let values = (0..len).map(|_| format!(" {}", testing::between(draws, 0, 1000)));
        format!("{len}{}\n", values.collect::<String>())
    };
    let solution = Program::builtin("claim", Role::Solution, |call| {
        let numbers = numbers(call.stdin);
        let (len, sum) = (numbers[0], numbers[1..].iter().sum::<i64>());
        let termination = match len {
            20.. => Termination::OverTime,
            _ => Termination::Exited((len >= 8 && sum >= 4321).into()),
        };
        Ok(Outcome {
            termination,
            ..Outcome::default()
        })
    });
    let problem = Problem {
        solutions: vec![solution],
        ..testing::problem_with(always_long, |_| true)
    };
    let (counterexample, _) = testing::failure(&problem, 1, &Workers::new(Some(1)).unwrap());
    assert_eq!(
        numbers(counterexample.best.input()),
        [8, 0, 0, 0, 321, 1000, 1000, 1000, 1000]
    );
}

#[test]
fn runs_too_short_for_one_sweep_finish_between_them() {
    let fails = |input: &[u8]| numbers(input).len() > 12;
    let workers = Workers::new(Some(1)).unwrap();
    let mut problem = testing::problem_with(array, fails);
    let (unbroken, _) = testing::failure(&problem, 1, &workers);

    // Stops a run as a deadline would, but at every tenth miss, which no clock decides.
    let misses = AtomicU64::new(0);
    problem.solutions = vec![Program::builtin("claim", Role::Solution, move |call| {
        let fails = fails(call.stdin);
        if !fails && misses.fetch_add(1, Ordering::Relaxed) % 10 == 9 {
            return Err(Error::Interrupted);
        }
        Ok(Outcome {
            termination: Termination::Exited(fails.into()),
            ..Outcome::default()
        })
    })];
    let generator = problem.generator.as_deref().unwrap();
    let first = Candidate::from_seed(generator, unbroken.original.id.unwrap()).unwrap();
    let evaluate = |candidate| Evaluator::new(&problem).evaluate_one(candidate, 0).unwrap();
    let mut saved = Counterexample::new(evaluate(first));
    let mut runs = 0;
    while !matches!(saved.state, ShrinkState::Finished) {
        runs += 1;
        assert!(runs < 500, "it makes no headway");
        let mut shrunk = Shrinker::new(&problem, &workers).shrink(
            &saved,
            saved.best.clone(),
            &Fails,
            Duration::MAX,
            &mut |_: Event| {},
        );
        saved.best = shrunk.history.remove(0);
        saved.state = shrunk.state;
    }
    assert!(runs > 2);
    assert_eq!(saved.best.input(), unbroken.best.input());
}

#[test]
fn a_large_input_that_is_already_least_is_soon_left() {
    let len = 5000;
    let make = move |draws: &mut Draws| {
        let len = draws.draw(1..=len, |_| len);
        let values = (0..len).map(|at| format!(" {}", draws.draw(0..=1 << 30, |_| (1 << 30) - at)));
        format!("{len}{}\n", values.collect::<String>())
    };
    let overflows = move |input: &[u8]| numbers(input)[1..].iter().sum::<i64>() > (len - 1) << 30;
    let problem = testing::problem_with(make, overflows);
    let (counterexample, explanation) =
        testing::failure(&problem, 1, &Workers::new(Some(1)).unwrap());
    assert!(matches!(counterexample.state, ShrinkState::Finished));
    let evaluations = explanation.shrinking.unwrap().evaluations;
    assert!(evaluations < 600, "{evaluations}");
}
