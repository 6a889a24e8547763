//! The value that each draw is lowered toward: the one that prints as zero.
//!
//! For `rand() % 201 - 100` that is 100. It is found by moving one draw of the lane by one: if just
//! one number in the input moves by one too, from 37 to 36 say, the target is 37 steps further on.
//! Where a zero is not admitted, the target is one step short of it.

use std::collections::BTreeMap;

use duipai_generators::Draw;

use super::descent::{Position, Space, lanes, with_values};
use super::trials::Flow;
use crate::text;

/// By lane. A lane with none has the allowed value nearest to zero.
#[derive(Default)]
pub struct Targets(BTreeMap<u64, i64>);

impl Targets {
    pub fn find(space: &Space, here: &Position) -> Flow<Self> {
        let mut targets = Self::printing_zero(space, here)?;
        let tape = &here.tape;
        for lane in lanes(tape) {
            let Some(at) = lane.into_iter().find(|&at| targets.distance(&tape[at]) > 0) else {
                continue;
            };
            let is_admitted = |value| -> Flow<_> {
                let made = space.replay(&with_values(tape, [(at, value)]))?;
                Ok(made
                    .case
                    .map(|case| (space.admits)(&made.tape, &case.input)))
            };
            let zero = targets.of(&tape[at]);
            let short = zero - targets.direction(&tape[at]);
            if is_admitted(zero)? == Some(false) && is_admitted(short)? == Some(true) {
                targets.0.insert(tape[at].lane, short);
            }
        }
        Ok(targets)
    }

    fn printing_zero(space: &Space, here: &Position) -> Flow<Self> {
        let mut targets = Self::default();
        // With no negative number in sight, lower draws make numbers nearer to zero.
        if !here.input.contains(&b'-') {
            return Ok(targets);
        }
        let tape = &here.tape;
        for lane in lanes(tape) {
            let Some(at) = lane.into_iter().find(|&at| tape[at].low < tape[at].high) else {
                continue;
            };
            let draw = tape[at];
            let step = if draw.value > draw.low { -1 } else { 1 };
            let moved = space.replay(&with_values(tape, [(at, draw.value + step)]))?;
            if let Some(case) = moved.case
                && let Some((old, new)) = text::only_change(&here.input, &case.input)
                && old.abs_diff(new) == 1
            {
                let slope = (new - old) * step;
                targets.0.insert(
                    draw.lane,
                    draw.value.saturating_sub(old.saturating_mul(slope)),
                );
            }
        }
        Ok(targets)
    }

    pub fn of(&self, draw: &Draw) -> i64 {
        match self.0.get(&draw.lane) {
            Some(&target) => target.min(draw.high).max(draw.low),
            None => draw.simplest(),
        }
    }

    /// -1, 0 or 1.
    pub fn direction(&self, draw: &Draw) -> i64 {
        self.of(draw).cmp(&draw.value) as i64
    }

    pub fn distance(&self, draw: &Draw) -> u64 {
        self.of(draw).abs_diff(draw.value)
    }
}
