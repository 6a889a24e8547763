//! Tries small inputs of the same kind before a large one is cut. Most bugs show on those, and a
//! hundred of them cost less than one try of the large one.

use std::sync::Arc;

use super::Context;
use crate::engine::Candidate;
use crate::engine::scale::{Lowered, Small};
use crate::engine::shrink::effort::Spending;
use crate::engine::shrink::rank::size_of_input;
use crate::engine::shrink::trials::{Flow, Proposal, Trials, ValidityPolicy};
use crate::format::{Format, Recipe};
use crate::model::{CaseId, Taped};

/// An input up to this size is simply cut.
pub const LARGE: usize = 1000;
/// The most that a count is, and how many such inputs are tried.
const RUNGS: [(i64, u64); 7] = [
    (4, 64),
    (16, 32),
    (64, 16),
    (256, 8),
    (1024, 4),
    (4096, 4),
    (16_384, 2),
];
/// They have to be so many times smaller than the best.
const SMALLER: usize = 10;

pub type Admits<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

pub fn by_users_format(context: &mut Context) -> Flow<bool> {
    let problem = context.problem;
    let (Some(format), Some(validity)) = (&problem.format, problem.judge.validity()) else {
        return Ok(false);
    };
    by_format(
        &mut context.trials,
        &format.format,
        validity.into(),
        &|_| true,
    )
}

/// Says whether one of them met the objective.
pub fn by_format(
    trials: &mut Trials,
    format: &Format,
    policy: ValidityPolicy,
    admits: Admits,
) -> Flow<bool> {
    for (size, tries) in RUNGS {
        let make = |nth: u64| {
            // Every other one is simply random, as the failure most likely was.
            let index = if nth.is_multiple_of(2) {
                0
            } else {
                nth.div_ceil(2)
            };
            let recipe = Recipe::nth(format, size, CaseId { seed: nth, index });
            let case = recipe.make(format, None);
            Ok(case.map(|case| Candidate::given(case.input, policy.validity)))
        };
        if let Some(is_met) = try_rung(trials, policy, admits, tries, make)? {
            return Ok(is_met);
        }
    }
    Ok(false)
}

/// By choosing low draws for a user's generator. False if even the lowest make a huge input, so
/// that its tape is not worth cutting.
pub fn by_draws(context: &mut Context, admits: Admits) -> Flow<bool> {
    let Some(own) = &context.problem.generator else {
        return Ok(false);
    };
    let validity = own.validity();
    let Some(mut lowered) = Lowered::new(Arc::clone(own), Small::Counts)? else {
        return Ok(false);
    };
    let trials = &mut context.trials;
    for (size, tries) in RUNGS {
        lowered.most = size;
        let make = |seed| {
            let id = CaseId { seed, index: 0 };
            let made = lowered.record(id)?;
            let tape = Arc::new(made.tape);
            Ok(made
                .case
                .map(|case| Candidate::from_tape(case, tape, id, validity)))
        };
        if try_rung(trials, validity.into(), admits, tries, make)?.is_some() {
            break;
        }
    }
    Ok(true)
}

/// Whether one met the objective, or `None` if larger ones are worth trying.
fn try_rung(
    trials: &mut Trials,
    policy: ValidityPolicy,
    admits: Admits,
    tries: u64,
    make: impl Fn(u64) -> Flow<Option<Candidate>> + Sync,
) -> Flow<Option<bool>> {
    let most = trials.best.rank.size / SMALLER;
    let is_too_large = |candidate: &Candidate| size_of_input(candidate.input()) > most;
    if make(0)?.as_ref().is_some_and(is_too_large) {
        return Ok(Some(false));
    }
    let propose = |nth| {
        Ok(match make(nth)? {
            Some(small) if !is_too_large(&small) && admits(small.input()) => {
                Proposal::Test(small, ())
            }
            _ => Proposal::Skip,
        })
    };
    let before = trials.best.rank.size;
    trials.begin_pass("small-cases", Spending::Bounded);
    let ended = trials.first(policy, 0..tries, propose);
    trials.end_pass(ended.map(drop))?;
    Ok((trials.best.rank.size < before).then_some(true))
}
