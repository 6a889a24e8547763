//! The things that make cases.

use duipai_generators::Draw;

use super::{Case, CaseId, Result, Validity};

/// The draws that went into an input, in order.
pub type Tape = Vec<Draw>;

/// A built-in problem, a format, or a user's program.
pub trait Generator: Send + Sync {
    fn generate(&self, id: CaseId) -> Result<Case>;

    /// The same generator with its draws on a tape. A refusal says why that cannot be done.
    fn taped(&self) -> Result<&dyn Taped>;

    /// Whether valid inputs may exist that no tape of its gives, and edited tapes may give invalid
    /// ones. That is so of a user's program, whose format has to be inferred from its outputs.
    fn is_opaque(&self) -> bool {
        false
    }

    fn validity(&self) -> Validity {
        Validity::Generator
    }
}

/// Something that makes inputs from tapes.
pub trait Taped: Sync {
    /// A fresh case together with its tape.
    fn record(&self, id: CaseId) -> Result<Replayed>;

    /// `id` is the case that the tape descends from. Randomness that is not on the tape stays as it
    /// was there. A replay that would be many times as long as `tape` may give no case.
    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed>;
}

/// What a tape came to.
#[derive(Debug, Default)]
pub struct Replayed {
    /// `None` if the edit broke a rule that ranges do not express, or the generator failed on it.
    pub case: Option<Case>,
    /// The draws as they were really made.
    pub tape: Tape,
}

impl Replayed {
    pub fn gives(&self, input: &[u8]) -> bool {
        self.case.as_ref().is_some_and(|case| case.input == input)
    }
}
