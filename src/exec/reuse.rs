//! The backend that runs calls in warm processes, and when it leaves a call to the next one.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::executable::{Attempt, Backend};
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
/// After a loss, the backend rests for this many times as long, which bounds what it can waste.
const REST: u32 = 20;
/// A run is taken to save this part of the time that its process took to start.
const PART_SAVED: u32 = 4;
const MAX_CREDIT: Duration = Duration::from_secs(2);
/// It is given up if so many runs are lost before any has counted.
const MAX_FIRST_LOSSES: u32 = 4;

pub struct Reuse {
    title: Message,
    launch: Launch,
    pool: Pool<Warm>,
    ledger: Mutex<Ledger>,
    scratch: Arc<Scratch>,
}

/// The time that warm runs have saved, against the time lost on those that did not count.
#[derive(Default)]
struct Ledger {
    start_time: Duration,
    credit: Duration,
    rests_until: Option<Instant>,
    has_gained: bool,
    losses: u32,
}

impl Ledger {
    fn is_resting(&self) -> bool {
        self.rests_until.is_some_and(|end| Instant::now() < end)
    }

    fn gain(&mut self) {
        self.has_gained = true;
        self.credit = MAX_CREDIT.min(self.credit + self.start_time / PART_SAVED);
    }

    fn lose(&mut self, time: Duration) {
        self.losses = self.losses.saturating_add(1);
        if time > self.credit {
            self.rests_until = Some(Instant::now() + (time - self.credit) * REST);
        }
        self.credit = self.credit.saturating_sub(time);
    }

    fn is_hopeless(&self) -> bool {
        !self.has_gained && self.losses >= MAX_FIRST_LOSSES
    }
}

impl Reuse {
    pub fn new(title: Message, launch: Launch, scratch: &Arc<Scratch>) -> Self {
        Self {
            title,
            launch,
            pool: Pool::new(),
            ledger: Mutex::default(),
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

    /// One whose process is waiting for a call, unless there is no memory for another.
    fn ready_slot(&self, call: &Call) -> io::Result<Option<Box<WorkerSlot<Warm>>>> {
        let mut slot = match self.pool.take() {
            Some(slot) if slot.runner().is_running() => return Ok(Some(slot)),
            _ if !warm::has_room_for_more() => return Ok(None),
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
        // Otherwise it is the time in a reply that is over, and a JVM takes that by the clock.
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
            if ledger.losses == 0 {
                verbose!("log.first_loss", who = self.title.clone());
            }
            ledger.lose(lost);
        }
        Ok(if counts {
            Attempt::Ran(outcome)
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

    fn stop_resting(&self) {
        self.ledger().rests_until = None;
    }
}

#[test]
fn a_loss_is_paid_from_the_gains_and_only_a_debt_brings_a_rest() {
    let second = Duration::from_secs(1);
    let mut ledger = Ledger {
        start_time: second * PART_SAVED,
        ..Ledger::default()
    };
    (0..100).for_each(|_| ledger.gain());
    ledger.lose(MAX_CREDIT);
    assert!(!ledger.is_resting());
    ledger.lose(second * 100);
    assert!(ledger.is_resting());
    (0..MAX_FIRST_LOSSES).for_each(|_| ledger.lose(second));
    assert!(!ledger.is_hopeless());
}
