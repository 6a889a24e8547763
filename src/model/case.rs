//! One input, and where it came from.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use duipai_generators::Dice;
use serde::{Deserialize, Serialize};

use super::Message;
use crate::text;

/// Which case of which run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CaseId {
    pub seed: u64,
    pub index: u64,
}

impl CaseId {
    pub fn dice(self) -> Dice {
        Dice::new(self.seed, self.index)
    }

    /// The seed for a user's generator. It stays in 1..2^31-2 so that `atoi` and `stoi` read it,
    /// and is scattered because neighbouring seeds give many engines the same first draw. The cases
    /// of a run get different seeds.
    pub fn argument(self) -> u32 {
        const PRIME: u64 = (1 << 31) - 1;
        // Powers of a primitive root run through every residue before they repeat.
        const ROOT: u64 = 742_938_285;
        let mut argument = Dice::new(self.seed, u64::MAX).roll(1..=PRIME as i64 - 1) as u64;
        let (mut power, mut exponent) = (ROOT, self.index);
        while exponent > 0 {
            if exponent % 2 == 1 {
                argument = argument * power % PRIME;
            }
            power = power * power % PRIME;
            exponent /= 2;
        }
        argument as u32
    }
}

/// Part `number` of `count`, from 1. It takes every `count`th case, so all parts see sizes grow
/// alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const ONLY: Self = Self {
        number: 1,
        count: 1,
    };
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

/// The solution that a built-in generator planted, in its problem's own type.
pub type Witness = dyn Any + Send + Sync;

#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Shared between clones, since it may be many megabytes.
    pub input: Bytes,
    /// The shape that a built-in generator aimed at.
    pub shape: &'static str,
    /// For the built-in reference to check its answer against.
    pub witness: Option<Arc<Witness>>,
    /// Known if a format made it.
    pub extent: Extent,
    /// The recipe that made it, in words.
    pub about: Option<Message>,
}

/// How large an input is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Extent {
    /// The greatest value of each of its format's sizes.
    pub sizes: Vec<i64>,
    /// The greatest magnitude among its other numbers.
    pub magnitude: u64,
}

impl Extent {
    /// With no format, all that tells how hard an input is for the brute is its length and its
    /// numbers.
    pub fn of_text(input: &[u8]) -> Self {
        let numbers = text::tokens(input).filter_map(text::integer);
        Self {
            sizes: vec![text::tokens(input).count() as i64],
            magnitude: numbers.map(i64::unsigned_abs).max().unwrap_or(0),
        }
    }

    pub fn largest_size(&self) -> i64 {
        self.sizes.iter().copied().max().unwrap_or(0)
    }
}

impl<T: Into<Bytes>> From<T> for Case {
    fn from(input: T) -> Self {
        Self {
            input: input.into(),
            ..Self::default()
        }
    }
}

/// Why an input is believed valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Validity {
    /// The generator made this very input.
    Generator,
    Validator,
    /// It fits the user's format.
    Format,
    /// It fits a format that was guessed from the generator's outputs.
    Inferred,
    /// The user handed it in, and no smaller one was found.
    Given,
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn generator_seeds_are_distinct_scattered_and_fit_an_int() {
        let seeds: Vec<u32> = (0..50_000)
            .map(|index| CaseId { seed: 1, index }.argument())
            .collect();
        assert_eq!(seeds.iter().collect::<HashSet<_>>().len(), seeds.len());
        assert!(seeds.iter().all(|seed| (1..i32::MAX as u32).contains(seed)));
        assert_eq!(
            seeds[..200]
                .iter()
                .map(|seed| seed >> 27)
                .collect::<HashSet<_>>()
                .len(),
            16
        );
    }
}
