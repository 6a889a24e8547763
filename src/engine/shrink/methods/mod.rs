//! The methods of shrinking, in order. Each has a line in [`METHODS`].

mod recipe;
mod seeds;
mod structure;
mod tape;
pub mod text;

use std::collections::BTreeMap;

use super::passes::Explored;
use super::trials::{Flow, Halt, Patience, Trials};
use super::{Checkpoint, Exploration};
use crate::engine::sampling::{Samples, sample};
use crate::format::infer::{self, Guess, Trust};
use crate::model::{CaseId, Message, Validity, msg, verbose};
use crate::problem::Problem;

/// Fewer samples than this say too little about a generator to shrink by.
const LEAST_SAMPLES: usize = 20;
/// Editing takes some 200 bytes for each unit of size.
const MAX_EDITED: usize = 2_000_000;

struct Method {
    /// It is saved in checkpoints.
    name: &'static str,
    applies: fn(&Context) -> bool,
    /// Whether it holds the input as a tape or as words.
    edits: bool,
    /// Says whether it worked, so that the methods which stand in for it are not needed.
    run: fn(&mut Context) -> Flow<bool>,
}

const RECIPE: &str = "recipe";
const TAPE: &str = "tape";
const FORMAT: &str = "format";
const INFERRED: &str = "inferred-format";
const SEEDS: &str = "seeds";

const METHODS: [Method; 9] = [
    Method {
        name: RECIPE,
        applies: |context| {
            context
                .trials
                .best
                .certain
                .candidate
                .origin
                .recipe()
                .is_some()
        },
        edits: false,
        run: recipe::shrink_recipe,
    },
    // When every success costs seconds, the one step that gains the most has to come first.
    Method {
        name: "seeds-first",
        applies: |context| context.trials.is_tle() && !context.worked(RECIPE),
        edits: false,
        run: seeds::before_other_methods,
    },
    Method {
        name: TAPE,
        applies: |context| {
            let candidate = &context.trials.best.certain.candidate;
            // Beside a user's generator, a format's tapes are not the generator's.
            let is_formats = candidate.validity == Validity::Format && context.is_opaque();
            candidate.origin.id().is_some() && !is_formats
        },
        edits: true,
        run: tape::edit_draws,
    },
    Method {
        name: FORMAT,
        applies: |context| context.problem.format.is_some() && !context.tape_is_enough(),
        edits: true,
        run: structure::by_users_format,
    },
    Method {
        name: INFERRED,
        applies: |context| context.problem.format.is_none() && context.is_opaque(),
        edits: true,
        run: structure::by_inferred_format,
    },
    Method {
        name: "own-format",
        applies: |context| context.has_validator() && !context.could_edit_freely(),
        edits: true,
        run: structure::by_own_format,
    },
    Method {
        name: "text",
        applies: |context| context.has_validator() && !context.tape_is_enough(),
        edits: true,
        run: text::edit_text,
    },
    Method {
        name: SEEDS,
        applies: |context| !context.could_edit_freely(),
        edits: false,
        run: seeds::as_a_last_resort,
    },
    Method {
        name: "inferred-format-again",
        applies: |context| context.worked(SEEDS) && context.is_opaque(),
        edits: true,
        run: structure::by_inferred_format,
    },
];

/// What is kept from one failure of a run to the next.
#[derive(Default)]
pub struct Memory {
    /// Outputs of the generator.
    samples: Samples,
    explored: Explored,
}

/// One failure being shrunk.
pub struct Context<'a> {
    pub problem: &'a Problem,
    pub memory: &'a mut Memory,
    pub trials: Trials<'a>,
    /// The input as it was found.
    pub original: &'a [u8],
    /// The answer to the certain input that this run started from.
    pub first_answer: Option<&'a [u8]>,
    /// The best rests on a guess of an earlier run's, and no method has ended since.
    pub guess_is_unfinished: bool,
    /// The case that it was found at, whose seed the samples are taken from.
    pub id: CaseId,
    /// See [`Checkpoint::finished`].
    pub finished: BTreeMap<String, bool>,
    /// Where work was first left out to save time for the rest, if it was. The next run starts there.
    pub first_haste: Option<Checkpoint>,
    pub notes: Vec<Message>,
}

pub fn run_all(context: &mut Context) -> Flow<()> {
    // An input that the user hands in is edited at any cost.
    let is_given = context.trials.best.certain.candidate.validity == Validity::Given;
    let most = if is_given { usize::MAX } else { MAX_EDITED };
    let was_too_large = context.trials.best.certain_rank.size > most;
    run_each(context, most)?;
    let is_too_large = context.trials.best.certain_rank.size > most;
    if is_too_large && !context.worked(RECIPE) {
        context.note(msg!("shrink.too_large", most));
    } else if was_too_large && !is_too_large {
        run_each(context, most)?;
    }
    Ok(())
}

/// Those that have not run yet. An input above size `most` is not edited.
fn run_each(context: &mut Context, most: usize) -> Flow<()> {
    for method in METHODS {
        if context.worked(RECIPE) && recipe::is_final(&context.trials) {
            break;
        }
        if !context.finished.contains_key(method.name) && (method.applies)(context) {
            if method.edits && context.trials.best.certain_rank.size > most {
                continue;
            }
            let worked = run(&method, context)?;
            context.finished.insert(method.name.to_owned(), worked);
            context.trials.exploration = Exploration::default();
            context.guess_is_unfinished = false;
        }
    }
    Ok(())
}

fn run(method: &Method, context: &mut Context) -> Flow<bool> {
    let patience = if context.worked(RECIPE) {
        recipe::patience_after(&context.trials)
    } else {
        Patience::USUAL
    };
    let trials = &mut context.trials;
    trials.tester.check_deadline()?;
    trials.set_patience(patience);
    let (from, evaluations_before) = (trials.best.rank.size, trials.evaluations);
    let ended = (method.run)(context);

    let trials = &mut context.trials;
    let evaluations = trials.evaluations - evaluations_before;
    verbose!(
        "log.method",
        name = method.name,
        evaluations,
        from,
        to = trials.best.rank.size
    );
    for (name, pass) in std::mem::take(&mut trials.passes) {
        verbose!(
            "log.pass",
            name,
            evaluations = pass.evaluations,
            gain = pass.gain,
            improvements = pass.improvements
        );
    }
    match ended {
        Err(Halt::Stalled) => {
            verbose!("log.stalled", name = method.name);
            Ok(true)
        }
        ended => ended,
    }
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
    fn make_haste(&mut self) {
        if self.first_haste.is_none() {
            self.first_haste = Some(self.checkpoint());
        }
    }

    fn worked(&self, method: &str) -> bool {
        self.finished.get(method) == Some(&true)
    }

    fn is_opaque(&self) -> bool {
        self.problem
            .generator
            .as_ref()
            .is_some_and(|generator| generator.is_opaque())
    }

    fn has_validator(&self) -> bool {
        self.problem.judge.validity() == Some(Validity::Validator)
    }

    /// A built-in problem's or a format's tapes can make every valid input.
    fn tape_is_enough(&self) -> bool {
        self.worked(TAPE) && !self.is_opaque()
    }

    fn could_edit_freely(&self) -> bool {
        [TAPE, FORMAT, INFERRED]
            .into_iter()
            .any(|method| self.worked(method))
    }

    fn note(&mut self, note: Message) {
        verbose!("common.verbatim", text = note);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Fills [`Memory::samples`]. If a slow generator would use up the deadline on that alone, it
    /// is stopped halfway, so that some shrinking gets done.
    fn take_samples(&mut self) -> Flow<()> {
        if self.memory.samples.inputs.is_empty()
            && let Some(generator) = self.problem.generator.as_deref()
        {
            let deadline = self.trials.tester.deadline;
            let halfway = deadline.halfway();
            let is_out_of_time =
                |count| deadline.is_reached() || (count >= LEAST_SAMPLES && halfway.is_reached());
            let samples = sample(generator, self.id.seed, self.trials.workers, is_out_of_time)?;
            self.trials.tester.check_deadline()?;
            self.memory.samples = samples;
        }
        if self.memory.samples.is_cut_short {
            self.make_haste();
        }
        Ok(())
    }

    /// A format that the generator's outputs fit.
    fn infer(&mut self, trust: Trust) -> Flow<Option<Guess>> {
        self.take_samples()?;
        let mut inputs: Vec<&[u8]> = self
            .memory
            .samples
            .inputs
            .iter()
            .map(Vec::as_slice)
            .collect();
        inputs.push(self.original);
        let mut guess = infer::infer(&inputs, trust);
        // A shrunk input would hide the generator's floors, so it only counts if it does not fit.
        let certain = self.trials.best.certain.input();
        if guess
            .as_ref()
            .is_some_and(|guess| guess.format.read(certain).is_err())
        {
            inputs.push(certain);
            guess = infer::infer(&inputs, trust);
        }
        if let Some(guess) = &guess {
            verbose!(
                "log.inferred",
                format = guess.format.text().replace('\n', "; ")
            );
        }
        Ok(guess)
    }
}
