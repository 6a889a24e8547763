//! Keeps a worker and the processes that wait for it on one core.
//!
//! A small case is a chain of hand-overs between processes. Left alone, the scheduler spreads that
//! chain over the cores, and waking another core costs more than the case does.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use self::system::move_process;
#[cfg(unix)]
pub(super) use self::system::releaser;

/// Work that takes longer gains little from keeping to a core, and may lose by it.
const QUICK: Duration = Duration::from_millis(5);
/// After this long a thread lets the scheduler place it again, in case another core has come free.
const STAY: Duration = Duration::from_millis(50);

thread_local!(static CORE: Cell<Option<usize>> = const { Cell::new(None) });

/// First asked before any thread keeps to a core.
pub fn core_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *COUNT
}

/// The core that this thread keeps to.
pub fn current_core() -> Option<usize> {
    CORE.get()
}

/// For good, which is only done when the workers cover all cores evenly. Otherwise several runs at
/// once would crowd onto the first few.
pub fn claim_core(worker: usize, workers: usize) {
    let cores = system::cores();
    if !cores.is_empty() && workers.is_multiple_of(cores.len()) {
        keep_to(Some(cores[worker % cores.len()]));
    }
}

fn keep_to(core: Option<usize>) {
    if system::move_thread(core) {
        CORE.set(core);
    }
}

/// Keeps a thread that has claimed no core where the scheduler last put it, while its work is quick.
pub struct Stay {
    has_claimed: bool,
    since: Option<Instant>,
    last_item: Instant,
}

impl Stay {
    pub fn new() -> Self {
        Self {
            has_claimed: current_core().is_some(),
            since: None,
            last_item: Instant::now(),
        }
    }

    pub fn after_item(&mut self) {
        if self.has_claimed {
            return;
        }
        let now = Instant::now();
        let was_quick = now - std::mem::replace(&mut self.last_item, now) < QUICK;
        match self.since {
            None if was_quick => {
                keep_to(system::core_now());
                self.since = Some(now);
            }
            Some(since) if !was_quick || now - since > STAY => self.leave(),
            _ => {}
        }
    }

    fn leave(&mut self) {
        if self.since.take().is_some() {
            keep_to(None);
        }
    }
}

impl Drop for Stay {
    fn drop(&mut self) {
        self.leave();
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::sync::LazyLock;

    use rustix::process::Pid;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    /// Read before any thread keeps to a core.
    static ALLOWED: LazyLock<Option<CpuSet>> = LazyLock::new(|| sched_getaffinity(None).ok());

    pub fn cores() -> Vec<usize> {
        let is_allowed = |core: &usize| ALLOWED.as_ref().is_some_and(|it| it.is_set(*core));
        (0..CpuSet::MAX_CPU).filter(is_allowed).collect()
    }

    pub fn core_now() -> Option<usize> {
        Some(sched_getcpu()).filter(|&core| core < CpuSet::MAX_CPU)
    }

    /// `None` gives it all the cores again.
    fn set(thread: Option<Pid>, core: Option<usize>) -> bool {
        let Some(mut cores) = *ALLOWED else {
            return false;
        };
        if let Some(core) = core {
            cores.clear();
            cores.set(core);
        }
        sched_setaffinity(thread, &cores).is_ok()
    }

    pub fn move_thread(core: Option<usize>) -> bool {
        set(None, core)
    }

    /// Does nothing for an id of 0.
    pub fn move_process(id: i32, core: Option<usize>) {
        if let Some(id) = Pid::from_raw(id.max(0)) {
            set(Some(id), core);
        }
    }

    /// What a new process calls, between fork and exec, to have all the cores again.
    pub fn releaser() -> impl Fn() + Send + Sync {
        LazyLock::force(&ALLOWED);
        || {
            set(None, None);
        }
    }
}

/// Only a JVM is kept waiting here, and that wants every core.
#[cfg(not(target_os = "linux"))]
mod system {
    pub fn cores() -> Vec<usize> {
        Vec::new()
    }

    pub fn core_now() -> Option<usize> {
        None
    }

    pub fn move_thread(_: Option<usize>) -> bool {
        false
    }

    pub fn move_process(_: i32, _: Option<usize>) {}

    #[cfg(unix)]
    pub fn releaser() -> impl Fn() + Send + Sync {
        || ()
    }
}
