//! Reference solvers, written to be plainly right. None shares an idea with its fast counterpart.

mod p3208;
mod p3956;
mod p8050;

use duipai_generators::{Problem, Steps, Stop};

/// A way to find the right answer.
#[derive(Debug)]
pub struct Oracle<P: Problem> {
    /// Its name in the summary and after `--solver`.
    pub name: &'static str,
    /// The steps that it may take in a search before the next oracle is asked.
    pub steps: u64,
    /// The algorithm.
    pub solve: fn(&P, &mut Steps) -> Result<P::Answer, Stop>,
}

/// A problem whose right answers can be found.
pub trait Reference: Problem {
    /// The plainest first. The last one answers every valid input.
    const ORACLES: &[Oracle<Self>];

    /// Whether `answer` squares with the solution that the generator planted.
    fn agrees(&self, answer: &Self::Answer, witness: &Self::Answer) -> bool;
}
