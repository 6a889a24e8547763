//! On Unix each slot has two long-lived processes:
//!
//! ```text
//! duipai ── supervisor ── server ── the program, once a case or kept warm
//! ```
//!
//! The supervisor adopts orphans, and kills everything below it when duipai goes, however it goes.
//! The server forks. Both are small, so a program's peak memory is its own and not inherited from
//! duipai.
#![allow(unsafe_code)]

mod launcher;
mod limits;
mod pipes;
mod server;
mod signals;
mod supervisor;
#[cfg_attr(target_os = "linux", path = "tree_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "tree_mac.rs")]
mod tree;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode, Stdio};

pub use self::launcher::Launcher;
pub use self::limits::{disk_is_full, lower_hard_limits, max_slots, max_stack};
pub use self::pipes::Replies;
pub use self::signals::listen_for_signals;
use super::{Host, cores};

pub const HOST: Host = if cfg!(target_os = "linux") {
    Host::Linux
} else {
    Host::Mac
};

/// Acts as a supervisor or a plain server if `args` ask for one.
pub fn run_helper(args: &[OsString]) -> Option<ExitCode> {
    let result = match args.get(1)?.to_str()? {
        supervisor::COMMAND => supervisor::run(&args[2..]),
        server::COMMAND => server::run(&args[2..]),
        _ => return None,
    };
    Some(if result.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Starts low-priority work that may outlive duipai, out of the reach of the terminal's Ctrl-C.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    let release = cores::releaser();
    // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            release();
            Ok(rustix::process::nice(19).map(drop)?)
        })
    };
    command
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

#[cfg(target_os = "linux")]
pub fn stream() -> io::Result<File> {
    let in_memory = rustix::fs::memfd_create("duipai", rustix::fs::MemfdFlags::CLOEXEC);
    in_memory.map(File::from).or_else(|_| tempfile::tempfile())
}

#[cfg(not(target_os = "linux"))]
pub fn stream() -> io::Result<File> {
    tempfile::tempfile()
}

/// By which another process can open a file that has no name.
pub fn path_to_open(file: &File) -> Option<OsString> {
    let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    (HOST == Host::Linux).then(|| path.into())
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

pub fn write_at_start(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)
}
