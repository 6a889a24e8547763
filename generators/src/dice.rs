use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The case index from which [`Dice::shape`] plays each shape once, whatever its weight.
const ROLL_CALL: u64 = 200;
/// The case index at which [`Dice::grown`] reaches its limit.
const FULL_GROWN: u64 = 1000;

/// Bounded random choices that depend only on a seed and a case index.
///
/// Ranges are cut from raw ChaCha words here because `rand` may change its sampling in any minor
/// release, which would change what every seed means.
#[derive(Debug, Clone)]
pub struct Dice {
    stream: ChaCha8Rng,
    index: u64,
}

impl Dice {
    /// The dice of case `index` in the run with `seed`.
    pub fn new(seed: u64, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(index);
        Self { stream, index }
    }

    /// A uniform value in `range`, or its start if it is empty.
    #[inline]
    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = range.into_inner();
        if high <= low {
            return low;
        }
        let width = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.stream.next_u64()) * width) >> 64) as i64)
    }

    /// A uniform index into `len` items.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.roll(0..=len as i64 - 1) as usize
    }

    /// True `percent` times in a hundred.
    #[inline]
    pub fn percent(&mut self, percent: i64) -> bool {
        self.roll(0..=99) < percent
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// Puts `items` in a uniform order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A value in `range` that is at or next to one of its ends about a third of the time.
    pub fn edgy(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = (*range.start(), *range.end());
        match self.roll(0..=17) {
            0 | 1 => low,
            2 | 3 => high.max(low),
            4 => low.saturating_add(1).min(high).max(low),
            5 => high.saturating_sub(1).max(low),
            _ => self.roll(range),
        }
    }

    /// A size limit that starts at 2 and reaches `limit` as the run goes on, so that early failures
    /// are small.
    pub fn grown(&self, limit: i64) -> i64 {
        let share = (self.index.min(FULL_GROWN) as f64 / FULL_GROWN as f64).sqrt();
        (2 + (limit as f64 * share) as i64).min(limit)
    }

    /// One of the weighted `shapes`. Each is sure to turn up early in every run.
    pub fn shape<T: Copy>(&mut self, shapes: &[(T, i64)]) -> T {
        let called = self
            .index
            .checked_sub(ROLL_CALL)
            .and_then(|at| shapes.get(usize::try_from(at).ok()?));
        if let Some(&(shape, _)) = called {
            return shape;
        }
        let mut ticket = self.roll(1..=shapes.iter().map(|&(_, weight)| weight).sum());
        let drawn = shapes.iter().find(|&&(_, weight)| {
            ticket -= weight;
            ticket <= 0
        });
        drawn.unwrap_or(&shapes[0]).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_pinned() {
        let mut dice = Dice::new(1, 2);
        let rolled = [
            dice.roll(0..=9),
            dice.roll(-1000..=1000),
            dice.roll(i64::MIN..=i64::MAX),
        ];
        assert_eq!(rolled, [3, -781, -1725640891740453959]);
    }

    #[test]
    fn rolls_cover_their_range_and_stay_inside() {
        let mut dice = Dice::new(7, 0);
        let seen: std::collections::BTreeSet<_> = (0..500)
            .flat_map(|_| [dice.roll(-3..=3), dice.edgy(-3..=3)])
            .collect();
        assert!(seen.into_iter().eq(-3..=3));
    }
}
