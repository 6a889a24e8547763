//! The inputs on which a helper has failed or the reference has timed out.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::shrink::Rank;
use crate::model::{Fault, Message, msg};
use crate::text;

const MAX_REMEMBERED: usize = 10_000;
/// Fewer timeouts than this may be a hang on particular inputs, and say nothing of larger ones.
const TELLING_TIMEOUTS: u32 = 3;

#[derive(Default)]
pub struct Trouble(Mutex<State>);

#[derive(Default)]
struct State {
    /// Their hashes, so that each is tried and counted once.
    inputs: HashSet<u64>,
    timeouts: u32,
    /// About the least input that failed. Which one fails first depends on the workers' timing.
    warning: Option<(Rank, Message)>,
    has_warned: bool,
}

impl Trouble {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn was_on(&self, input: u64) -> bool {
        self.state().inputs.contains(&input)
    }

    pub(super) fn add(&self, input: &[u8], fault: &Fault) {
        let mut state = self.state();
        if state.inputs.len() < MAX_REMEMBERED {
            state.inputs.insert(text::hash(input));
        }
        if fault.timed_out {
            state.timeouts = state.timeouts.saturating_add(1);
            return;
        }
        let rank = Rank::of(input);
        if !state.has_warned && (state.warning.as_ref()).is_none_or(|(least, _)| rank < *least) {
            let (what, input) = (&fault.what, text::quote(input));
            state.warning = Some((rank, msg!("caveat.helper_failed", what, input)));
        }
    }

    pub(super) fn is_reference_slow(&self) -> bool {
        self.state().timeouts >= TELLING_TIMEOUTS
    }

    /// There is at most one in a run.
    pub fn take_warning(&self) -> Option<Message> {
        let mut state = self.state();
        let (_, warning) = state.warning.take()?;
        state.has_warned = true;
        Some(warning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_warning_names_the_least_input_whatever_the_order() {
        let fault = Fault::new(msg!("common.verbatim", text = "it crashed"), &[]);
        for inputs in [["1 9", "2 9", "1 10"], ["1 10", "2 9", "1 9"]] {
            let trouble = Trouble::default();
            for input in inputs {
                trouble.add(input.as_bytes(), &fault);
            }
            let warning = trouble.take_warning().unwrap().to_string();
            assert!(warning.contains("1 9"), "{warning}");
            trouble.add(b"1 1", &fault);
            assert!(trouble.take_warning().is_none());
        }
    }
}
