//! How much work may be done.

use std::time::{Duration, Instant};

use crate::model::{CaseId, Shard};
use crate::text;

/// With neither `--iters` nor `--time`, random cases stop at whichever of these comes first.
const DEFAULT_ITERS: u64 = 100_000;
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Which cases a search covers, and when it stops.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    /// Over all shards.
    pub iters: Option<u64>,
    pub time: Option<Duration>,
    /// The user set neither. A time that the user sets is a promise about the whole run, building
    /// and shrinking included; the default is only a share for the search.
    pub is_default: bool,
    pub shard: Option<Shard>,
}

impl Budget {
    pub fn new(
        seed: u64,
        iters: Option<u64>,
        time: Option<Duration>,
        shard: Option<Shard>,
    ) -> Self {
        if iters.is_none() && time.is_none() {
            return Self {
                seed,
                iters: Some(DEFAULT_ITERS),
                time: Some(DEFAULT_TIME),
                is_default: true,
                shard,
            };
        }
        Self {
            seed,
            iters,
            time,
            is_default: false,
            shard,
        }
    }

    /// This shard's cases, in order.
    pub fn ids(&self) -> impl Iterator<Item = CaseId> + Clone + use<> {
        let Shard { number, count } = self.shard.unwrap_or(Shard::ONLY);
        let seed = self.seed;
        let indices = u64::from(number) - 1..self.iters.unwrap_or(u64::MAX);
        indices
            .step_by(count as usize)
            .map(move |index| CaseId { seed, index })
    }

    /// This shard's part of an endless series of cases, which is another for each `series`.
    pub fn series(&self, series: u64) -> impl Iterator<Item = CaseId> + Clone + use<> {
        let seed = text::hash([self.seed, series].map(u64::to_le_bytes).as_flattened());
        let endless = Self {
            seed,
            iters: None,
            ..*self
        };
        endless.ids()
    }

    /// How many cases this shard covers, if it is not stopped first.
    pub fn cases(&self) -> Option<u64> {
        self.iters.map(|_| self.ids().size_hint().0 as u64)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    started: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self {
            started: Instant::now(),
            allowed,
        }
    }

    /// Halfway from now to this one.
    pub fn halfway(self) -> Self {
        Self::after(self.left() / 2)
    }

    pub fn postpone(&mut self, by: Duration) {
        self.allowed = self.allowed.saturating_add(by);
    }

    pub fn left(self) -> Duration {
        self.allowed.saturating_sub(self.started.elapsed())
    }

    pub fn is_reached(self) -> bool {
        self.started.elapsed() >= self.allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_each_series() {
        let series = |shard, series| {
            let budget = Budget::new(7, Some(1), None, shard);
            budget.series(series).take_while(|id| id.index < 6)
        };
        let shard = |number| Some(Shard { number, count: 2 });
        let mut both: Vec<CaseId> = series(shard(1), 0).chain(series(shard(2), 0)).collect();
        both.sort_by_key(|id| id.index);
        assert_eq!(both, series(None, 0).collect::<Vec<_>>());
        assert!(series(None, 1).all(|id| !both.contains(&id)));
    }
}
