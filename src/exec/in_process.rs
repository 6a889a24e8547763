//! The backend for a solver that is a function inside duipai.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::Instant;

use super::executable::{Attempt, Backend};
use super::{Call, Executable};
use crate::model::{Message, Outcome, Result, Termination, msg};

/// The exit code of a Rust program that panics.
const PANICKED: Termination = Termination::Exited(101);

struct InProcess<F>(F);

impl Executable {
    /// `solve` keeps to the call's limits by itself.
    pub fn in_process(
        title: Message,
        solve: impl Fn(&Call) -> Result<Outcome> + Send + Sync + 'static,
    ) -> Self {
        Self::new(title, Vec::new(), Box::new(InProcess(solve)))
    }
}

impl<F: Fn(&Call) -> Result<Outcome> + Send + Sync> Backend for InProcess<F> {
    fn describe(&self) -> Message {
        msg!("way.in_process")
    }

    fn run(&self, call: &Call) -> Result<Attempt> {
        if call.dialogue.is_some() {
            return Ok(Attempt::Unavailable(msg!("plan.interactive_builtin")));
        }
        let started = Instant::now();
        let mut outcome = match catch_panic(|| (self.0)(call)) {
            Ok(outcome) => outcome?,
            Err(stderr) => Outcome {
                termination: PANICKED,
                stderr: stderr.into_bytes(),
                ..Outcome::default()
            },
        };
        outcome.time = started.elapsed();
        Ok(Attempt::Ran(outcome))
    }
}

/// Runs a solver, and returns what it would have printed to stderr if it panics.
fn catch_panic<T>(solve: impl FnOnce() -> T) -> Result<T, String> {
    thread_local! {
        /// `Some` while this thread is in a solver. Any other panic is duipai's own, and is
        /// printed.
        static STDERR: RefCell<Option<String>> = const { RefCell::new(None) }
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            STDERR.with_borrow_mut(|stderr| match stderr {
                Some(stderr) => *stderr = format!("{panic}\n"),
                None => usual(panic),
            });
        }));
    });
    STDERR.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(solve));
    let stderr = STDERR.take();
    result.map_err(|_| stderr.unwrap_or_default())
}
