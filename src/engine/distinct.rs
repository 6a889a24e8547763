//! Counts distinct hashes in bounded memory.

use std::collections::HashSet;

/// Up to this many the count is exact.
const CAPACITY: usize = 100_000;

/// Wegman's adaptive sampling: when the set is full, it keeps only hashes with one more trailing
/// zero. The estimate's standard error stays under 0.5%.
#[derive(Debug, Default)]
pub struct Distinct {
    sample: HashSet<u64>,
    zeros: u32,
}

impl Distinct {
    /// Whether `hash` is known to have been added. Past the capacity, only a share of them are
    /// remembered.
    pub fn contains(&self, hash: u64) -> bool {
        hash.trailing_zeros() >= self.zeros && self.sample.contains(&hash)
    }

    /// Says whether `hash` is new, as far as is known.
    pub fn add(&mut self, hash: u64) -> bool {
        let new = hash.trailing_zeros() < self.zeros || self.sample.insert(hash);
        if self.sample.len() > CAPACITY {
            self.zeros += 1;
            // Refilled, since removing in place leaves tombstones that make the table grow.
            let kept: Vec<u64> = self
                .sample
                .drain()
                .filter(|hash| hash.trailing_zeros() >= self.zeros)
                .collect();
            self.sample.extend(kept);
        }
        new
    }

    pub fn count(&self) -> u64 {
        (self.sample.len() as u64) << self.zeros
    }

    pub fn is_exact(&self) -> bool {
        self.zeros == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_at_first_and_close_after() {
        let mut distinct = Distinct::default();
        let mut add = |range: std::ops::Range<u64>| {
            for value in range {
                distinct.add(crate::text::hash(&(value / 2).to_le_bytes()));
            }
            (
                distinct.count(),
                distinct.is_exact(),
                distinct.sample.capacity(),
            )
        };
        let (count, exact, capacity) = add(0..200_000);
        assert_eq!((count, exact), (100_000, true));
        let (count, exact, later_capacity) = add(200_000..2_000_000);
        assert!((980_000..1_020_000).contains(&count) && !exact, "{count}");
        assert_eq!(later_capacity, capacity);
    }
}
