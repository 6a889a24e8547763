//! Every sequence of choices that a walk can make, one after another.
//!
//! For `n: 1..2; a[n]: 1..2` the walks go `1 1`, `1 2`, `2 1 1`, `2 1 2` and so on. Each repeats the
//! last one's choices up to the final one that could still rise. A walk that breaks a rule ends
//! there, which skips everything with that start.

use super::schema::Slot;

/// The least and the greatest draw that a slot may take.
pub type Window = (i64, i64);

pub struct Odometer {
    /// By slot.
    windows: Vec<Window>,
    /// By slot, whether its window has kept out any lower, and any higher, value.
    pub cuts: Vec<[bool; 2]>,
    digits: Vec<Digit>,
    /// How many of them the present walk has read.
    read: usize,
}

pub struct Digit {
    pub slot: Slot,
    pub value: i64,
    pub range: Window,
}

impl Odometer {
    pub fn new(windows: Vec<Window>) -> Self {
        Self {
            cuts: vec![[false; 2]; windows.len()],
            windows,
            digits: Vec::new(),
            read: 0,
        }
    }

    /// The present walk's next choice. `None` if the slot's window holds none of `low..=high`.
    pub fn choose(&mut self, slot: Slot, low: i64, high: i64) -> Option<i64> {
        if self.read == self.digits.len() {
            let (least, most) = self.windows[slot];
            self.cuts[slot][0] |= low < least;
            self.cuts[slot][1] |= high > most;
            let range = (low.max(least), high.min(most));
            if range.0 > range.1 {
                return None;
            }
            let value = range.0;
            self.digits.push(Digit { slot, value, range });
        }
        self.read += 1;
        Some(self.digits[self.read - 1].value)
    }

    /// The choices of the walk that has just ended.
    pub fn choices(&self) -> &[Digit] {
        &self.digits[..self.read]
    }

    /// Makes ready for the next walk. False if there is none.
    pub fn advance(&mut self) -> bool {
        self.digits.truncate(self.read);
        self.read = 0;
        while let Some(last) = self.digits.last_mut() {
            if last.value < last.range.1 {
                last.value += 1;
                return true;
            }
            self.digits.pop();
        }
        false
    }
}
