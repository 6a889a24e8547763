//! A place where a program runs one call at a time: a private folder, three streams, and the watch
//! on its limits.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::os::{self, Usage};
use super::runner::{Runner, Traces};
use super::streams::{Streams, Written, read_written};
use super::{Call, HOST, Host, Launch, Scratch};
use crate::model::{Limits, Outcome, Result, Termination, interrupt, msg};
use crate::text;

/// A program that has used the CPU within this time is not asleep, only kept waiting by a busy
/// machine.
const RECENTLY: Duration = Duration::from_millis(500);
/// Such a program gets this many wall limits, so that its CPU limit can decide.
const WALL_LIMITS_WHEN_BUSY: u32 = 4;
/// A longer gap between two looks at a program means that duipai itself was suspended.
const LONGEST_TICK: Duration = Duration::from_millis(250);

static OPEN_SLOTS: AtomicUsize = AtomicUsize::new(0);

pub struct WorkerSlot<R> {
    /// The machine's limit on the stack, if that is below what the program is promised.
    short_stack: Option<u64>,
    /// The one that its runner keeps to.
    core: Option<usize>,
    // Dropped first: the processes end before their folder goes.
    runner: R,
    streams: Streams,
    folder: TempDir,
}

impl<R: Runner> WorkerSlot<R> {
    /// `runner` is given the slot's folder.
    pub fn open(
        launch: &Launch,
        streams: Streams,
        scratch: &Scratch,
        runner: impl FnOnce(&Path, &Streams) -> io::Result<R>,
    ) -> io::Result<Box<Self>> {
        // The first call raises the limit on open files.
        os::max_slots();
        let folder = scratch.folder()?;
        let runner = runner(folder.path(), &streams)?;
        OPEN_SLOTS.fetch_add(1, Ordering::Relaxed);
        Ok(Box::new(Self {
            short_stack: os::max_stack().filter(|&most| most < launch.stack),
            core: None,
            runner,
            streams,
            folder,
        }))
    }

    /// Keeping one for each program and worker is faster, for as long as descriptors last.
    pub fn may_stay_open(&self) -> bool {
        OPEN_SLOTS.load(Ordering::Relaxed) <= os::max_slots()
    }

    pub fn core(&self) -> Option<usize> {
        self.core
    }

    pub fn runner(&self) -> &R {
        &self.runner
    }

    /// For a runner that starts a process which is to outlast the call.
    pub fn replace_process(&mut self, start: impl Fn(&mut R) -> io::Result<()>) -> io::Result<()> {
        self.core = None;
        start(&mut self.runner)?;
        // What it says as it starts is not the program's.
        self.streams.take_stderr().map(drop)
    }

    pub fn run(&mut self, call: &Call) -> Result<Outcome> {
        if self.core != os::current_core() {
            self.core = os::current_core();
            self.runner.move_to(self.core);
        }
        self.streams.reset(call.stdin)?;
        self.lay_out_files(call)?;
        let pipes = self.runner.start(call, &mut self.streams)?;
        if let (Some(dialogue), Some(pipes)) = (call.dialogue, pipes) {
            (dialogue.on_start)(pipes);
        }
        let (mut termination, usage) = self.watch(call)?;
        if let Some(dialogue) = call.dialogue {
            (dialogue.on_end)(termination);
        }
        let Traces {
            read_stdin,
            left_files,
        } = self.runner.finish(call, &mut self.streams)?;
        self.check_machine(termination, usage, left_files)?;

        let output = read_written(&self.streams.stdout, call.limits.output)?;
        let mut files = Vec::new();
        if left_files {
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
            output_is_a_guess: false,
            stderr: self.streams.take_stderr()?,
            read_stdin,
            files: files
                .into_iter()
                .map(|(name, file)| (name, file.bytes))
                .collect(),
            time: usage.time,
            memory: usage.memory,
            was_warm: false,
            oracle: "",
        })
    }

    /// An error if the machine, and not the program, may have decided how the run went.
    fn check_machine(
        &self,
        termination: Termination,
        usage: Usage,
        left_files: bool,
    ) -> Result<()> {
        // Only on Linux are the streams in memory.
        let used_the_disk = left_files || HOST != Host::Linux;
        if used_the_disk && os::disk_is_full(self.folder.path()) {
            return Err(msg!("machine.disk_full", folder = std::env::temp_dir()).into());
        }
        if let (Some(stack), Termination::Signalled { name, .. }) = (self.short_stack, termination)
            && name == Some("SIGSEGV")
            && usage.memory >= stack
        {
            return Err(msg!("machine.stack_ran_out", hard = text::size(stack)).into());
        }
        Ok(())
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
        let mut last_look = Instant::now();
        let (mut waited, mut last_busy) = (Duration::ZERO, Duration::ZERO);
        let mut peak = Usage::default();
        let mut stopped = None;
        loop {
            if let Some((termination, usage)) = self.runner.wait()? {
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
            waited += last_look.elapsed().min(LONGEST_TICK);
            last_look = Instant::now();
            let usage = self.runner.usage();
            if usage.time > peak.time {
                last_busy = waited;
            }
            peak = peak.max(usage);
            self.streams.trim_stderr()?;
            if let Some(dialogue) = call.dialogue {
                (dialogue.was_busy).fetch_or(last_busy == waited, Ordering::Relaxed);
                self.runner.release_pipes();
            }
            if stopped.is_none() {
                let wall_limits = if waited - last_busy < RECENTLY {
                    WALL_LIMITS_WHEN_BUSY
                } else {
                    1
                };
                let has_stalled = waited > call.limits.wall() * wall_limits;
                stopped = self.reason_to_stop(call, peak, has_stalled)?;
            }
            if stopped.is_some() {
                self.runner.kill();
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

impl<R> Drop for WorkerSlot<R> {
    fn drop(&mut self) {
        OPEN_SLOTS.fetch_sub(1, Ordering::Relaxed);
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
            files.push((name, read_written(&File::open(&path)?, call.limits.output)?));
        }
        fs::remove_file(&path)?;
    }
    Ok(())
}

fn is_as_given(name: &str, path: &Path, call: &Call) -> bool {
    let given = call.files.iter().find(|(given, _)| *given == name);
    given.is_some_and(|(_, content)| fs::read(path).is_ok_and(|now| now == *content))
}
