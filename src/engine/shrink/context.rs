//! What the methods share while one failure is shrunk: its trials, and what is known of the generator.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use bytes::Bytes;

use super::Checkpoint;
use super::calibration::affordable;
use super::passes::Explored;
use super::same_bug::SameBug;
use super::trials::{Flow, Trials};
use crate::engine::sampling::{ENOUGH_BYTES, Samples, sample};
use crate::engine::{Candidate, Event};
use crate::format::Format;
use crate::format::infer::{self, Guess, Trust};
use crate::model::{CaseId, Error, Message, Tape, Validity, verbose};
use crate::problem::Problem;
use crate::toolchain::{Program, Variant};

/// It stands among the finished methods, so that a checkpoint has it.
const HIDDEN_PROMISE: &str = "hidden-promise";
/// A branch of the brute is looked for in so many samples.
const TRACED_SAMPLES: usize = 120;

/// What is kept from one failure of a run to the next.
#[derive(Default)]
pub struct Memory {
    /// Outputs of the generator.
    pub samples: Samples,
    pub explored: Explored,
}

/// One failure being shrunk.
pub struct Context<'a> {
    pub problem: &'a Problem,
    pub memory: &'a mut Memory,
    pub trials: Trials<'a>,
    /// The input as it was found.
    pub original: &'a Bytes,
    /// The answer to the certain input that this run started from.
    pub first_answer: Option<&'a [u8]>,
    /// The best rests on a guess that has not been edited as far as it goes.
    pub resumes_guess: bool,
    /// An earlier run has made the guess that comes second.
    pub has_a_second: bool,
    /// Where the cuts of the generator's tape ended, for when later methods have left it behind.
    pub taped: Option<Candidate>,
    /// What has been inferred so far.
    pub guesses: HashMap<Trust, Option<Guess>>,
    /// The case that it was found at, whose seed the samples are taken from.
    pub id: CaseId,
    /// See [`Checkpoint::finished`].
    pub finished: BTreeMap<String, bool>,
    /// Where work was first left out to save time for the rest, if it was. The next run starts there.
    pub first_haste: Option<Checkpoint>,
    pub notes: Vec<Message>,
}

impl Context<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        let (finished, exploration) = match &self.first_haste {
            Some(haste) => (&haste.finished, haste.exploration),
            None => (&self.finished, self.trials.exploration),
        };
        Checkpoint {
            finished: finished.clone(),
            origin: self.trials.best.certain.candidate.origin.clone(),
            exploration,
            misses: self.trials.misses.clone(),
        }
    }

    /// Notes that the present method leaves work out. That counts as reaching the deadline.
    pub fn make_haste(&mut self) {
        if self.first_haste.is_none() {
            self.first_haste = Some(self.checkpoint());
        }
    }

    /// Whether edits that fit the inferred format have been seen to make inputs invalid.
    pub fn has_hidden_promise(&self) -> bool {
        self.finished.contains_key(HIDDEN_PROMISE)
    }

    pub fn note_hidden_promise(&mut self) {
        self.finished.insert(HIDDEN_PROMISE.to_owned(), true);
    }

    pub fn is_opaque(&self) -> bool {
        self.problem
            .generator
            .as_ref()
            .is_some_and(|generator| generator.is_opaque())
    }

    pub fn note(&mut self, note: Message) {
        verbose!("common.verbatim", text = note);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn has_a_tape(&self) -> bool {
        let candidate = &self.trials.best.certain.candidate;
        // Beside a user's generator, a format's tapes are not the generator's.
        let is_formats = candidate.validity == Validity::Format && self.is_opaque();
        candidate.origin.id().is_some() && !is_formats
    }

    /// Makes the builds that will be needed, and where nothing validates, sets up the guard on the
    /// bug.
    pub fn prepare(&mut self) -> Flow<()> {
        self.trials.tester.check_deadline()?;
        self.trials.time_again()?;
        let (problem, start) = (self.problem, self.trials.best.certain.clone());
        let is_guarded = problem.judge.validity().is_none()
            && (self.is_opaque() || start.candidate.validity == Validity::Inferred);
        let wanted = if is_guarded {
            SameBug::builds(problem, &start)
        } else {
            Vec::new()
        };
        let built = self.build(&wanted)?;
        if is_guarded || (self.is_opaque() && problem.format.is_none()) {
            self.take_samples()?;
        }
        if is_guarded {
            let samples = self.memory.samples.inputs.iter();
            let traced = samples.take(affordable(&self.trials, TRACED_SAMPLES));
            let generated = [self.original].into_iter().chain(traced).cloned();
            let tester = &mut self.trials.tester;
            tester.same_bug = Some(SameBug::new(start, &tester.evaluator, built, generated));
        }
        Ok(())
    }

    /// Those of the `wanted` builds that can be made. The generator's hooked copy is built beside
    /// them, and none of it is charged to the deadline.
    fn build(&mut self, wanted: &[(&Program, Variant)]) -> Flow<Vec<(Program, Variant)>> {
        let generator = self.problem.generator.as_deref();
        let generator = generator.filter(|_| self.has_a_tape());
        let build = |job: Option<&(&Program, Variant)>| match (job, generator) {
            (Some(&(program, variant)), _) => Ok(program.variant(variant)?.map(|it| (it, variant))),
            (None, Some(generator)) => generator.taped().map(|_| None),
            (None, None) => Ok(None),
        };
        self.trials.listener.on(Event::Building);
        let started = Instant::now();
        let jobs = wanted.iter().map(Some).chain([None]);
        let results = self.trials.workers.until(jobs, build, |_| false);
        self.trials.tester.deadline.postpone(started.elapsed());

        let mut built = Vec::new();
        for result in results {
            match result {
                Ok(program) => built.extend(program),
                Err(Error::Refused(why)) => verbose!("common.verbatim", text = why),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(built)
    }

    /// Fills [`Memory::samples`]. If a slow generator would use up the deadline on that alone, it
    /// is stopped halfway, so that some shrinking gets done.
    fn take_samples(&mut self) -> Flow<()> {
        // A huge input of the generator's shows as much as another would.
        let is_enough = self.original.len() >= ENOUGH_BYTES && self.has_a_tape();
        if self.memory.samples.inputs.is_empty()
            && !is_enough
            && let Some(generator) = self.problem.generator.as_deref()
        {
            let halfway = self.trials.tester.deadline.halfway();
            let workers = self.trials.workers;
            let samples = sample(generator, self.id.seed, workers, |_| halfway.is_reached())?;
            self.trials.tester.check_deadline()?;
            self.memory.samples = samples;
        }
        if self.memory.samples.is_cut_short {
            self.make_haste();
        }
        Ok(())
    }

    /// The failure as it was found, and then the samples.
    fn valid_inputs(&self) -> Vec<&[u8]> {
        let samples = self.memory.samples.inputs.iter();
        // Two huge inputs would take twice the time and memory of one.
        let has_room = |sample: &&Bytes| sample.len().min(self.original.len()) < ENOUGH_BYTES;
        let inputs = [self.original].into_iter().chain(samples.filter(has_room));
        inputs.map(AsRef::as_ref).collect()
    }

    /// Of the certain input, and then of the other [`Context::valid_inputs`].
    pub fn valid_tapes(&self, format: &Format) -> Vec<Tape> {
        let certain = self.trials.best.certain.input();
        let others = self.valid_inputs().into_iter().filter(|&it| it != certain);
        let reads = [certain]
            .into_iter()
            .chain(others)
            .flat_map(|it| format.read(it));
        reads.map(|read| read.tape).collect()
    }

    /// A format that the generator's outputs fit.
    pub fn infer(&mut self, trust: Trust) -> Flow<Option<Guess>> {
        self.trials.tester.check_deadline()?;
        let known = self.guesses.get(&trust).cloned();
        let mut is_new = known.is_none();
        let mut inputs = self.valid_inputs();
        let mut guess = known.unwrap_or_else(|| infer::infer(&inputs, trust));
        // A shrunk input would hide the generator's floors, so it only counts if it does not fit.
        let certain = self.trials.best.certain.input();
        if certain != self.original
            && guess
                .as_ref()
                .is_some_and(|it| it.format.read(certain).is_err())
        {
            inputs.push(certain);
            (guess, is_new) = (infer::infer(&inputs, trust), true);
        }
        if let (Some(guess), true) = (&guess, is_new) {
            verbose!(
                "log.inferred",
                format = guess.format.text().replace('\n', "; ")
            );
        }
        self.guesses.insert(trust, guess.clone());
        Ok(guess)
    }
}
