//! The words that every other layer shares: cases, outcomes, verdicts, errors and messages.

mod case;
mod error;
mod generator;
pub mod interrupt;
mod message;
mod outcome;
mod phase;
mod role;
pub mod values;
mod verdict;

pub use self::case::{Case, CaseId, Extent, Shard, Validity, Witness};
pub use self::error::{Error, Fault, Result, unless_fault};
pub use self::generator::{Generator, Replayed, Tape, Taped};
pub use self::message::{Lang, Message, ToPart};
pub(crate) use self::message::{msg, verbose};
pub use self::outcome::{Limits, Outcome, Termination};
pub use self::phase::PhaseName;
pub use self::role::Role;
pub use self::verdict::Verdict;
