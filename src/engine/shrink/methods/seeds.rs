//! Edits nothing: tries further cases of the generator, the smallest first.

use super::Context;
use crate::engine::Candidate;
use crate::engine::shrink::rank::size_of_input;
use crate::engine::shrink::trials::{Flow, Proposal};
use crate::model::{CaseId, unless_fault};

/// So many cases are generated, or as many as make about so many bytes.
const MAX_SEEDS: usize = 2000;
const MAX_BYTES: usize = 64 << 20;

/// It has worked if one of them met the objective.
pub fn smallest_seed(context: &mut Context) -> Flow<bool> {
    let Some(generator) = context.problem.generator.as_deref() else {
        return Ok(false);
    };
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
    let seeds = MAX_SEEDS.min(MAX_BYTES / context.original.len().max(1));
    let mut smaller = Vec::new();
    for measured in trials.workers.until(0..seeds, measure, Result::is_err) {
        if let Some((size, id)) = measured?
            && size < trials.best.certain_rank.size
        {
            smaller.push((size, id));
        }
    }
    smaller.sort_by_key(|&(size, _)| size);

    // The smallest come first and pass quickly, so even for a TLE they must not use up the
    // patience.
    trials.set_patience(u64::MAX);
    let propose =
        |(_, id)| Ok(make(id)?.map_or(Proposal::Skip, |candidate| Proposal::Test(candidate, ())));
    let (found, _) = trials.first(generator.validity().into(), smaller.into_iter(), propose)?;
    Ok(found.is_some())
}
