//! One backend's idle slots.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::os;
use super::runner::Runner;
use super::slot::WorkerSlot;

pub struct Pool<R> {
    idle: Mutex<Vec<Box<WorkerSlot<R>>>>,
}

impl<R: Runner> Pool<R> {
    pub fn new() -> Self {
        Self {
            idle: Mutex::default(),
        }
    }

    /// The last used of those on this thread's core, or else of all.
    pub fn take(&self) -> Option<Box<WorkerSlot<R>>> {
        let (mut idle, core) = (self.idle(), os::current_core());
        match idle.iter().rposition(|slot| slot.core() == core) {
            Some(at) => Some(idle.remove(at)),
            None => idle.pop(),
        }
    }

    /// A slot that is not kept is dropped, which ends whatever it was running.
    pub fn put_back(&self, slot: Box<WorkerSlot<R>>) {
        if slot.may_stay_open() {
            self.idle().push(slot);
        }
    }

    pub fn clear(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<WorkerSlot<R>>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
