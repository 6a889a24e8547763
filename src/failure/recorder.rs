//! Saves each counterexample before it is shrunk, and again after.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Failure;
use super::store::{Saved, Store};
use crate::engine::Counterexample;
use crate::model::Result;
use crate::problem::Problem;

pub struct Recorder<'a> {
    problem: &'a Problem,
    store: Store,
    /// The file of the counterexample that is being shrunk.
    provisional: Option<Saved>,
    /// Of the failures so far. With `--keep-going`, many shrink to the same one.
    identities: HashSet<String>,
}

impl<'a> Recorder<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            store: Store::of(problem),
            provisional: None,
            identities: HashSet::new(),
        }
    }

    pub fn save_provisionally(&mut self, counterexample: &Counterexample) {
        if let Some(path) = &counterexample.saved_as {
            self.provisional = Some(Saved::earlier(path, counterexample.best.input()));
            return;
        }
        // If this cannot be saved, neither can the result, and that is reported.
        let _ = self.replace_provisional(&Failure::new(self.problem, counterexample));
    }

    /// The failure, and the file that holds it. `None` if this run has had that failure already.
    pub fn save(&mut self, counterexample: &Counterexample) -> Option<(Failure, Result<PathBuf>)> {
        let failure = Failure::new(self.problem, counterexample);
        if !self.identities.insert(failure.identity()) {
            if let Some(provisional) = self.provisional.take() {
                provisional.withdraw();
            }
            return None;
        }
        let path = match (&self.provisional, &counterexample.saved_as) {
            (None, Some(unchanged)) => Ok(unchanged.clone()),
            _ => self.replace_provisional(&failure),
        };
        self.provisional = None;
        Some((failure, path))
    }

    fn replace_provisional(&mut self, failure: &Failure) -> Result<PathBuf> {
        // The store would find that out too, by loading a file that may be huge.
        if let Some(same) = &self.provisional
            && same.is_of(failure)
            && same.path.exists()
        {
            return Ok(same.path.clone());
        }
        let saved = self.store.save(failure)?;
        let path = saved.path.clone();
        if self
            .provisional
            .as_ref()
            .is_none_or(|earlier| earlier.path != path)
            && let Some(earlier) = self.provisional.replace(saved)
        {
            earlier.withdraw();
        }
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicI64, Ordering};

    use duipai_generators::Draws;

    use super::*;
    use crate::engine::Event;
    use crate::engine::testing::{self, array, numbers};
    use crate::exec::Workers;
    use crate::failure::past_failures;

    /// One run, and the one file that it leaves.
    fn run_and_load(problem: &Problem) -> Failure {
        let mut recorder = Recorder::new(problem);
        let mut listener = |event: Event| match event {
            Event::Provisional(counterexample) => recorder.save_provisionally(counterexample),
            Event::Failure(counterexample, _) => {
                drop(recorder.save(counterexample).unwrap().1.unwrap())
            }
            _ => {}
        };
        let config = testing::config(1, past_failures(problem));
        testing::run(
            problem,
            &config,
            &Workers::new(Some(1)).unwrap(),
            &mut listener,
        );
        let [(_, failure)] = Store::of(problem).saved().try_into().unwrap();
        failure
    }

    #[test]
    fn what_a_panic_cuts_short_is_saved_and_the_next_run_goes_on_from_it() {
        let calls_left = Arc::new(AtomicI64::new(0));
        let fuse = Arc::clone(&calls_left);
        let make = move |draws: &mut Draws| {
            assert!(fuse.fetch_sub(1, Ordering::Relaxed) > 0, "planted");
            array(draws)
        };
        let mut problem = testing::problem_with(make, |input| {
            numbers(input)[1..].iter().sum::<i64>() >= 4321
        });
        let folder = tempfile::tempdir().unwrap();
        problem.settings.work.failures = Some(folder.path().to_owned());

        calls_left.store(30, Ordering::Relaxed);
        let stopped = run_and_load(&problem);
        assert!(!stopped.shrunk && stopped.resume.is_some());
        assert!(stopped.input.len() < stopped.original_input.as_ref().unwrap().len());

        calls_left.store(i64::MAX, Ordering::Relaxed);
        let finished = run_and_load(&problem);
        assert!(finished.shrunk && finished.resume.is_none());
        assert_eq!(*finished.input, *b"5\n321 1000 1000 1000 1000\n");
        assert_eq!(finished.original_input, stopped.original_input);
    }
}
