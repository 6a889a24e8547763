//! Keeps a worker and its fork servers on one core.
//!
//! A small case is a chain of hand-overs between processes. Left alone, the scheduler spreads that
//! chain over the cores, and waking another core costs about as much as the case does.

use std::cell::Cell;

thread_local!(static CORE: Cell<Option<usize>> = const { Cell::new(None) });

/// The core that this thread keeps to.
pub fn current_core() -> Option<usize> {
    CORE.get()
}

/// Only done when the workers cover all cores evenly. Otherwise several runs at once would crowd
/// onto the first few.
pub fn claim_core(worker: usize, workers: usize) {
    CORE.set(system::claim(worker, workers));
}

#[cfg(unix)]
pub(super) use self::system::releaser;

#[cfg(target_os = "linux")]
mod system {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// Those of the main thread, which claims none.
    fn allowed() -> Option<CpuSet> {
        sched_getaffinity(Some(rustix::process::getpid())).ok()
    }

    pub fn claim(worker: usize, workers: usize) -> Option<usize> {
        let allowed = allowed()?;
        let cores: Vec<usize> = (0..CpuSet::MAX_CPU)
            .filter(|&core| allowed.is_set(core))
            .collect();
        if !workers.is_multiple_of(cores.len()) {
            return None;
        }
        let core = cores[worker % cores.len()];
        let mut only = CpuSet::new();
        only.set(core);
        sched_setaffinity(None, &only).ok().map(|()| core)
    }

    /// What a new process calls, between fork and exec, to have all the cores again.
    pub fn releaser() -> impl Fn() + Send + Sync {
        let allowed = allowed();
        move || {
            if let Some(allowed) = &allowed {
                let _ = sched_setaffinity(None, allowed);
            }
        }
    }
}

/// There are no fork servers here.
#[cfg(not(target_os = "linux"))]
mod system {
    pub fn claim(_: usize, _: usize) -> Option<usize> {
        None
    }

    #[cfg(unix)]
    pub fn releaser() -> impl Fn() + Send + Sync {
        || ()
    }
}
