//! Runs programs under limits, each in a private folder, and leaves no process behind.
//!
//! Other layers hold an [`Executable`], and never choose how it is started.

mod call;
mod executable;
mod in_process;
mod ledger;
mod os;
mod pool;
mod process;
mod request;
mod reuse;
mod runner;
mod scratch;
mod slot;
mod streams;
mod warm;
mod workers;

pub use self::call::{Call, Dialogue, Pipes};
pub use self::executable::Executable;
pub use self::os::{HOST, Host, listen_for_signals, lower_hard_limits, run_helper, spawn_detached};
pub use self::process::{Launch, Shortcuts};
pub use self::scratch::Scratch;
pub use self::workers::Workers;
