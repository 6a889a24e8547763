//! A session's clock. It runs while the session searches, and through all other work if the user
//! has set a time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Deadline, Event, Session};
use crate::model::{Error, Result, msg, verbose};
use crate::toolchain::Variant;

/// So much of the time that instrumented builds take comes out of a bare run's own.
const MOST_FOR_BUILDING: Duration = Duration::from_secs(3);

impl Session<'_> {
    pub(super) fn clock(&self) -> Duration {
        self.stats.time + self.time_aside
    }

    pub(super) fn has_time_until(&self, until: Duration) -> bool {
        self.clock() < until
    }

    pub(super) fn deadline(&self, until: Duration) -> Deadline {
        Deadline::after(until.saturating_sub(self.clock()))
    }

    /// When a `part` of the time from now `until` then will have gone. There is always a moment,
    /// which is enough to start one batch, unless the user's time for the whole run is up.
    pub(super) fn part_of_time_until(&self, until: Duration, part: f64) -> Duration {
        let (now, budget) = (self.clock(), &self.config.budget);
        if !budget.is_default && budget.time.is_some_and(|time| now >= time) {
            return now;
        }
        now + until.saturating_sub(now).mul_f64(part) + Duration::from_millis(1)
    }

    /// Does some work of the search outside its loop.
    pub(super) fn timed<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        let started = Instant::now();
        let result = work(self);
        self.stats.spend(started.elapsed());
        result
    }

    /// Builds the active solutions' `variants` that their languages have. Returns those that were
    /// built, and a later time for the phase that was to run `until` then, so that building costs
    /// it no more than the phases after it.
    pub(super) fn build_variants(
        &mut self,
        variants: &[Variant],
        until: Duration,
    ) -> Result<(HashSet<(usize, Variant)>, Duration)> {
        let solutions = &self.problem.solutions;
        let mut wanted = Vec::new();
        for &solution in &self.active {
            let its_own = variants
                .iter()
                .filter(|&&it| solutions[solution].has_variant(it));
            wanted.extend(its_own.map(|&variant| (solution, variant)));
        }
        if !wanted.is_empty() {
            self.emit(Event::Building);
        }
        let started = Instant::now();
        let build = |&(solution, variant): &(usize, Variant)| solutions[solution].variant(variant);
        let budget = &self.config.budget;
        let users_time = budget.time.filter(|_| !budget.is_default);
        let deadline = self.deadline(users_time.unwrap_or(Duration::MAX));
        let in_time = wanted.iter().take_while(|_| !deadline.is_reached());
        let results = self.workers.until(in_time, build, |_| false);
        let took = started.elapsed();

        let mut built = HashSet::new();
        for (&(solution, variant), result) in wanted.iter().zip(results) {
            match result {
                Ok(_) => {
                    built.insert((solution, variant));
                }
                Err(Error::Refused(why)) => {
                    verbose!("common.verbatim", text = why);
                    let name = solutions[solution].name();
                    self.emit(Event::Warning(msg!("undefined.not_built", name)));
                }
                Err(error) => return Err(error),
            }
        }
        let Some(end) = self.end else {
            return Ok((built, until));
        };
        let slice = until.saturating_sub(self.clock());
        let part = slice.div_duration_f64(end.saturating_sub(self.clock()));
        if !self.config.budget.is_default {
            self.time_aside += took;
            return Ok((built, self.part_of_time_until(end, part.min(1.0))));
        }
        self.time_aside += took.min(MOST_FOR_BUILDING);
        let until = self.part_of_time_until(end, part.min(1.0));
        Ok((built, until.max(self.clock() + slice / 2)))
    }
}
