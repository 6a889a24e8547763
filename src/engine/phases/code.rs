//! Small cases that follow the code of the solutions and of the reference, in traced builds.

use std::sync::Arc;
use std::time::Duration;

use super::{Phase, large, rare};
use crate::engine::Session;
use crate::engine::coverage::Tally;
use crate::engine::rare::{FollowCode, Rules, Tracer};
use crate::format::{Caps, FormatGenerator};
use crate::model::{Message, PhaseName, Result, interrupt, msg, unless_fault};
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
    if !session.rare.has_started(PHASE.name) {
        let mut tracer = build(session)?;
        if let Some(format) = &session.problem.format {
            session.timed(|session| cover_larger(session, format, &mut tracer))?;
        }
        let rules = Rules {
            // A traced reference is slower than the plain one.
            reach: Arc::default(),
            tracer: Some(tracer),
            ..session.rare_rules()
        };
        session.start_exploring(FollowCode::default(), rules, SERIES);
    }
    session.explore(time)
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
    let until = session.part_of_time_until(session.clock() + COVERING_TIME, 1.0);
    let (deadline, full) = (session.deadline(until), large::full_size(session.problem));
    let mut size = Caps::DEFAULT_SIZE;
    while size < full && !tracer.is_covered() {
        size = full.min(size * SIZE_STEP);
        for id in session.config.budget.series(SERIES).take(RECIPES_A_SIZE) {
            interrupt::check()?;
            if deadline.is_reached() || tracer.is_covered() {
                return Ok(());
            }
            let Some(candidate) = large::nth(format, size, id) else {
                continue;
            };
            let validation = unless_fault(session.evaluator.validate(&candidate))?;
            if validation == Some(Ok(())) && !tracer.cover(&candidate)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let is_useful = |tracer: &&Tracer| !tracer.is_useless_for(&session.active);
    let Some(tracer) = session.rare.tracer().filter(is_useful) else {
        return msg!("covered.not_tried", why = msg!("covered.no_traces"));
    };
    let (cases, kinds) = (tally.run.cases, tally.discoveries);
    let mut summary = match session.rare.why_no_tapes() {
        Some(_) => msg!("covered.traced_only", cases),
        None => msg!("covered.code", cases, kinds),
    };
    let count = tracer.lost();
    let remarks = [
        (tracer.largest_size).map(|size| msg!("covered.traced_larger", size)),
        (tracer.unfinished_size).map(|size| msg!("covered.too_slow_to_trace", size)),
        (count > 0).then(|| msg!("covered.lost", count)),
    ];
    for next in remarks.into_iter().flatten() {
        summary = msg!("covered.and", first = summary, next);
    }
    summary
}
