//! The backends that run a program as a process: started afresh, or forked from a waiting copy.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::executable::{Attempt, Backend};
use super::slot::WorkerSlot;
use super::{Call, Executable, HOST, Host, Scratch};
use crate::model::{Message, Result, msg};

/// How one build of a program is started.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub command: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    /// Those of duipai's own variables that it is not to inherit.
    pub withheld: Vec<OsString>,
    /// In bytes. On Windows and macOS it is the linker that sets it.
    pub stack: u64,
    /// Where to run, if not in the private folder.
    pub folder: Option<PathBuf>,
}

impl Launch {
    pub(super) fn set_environment(&self, command: &mut Command) {
        for name in &self.withheld {
            command.env_remove(name);
        }
        command.envs(self.environment.iter().cloned());
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExecMode {
    /// As a judge would start it.
    Spawn,
    /// The command is a server that forks itself for each call; see `os/unix/server.rs`.
    ForkServer,
}

struct Process {
    launch: Launch,
    mode: ExecMode,
    idle: Mutex<Vec<WorkerSlot>>,
    scratch: Arc<Scratch>,
}

impl Executable {
    /// `fork_server`, which may be another build of the same source, is used where the system
    /// allows.
    pub fn process(
        title: Message,
        plain: Launch,
        fork_server: Option<Launch>,
        scratch: &Arc<Scratch>,
    ) -> Self {
        let backend = |launch, mode| -> Box<dyn Backend> {
            Box::new(Process {
                launch,
                mode,
                idle: Mutex::default(),
                scratch: Arc::clone(scratch),
            })
        };
        let mut shortcuts = Vec::new();
        if HOST == Host::Linux
            && let Some(launch) = fork_server
        {
            shortcuts.push(backend(launch, ExecMode::ForkServer));
        }
        Self::new(title, shortcuts, backend(plain, ExecMode::Spawn))
    }
}

impl Process {
    fn idle(&self) -> MutexGuard<'_, Vec<WorkerSlot>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_idle_slot(&self) -> Option<WorkerSlot> {
        let mut idle = self.idle();
        // A fork server keeps to the core of the worker that started it.
        let suits = |slot: &WorkerSlot| self.mode == ExecMode::Spawn || slot.is_on_this_core();
        let at = idle.iter().rposition(suits)?;
        Some(idle.swap_remove(at))
    }
}

impl Backend for Process {
    fn describe(&self) -> Message {
        match self.mode {
            ExecMode::Spawn => msg!("way.spawn"),
            ExecMode::ForkServer => msg!("way.fork_server"),
        }
    }

    fn run(&self, call: &Call) -> Result<Attempt> {
        let mut slot = match self.take_idle_slot() {
            Some(slot) => slot,
            None => match WorkerSlot::open(&self.launch, call.args, self.mode, &self.scratch) {
                Ok(slot) => slot,
                Err(cause) => return Ok(Attempt::Unavailable(msg!("error.system", cause))),
            },
        };
        // After an error the slot is dropped, which ends whatever it was running.
        let outcome = slot.run(call)?;
        if slot.may_stay_open() {
            self.idle().push(slot);
        }
        Ok(Attempt::Ran(outcome))
    }
}
