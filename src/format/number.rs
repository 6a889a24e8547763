//! How a number's values are drawn and written. Values are in steps of its last decimal.
//!
//! A draw has 64 bits with a sign. A number of fixed parity is drawn as its half, so that every draw
//! is valid. So is an unsigned one, which has no room otherwise; its last bit is a draw of its own.

use super::fixed;
use super::schema::Number;
use super::solve::Bounds;

impl Number {
    /// What one more of a draw adds to the value.
    pub fn step(&self) -> i64 {
        if self.parity.is_some() || self.is_unsigned {
            2
        } else {
            1
        }
    }

    pub fn drawn(&self, value: i128) -> i64 {
        fixed::saturate(if self.step() == 2 { value >> 1 } else { value })
    }

    /// Without any last bit.
    pub fn value_of(&self, drawn: i64) -> i128 {
        i128::from(drawn) * i128::from(self.step()) + i128::from(self.parity.unwrap_or(0))
    }

    pub fn drawn_range(&self, (low, high): Bounds) -> (i64, i64) {
        match self.parity.map(i128::from) {
            Some(parity) => (self.drawn(low + 1 - parity), self.drawn(high - parity)),
            None => (self.drawn(low), self.drawn(high)),
        }
    }

    pub fn has_parity_of(&self, value: i128) -> bool {
        self.parity.is_none_or(|parity| value & 1 == parity.into())
    }

    /// Clamps, and keeps an empty range empty.
    pub fn within_64_bits(&self, (low, high): Bounds) -> Bounds {
        let (least, most) = if self.is_unsigned {
            (0, u64::MAX.into())
        } else {
            (i64::MIN.into(), i64::MAX.into())
        };
        if low <= high && (high >= 0 || !self.is_unsigned) {
            return (low.clamp(least, most), high.clamp(least, most));
        }
        let low = low.clamp(least + 1, most);
        (low, high.clamp(least, low - 1))
    }

    pub fn show(&self, value: i128) -> String {
        match self.padding {
            0 => fixed::show(value, self.decimals),
            width => format!("{value:0width$}"),
        }
    }

    /// How many characters it has, if every value has as many.
    pub fn fixed_width(&self) -> Option<usize> {
        let (low, high) = (self.low.constant()?, self.high.constant()?);
        let width = |bound| self.show(fixed::steps(bound, 0)).len();
        (self.decimals == 0 && low >= 0 && width(low) == width(high)).then(|| width(low))
    }

    /// Whether it is an unstated length that was written with a lower bound of 0.
    pub fn may_be_empty(&self) -> bool {
        self.low.constant() == Some(0)
    }
}
