//! Reads the input by a format, which turns it into a tape, and edits that.

use duipai_generators::Draw;

use super::{Context, TAPE};
use crate::engine::Candidate;
use crate::engine::shrink::calibration::{Baseline, PinnedLanes};
use crate::engine::shrink::descent::{Descent, Position, Space};
use crate::engine::shrink::invariants::Invariants;
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::{Flow, Proposal, ValidityPolicy};
use crate::format::FormatGenerator;
use crate::format::infer::{self, Trust};
use crate::model::{Validity, msg};

/// An input of this size or more that a validator did not let be halved has a structure that the
/// inferred format misses.
const HALVABLE_SIZE: usize = 30;
/// How many of the smallest failing samples are tried as a better start.
const FAILING_SAMPLES: usize = 3;

/// Sees the tape that the descent started from, and an edited one.
type Guard<'a> = &'a (dyn Fn(&[Draw], &[Draw]) -> bool + Sync);
const UNGUARDED: Guard = &|_, _| true;

pub fn by_users_format(context: &mut Context) -> Flow<bool> {
    let problem = context.problem;
    match (&problem.format, problem.judge.validity()) {
        (Some(format), Some(validity)) => descend(context, format, validity.into(), UNGUARDED),
        _ => Ok(false),
    }
}

/// With a validator to correct it, even a format guessed from the one input is a better guide than
/// none.
pub fn by_own_format(context: &mut Context) -> Flow<bool> {
    let Some(guess) = infer::infer(&[context.trials.best.finding.input()], Trust::Validated) else {
        return Ok(false);
    };
    let policy = ValidityPolicy {
        validates_first: true,
        ..Validity::Validator.into()
    };
    descend(
        context,
        &FormatGenerator::for_shrinking(guess.format),
        policy,
        UNGUARDED,
    )
}

/// It has worked if a format was inferred and every kind of edit could be used.
pub fn by_inferred_format(context: &mut Context) -> Flow<bool> {
    let validity = context.problem.judge.validity();
    let trust = if validity.is_some() {
        Trust::Validated
    } else {
        Trust::Guess
    };
    let Some(guess) = context.infer(trust)? else {
        if !context.worked(TAPE) {
            context.note(msg!("shrink.no_format"));
        }
        return Ok(false);
    };
    // Away from the generator's floors, the tape had all the freedom that it needed.
    let certain = context.trials.best.certain.input();
    if context.worked(TAPE) && validity.is_none() && !guess.is_at_a_floor(certain) {
        return Ok(true);
    }
    let source = FormatGenerator::for_shrinking(guess.format);
    let Some(validity) = validity else {
        return descend_unvalidated(context, &source);
    };
    let before = context.trials.best.rank.size;
    let fits = descend(context, &source, validity.into(), UNGUARDED)?;
    Ok(fits && (before < HALVABLE_SIZE || context.trials.best.rank.size < before / 2))
}

/// With nobody to ask, edits are held to what all the samples kept, and to what calibration allows.
fn descend_unvalidated(context: &mut Context, source: &FormatGenerator) -> Flow<bool> {
    let samples = &context.memory.samples.inputs;
    let best = &context.trials.best;
    let valid = samples
        .iter()
        .map(Vec::as_slice)
        .chain([context.original, best.certain.input()]);
    let tapes: Vec<_> = valid
        .flat_map(|input| source.format.read(input))
        .map(|read| read.tape)
        .collect();
    let Some(invariants) = Invariants::learn(&source.format, &tapes) else {
        context.note(msg!("shrink.no_format"));
        return Ok(false);
    };

    let answers = [context.first_answer, best.certain.answer()];
    let answers: Vec<Vec<u8>> = answers.into_iter().flatten().map(<[u8]>::to_vec).collect();
    let baseline = Baseline::measure(&mut context.trials, samples, &source.format, &answers)?;
    try_failing_samples(context, &baseline)?;
    let policy = ValidityPolicy {
        answers: Some(&baseline.answers),
        ..Validity::Inferred.into()
    };
    let space = Space {
        source,
        is_generator: false,
        id: context.id,
        policy,
        admits: &|tape, _| invariants.allow(tape),
    };
    let pinned = PinnedLanes::find(&mut context.trials, &space, &baseline)?;
    if !pinned.is_empty() {
        context.note(msg!("shrink.hidden_promise"));
    }
    let guard = |start: &[Draw], tape: &[Draw]| pinned.allow(start, tape) && invariants.allow(tape);
    Ok(descend(context, source, policy, &guard)? && pinned.is_empty())
}

fn try_failing_samples(context: &mut Context, baseline: &Baseline) -> Flow<()> {
    let mut failing: Vec<(Rank, &Vec<u8>)> = baseline
        .failing
        .iter()
        .map(|input| (Rank::of(input), input))
        .collect();
    failing.retain(|(rank, _)| *rank < context.trials.best.certain_rank);
    failing.sort();
    let propose = |(_, input): (Rank, &Vec<u8>)| {
        Ok(Proposal::Test(
            Candidate::given(input.clone(), Validity::Generator),
            (),
        ))
    };
    let smallest = failing.into_iter().take(FAILING_SAMPLES);
    context
        .trials
        .first(Validity::Generator.into(), smallest, propose)?;
    Ok(())
}

/// Says whether the input fits the format, so that it could be edited.
fn descend(
    context: &mut Context,
    source: &FormatGenerator,
    policy: ValidityPolicy,
    guard: Guard,
) -> Flow<bool> {
    let best = &context.trials.best;
    let resumes = context.guess_is_unfinished && policy.validity == Validity::Inferred;
    let input = if resumes {
        best.finding.input()
    } else {
        best.certain.input()
    }
    .to_vec();
    let Ok(start) = source.format.read(&input) else {
        return Ok(false);
    };
    let space = Space {
        source,
        is_generator: false,
        id: context.id,
        policy,
        admits: &|tape, _| guard(&start.tape, tape),
    };
    let position = Position::new(start.tape.clone(), input);
    Descent::new(&mut context.trials, space, position).shrink(&mut context.memory.explored)?;
    Ok(true)
}
