//! A failing tape, and the rule for moving from it to an edited one.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use duipai_generators::Draw;

use super::gate::{Flow, Gate, Tried, Warrant};
use super::rank::Rank;
use crate::model::{CaseId, Replayed, Taped};

pub type Tape = Vec<Draw>;

/// Where inputs come from, and which of them may be tried.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub source: &'a dyn Taped,
    pub id: CaseId,
    pub warrant: Warrant<'a>,
    /// Sees each tape with its input.
    pub admits: &'a (dyn Fn(&[Draw], &[u8]) -> bool + Sync),
}

impl Space<'_> {
    pub fn replay(&self, tape: &[Draw]) -> Flow<Replayed> {
        Ok(self.source.replay(tape, self.id)?)
    }
}

/// What an edit has to achieve.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    /// A lower rank.
    Simpler,
    /// A lower size.
    Shorter,
    /// Any other input up to this size.
    Elsewhere(usize),
}

#[derive(Clone)]
pub struct Position {
    pub tape: Arc<Tape>,
    pub input: Arc<Vec<u8>>,
    pub rank: Arc<Rank>,
}

impl Position {
    pub fn new(tape: Tape, input: Vec<u8>) -> Self {
        Self {
            tape: Arc::new(tape),
            rank: Arc::new(Rank::of(&input)),
            input: Arc::new(input),
        }
    }
}

pub struct Descent<'a, 'g> {
    pub gate: &'a mut Gate<'g>,
    pub space: Space<'a>,
    pub here: Position,
    /// Edits offered so far. Unlike time and evaluations, this does not depend on the number of workers.
    pub proposals: usize,
    /// Edits that have failed since the last move that was not downhill.
    refused: HashSet<u64>,
}

impl<'a, 'g> Descent<'a, 'g> {
    pub fn new(gate: &'a mut Gate<'g>, space: Space<'a>, here: Position) -> Self {
        Self {
            gate,
            space,
            here,
            proposals: 0,
            refused: HashSet::new(),
        }
    }

    pub fn tape(&self) -> Arc<Tape> {
        Arc::clone(&self.here.tape)
    }

    pub fn jump(&mut self, to: Position) {
        self.here = to;
        self.refused.clear();
    }

    /// Repeats the passes until none makes progress, cheap and productive ones first.
    pub fn settle(&mut self) -> Flow<()> {
        loop {
            let before = self.tape();
            self.cut()?;
            self.lower_values()?;
            if before == self.here.tape {
                return Ok(());
            }
        }
    }

    /// Moves to the earliest of `edits` that meets `goal` and still fails, and returns its tag.
    pub fn attempt<T: Send>(
        &mut self,
        goal: Goal,
        edits: impl Iterator<Item = (T, Tape)> + Send,
    ) -> Flow<Option<T>> {
        let (space, refused) = (self.space, std::mem::take(&mut self.refused));
        let (mut offered, mut seen) = (Vec::new(), HashSet::new());
        let here = self.tape();
        let fresh = edits.filter(|(_, tape)| {
            let mut hasher = DefaultHasher::new();
            (goal, tape.len()).hash(&mut hasher);
            let mix = |hash: u64, draw: &Draw| {
                (hash.rotate_left(23) ^ draw.lane ^ (draw.value as u64).rotate_left(8))
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            let key = tape.iter().fold(hasher.finish(), mix);
            let fresh = *tape != *here && !refused.contains(&key) && seen.insert(key);
            offered.extend(fresh.then_some(key));
            fresh
        });
        let before = self.proposals;
        let winner =
            self.attempt_with(goal, fresh, |(tag, tape)| Ok((tag, space.replay(&tape)?)))?;
        self.refused = refused;
        // Workers may have taken edits past the winner. Whether they did must not matter later.
        self.refused.extend(
            offered
                .into_iter()
                .take(self.proposals - before - usize::from(winner.is_some())),
        );
        Ok(winner)
    }

    /// As [`Descent::attempt`], for candidates that the workers `make` themselves.
    pub fn attempt_with<C: Send, T: Send>(
        &mut self,
        goal: Goal,
        candidates: impl Iterator<Item = C> + Send,
        make: impl Fn(C) -> Flow<(T, Replayed)> + Sync,
    ) -> Flow<Option<T>> {
        let (space, here) = (self.space, &self.here);
        let (winner, count) = self.gate.first(candidates, |gate, candidate| {
            let (
                tag,
                Replayed {
                    case: Some(case),
                    tape,
                },
            ) = make(candidate)?
            else {
                return Ok(Tried::SKIPPED);
            };
            if case.input == *here.input {
                // The same input from a simpler tape needs no test, and makes later edits simpler.
                let simpler = match goal {
                    Goal::Simpler => weight(&tape) < weight(&here.tape),
                    Goal::Shorter => tape.len() < here.tape.len(),
                    Goal::Elsewhere(_) => false,
                };
                let passed = simpler.then(|| {
                    (
                        (
                            tag,
                            Position {
                                tape: Arc::new(tape),
                                ..here.clone()
                            },
                        ),
                        None,
                    )
                });
                return Ok(Tried {
                    evaluated: false,
                    passed,
                });
            }
            let there = Position::new(tape, case.input.clone());
            let meets_goal = match goal {
                Goal::Simpler => there.rank < here.rank,
                Goal::Shorter => there.rank.size < here.rank.size,
                // A tape can be far longer than its input, as when it plays moves on a board.
                Goal::Elsewhere(size) => {
                    there.rank.size <= size && there.tape.len() <= 4 * here.tape.len() + 200
                }
            };
            if !meets_goal || !(space.admits)(&there.tape, &there.input) {
                return Ok(Tried::SKIPPED);
            }
            gate.test(case, space.warrant, (tag, there))
        })?;
        self.proposals += count;
        let Some((tag, there)) = winner else {
            return Ok(None);
        };
        if matches!(goal, Goal::Elsewhere(_)) {
            self.refused.clear();
        }
        self.here = there;
        Ok(Some(tag))
    }
}

fn weight(tape: &[Draw]) -> (usize, u128) {
    (
        tape.len(),
        tape.iter()
            .map(|draw| u128::from(draw.value.abs_diff(draw.simplest())))
            .sum(),
    )
}

/// The positions of each lane's draws, in order of first appearance.
pub fn lanes(tape: &[Draw]) -> Vec<Vec<usize>> {
    let mut lanes: Vec<Vec<usize>> = Vec::new();
    for (at, draw) in tape.iter().enumerate() {
        match lanes
            .iter_mut()
            .find(|lane| tape[lane[0]].lane == draw.lane)
        {
            Some(lane) => lane.push(at),
            None => lanes.push(vec![at]),
        }
    }
    lanes
}

/// `len`, then halves of it down to 1.
pub fn halving(len: usize) -> impl Iterator<Item = usize> + Send {
    std::iter::successors(Some(len).filter(|&len| len > 0), |&len| {
        (len > 1).then_some(len.div_ceil(2))
    })
}
