//! The backend that runs calls in warm processes, and when it leaves a call to the next one.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::executable::{Attempt, Backend};
use super::ledger::Ledger;
use super::os::Launcher;
use super::pool::Pool;
use super::process::ExecMode;
use super::slot::WorkerSlot;
use super::streams::Streams;
use super::warm::{self, STREAMS, Warm};
use super::{Call, Launch, Scratch};
use crate::model::{Message, Outcome, Result, Termination, interrupt, msg, verbose};

/// Beside the work on a longer input, starting a process costs little.
const MAX_INPUT: usize = 256 << 10;
/// A warm process can be several times as quick as a new one, above all a JVM. So a pass only counts
/// if it is this many times within the time limit.
const TIME_MARGIN: u32 = 8;

pub struct Reuse {
    title: Message,
    launch: Launch,
    pool: Pool<Warm>,
    ledger: Mutex<Ledger>,
    /// Whether the next process may start beyond the memory budget.
    is_insisted_on: AtomicBool,
    scratch: Arc<Scratch>,
}

impl Reuse {
    pub fn new(title: Message, launch: Launch, scratch: &Arc<Scratch>) -> Self {
        Self {
            title,
            launch,
            pool: Pool::new(),
            ledger: Mutex::default(),
            is_insisted_on: AtomicBool::new(false),
            scratch: Arc::clone(scratch),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open_slot(&self) -> io::Result<Box<WorkerSlot<Warm>>> {
        let (streams, paths) = Streams::named(&self.scratch)?;
        let mut launch = self.launch.clone();
        launch
            .environment
            .push((STREAMS, paths.join("\n".as_ref())));
        WorkerSlot::open(&launch, streams, &self.scratch, |folder, streams| {
            Launcher::open(&launch, &[], ExecMode::Spawn, folder, streams).map(Warm::new)
        })
    }

    fn may_start_another(&self) -> bool {
        self.is_insisted_on.swap(false, Ordering::Relaxed) || warm::has_room_for_more()
    }

    /// One whose process is waiting for a call, unless there is no memory for another.
    fn ready_slot(&self, call: &Call) -> io::Result<Option<Box<WorkerSlot<Warm>>>> {
        let mut slot = match self.pool.take() {
            Some(slot) if slot.runner().is_running() => return Ok(Some(slot)),
            _ if !self.may_start_another() => return Ok(None),
            Some(slot) => slot,
            None => self.open_slot()?,
        };
        let started = Instant::now();
        slot.replace_process(|warm| warm.launch(call))?;
        self.ledger().start_time = started.elapsed();
        Ok(Some(slot))
    }
}

/// Whether the outcome is handed on. A failure that counts is still run again in a fresh process
/// before anyone is blamed. To do so here would double a timeout, and lose a crash that comes by
/// chance.
fn counts(outcome: &Outcome, call: &Call, was_stopped: bool) -> bool {
    match outcome.termination {
        Termination::Exited(0) => outcome.time * TIME_MARGIN <= call.limits.time,
        Termination::Exited(_) | Termination::Signalled { .. } | Termination::OverOutput => true,
        // If it was not stopped, the time is the reply's, which a JVM measures by the wall clock.
        Termination::OverTime => was_stopped,
        _ => false,
    }
}

impl Backend for Reuse {
    fn describe(&self) -> Message {
        msg!("way.warm")
    }

    fn run(&self, call: &Call) -> Result<Attempt> {
        // A dialogue cannot be started over in another way.
        if call.dialogue.is_some() || call.stdin.len() > MAX_INPUT || self.ledger().is_resting() {
            return Ok(Attempt::Declined);
        }
        let mut slot = match self.ready_slot(call) {
            Ok(Some(slot)) => slot,
            Ok(None) => return Ok(Attempt::Declined),
            Err(cause) => {
                interrupt::check()?;
                return Ok(Attempt::Unavailable(match cause.kind() {
                    io::ErrorKind::Unsupported => msg!("log.cannot_be_undone"),
                    _ => msg!("error.system", cause),
                }));
            }
        };
        let started = Instant::now();
        let outcome = slot.run(call)?;
        let was_stopped = !slot.runner().is_running();
        let counts = counts(&outcome, call, was_stopped);
        // A process that went over the memory limit is dropped, or that peak would be every call's.
        if was_stopped || outcome.termination != Termination::OverMemory {
            self.pool.put_back(slot);
        }

        let mut ledger = self.ledger();
        let mut lost = Duration::ZERO;
        if was_stopped {
            lost += ledger.start_time;
        }
        if !counts {
            lost += started.elapsed();
        }
        if lost.is_zero() {
            ledger.gain();
        } else {
            if !ledger.has_lost() {
                verbose!("log.first_loss", who = self.title.clone());
            }
            ledger.lose(lost);
        }
        Ok(if counts {
            Attempt::Ran(Outcome {
                was_warm: true,
                ..outcome
            })
        } else if ledger.is_hopeless() {
            Attempt::Unavailable(msg!("log.never_counts"))
        } else {
            Attempt::Declined
        })
    }

    fn close(&self) {
        self.pool.clear();
    }

    fn reuses_processes(&self) -> bool {
        true
    }

    fn insist(&self) {
        self.is_insisted_on.store(true, Ordering::Relaxed);
        self.ledger().stop_resting();
    }
}
