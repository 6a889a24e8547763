//! Finds failures and shrinks them. It prints and saves nothing: it tells a [`Listener`].
//!
//! A [`Session`] goes through a list of phases. Each hands [`Candidate`]s to the one [`Evaluator`],
//! and a failure that it confirms goes to the shrinker, which uses that evaluator too.

mod budget;
mod candidate;
mod check;
mod clock;
mod confirm;
mod counterexample;
mod coverage;
mod crosscheck;
mod distinct;
mod doubt;
mod evaluator;
mod event;
mod explain;
mod gauge;
mod guessed_reference;
mod home_made;
mod investigate;
mod largest;
mod objective;
mod phases;
mod rare;
mod reach;
mod sampling;
mod sanity;
mod scale;
mod search;
mod session;
mod shrink;
mod stats;
mod stored;
#[cfg(test)]
pub mod testing;
mod trial;
mod vet;

pub use self::budget::{Budget, Deadline};
pub use self::candidate::{Candidate, Origin};
pub use self::check::{Check, Oracle};
pub use self::confirm::Recheck;
pub use self::counterexample::{
    Counterexample, Explanation, Original, PastFailure, ShrinkState, ShrinkStats, Test,
};
pub use self::coverage::Covered;
pub use self::crosscheck::Crosscheck;
pub use self::evaluator::{Evaluator, Finding};
pub use self::event::{Event, Listener};
pub use self::guessed_reference::review_guessed_reference;
pub use self::home_made::try_home_made_checker;
pub use self::largest::largest_input;
pub use self::sampling::sample;
pub use self::scale::scale_down;
pub use self::session::{Conclusion, RunConfig, Session};
pub use self::shrink::{Checkpoint, Exploration, Rank, size_of_input};
pub use self::stats::{Slowest, Stats};
pub use self::stored::{
    Cell, Grid, Progress, Suite, Until, choose_generators, infer_inputs, validated_format,
};
pub use self::vet::Vetted;
