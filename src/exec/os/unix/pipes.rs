//! Named pipes, which a process forked from a server can open without inheriting them.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::exec::os::TICK;

/// Both ends of a new one, the reading end first.
pub fn named_pipe(path: &Path) -> io::Result<(File, File)> {
    let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: `name` is a C string that outlives the call.
    if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((
        open_pipe(path, OFlags::RDONLY)?,
        open_pipe(path, OFlags::WRONLY)?,
    ))
}

/// Does not wait for the other end, which may not be open yet, or may have been closed already.
pub fn open_pipe(path: &Path, access: OFlags) -> io::Result<File> {
    let pipe = rustix::fs::open(
        path,
        access | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    rustix::fs::fcntl_setfl(&pipe, OFlags::empty())?;
    Ok(pipe.into())
}

/// Waits that long at most. The end of the stream counts as something to read.
pub fn is_readable(source: &impl AsFd, wait: Duration) -> io::Result<bool> {
    let wait = Timespec::try_from(wait).map_err(io::Error::other)?;
    match rustix::event::poll(&mut [PollFd::new(source, PollFlags::IN)], Some(&wait)) {
        Err(Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Messages of `LEN` bytes from a pipe.
pub struct Replies<const LEN: usize>(File);

impl<const LEN: usize> Replies<LEN> {
    pub fn new(pipe: File) -> Self {
        Self(pipe)
    }

    /// An error if the pipe has closed, or has a shorter message.
    pub fn wait_a_tick(&mut self) -> io::Result<Option<[u8; LEN]>> {
        if !is_readable(&self.0, TICK)? {
            return Ok(None);
        }
        let mut message = [0; LEN];
        if self.0.read(&mut message)? < LEN {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Some(message))
    }
}
