//! All `unsafe`, and all code that is compiled for one operating system only.

mod cores;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::cores::{claim_core, current as current_core};
#[cfg(unix)]
pub use self::unix::{HOST, Launcher, run_helper, signal_name, spawn_detached, stream};
#[cfg(windows)]
pub use self::windows::{HOST, Launcher, run_helper, signal_name, spawn_detached, stream};
