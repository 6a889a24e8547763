//! All `unsafe`, and all code that is compiled for one operating system only.

mod cores;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;

pub use self::cores::{Stay, claim_core, core_count, current_core, move_process};
pub use self::system::{
    HOST, Launcher, Replies, disk_is_full, listen_for_signals, lower_hard_limits, max_slots,
    max_stack, path_to_open, read_at, run_helper, spawn_detached, stream, write_at_start,
};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

/// How often a running process is looked at.
const TICK: Duration = Duration::from_millis(10);

/// The system that duipai runs on, for those who must choose compiler flags or quoting by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "each build names only its own system")]
pub enum Host {
    Linux,
    Mac,
    Windows,
}

/// What a process and its descendants have used.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub time: Duration,
    pub memory: u64,
}

impl Usage {
    pub fn max(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            memory: self.memory.max(other.memory),
        }
    }
}
