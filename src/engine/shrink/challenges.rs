//! The eight problems of jlink's shrinking challenge: false claims whose least counterexamples are
//! known.
//!
//! `cargo test --release challenges -- --nocapture` prints the figures in `docs/shrinking.md`.

use std::collections::{BTreeMap, HashSet};

use duipai_generators::Draws;

use crate::engine::Event;
use crate::engine::testing::{self, between};
use crate::exec::Workers;
use crate::problem::Problem;
use crate::text;

const SEEDS: u64 = 100;
const MAX_MISSES: u64 = 5;

type Lists = Vec<Vec<i64>>;

struct Challenge {
    make: fn(&mut Draws) -> Lists,
    claim: fn(&[Vec<i64>]) -> bool,
    minima: &'static [&'static [&'static [i64]]],
    /// Bounds on the mean evaluations. That on the total is three times the best listed figure.
    ceilings: Evaluations,
}

#[derive(Debug, Default)]
struct Evaluations {
    to_result: u64,
    /// Including those that only showed that nothing smaller was near.
    total: u64,
}

/// Each list is a line, after its length.
fn print(lists: &Lists) -> String {
    let mut input = String::new();
    for list in lists {
        input += &list.len().to_string();
        input.extend(list.iter().map(|value| format!(" {value}")));
        input += "\n";
    }
    input
}

fn parse(input: &[u8]) -> Lists {
    let list = |line: Vec<&[u8]>| {
        line[1..]
            .iter()
            .filter_map(|token| text::integer(token))
            .collect()
    };
    text::lines_of_tokens(input).into_iter().map(list).collect()
}

/// The shrunk counterexample. What it took is added to `spent`.
fn shrink(problem: &Problem, seed: u64, workers: &Workers, spent: &mut Evaluations) -> Lists {
    let mut result = Vec::new();
    let mut first_seen = BTreeMap::new();
    let mut listener = |event: Event| match event {
        Event::Shrinking { best, evaluations } => {
            first_seen.entry(best.clone()).or_insert(evaluations);
        }
        Event::Failure(counterexample, explanation) => {
            result = parse(counterexample.best.input());
            spent.total += explanation.shrinking.unwrap().evaluations;
        }
        _ => {}
    };
    testing::run(
        problem,
        &testing::config(seed, Vec::new()),
        workers,
        &mut listener,
    );
    spent.to_result += first_seen.pop_first().unwrap().1;
    result
}

impl Challenge {
    fn check(self) {
        let Self {
            make,
            claim,
            minima,
            ceilings,
        } = self;
        let problem = testing::problem_with(
            move |draws| print(&make(draws)),
            move |input| !claim(&parse(input)),
        );
        let workers = Workers::new(Some(1)).unwrap();
        let mut spent = Evaluations::default();
        let mut missed = Vec::new();
        for seed in 0..SEEDS {
            let result = shrink(&problem, seed, &workers, &mut spent);
            if !minima.iter().any(|minimum| result == *minimum) {
                missed.push(result);
            }
        }
        let mean = Evaluations {
            to_result: spent.to_result / SEEDS,
            total: spent.total / SEEDS,
        };
        let name = std::thread::current().name().unwrap_or_default().to_owned();
        println!(
            "{name}: {} of {SEEDS}, mean {mean:?}",
            SEEDS - missed.len() as u64
        );
        assert!(missed.len() as u64 <= MAX_MISSES, "{missed:?}");
        assert!(
            mean.to_result <= ceilings.to_result && mean.total <= ceilings.total,
            "{mean:?}"
        );
    }
}

/// Any 32-bit integer from `low` up, of any magnitude alike.
#[track_caller]
fn integer(draws: &mut Draws, low: i64) -> i64 {
    draws.draw(low..=i32::MAX.into(), |dice| {
        let reach = 1 << dice.roll(1..=31);
        dice.roll(low.max(-reach)..=reach)
    })
}

fn integers(draws: &mut Draws) -> Vec<i64> {
    let len = between(draws, 0, 20);
    (0..len).map(|_| integer(draws, i32::MIN.into())).collect()
}

fn lists(draws: &mut Draws) -> Lists {
    let len = between(draws, 0, 10);
    (0..len).map(|_| integers(draws)).collect()
}

fn variety(lists: &[Vec<i64>]) -> usize {
    lists.iter().flatten().collect::<HashSet<_>>().len()
}

#[test]
fn reverse() {
    let challenge = Challenge {
        make: |draws| vec![integers(draws)],
        claim: |lists| lists[0].iter().eq(lists[0].iter().rev()),
        minima: &[&[&[0, 1]]],
        ceilings: Evaluations {
            to_result: 46,
            total: 54,
        },
    };
    challenge.check();
}

#[test]
fn length_list() {
    let challenge = Challenge {
        make: |draws| {
            let len = between(draws, 1, 100);
            vec![(0..len).map(|_| between(draws, 0, 1000)).collect()]
        },
        claim: |lists| lists[0].iter().all(|&value| value < 900),
        minima: &[&[&[900]]],
        ceilings: Evaluations {
            to_result: 85,
            total: 255,
        },
    };
    challenge.check();
}

#[test]
fn large_union_list() {
    let challenge = Challenge {
        make: lists,
        claim: |lists| variety(lists) <= 4,
        minima: &[&[&[0, 1, -1, 2, -2]]],
        ceilings: Evaluations {
            to_result: 341,
            total: 1023,
        },
    };
    challenge.check();
}

#[test]
fn coupling() {
    let challenge = Challenge {
        make: |draws| {
            let len = between(draws, 0, 20);
            vec![(0..len).map(|_| between(draws, 0, len - 1)).collect()]
        },
        claim: |lists| {
            let list = &lists[0];
            list.iter()
                .zip(0..)
                .all(|(&to, at)| to == at || list[to as usize] != at)
        },
        minima: &[&[&[1, 0]]],
        ceilings: Evaluations {
            to_result: 140,
            total: 420,
        },
    };
    challenge.check();
}

#[test]
fn deletion() {
    let challenge = Challenge {
        make: |draws| {
            let list = integers(draws);
            let at = between(draws, 0, (list.len() as i64 - 1).max(0));
            let chosen = Vec::from_iter(list.get(at as usize).copied());
            vec![list, chosen]
        },
        claim: |lists| {
            lists[0]
                .iter()
                .filter(|value| lists[1].contains(value))
                .count()
                < 2
        },
        minima: &[&[&[0, 0], &[0]]],
        ceilings: Evaluations {
            to_result: 133,
            total: 399,
        },
    };
    challenge.check();
}

#[test]
fn distinct() {
    let challenge = Challenge {
        make: |draws| vec![integers(draws)],
        claim: |lists| variety(lists) < 3,
        minima: &[&[&[0, 1, -1]], &[&[0, 1, 2]]],
        ceilings: Evaluations {
            to_result: 295,
            total: 885,
        },
    };
    challenge.check();
}

#[test]
fn nested_lists() {
    let challenge = Challenge {
        make: lists,
        claim: |lists| lists.concat().len() <= 10,
        minima: &[&[&[0; 11]]],
        ceilings: Evaluations {
            to_result: 1015,
            total: 63,
        },
    };
    challenge.check();
}

#[test]
fn difference() {
    let challenge = Challenge {
        make: |draws| vec![vec![integer(draws, 1), integer(draws, 1)]],
        claim: |lists| {
            let (first, second) = (lists[0][0], lists[0][1]);
            first < 10 || !(1..=4).contains(&first.abs_diff(second))
        },
        minima: &[&[&[10, 6]]],
        ceilings: Evaluations {
            to_result: 244,
            total: 732,
        },
    };
    challenge.check();
}
