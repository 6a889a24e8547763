//! Parallel work whose result is what working in order would have given.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::os::{self, Stay};
use crate::model::Result;

pub struct Workers {
    pool: ThreadPool,
}

impl Workers {
    /// `None` means one worker a core.
    pub fn new(jobs: Option<usize>) -> Result<Self> {
        let jobs = jobs.unwrap_or(os::core_count());
        let claim_core = move |worker| os::claim_core(worker, jobs);
        let pool = ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(16 << 20)
            .start_handler(claim_core)
            .build();
        Ok(Self {
            pool: pool.map_err(std::io::Error::other)?,
        })
    }

    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The results of `work` in order, up to and including the first for which `is_last` holds.
    ///
    /// Items are handed out one by one, so all that come before that one have been started, and are
    /// waited for.
    pub fn until<T: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Vec<R> {
        let mut items = items.fuse().enumerate().peekable();
        if items.peek().is_none() {
            return Vec::new();
        }
        let items = Mutex::new(items);
        let stop = AtomicBool::new(false);
        let take = || {
            // Poisoned if the iterator panicked, which the pool passes on to the caller.
            let mut items = items.lock().ok()?;
            if stop.load(Ordering::Relaxed) {
                None
            } else {
                items.next()
            }
        };
        let drain = || {
            let (mut done, mut stay) = (Vec::new(), Stay::new());
            while let Some((position, item)) = take() {
                let result = work(item);
                if is_last(&result) {
                    stop.store(true, Ordering::Relaxed);
                }
                done.push((position, result));
                stay.after_item();
            }
            done
        };
        let mut shares: Vec<Vec<(usize, R)>> =
            std::iter::repeat_with(Vec::new).take(self.jobs()).collect();
        match &mut shares[..] {
            [only] => *only = drain(),
            // Any worker may take any share, so none has to be waited for while its core is busy
            // with something else.
            shares => self.pool.in_place_scope(|scope| {
                for share in shares {
                    scope.spawn(|_| *share = drain());
                }
            }),
        }
        let mut ordered: Vec<Option<R>> = Vec::new();
        ordered.resize_with(shares.iter().map(Vec::len).sum(), || None);
        for (position, result) in shares.into_iter().flatten() {
            ordered[position] = Some(result);
        }
        let mut results: Vec<R> = ordered.into_iter().flatten().collect();
        if let Some(last) = results.iter().position(is_last) {
            results.truncate(last + 1);
        }
        results
    }

    /// The result for every item, or the earliest error.
    pub fn all<T: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.until(items, work, Result::is_err)
            .into_iter()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_hit_wins_even_when_it_is_the_slowest() {
        let work = |item: u64| {
            std::thread::sleep(std::time::Duration::from_millis(if item == 3 {
                30
            } else {
                0
            }));
            item
        };
        assert_eq!(
            Workers::new(Some(4))
                .unwrap()
                .until(0..100, work, |&item| item >= 3),
            [0, 1, 2, 3]
        );
    }
}
