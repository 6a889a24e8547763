//! Small cases that follow the code of the solutions and of the reference, in traced builds.

use std::sync::Arc;
use std::time::Duration;

use super::{Phase, large, rare};
use crate::engine::Session;
use crate::engine::coverage::Tally;
use crate::engine::rare::{FollowCode, Rules, Tracer};
use crate::format::{Caps, FormatGenerator};
use crate::model::{Message, PhaseName, Result, interrupt, msg};
use crate::problem::Problem;
use crate::toolchain::Variant;

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Code,
    share: |problem| large::share(problem, 3500, 8000),
    obstacle,
    run,
    summary,
};

const SERIES: u64 = 5;
/// Larger inputs are traced for this long: so many of each size, each size so many times the last.
const COVERING_TIME: Duration = Duration::from_millis(500);
const RECIPES_A_SIZE: usize = 8;
const SIZE_STEP: i64 = 8;

fn obstacle(problem: &Problem) -> Option<Message> {
    let has_one = (problem.solutions.iter()).any(|it| it.has_variant(Variant::Traced));
    rare::obstacle(problem).or_else(|| (!has_one).then(|| msg!("covered.not_traceable")))
}

fn run(session: &mut Session, until: Duration) -> Result<()> {
    let time = until.saturating_sub(session.clock());
    if session.rare.has_started(PHASE.name) {
        return session.explore(time);
    }
    let rules = Rules {
        // A traced reference is slower than the plain one.
        reach: Arc::default(),
        reruns: true,
        tracer: Some(build(session)?),
    };
    session.start_exploring(FollowCode::default(), rules, SERIES);
    session.explore(time)?;
    if let Some(format) = &session.problem.format
        && let Some(mut tracer) = session.rare.take_tracer()
    {
        let covered = session.timed(|session| cover_larger(session, format, &mut tracer));
        session.rare.put_tracer(tracer);
        covered?;
    }
    Ok(())
}

fn build(session: &mut Session) -> Result<Tracer> {
    let problem = session.problem;
    let active = session.active.clone();
    let solutions = active.iter().map(|&it| &problem.solutions[it]);
    let programs = solutions.chain(&problem.judge.reference);
    let wanted: Vec<_> = programs.map(|it| (it, Variant::Traced)).collect();
    let mut built = session.build_all(&wanted)?.into_iter();
    let solutions = (active.into_iter().zip(&mut built))
        .filter_map(|(solution, traced)| Some((solution, traced?)))
        .collect();
    Ok(Tracer::new(
        &session.evaluator,
        solutions,
        built.next().flatten(),
    ))
}

/// A line that only large inputs reach must not be reported as one that never ran.
fn cover_larger(session: &Session, format: &FormatGenerator, tracer: &mut Tracer) -> Result<()> {
    let deadline =
        session.deadline(session.part_of_time_until(session.clock() + COVERING_TIME, 1.0));
    let (mut size, full) = (Caps::DEFAULT_SIZE, large::full_size(session.problem));
    while size < full && !tracer.lines_never_run().is_empty() {
        size = full.min(size * SIZE_STEP);
        for id in session.config.budget.series(SERIES).take(RECIPES_A_SIZE) {
            interrupt::check()?;
            if deadline.is_reached() {
                return Ok(());
            }
            if let Some(candidate) = large::nth(format, size, id)
                && crate::model::unless_fault(session.evaluator.validate(&candidate))?
                    .is_some_and(|it| it.is_ok())
            {
                if !tracer.cover(&candidate)? {
                    return Ok(());
                }
                let reached = candidate.case.extent.largest_size();
                tracer.largest_size = tracer.largest_size.max(Some(reached));
            }
        }
    }
    Ok(())
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let Some(tracer) = session.rare.tracer().filter(|it| !it.is_useless()) else {
        return msg!("covered.not_tried", why = msg!("covered.no_traces"));
    };
    let (cases, kinds) = (tally.run.cases, tally.discoveries);
    let first = match session.rare.why_no_tapes() {
        Some(_) => msg!("covered.traced_only", cases),
        None => msg!("covered.code", cases, kinds),
    };
    match tracer.largest_size {
        Some(size) => msg!(
            "covered.and",
            first,
            next = msg!("covered.traced_larger", size)
        ),
        None => first,
    }
}
