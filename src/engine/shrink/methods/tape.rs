//! Edits the generator's own draws, so that the generator makes every candidate.

use super::{Context, small};
use crate::engine::Origin;
use crate::engine::shrink::descent::{Descent, Position, Space};
use crate::engine::shrink::passes::Extent;
use crate::engine::shrink::trials::Flow;
use crate::engine::shrink::zeros::RareZeros;
use crate::format::infer::Trust;
use crate::model::{CaseId, Error, Generator, Result, Taped, msg};

pub fn edit_draws(context: &mut Context) -> Flow<bool> {
    descend(context, Extent::Everything)
}

/// The structure may then have its turn at the counts before any value is lowered.
pub fn cut_draws(context: &mut Context) -> Flow<bool> {
    let worked = descend(context, Extent::Cuts)?;
    context.taped = worked.then(|| context.trials.best.certain.candidate.clone());
    Ok(worked)
}

fn descend(context: &mut Context, extent: Extent) -> Flow<bool> {
    let Some(generator) = context.problem.generator.as_deref() else {
        return Ok(false);
    };
    // Random values up to 1e9 are nearly always distinct, and lowered ones are not, so keep the
    // properties that every sample had, unless a validator knows better.
    let mut habits = None;
    if generator.is_opaque()
        && context.problem.judge.validity().is_none()
        && generator.taped().is_ok()
        && let Some(guess) = context.infer(Trust::Guess)?
    {
        let zeros = RareZeros::learn(&guess.format, &context.valid_tapes(&guess.format));
        habits = Some((guess.format, zeros));
    }
    let admits = |input: &[u8]| {
        habits.as_ref().is_none_or(|(format, zeros)| {
            let tape = format.read_ignoring_ranges(input);
            tape.is_some_and(|tape| zeros.allow(&tape))
        })
    };

    let is_large = context.trials.best.certain_rank.size > small::LARGE;
    if extent == Extent::Cuts && is_large && !small::by_draws(context, &admits)? {
        return Ok(false);
    }
    let start = match &context.taped {
        Some(earlier) if !context.has_a_tape() => earlier,
        _ => &context.trials.best.certain.candidate,
    };
    let mut opened = open(generator, &start.origin, start.input());
    // A saved tape means nothing once the generator has been edited, but the seed may still work.
    if matches!(opened, Err(Error::Refused(_))) && matches!(start.origin, Origin::Tape { .. }) {
        opened = open(generator, &Origin::Seed(context.id), context.original);
    }
    let (source, position, id) = match opened {
        Ok(opened) => opened,
        Err(Error::Refused(why)) => {
            context.note(msg!("shrink.no_tape", why));
            return Ok(false);
        }
        Err(error) => return Err(error.into()),
    };

    let space = Space {
        source,
        is_generator: true,
        id,
        policy: generator.validity().into(),
        admits: &|_, input| admits(input),
        deadline: context.trials.tester.deadline,
    };
    Descent::new(&mut context.trials, space, position)
        .shrink(extent, &mut context.memory.explored)?;
    Ok(true)
}

/// The tape that makes `input`, with its source and its case. A refusal says why there is none.
fn open<'a>(
    generator: &'a dyn Generator,
    origin: &Origin,
    input: &[u8],
) -> Result<(&'a dyn Taped, Position, CaseId)> {
    let source = generator.taped()?;
    let (tape, id) = match origin {
        Origin::Seed(id) => (source.record(*id)?.tape, *id),
        Origin::Tape { tape, parent } => (tape.to_vec(), *parent),
        Origin::Recipe(_) | Origin::Given => return Err(msg!("tape.not_repeatable").into()),
    };
    if tape.is_empty() {
        return Err(msg!("tape.no_draws").into());
    }
    // A saved tape has no ranges, and only a replay brings them back.
    let replayed = source.replay(&tape, id)?;
    if !replayed.gives(input) {
        return Err(msg!("tape.not_repeatable").into());
    }
    Ok((source, Position::new(replayed.tape, input.to_vec()), id))
}
