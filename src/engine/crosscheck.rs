//! Runs every wrong solution on every other's counterexample, to group them and to choose tests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Candidate, Evaluator, Test};
use crate::exec::Workers;
use crate::model::{Outcome, Result, Validity, unless_fault};
use crate::union_find::UnionFind;

pub struct CheckedTest {
    pub test: Test,
    /// The solutions that fail on it.
    pub catches: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Crosscheck {
    /// Each input once.
    tests: Vec<CheckedTest>,
    /// For each wrong solution, the index of the test that was found for it.
    own_tests: BTreeMap<usize, usize>,
}

impl Crosscheck {
    /// `found` has an entry for each solution.
    pub(super) fn new(
        evaluator: &Evaluator,
        found: &[Option<Test>],
        workers: &Workers,
    ) -> Result<Self> {
        let mut tests: Vec<CheckedTest> = Vec::new();
        let mut own_tests = BTreeMap::new();
        for (solution, test) in found.iter().enumerate() {
            let Some(test) = test else { continue };
            let known = tests
                .iter()
                .position(|known| known.test.input == test.input);
            own_tests.insert(solution, known.unwrap_or(tests.len()));
            if known.is_none() {
                tests.push(CheckedTest {
                    test: test.clone(),
                    catches: BTreeSet::new(),
                });
            }
        }

        let trusted = evaluator.trusted();
        let catches = |&(at, solution): &(usize, usize)| {
            if own_tests[&solution] == at {
                return Ok(true);
            }
            let Test { input, answer } = tests[at].test.clone();
            let candidate = Candidate::given(input, Validity::Given);
            let finding =
                trusted.evaluate_against(candidate, answer.map(Outcome::of_answer), solution);
            Ok(unless_fault(finding)?.is_some_and(|finding| finding.fails()))
        };
        let pairs: Vec<(usize, usize)> = (0..tests.len())
            .flat_map(|at| own_tests.keys().map(move |&solution| (at, solution)))
            .collect();
        let caught = workers.all(pairs.iter(), catches)?;
        for ((at, solution), is_caught) in pairs.into_iter().zip(caught) {
            if is_caught {
                tests[at].catches.insert(solution);
            }
        }
        Ok(Self { tests, own_tests })
    }

    /// The solutions that have a counterexample.
    pub fn caught(&self) -> Vec<usize> {
        self.own_tests.keys().copied().collect()
    }

    /// A number from 1 for each wrong solution. Those that fail on each other's counterexamples
    /// probably share a bug, and get the same one.
    pub fn groups(&self) -> BTreeMap<usize, usize> {
        let wrong: Vec<usize> = self.own_tests.keys().copied().collect();
        let is_caught_by =
            |solution, other| self.tests[self.own_tests[other]].catches.contains(solution);
        let mut sets = UnionFind::new(wrong.len());
        for (first_at, first) in wrong.iter().enumerate() {
            for (second_at, second) in wrong.iter().enumerate() {
                if is_caught_by(first, second) && is_caught_by(second, first) {
                    sets.join(first_at, second_at);
                }
            }
        }
        let mut numbers = BTreeMap::new();
        let mut groups = BTreeMap::new();
        for (at, &solution) in wrong.iter().enumerate() {
            let next = numbers.len() + 1;
            groups.insert(solution, *numbers.entry(sets.root(at)).or_insert(next));
        }
        groups
    }

    /// Few tests that together catch every wrong solution: greedily, the one that catches the most
    /// new ones.
    pub fn cover(&self) -> Vec<&CheckedTest> {
        let mut chosen = Vec::new();
        let mut caught = BTreeSet::new();
        loop {
            let gain = |test: &CheckedTest| test.catches.difference(&caught).count();
            let best = self
                .tests
                .iter()
                .filter(|checked| gain(checked) > 0)
                .min_by_key(|checked| (Reverse(gain(checked)), checked.test.input.len()));
            let Some(best) = best else { return chosen };
            caught.extend(&best.catches);
            chosen.push(best);
        }
    }
}
