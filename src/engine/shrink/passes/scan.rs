//! The passes that try low values outright, for failures that bisection cannot lead to.

use duipai_generators::Dice;

use super::lower::LARGE;
use crate::engine::shrink::descent::{Descent, with_values};
use crate::engine::shrink::targets::Targets;
use crate::engine::shrink::trials::Flow;

/// So many of the lowest values are tried for a draw, on a tape up to so long.
const LOW_VALUES: u64 = 64;
const MAX_SCANNED: usize = 16;
/// For several draws together, up to so many of the lowest combinations are tried.
const COMBINATIONS: u64 = 256;
/// And so many random ones below each of these.
const RANDOM: u64 = 16;
const REACHES: [i64; 6] = [8, 16, 32, 100, 300, 1000];

/// Tries each of the lowest values in turn, for failures that need a square or a prime.
pub fn scan_low_values(descent: &mut Descent) -> Flow<()> {
    let len = descent.here.tape.len();
    if len > MAX_SCANNED {
        return Ok(());
    }
    let targets = Targets::find(&descent.space, &descent.here)?;
    for at in 0..len {
        let tape = descent.tape();
        let Some(draw) = tape.get(at) else { break };
        let (target, direction) = (targets.of(draw), targets.direction(draw));
        let steps = 0..targets.distance(draw).min(LOW_VALUES) as i64;
        descent.attempt_first(
            steps.map(|step| ((), with_values(&tape, [(at, target - step * direction)]))),
        )?;
    }
    Ok(())
}

/// Gives all the large values low ones at once. `15275 22909` may fail, and `7 7` too, with no
/// failure on the way between them.
pub fn scan_low_together(descent: &mut Descent) -> Flow<()> {
    let tape = descent.tape();
    if tape.len() > MAX_SCANNED {
        return Ok(());
    }
    let targets = Targets::find(&descent.space, &descent.here)?;
    let is_far = |at: usize| targets.distance(&tape[at]) > LARGE;
    // In `x <= n`, n is as low as it can be while x is large.
    let is_large = |&at: &usize| is_far(at) || tape[at].low > LARGE as i64;
    let large: Vec<usize> = (0..tape.len()).filter(is_large).collect();
    if large.len() < 2 {
        return Ok(());
    }
    let edit = |steps: Vec<i64>| {
        let value = |(&at, step): (&usize, i64)| {
            let (target, direction) = (targets.of(&tape[at]), targets.direction(&tape[at]));
            (
                at,
                if is_far(at) {
                    target.saturating_sub(step * direction)
                } else {
                    step
                },
            )
        };
        ((), with_values(&tape, large.iter().zip(steps).map(value)))
    };
    descent.attempt_first(low_steps(large.len()).into_iter().map(edit))?;
    Ok(())
}

/// How far from its target each of so many draws is put, the lowest total first.
fn low_steps(draws: usize) -> Vec<Vec<i64>> {
    let mut all: Vec<Vec<i64>> = (0..LOW_VALUES as i64)
        .map(|step| vec![step; draws])
        .collect();
    let base = COMBINATIONS.ilog2() as usize / draws;
    for code in 0..1_i64 << (base * draws) {
        let digit = |draw| (code >> (base * draw)) % (1 << base);
        all.push((0..draws).map(digit).collect());
    }
    for (reach, seed) in REACHES.into_iter().zip(0..) {
        for index in 0..RANDOM {
            let mut dice = Dice::new(seed, index);
            all.push((0..draws).map(|_| dice.roll(0..=reach)).collect());
        }
    }
    all.sort_by_key(|steps| steps.iter().sum::<i64>());
    all
}
