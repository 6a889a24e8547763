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
    values: Vec<u64>,
}

impl Rank {
    pub fn of(input: &[u8]) -> Self {
        let mut rank = Self {
            size: 0,
            total: 0,
            values: Vec::new(),
        };
        for token in text::tokens(input) {
            match text::integer(token) {
                Some(value) => {
                    rank.add(value.unsigned_abs().saturating_mul(2) - u64::from(value > 0))
                }
                None => {
                    for &letter in token {
                        rank.add(2 * u64::from(text::letter_weight(letter)));
                    }
                }
            }
        }
        rank
    }

    fn add(&mut self, value: u64) {
        self.size += 1;
        self.total += u128::from(value.div_ceil(2));
        if self.size <= MAX_COMPARED {
            self.values.push(value);
        }
    }
}

pub fn size_of_input(input: &[u8]) -> usize {
    let size = |token: &[u8]| match text::integer(token) {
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
        let ascending = ["999", "0 1", "0 -1", "1 0", "1 1", "0 3", "..#", "a b c"];
        let ranks = ascending.map(|input| Rank::of(input.as_bytes()));
        assert!(ranks.is_sorted_by(|a, b| a < b));
    }
}
