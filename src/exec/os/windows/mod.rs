//! On Windows each run is a job object, which accounts for the whole tree and ends it when its
//! handle closes.
#![allow(unsafe_code)]

mod files;

use std::ffi::OsString;
use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::{JobObjects as jobs, Threading as threading};

pub use self::files::{Replies, path_to_open, read_at, stream, write_at_start};
use super::{Host, TICK, Usage, core_count};
use crate::exec::process::ExecMode;
use crate::exec::streams::Streams;
use crate::exec::{Launch, Pipes};
use crate::model::{Limits, Message, Termination, interrupt};

pub const HOST: Host = Host::Windows;

// The standard library keeps a child's thread handle to itself, so the whole process is resumed
// instead.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Jobs leave no work for helper processes.
pub fn run_helper(_: &[OsString]) -> Option<ExitCode> {
    None
}

/// Starts low-priority work that may outlive duipai, out of the reach of the console's Ctrl-C.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // A child inherits every inheritable handle, and one that kept duipai's stdout would keep its
    // reader waiting.
    for stream in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only clears a flag, and fails harmlessly on a handle that is not valid.
        unsafe { windows_sys::Win32::Foundation::SetHandleInformation(stream, 1, 0) };
    }
    let flags = threading::CREATE_NO_WINDOW | threading::IDLE_PRIORITY_CLASS;
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
        .creation_flags(flags | threading::CREATE_BREAKAWAY_FROM_JOB)
        .spawn()
        .or_else(|_| command.creation_flags(flags).spawn())
}

pub fn listen_for_signals() {
    interrupt::listen();
}

/// Handles are not scarce, and no limits are inherited.
pub fn max_slots() -> usize {
    usize::MAX
}

pub fn max_stack() -> Option<u64> {
    None
}

pub fn lower_hard_limits(_: Limits, _: u64) -> Vec<Message> {
    Vec::new()
}

pub fn disk_is_full(folder: &Path) -> bool {
    /// NTFS refuses to grow a file a little before the last cluster has gone.
    const LEAST_FREE: u64 = 64 << 10;
    let name: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut free = u64::MAX;
    // SAFETY: `name` ends in NUL, `free` stays as it is if the call fails, and the other two may be
    // null.
    unsafe {
        GetDiskFreeSpaceExW(
            name.as_ptr(),
            &raw mut free,
            ptr::null_mut(),
            ptr::null_mut(),
        )
    };
    free < LEAST_FREE
}

fn check(succeeded: bool) -> io::Result<()> {
    if succeeded {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

struct Job(OwnedHandle);

impl Job {
    fn new(flags: u32) -> io::Result<Self> {
        let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags | jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the new handle is checked and then owned, and the limits are passed with their
        // own size.
        unsafe {
            let handle = jobs::CreateJobObjectW(ptr::null(), ptr::null());
            check(!handle.is_null())?;
            let job = Self(OwnedHandle::from_raw_handle(handle));
            let class = jobs::JobObjectExtendedLimitInformation;
            check(
                jobs::SetInformationJobObject(
                    handle,
                    class,
                    (&raw const limits).cast(),
                    size_of_val(&limits) as u32,
                ) != 0,
            )?;
            Ok(job)
        }
    }

    fn adopt(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: both handles are open for the length of the call.
        check(unsafe { jobs::AssignProcessToJobObject(self.0.as_raw_handle(), process) } != 0)
    }

    fn accounts(&self) -> jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut accounts = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (
            jobs::JobObjectBasicAccountingInformation,
            size_of_val(&accounts) as u32,
        );
        // SAFETY: the structure is passed with its own size, and stays zero if the call fails.
        unsafe {
            jobs::QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut accounts).cast(),
                size,
                ptr::null_mut(),
            )
        };
        accounts
    }

    /// The first few of its living processes.
    fn members(&self) -> Vec<OwnedHandle> {
        #[repr(C)]
        #[derive(Default)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 32],
        }
        let mut list = List::default();
        let class = jobs::JobObjectBasicProcessIdList;
        // SAFETY: `List` is the system's structure with room for more ids, and is passed with its
        // own size.
        unsafe {
            jobs::QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut list).cast(),
                size_of::<List>() as u32,
                ptr::null_mut(),
            )
        };
        // SAFETY: each new handle is checked and then owned.
        let open = |&id: &usize| unsafe {
            let handle =
                threading::OpenProcess(threading::PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32);
            (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
        };
        list.ids
            .iter()
            .take(list.listed as usize)
            .filter_map(open)
            .collect()
    }

    fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// The working set is what a Linux judge would count; the job's own figure includes every untouched
/// array.
fn usage_of(process: HANDLE) -> Usage {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: every pointer is to a local of the right type, which stays zero if its call fails.
    unsafe {
        K32GetProcessMemoryInfo(process, &raw mut memory, size_of_val(&memory) as u32);
        threading::GetProcessTimes(
            process,
            &raw mut created,
            &raw mut exited,
            &raw mut kernel,
            &raw mut user,
        );
    }
    let ticks = [kernel, user]
        .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime));
    Usage {
        time: Duration::from_nanos((ticks[0] + ticks[1]) * 100),
        memory: memory.PeakWorkingSetSize as u64,
    }
}

pub struct Launcher {
    launch: Launch,
    folder: PathBuf,
    stdin: File,
    stdout: File,
    stderr: File,
    running: Option<(Child, Job)>,
    started: Instant,
    /// Holds the process's own ends of its pipes, so that they do not close before duipai is ready.
    command: Option<Command>,
}

impl Launcher {
    pub fn open(
        launch: &Launch,
        _: &[OsString],
        _: ExecMode,
        folder: &Path,
        streams: &Streams,
    ) -> io::Result<Self> {
        // duipai's own job covers the moment between starting a process and putting it in a job of
        // its own.
        static OWN_JOB: OnceLock<io::Result<Job>> = OnceLock::new();
        OWN_JOB.get_or_init(|| {
            // SAFETY: neither call takes a pointer. Children inherit the mode, so a crash opens no
            // dialog.
            let myself = unsafe {
                SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
                threading::GetCurrentProcess()
            };
            Job::new(jobs::JOB_OBJECT_LIMIT_BREAKAWAY_OK)
                .and_then(|job| job.adopt(myself).map(|()| job))
        });
        Ok(Self {
            launch: launch.clone(),
            folder: folder.to_owned(),
            stdin: streams.stdin.try_clone()?,
            stdout: streams.stdout.try_clone()?,
            stderr: streams.stderr.try_clone()?,
            running: None,
            started: Instant::now(),
            command: None,
        })
    }

    pub fn start_process(&mut self, args: &[OsString], seed: u32) -> io::Result<()> {
        let streams = [self.stdin.try_clone()?, self.stdout.try_clone()?];
        self.spawn(args, seed, streams.map(Stdio::from))
    }

    pub fn start_on_pipes(&mut self, args: &[OsString], seed: u32) -> io::Result<Pipes> {
        let ((their_input, input), (output, their_output)) = (io::pipe()?, io::pipe()?);
        self.spawn(args, seed, [their_input.into(), their_output.into()])?;
        Ok(Pipes {
            input: OwnedHandle::from(input).into(),
            output: OwnedHandle::from(output).into(),
        })
    }

    pub fn start_on_lasting_pipes(&mut self, args: &[OsString], seed: u32) -> io::Result<Pipes> {
        self.start_on_pipes(args, seed)
    }

    fn spawn(
        &mut self,
        args: &[OsString],
        seed: u32,
        [stdin, stdout]: [Stdio; 2],
    ) -> io::Result<()> {
        let (program, first_args) = self
            .launch
            .command
            .split_first()
            .ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        self.launch.set_environment(&mut command);
        command
            .args(first_args)
            .args(args)
            .env("DUIPAI_SEED", seed.to_string());
        command
            .current_dir(self.launch.folder.as_ref().unwrap_or(&self.folder))
            .stdin(stdin)
            .stdout(stdout)
            .stderr(self.stderr.try_clone()?);
        let job = Job::new(jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)?;
        self.started = Instant::now();
        // Suspended, so that it cannot start a child before it is in the job; in a new group, so
        // that Ctrl-C misses it.
        let mut child = command
            .creation_flags(threading::CREATE_SUSPENDED | threading::CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        if let Err(error) = job.adopt(child.as_raw_handle()) {
            let _ = child.kill();
            return Err(error);
        }
        // SAFETY: the handle is open for as long as `child` lives.
        check(unsafe { NtResumeProcess(child.as_raw_handle()) } >= 0)?;
        self.running = Some((child, job));
        self.command = Some(command);
        Ok(())
    }

    /// It is born with them.
    pub fn has_opened_pipes(&self) -> bool {
        self.running.is_some()
    }

    /// They then close when the process ends.
    pub fn let_go_of_pipes(&mut self) {
        self.command = None;
    }

    /// There are none here.
    pub fn move_fork_server(&self, _: Option<usize>) {}

    /// Without waiting.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        let (child, _) = self.running.as_mut().ok_or(io::ErrorKind::NotFound)?;
        Ok(child.try_wait()?.is_some())
    }

    /// `None` if the process is still running after that.
    pub fn wait_a_tick(&mut self) -> io::Result<Option<(Termination, Usage)>> {
        let (child, _) = self.running.as_mut().ok_or(io::ErrorKind::NotFound)?;
        // SAFETY: the handle is open for as long as `child` lives.
        if unsafe { threading::WaitForSingleObject(child.as_raw_handle(), TICK.as_millis() as u32) }
            != WAIT_OBJECT_0
        {
            return Ok(None);
        }
        Ok(Some((
            Termination::Exited(child.wait()?.code().unwrap_or(1)),
            self.usage_so_far(),
        )))
    }

    pub fn usage_so_far(&self) -> Usage {
        let Some((child, job)) = &self.running else {
            return Usage::default();
        };
        let accounts = job.accounts();
        let whole = Usage {
            time: Duration::from_nanos(
                (accounts.TotalUserTime + accounts.TotalKernelTime) as u64 * 100,
            ),
            memory: 0,
        };
        let mut usage = whole.max(usage_of(child.as_raw_handle()));
        for member in job.members() {
            usage = usage.max(usage_of(member.as_raw_handle()));
        }
        // Wine gives duipai's own time for every child, which soon passes any limit.
        usage.time = usage.time.min(self.started.elapsed() * core_count() as u32);
        usage
    }

    pub fn left_no_files(&self) -> bool {
        std::fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none())
    }

    pub fn kill_all(&self) {
        if let Some((_, job)) = &self.running {
            job.kill();
        }
    }

    /// Ends whatever the process left running, and waits, since a file cannot be removed while it
    /// is open.
    pub fn clean_up(&mut self) {
        if let Some((mut child, job)) = self.running.take() {
            job.kill();
            let _ = child.wait();
            for _ in 0..500 {
                if job.accounts().ActiveProcesses == 0 {
                    break;
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        self.command = None;
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.clean_up();
    }
}
