//! What the engine tells the outside.

use super::{Budget, Conclusion, Counterexample, Explanation, Rank};
use crate::model::{Message, PhaseName};

pub enum Event<'a> {
    Started {
        budget: Budget,
        jobs: usize,
        phases: Vec<PhaseName>,
    },
    Phase(PhaseName),
    Note(Message),
    Warning(Message),
    /// So many cases have been covered.
    Searched {
        cases: u64,
    },
    /// A compiler is at work, until the next event.
    Building,
    /// A brute or a checker is being run under the sanitizers, until the next event.
    Vetting,
    /// Slow work on it follows. This is the moment to save it, so that a kill loses nothing.
    Provisional(&'a Counterexample),
    ShrinkStarted(&'a Counterexample),
    /// `best` is the rank of the smallest input so far.
    Shrinking {
        best: &'a Rank,
        evaluations: u64,
    },
    /// The engine is done with this one.
    Failure(&'a Counterexample, Explanation),
    Finished(&'a Conclusion),
}

pub trait Listener {
    fn on(&mut self, event: Event);
}

impl<F: FnMut(Event)> Listener for F {
    fn on(&mut self, event: Event) {
        self(event);
    }
}
