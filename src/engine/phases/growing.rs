//! Sizes that double toward the format's limits, for as long as the reference keeps up.

use std::sync::Arc;
use std::time::Duration;

use super::{Phase, large};
use crate::engine::search::Search;
use crate::engine::{Candidate, Session};
use crate::format::{Caps, Recipe};
use crate::model::{CaseId, Message, PhaseName, Result, msg};
use crate::problem::Problem;

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Growing,
    share: |_| Duration::from_secs(5),
    obstacle,
    run,
    summary: |session, tally| {
        let cases = tally.compared.in_words(session.format());
        msg!("covered.compared", cases)
    },
};

/// The last level gets the time of so many others, since its cases take the longest.
const TOP_WEIGHT: usize = 3;

fn obstacle(problem: &Problem) -> Option<Message> {
    let judge = &problem.judge;
    large::obstacle(problem).or_else(|| {
        if large::full_size(problem) <= Caps::DEFAULT_SIZE {
            Some(msg!("covered.nothing_larger"))
        } else if judge.reference.is_none() && !judge.needs_no_answer() {
            Some(msg!("covered.no_reference"))
        } else {
            None
        }
    })
}

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let Some(format) = &session.problem.format else {
        return Ok(());
    };
    let search = large::search(session, until)?;
    let reach = Arc::clone(&session.reach);
    let reached = (session.stats.tallies.get(&PhaseName::Random))
        .map_or(Caps::DEFAULT_SIZE, |tally| tally.compared.largest_size());
    let levels = levels(reached, large::full_size(session.problem));
    for (at, &level) in levels.iter().enumerate() {
        let make = |id: CaseId, is_in_reach: bool| {
            let size = match id.index % 3 {
                2 => id.dice().roll(level / 2..=level),
                _ => level,
            };
            let recipe = large::fitted(format, Recipe::nth(&format.format, size, id));
            let extent = recipe.estimate(&format.format, format.caps.value).extent;
            if reach.covers(&extent) != is_in_reach || reach.is_wrong_at(&extent) {
                return Ok(None);
            }
            Ok(Candidate::from_recipe(format, recipe))
        };
        let until = match levels.len() - 1 - at {
            0 => until,
            later => session.part_of_time_until(until, 1.0 / (later + TOP_WEIGHT) as f64),
        };
        // What is left of a level's time goes to the recipes that the reference gets a brief try at.
        for is_in_reach in [true, false] {
            let mut ids = session.config.budget.series(level as u64);
            session.search(Search { until, ..search }, &mut ids, |id| {
                make(id, is_in_reach)
            })?;
        }
    }
    Ok(())
}

/// Each is just above a power of two, where arrays and levels of a tree run out. Slow programs
/// get through so few random cases that these may have `reached` only the least sizes.
fn levels(reached: i64, full: i64) -> Vec<i64> {
    let doubling = (3..i64::BITS - 1).map(|power| (1 << power) + 1);
    let above = doubling.skip_while(|&size| size <= reached.min(Caps::DEFAULT_SIZE));
    let below = above.take_while(|&size| size < full);
    below.chain([full]).collect()
}

#[test]
fn the_levels_go_on_from_where_the_random_cases_ended() {
    assert_eq!(levels(7, 100), [9, 17, 33, 65, 100]);
    assert_eq!(levels(20, 100), [33, 65, 100]);
    assert_eq!(levels(90, 100), [33, 65, 100]);
}
