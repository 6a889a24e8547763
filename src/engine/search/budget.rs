//! Which cases a run covers, and when it stops.

use std::str::FromStr;
use std::time::Duration;

use crate::model::msg;

/// With neither `--iters` nor `--time`, a run stops at whichever of these comes first.
const DEFAULT_ITERS: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Part `number` of `count`, from 1. It takes every `count`th case, so all parts see sizes grow alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(number, count)| {
            Some(Self {
                number: number.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| msg!("value.shard").to_string())
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    /// Over all shards.
    pub iters: Option<u64>,
    pub time: Option<Duration>,
    /// A time that the user sets is a promise about the whole run; the default is only a share for the search.
    pub time_includes_shrinking: bool,
    pub shard: Option<Shard>,
    pub keep_going: bool,
}

impl Budget {
    pub fn new(
        seed: u64,
        iters: Option<u64>,
        time: Option<Duration>,
        shard: Option<Shard>,
        keep_going: bool,
    ) -> Self {
        let unset = iters.is_none() && time.is_none();
        let (iters, time) = if unset {
            (Some(DEFAULT_ITERS), Some(DEFAULT_TIME))
        } else {
            (iters, time)
        };
        Self {
            seed,
            iters,
            time,
            time_includes_shrinking: !unset,
            shard,
            keep_going,
        }
    }

    pub fn indices(&self) -> impl Iterator<Item = u64> + Clone + use<> {
        let Shard { number, count } = self.shard.unwrap_or(Shard {
            number: 1,
            count: 1,
        });
        (u64::from(number) - 1..self.iters.unwrap_or(u64::MAX)).step_by(count as usize)
    }

    /// How many cases this shard covers, if it is not stopped first.
    pub fn cases(&self) -> Option<u64> {
        self.iters.map(|_| self.indices().size_hint().0 as u64)
    }
}
