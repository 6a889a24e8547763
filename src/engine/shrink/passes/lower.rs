//! The passes that bring values nearer to their targets.

use std::collections::{BTreeMap, BTreeSet};

use duipai_generators::Draw;

use crate::engine::shrink::descent::{Descent, halving, lanes, with_values};
use crate::engine::shrink::trials::Flow;

/// On a longer tape, the pass over pairs of draws costs more than it brings.
const MAX_PAIRED: usize = 120;
/// Each draw is paired with so many later ones of its lane, and so many that follow it directly.
const LANE_NEIGHBOURS: usize = 4;
const TAPE_NEIGHBOURS: usize = 2;
/// How many different upper bounds get their values compressed, the greatest first.
const COMPRESSED_BOUNDS: usize = 4;
/// A value further than this from its target is no count or index.
pub const LARGE: u64 = 8;

/// A draw's position, and the way that it moves: -1 or 1.
type Move = (usize, i64);

/// Sets whole stretches of a lane to their target.
pub fn clear_chunks(descent: &mut Descent) -> Flow<()> {
    let mut lane = 0;
    while let Some(positions) = lanes(&descent.here.tape).get(lane) {
        for chunk in halving(positions.len()) {
            clear_chunks_of(descent, lane, chunk)?;
            if descent.trials.is_tle() {
                break;
            }
        }
        lane += 1;
    }
    Ok(())
}

fn clear_chunks_of(descent: &mut Descent, lane: usize, chunk: usize) -> Flow<()> {
    let mut from = 0;
    while let Some(positions) = lanes(&descent.here.tape).get(lane) {
        let tape = descent.tape();
        let changes: Vec<(usize, i64)> = positions
            .iter()
            .map(|&at| (at, descent.targets.of(&tape[at])))
            .collect();
        let edits = changes
            .chunks(chunk)
            .enumerate()
            .skip(from)
            .filter(|(_, changes)| changes.iter().any(|&(at, target)| tape[at].value != target))
            .map(|(index, changes)| (index, with_values(&tape, changes.iter().copied())));
        match descent.attempt_first(edits)? {
            Some(index) => from = index + 1,
            None => break,
        }
    }
    Ok(())
}

/// Replaces values by their ranks, which keeps every comparison among them: `70 5 900 70` becomes
/// `1 0 2 1`. Lanes with one upper bound go together.
pub fn compress(descent: &mut Descent) -> Flow<()> {
    let bounds: BTreeSet<i64> = descent.here.tape.iter().map(|draw| draw.high).collect();
    for high in bounds.into_iter().rev().take(COMPRESSED_BOUNDS) {
        let tape = descent.tape();
        let group: Vec<usize> = (0..tape.len())
            .filter(|&at| tape[at].high == high)
            .collect();
        let Some(target) = group.iter().map(|&at| descent.targets.of(&tape[at])).min() else {
            continue;
        };
        let mut values: Vec<i64> = group.iter().map(|&at| tape[at].value).collect();
        values.sort_unstable();
        values.dedup();
        let rank = |value: i64| values.partition_point(|&other| other < value) as i64;
        let compressed = |at: usize| target.saturating_add(rank(tape[at].value) - rank(target));
        descent.attempt(with_values(
            &tape,
            group.iter().map(|&at| (at, compressed(at))),
        ))?;
    }
    Ok(())
}

/// Equal values often have to stay equal.
pub fn slide_equals(descent: &mut Descent) -> Flow<()> {
    let mut groups: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    for (at, draw) in descent.here.tape.iter().enumerate() {
        groups.entry(draw.value).or_default().push(at);
    }
    for group in groups.values().filter(|group| group.len() > 1) {
        slide_toward_targets(descent, group)?;
    }
    Ok(())
}

pub fn slide_each(descent: &mut Descent) -> Flow<()> {
    for at in 0..descent.here.tape.len() {
        slide_toward_targets(descent, &[at])?;
    }
    Ok(())
}

/// Differences often have to stay the same, within a lane or among all the large values.
pub fn slide_lanes(descent: &mut Descent) -> Flow<()> {
    let tape = descent.tape();
    let mut groups = lanes(&tape);
    groups.push(
        (0..tape.len())
            .filter(|&at| descent.targets.distance(&tape[at]) > LARGE)
            .collect(),
    );
    for group in groups.iter().filter(|group| group.len() > 1) {
        slide_toward_targets(descent, group)?;
    }
    Ok(())
}

/// Changes the sign of each draw, and edits it together with each of its neighbours.
pub fn rearrange(descent: &mut Descent) -> Flow<()> {
    let len = descent.here.tape.len();
    if len > MAX_PAIRED {
        return Ok(());
    }
    for first in 0..len {
        let tape = descent.tape();
        let Some(draw) = tape.get(first) else { break };
        if descent.targets.distance(draw) == 0 {
            continue;
        }
        let mirrored = descent
            .targets
            .of(draw)
            .saturating_mul(2)
            .saturating_sub(draw.value);
        descent.attempt(with_values(&tape, [(first, mirrored)]))?;
        for second in neighbours(&tape, first) {
            rearrange_pair(descent, first, second)?;
        }
        borrow(descent, first)?;
    }
    Ok(())
}

/// A number may be drawn as its half and then its last bit. To go from 6 to 5, the half has to fall
/// as the bit rises.
fn borrow(descent: &mut Descent, at: usize) -> Flow<()> {
    let tape = descent.tape();
    if let Some([half, bit]) = tape.get(at..at + 2)
        && half.lane != bit.lane
        && half.value > descent.targets.of(half)
        && (bit.low, bit.value, bit.high) == (0, 0, 1)
    {
        descent.attempt(with_values(&tape, [(at, half.value - 1), (at + 1, 1)]))?;
    }
    Ok(())
}

fn neighbours(tape: &[Draw], first: usize) -> BTreeSet<usize> {
    let in_lane = (first + 1..tape.len()).filter(|&at| tape[at].lane == tape[first].lane);
    in_lane
        .take(LANE_NEIGHBOURS)
        .chain(first + 1..=first + TAPE_NEIGHBOURS)
        .collect()
}

/// Swaps two draws, or lowers both, or moves value from the first to the second.
fn rearrange_pair(descent: &mut Descent, first: usize, second: usize) -> Flow<()> {
    let tape = descent.tape();
    let (Some(one), Some(other)) = (tape.get(first), tape.get(second)) else {
        return Ok(());
    };
    if descent.attempt(with_values(
        &tape,
        [(first, other.value), (second, one.value)],
    ))? {
        return Ok(());
    }
    slide_toward_targets(descent, &[first, second])?;
    if descent.here.tape != tape || one.lane != other.lane {
        return Ok(());
    }
    let direction = descent.targets.direction(one);
    let room = other
        .value
        .abs_diff(if direction < 0 { other.high } else { other.low });
    let distance = descent.targets.distance(one).min(room);
    slide(
        descent,
        &[(first, direction), (second, -direction)],
        distance,
    )
}

/// Moves those of `group` that are off their targets, until the first of them gets there.
fn slide_toward_targets(descent: &mut Descent, group: &[usize]) -> Flow<()> {
    let mut moves = Vec::new();
    let mut nearest = u64::MAX;
    for &at in group {
        if let Some(draw) = descent.here.tape.get(at)
            && descent.targets.distance(draw) > 0
        {
            moves.push((at, descent.targets.direction(draw)));
            nearest = nearest.min(descent.targets.distance(draw));
        }
    }
    if moves.is_empty() {
        return Ok(());
    }
    slide(descent, &moves, nearest)
}

/// Moves some draws by the same number of steps, as many up to `distance` as meet the objective.
fn slide(descent: &mut Descent, moves: &[Move], mut distance: u64) -> Flow<()> {
    let len = descent.here.tape.len();
    let mut longest = distance;
    // If the tape's length changes, the positions no longer mean what they did.
    while distance > 0 && descent.here.tape.len() == len {
        let tape = descent.tape();
        let moved = |steps: u64| {
            let new_value = |&(at, direction): &Move| {
                let change = (steps as i64).wrapping_mul(direction);
                (at, tape[at].value.wrapping_add(change))
            };
            (steps, with_values(&tape, moves.iter().map(new_value)))
        };
        let edits = strides(distance, longest).into_iter().map(moved);
        let Some(steps) = descent.attempt_first(edits)? else {
            break;
        };
        distance -= steps;
        // Strides much longer than the one that worked have just failed.
        longest = steps.saturating_mul(4).min(distance);
    }
    Ok(())
}

/// All the way and nearly, then a bisection from `longest` down. 2 is always among them, for
/// failures that depend on parity.
fn strides(distance: u64, longest: u64) -> Vec<u64> {
    let mut strides = Vec::new();
    if longest == distance {
        strides.extend((0..3).map(|short| distance.saturating_sub(short)));
    }
    let mut stride = longest / 2;
    while stride > 2 {
        strides.push(stride);
        stride /= 2;
    }
    strides.extend([2, 1]);
    strides.retain(|stride| (1..=distance).contains(stride));
    strides
}
