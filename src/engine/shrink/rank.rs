//! The one ordering of inputs.

use crate::text;

/// Only so many values break a tie, or a rank would take more memory than its input.
const MAX_COMPARED: usize = 1 << 16;

/// Smaller is simpler: fewer tokens and characters, then values nearer to zero, then the nearer
/// ones first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// One for each integer, and one for each character of any other token.
    pub size: usize,
    total: u128,
    /// Each distance from zero, doubled so that a positive value can come just before its negative.
    values: Vec<u128>,
}

impl Rank {
    pub fn of(input: &[u8]) -> Self {
        let mut rank = Self {
            size: 0,
            total: 0,
            values: Vec::new(),
        };
        for token in text::tokens(input) {
            match integer(token) {
                Some(value) => rank.add(2 * value.unsigned_abs() - u128::from(value > 0)),
                None => {
                    for &letter in token {
                        rank.add(2 * u128::from(text::letter_weight(letter)));
                    }
                }
            }
        }
        rank
    }

    fn add(&mut self, value: u128) {
        self.size += 1;
        self.total += value.div_ceil(2);
        if self.size <= MAX_COMPARED {
            self.values.push(value);
        }
    }
}

/// Of 64 bits, signed or not.
fn integer(token: &[u8]) -> Option<i128> {
    let unsigned = || match token {
        [b'1'..=b'9', ..] => std::str::from_utf8(token).ok()?.parse::<u64>().ok(),
        _ => None,
    };
    (text::integer(token).map(i128::from)).or_else(|| unsigned().map(i128::from))
}

pub fn size_of_input(input: &[u8]) -> usize {
    let size = |token: &[u8]| match integer(token) {
        Some(_) => 1,
        None => token.len(),
    };
    text::tokens(input).map(size).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn size_comes_before_values_and_values_before_order() {
        let ascending = [
            "999",
            "18446744073709551615",
            "0 1",
            "0 -1",
            "1 0",
            "1 1",
            "0 3",
            "..#",
            "a b c",
        ];
        let ranks = ascending.map(|input| Rank::of(input.as_bytes()));
        assert!(ranks.is_sorted_by(|a, b| a < b));
    }
}
