//! A tape that meets the objective, and the rule for moving from it to an edited one.

use std::collections::HashSet;
use std::sync::Arc;

use bytes::Bytes;
use duipai_generators::Draw;

use super::rank::Rank;
use super::targets::Targets;
use super::trials::{self, Flow, Proposal, Trials, ValidityPolicy};
use crate::engine::{Candidate, Deadline};
use crate::model::{Case, CaseId, Replayed, Tape, Taped};

/// A tape can be far longer than its input, as when it plays moves on a board. So a step sideways
/// may only make it so many times as long, and so many draws more.
const TAPE_GROWTH: usize = 4;
const TAPE_SLACK: usize = 200;

/// Where inputs come from, and which of them may be tried.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub source: &'a dyn Taped,
    /// Whether `source` is the problem's generator, so that its tapes mean something outside.
    pub is_generator: bool,
    /// The case that its tapes descend from.
    pub id: CaseId,
    pub policy: ValidityPolicy<'a>,
    /// Sees each tape with its input.
    pub admits: &'a (dyn Fn(&[Draw], &[u8]) -> bool + Sync),
    /// A slow generator's replays could else pass it by far.
    pub deadline: Deadline,
}

impl Space<'_> {
    pub fn replay(&self, tape: &[Draw]) -> Flow<Replayed> {
        trials::check(self.deadline)?;
        Ok(self.source.replay(tape, self.id)?)
    }

    /// `case` is what `tape` made.
    fn candidate(&self, case: Case, tape: &Arc<Tape>) -> Candidate {
        let validity = self.policy.validity;
        if self.is_generator {
            Candidate::from_tape(case, Arc::clone(tape), self.id, validity)
        } else {
            Candidate::given(case.input, validity)
        }
    }
}

/// What an edit has to achieve, besides meeting the objective.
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
    pub input: Bytes,
    pub rank: Arc<Rank>,
}

impl Position {
    pub fn new(tape: Tape, input: impl Into<Bytes>) -> Self {
        let input = input.into();
        Self {
            tape: Arc::new(tape),
            rank: Arc::new(Rank::of(&input)),
            input,
        }
    }
}

impl Goal {
    fn is_reached(self, here: &Position, there: &Position) -> bool {
        match self {
            Self::Simpler => there.rank < here.rank,
            Self::Shorter => there.rank.size < here.rank.size,
            Self::Elsewhere(size) => {
                let longest = TAPE_GROWTH * here.tape.len() + TAPE_SLACK;
                there.rank.size <= size && there.tape.len() <= longest
            }
        }
    }

    /// Of two tapes that make one input, the simpler makes later edits simpler.
    fn prefers_tape(self, here: &[Draw], there: &[Draw]) -> bool {
        let distance = |draw: &Draw| u128::from(draw.value.abs_diff(draw.simplest()));
        let weight = |tape: &[Draw]| (tape.len(), tape.iter().map(distance).sum::<u128>());
        match self {
            Self::Simpler => weight(there) < weight(here),
            Self::Shorter => there.len() < here.len(),
            Self::Elsewhere(_) => false,
        }
    }
}

pub struct Descent<'a, 't> {
    pub trials: &'a mut Trials<'t>,
    pub space: Space<'a>,
    pub here: Position,
    /// Of the current pass.
    pub goal: Goal,
    /// As they were when values last began to be lowered.
    pub targets: Targets,
    /// Edits offered so far, also those that needed no evaluation.
    pub proposals: usize,
    /// Edits that have lost since the last move that was not downhill, by their hashes.
    refused: HashSet<(Goal, u64)>,
}

impl<'a, 't> Descent<'a, 't> {
    pub fn new(trials: &'a mut Trials<'t>, space: Space<'a>, here: Position) -> Self {
        Self {
            trials,
            space,
            here,
            goal: Goal::Simpler,
            targets: Targets::default(),
            proposals: 0,
            refused: HashSet::new(),
        }
    }

    pub fn tape(&self) -> Arc<Tape> {
        Arc::clone(&self.here.tape)
    }

    pub fn size(&self) -> usize {
        self.here.rank.size
    }

    pub fn jump(&mut self, to: Position) {
        self.here = to;
        self.refused.clear();
    }

    /// Moves to `edit` if it reaches the goal, and says whether it did.
    pub fn attempt(&mut self, edit: Tape) -> Flow<bool> {
        Ok(self.attempt_first([((), edit)].into_iter())?.is_some())
    }

    /// Moves to the earliest of `edits` that reaches the goal, and returns its tag.
    pub fn attempt_first<T: Send>(
        &mut self,
        mut edits: impl Iterator<Item = (T, Tape)> + Send,
    ) -> Flow<Option<T>> {
        let (space, goal, here) = (self.space, self.goal, self.tape());
        let mut refused = std::mem::take(&mut self.refused);
        let mut offered = Vec::new();
        let mut seen = HashSet::new();

        let next_new_edit = || {
            for (tag, tape) in edits.by_ref() {
                let key = (goal, hash(&tape));
                if tape != *here && !refused.contains(&key) && seen.insert(key) {
                    offered.push(key);
                    return Some((tag, tape));
                }
            }
            None
        };
        let before = self.proposals;
        let winner = self.attempt_made(
            goal,
            std::iter::from_fn(next_new_edit),
            |(tag, tape): (T, Tape)| Ok((tag, space.replay(&tape)?)),
        )?;
        // Workers may have taken edits past the winner. Whether they did must not matter later.
        let losers = self.proposals - before - usize::from(winner.is_some());
        refused.extend(&offered[..losers]);
        self.refused = refused;
        Ok(winner)
    }

    /// As [`Descent::attempt_first`], for edits that the workers `make` themselves.
    pub fn attempt_made<I: Send, T: Send>(
        &mut self,
        goal: Goal,
        items: impl Iterator<Item = I> + Send,
        make: impl Fn(I) -> Flow<(T, Replayed)> + Sync,
    ) -> Flow<Option<T>> {
        let (space, here) = (self.space, &self.here);
        let propose = |item| {
            let (
                tag,
                Replayed {
                    case: Some(case),
                    tape,
                },
            ) = make(item)?
            else {
                return Ok(Proposal::Skip);
            };
            if case.input == here.input {
                if !goal.prefers_tape(&here.tape, &tape) {
                    return Ok(Proposal::Skip);
                }
                return Ok(Proposal::Accept((
                    tag,
                    Position {
                        tape: Arc::new(tape),
                        ..here.clone()
                    },
                )));
            }
            let there = Position::new(tape, case.input.clone());
            if !goal.is_reached(here, &there) || !(space.admits)(&there.tape, &there.input) {
                return Ok(Proposal::Skip);
            }
            let candidate = space.candidate(case, &there.tape);
            Ok(Proposal::Test(candidate, (tag, there)))
        };
        let (winner, count) = self.trials.first(space.policy, items, propose)?;
        self.proposals += count;
        let Some((tag, there)) = winner else {
            return Ok(None);
        };
        match goal {
            Goal::Elsewhere(_) => self.jump(there),
            Goal::Simpler | Goal::Shorter => self.here = there,
        }
        Ok(Some(tag))
    }
}

/// Of the lanes and values, which are all that a replay reads.
fn hash(tape: &[Draw]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, draw: &Draw| {
        (hash.rotate_left(23) ^ draw.lane ^ (draw.value as u64).rotate_left(8))
            .wrapping_mul(GOLDEN_RATIO)
    };
    tape.iter()
        .fold((tape.len() as u64 + 1).wrapping_mul(GOLDEN_RATIO), mix)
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

/// A copy of `tape` with the values at some positions replaced.
pub fn with_values(tape: &[Draw], changes: impl IntoIterator<Item = (usize, i64)>) -> Tape {
    let mut tape = tape.to_vec();
    for (at, value) in changes {
        tape[at].value = value;
    }
    tape
}

/// `len`, then halves of it down to 1.
pub fn halving(len: usize) -> impl Iterator<Item = usize> + Send {
    let halve = |&len: &usize| (len > 1).then_some(len.div_ceil(2));
    std::iter::successors((len > 0).then_some(len), halve)
}
