//! Leaves a local minimum: steps sideways to another failing input, and descends again from there.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use duipai_generators::{Dice, Draw};

use super::Effort;
use super::cut::Cut;
use super::descent::{Descent, Goal, Position, Space, Tape};
use super::gate::Flow;
use super::lower::Origins;
use super::outline::{Count, Survey};
use crate::model::{CaseId, Replayed};

/// How many random neighbours are tried for one step.
const NEIGHBOURS: u64 = 60;
/// Only this many counts are looked for, since each takes a replay.
const MAX_COUNTS: usize = 12;
/// A longer tape has too many neighbours for a walk to get anywhere.
const MAX_TAPE: usize = 400;
/// Keeps the dice here apart from those of the run's own cases.
const SEED: u64 = 0x5348_5249_4e4b;

/// For a solution and a local minimum, the tape that exploring from there led to.
pub type Explored = Mutex<HashMap<(String, Tape), Tape>>;

impl Descent<'_, '_> {
    /// Shrinks as far as `effort` allows.
    pub fn shrink(&mut self, effort: Effort, explored: &Explored) -> Flow<()> {
        self.attempt(Goal::Simpler, [((), Vec::new())].into_iter())?;
        self.settle()?;
        if self.here.tape.len() > MAX_TAPE {
            return Ok(());
        }
        if self.scan_low_values()? {
            self.settle()?;
        }
        let explored = || explored.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (
            self.gate.solution.name().to_owned(),
            self.here.tape.to_vec(),
        );
        let known = explored().get(&key).cloned();
        match known {
            Some(tape) => self
                .attempt(Goal::Simpler, [((), tape)].into_iter())
                .map(drop),
            None => self
                .explore(effort)
                .map(|()| _ = explored().insert(key, self.here.tape.to_vec())),
        }
    }

    fn explore(&mut self, effort: Effort) -> Flow<()> {
        let floor = self
            .space
            .replay(&[])?
            .case
            .map(|case| super::Rank::of(&case.input));
        let mut home = self.here.clone();
        let (mut since, mut started) = (self.proposals, Instant::now());
        for round in 0.. {
            let at_floor = floor.as_ref().is_some_and(|floor| {
                *home.rank <= *floor || (!effort.polish && home.rank.size <= floor.size)
            });
            // With nothing left to cut, only values can fall, and that takes fewer tries.
            let share = if floor
                .as_ref()
                .is_some_and(|floor| home.rank.size <= floor.size)
            {
                10
            } else {
                1
            };
            if at_floor
                || self.proposals - since >= effort.proposals / share
                || started.elapsed() > effort.time
            {
                break;
            }
            // Counted even if nothing is proposed, so that the loop ends.
            self.proposals += 1;
            if self.wander(round, &home)? {
                self.cut()?;
                if self.here.rank.size < home.rank.size
                    || (self.here.rank.size == home.rank.size && (effort.polish || round % 8 == 7))
                {
                    self.settle()?;
                }
            }
            if self.here.rank.size < home.rank.size {
                (since, started) = (self.proposals, Instant::now());
            }
            if self.here.rank < home.rank {
                home = self.here.clone();
            } else if self.here.rank.size > home.rank.size && round % 4 == 3 {
                self.jump(home.clone());
            }
        }
        self.jump(home);
        Ok(())
    }

    /// Moves to some other failing input that is not much larger than `home`, if one turns up.
    fn wander(&mut self, round: u64, home: &Position) -> Flow<bool> {
        let (space, tape) = (self.space, self.tape());
        let neighbours = round * NEIGHBOURS..(round + 1) * NEIGHBOURS;
        let size = home.rank.size;
        if round % 5 == 4 {
            // Early indices make small cases, where the generator's sizes grow.
            let fresh = |step: u64| {
                Ok((
                    (),
                    space.source.record(CaseId {
                        seed: SEED + round,
                        index: (step % NEIGHBOURS).pow(2) / 4,
                    })?,
                ))
            };
            return Ok(self
                .attempt_with(Goal::Elsewhere(3 * size + 20), neighbours, fresh)?
                .is_some());
        }
        let neighbourhood = Neighbourhood {
            space,
            counts: Survey::counts(&space, &tape, MAX_COUNTS)?,
            origins: self.origins()?,
            tape: &tape,
        };
        let (goal, resize) = match round % 5 {
            0 => (Goal::Shorter, Resize::Down),
            1 | 3 => (
                Goal::Elsewhere(self.here.rank.size.max(size)),
                Resize::Trade,
            ),
            _ => (Goal::Elsewhere(size + size / 3 + 3), Resize::Up),
        };
        let make = |step| {
            Ok((
                (),
                neighbourhood.sample(&mut Dice::new(SEED, step), resize)?,
            ))
        };
        Ok(self.attempt_with(goal, neighbours, make)?.is_some())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Resize {
    Down,
    /// Mostly the same counts, and sometimes one up and another down.
    Trade,
    Up,
}

struct Neighbourhood<'a> {
    space: Space<'a>,
    tape: &'a [Draw],
    counts: Vec<Count>,
    origins: Origins,
}

/// Removes one element of `count`, in one of the ways that there are.
pub fn random_cut(tape: &[Draw], count: &Count, others: &[Count], dice: &mut Dice) -> Option<Tape> {
    let element = dice.index(count.len().max(1));
    let mut ways: Vec<Tape> = Cut {
        tape,
        count,
        others,
        chosen: element..element + 1,
    }
    .ways()
    .collect();
    (!ways.is_empty()).then(|| ways.swap_remove(dice.index(ways.len())))
}

impl Neighbourhood<'_> {
    fn sample(&self, dice: &mut Dice, resize: Resize) -> Flow<Replayed> {
        let mut tape = self.tape.to_vec();
        if !self.counts.is_empty() && (resize != Resize::Trade || dice.percent(30)) {
            let (lowered, raised) = (dice.index(self.counts.len()), dice.index(self.counts.len()));
            if resize != Resize::Up {
                tape = random_cut(&tape, &self.counts[lowered], &self.counts[..lowered], dice)
                    .unwrap_or(tape);
            }
            let lane = self.tape[self.counts[raised].at].lane;
            if let Some(draw) = tape
                .iter_mut()
                .find(|draw| draw.lane == lane)
                .filter(|_| resize != Resize::Down || dice.percent(25))
            {
                draw.value = draw.value.saturating_add(dice.roll(1..=2));
            }
            // New elements exist, and ranges are right again, only after a replay.
            tape = self.space.replay(&tape)?.tape;
        }
        self.redraw(&mut tape, dice);
        self.space.replay(&tape)
    }

    fn redraw(&self, tape: &mut [Draw], dice: &mut Dice) {
        // A count within a loop, such as the kind of a query, is as much a value as a count.
        let is_fixed = |count: &&Count| {
            count.loops.iter().map(|it| it.span().len()).sum::<usize>() > 1
                || !count.labels.is_empty()
        };
        let fixed: BTreeSet<u64> = self
            .counts
            .iter()
            .filter(is_fixed)
            .map(|count| self.tape[count.at].lane)
            .collect();
        let free: Vec<usize> = (0..tape.len())
            .filter(|&at| !fixed.contains(&tape[at].lane) && tape[at].low < tape[at].high)
            .collect();
        let all = free.len() as i64;
        let changes = dice
            .pick(&[1, 1, 2, 3, all / 2, 2 * all, 2 * all])
            .min(3 * all);
        let (manner, reach) = (dice.roll(0..=9), dice.pick(&[1, 2, 3, 5, 10, 30]));
        for _ in 0..changes {
            let (at, other) = (dice.pick(&free), dice.pick(&free));
            let Draw {
                value, low, high, ..
            } = tape[at];
            let around = |centre: i64| {
                centre.saturating_sub(reach).max(low)..=centre.saturating_add(reach).min(high)
            };
            tape[at].value = match manner {
                0..=3 => dice.roll(around(self.origins.target(&tape[at]))),
                4 | 5 => dice.roll(around(value)),
                6 if tape[other].lane == tape[at].lane => {
                    std::mem::replace(&mut tape[other].value, value)
                }
                7 if dice.percent(50) => dice.roll(around(high)),
                7 => tape[other].value,
                _ => dice.roll(low..=high),
            };
        }
    }
}
