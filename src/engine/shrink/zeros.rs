//! `rand() % 1000` is often written for 1 to 1000. Its 0 comes up too seldom to be noticed, and is
//! the first value that shrinking would try. So a number that is almost never 0 is not lowered to it.

use std::collections::BTreeSet;

use duipai_generators::Draw;

use crate::format::Format;
use crate::model::Tape;

/// Almost never is less often than once in so many values.
const RARITY: usize = 30;

/// The lanes that may not hold a zero.
pub struct RareZeros(BTreeSet<u64>);

impl RareZeros {
    /// The first of the `valid` tapes is the failure's, which may need its zeros.
    pub fn learn(format: &Format, valid: &[Tape]) -> Self {
        let is_rare = |&lane: &u64| {
            let draws = valid.iter().flatten().filter(|draw| draw.lane == lane);
            let is_zero = |draw: &&Draw| draw.lane == lane && draw.value == 0;
            draws.clone().filter(is_zero).count() * RARITY < draws.clone().count()
                && draws.clone().all(|draw| draw.value >= 0)
                && !valid[0].iter().any(|draw| is_zero(&draw))
        };
        Self(format.lanes_of_quantities().filter(is_rare).collect())
    }

    pub fn allow(&self, tape: &[Draw]) -> bool {
        !tape
            .iter()
            .any(|draw| draw.value == 0 && self.0.contains(&draw.lane))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quantity_that_is_almost_never_zero_is_kept_from_it() {
        let format = Format::parse("n: 1..99, at: 0..n-1, rare: 0..99, often: 0..9, signed: -9..9");
        let format = format.unwrap();
        let tape = |input: &str| format.read(input.as_bytes()).unwrap().tape;
        let mut valid = vec![tape("50 7 7 7 7"); 30];
        valid.extend(["50 7 0 0 -1", "50 7 7 0 7"].map(tape));
        let zeros = RareZeros::learn(&format, &valid);
        assert!(zeros.allow(&tape("1 0 1 0 0")));
        assert!(!zeros.allow(&tape("1 0 0 1 1")));

        valid.swap(0, 30);
        assert!(RareZeros::learn(&format, &valid).allow(&tape("1 0 0 1 1")));
    }
}
