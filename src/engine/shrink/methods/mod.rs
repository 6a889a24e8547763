//! The methods of shrinking, in order. Each has a line in [`METHODS`].

mod recipe;
mod seeds;
mod small;
mod structure;
mod tape;
pub mod text;

use super::Exploration;
use super::context::Context;
use super::effort::Spending;
use super::trials::{Flow, Halt};
use crate::format::infer::Trust;
use crate::model::{Validity, msg, verbose};

/// Editing takes some 200 bytes for each unit of size.
const MAX_EDITED: usize = 5_000_000;
/// Edits of the text take three times that, and seldom get far on so much.
const MAX_TEXT: usize = 500_000;
/// From this size on, lowering each value takes thousands of evaluations.
const MIDDLING: usize = 30;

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
const TAPE_CUTS: &str = "tape-cuts";
const TAPE: &str = "tape";
const FORMAT: &str = "format";
const INFERRED: &str = "inferred-format";
const SEEDS: &str = "seeds";

const METHODS: [Method; 13] = [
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
        name: "small-cases",
        applies: |context| {
            context.problem.format.is_some() && context.is_large() && !context.worked(RECIPE)
        },
        edits: false,
        run: small::by_users_format,
    },
    Method {
        name: TAPE_CUTS,
        applies: |context| {
            context.has_a_tape() && context.is_opaque() && !context.generator_is_slow()
        },
        edits: true,
        run: tape::cut_draws,
    },
    Method {
        name: TAPE,
        applies: |context| {
            context.has_a_tape() && !context.tape_is_costly() && !context.failed(TAPE_CUTS)
        },
        edits: true,
        run: tape::edit_draws,
    },
    Method {
        name: "scaled-down",
        applies: |context| context.infers() && context.has_validator() && context.is_large(),
        edits: true,
        run: structure::by_scaling_down,
    },
    Method {
        name: FORMAT,
        applies: |context| context.problem.format.is_some() && !context.tape_is_enough(),
        edits: true,
        run: structure::by_users_format,
    },
    Method {
        name: INFERRED,
        applies: |context| context.infers(),
        edits: true,
        run: structure::by_inferred_format,
    },
    // A tape that was too costly to come first, unless the structure has made it needless.
    Method {
        name: TAPE,
        applies: |context| {
            let is_stuck = context.taped.is_some() && context.trials.best.rank.size >= MIDDLING;
            let is_untried = !context.failed(TAPE_CUTS) || context.is_large();
            context.certain_leads() && ((context.has_a_tape() && is_untried) || is_stuck)
        },
        edits: true,
        run: tape::edit_draws,
    },
    Method {
        name: "own-format",
        applies: |context| context.has_validator() && !context.could_edit_freely(),
        edits: true,
        run: structure::by_own_format,
    },
    Method {
        name: "text",
        applies: |context| {
            let fits = context.trials.best.rank.size <= MAX_TEXT || context.is_given();
            context.has_validator() && !context.tape_is_enough() && fits
        },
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
        applies: |context| {
            if context.has_hidden_promise() {
                return !context.has_a_second;
            }
            let waited_for_the_tape =
                context.worked(TAPE) && context.failed(INFERRED) && !context.has_validator();
            context.is_opaque() && (context.worked(SEEDS) || waited_for_the_tape)
        },
        edits: true,
        run: structure::by_inferred_format,
    },
];

pub fn run_all(context: &mut Context) -> Flow<()> {
    context.prepare()?;
    let most = if context.is_given() {
        usize::MAX
    } else {
        MAX_EDITED
    };
    let was_too_large = context.trials.best.certain_rank.size > most;
    run_each(context, most)?;
    let is_too_large = context.trials.best.certain_rank.size > most;
    if is_too_large && !context.worked(RECIPE) {
        context.note(msg!("shrink.too_large", most));
    } else if was_too_large && !is_too_large {
        run_each(context, most)?;
    }
    if matches!(context.guesses.get(&Trust::Validated), Some(None)) && context.is_large() {
        context.note(msg!("shrink.only_text"));
    }
    Ok(())
}

/// A generator of large inputs never takes the brute's branches for small ones, legal or not. If that
/// has kept the best long, the methods run again without that guard, for a guess that comes second.
pub fn guess_past_the_branches(context: &mut Context) -> Flow<()> {
    if context.trials.best.rank.size < MIDDLING
        || context.has_hidden_promise()
        || !context.trials.allow_any_branch()
    {
        return Ok(());
    }
    context.finished.clear();
    context.resumes_guess = true;
    run_each(context, MAX_EDITED)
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
        }
    }
    Ok(())
}

fn run(method: &Method, context: &mut Context) -> Flow<bool> {
    let trials = &mut context.trials;
    trials.tester.check_deadline()?;
    trials.begin_method(Spending::Rationed);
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
    fn worked(&self, method: &str) -> bool {
        self.finished.get(method) == Some(&true)
    }

    fn failed(&self, method: &str) -> bool {
        self.finished.get(method) == Some(&false)
    }

    fn has_validator(&self) -> bool {
        self.problem.judge.validity() == Some(Validity::Validator)
    }

    /// An input that the user hands in is edited at any cost.
    fn is_given(&self) -> bool {
        self.trials.best.certain.candidate.validity == Validity::Given
    }

    fn infers(&self) -> bool {
        self.problem.format.is_none() && self.is_opaque()
    }

    fn is_large(&self) -> bool {
        self.trials.best.rank.size > small::LARGE
    }

    fn certain_leads(&self) -> bool {
        self.trials.best.finding.candidate.validity != Validity::Inferred
            || self.has_hidden_promise()
    }

    fn generator_is_slow(&self) -> bool {
        self.memory.samples.is_cut_short
    }

    /// Whether the structure should have its turn before a user's generator is put to much work.
    fn tape_is_costly(&self) -> bool {
        let is_long = self.trials.best.rank.size >= MIDDLING;
        self.is_opaque() && (is_long || self.trials.slowness() > 1 || self.generator_is_slow())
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
}
