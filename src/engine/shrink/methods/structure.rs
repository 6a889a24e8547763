//! Reads the input by a format, which turns it into a tape, and edits that.

use duipai_generators::Draw;

use super::{Context, TAPE, TAPE_CUTS, small};
use crate::engine::Candidate;
use crate::engine::shrink::calibration::{Baseline, PinnedLanes};
use crate::engine::shrink::codes::Codes;
use crate::engine::shrink::descent::{Descent, Position, Space};
use crate::engine::shrink::invariants::Invariants;
use crate::engine::shrink::passes::Extent;
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::{Flow, Halt, Proposal, ValidityPolicy};
use crate::engine::shrink::zeros::RareZeros;
use crate::format::FormatGenerator;
use crate::format::infer::{self, Guess, Trust};
use crate::model::{Validity, msg};

/// An input of this size or more that a validator did not let be halved has a structure that the
/// inferred format misses.
const HALVABLE_SIZE: usize = 30;
/// How many of the smallest failing samples are tried as a better start.
const FAILING_SAMPLES: usize = 3;
/// Fewer samples than this seldom show a bound by reaching it.
const FEW_SAMPLES: usize = 20;

type Guard<'a> = &'a (dyn Fn(&[Draw]) -> bool + Sync);
const UNGUARDED: Guard = &|_| true;

pub fn by_users_format(context: &mut Context) -> Flow<bool> {
    let problem = context.problem;
    match (&problem.format, problem.judge.validity()) {
        (Some(format), Some(validity)) => descend(
            context,
            format,
            validity.into(),
            UNGUARDED,
            Extent::Everything,
        ),
        _ => Ok(false),
    }
}

/// With a validator to correct it, even a format guessed from the one input is a better guide than
/// none.
pub fn by_own_format(context: &mut Context) -> Flow<bool> {
    let guess = infer::infer(&[context.trials.best.finding.input()], Trust::Validated);
    descend_validated(context, guess, true, Extent::Everything)
}

/// Counts that are always equal fall together here, and what may be a position falls with them. That
/// holds however they are assigned, so it makes small cases that a validator will accept.
pub fn by_scaling_down(context: &mut Context) -> Flow<bool> {
    let (Some(guess), Some(validity)) = (
        context.infer(Trust::ScaledDown)?,
        context.problem.judge.validity(),
    ) else {
        return Ok(false);
    };
    let policy = ValidityPolicy {
        validates_first: true,
        ..validity.into()
    };
    small::by_format(&mut context.trials, &guess.format, policy, &|_| true)
}

/// It has worked if a format was inferred and every kind of edit could be used.
pub fn by_inferred_format(context: &mut Context) -> Flow<bool> {
    if context.problem.judge.validity().is_some() {
        return by_validated_guess(context);
    }
    let has_few = context.memory.samples.inputs.len() < FEW_SAMPLES;
    let has_tape = context.worked(TAPE) || context.worked(TAPE_CUTS);
    let Some(guess) = context.infer(if has_few {
        Trust::ScaledDown
    } else {
        Trust::Guess
    })?
    else {
        if !has_tape {
            context.note(msg!("shrink.no_format"));
        }
        return Ok(false);
    };
    // Away from the generator's floors, the tape has all the freedom that it needs. If it has only been
    // cut so far, it may yet come down to one.
    if has_tape && !guess.is_at_a_floor(context.trials.best.certain.input()) {
        return Ok(context.worked(TAPE));
    }
    descend_unvalidated(context, &FormatGenerator::for_shrinking(guess.format))
}

/// Where counts are always equal, the format may have mixed them up. Then they still fall together.
fn by_validated_guess(context: &mut Context) -> Flow<bool> {
    let before = context.trials.best.rank.size;
    let apart = context.infer(Trust::Validated)?;

    if before >= HALVABLE_SIZE {
        descend_validated(context, apart.clone(), false, Extent::Cuts)?;
    }
    if context.trials.best.rank.size >= HALVABLE_SIZE && apart.is_some() {
        let together = context.infer(Trust::ScaledDown)?;
        descend_validated(context, together, true, Extent::Cuts)?;
    }
    let fits = descend_validated(context, apart, false, Extent::Everything)?;
    let after = context.trials.best.rank.size;
    Ok(fits && (before < HALVABLE_SIZE || after < before / 2))
}

fn descend_validated(
    context: &mut Context,
    guess: Option<Guess>,
    validates_first: bool,
    extent: Extent,
) -> Flow<bool> {
    let (Some(guess), Some(validity)) = (guess, context.problem.judge.validity()) else {
        return Ok(false);
    };
    let policy = ValidityPolicy {
        validates_first,
        ..validity.into()
    };
    descend(
        context,
        &FormatGenerator::for_shrinking(guess.format),
        policy,
        UNGUARDED,
        extent,
    )
}

/// With nobody to ask, edits are held to what all the samples kept, and to what calibration allows.
fn descend_unvalidated(context: &mut Context, source: &FormatGenerator) -> Flow<bool> {
    let format = &source.format;
    let tapes = context.valid_tapes(format);
    let Some(invariants) = Invariants::learn(format, &tapes) else {
        context.note(msg!("shrink.no_format"));
        return Ok(false);
    };
    let zeros = RareZeros::learn(format, &tapes);
    let codes = Codes::learn(format, &tapes);
    drop(tapes);
    let is_usual = |tape: &[Draw]| zeros.allow(tape) && codes.allow(tape) && invariants.allow(tape);
    let admits = |input: &[u8]| format.read(input).is_ok_and(|read| is_usual(&read.tape));

    let answers = [context.first_answer, context.trials.best.certain.answer()];
    let answers: Vec<Vec<u8>> = answers.into_iter().flatten().map(<[u8]>::to_vec).collect();
    let samples = &context.memory.samples.inputs;
    let baseline = Baseline::measure(&mut context.trials, samples, format, &answers)?;
    try_failing_samples(context, &baseline, &admits)?;
    let policy = ValidityPolicy {
        answers: Some(&baseline.answers),
        ..Validity::Inferred.into()
    };
    let space = Space {
        source,
        is_generator: false,
        id: context.id,
        policy,
        admits: &|tape, _| is_usual(tape),
        deadline: context.trials.tester.deadline,
    };
    let pinned = PinnedLanes::find(&mut context.trials, &space, &baseline)?;
    if pinned.is_empty() {
        if context.trials.best.rank.size > small::LARGE {
            context.resumes_guess |=
                small::by_format(&mut context.trials, format, policy, &admits)?;
        }
        return descend(context, source, policy, &is_usual, Extent::Everything);
    }
    // The certain input is going to lead, so it has the time first. The guess gets a second turn.
    if !context.has_hidden_promise() {
        context.note_hidden_promise();
        return Ok(false);
    }
    context.resumes_guess = false;
    let start = format.read(context.trials.best.certain.input());
    let start = start
        .map(|read| pinned.draws_of(&read.tape))
        .unwrap_or_default();
    descend(
        context,
        source,
        policy,
        &|tape| pinned.allow(&start, tape) && is_usual(tape),
        Extent::Everything,
    )?;
    // A pinned count leaves nothing to cut, and the guess is shown as doubtful anyway.
    if context.trials.best.rank.size == context.trials.best.certain_rank.size {
        descend(context, source, policy, &is_usual, Extent::Cuts)?;
    }
    Ok(false)
}

fn try_failing_samples(
    context: &mut Context,
    baseline: &Baseline,
    admits: small::Admits,
) -> Flow<()> {
    let failing = baseline.failing.iter().filter(|input| admits(input));
    let mut failing: Vec<_> = failing
        .map(|input| (Rank::of(input), input.clone()))
        .collect();
    failing.retain(|(rank, _)| *rank < context.trials.best.certain_rank);
    failing.sort();
    let propose = |(_, input)| {
        Ok(Proposal::Test(
            Candidate::given(input, Validity::Generator),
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
    extent: Extent,
) -> Flow<bool> {
    let best = &context.trials.best;
    let resumes =
        std::mem::take(&mut context.resumes_guess) && policy.validity == Validity::Inferred;
    let start = if resumes {
        &best.finding
    } else {
        &best.certain
    };
    let input = start.candidate.case.input.clone();
    let Ok(tape) = source.format.read(&input).map(|read| read.tape) else {
        return Ok(false);
    };
    let space = Space {
        source,
        is_generator: false,
        id: context.id,
        policy,
        admits: &|tape, _| guard(tape),
        deadline: context.trials.tester.deadline,
    };
    let position = Position::new(tape, input);
    let mut descent = Descent::new(&mut context.trials, space, position);
    match descent.shrink(extent, &mut context.memory.explored) {
        Ok(()) | Err(Halt::Stalled) => Ok(true),
        Err(halt) => Err(halt),
    }
}
