//! duipai's end of one slot's supervisor and server.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::fs::Dir;
use rustix::io::FdFlags;

use super::pipes::{is_readable, named_pipe};
use super::server::{self, Reply};
use super::{HOST, path_to_open, signals, supervisor, tree};
use crate::exec::os::{Host, TICK, Usage, cores};
use crate::exec::process::ExecMode;
use crate::exec::request::Request;
use crate::exec::streams::Streams;
use crate::exec::{Launch, Pipes};
use crate::model::Termination;

/// A server that has not said hello by then is taken not to be one.
const HELLO_WAIT: Duration = Duration::from_secs(20);
const PIPES: [&str; 2] = [".duipai-stdin", ".duipai-stdout"];

pub struct Launcher {
    supervisor: Child,
    /// Never written to. The supervisor sees it close.
    parent_death_pipe: Option<PipeWriter>,
    control: UnixStream,
    server: i32,
    mode: ExecMode,
    adopted: tree::Children,
    folder: PathBuf,
    /// The folder, kept open.
    listing: Dir,
    /// The process's own ends of its pipes, held so that they do not close before duipai is ready.
    held: Vec<File>,
}

impl Launcher {
    pub fn open(
        launch: &Launch,
        args: &[OsString],
        mode: ExecMode,
        folder: &Path,
        streams: &Streams,
    ) -> io::Result<Self> {
        let (control, their_control) = UnixStream::pair()?;
        let (their_pipe, parent_death_pipe) = io::pipe()?;
        let inherited = [their_control.as_raw_fd(), their_pipe.as_raw_fd()];
        let listing = Dir::new(File::open(folder)?)?;
        let myself = own_executable()?;
        let mut command = Command::new(&myself);
        command
            .arg(supervisor::COMMAND)
            .args(inherited.map(|fd| fd.to_string()))
            .arg(launch.stack.to_string())
            .arg(folder);
        match mode {
            ExecMode::ForkServer => command.args(&launch.command).args(args),
            ExecMode::Spawn => command
                .arg(&myself)
                .arg(server::COMMAND)
                .args(&launch.command),
        };
        launch.set_environment(&mut command);
        command
            .current_dir(launch.folder.as_deref().unwrap_or(folder))
            .stdin(streams.stdin.try_clone()?)
            .stdout(streams.stdout.try_clone()?)
            .stderr(streams.stderr.try_clone()?);
        let supervisor = spawn(&mut command, inherited)?;
        drop((their_control, their_pipe));
        signals::supervisors().push(supervisor.id() as i32);

        let adopted = tree::Children::of(supervisor.id() as i32);
        let folder = folder.to_owned();
        let mut launcher = Self {
            supervisor,
            parent_death_pipe: Some(parent_death_pipe),
            control,
            server: 0,
            mode,
            adopted,
            folder,
            listing,
            held: Vec::new(),
        };
        launcher.control.set_read_timeout(Some(HELLO_WAIT))?;
        let mut hello = [0; Reply::LEN];
        launcher.control.read_exact(&mut hello)?;
        launcher.server = Reply::from_bytes(hello)
            .server_id()
            .ok_or(io::ErrorKind::InvalidData)?;
        launcher.control.set_read_timeout(Some(TICK))?;
        Ok(launcher)
    }

    pub fn start_process(&mut self, args: &[OsString], seed: u32) -> io::Result<()> {
        self.request(args, seed, None)
    }

    pub fn start_on_pipes(&mut self, args: &[OsString], seed: u32) -> io::Result<Pipes> {
        let paths = PIPES.map(|name| self.folder.join(name));
        let (their_input, input) = named_pipe(&paths[0])?;
        let (output, their_output) = named_pipe(&paths[1])?;
        self.held = vec![their_input, their_output];
        self.request(args, seed, Some(paths))?;
        Ok(Pipes { input, output })
    }

    /// Pipes with no name are quicker, since each write to a named one updates a time on disk.
    pub fn start_on_lasting_pipes(&mut self, args: &[OsString], seed: u32) -> io::Result<Pipes> {
        let ((their_input, input), (output, their_output)) = (io::pipe()?, io::pipe()?);
        let theirs = [OwnedFd::from(their_input), their_output.into()].map(File::from);
        let [Some(stdin), Some(stdout)] = theirs.each_ref().map(path_to_open) else {
            return self.start_on_pipes(args, seed);
        };
        self.held = theirs.into();
        self.request(args, seed, Some([stdin.into(), stdout.into()]))?;
        let [input, output] = [OwnedFd::from(input), output.into()].map(File::from);
        Ok(Pipes { input, output })
    }

    fn request(
        &mut self,
        args: &[OsString],
        seed: u32,
        pipes: Option<[PathBuf; 2]>,
    ) -> io::Result<()> {
        self.control
            .write_all(&Request { seed, pipes, args }.to_bytes())
    }

    /// Of the named ones. It says so by removing the name of its output.
    pub fn has_opened_pipes(&self) -> bool {
        !self.folder.join(PIPES[1]).exists()
    }

    /// Once the process has opened its pipes. They then close when it ends.
    pub fn let_go_of_pipes(&mut self) {
        self.held.clear();
        for name in PIPES {
            // There are none if the pipes have no names.
            let _ = fs::remove_file(self.folder.join(name));
        }
    }

    /// A plain server is left alone, since compilers and virtual machines want every core.
    pub fn move_fork_server(&self, core: Option<usize>) {
        if self.mode == ExecMode::ForkServer {
            cores::move_process(self.server, core);
        }
    }

    /// Whether the process or its server has, without waiting.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        is_readable(&self.control, Duration::ZERO)
    }

    /// `None` if the process is still running after that.
    pub fn wait_a_tick(&mut self) -> io::Result<Option<(Termination, Usage)>> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let mut bytes = [0; Reply::LEN];
        match self.control.read(&mut bytes) {
            Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {
                return Ok(None);
            }
            read => self.control.read_exact(&mut bytes[read?..])?,
        }
        let reply = Reply::from_bytes(bytes);
        if reply.status < 0 {
            return Err(io::Error::from_raw_os_error(-reply.status as i32));
        }
        let usage = Usage {
            time: Duration::from_micros(reply.micros as u64),
            memory: reply.kib as u64 * 1024,
        };
        Ok(Some((
            termination(ExitStatus::from_raw(reply.status as i32)),
            usage,
        )))
    }

    fn processes(&self) -> Vec<i32> {
        supervisor::descendants(self.adopted.list())
            .into_iter()
            .filter(|&id| id != self.server)
            .collect()
    }

    pub fn usage_so_far(&self) -> Usage {
        let add = |sum: Usage, one: Usage| Usage {
            time: sum.time + one.time,
            memory: sum.memory.max(one.memory),
        };
        self.processes()
            .into_iter()
            .filter_map(tree::usage)
            .fold(Usage::default(), add)
    }

    pub fn kill_all(&self) {
        self.processes().into_iter().for_each(supervisor::kill);
    }

    /// True for most cases, and quicker than opening the folder anew.
    pub fn left_no_files(&mut self) -> bool {
        self.listing.rewind();
        self.listing
            .all(|entry| entry.is_ok_and(|entry| [c".", c".."].contains(&entry.file_name())))
    }

    /// Ends whatever the process left running.
    pub fn clean_up(&mut self) {
        supervisor::kill_all(|| {
            self.adopted
                .list()
                .into_iter()
                .filter(|&id| id != self.server)
                .collect()
        });
        self.held.clear();
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        signals::supervisors().retain(|&id| id != self.supervisor.id() as i32);
        self.parent_death_pipe = None;
        let _ = self.supervisor.wait();
    }
}

fn own_executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    if HOST == Host::Linux && !path.exists() {
        // This name still works after the binary on disk has been replaced.
        return Ok("/proc/self/exe".into());
    }
    Ok(path)
}

/// Starts the supervisor, which is to keep the `inherited` descriptors open.
fn spawn(command: &mut Command, inherited: [RawFd; 2]) -> io::Result<Child> {
    let release = cores::releaser();
    // SAFETY: the closure only makes system calls, on descriptors that stay open until `spawn` has
    // returned.
    unsafe {
        command.pre_exec(move || {
            release();
            for fd in inherited {
                rustix::io::fcntl_setfd(BorrowedFd::borrow_raw(fd), FdFlags::empty())?;
            }
            Ok(())
        });
    }
    // In a group of its own, neither Ctrl-C nor a kill of duipai's group reaches it.
    command.process_group(0).spawn()
}

fn termination(status: ExitStatus) -> Termination {
    let Some(number) = status.signal() else {
        return Termination::Exited(status.code().unwrap_or_default());
    };
    let name = match number {
        libc::SIGSEGV => Some("SIGSEGV"),
        libc::SIGABRT => Some("SIGABRT"),
        libc::SIGFPE => Some("SIGFPE"),
        libc::SIGILL => Some("SIGILL"),
        libc::SIGBUS => Some("SIGBUS"),
        libc::SIGTRAP => Some("SIGTRAP"),
        libc::SIGKILL => Some("SIGKILL"),
        libc::SIGTERM => Some("SIGTERM"),
        libc::SIGPIPE => Some("SIGPIPE"),
        _ => None,
    };
    Termination::Signalled { number, name }
}
