//! Edits nothing: tries further cases of the generator, the smallest first.

use std::ops::Range;

use super::Context;
use crate::engine::shrink::effort::Spending;
use crate::engine::shrink::rank::size_of_input;
use crate::engine::shrink::trials::{Flow, Proposal};
use crate::engine::{Candidate, Deadline};
use crate::model::{CaseId, Generator, unless_fault};

/// So many cases are generated, or as many as make about so many bytes.
const SEEDS_OF_A_PROGRAM: usize = 2000;
const SEEDS_INSIDE_DUIPAI: usize = 5000;
const MAX_BYTES: usize = 64 << 20;
/// They are tried in rounds of so many, so that a deadline loses only the last round.
const ROUND: usize = 100;

/// However slow the programs are, this leaves the other methods half of the time.
pub fn before_other_methods(context: &mut Context) -> Flow<bool> {
    let halfway = context.trials.tester.deadline.halfway();
    try_seeds(context, Some(halfway))
}

pub fn as_a_last_resort(context: &mut Context) -> Flow<bool> {
    try_seeds(context, None)
}

/// It has worked if one of them met the objective.
fn try_seeds(context: &mut Context, give_way: Option<Deadline>) -> Flow<bool> {
    let Some(generator) = context.problem.generator.as_deref() else {
        return Ok(false);
    };
    // The smallest come first and pass quickly, so even for a TLE they must not use up a
    // ration.
    context.trials.begin_method(Spending::Bounded);
    let most = if generator.is_opaque() {
        SEEDS_OF_A_PROGRAM
    } else {
        SEEDS_INSIDE_DUIPAI
    };
    let end = most.min(MAX_BYTES / context.original.len().max(1));
    let rounds_done = context.trials.exploration.round as usize;
    let mut found = false;
    for start in (0..end).step_by(ROUND).skip(rounds_done) {
        if give_way.is_some_and(Deadline::is_reached) {
            context.make_haste();
            break;
        }
        found |= try_round(context, generator, start..end.min(start + ROUND))?;
        context.trials.exploration.round += 1;
    }
    Ok(found)
}

fn try_round(
    context: &mut Context,
    generator: &dyn Generator,
    indices: Range<usize>,
) -> Flow<bool> {
    let trials = &mut context.trials;
    let make = |id| unless_fault(Candidate::from_seed(generator, id));
    // Only sizes are kept, and the few that get tried are made again.
    let measure = |index: usize| -> Flow<_> {
        trials.tester.check_deadline()?;
        let id = CaseId {
            seed: !context.id.seed,
            index: index as u64,
        };
        Ok(make(id)?.map(|candidate| (size_of_input(candidate.input()), id)))
    };
    let mut smaller = Vec::new();
    for measured in trials.workers.until(indices, measure, Result::is_err) {
        if let Some((size, id)) = measured?
            && size < trials.best.certain_rank.size
        {
            smaller.push((size, id));
        }
    }
    smaller.sort_by_key(|&(size, _)| size);

    let propose =
        |(_, id)| Ok(make(id)?.map_or(Proposal::Skip, |candidate| Proposal::Test(candidate, ())));
    let (found, _) = trials.first(generator.validity().into(), smaller.into_iter(), propose)?;
    Ok(found.is_some())
}
