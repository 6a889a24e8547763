//! Runs processes under limits, each in a private folder, and leaves none behind.
//!
//! This is the only place with `unsafe` or with code for one operating system.

mod os;
mod scratch;
mod slot;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use self::os::{HOST, run_helper, signal_name, spawn_detached};
pub use self::scratch::Scratch;
pub use self::slot::Pipes;
use self::slot::Slot;
pub use self::workers::Workers;
use crate::model::{Limits, Outcome, Result, Start, Termination};

/// The system that duipai runs on, for those who must choose compiler flags or quoting by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "each build names only its own system")]
pub enum Host {
    Linux,
    Mac,
    Windows,
}

/// How a program is started.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// A command that speaks the fork server's protocol (see `unix/server.rs`) in the program's stead.
    pub server: Option<Vec<OsString>>,
    pub environment: Vec<(&'static str, OsString)>,
    /// In bytes.
    pub stack: u64,
    /// Where to run, if not in the private folder.
    pub folder: Option<PathBuf>,
}

/// One run of a program.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    /// Every call of one program has the same number of these.
    pub args: &'a [OsString],
    /// The value of `DUIPAI_SEED`.
    pub seed: u32,
    pub stdin: &'a [u8],
    /// Laid in its folder first. A name that ends in `/` is an empty folder.
    pub files: &'a [(&'a str, &'a [u8])],
    pub limits: Limits,
    pub start: Start,
}

impl Call<'_> {
    pub fn new(limits: Limits, start: Start) -> Self {
        Self {
            args: &[],
            seed: 0,
            stdin: &[],
            files: &[],
            limits,
            start,
        }
    }
}

/// Runs one program any number of times, from any number of threads.
pub struct Runner {
    launch: Launch,
    warm: AtomicBool,
    idle: Mutex<Vec<Slot>>,
    scratch: Arc<Scratch>,
}

impl Runner {
    pub fn new(launch: Launch, scratch: Arc<Scratch>) -> Self {
        let warm = AtomicBool::new(HOST == Host::Linux && launch.server.is_some());
        Self {
            launch,
            warm,
            idle: Mutex::default(),
            scratch,
        }
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    /// Uses plain processes from now on, and says whether that is a change.
    pub fn cool(&self) -> bool {
        self.warm.swap(false, Ordering::Relaxed)
    }

    pub fn run(&self, call: &Call) -> Result<Outcome> {
        self.in_slot(call, |slot| slot.run(call, None))
    }

    /// Runs the program on pipes, which `connect` gets once it has started. Setting `dismissed` ends it early.
    /// Its output pipe stays open until `ended` has been called, so that a peer never learns of the end first.
    pub fn converse(
        &self,
        call: &Call,
        connect: &dyn Fn(Pipes),
        ended: &dyn Fn(Termination),
        dismissed: &AtomicBool,
    ) -> Result<Outcome> {
        self.in_slot(call, |slot| {
            slot.run(
                call,
                Some(slot::Talk {
                    connect,
                    ended,
                    dismissed,
                }),
            )
        })
    }

    fn in_slot(
        &self,
        call: &Call,
        run: impl FnOnce(&mut Slot) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let start = if self.is_warm() {
            call.start
        } else {
            Start::Plain
        };
        let waiting = {
            let mut idle = idle();
            idle.iter()
                .rposition(|slot| slot.suits(start))
                .map(|at| idle.swap_remove(at))
        };
        let open = |start| Slot::open(&self.launch, call.args, start, &self.scratch);
        let mut slot = match waiting.map_or_else(|| open(start), Ok) {
            Err(_) if start == Start::Warm => {
                self.cool();
                open(Start::Plain)?
            }
            slot => slot?,
        };
        // After an error the slot is dropped, which ends whatever it was running.
        let outcome = run(&mut slot)?;
        idle().push(slot);
        Ok(outcome)
    }
}

/// What a process and its descendants have used.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    time: Duration,
    memory: u64,
}

impl Usage {
    fn max(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            memory: self.memory.max(other.memory),
        }
    }
}
