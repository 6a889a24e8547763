//! Makes an input small while it still meets an objective, and keeps a reason to believe it valid.
//!
//! The shrinker goes through a list of `methods`. Most of them turn the input into a tape, by its
//! generator or by a format, and then run the `passes` on that. Every candidate goes through
//! [`Trials`], which counts evaluations, and `effort` says how many may go by without a gain.

mod best;
mod calibration;
#[cfg(test)]
mod challenges;
mod checkpoint;
mod codes;
mod context;
mod cut;
mod descent;
mod edit;
mod effort;
mod invariants;
mod methods;
mod neighbours;
mod outline;
mod passes;
mod rank;
mod same_bug;
mod targets;
mod tester;
#[cfg(test)]
mod tests;
mod trials;
mod zeros;

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

pub use self::checkpoint::{Checkpoint, Exploration};
use self::context::{Context, Memory};
pub use self::rank::{Rank, size_of_input};
use self::trials::{Halt, Trials};
use super::objective::Objective;
use super::{Counterexample, Finding, Listener, ShrinkState};
use crate::exec::Workers;
use crate::model::{CaseId, Error, Message, Validity, msg};
use crate::problem::Problem;

pub struct Shrinker<'a> {
    problem: &'a Problem,
    workers: &'a Workers,
    memory: Memory,
}

/// None of its findings has been confirmed yet.
pub struct Shrunk {
    /// The last few bests, the smallest first.
    pub history: Vec<Finding>,
    /// The smallest that rests on no guess.
    pub certain: Finding,
    /// One that may be smaller, and is too doubtful to lead.
    pub guess: Option<Finding>,
    pub evaluations: u64,
    pub notes: Vec<Message>,
    pub why_stopped: Option<Message>,
    pub state: ShrinkState,
}

impl<'a> Shrinker<'a> {
    pub fn new(problem: &'a Problem, workers: &'a Workers) -> Self {
        Self {
            problem,
            workers,
            memory: Memory::default(),
        }
    }

    /// Goes on from where `start` stands. `certain` is its best finding that rests on no guess.
    /// However shrinking ends, the best so far is returned.
    pub fn shrink(
        &mut self,
        start: &Counterexample,
        certain: Finding,
        objective: &dyn Objective,
        time: Duration,
        listener: &mut dyn Listener,
    ) -> Shrunk {
        let checkpoint = match &start.state {
            ShrinkState::Stopped(checkpoint) => checkpoint.clone(),
            _ => Checkpoint::default(),
        };
        let first_answer = certain.expected.as_ref().map(|it| it.output.clone());
        let mut trials = Trials::new(
            self.problem,
            self.workers,
            certain,
            objective,
            time,
            listener,
        );
        trials.best.offer(start.best.clone());
        trials.resume(&checkpoint);
        let mut context = Context {
            problem: self.problem,
            memory: &mut self.memory,
            trials,
            original: &start.original.input,
            first_answer: first_answer.as_deref(),
            resumes_guess: start.certain.is_some(),
            has_a_second: start.guess.is_some(),
            taped: None,
            guesses: HashMap::new(),
            id: start.original.id.unwrap_or(CaseId { seed: 0, index: 0 }),
            finished: checkpoint.finished,
            first_haste: None,
            notes: Vec::new(),
        };

        // The best is only ever replaced whole, so it is sound wherever a panic strikes.
        let ended = panic::catch_unwind(AssertUnwindSafe(|| methods::run_all(&mut context)));
        let why_stopped = match ended {
            Ok(Ok(())) if context.first_haste.is_some() => Some(msg!("shrink.in_haste", time)),
            Ok(Ok(())) => None,
            Ok(Err(Halt::Deadline)) => Some(msg!("shrink.out_of_time", time)),
            Ok(Err(Halt::Error(Error::Interrupted))) => Some(msg!("shrink.interrupted")),
            Ok(Err(Halt::Error(error))) => Some(msg!("shrink.stopped", cause = error.message())),
            Ok(Err(Halt::Stalled)) | Err(_) => Some(msg!("shrink.own_bug")),
        };
        let state = match why_stopped {
            Some(_) => ShrinkState::Stopped(context.checkpoint()),
            None => ShrinkState::Finished,
        };
        let (mut history, certain) = context.trials.best.clone().into_findings();
        let mut notes = std::mem::take(&mut context.notes);
        if context.trials.was_thrifty && why_stopped.is_none() {
            notes.push(msg!("shrink.thrifty"));
        }
        let mut guess = None;
        if context.has_hidden_promise() {
            notes.push(msg!("shrink.hidden_promise"));
            guess = Some(history.remove(0));
            history.retain(|it| it.candidate.validity != Validity::Inferred);
            history.insert(0, certain.clone());
        } else if why_stopped.is_none() {
            // The result stands, however this ends.
            let size = context.trials.best.rank.size;
            let _ = panic::catch_unwind(AssertUnwindSafe(|| {
                methods::guess_past_the_branches(&mut context)
            }));
            if context.trials.best.rank.size < size {
                notes.push(msg!("shrink.new_branch"));
                guess = Some(context.trials.best.finding);
            }
        }
        Shrunk {
            history,
            certain,
            guess,
            evaluations: context.trials.evaluations,
            notes,
            why_stopped,
            state,
        }
    }
}
