//! Solves one comparison for one number of the input, by the secant method.
//!
//! Say that raising a value from 10 to 11 takes the two sides of some `==` from 700 apart to 693
//! apart. The next try is then 110. Once the difference has changed sign, bisecting is the fallback.

use duipai_generators::{Dice, Draw};

use super::corpus::{Comparison, Entry};
use super::source::Draft;

/// It gives up after so many steps with no change of sign, or so many in all.
const STEPS_UNBRACKETED: u32 = 5;
const MAX_STEPS: u32 = 40;
/// From this step on, every other one bisects.
const FIRST_BISECTION: u32 = 6;
/// A first step is a short one, or else up to this part of the value, which sees past rounding.
const SHORT_STEP: i64 = 4;
const STEP_PART: i64 = 64;

/// A value of the draw, and the difference that it gave.
#[derive(Clone, Copy)]
struct Point {
    value: i64,
    difference: i128,
}

pub struct Root {
    draft: Draft,
    at: usize,
    /// The comparisons as they were in the draft's run. After the first step, only the chosen one.
    start: Vec<Comparison>,
    /// The latest two.
    points: Option<[Point; 2]>,
    /// A point on the other side of zero from the latest.
    opposite: Option<Point>,
    asked: i64,
    steps: u32,
}

impl Root {
    /// `None` if the entry has nothing to solve.
    pub fn near(entry: &Entry, is_count: impl Fn(u64) -> bool, dice: &mut Dice) -> Option<Self> {
        let at = entry.draft.pick_draw(1, is_count, dice)?;
        let Draw {
            value, low, high, ..
        } = entry.draft.tape[at];
        // It varies, since a search ends at an input that has been run before.
        let longest = dice.pick(&[1, SHORT_STEP, (value / STEP_PART).abs()]);
        let step = dice.roll(1..=longest);
        let goes_up = value <= low || (value < high && dice.percent(50));
        let asked = value.saturating_add(if goes_up { step } else { -step });
        (!entry.compared.is_empty()).then(|| Self {
            draft: entry.draft.clone(),
            at,
            start: entry.compared.clone(),
            points: None,
            opposite: None,
            asked: asked.min(high).max(low),
            steps: 0,
        })
    }

    /// The input whose trace is needed next.
    pub fn question(&self) -> Draft {
        self.draft.with(self.at, self.asked)
    }

    /// Takes the comparisons of that run. Of the sites that the first step has moved, `choose`
    /// picks the one to solve. `None` once there is nothing more to ask.
    pub fn after(
        mut self,
        compared: &[Comparison],
        choose: impl FnOnce(&[u64]) -> Option<u64>,
    ) -> Option<Self> {
        let now = |site| compared.iter().find(|it| it.site == site);
        if self.points.is_none() {
            let has_moved = |old: &&Comparison| {
                now(old.site).is_some_and(|new| new.difference() != old.difference())
            };
            let moved: Vec<u64> = self
                .start
                .iter()
                .filter(has_moved)
                .map(|it| it.site)
                .collect();
            let site = choose(&moved)?;
            self.start.retain(|it| it.site == site);
        }
        let start = self.start.first()?;
        let new = now(start.site).filter(|new| new.equal <= start.equal)?;
        let first = Point {
            value: self.draft.tape[self.at].value,
            difference: start.difference(),
        };
        let previous = self.points.map_or(first, |[_, latest]| latest);
        let latest = Point {
            value: self.asked,
            difference: new.difference(),
        };
        if (previous.difference < 0) != (latest.difference < 0) {
            self.opposite = Some(previous);
        }
        self.points = Some([previous, latest]);
        self.steps += 1;
        self.asked = self.next(previous, latest)?;
        Some(self)
    }

    fn next(&self, previous: Point, latest: Point) -> Option<i64> {
        let run = (i128::from(latest.value) - i128::from(previous.value)) as f64;
        let jump =
            -(latest.difference as f64) * run / (latest.difference - previous.difference) as f64;
        let whole = jump.abs().round().max(1.0).copysign(jump);
        let secant = jump
            .is_finite()
            .then(|| latest.value.saturating_add(whole as i64));
        let Some(opposite) = self.opposite else {
            let Draw { low, high, .. } = self.draft.tape[self.at];
            let value = secant?.min(high).max(low);
            return (self.steps < STEPS_UNBRACKETED && value != latest.value).then_some(value);
        };
        let (low, high) = (
            latest.value.min(opposite.value),
            latest.value.max(opposite.value),
        );
        if high.abs_diff(low) <= 1 || self.steps >= MAX_STEPS {
            return None;
        }
        let bisects = self.steps >= FIRST_BISECTION && self.steps.is_multiple_of(2);
        match secant {
            Some(value) if low < value && value < high && !bisects => Some(value),
            _ => Some(low.midpoint(high)),
        }
    }
}
