//! Random tapes near a given one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use duipai_generators::{Dice, Draw};

use super::cut::Cut;
use super::descent::{Position, Space, with_values};
use super::outline::{Count, Survey};
use super::targets::Targets;
use super::trials::Flow;
use crate::model::{Replayed, Tape};

/// Only this many counts are looked for, since each takes a replay.
const MAX_COUNTS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Resize {
    Down,
    /// Mostly the same counts, and sometimes one up and another down.
    Trade,
    Up,
}

pub struct Neighbourhood<'a> {
    space: Space<'a>,
    tape: Arc<Tape>,
    counts: Vec<Count>,
    targets: Targets,
}

/// Removes one element of `count`, in one of the ways that there are.
pub fn random_cut(
    tape: &[Draw],
    count: &Count,
    others: &[Count],
    may_absorb: bool,
    dice: &mut Dice,
) -> Option<Tape> {
    let element = dice.index(count.len().max(1));
    let cut = Cut {
        tape,
        count,
        others,
        chosen: element..element + 1,
        may_absorb,
    };
    let mut ways: Vec<Tape> = cut.ways().collect();
    if ways.is_empty() {
        return None;
    }
    Some(ways.swap_remove(dice.index(ways.len())))
}

impl<'a> Neighbourhood<'a> {
    pub fn of(space: Space<'a>, centre: &Position) -> Flow<Self> {
        Ok(Self {
            space,
            tape: Arc::clone(&centre.tape),
            counts: Survey::counts(&space, &centre.tape, MAX_COUNTS)?,
            targets: Targets::find(&space, centre)?,
        })
    }

    pub fn sample(&self, dice: &mut Dice, resize: Resize) -> Flow<Replayed> {
        let changes_counts =
            !self.counts.is_empty() && (resize != Resize::Trade || dice.percent(30));
        let mut tape = if changes_counts {
            // New elements exist, and ranges are right again, only after a replay.
            self.space.replay(&self.resized(dice, resize))?.tape
        } else {
            self.tape.to_vec()
        };
        self.redraw(&mut tape, dice);
        self.space.replay(&tape)
    }

    pub fn has_lowest_values(&self) -> bool {
        let mut values = self.values(&self.tape).into_iter();
        values.all(|at| self.targets.distance(&self.tape[at]) == 0)
    }

    /// With the same counts, and every value drawn afresh.
    pub fn with_other_values(&self, dice: &mut Dice) -> Flow<Replayed> {
        let redrawn = |at: usize| (at, dice.roll(self.tape[at].low..=self.tape[at].high));
        let values = self.values(&self.tape).into_iter().map(redrawn);
        self.space.replay(&with_values(&self.tape, values))
    }

    /// With the same counts, and every value as great as it can be.
    pub fn with_greatest_values(&self) -> Flow<Replayed> {
        let values = self
            .values(&self.tape)
            .into_iter()
            .map(|at| (at, self.tape[at].high));
        self.space.replay(&with_values(&self.tape, values))
    }

    /// The positions of the draws that are no counts, and can vary.
    fn values(&self, tape: &[Draw]) -> Vec<usize> {
        let fixed = self.lanes_of_counts();
        let is_free = |&at: &usize| !fixed.contains(&tape[at].lane) && tape[at].low < tape[at].high;
        (0..tape.len()).filter(is_free).collect()
    }

    /// With one count lowered, one raised, or both.
    fn resized(&self, dice: &mut Dice, resize: Resize) -> Tape {
        let lowered = dice.index(self.counts.len());
        let raised = dice.index(self.counts.len());
        let cut = match resize {
            Resize::Up => None,
            _ => random_cut(
                &self.tape,
                &self.counts[lowered],
                &self.counts[..lowered],
                true,
                dice,
            ),
        };
        let mut tape = cut.unwrap_or_else(|| self.tape.to_vec());
        let lane = self.tape[self.counts[raised].at].lane;
        if let Some(draw) = tape.iter_mut().find(|draw| draw.lane == lane)
            && (resize != Resize::Down || dice.percent(25))
        {
            draw.value = draw.value.saturating_add(dice.roll(1..=2));
        }
        tape
    }

    /// Gives a few values or most of them new ones, all in one manner.
    fn redraw(&self, tape: &mut [Draw], dice: &mut Dice) {
        let free = self.values(tape);
        let all = free.len();
        let changes = dice
            .pick(&[1, 1, 2, 3, all / 2, 2 * all, 2 * all])
            .min(3 * all);
        let manner = dice.roll(0..=9);
        let reach = dice.pick(&[1, 2, 3, 5, 10, 30]);
        for _ in 0..changes {
            let (at, other) = (dice.pick(&free), dice.pick(&free));
            let draw = tape[at];
            tape[at].value = match manner {
                0..=3 => dice.roll(around(self.targets.of(&draw), reach, &draw)),
                4 | 5 => dice.roll(around(draw.value, reach, &draw)),
                // A swap.
                6 if tape[other].lane == draw.lane => {
                    std::mem::replace(&mut tape[other].value, draw.value)
                }
                7 if dice.percent(50) => dice.roll(around(draw.high, reach, &draw)),
                7 => tape[other].value,
                _ => dice.roll(draw.low..=draw.high),
            };
        }
    }

    /// A count that governs one draw, such as the kind of a query, is as much a value, and is left
    /// out.
    fn lanes_of_counts(&self) -> BTreeSet<u64> {
        let governs_much = |count: &&Count| count.draws() > 1 || !count.labels.is_empty();
        self.counts
            .iter()
            .filter(governs_much)
            .map(|count| self.tape[count.at].lane)
            .collect()
    }
}

fn around(centre: i64, reach: i64, draw: &Draw) -> RangeInclusive<i64> {
    centre.saturating_sub(reach).max(draw.low)..=centre.saturating_add(reach).min(draw.high)
}
