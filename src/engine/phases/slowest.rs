//! The slowest input. Recipes are compared at a small size, the best are varied, and each that
//! promises more than any before it is run at full size in the plain build.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::{Phase, large};
use crate::engine::coverage::Tally;
use crate::engine::gauge::Gauge;
use crate::engine::search::Search;
use crate::engine::{Candidate, Oracle, Session};
use crate::format::{FormatGenerator, Recipe};
use crate::model::{CaseId, Message, PhaseName, Result, interrupt, msg, unless_fault};
use crate::toolchain::Variant;

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Slowest,
    share: |problem| large::share(problem, 4500, 3000),
    obstacle: large::obstacle,
    run,
    summary,
};

/// Recipes are scored in rounds of so many. One in [`FRESH_EVERY`] is new, and the others vary one
/// of the [`PARENTS`] best.
const ROUND: usize = 24;
const FRESH_EVERY: usize = 3;
const PARENTS: usize = 6;
/// A recipe is run at full size at once if it scores so many times as much as any that has been.
const PROMISING: f64 = 2.0;
/// The part of the time that goes into scoring. The rest runs the best few.
const SCORING: f64 = 0.65;
const FINALISTS: usize = 4;
const SERIES: u64 = 2;

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let Some(format) = &session.problem.format else {
        return Ok(());
    };
    let (_, until) = session.build_variants(&[Variant::Counted], until)?;
    let search = large::search(session, until)?;
    let solutions = session.active.clone();
    for (done, &solution) in solutions.iter().enumerate() {
        let search = Search {
            until: session.part_of_time_until(until, 1.0 / (solutions.len() - done) as f64),
            only: Some(solution),
            ..search
        };
        climb(session, format, solution, search)?;
        time_alone(session, format, solution)?;
    }
    Ok(())
}

fn climb(
    session: &mut Session,
    format: &FormatGenerator,
    solution: usize,
    search: Search,
) -> Result<()> {
    let size = large::full_size(session.problem);
    let mut scoring_ends = session.part_of_time_until(search.until, SCORING);
    let search_ends = search.until;
    let gauge = session.timed(|it| Gauge::new(&it.evaluator, format, solution))?;
    let mut ids = session.config.budget.series(SERIES);
    // The best first.
    let mut scored: Vec<(f64, Recipe)> = Vec::new();
    let (mut seen, mut best_run) = (HashSet::new(), 0.0);
    while session.has_time_until(scoring_ends) && session.active.contains(&solution) {
        interrupt::check()?;
        let proposals = ids.by_ref().take(10 * ROUND);
        let mut round: Vec<Recipe> = Vec::new();
        for recipe in proposals.map(|id| propose(format, size, id, &scored)) {
            if seen.insert(recipe.clone()) {
                round.push(recipe);
            }
            if round.len() == ROUND {
                break;
            }
        }
        if round.is_empty() {
            break;
        }
        let deadline = session.deadline(scoring_ends);
        let in_time = round.into_iter().take_while(|_| !deadline.is_reached());
        let score = |recipe| {
            Ok((
                gauge.score(&large::fitted(format, Recipe::clone(&recipe)))?,
                recipe,
            ))
        };
        let scores = session.timed(|it| it.workers.all(in_time, score))?;
        session.stats.tally().scored += scores.len() as u64;
        scored.extend(scores);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.dedup_by(|a, b| a.0 == b.0);
        scored.truncate(PARENTS);
        if let Some((score, recipe)) = scored.first()
            && *score > best_run * PROMISING
        {
            best_run = *score;
            let started = session.clock();
            let search = Search {
                until: Duration::MAX,
                ..search
            };
            run_in_full(session, format, search, vec![recipe.clone()])?;
            // A run that nearly hits the limit is the best of reasons to go on.
            scoring_ends = search_ends.min(scoring_ends + (session.clock() - started));
        }
    }
    let finalists = scored.into_iter().take(FINALISTS).map(|(_, recipe)| recipe);
    let until = session.part_of_time_until(search.until, 1.0);
    run_in_full(
        session,
        format,
        Search { until, ..search },
        finalists.collect(),
    )
}

fn propose(format: &FormatGenerator, size: i64, id: CaseId, scored: &[(f64, Recipe)]) -> Recipe {
    let mut dice = id.dice();
    if scored.is_empty() || dice.index(FRESH_EVERY) == 0 {
        return Recipe::nth(&format.format, size, id);
    }
    let parent = dice.index(scored.len()).min(dice.index(scored.len()));
    scored[parent].1.mutated(&format.format, &mut dice)
}

fn run_in_full(
    session: &mut Session,
    format: &FormatGenerator,
    search: Search,
    recipes: Vec<Recipe>,
) -> Result<()> {
    let make = |recipe| {
        Ok(Candidate::from_recipe(
            format,
            large::fitted(format, recipe),
        ))
    };
    session.search(search, &mut recipes.into_iter(), make)
}

/// The time that a pass reports is taken as a judge would take it, with nothing else running.
fn time_alone(session: &mut Session, format: &FormatGenerator, solution: usize) -> Result<()> {
    let cost = &session.stats.costs[solution];
    let (Some(slowest), true) = (&cost.slowest_input, session.active.contains(&solution)) else {
        return Ok(());
    };
    let is_slowest_of_all = slowest.time == cost.slowest;
    let recipe = Arc::clone(&slowest.recipe);
    let evaluator = session
        .evaluator
        .with(Oracle::Nobody)
        .without_validation()
        .trusted();
    let rerun = |_: &Session| {
        let candidate = Candidate::from_recipe(format, Recipe::clone(&recipe));
        unless_fault(
            candidate
                .map(|it| evaluator.evaluate_one(it, solution))
                .transpose(),
        )
    };
    if !session.unanswered.as_ref().is_some_and(|it| it.is_possible) {
        return Ok(());
    }
    let Some(finding) = session.timed(rerun)?.flatten() else {
        return Ok(());
    };
    let (cost, time) = (
        &mut session.stats.costs[solution],
        finding.judgement.outcome.time,
    );
    if let Some(slowest) = &mut cost.slowest_input {
        slowest.time = time;
    }
    cost.slowest = if is_slowest_of_all {
        time
    } else {
        cost.slowest.max(time)
    };
    session.investigate(vec![finding])
}

fn summary(_: &Session, tally: &Tally) -> Message {
    msg!(
        "covered.slowest",
        scored = tally.scored,
        cases = tally.run.cases
    )
}
