//! Runs every wrong solution on every other's counterexample, to group them and to choose tests.

use std::collections::BTreeSet;

use crate::exec::Workers;
use crate::judge::Verdict;
use crate::model::{Case, Result, unless_fault};
use crate::problem::Plan;
use crate::report::summary::Summary;
use crate::union_find::UnionFind;

pub struct Test {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// The solutions that it was found for, by their places in the plan.
    found_for: BTreeSet<usize>,
    /// The solutions that fail on it.
    pub catches: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Crosscheck {
    /// Only inputs that rest on no guess.
    pub tests: Vec<Test>,
}

impl Crosscheck {
    pub fn new(plan: &Plan, summary: &Summary, workers: &Workers) -> Result<Self> {
        let mut tests: Vec<Test> = Vec::new();
        for (at, solution) in plan.solutions.iter().enumerate() {
            let first = summary
                .failures
                .iter()
                .find(|entry| entry.solution == solution.name() && !entry.flaky);
            let Some((input, answer)) = first
                .and_then(|entry| entry.failure.as_ref())
                .map(|failure| failure.certain())
            else {
                continue;
            };
            match tests.iter_mut().find(|test| test.input == input) {
                Some(test) => _ = test.found_for.insert(at),
                None => tests.push(Test {
                    input: input.to_vec(),
                    answer: answer.map(<[u8]>::to_vec),
                    found_for: [at].into(),
                    catches: BTreeSet::new(),
                }),
            }
        }
        let wrong: BTreeSet<usize> = tests
            .iter()
            .flat_map(|test| test.found_for.clone())
            .collect();
        let pairs =
            (0..tests.len()).flat_map(|test| wrong.iter().map(move |&solution| (test, solution)));
        let caught = workers.all(pairs, |(at, solution)| {
            let test = &tests[at];
            let rule = || {
                plan.judge.rule(
                    &Case::from(test.input.clone()),
                    test.answer.as_deref(),
                    plan.solutions[solution].as_ref(),
                    &plan.judge.terms.plain(),
                )
            };
            let fails = test.found_for.contains(&solution)
                || unless_fault(rule())?.is_some_and(|judgement| judgement.verdict != Verdict::Ac);
            Ok(fails.then_some((at, solution)))
        })?;
        for (test, solution) in caught.into_iter().flatten() {
            tests[test].catches.insert(solution);
        }
        Ok(Self { tests })
    }

    /// Solutions that fail on each other's counterexamples probably share a bug.
    pub fn note_groups(&self, summary: &mut Summary) {
        let own_tests: Vec<(usize, &Test)> = self
            .tests
            .iter()
            .flat_map(|test| test.found_for.iter().map(move |&solution| (solution, test)))
            .collect();
        let mut groups = UnionFind::new(summary.solutions.len());
        for (first, first_test) in &own_tests {
            for (second, _) in own_tests.iter().filter(|(second, test)| {
                test.catches.contains(first) && first_test.catches.contains(second)
            }) {
                groups.join(*first, *second);
            }
        }
        let roots: BTreeSet<usize> = own_tests
            .iter()
            .map(|&(solution, _)| groups.root(solution))
            .collect();
        for &(solution, _) in &own_tests {
            summary.solutions[solution].group = Some(roots.range(..=groups.root(solution)).count());
        }
    }

    /// Few tests that together catch every wrong solution: greedily, the one that catches the most new ones.
    pub fn cover(&self) -> Vec<&Test> {
        let (mut chosen, mut caught) = (Vec::new(), BTreeSet::new());
        loop {
            let gain = |test: &Test| test.catches.difference(&caught).count();
            let best = self
                .tests
                .iter()
                .filter(|test| gain(test) > 0)
                .min_by_key(|test| (usize::MAX - gain(test), test.input.len()));
            let Some(best) = best else { return chosen };
            caught.extend(&best.catches);
            chosen.push(best);
        }
    }
}
