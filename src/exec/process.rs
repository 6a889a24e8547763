//! The backends that give each call a process of its own: started afresh, or forked from a waiting
//! copy.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use super::executable::{Attempt, Backend};
use super::os::Launcher;
use super::pool::Pool;
use super::reuse::Reuse;
use super::slot::WorkerSlot;
use super::streams::Streams;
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

/// The quicker ways to run a program. Each may be another build of the same source.
#[derive(Default)]
pub struct Shortcuts {
    /// It speaks the protocol of `warm.rs`.
    pub warm: Option<Launch>,
    /// Used where the system allows.
    pub fork_server: Option<Launch>,
}

struct Process {
    launch: Launch,
    mode: ExecMode,
    pool: Pool<Launcher>,
    scratch: Arc<Scratch>,
}

impl Executable {
    pub fn process(
        title: Message,
        plain: Launch,
        shortcuts: Shortcuts,
        scratch: &Arc<Scratch>,
    ) -> Self {
        let backend = |launch, mode| -> Box<dyn Backend> {
            Box::new(Process {
                launch,
                mode,
                pool: Pool::new(),
                scratch: Arc::clone(scratch),
            })
        };
        let mut backends: Vec<Box<dyn Backend>> = Vec::new();
        if let Some(launch) = shortcuts.warm {
            backends.push(Box::new(Reuse::new(title.clone(), launch, scratch)));
        }
        if HOST == Host::Linux
            && let Some(launch) = shortcuts.fork_server
        {
            backends.push(backend(launch, ExecMode::ForkServer));
        }
        Self::new(title, backends, backend(plain, ExecMode::Spawn))
    }
}

impl Process {
    fn open_slot(&self, call: &Call) -> io::Result<Box<WorkerSlot<Launcher>>> {
        let Self { launch, mode, .. } = self;
        WorkerSlot::open(launch, Streams::new()?, &self.scratch, |folder, streams| {
            Launcher::open(launch, call.args, *mode, folder, streams)
        })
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
        let mut slot = match self.pool.take().map_or_else(|| self.open_slot(call), Ok) {
            Ok(slot) => slot,
            Err(cause) => return Ok(Attempt::Unavailable(msg!("error.system", cause))),
        };
        // After an error the slot is dropped, which ends whatever it was running.
        let outcome = slot.run(call)?;
        self.pool.put_back(slot);
        Ok(Attempt::Ran(outcome))
    }
}
