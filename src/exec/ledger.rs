//! The time that warm runs have saved, against the time lost on those that did not count. This is
//! how a program comes to be forked where that is the faster.

use std::time::{Duration, Instant};

/// After a loss, the backend rests for this many times as long, which bounds what it can waste.
const REST: u32 = 20;
/// A run is taken to save this part of the time that its process took to start.
const PART_SAVED: u32 = 4;
const MAX_CREDIT: Duration = Duration::from_secs(2);
/// The backend is given up if so many runs lose time before any has saved some.
const MAX_FIRST_LOSSES: u32 = 4;

#[derive(Default)]
pub struct Ledger {
    /// How long the last process took to start.
    pub start_time: Duration,
    credit: Duration,
    rests_until: Option<Instant>,
    has_gained: bool,
    losses: u32,
}

impl Ledger {
    pub fn is_resting(&self) -> bool {
        self.rests_until.is_some_and(|end| Instant::now() < end)
    }

    pub fn stop_resting(&mut self) {
        self.rests_until = None;
    }

    pub fn has_lost(&self) -> bool {
        self.losses > 0
    }

    pub fn gain(&mut self) {
        self.has_gained = true;
        self.credit = MAX_CREDIT.min(self.credit + self.start_time / PART_SAVED);
    }

    pub fn lose(&mut self, time: Duration) {
        self.losses = self.losses.saturating_add(1);
        if time > self.credit {
            self.rests_until = Some(Instant::now() + (time - self.credit) * REST);
        }
        self.credit = self.credit.saturating_sub(time);
    }

    pub fn is_hopeless(&self) -> bool {
        !self.has_gained && self.losses >= MAX_FIRST_LOSSES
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
