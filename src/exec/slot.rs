//! A place where a program runs one call at a time: a private folder, three streams, and the watch
//! on its limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::os::{self, Launcher, Usage};
use super::process::ExecMode;
use super::streams::{Streams, Written, read_written};
use super::{Call, Launch, Scratch};
use crate::model::{Limits, Outcome, Result, Termination, interrupt};

/// A program that has used the CPU within this time is not asleep, only kept waiting by a busy
/// machine.
const RECENTLY: Duration = Duration::from_millis(500);
/// Such a program gets this many wall limits, so that its CPU limit can decide.
const WALL_LIMITS_WHEN_BUSY: u32 = 4;

pub struct WorkerSlot {
    /// The core of the worker that opened it.
    core: Option<usize>,
    // Dropped first: the processes end before their folder goes.
    launcher: Launcher,
    streams: Streams,
    folder: TempDir,
}

impl WorkerSlot {
    pub fn open(
        launch: &Launch,
        args: &[OsString],
        mode: ExecMode,
        scratch: &Scratch,
    ) -> io::Result<Self> {
        let streams = Streams::new()?;
        let folder = scratch.folder()?;
        let launcher = Launcher::open(launch, args, mode, folder.path(), &streams)?;
        Ok(Self {
            core: os::current_core(),
            launcher,
            streams,
            folder,
        })
    }

    pub fn is_on_this_core(&self) -> bool {
        self.core == os::current_core()
    }

    pub fn run(&mut self, call: &Call) -> Result<Outcome> {
        self.streams.reset(call.stdin)?;
        self.lay_out_files(call)?;
        let pipes = self
            .launcher
            .start(call.args, call.seed, call.dialogue.is_some())?;
        if let (Some(dialogue), Some(pipes)) = (call.dialogue, pipes) {
            (dialogue.on_start)(pipes);
        }
        let (mut termination, usage) = self.watch(call)?;
        if let Some(dialogue) = call.dialogue {
            (dialogue.on_end)(termination);
        }
        self.launcher.clean_up();

        let output = read_written(&mut self.streams.stdout, call.limits.output)?;
        let mut files = Vec::new();
        if !self.launcher.left_no_files() {
            take_files(self.folder.path(), "", call, &mut files)?;
            files.sort_by(|(a, _), (b, _)| a.cmp(b));
        }
        let wrote_too_much =
            output.is_over_limit || files.iter().any(|(_, file)| file.is_over_limit);
        if wrote_too_much
            && matches!(
                termination,
                Termination::Exited(_) | Termination::Signalled { .. }
            )
        {
            termination = Termination::OverOutput;
        }
        Ok(Outcome {
            termination,
            output: output.bytes.into(),
            stderr: self.streams.take_stderr()?,
            files: files
                .into_iter()
                .map(|(name, file)| (name, file.bytes))
                .collect(),
            time: usage.time,
            memory: usage.memory,
            oracle: "",
        })
    }

    fn lay_out_files(&self, call: &Call) -> io::Result<()> {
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

    /// Limits are watched rather than left to the kernel, whose address space limit breaks Java, Go
    /// and ASan, and whose CPU limit counts whole seconds.
    fn watch(&mut self, call: &Call) -> Result<(Termination, Usage)> {
        let started = Instant::now();
        let mut last_busy = started;
        let mut peak = Usage::default();
        let mut stopped = None;
        loop {
            if let Some((termination, usage)) = self.launcher.wait()? {
                // A signal meant for duipai may have reached the program too, and that is no crash
                // of its own.
                if !termination.is_clean() {
                    interrupt::check()?;
                }
                peak = peak.max(usage);
                let overrun = stopped.or(overrun(peak, &call.limits));
                return Ok((overrun.unwrap_or(termination), peak));
            }
            interrupt::check()?;
            let usage = self.launcher.usage();
            if usage.time > peak.time {
                last_busy = Instant::now();
            }
            peak = peak.max(usage);
            self.streams.trim_stderr()?;
            if stopped.is_none() {
                let wall_limits = if last_busy.elapsed() < RECENTLY {
                    WALL_LIMITS_WHEN_BUSY
                } else {
                    1
                };
                let has_stalled = started.elapsed() > call.limits.wall() * wall_limits;
                stopped = self.reason_to_stop(call, peak, has_stalled)?;
            }
            if stopped.is_some() {
                self.launcher.kill();
            }
        }
    }

    fn reason_to_stop(
        &self,
        call: &Call,
        peak: Usage,
        has_stalled: bool,
    ) -> io::Result<Option<Termination>> {
        let is_dismissed = call
            .dialogue
            .is_some_and(|dialogue| dialogue.dismissed.load(Ordering::Relaxed));
        Ok(match overrun(peak, &call.limits) {
            None if self.largest_output()? > call.limits.output => Some(Termination::OverOutput),
            None if is_dismissed => Some(Termination::Dismissed),
            None if has_stalled => Some(Termination::Stalled),
            overrun => overrun,
        })
    }

    fn largest_output(&self) -> io::Result<u64> {
        let mut largest = self.streams.stdout.metadata()?.len();
        for entry in fs::read_dir(self.folder.path())?.flatten() {
            // The program may have removed it since it was listed.
            if let Ok(about) = fs::metadata(entry.path()) {
                largest = largest.max(about.len());
            }
        }
        Ok(largest)
    }
}

fn overrun(usage: Usage, limits: &Limits) -> Option<Termination> {
    if usage.memory > limits.memory {
        Some(Termination::OverMemory)
    } else if usage.time > limits.time {
        Some(Termination::OverTime)
    } else {
        None
    }
}

/// Empties `folder`, so that no call sees another's files, and keeps those that the program wrote.
fn take_files(
    folder: &Path,
    prefix: &str,
    call: &Call,
    files: &mut Vec<(String, Written)>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type()?);
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if kind.is_dir() {
            take_files(&path, &format!("{name}/"), call, files)?;
            fs::remove_dir(&path)?;
            continue;
        }
        if kind.is_file() && !is_as_given(&name, &path, call) {
            files.push((
                name,
                read_written(&mut File::open(&path)?, call.limits.output)?,
            ));
        }
        fs::remove_file(&path)?;
    }
    Ok(())
}

fn is_as_given(name: &str, path: &Path, call: &Call) -> bool {
    let given = call.files.iter().find(|(given, _)| *given == name);
    given.is_some_and(|(_, content)| fs::read(path).is_ok_and(|now| now == *content))
}
