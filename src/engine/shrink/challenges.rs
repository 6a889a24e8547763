//! The eight problems of jlink's shrinking challenge: false claims whose least counterexamples are known.
//!
//! `cargo test --release challenges -- --nocapture` prints the figures in `docs/shrinking.md`.

use std::collections::HashSet;
use std::time::Duration;

use duipai_generators::{Draw, Draws};

use super::Shrinker;
use crate::engine::search::{Budget, Search, Stats};
use crate::exec::Workers;
use crate::judge::{Comparison, Judge, Terms};
use crate::model::{
    Case, CaseId, Generator, Limits, Message, Outcome, Replayed, Result, Solver, Start, Taped,
    Termination,
};
use crate::text;

type Lists = Vec<Vec<i64>>;

/// As a solver, it crashes where its claim is false. Each list is a line, after its length.
#[derive(Clone, Copy)]
struct Challenge {
    make: fn(&mut Draws) -> Lists,
    claim: fn(&[Vec<i64>]) -> bool,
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

impl Challenge {
    fn play(&self, mut draws: Draws) -> Replayed {
        let line = |list: &Vec<i64>| {
            format!(
                "{}{}\n",
                list.len(),
                list.iter().map(|it| format!(" {it}")).collect::<String>()
            )
        };
        let input: String = (self.make)(&mut draws).iter().map(line).collect();
        Replayed {
            case: Some(input.into_bytes().into()),
            tape: draws.into_tape(),
        }
    }

    /// The shrunk counterexample, and the evaluations that it took to reach it and to stop.
    fn shrink(self, seed: u64, workers: &Workers) -> (Lists, [u64; 2]) {
        let terms = Terms {
            solution: Limits::SOLUTION,
            reference: Limits::HELPER,
            start: Start::Plain,
        };
        let comparison = Comparison::default();
        let judge = &Judge {
            reference: None,
            comparison,
            checker: None,
            interactor: None,
            validators: Vec::new(),
            terms,
        };
        let (scope, mut found) = (Budget::new(seed, Some(1_000_000), None, None, false), None);
        let search = Search {
            generator: &self,
            judge,
            solutions: &[Box::new(self)],
            scope,
            workers,
            progress: &(),
        };
        let mut keep = |_, finding| {
            found = Some(finding);
            Ok(())
        };
        search
            .run(&mut Stats::new(1), &mut [true], &mut keep)
            .unwrap();
        let shrinker = Shrinker::new(Some(&self), None, judge, workers, &(), Duration::MAX);
        let shrunk = shrinker.shrink(found.unwrap(), &self).unwrap();
        (
            parse(&shrunk.best.case.input),
            [shrunk.evaluations_to_best, shrunk.evaluations],
        )
    }

    /// `ceiling` bounds the mean evaluations, so that a pass which grows wasteful is noticed.
    fn reaches(self, minima: &[&[&[i64]]], ceiling: u64) {
        let workers = Workers::new(Some(1)).unwrap();
        let results: Vec<_> = (0..100).map(|seed| self.shrink(seed, &workers)).collect();
        let missed: Vec<_> = results
            .iter()
            .filter(|(lists, _)| !minima.iter().any(|minimum| lists == minimum))
            .collect();
        let [to_best, in_all] =
            [0, 1].map(|at| results.iter().map(|(_, spent)| spent[at]).sum::<u64>() / 100);
        let name = std::thread::current().name().unwrap_or_default().to_owned();
        println!(
            "{name}: {} of 100, mean evaluations {to_best} to reach it, {in_all} in all",
            100 - missed.len()
        );
        assert!(missed.len() <= 5 && to_best <= ceiling, "{missed:?}");
    }
}

impl Generator for Challenge {
    fn generate(&self, id: CaseId, _: Start) -> Result<Case> {
        Ok(self.record(id)?.case.unwrap())
    }

    fn taped(&self) -> Result<Result<&dyn Taped, Message>> {
        Ok(Ok(self))
    }
}

impl Taped for Challenge {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        Ok(self.play(Draws::recording(id.dice())))
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        Ok(self.play(Draws::replaying(tape)))
    }
}

impl Solver for Challenge {
    fn answer(&self, case: &Case, _: &Limits, _: Start) -> Result<Outcome> {
        Ok(Outcome {
            termination: Termination::Exited((!(self.claim)(&parse(&case.input))).into()),
            ..Outcome::default()
        })
    }

    fn name(&self) -> &str {
        "claim"
    }
}

#[track_caller]
fn between(draws: &mut Draws, low: i64, high: i64) -> i64 {
    draws.draw(low..=high, |dice| dice.roll(low..=high))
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
    (0..between(draws, 0, 20))
        .map(|_| integer(draws, i32::MIN.into()))
        .collect()
}

fn lists(draws: &mut Draws) -> Lists {
    (0..between(draws, 0, 10))
        .map(|_| integers(draws))
        .collect()
}

fn variety(lists: &[Vec<i64>]) -> usize {
    lists.iter().flatten().collect::<HashSet<_>>().len()
}

#[test]
fn reverse() {
    let claim = |lists: &[Vec<i64>]| lists[0].iter().eq(lists[0].iter().rev());
    Challenge {
        make: |draws| vec![integers(draws)],
        claim,
    }
    .reaches(&[&[&[0, 1]]], 46);
}

#[test]
fn length_list() {
    let make = |draws: &mut Draws| {
        vec![
            (0..between(draws, 1, 100))
                .map(|_| between(draws, 0, 1000))
                .collect(),
        ]
    };
    Challenge {
        make,
        claim: |lists| lists[0].iter().all(|&value| value < 900),
    }
    .reaches(&[&[&[900]]], 85);
}

#[test]
fn large_union_list() {
    Challenge {
        make: lists,
        claim: |lists| variety(lists) <= 4,
    }
    .reaches(&[&[&[0, 1, -1, 2, -2]]], 341);
}

#[test]
fn coupling() {
    let make = |draws: &mut Draws| {
        let len = between(draws, 0, 20);
        vec![(0..len).map(|_| between(draws, 0, len - 1)).collect()]
    };
    let claim = |lists: &[Vec<i64>]| {
        lists[0]
            .iter()
            .zip(0..)
            .all(|(&to, at)| to == at || lists[0][to as usize] != at)
    };
    Challenge { make, claim }.reaches(&[&[&[1, 0]]], 140);
}

#[test]
fn deletion() {
    let make = |draws: &mut Draws| {
        let list = integers(draws);
        let chosen = list
            .get(between(draws, 0, (list.len() as i64 - 1).max(0)) as usize)
            .copied();
        vec![list, chosen.into_iter().collect()]
    };
    let claim = |lists: &[Vec<i64>]| {
        lists[0]
            .iter()
            .filter(|value| lists[1].contains(value))
            .count()
            < 2
    };
    Challenge { make, claim }.reaches(&[&[&[0, 0], &[0]]], 133);
}

#[test]
fn distinct() {
    let challenge = Challenge {
        make: |draws| vec![integers(draws)],
        claim: |lists| variety(lists) < 3,
    };
    challenge.reaches(&[&[&[0, 1, -1]], &[&[0, 1, 2]]], 295);
}

#[test]
fn nested_lists() {
    Challenge {
        make: lists,
        claim: |lists| lists.concat().len() <= 10,
    }
    .reaches(&[&[&[0; 11]]], 1015);
}

#[test]
fn difference() {
    let claim = |lists: &[Vec<i64>]| {
        lists[0][0] < 10 || !(1..=4).contains(&lists[0][0].abs_diff(lists[0][1]))
    };
    Challenge {
        make: |draws| vec![vec![integer(draws, 1), integer(draws, 1)]],
        claim,
    }
    .reaches(&[&[&[10, 6]]], 244);
}
