//! Edits the generator's own draws, so that the generator makes every candidate.

use super::Context;
use crate::engine::Origin;
use crate::engine::shrink::descent::{Descent, Position, Space};
use crate::engine::shrink::trials::{Flow, Patience};
use crate::format::infer::Trust;
use crate::model::{CaseId, Error, Generator, Result, Taped, msg};

/// When the structure can go below the generator's least size, a tape that has spent so many
/// evaluations without a gain gives way to it.
const PATIENCE_BEFORE_STRUCTURE: Patience = Patience {
    otherwise: 2500,
    ..Patience::USUAL
};

pub fn edit_draws(context: &mut Context) -> Flow<bool> {
    let Some(generator) = context.problem.generator.as_deref() else {
        return Ok(false);
    };
    let start = &context.trials.best.certain.candidate;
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

    // Random values up to 1e9 are nearly always distinct, and lowered ones are not, so keep the
    // properties that every sample had, unless a validator knows better.
    let is_validated = context.problem.judge.validity().is_some();
    let guard = if generator.is_opaque() && !is_validated {
        context.infer(Trust::Guess)?
    } else {
        None
    };
    let admits = |_: &[_], input: &[u8]| {
        guard
            .as_ref()
            .is_none_or(|guess| guess.format.has_the_properties(input))
    };

    let has_floors = guard.as_ref().is_some_and(|guess| !guess.floors.is_empty());
    let structure_follows = generator.is_opaque() && (is_validated || has_floors);
    if structure_follows {
        context.trials.set_patience(PATIENCE_BEFORE_STRUCTURE);
    }
    let space = Space {
        source,
        is_generator: true,
        id,
        policy: generator.validity().into(),
        admits: &admits,
    };
    Descent::new(&mut context.trials, space, position).shrink(&mut context.memory.explored)?;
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
