//! On Unix each slot has two long-lived processes:
//!
//! ```text
//! duipai ── supervisor ── server ── the program, once a case
//! ```
//!
//! The supervisor adopts orphans, and kills everything below it when duipai goes, however it goes. The server forks.
//! Both are small, so a program's peak memory is its own and not inherited from duipai.
#![allow(unsafe_code)]

mod server;
mod supervisor;
#[cfg_attr(target_os = "linux", path = "tree_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "tree_mac.rs")]
mod tree;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Once;
use std::time::Duration;

use rustix::fs::{Dir, Mode, OFlags};
use rustix::process::{Resource, Rlimit};

use self::server::{Reply, Request};
use super::cores;
use crate::exec::slot::{Pipes, Streams, TICK};
use crate::exec::{Host, Launch, Usage};
use crate::model::{Start, Termination};

pub const HOST: Host = if cfg!(target_os = "linux") {
    Host::Linux
} else {
    Host::Mac
};
/// A server that has not said hello by then is taken not to be one.
const HELLO_WAIT: Duration = Duration::from_secs(20);

/// Acts as a supervisor or a plain server if `args` ask for one.
pub fn run_helper(args: &[OsString]) -> Option<ExitCode> {
    let result = match args.get(1)?.to_str()? {
        supervisor::COMMAND => supervisor::run(&args[2..]),
        server::COMMAND => server::run(&args[2..]),
        _ => return None,
    };
    Some(if result.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

pub fn signal_name(signal: i32) -> String {
    let names = [
        (libc::SIGSEGV, "SIGSEGV"),
        (libc::SIGABRT, "SIGABRT"),
        (libc::SIGFPE, "SIGFPE"),
        (libc::SIGILL, "SIGILL"),
        (libc::SIGBUS, "SIGBUS"),
        (libc::SIGTRAP, "SIGTRAP"),
        (libc::SIGKILL, "SIGKILL"),
        (libc::SIGTERM, "SIGTERM"),
        (libc::SIGPIPE, "SIGPIPE"),
    ];
    names
        .iter()
        .find(|&&(known, _)| known == signal)
        .map_or_else(|| signal.to_string(), |(_, name)| (*name).to_owned())
}

/// Starts low-priority work that may outlive duipai, out of the reach of the terminal's Ctrl-C.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    let release = cores::releaser();
    // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            release();
            Ok(rustix::process::nice(19).map(drop)?)
        })
    };
    command
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

#[cfg(target_os = "linux")]
pub fn stream() -> io::Result<File> {
    let in_memory = rustix::fs::memfd_create("duipai", rustix::fs::MemfdFlags::CLOEXEC);
    in_memory.map(File::from).or_else(|_| tempfile::tempfile())
}

#[cfg(not(target_os = "linux"))]
pub fn stream() -> io::Result<File> {
    tempfile::tempfile()
}

/// Raises a soft limit to `wanted`, or as near as the hard limit allows.
fn set_soft_limit(resource: Resource, wanted: u64) {
    let maximum = rustix::process::getrlimit(resource).maximum;
    // A refusal leaves the inherited limit, which is the next best thing.
    let _ = rustix::process::setrlimit(
        resource,
        Rlimit {
            current: Some(wanted.min(maximum.unwrap_or(u64::MAX))),
            maximum,
        },
    );
}

pub struct Launcher {
    supervisor: Child,
    /// Never written to. The supervisor sees it close.
    parent_death_pipe: Option<PipeWriter>,
    control: UnixStream,
    server: i32,
    adopted: tree::Children,
    folder: PathBuf,
    /// The folder, kept open.
    listing: Dir,
    /// The process's own ends of its pipes, held so that they close only in `clean_up`.
    held: Vec<File>,
}

impl Launcher {
    pub fn open(
        launch: &Launch,
        args: &[OsString],
        start: Start,
        folder: &Path,
        streams: &Streams,
    ) -> io::Result<Self> {
        static MANY_FILES: Once = Once::new();
        MANY_FILES.call_once(|| {
            set_soft_limit(
                Resource::Nofile,
                if HOST == Host::Linux { 65_536 } else { 10_240 },
            )
        });

        let (control, their_control) = UnixStream::pair()?;
        let (their_parent_death_pipe, parent_death_pipe) = io::pipe()?;
        let inherited = [
            their_control.as_raw_fd(),
            their_parent_death_pipe.as_raw_fd(),
        ];
        let listing = Dir::new(File::open(folder)?)?;
        let myself = std::env::current_exe()?;
        // This name still works after the binary on disk has been replaced.
        let myself = if HOST == Host::Linux && !myself.exists() {
            "/proc/self/exe".into()
        } else {
            myself
        };
        let mut command = Command::new(&myself);
        command
            .arg(supervisor::COMMAND)
            .args(inherited.map(|fd| fd.to_string()))
            .arg(launch.stack.to_string())
            .arg(folder);
        match launch.server.as_ref().filter(|_| start == Start::Warm) {
            Some(server) => command.args(server).args(args),
            None => command
                .arg(&myself)
                .arg(server::COMMAND)
                .args(&launch.command),
        };
        command
            .envs(launch.environment.iter().cloned())
            .current_dir(launch.folder.as_deref().unwrap_or(folder));
        command
            .stdin(streams.stdin.try_clone()?)
            .stdout(streams.stdout.try_clone()?)
            .stderr(streams.stderr.try_clone()?);
        // Compilers and virtual machines want every core.
        let release = (start == Start::Plain || cores::current().is_none()).then(cores::releaser);
        // SAFETY: the closure only makes system calls, on descriptors that stay open until `spawn` has returned.
        unsafe {
            command.pre_exec(move || {
                release.iter().for_each(|release| release());
                let inherit = |&fd| {
                    rustix::io::fcntl_setfd(
                        BorrowedFd::borrow_raw(fd),
                        rustix::io::FdFlags::empty(),
                    )
                };
                Ok(inherited.iter().try_for_each(inherit)?)
            });
        }
        // In a group of its own, neither Ctrl-C nor a kill of duipai's group reaches it.
        let supervisor = command.process_group(0).spawn()?;
        drop((their_control, their_parent_death_pipe));

        let adopted = tree::Children::of(supervisor.id() as i32);
        let folder = folder.to_owned();
        let mut launcher = Self {
            supervisor,
            parent_death_pipe: Some(parent_death_pipe),
            control,
            server: 0,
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

    pub fn start(
        &mut self,
        args: &[OsString],
        seed: u32,
        piped: bool,
    ) -> io::Result<Option<Pipes>> {
        let mut request = Request {
            seed,
            args: args.to_vec(),
            pipes: None,
        };
        let mut pipes = None;
        if piped {
            let paths = [".duipai-stdin", ".duipai-stdout"].map(|name| self.folder.join(name));
            let [(their_input, input), (output, their_output)] =
                [named_pipe(&paths[0])?, named_pipe(&paths[1])?];
            self.held = vec![their_input, their_output];
            request.pipes = Some(paths);
            pipes = Some(Pipes { input, output });
        }
        self.control.write_all(&request.to_bytes())?;
        Ok(pipes)
    }

    /// Waits one tick for the process to end.
    pub fn wait(&mut self) -> io::Result<Option<(Termination, Usage)>> {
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
        let status = ExitStatus::from_raw(reply.status as i32);
        let end = status.signal().map_or(
            Termination::Exited(status.code().unwrap_or_default()),
            Termination::Signalled,
        );
        Ok(Some((
            end,
            Usage {
                time: Duration::from_micros(reply.micros as u64),
                memory: reply.kib as u64 * 1024,
            },
        )))
    }

    fn processes(&self) -> Vec<i32> {
        supervisor::descendants(self.adopted.list())
            .into_iter()
            .filter(|&id| id != self.server)
            .collect()
    }

    pub fn usage(&self) -> Usage {
        let add = |sum: Usage, one: Usage| Usage {
            time: sum.time + one.time,
            memory: sum.memory.max(one.memory),
        };
        self.processes()
            .into_iter()
            .filter_map(tree::usage)
            .fold(Usage::default(), add)
    }

    pub fn kill(&self) {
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
        self.parent_death_pipe = None;
        let _ = self.supervisor.wait();
    }
}

/// Both ends of a new pipe that a forked process can open by name, the reading end first.
fn named_pipe(path: &Path) -> io::Result<(File, File)> {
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
fn open_pipe(path: &Path, access: OFlags) -> io::Result<File> {
    let pipe = rustix::fs::open(
        path,
        access | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    rustix::fs::fcntl_setfl(&pipe, OFlags::empty())?;
    Ok(pipe.into())
}
