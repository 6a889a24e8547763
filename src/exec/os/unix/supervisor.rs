//! The supervisor: duipai's own binary, run as
//! `duipai __supervisor CONTROL PARENT_DEATH_PIPE STACK FOLDER SERVER...`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions};

use super::{limits, server, tree};

pub const COMMAND: &str = "__supervisor";

/// A process that is stuck in the kernel cannot be killed, and is not waited for longer than this.
const KILL_WAIT: Duration = Duration::from_secs(5);

pub fn run(args: &[OsString]) -> io::Result<()> {
    let [
        control,
        parent_death_pipe,
        stack,
        folder,
        server,
        server_args @ ..,
    ] = args
    else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    // SAFETY: duipai opened both descriptors for this process, and nothing else here owns them.
    let (control_fd, mut parent_death_pipe) = unsafe {
        (
            OwnedFd::from_raw_fd(number(control)?),
            File::from_raw_fd(number(parent_death_pipe)?),
        )
    };
    rustix::io::fcntl_setfd(&parent_death_pipe, rustix::io::FdFlags::CLOEXEC)?;
    tree::adopt_orphans();
    limits::set_for_programs(number(stack)?);
    let server = Command::new(server)
        .args(server_args)
        .env(server::CONTROL, control)
        .spawn()?
        .id();
    drop(control_fd);

    let (done, ended) = mpsc::channel();
    let server_done = done.clone();
    std::thread::spawn(move || done.send(parent_death_pipe.read(&mut [0]).is_ok()));
    std::thread::spawn(move || {
        while let Ok(Some((child, _))) = rustix::process::wait(WaitOptions::empty()) {
            if child.as_raw_pid() as u32 == server {
                let _ = server_done.send(false);
            }
        }
    });
    let _ = ended.recv();
    let children = tree::Children::of(std::process::id() as i32);
    kill_all(|| children.list());
    std::fs::remove_dir_all(folder)
}

pub fn number<T: std::str::FromStr>(text: &OsString) -> io::Result<T> {
    text.to_str()
        .and_then(|text| text.parse().ok())
        .ok_or(io::ErrorKind::InvalidInput.into())
}

/// `roots` and everything below them, parents first.
pub fn descendants(mut roots: Vec<i32>) -> Vec<i32> {
    let mut next = 0;
    while let Some(&parent) = roots.get(next) {
        roots.extend(tree::children(parent));
        next += 1;
    }
    roots
}

pub fn kill(id: i32) {
    if let Some(id) = Pid::from_raw(id) {
        // It may have ended by itself since it was listed.
        let _ = rustix::process::kill_process(id, Signal::KILL);
    }
}

/// Kills the trees under `roots` until none is left, since a process can fork while they are being
/// listed.
pub fn kill_all(roots: impl Fn() -> Vec<i32>) {
    let mut living = roots();
    if living.is_empty() {
        return;
    }
    let started = Instant::now();
    while !living.is_empty() && started.elapsed() < KILL_WAIT {
        descendants(living).into_iter().for_each(kill);
        std::thread::sleep(Duration::from_micros(200));
        living = roots();
    }
}
