//! Named pipes, which a process forked from a server can open without inheriting them.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{Mode, OFlags};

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
