//! A session's clock. It runs while the session searches, and through all other work if the user
//! has set a time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Deadline, Event, Session};
use crate::model::{Error, Result, msg, verbose};
use crate::toolchain::{Program, Variant};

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

    /// Waits for a compiler, which a bare run's clock counts only up to a point.
    pub(super) fn building<T>(&mut self, build: impl FnOnce(&Self) -> T) -> T {
        self.emit(Event::Building);
        let started = Instant::now();
        let built = build(self);
        self.time_aside += if self.config.budget.is_default {
            started.elapsed().min(MOST_FOR_BUILDING)
        } else {
            started.elapsed()
        };
        built
    }

    /// Each of these builds, unless its language has none, it fails, or the user's time is up.
    pub(super) fn build_all(
        &mut self,
        wanted: &[(&Program, Variant)],
    ) -> Result<Vec<Option<Program>>> {
        let budget = &self.config.budget;
        let users_time = budget.time.filter(|_| !budget.is_default);
        let deadline = self.deadline(users_time.unwrap_or(Duration::MAX));
        let build = |&(program, variant): &(&Program, Variant)| {
            if deadline.is_reached() {
                return Ok(None);
            }
            program.variant(variant)
        };
        let results = self.building(|it| it.workers.until(wanted.iter(), build, |_| false));

        let (mut built, mut warned) = (Vec::new(), HashSet::new());
        for (&(program, _), result) in wanted.iter().zip(results) {
            match result {
                Err(Error::Refused(why)) => {
                    verbose!("common.verbatim", text = why);
                    let (name, phase) = (program.name(), self.stats.phase.in_words());
                    if warned.insert(name) {
                        self.emit(Event::Warning(msg!("run.not_instrumented", name, phase)));
                    }
                    built.push(None);
                }
                result => built.push(result?),
            }
        }
        Ok(built)
    }

    /// Builds the active solutions' `variants` that their languages have. Returns those that were
    /// built, and a later time for the phase that was to run `until` then, so that building costs
    /// it no more than the phases after it.
    pub(super) fn build_variants(
        &mut self,
        variants: &[Variant],
        until: Duration,
    ) -> Result<(HashSet<(usize, Variant)>, Duration)> {
        let (solutions, started) = (&self.problem.solutions, self.clock());
        let mut keys = Vec::new();
        for &solution in &self.active {
            keys.extend(variants.iter().map(|&variant| (solution, variant)));
        }
        let wanted: Vec<_> = keys.iter().map(|it| (&solutions[it.0], it.1)).collect();
        let results = keys.into_iter().zip(self.build_all(&wanted)?);
        let built = results
            .filter_map(|(key, built)| built.and(Some(key)))
            .collect();

        let Some(end) = self.end else {
            return Ok((built, until.saturating_add(self.clock() - started)));
        };
        let slice = until.saturating_sub(started);
        let part = slice.div_duration_f64(end.saturating_sub(started));
        let until = self.part_of_time_until(end, part.min(1.0));
        if !self.config.budget.is_default {
            return Ok((built, until));
        }
        Ok((built, until.max(self.clock() + slice / 2)))
    }
}
