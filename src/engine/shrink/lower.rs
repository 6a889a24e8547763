//! The passes that bring values nearer to zero.

use std::collections::{BTreeMap, BTreeSet};

use duipai_generators::Draw;

use super::descent::{Descent, Goal, Tape, halving, lanes};
use super::gate::Flow;
use crate::text;

/// On a longer tape, passes over pairs of draws cost more than they bring.
const MAX_PAIRED: usize = 120;
const MAX_SCANNED: usize = 16;
const LOW_VALUES: u64 = 64;

/// For each lane, the draw that prints as zero. `rand() % 201 - 100` is simplest at 100.
#[derive(Default)]
pub struct Origins(BTreeMap<u64, i64>);

impl Origins {
    pub fn target(&self, draw: &Draw) -> i64 {
        self.0.get(&draw.lane).map_or(draw.simplest(), |&origin| {
            origin.min(draw.high).max(draw.low)
        })
    }

    /// Which way is toward the target, and how far it is.
    fn way(&self, draw: &Draw) -> (i64, u64) {
        let target = self.target(draw);
        (target.cmp(&draw.value) as i64, target.abs_diff(draw.value))
    }
}

fn with_values(tape: &[Draw], changes: impl IntoIterator<Item = (usize, i64)>) -> Tape {
    let mut tape = tape.to_vec();
    changes
        .into_iter()
        .for_each(|(at, value)| tape[at].value = value);
    tape
}

impl Descent<'_, '_> {
    pub fn origins(&self) -> Flow<Origins> {
        let tape = self.tape();
        let mut origins = Origins::default();
        if !self.here.input.contains(&b'-') {
            return Ok(origins);
        }
        for lane in lanes(&tape) {
            let Some(&at) = lane.iter().find(|&&at| tape[at].low < tape[at].high) else {
                continue;
            };
            let step = if tape[at].value > tape[at].low { -1 } else { 1 };
            let Some(case) = self
                .space
                .replay(&with_values(&tape, [(at, tape[at].value + step)]))?
                .case
            else {
                continue;
            };
            let changes: Vec<_> = text::tokens(&self.here.input)
                .zip(text::tokens(&case.input))
                .filter(|(old, new)| old != new)
                .take(2)
                .collect();
            if let [(old, new)] = changes[..]
                && let Some((old, new)) = text::integer(old).zip(text::integer(new))
                && old.abs_diff(new) == 1
            {
                origins.0.insert(
                    tape[at].lane,
                    tape[at]
                        .value
                        .saturating_sub(old.saturating_mul((new - old) * step)),
                );
            }
        }
        Ok(origins)
    }

    pub fn lower_values(&mut self) -> Flow<()> {
        let origins = self.origins()?;
        let size = self.here.rank.size;
        self.clear_chunks(&origins)?;
        self.compress(&origins)?;
        let passes = [
            Self::slide_equals,
            Self::slide_each,
            Self::slide_lanes,
            Self::rearrange,
        ];
        for pass in passes {
            // Cutting is cheaper, and something has just made room for it.
            if self.here.rank.size < size || self.gate.is_tle() {
                break;
            }
            pass(self, &origins)?;
        }
        Ok(())
    }

    /// Tries each of the lowest values in turn, for failures that need a square or a prime, which bisection skips.
    /// Says whether it got anywhere.
    pub fn scan_low_values(&mut self) -> Flow<bool> {
        let (origins, before) = (self.origins()?, self.tape());
        for at in 0..if before.len() <= MAX_SCANNED && !self.gate.is_tle() {
            before.len()
        } else {
            0
        } {
            let tape = self.tape();
            let Some(draw) = tape.get(at) else { break };
            let (target, (way, distance)) = (origins.target(draw), origins.way(draw));
            let edits = (0..distance.min(LOW_VALUES) as i64)
                .map(|step| ((), with_values(&tape, [(at, target - step * way)])));
            self.attempt(Goal::Simpler, edits)?;
        }
        Ok(before != self.here.tape)
    }

    /// Sets whole stretches of a lane to their target.
    fn clear_chunks(&mut self, origins: &Origins) -> Flow<()> {
        for lane in 0.. {
            let Some(len) = lanes(&self.here.tape).get(lane).map(Vec::len) else {
                break;
            };
            for chunk in halving(len).take(if self.gate.is_tle() { 1 } else { usize::MAX }) {
                let mut from = 0;
                while let (tape, Some(draws)) = (self.tape(), lanes(&self.here.tape).get(lane)) {
                    let cleared = |draws: &[usize]| {
                        let pending = draws.iter().any(|&at| origins.way(&tape[at]).1 > 0);
                        pending.then(|| {
                            with_values(
                                &tape,
                                draws.iter().map(|&at| (at, origins.target(&tape[at]))),
                            )
                        })
                    };
                    let edits = draws
                        .chunks(chunk)
                        .enumerate()
                        .skip(from)
                        .filter_map(|(place, draws)| Some((place, cleared(draws)?)));
                    let Some(place) = self.attempt(Goal::Simpler, edits)? else {
                        break;
                    };
                    from = place + 1;
                }
            }
        }
        Ok(())
    }

    /// Replaces values by their ranks, which keeps every comparison among them. Lanes with one upper bound go together.
    fn compress(&mut self, origins: &Origins) -> Flow<()> {
        for high in self
            .here
            .tape
            .iter()
            .map(|draw| draw.high)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .rev()
            .take(4)
        {
            let tape = self.tape();
            let group: Vec<usize> = (0..tape.len())
                .filter(|&at| tape[at].high == high)
                .collect();
            let values: Vec<i64> = group
                .iter()
                .map(|&at| tape[at].value)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
            let Some(origin) = group.iter().map(|&at| origins.target(&tape[at])).min() else {
                continue;
            };
            let below = values.partition_point(|&value| value < origin) as i64;
            let ranked = |at: usize| {
                origin.saturating_add(
                    values.partition_point(|&value| value < tape[at].value) as i64 - below,
                )
            };
            self.attempt(
                Goal::Simpler,
                [(
                    (),
                    with_values(&tape, group.iter().map(|&at| (at, ranked(at)))),
                )]
                .into_iter(),
            )?;
        }
        Ok(())
    }

    /// Moves some draws together, each by one step in its own direction, as far up to `distance` as still fails.
    fn slide(&mut self, moves: &[(usize, i64)], mut distance: u64) -> Flow<()> {
        let len = self.here.tape.len();
        let mut longest = distance;
        while distance > 0 && self.here.tape.len() == len {
            let tape = self.tape();
            // All the way and nearly, then a bisection; 2 is there for failures that depend on parity.
            let far = (0..3)
                .filter_map(|short| distance.checked_sub(short))
                .filter(|_| longest == distance);
            let halves =
                std::iter::successors(Some(longest.min(distance) / 2), |step| Some(step / 2))
                    .take_while(|&step| step > 2);
            let steps = far
                .chain(halves)
                .chain([2, 1])
                .filter(|step| (1..=distance).contains(step));
            let moved = |step: u64| {
                let to = |&(at, way): &(usize, i64)| {
                    (
                        at,
                        tape[at].value.wrapping_add((step as i64).wrapping_mul(way)),
                    )
                };
                (step, with_values(&tape, moves.iter().map(to)))
            };
            let Some(step) = self.attempt(Goal::Simpler, steps.map(moved))? else {
                break;
            };
            (distance, longest) = (distance - step, step.saturating_mul(4).min(distance - step));
        }
        Ok(())
    }

    fn slide_toward_targets(&mut self, group: &[usize], origins: &Origins) -> Flow<()> {
        let tape = self.tape();
        let ways = group
            .iter()
            .filter_map(|&at| Some((at, origins.way(tape.get(at)?))))
            .filter(|(_, (_, distance))| *distance > 0);
        let (moves, distances): (Vec<_>, Vec<_>) = ways
            .map(|(at, (way, distance))| ((at, way), distance))
            .unzip();
        self.slide(&moves, distances.into_iter().min().unwrap_or_default())
    }

    fn slide_each(&mut self, origins: &Origins) -> Flow<()> {
        (0..self.here.tape.len()).try_for_each(|at| self.slide_toward_targets(&[at], origins))
    }

    /// Equal values often have to stay equal.
    fn slide_equals(&mut self, origins: &Origins) -> Flow<()> {
        let mut groups: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        self.here
            .tape
            .iter()
            .enumerate()
            .for_each(|(at, draw)| groups.entry(draw.value).or_default().push(at));
        groups
            .values()
            .filter(|group| group.len() > 1)
            .try_for_each(|group| self.slide_toward_targets(group, origins))
    }

    /// Differences often have to stay the same.
    fn slide_lanes(&mut self, origins: &Origins) -> Flow<()> {
        let mut groups = lanes(&self.here.tape);
        groups.push(
            (0..self.here.tape.len())
                .filter(|&at| origins.way(&self.here.tape[at]).1 > 8)
                .collect(),
        );
        groups
            .iter()
            .filter(|group| group.len() > 1)
            .try_for_each(|group| self.slide_toward_targets(group, origins))
    }

    /// For each draw and its neighbours: change its sign, swap them, lower both, or move value from it to the other.
    fn rearrange(&mut self, origins: &Origins) -> Flow<()> {
        let len = self.here.tape.len();
        for first in (0..len).filter(|_| len <= MAX_PAIRED) {
            let tape = self.tape();
            let Some(draw) = tape.get(first).filter(|draw| origins.way(draw).1 > 0) else {
                continue;
            };
            let mirrored = origins
                .target(draw)
                .saturating_mul(2)
                .saturating_sub(draw.value);
            self.attempt(
                Goal::Simpler,
                [((), with_values(&tape, [(first, mirrored)]))].into_iter(),
            )?;
            let same_lane = (first + 1..tape.len())
                .filter(|&at| tape[at].lane == draw.lane)
                .take(4);
            for second in same_lane
                .chain(first + 1..first + 3)
                .collect::<BTreeSet<_>>()
            {
                let tape = self.tape();
                let Some((one, other)) = tape.get(first).zip(tape.get(second)) else {
                    break;
                };
                let swapped = with_values(&tape, [(first, other.value), (second, one.value)]);
                if self
                    .attempt(Goal::Simpler, [((), swapped)].into_iter())?
                    .is_none()
                {
                    self.slide_toward_targets(&[first, second], origins)?;
                }
                if self.here.tape == tape && one.lane == other.lane {
                    let (way, distance) = origins.way(one);
                    let room = other
                        .value
                        .abs_diff(if way < 0 { other.high } else { other.low });
                    self.slide(&[(first, way), (second, -way)], distance.min(room))?;
                }
            }
        }
        Ok(())
    }
}
