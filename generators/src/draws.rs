use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::panic::Location;

use crate::Dice;

/// One bounded choice that went into an input. A sequence of them is a *tape*.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Draw {
    /// The place in the generator that asked. Each lane replays from its own queue, so an edit to
    /// one array does not shift the next.
    pub lane: u64,
    /// What was chosen.
    pub value: i64,
    /// The least value allowed.
    pub low: i64,
    /// The greatest value allowed.
    pub high: i64,
}

impl Draw {
    /// The allowed value nearest to zero.
    pub fn simplest(&self) -> i64 {
        0.min(self.high).max(self.low)
    }
}

/// What a generator draws from: fresh dice, or a tape that the shrinker has edited.
///
/// A generator must make a valid input from *any* values in the ranges that it asks for. Shapes
/// only steer fresh draws and leave no trace on the tape, so a failure found in one shape can
/// shrink out of it.
#[derive(Debug)]
pub struct Draws {
    source: Source,
    recorded: Option<Vec<Draw>>,
}

#[derive(Debug)]
enum Source {
    Dice(Box<Dice>),
    Lanes(Vec<(u64, VecDeque<i64>)>),
}

impl Draws {
    /// Fresh draws that are not kept.
    pub fn fresh(dice: Dice) -> Self {
        Self {
            source: Source::Dice(Box::new(dice)),
            recorded: None,
        }
    }

    /// The same draws as [`Draws::fresh`], kept on a tape.
    pub fn recording(dice: Dice) -> Self {
        Self {
            recorded: Some(Vec::new()),
            ..Self::fresh(dice)
        }
    }

    /// Draws read from `tape` and clamped to their ranges. A lane that runs out gives its simplest
    /// value.
    pub fn replaying(tape: &[Draw]) -> Self {
        let mut lanes: Vec<(u64, VecDeque<i64>)> = Vec::new();
        for draw in tape {
            match lanes.iter_mut().find(|(lane, _)| *lane == draw.lane) {
                Some((_, queue)) => queue.push_back(draw.value),
                None => lanes.push((draw.lane, VecDeque::from([draw.value]))),
            }
        }
        Self {
            source: Source::Lanes(lanes),
            recorded: Some(Vec::with_capacity(tape.len())),
        }
    }

    /// The dice for planning a shape, or `None` on a replay, where no plan is needed.
    pub fn dice(&mut self) -> Option<&mut Dice> {
        match &mut self.source {
            Source::Dice(dice) => Some(dice),
            Source::Lanes(_) => None,
        }
    }

    /// A value in `range`: what `steer` asks for when the draw is fresh. The call site names the
    /// lane.
    #[track_caller]
    pub fn draw(
        &mut self,
        range: RangeInclusive<i64>,
        steer: impl FnOnce(&mut Dice) -> i64,
    ) -> i64 {
        let site = Location::caller();
        self.draw_in(
            u64::from(site.line()) << 32 | u64::from(site.column()),
            range,
            steer,
        )
    }

    /// As [`Draws::draw`], in a lane that the caller names.
    pub fn draw_in(
        &mut self,
        lane: u64,
        range: RangeInclusive<i64>,
        steer: impl FnOnce(&mut Dice) -> i64,
    ) -> i64 {
        let (low, high) = range.into_inner();
        let wanted = match &mut self.source {
            Source::Dice(dice) => steer(dice),
            Source::Lanes(lanes) => lanes
                .iter_mut()
                .find(|(name, _)| *name == lane)
                .and_then(|(_, queue)| queue.pop_front())
                .unwrap_or(0),
        };
        let value = wanted.min(high).max(low);
        if let Some(tape) = &mut self.recorded {
            tape.push(Draw {
                lane,
                value,
                low,
                high,
            });
        }
        value
    }

    /// Notes that the generator used `value` in place of the latest draw, so that the tape matches
    /// the input.
    pub fn revise(&mut self, value: i64) {
        if let Some(latest) = self.recorded.as_mut().and_then(|tape| tape.last_mut()) {
            latest.value = value;
        }
    }

    /// The draws that were made, in order.
    pub fn into_tape(self) -> Vec<Draw> {
        self.recorded.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_arrays(draws: &mut Draws) -> [Vec<i64>; 2] {
        let len = draws.draw(1..=9, |_| 3);
        let first = (0..len).map(|at| draws.draw(1..=9, |_| 4 + at)).collect();
        [
            first,
            (0..len).map(|at| draws.draw(1..=9, |_| 7 + at)).collect(),
        ]
    }

    #[test]
    fn lanes_replay_apart() {
        let mut draws = Draws::recording(Dice::new(0, 0));
        two_arrays(&mut draws);
        let mut tape = draws.into_tape();
        tape[0].value = 2;
        assert_eq!(two_arrays(&mut Draws::replaying(&tape)), [[4, 5], [7, 8]]);
        tape[0].value = 4;
        tape[1].value = 100;
        assert_eq!(
            two_arrays(&mut Draws::replaying(&tape)),
            [[9, 5, 6, 1], [7, 8, 9, 1]]
        );
    }
}
