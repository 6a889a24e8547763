//! Makes the input's recipe smaller and plainer, before any element is touched.

use super::Context;
use crate::engine::Candidate;
use crate::engine::shrink::effort::Spending;
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::{Flow, Proposal, Trials};
use crate::format::{FormatGenerator, Recipe};
use crate::model::{Validity, Verdict};

/// An input that is still larger than this needs its size, and is easier to read as a recipe than
/// after edits. One that is over a limit needs it sooner.
const MAX_EDITED: usize = 20_000;
const MAX_EDITED_OVER_LIMIT: usize = 1000;
/// When one count falls to next to nothing, the others may rise by these factors.
const RISES: [i64; 3] = [2, 4, 8];
/// To save memory, a longer input gives way only to one of half its length, tried one at a time.
const HUGE_BYTES: usize = 16 << 20;

pub fn shrink_recipe(context: &mut Context) -> Flow<bool> {
    let trials = &mut context.trials;
    let (Some(format), Some(recipe)) = (
        &context.problem.format,
        trials.best.certain.candidate.origin.recipe(),
    ) else {
        return Ok(false);
    };
    let mut recipe = Recipe::clone(recipe);
    trials.begin_method(Spending::Bounded);
    lower_size(trials, format, &mut recipe)?;
    let before = recipe.clone();
    for changes in before.plainer(&format.format) {
        let plainer = changes.into_iter().map(|change| recipe.changed(change));
        if let Some(winner) = first(trials, format, plainer.collect())? {
            recipe = winner;
        }
    }
    if !is_final(trials) {
        trade_counts(trials, format, &mut recipe)?;
    }
    if recipe != before && !trials.is_tle() {
        lower_size(trials, format, &mut recipe)?;
    }
    Ok(true)
}

pub fn is_final(trials: &Trials) -> bool {
    let most = match trials.best.finding.verdict() {
        Verdict::Tle | Verdict::Mle | Verdict::Ole => MAX_EDITED_OVER_LIMIT,
        _ => MAX_EDITED,
    };
    trials.best.rank.size > most
}

/// A path that is too long in a maze of 64 × 66 is as long in one of 2 × 128.
fn trade_counts(trials: &mut Trials, format: &FormatGenerator, recipe: &mut Recipe) -> Flow<()> {
    for changes in recipe.lower_counts(&format.format) {
        let mut traded = Vec::new();
        for change in changes {
            let sizes = RISES.map(|rise| recipe.size.saturating_mul(rise));
            traded.extend(sizes.map(|size| recipe.changed(change).at(size)));
        }
        if let Some(winner) = first(trials, format, traded)? {
            *recipe = winner;
        }
    }
    Ok(())
}

/// Doubles up from 1, since the small sizes cost next to nothing, and then bisects.
fn lower_size(trials: &mut Trials, format: &FormatGenerator, recipe: &mut Recipe) -> Flow<()> {
    let doubling = (0..i64::BITS - 1).map(|power| 1 << power);
    let sizes = doubling.take_while(|&size| size < recipe.size);
    if let Some(winner) = first(trials, format, sizes.map(|size| recipe.at(size)).collect())? {
        *recipe = winner;
    }
    let mut low = (recipe.size as u64).next_power_of_two() as i64 / 2;
    // Each step would cost a TLE seconds, and only bring it nearer to the edge.
    while recipe.size - low > 1 && !trials.is_tle() && !is_huge(trials) {
        let middle = low.midpoint(recipe.size);
        match first(trials, format, vec![recipe.at(middle)])? {
            Some(winner) => *recipe = winner,
            None => low = middle,
        }
    }
    Ok(())
}

fn is_huge(trials: &Trials) -> bool {
    trials.best.certain.input().len() > HUGE_BYTES
}

/// The first of `recipes` that still fails, on an input that is no larger.
fn first(
    trials: &mut Trials,
    format: &FormatGenerator,
    recipes: Vec<Recipe>,
) -> Flow<Option<Recipe>> {
    let (best, rank) = (
        trials.best.certain.candidate.case.input.clone(),
        trials.best.certain_rank.clone(),
    );
    let (at_once, longest) = if is_huge(trials) {
        (1, best.len() / 2)
    } else {
        (usize::MAX, usize::MAX)
    };
    let propose = |recipe: Recipe| {
        Ok(match Candidate::from_recipe(format, recipe.clone()) {
            Some(same) if same.input() == best => Proposal::Accept(recipe),
            Some(long) if long.input().len() > longest => Proposal::Skip,
            Some(candidate) if Rank::of(candidate.input()) < rank => {
                Proposal::Test(candidate, recipe)
            }
            _ => Proposal::Skip,
        })
    };
    for some in recipes.chunks(at_once) {
        if let (Some(winner), _) =
            trials.first(Validity::Format.into(), some.iter().cloned(), propose)?
        {
            return Ok(Some(winner));
        }
    }
    Ok(None)
}
