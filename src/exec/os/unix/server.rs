//! The protocol of a fork server, and the plain server, which follows each fork with an exec.
//!
//! The fork servers in `shims/` speak the same protocol on the socket named by `DUIPAI_SERVER`:
//!
//! - The server starts with a reply of `HELLO`, its process id and 0.
//! - It is sent a [`Request`] for each call.
//! - A reply is three native `i64`s: the wait status or a negated `errno`, CPU microseconds, and
//!   peak KiB.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::OFlags;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::pipes::open_pipe;
use super::{HOST, Host, supervisor};
use crate::exec::request::Request;

pub const COMMAND: &str = "__server";
pub const CONTROL: &str = "DUIPAI_SERVER";
/// "duipai", and the version of the protocol.
const HELLO: i64 = 0x6475_6970_6169_0001;

/// The strings of the next request.
fn receive(control: &mut UnixStream) -> io::Result<Vec<OsString>> {
    let mut len = [0; 4];
    control.read_exact(&mut len)?;
    let mut bytes = vec![0; u32::from_ne_bytes(len) as usize];
    control.read_exact(&mut bytes)?;
    bytes.pop();
    let strings = bytes.split(|&byte| byte == 0);
    Ok(strings.map(|it| OsString::from_vec(it.to_vec())).collect())
}

fn parse(strings: &[OsString]) -> io::Result<Request<'_>> {
    let [seed, input, output, args @ ..] = strings else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    Ok(Request {
        seed: supervisor::number(seed)?,
        pipes: (!input.is_empty()).then(|| [input.into(), output.into()]),
        args,
    })
}

#[derive(Default)]
pub struct Reply {
    pub status: i64,
    pub micros: i64,
    pub kib: i64,
}

impl Reply {
    pub const LEN: usize = 24;

    pub fn from_bytes(bytes: [u8; Self::LEN]) -> Self {
        let word = |at: usize| i64::from_ne_bytes(bytes.as_chunks().0[at]);
        Self {
            status: word(0),
            micros: word(1),
            kib: word(2),
        }
    }

    /// The server's process id, if this is its hello.
    pub fn server_id(&self) -> Option<i32> {
        (self.status == HELLO).then_some(self.micros as i32)
    }

    fn send(&self, control: &mut UnixStream) -> io::Result<()> {
        control.write_all(
            [self.status, self.micros, self.kib]
                .map(i64::to_ne_bytes)
                .as_flattened(),
        )
    }
}

pub fn run(command: &[OsString]) -> io::Result<()> {
    let [program, first_args @ ..] = command else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let control = supervisor::number(&std::env::var_os(CONTROL).unwrap_or_default())?;
    // SAFETY: the supervisor passed this descriptor on for this process alone.
    let mut control = unsafe { UnixStream::from_raw_fd(control) };
    rustix::io::fcntl_setfd(&control, rustix::io::FdFlags::CLOEXEC)?;
    Reply {
        status: HELLO,
        micros: std::process::id().into(),
        kib: 0,
    }
    .send(&mut control)?;
    loop {
        let strings = receive(&mut control)?;
        let request = parse(&strings)?;
        let mut command = Command::new(program);
        command
            .args(first_args)
            .args(request.args)
            .env_remove(CONTROL)
            .env("DUIPAI_SEED", request.seed.to_string());
        let failed = |error: io::Error| Reply {
            status: -i64::from(error.raw_os_error().unwrap_or(libc::EIO)),
            ..Reply::default()
        };
        serve(command, request)
            .unwrap_or_else(failed)
            .send(&mut control)?;
    }
}

fn serve(mut command: Command, request: Request) -> io::Result<Reply> {
    if let Some([input, output]) = request.pipes {
        command
            .stdin(open_pipe(&input, OFlags::RDONLY)?)
            .stdout(open_pipe(&output, OFlags::WRONLY)?);
        // One with no name has none to remove.
        let _ = std::fs::remove_file(output);
    }
    let child = Pid::from_child(&command.process_group(0).spawn()?);
    // It holds the child's pipes open.
    drop(command);
    // Until it is reaped its id cannot be reused, so the group that is killed here is certainly its
    // own.
    rustix::process::waitid(
        WaitId::Pid(child),
        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
    )?;
    let _ = rustix::process::kill_process_group(child, Signal::KILL);
    let mut status = 0;
    // SAFETY: `rusage` is plain data for which zero is valid, and both pointers are to locals that
    // outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(child.as_raw_pid(), &raw mut status, 0, &raw mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let micros = [usage.ru_utime, usage.ru_stime]
        .map(|time| time.tv_sec as i128 * 1_000_000 + time.tv_usec as i128);
    let kib = usage.ru_maxrss as i128 / if HOST == Host::Mac { 1024 } else { 1 };
    Ok(Reply {
        status: status.into(),
        micros: (micros[0] + micros[1]) as i64,
        kib: kib as i64,
    })
}
