//! Problems made of closures, for the tests of the engine and of what is built on it.

use std::time::Duration;

use duipai_generators::{Draw, Draws};

use super::{
    Budget, Counterexample, Event, Explanation, Listener, PastFailure, RunConfig, Session,
};
use crate::exec::Workers;
use crate::judge::{Comparison, Judge};
use crate::model::{
    Case, CaseId, Generator, Limits, Outcome, PhaseName, Replayed, Result, Role, Taped, Termination,
};
use crate::problem::{Problem, Settings};
use crate::text;
use crate::toolchain::Program;

/// A generator that is a function of its draws.
pub struct Drawn<F>(pub F);

impl<F: Fn(&mut Draws) -> String> Drawn<F> {
    fn play(&self, mut draws: Draws) -> Replayed {
        let input = (self.0)(&mut draws);
        Replayed {
            case: Some(input.into_bytes().into()),
            tape: draws.into_tape(),
        }
    }
}

impl<F: Fn(&mut Draws) -> String + Send + Sync> Generator for Drawn<F> {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self.record(id)?.case.unwrap())
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }
}

impl<F: Fn(&mut Draws) -> String + Sync> Taped for Drawn<F> {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        Ok(self.play(Draws::recording(id.dice())))
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        Ok(self.play(Draws::replaying(tape)))
    }
}

#[track_caller]
pub fn between(draws: &mut Draws, low: i64, high: i64) -> i64 {
    draws.draw(low..=high, |dice| dice.roll(low..=high))
}

/// A length up to 30, and so many values up to 1000 on the next line.
pub fn array(draws: &mut Draws) -> String {
    let len = between(draws, 1, 30);
    let values: Vec<String> = (0..len)
        .map(|_| between(draws, 0, 1000).to_string())
        .collect();
    format!("{len}\n{}\n", values.join(" "))
}

pub fn numbers(input: &[u8]) -> Vec<i64> {
    text::tokens(input).filter_map(text::integer).collect()
}

/// One with no generator and no reference, whose solution crashes where `fails` holds.
pub fn problem(fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static) -> Problem {
    let solution = Program::builtin("claim", Role::Solution, move |call| {
        let termination = Termination::Exited(fails(call.stdin).into());
        Ok(Outcome {
            termination,
            ..Outcome::of_answer(call.stdin.to_vec())
        })
    });
    let judge = Judge {
        reference: None,
        had_reference: false,
        comparison: Comparison::default(),
        checker: None,
        interactor: None,
        validators: Vec::new(),
        limits: Limits::SOLUTION,
        reference_limits: Limits::HELPER,
    };
    Problem {
        builtin: None,
        generator: None,
        format: None,
        format_name: None,
        judge,
        solutions: vec![solution],
        helpers: Vec::new(),
        unbuilt: Vec::new(),
        warnings: Vec::new(),
        unused_reference: None,
        reference_is_a_guess: false,
        guessed_sizes: None,
        package: None,
        stored: None,
        format_is_inferred: false,
        drops_invalid_inputs: false,
        full_size: None,
        settings: Settings::default(),
    }
}

pub fn problem_with(
    make: impl Fn(&mut Draws) -> String + Send + Sync + 'static,
    fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
) -> Problem {
    Problem {
        generator: Some(std::sync::Arc::new(Drawn(make))),
        ..problem(fails)
    }
}

/// Searches until something fails, and shrinks that with no deadline.
pub fn config(seed: u64, past: Vec<PastFailure>) -> RunConfig {
    RunConfig {
        budget: Budget::new(seed, Some(1_000_000), None, None),
        phases: vec![PhaseName::Random],
        keep_going: false,
        checks_samples: false,
        shrink_time: Some(Duration::MAX),
        past,
    }
}

pub fn run(problem: &Problem, config: &RunConfig, workers: &Workers, listener: &mut dyn Listener) {
    Session::new(problem, config, workers, listener)
        .run()
        .result
        .unwrap();
}

/// The one failure that a run comes to.
pub fn failure(problem: &Problem, seed: u64, workers: &Workers) -> (Counterexample, Explanation) {
    let mut found = None;
    let mut listener = |event: Event| {
        if let Event::Failure(counterexample, explanation) = event {
            found = Some((counterexample.clone(), explanation));
        }
    };
    run(problem, &config(seed, Vec::new()), workers, &mut listener);
    found.unwrap()
}
