//! Streams and pipes.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::windows::fs::FileExt;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use crate::exec::os::TICK;

pub fn stream() -> io::Result<File> {
    tempfile::tempfile()
}

/// No other process can open a file that has no name.
pub fn path_to_open(_: &File) -> Option<OsString> {
    None
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub fn write_at_start(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)
}

/// Messages of `LEN` bytes from a pipe. A thread reads them, since a pipe cannot be waited for.
pub struct Replies<const LEN: usize>(Receiver<[u8; LEN]>);

impl<const LEN: usize> Replies<LEN> {
    pub fn new(mut pipe: File) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut message = [0; LEN];
            while pipe.read_exact(&mut message).is_ok() && sender.send(message).is_ok() {}
        });
        Self(receiver)
    }

    /// An error if the pipe has closed.
    pub fn wait_a_tick(&mut self) -> io::Result<Option<[u8; LEN]>> {
        match self.0.recv_timeout(TICK) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}
