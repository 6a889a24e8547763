//! A process's three standard streams.
//!
//! They are files rather than pipes: they cannot deadlock, and a program may `mmap` or `fstat` them
//! as on a judge. The process shares the position in each, so moving it here moves it there.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::os;

/// How much is kept from each end of stderr, and of an output that is over its limit.
const KEPT: u64 = 16 << 10;
/// Any amount of stderr is allowed, so past this it is thrown away as it comes.
const MAX_STDERR: u64 = 4 << 20;

pub struct Streams {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
    /// The start of a stderr that has grown too long to keep whole.
    stderr_head: Vec<u8>,
}

/// What a program wrote to a stream or a file.
pub struct Written {
    /// Only the start, if it is over the limit.
    pub bytes: Vec<u8>,
    pub is_over_limit: bool,
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            stdin: os::stream()?,
            stdout: os::stream()?,
            stderr: os::stream()?,
            stderr_head: Vec::new(),
        })
    }

    /// Makes ready for a run that reads `input`.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        clear(&mut self.stdout)?;
        // Written over, because emptying it first would free its pages only to ask for them again.
        if self.stdin.seek(SeekFrom::End(0))? > 0 || !input.is_empty() {
            self.stdin.rewind()?;
            self.stdin.write_all(input)?;
            self.stdin.set_len(input.len() as u64)?;
            self.stdin.rewind()?;
        }
        if self.stderr.seek(SeekFrom::End(0))? > 0 {
            clear(&mut self.stderr)?;
        }
        Ok(())
    }

    pub fn trim_stderr(&mut self) -> io::Result<()> {
        if self.stderr.metadata()?.len() > MAX_STDERR {
            if self.stderr_head.is_empty() {
                self.stderr_head = read_at(&mut self.stderr, 0, KEPT)?;
            }
            clear(&mut self.stderr)?;
        }
        Ok(())
    }

    pub fn take_stderr(&mut self) -> io::Result<Vec<u8>> {
        let stderr = &mut self.stderr;
        let len = stderr.metadata()?.len();
        let mut kept = std::mem::take(&mut self.stderr_head);
        if kept.is_empty() {
            if len <= 2 * KEPT {
                return read_at(stderr, 0, len);
            }
            kept = read_at(stderr, 0, KEPT)?;
        }
        kept.extend(b"\n[...]\n");
        kept.extend(read_at(stderr, len.saturating_sub(KEPT), len.min(KEPT))?);
        Ok(kept)
    }
}

pub fn read_written(file: &mut File, limit: u64) -> io::Result<Written> {
    let len = file.metadata()?.len();
    let is_over_limit = len > limit;
    let bytes = read_at(file, 0, if is_over_limit { len.min(KEPT) } else { len })?;
    Ok(Written {
        bytes,
        is_over_limit,
    })
}

fn clear(stream: &mut File) -> io::Result<()> {
    stream.set_len(0)?;
    stream.rewind()
}

fn read_at(file: &mut File, offset: u64, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len as usize];
    if len > 0 {
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(bytes)
}
