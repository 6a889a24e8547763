//! The inputs on which a helper has failed or the reference has timed out.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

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
    /// About the first failure, until it has been shown.
    warning: Option<Message>,
    has_failure: bool,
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
        } else if !std::mem::replace(&mut state.has_failure, true) {
            let (what, input) = (&fault.what, text::quote(input));
            state.warning = Some(msg!("caveat.helper_failed", what, input));
        }
    }

    pub(super) fn is_reference_slow(&self) -> bool {
        self.state().timeouts >= TELLING_TIMEOUTS
    }

    pub fn take_warning(&self) -> Option<Message> {
        self.state().warning.take()
    }
}
