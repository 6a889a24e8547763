//! A place where a program runs one case at a time: a private folder, three streams, and the watch on its limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::os::{self, Launcher};
use super::{Call, Launch, Usage};
use crate::exec::Scratch;
use crate::model::{Limits, Outcome, Result, Start, Termination, interrupt};

/// How often a running process is looked at. Limits are watched rather than left to the kernel, whose address
/// space limit breaks Java, Go and ASan, and whose CPU limit counts whole seconds.
pub const TICK: Duration = Duration::from_millis(10);
/// How much is kept from each end of stderr, and of an output that is over its limit.
const KEPT: u64 = 16 << 10;

/// The far ends of a process's standard input and output.
pub struct Pipes {
    pub input: File,
    pub output: File,
}

pub struct Talk<'a> {
    pub connect: &'a dyn Fn(Pipes),
    pub ended: &'a dyn Fn(Termination),
    pub dismissed: &'a AtomicBool,
}

/// Files rather than pipes: they cannot deadlock, and a program may `mmap` or `fstat` them as on a judge.
pub struct Streams {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
}

pub struct Slot {
    start: Start,
    /// The core that its server keeps to.
    core: Option<usize>,
    // Dropped first: the processes end before their folder goes.
    launcher: Launcher,
    streams: Streams,
    /// The start of a stderr that has grown too long to keep whole.
    stderr_head: Vec<u8>,
    folder: TempDir,
}

impl Slot {
    pub fn open(
        launch: &Launch,
        args: &[OsString],
        start: Start,
        scratch: &Scratch,
    ) -> io::Result<Self> {
        let streams = Streams {
            stdin: os::stream()?,
            stdout: os::stream()?,
            stderr: os::stream()?,
        };
        let folder = scratch.folder()?;
        let launcher = Launcher::open(launch, args, start, folder.path(), &streams)?;
        Ok(Self {
            start,
            core: os::current_core(),
            launcher,
            streams,
            stderr_head: Vec::new(),
            folder,
        })
    }

    pub fn suits(&self, start: Start) -> bool {
        self.start == start && (start == Start::Plain || self.core == os::current_core())
    }

    pub fn run(&mut self, call: &Call, talk: Option<Talk>) -> Result<Outcome> {
        self.lay_out(call)?;
        let pipes = self.launcher.start(call.args, call.seed, talk.is_some())?;
        if let Some((talk, pipes)) = talk.as_ref().zip(pipes) {
            (talk.connect)(pipes);
        }
        let (mut termination, usage) =
            self.watch(&call.limits, talk.as_ref().map(|talk| talk.dismissed))?;
        talk.inspect(|talk| (talk.ended)(termination));
        self.launcher.clean_up();

        let mut files = Vec::new();
        let mut largest = 0;
        let mut read_output = |file: &mut File| {
            let len = file.metadata()?.len();
            largest = largest.max(len);
            read_at(file, 0, if len > call.limits.output { KEPT } else { len })
        };
        let output = read_output(&mut self.streams.stdout)?;
        let mut collect = |name, path: &Path| {
            let given = call
                .files
                .iter()
                .find(|(given, _)| *given == name)
                .map(|(_, content)| *content);
            let unchanged = |content| fs::read(path).is_ok_and(|now| now == content);
            if !given.is_some_and(unchanged) {
                files.push((name, read_output(&mut File::open(path)?)?));
            }
            Ok(())
        };
        if !self.launcher.left_no_files() {
            empty_folder(self.folder.path(), "", &mut collect)?;
        }
        files.sort();
        if largest > call.limits.output
            && matches!(
                termination,
                Termination::Exited(_) | Termination::Signalled(_)
            )
        {
            termination = Termination::OverOutput;
        }
        Ok(Outcome {
            termination,
            output,
            stderr: self.take_stderr()?,
            files,
            time: usage.time,
            memory: usage.memory,
            oracle: "",
        })
    }

    fn lay_out(&mut self, call: &Call) -> io::Result<()> {
        let Streams {
            stdin,
            stdout,
            stderr,
        } = &mut self.streams;
        clear(stdout)?;
        // Written over, because emptying it first would free its pages only to ask for them again.
        if stdin.seek(SeekFrom::End(0))? > 0 || !call.stdin.is_empty() {
            stdin.rewind()?;
            stdin.write_all(call.stdin)?;
            stdin.set_len(call.stdin.len() as u64)?;
            stdin.rewind()?;
        }
        if stderr.seek(SeekFrom::End(0))? > 0 {
            clear(stderr)?;
        }
        for (name, content) in call.files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.folder.path().join(folder))?;
            }
            if !name.ends_with('/') {
                fs::write(self.folder.path().join(name), content)?;
            }
        }
        Ok(())
    }

    fn watch(
        &mut self,
        limits: &Limits,
        dismissed: Option<&AtomicBool>,
    ) -> Result<(Termination, Usage)> {
        let started = Instant::now();
        let over = |usage: Usage| match usage {
            _ if usage.memory > limits.memory => Some(Termination::OverMemory),
            _ if usage.time > limits.time => Some(Termination::OverTime),
            _ => None,
        };
        let mut peak = Usage::default();
        let mut stopped = None;
        let mut last_busy = started;
        loop {
            if let Some((termination, usage)) = self.launcher.wait()? {
                // A signal meant for duipai may have reached the program too, and that is no crash of its own.
                if !termination.is_clean() {
                    interrupt::check()?;
                }
                peak = peak.max(usage);
                return Ok((stopped.or(over(peak)).unwrap_or(termination), peak));
            }
            interrupt::check()?;
            let usage = self.launcher.usage();
            if usage.time > peak.time {
                last_busy = Instant::now();
            }
            peak = peak.max(usage);
            // A program that is only kept waiting by a busy machine is left to its CPU limit.
            let patience = if last_busy.elapsed() < 50 * TICK {
                4
            } else {
                1
            };
            self.trim_stderr()?;
            stopped = match stopped.or(over(peak)) {
                None if self.largest_output()? > limits.output => Some(Termination::OverOutput),
                None if dismissed.is_some_and(|flag| flag.load(Ordering::Relaxed)) => {
                    Some(Termination::Dismissed)
                }
                None if started.elapsed() > limits.wall() * patience => Some(Termination::Stalled),
                known => known,
            };
            if stopped.is_some() {
                self.launcher.kill();
            }
        }
    }

    fn largest_output(&self) -> io::Result<u64> {
        let files = fs::read_dir(self.folder.path())?
            .flatten()
            .filter_map(|entry| fs::metadata(entry.path()).ok());
        Ok(files
            .map(|about| about.len())
            .fold(self.streams.stdout.metadata()?.len(), u64::max))
    }

    /// Any amount of stderr is allowed, so it is thrown away as it comes.
    fn trim_stderr(&mut self) -> io::Result<()> {
        if self.streams.stderr.metadata()?.len() > 256 * KEPT {
            if self.stderr_head.is_empty() {
                self.stderr_head = read_at(&mut self.streams.stderr, 0, KEPT)?;
            }
            clear(&mut self.streams.stderr)?;
        }
        Ok(())
    }

    fn take_stderr(&mut self) -> io::Result<Vec<u8>> {
        let stderr = &mut self.streams.stderr;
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

/// The process shares the position in each stream, so moving it here moves it there.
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

/// Removes everything, so that no case sees another's files, and shows each regular file to `visit` first.
fn empty_folder(
    folder: &Path,
    prefix: &str,
    visit: &mut dyn FnMut(String, &Path) -> io::Result<()>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if kind.is_dir() {
            empty_folder(&path, &format!("{name}/"), visit)?;
            fs::remove_dir(&path)?;
        } else {
            if kind.is_file() {
                visit(name, &path)?;
            }
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}
