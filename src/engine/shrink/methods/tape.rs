//! Edits the generator's own draws, so that the generator makes every candidate.

use super::Context;
use crate::engine::shrink::descent::{Descent, Position, Space};
use crate::engine::shrink::trials::Flow;
use crate::engine::{Candidate, Origin};
use crate::format::infer::Trust;
use crate::model::{CaseId, Error, Generator, Result, Tape, Taped, msg};

/// When the structure can go below the generator's least size, a tape that has spent so many
/// evaluations without a gain gives way to it.
const PATIENCE_BEFORE_STRUCTURE: u64 = 2500;

pub fn edit_draws(context: &mut Context) -> Flow<bool> {
    let Some(generator) = context.problem.generator.as_deref() else {
        return Ok(false);
    };
    let start = &context.trials.best.certain.candidate;
    let input = start.input().to_vec();
    let (source, tape, id) = match open(generator, start) {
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
    if structure_follows && !context.trials.is_tle() {
        context.trials.set_patience(PATIENCE_BEFORE_STRUCTURE);
    }
    let space = Space {
        source,
        id,
        policy: generator.validity().into(),
        admits: &admits,
    };
    Descent::new(&mut context.trials, space, Position::new(tape, input))
        .shrink(&mut context.memory.explored)?;
    Ok(true)
}

/// The tape that makes `start`, with its source and its case. A refusal says why there is none.
fn open<'a>(
    generator: &'a dyn Generator,
    start: &Candidate,
) -> Result<(&'a dyn Taped, Tape, CaseId)> {
    let source = generator.taped()?;
    let (tape, id) = match &start.origin {
        Origin::Seed(id) => (source.record(*id)?.tape, *id),
        Origin::Tape { tape, parent } => (tape.to_vec(), *parent),
        Origin::Given => return Err(msg!("tape.not_repeatable").into()),
    };
    if tape.is_empty() {
        return Err(msg!("tape.no_draws").into());
    }
    // A saved tape has no ranges, and only a replay brings them back.
    let replayed = source.replay(&tape, id)?;
    if !replayed.gives(start.input()) {
        return Err(msg!("tape.not_repeatable").into());
    }
    Ok((source, replayed.tape, id))
}
