//! Cases, and the things that make them.

use std::any::Any;
use std::sync::Arc;

use duipai_generators::{Dice, Draw};
use serde::{Deserialize, Serialize};

use crate::model::{Message, Result, Start};
use crate::toolchain::Program;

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

    /// The seed for a user's generator. It stays in 1..2^31-2 so that `atoi` and `stoi` read it, and is scattered
    /// because neighbouring seeds give many engines the same first draw. The cases of a run get different seeds.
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
            (power, exponent) = (power * power % PRIME, exponent / 2);
        }
        argument as u32
    }
}

#[derive(Debug, Clone, Default)]
pub struct Case {
    pub input: Vec<u8>,
    /// The shape that a built-in generator aimed at.
    pub shape: &'static str,
    /// The solution that a built-in generator planted, for its reference to check.
    pub witness: Option<Arc<dyn Any + Send + Sync>>,
}

impl From<Vec<u8>> for Case {
    fn from(input: Vec<u8>) -> Self {
        Self {
            input,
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

/// What a tape came to.
#[derive(Debug, Default)]
pub struct Replayed {
    /// `None` if the edit broke a rule that ranges do not express, or the generator failed on it.
    pub case: Option<Case>,
    /// The draws as they were really made.
    pub tape: Vec<Draw>,
}

/// Something that makes inputs from tapes of draws.
pub trait Taped: Sync {
    /// A fresh case together with its tape.
    fn record(&self, id: CaseId) -> Result<Replayed>;

    /// `id` is the case that the tape descends from. Randomness that is not on the tape stays as it was there.
    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed>;
}

/// A built-in problem, a format, or a user's program.
pub trait Generator: Sync {
    fn generate(&self, id: CaseId, start: Start) -> Result<Case>;

    /// The same generator with its draws laid open, or the reason why that cannot be done.
    fn taped(&self) -> Result<Result<&dyn Taped, Message>>;

    /// The user's program behind it, whose format has to be guessed and whose seed may be ignored.
    fn program(&self) -> Option<&Program> {
        None
    }

    fn validity(&self) -> Validity {
        Validity::Generator
    }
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
