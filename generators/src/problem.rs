use std::fmt::Display;
use std::time::Duration;

use crate::{Draws, InputError, Reader};

/// The input of a built-in problem. `Display` prints it as the judge would.
pub trait Problem: Display + Sized + 'static {
    /// The name on the command line, in lower case.
    const NAME: &str;
    /// What the problem asks, in a few words.
    const TITLE: Phrase;
    /// The judge's time limit.
    const TIME_LIMIT: Duration;
    /// The judge's memory limit, in MiB.
    const MEMORY_LIMIT_MIB: u64;

    /// What a solver returns. `Display` prints it without the final newline.
    type Answer: Display + Send + Sync + 'static;

    /// Makes a valid input from any draws.
    fn generate(draws: &mut Draws) -> Generated<Self>;

    /// Reads an input, checking its format and ranges, but not that it has a solution.
    fn read(reader: &mut Reader) -> Result<Self, InputError>;

    /// Reads a whole text as one input.
    fn parse(text: &[u8]) -> Result<Self, InputError> {
        let mut reader = Reader::new(text);
        let input = Self::read(&mut reader)?;
        reader.finish().map(|()| input)
    }

    /// A picture with one character a cell, where that shows more than the input does.
    fn drawing(&self) -> Option<Vec<String>> {
        None
    }
}

/// An input, and what its generator knows about it.
#[derive(Debug)]
pub struct Generated<P: Problem> {
    /// The input.
    pub input: P,
    /// The shape that steered it; empty on a replay.
    pub shape: &'static str,
    /// The solution that the input was built from, which need not be the best one.
    pub witness: Option<P::Answer>,
}

/// A problem's own words, kept in its file so that adding a problem touches no message catalogue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phrase {
    /// In English.
    pub en: &'static str,
    /// In Chinese.
    pub zh: &'static str,
}

/// Why a solver gave no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Its [`Steps`] ran out.
    OutOfSteps,
    /// The input has no solution.
    NoSolution,
}

/// A budget of work. It stands in for a clock, so that a built-in TLE is the same on every machine.
#[derive(Debug)]
pub struct Steps {
    left: u64,
}

impl Steps {
    /// A budget of `steps`.
    pub fn new(steps: u64) -> Self {
        Self { left: steps }
    }

    /// Takes `steps` from the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.left = self
            .left
            .checked_sub(steps as u64)
            .ok_or(Stop::OutOfSteps)?;
        Ok(())
    }
}
