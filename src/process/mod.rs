//! Runs processes under limits, each in a private folder, and leaves none behind.
//!
//! This is the only place with `unsafe` or with code for one operating system.

mod cores;
mod station;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use self::cores::claim_core;
pub use self::station::Pipes;
use self::station::Station;
pub use self::system::{HOST, run_helper, signal_name, spawn_detached};
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;
use crate::error::Result;
use crate::outcome::{End, Limits, Outcome, Start};
use crate::scratch::Scratch;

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
    idle: Mutex<Vec<Station>>,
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
        self.at_station(call, |station| station.run(call, None))
    }

    /// Runs the program on pipes, which `connect` gets once it has started. Setting `dismissed` ends it early.
    /// Its output pipe stays open until `ended` has been called, so that a peer never learns of the end first.
    pub fn converse(
        &self,
        call: &Call,
        connect: &dyn Fn(Pipes),
        ended: &dyn Fn(End),
        dismissed: &AtomicBool,
    ) -> Result<Outcome> {
        self.at_station(call, |station| {
            station.run(
                call,
                Some(station::Talk {
                    connect,
                    ended,
                    dismissed,
                }),
            )
        })
    }

    fn at_station(
        &self,
        call: &Call,
        run: impl FnOnce(&mut Station) -> Result<Outcome>,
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
                .rposition(|station| station.suits(start))
                .map(|at| idle.swap_remove(at))
        };
        let open = |start| Station::open(&self.launch, call.args, start, &self.scratch);
        let mut station = match waiting.map_or_else(|| open(start), Ok) {
            Err(_) if start == Start::Warm => {
                self.cool();
                open(Start::Plain)?
            }
            station => station?,
        };
        // After an error the station is dropped, which ends whatever it was running.
        let outcome = run(&mut station)?;
        idle().push(station);
        Ok(outcome)
    }
}

/// What a process and its descendants have used.
#[derive(Debug, Clone, Copy, Default)]
struct Usage {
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
