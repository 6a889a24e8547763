//! How far the reference keeps up. Once it has been too slow or wrong on an input, any that is at
//! least as large in every way is beyond it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::model::Extent;

/// Past this size, it is the sizes that make a brute slow, whatever the values are.
const SIZE_DECIDES: i64 = 100;
/// A brute that is slow on less than either of these is broken, unless it has answered one such
/// input only after [`STEEP`]. That is an exponential one, and no endless loop.
const LEAST_SIZE: i64 = 7;
const LEAST_MAGNITUDE: u64 = 1000;
const STEEP: Duration = Duration::from_millis(50);
/// By how many the brief tries that time out may outnumber those that are answered.
const SPARE_TRIES: isize = 8;

#[derive(Default)]
pub struct Reach(Mutex<State>);

#[derive(Default)]
struct State {
    too_slow: Vec<Extent>,
    wrong: Vec<Extent>,
    /// Its quickest run, which is what it takes to start.
    quickest: Option<Duration>,
    slowest_on_a_tiny_input: Duration,
    /// The brief tries that were answered, less those that were not.
    balance_of_tries: isize,
}

impl Reach {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn covers(&self, extent: &Extent) -> bool {
        !self.is_wrong_at(extent) && !is_past(extent, &self.state().too_slow)
    }

    pub fn is_wrong_at(&self, extent: &Extent) -> bool {
        is_past(extent, &self.state().wrong)
    }

    /// The magnitude counts, since an overflow may be what was wrong.
    pub fn goes_wrong_at(&self, extent: &Extent) {
        let magnitude = extent.magnitude / 2;
        self.state().wrong.push(Extent {
            magnitude,
            ..extent.clone()
        });
    }

    pub fn is_tiny(extent: &Extent) -> bool {
        extent.largest_size() < LEAST_SIZE && extent.magnitude < LEAST_MAGNITUDE
    }

    /// Whether a sound reference may be too slow for it.
    pub fn could_end_at(&self, extent: &Extent) -> bool {
        let state = self.state();
        let start = state.quickest.unwrap_or_default();
        !Self::is_tiny(extent) || state.slowest_on_a_tiny_input > start * 2 + STEEP
    }

    pub fn ends_at(&self, extent: &Extent) {
        let magnitude = if extent.largest_size() > SIZE_DECIDES {
            0
        } else {
            extent.magnitude / 2
        };
        // An input that is only a little smaller would be as slow.
        let sizes = extent.sizes.iter().map(|size| size - size / 8).collect();
        self.state().too_slow.push(Extent { sizes, magnitude });
    }

    /// Its time may depend on the answer rather than the size. Then most cases beyond it are quick.
    pub fn is_worth_a_try(&self) -> bool {
        self.state().balance_of_tries > -SPARE_TRIES
    }

    pub fn note_try(&self, is_answered: bool) {
        self.state().balance_of_tries += if is_answered { 1 } else { -1 };
    }

    pub fn note_run(&self, extent: &Extent, time: Duration) {
        let mut state = self.state();
        state.quickest = Some(state.quickest.map_or(time, |so_far| so_far.min(time)));
        if Self::is_tiny(extent) {
            state.slowest_on_a_tiny_input = state.slowest_on_a_tiny_input.max(time);
        }
    }

    /// The time to give it, so that it has `patience` for the input itself. `None` until it has
    /// answered once.
    pub fn time_for(&self, patience: Duration) -> Option<Duration> {
        Some(self.state().quickest? * 2 + patience)
    }
}

fn is_past(extent: &Extent, limits: &[Extent]) -> bool {
    // An input is given no extent if it is too small for any brute to mind.
    if *extent == Extent::default() {
        return false;
    }
    limits.iter().any(|limit| {
        let mut sizes = extent.sizes.iter().zip(&limit.sizes);
        extent.magnitude >= limit.magnitude && sizes.all(|(own, limit)| own >= limit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tries_go_on_only_while_they_are_answered() {
        let reach = Reach::default();
        reach.note_try(true);
        (0..SPARE_TRIES).for_each(|_| reach.note_try(false));
        assert!(reach.is_worth_a_try());
        reach.note_try(false);
        assert!(!reach.is_worth_a_try());
    }

    #[test]
    fn one_large_size_is_still_in_reach_when_two_are_not() {
        let extent = |sizes: [i64; 2], magnitude| Extent {
            sizes: sizes.into(),
            magnitude,
        };
        let reach = Reach::default();
        reach.ends_at(&extent([8000, 8000], 1_000_000));
        assert!(!reach.covers(&extent([200_000, 7900], 1)));
        assert!(reach.covers(&extent([200_000, 400], 1)));
        assert!(reach.covers(&Extent::default()));

        reach.ends_at(&extent([3, 3], 1_000_000));
        assert!(!reach.covers(&extent([50, 50], 900_000)));
        assert!(reach.covers(&extent([50, 50], 1000)));
    }
}
