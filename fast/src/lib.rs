//! Optimized solvers, the well-known ones, and variants with a bug planted for duipai to find.

mod p3208;
mod p3956;
mod p8050;

use duipai_generators::{Phrase, Problem, Steps, Stop};

/// A solver that `--solver` can name.
#[derive(Debug)]
pub struct Solver<P: Problem> {
    /// Its name.
    pub name: &'static str,
    /// Its idea, or its mistake.
    pub about: Phrase,
    /// Whether it is wrong on purpose.
    pub planted_bug: bool,
    /// The algorithm. Only those that can take exponential time spend steps.
    pub solve: fn(&P, &mut Steps) -> Result<P::Answer, Stop>,
}

/// A problem with solvers to test.
pub trait Solved: Problem {
    /// The first is `fast`: right, polynomial, and able to tell that an input has no solution.
    const SOLVERS: &[Solver<Self>];
}
