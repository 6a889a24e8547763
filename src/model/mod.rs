//! The words that every other layer shares: cases, outcomes, errors and messages.

mod case;
mod error;
pub mod interrupt;
mod message;
mod outcome;

pub use self::case::{Case, CaseId, Generator, Replayed, Taped, Validity};
pub use self::error::{Error, Result, unless_fault};
pub(crate) use self::message::msg;
pub use self::message::{Lang, Message, ToPart};
pub use self::outcome::{Limits, Outcome, Solver, Start, Termination};
