//! A warm process: one that runs call after call, and undoes each one's effects by itself.
//!
//! `shims/restore.c`, for C, C++ and Python, and `shims/DuipaiServer.java` speak this protocol:
//!
//! - `DUIPAI_STREAMS` has the paths of the program's standard input, output and error, a line each.
//! - A [`Request`] comes on the process's own standard input, and a reply goes to its output.
//! - A reply is five native `i64`s: [`MARK`], the exit code, flags, microseconds, and by how many
//!   KiB the process has grown.
//! - It starts with a reply whose code is the id of the thread that serves, or 0 if it has none,
//!   and whose KiB are its size, if it knows that.
//! - If a call does what cannot be undone, the process exits without a reply.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::os::{self, Launcher, Replies, Usage};
use super::request::Request;
use super::runner::{Runner, Traces};
use super::streams::Streams;
use super::{Call, HOST, Host, Pipes};
use crate::model::{Termination, interrupt};
use crate::text::MIB;

pub const STREAMS: &str = "DUIPAI_STREAMS";
/// "duipai", and the protocol's number.
const MARK: i64 = 0x6475_6970_6169_0002;
const READ_STDIN: i64 = 1;
/// Set if the process knows that, which saves a look at its folder.
const LEFT_NO_FILES: i64 = 2;
/// The process is not fit for another call.
const IS_LAST: i64 = 4;
const REPLY_LEN: usize = 40;
/// A process that has not replied by then is taken not to speak the protocol.
const START_WAIT: Duration = Duration::from_secs(20);
/// No more are started once all together have reached this much for each core.
const MEMORY_A_CORE: u64 = 512 * MIB;

/// The sum of the peaks of all warm processes.
static MEMORY: AtomicU64 = AtomicU64::new(0);

pub fn has_room_for_more() -> bool {
    MEMORY.load(Ordering::Relaxed) < MEMORY_A_CORE * os::core_count() as u64
}

pub struct Warm {
    launcher: Launcher,
    process: Option<Process>,
    /// Of the last reply.
    flags: i64,
    /// The process's CPU time at the first look during this call.
    time_before: Option<Duration>,
}

struct Process {
    requests: File,
    replies: Replies<REPLY_LEN>,
    id: i32,
    first_memory: u64,
    /// Its part of [`MEMORY`].
    peak_memory: u64,
    was_killed: bool,
}

impl Process {
    fn note_memory(&mut self, memory: u64) {
        let growth = memory.saturating_sub(self.peak_memory);
        self.peak_memory += growth;
        MEMORY.fetch_add(growth, Ordering::Relaxed);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        MEMORY.fetch_sub(self.peak_memory, Ordering::Relaxed);
    }
}

enum Heard {
    Nothing,
    /// The code, the flags, and what the call used.
    Reply(i32, i64, Usage),
    /// It has ended, or sent something else.
    Gone,
}

impl Warm {
    pub fn new(launcher: Launcher) -> Self {
        Self {
            launcher,
            process: None,
            flags: 0,
            time_before: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// A C program keeps its `argv`, so later calls must have as many arguments as this one.
    pub fn launch(&mut self, call: &Call) -> io::Result<()> {
        let Pipes { input, output } = self.launcher.start_on_lasting_pipes(call.args, call.seed)?;
        let (mut replies, started) = (Replies::new(output), Instant::now());
        while started.elapsed() < START_WAIT && !interrupt::requested() {
            match listen(&mut replies) {
                Heard::Reply(id, _, said) => {
                    self.launcher.let_go_of_pipes();
                    self.process = Some(Process {
                        requests: input,
                        replies,
                        id,
                        first_memory: said.max(self.launcher.usage_so_far()).memory,
                        peak_memory: 0,
                        was_killed: false,
                    });
                    return Ok(());
                }
                Heard::Nothing if !self.launcher.has_ended()? => {}
                _ => break,
            }
        }
        Err(io::ErrorKind::Unsupported.into())
    }

    fn end_process(&mut self) -> io::Result<(Termination, Usage)> {
        self.process = None;
        loop {
            self.launcher.kill_all();
            if let Some(end) = self.launcher.wait_a_tick()? {
                self.launcher.clean_up();
                return Ok(end);
            }
        }
    }
}

/// Whether the program itself brought this on.
fn is_a_crash(termination: Termination) -> bool {
    let Termination::Signalled { name, .. } = termination else {
        return false;
    };
    matches!(
        name,
        Some("SIGSEGV" | "SIGABRT" | "SIGFPE" | "SIGILL" | "SIGBUS" | "SIGTRAP")
    )
}

fn listen(replies: &mut Replies<REPLY_LEN>) -> Heard {
    let bytes = match replies.wait_a_tick() {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return Heard::Nothing,
        Err(_) => return Heard::Gone,
    };
    let [mark, code, flags, micros, kib] =
        std::array::from_fn(|at| i64::from_ne_bytes(bytes.as_chunks().0[at]));
    if mark != MARK {
        return Heard::Gone;
    }
    let usage = Usage {
        time: Duration::from_micros(micros.max(0) as u64),
        memory: kib.max(0) as u64 * 1024,
    };
    Heard::Reply(code as i32, flags, usage)
}

impl Runner for Warm {
    fn start(&mut self, call: &Call, _: &mut Streams) -> io::Result<Option<Pipes>> {
        let process = self.process.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let request = Request {
            seed: call.seed,
            pipes: None,
            args: call.args,
        };
        self.time_before = None;
        // If the process has gone, waiting for it will tell.
        let _ = process.requests.write_all(&request.to_bytes());
        Ok(None)
    }

    /// A call that got no reply, and did not crash, counts as dismissed.
    fn wait(&mut self) -> io::Result<Option<(Termination, Usage)>> {
        let process = self.process.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        match listen(&mut process.replies) {
            // macOS does not tell that a named pipe has closed.
            Heard::Nothing if !self.launcher.has_ended()? => Ok(None),
            Heard::Reply(code, flags, mut usage) if !process.was_killed => {
                self.flags = flags;
                usage.memory += process.first_memory;
                process.note_memory(usage.memory);
                Ok(Some((Termination::Exited(code), usage)))
            }
            _ => {
                let (mut termination, mut usage) = self.end_process()?;
                if !is_a_crash(termination) {
                    termination = Termination::Dismissed;
                }
                // That was the time of all its calls.
                usage.time = Duration::ZERO;
                self.flags = READ_STDIN;
                Ok(Some((termination, usage)))
            }
        }
    }

    fn usage(&mut self) -> Usage {
        let usage = self.launcher.usage_so_far();
        let before = *self.time_before.get_or_insert(usage.time);
        Usage {
            time: usage.time.saturating_sub(before),
            ..usage
        }
    }

    fn kill(&mut self) {
        if let Some(process) = &mut self.process {
            process.was_killed = true;
        }
        self.launcher.kill_all();
    }

    fn finish(&mut self, call: &Call, _: &mut Streams) -> io::Result<Traces> {
        let read_stdin = self.flags & READ_STDIN != 0;
        let may_have_files = self.flags & LEFT_NO_FILES == 0 || !call.files.is_empty();
        let left_files = may_have_files && !self.launcher.left_no_files();
        // The program may have left one of them open, and then Windows would not remove it.
        let may_hold_files = left_files && HOST == Host::Windows;
        if self.is_running() && (may_hold_files || self.flags & IS_LAST != 0) {
            self.end_process()?;
        }
        Ok(Traces {
            read_stdin,
            left_files,
        })
    }

    fn move_to(&mut self, core: Option<usize>) {
        if let Some(process) = &self.process {
            os::move_process(process.id, core);
        }
    }
}
