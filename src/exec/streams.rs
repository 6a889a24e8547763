//! A process's three standard streams.
//!
//! They are files rather than pipes: they cannot deadlock, and a program may `mmap` or `fstat` them
//! as on a judge. A process that inherits them shares the position in each, so moving it here moves
//! it there. One that opens them by name has positions of its own.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};

use tempfile::TempDir;

use super::{HOST, Host, Scratch, os};

/// How much is kept from each end of stderr, and of an output that is over its limit.
const KEPT: u64 = 16 << 10;
/// Any amount of stderr is allowed, so past this it is thrown away as it comes.
const MAX_STDERR: u64 = 4 << 20;
/// An output shorter than this is read without asking for its length.
const SHORT: usize = 2048;

pub struct Streams {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
    /// The start of a stderr that has grown too long to keep whole.
    stderr_head: Vec<u8>,
    /// Holds them, if they are on disk under names.
    _folder: Option<TempDir>,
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
            _folder: None,
        })
    }

    /// With the paths by which another process can open them.
    pub fn named(scratch: &Scratch) -> io::Result<(Self, [OsString; 3])> {
        if HOST == Host::Linux {
            let streams = Self::new()?;
            let paths = [&streams.stdin, &streams.stdout, &streams.stderr].map(os::path_to_open);
            return Ok((streams, paths.map(Option::unwrap_or_default)));
        }
        let folder = scratch.folder()?;
        let paths = ["stdin", "stdout", "stderr"].map(|name| folder.path().join(name));
        let [stdin, stdout, stderr] = paths.each_ref().map(File::create_new);
        let streams = Self {
            stdin: stdin?,
            stdout: stdout?,
            stderr: stderr?,
            stderr_head: Vec::new(),
            _folder: Some(folder),
        };
        Ok((streams, paths.map(OsString::from)))
    }

    /// Makes ready for a run that reads `input`.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.stdout.set_len(0)?;
        // Written over, because emptying it first would free its pages only to ask for them again.
        os::write_at_start(&self.stdin, input)?;
        self.stdin.set_len(input.len() as u64)
    }

    pub fn rewind(&mut self) -> io::Result<()> {
        self.stdin.rewind()?;
        self.stdout.rewind()
    }

    pub fn has_stdin_moved(&mut self) -> io::Result<bool> {
        Ok(self.stdin.stream_position()? > 0)
    }

    pub fn trim_stderr(&mut self) -> io::Result<()> {
        if self.stderr.metadata()?.len() > MAX_STDERR {
            if self.stderr_head.is_empty() {
                self.stderr_head = read_at(&self.stderr, 0, KEPT)?;
            }
            self.clear_stderr()?;
        }
        Ok(())
    }

    /// Leaves it empty.
    pub fn take_stderr(&mut self) -> io::Result<Vec<u8>> {
        let len = self.stderr.seek(SeekFrom::End(0))?;
        let mut kept = std::mem::take(&mut self.stderr_head);
        if kept.is_empty() && len <= 2 * KEPT {
            kept = read_at(&self.stderr, 0, len)?;
        } else {
            if kept.is_empty() {
                kept = read_at(&self.stderr, 0, KEPT)?;
            }
            kept.extend(b"\n[...]\n");
            kept.extend(read_at(
                &self.stderr,
                len.saturating_sub(KEPT),
                len.min(KEPT),
            )?);
        }
        if len > 0 {
            self.clear_stderr()?;
        }
        Ok(kept)
    }

    fn clear_stderr(&mut self) -> io::Result<()> {
        self.stderr.set_len(0)?;
        self.stderr.rewind()
    }
}

pub fn read_written(file: &File, limit: u64) -> io::Result<Written> {
    let mut start = [0; SHORT];
    let got = os::read_at(file, &mut start, 0)?;
    if got < SHORT {
        return Ok(Written {
            bytes: start[..got].to_vec(),
            is_over_limit: got as u64 > limit,
        });
    }
    let len = file.metadata()?.len();
    let is_over_limit = len > limit;
    let bytes = read_at(file, 0, if is_over_limit { len.min(KEPT) } else { len })?;
    Ok(Written {
        bytes,
        is_over_limit,
    })
}

fn read_at(mut file: &File, offset: u64, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len as usize];
    if len > 0 {
        file.seek(SeekFrom::Start(offset))?;
        io::Read::read_exact(&mut file, &mut bytes)?;
    }
    Ok(bytes)
}
