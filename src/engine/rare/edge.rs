//! Bisects one number of an input down to where the answer changes.
//!
//! For "the largest k with k² ≤ n", from n = 40, whose answer is 6: 41 gives 6 too, 100 does not,
//! and then 70, 55, 48, 51 and 49 leave 48 and 49. A wrong program is wrong on one side of such an
//! edge, and both have now been run.
//!
//! Where nearly every step changes the answer, the edges that matter are those of its first
//! characters, as from `1:59:59` to `2:00:00`. So some searches look at those alone.

use duipai_generators::{Dice, Draw};

use super::corpus::Entry;
use super::numbers::magnitude;
use super::source::Draft;
use crate::text;

/// A narrower range is covered by chance.
const LEAST_WIDTH: u64 = 16;
/// So many distant values are tried for one with another answer.
const LEAPS: u32 = 3;
/// So many searches in a hundred look at the start of the answer alone.
const START_PERCENT: i64 = 25;
const LONGEST_START: usize = 8;

/// As much of an answer as a search needs.
#[derive(Clone, Copy, Default)]
pub struct Digest {
    hash: u64,
    len: usize,
    start: [u8; LONGEST_START],
}

impl Digest {
    pub fn of(answer: &[u8]) -> Self {
        Self {
            hash: text::hash(answer),
            len: answer.len(),
            start: std::array::from_fn(|at| answer.get(at).copied().unwrap_or(0)),
        }
    }
}

pub struct Edge {
    draft: Draft,
    at: usize,
    /// The draft's.
    answer: Digest,
    /// If given, answers of one length that agree in so many bytes count as the same.
    looks_at: Option<usize>,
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
        // Its last character, before the line's end, is left out.
        let longest = answer.len.saturating_sub(2).min(LONGEST_START);
        let looks_at =
            (longest > 0 && dice.percent(START_PERCENT)).then(|| 1 + dice.index(longest));
        Some(Self {
            draft: draft.clone(),
            at,
            answer: *answer,
            looks_at,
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

    /// Takes that answer. False once there is nothing more to ask.
    pub fn goes_on_after(&mut self, answer: Digest) -> bool {
        let own = self.answer;
        let is_same = match self.looks_at {
            Some(len) => answer.len == own.len && answer.start[..len] == own.start[..len],
            None => answer.hash == own.hash,
        };
        match self.far {
            _ if !is_same => self.far = Some(self.asked),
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
