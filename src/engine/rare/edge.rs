//! Bisects one number of an input down to where the answer changes.
//!
//! For "the largest k with k² ≤ n", from n = 40, whose answer is 6: 41 gives 6 too, 100 does not,
//! and then 70, 55, 48, 51 and 49 leave 48 and 49. A wrong program is wrong on one side of such an
//! edge, and both have now been run.

use duipai_generators::{Dice, Draw};

use super::corpus::Entry;
use super::numbers::magnitude;
use super::source::Draft;

/// A narrower range is covered by chance.
const LEAST_WIDTH: u64 = 16;
/// So many distant values are tried for one with another answer.
const LEAPS: u32 = 3;

pub struct Edge {
    draft: Draft,
    at: usize,
    /// The hash of the draft's answer.
    answer: u64,
    /// A value that has that answer, and one that has another.
    near: i64,
    far: Option<i64>,
    /// The value that was asked about last.
    asked: i64,
    leaps: u32,
}

impl Edge {
    /// `None` if the entry has no number to bisect.
    pub fn near(entry: &Entry, is_count: impl Fn(u64) -> bool, dice: &mut Dice) -> Option<Self> {
        let Entry { draft, answer, .. } = entry;
        let at = draft.pick_draw(LEAST_WIDTH, is_count, dice)?;
        let near = draft.tape[at].value;
        Some(Self {
            draft: draft.clone(),
            at,
            answer: *answer,
            near,
            far: None,
            asked: near,
            leaps: 0,
        })
    }

    /// The input whose answer is needed next.
    pub fn question(&mut self, dice: &mut Dice) -> Draft {
        let Draw { low, high, .. } = self.draft.tape[self.at];
        let upward = self.near <= low || (self.near < high && dice.percent(50));
        let room = if upward { high } else { low }.saturating_sub(self.near);
        self.asked = match (self.far, self.leaps) {
            (Some(far), _) => self.near.midpoint(far),
            // Where every step changes the answer, as in a sum, this one ends the search.
            (None, 0) => self.near + room.signum(),
            _ => self.near + room.signum() * magnitude(room.saturating_abs(), dice),
        };
        self.draft.with(self.at, self.asked)
    }

    /// Takes the hash of that answer. False once there is nothing more to ask.
    pub fn goes_on_after(&mut self, answer: u64) -> bool {
        match self.far {
            _ if answer != self.answer => self.far = Some(self.asked),
            Some(_) => self.near = self.asked,
            None => self.leaps += 1,
        }
        !self.is_found() && self.leaps <= LEAPS
    }

    fn is_found(&self) -> bool {
        self.far.is_some_and(|far| far.abs_diff(self.near) <= 1)
    }

    /// Whether it took bisecting to find.
    pub fn was_hidden(&self) -> bool {
        self.is_found() && self.leaps > 0
    }

    pub fn place(&self) -> Draw {
        Draw {
            value: self.near,
            ..self.draft.tape[self.at]
        }
    }
}
