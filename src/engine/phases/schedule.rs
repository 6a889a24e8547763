//! Which phases run, and how the time is shared among them.

use std::time::Duration;

use super::{PHASES, Phase, logged, random};
use crate::engine::{Budget, Covered, Event, RunConfig, Session};
use crate::model::{Message, PhaseName, Result, msg};
use crate::problem::Problem;

/// The random cases go on at the end for this long, and for whatever time is left over.
const LAST_SHARE: Duration = Duration::from_millis(1500);
/// In a bare run, the later phases take their time again for each so many solutions.
const SOLUTIONS_A_SHARE: usize = 4;

pub struct Schedule {
    /// Each phase with its share.
    turns: Vec<(&'static Phase, Duration)>,
    budget: Budget,
}

impl Schedule {
    pub fn new(problem: &Problem, config: &RunConfig) -> Self {
        let runs = |phase: &&Phase| why_not(phase, problem, config).is_none();
        let phases = PHASES.iter().filter(runs);
        let mut turns: Vec<_> = phases.map(|it| (it, (it.share)(problem))).collect();
        let mut budget = config.budget;
        if turns
            .iter()
            .any(|(phase, _)| phase.name != PhaseName::Random)
        {
            if turns[0].0.name == PhaseName::Random {
                turns.push((&random::PHASE, LAST_SHARE));
            }
            if budget.is_default {
                budget.time = Some(turns.iter().map(|&(_, share)| share).sum());
            }
        }
        Self { turns, budget }
    }

    /// With the time of all its phases.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    pub fn names(&self) -> Vec<PhaseName> {
        let mut names: Vec<_> = self.turns.iter().map(|(phase, _)| phase.name).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn run(&self, session: &mut Session) -> Result<()> {
        session.end = self.budget.time;
        for (at, &(phase, share)) in self.turns.iter().enumerate() {
            let is_random = phase.name == PhaseName::Random;
            session.choose_active(is_random && session.config.keep_going);
            if session.active.is_empty() {
                continue;
            }
            let mut slice = match session.end {
                Some(end) => {
                    let shares: Duration = self.turns[at..].iter().map(|turn| turn.1).sum();
                    let left = end.saturating_sub(session.clock());
                    left.mul_f64(share.div_duration_f64(shares))
                }
                // `--iters` alone sets no time.
                None if is_random => Duration::MAX,
                None => share,
            };
            if self.budget.is_default && !is_random {
                // One phase's overrun must not cost another its turn.
                let shares = session.active.len().div_ceil(SOLUTIONS_A_SHARE) as u32;
                let longer = slice.max(share / 2) * shares;
                session.end = session.end.map(|end| end + (longer - slice));
                slice = longer;
            }
            if !slice.is_zero() {
                run_phase(session, phase, session.clock().saturating_add(slice))?;
            }
        }
        Ok(())
    }

    /// A line for each phase. Built-in solvers have only the one, and get none.
    pub fn coverage(session: &Session) -> Vec<Covered> {
        let problem = session.problem;
        if problem.solutions.iter().all(|it| it.path().is_none()) {
            return Vec::new();
        }
        let covered = |phase: &Phase| {
            let tally = session.stats.tallies.get(&phase.name);
            let summary = match (why_not(phase, problem, session.config), tally) {
                (Some(why), _) => msg!("covered.not_tried", why),
                (None, None) => msg!("covered.not_tried", why = msg!("covered.no_time")),
                (None, Some(tally)) => tally.with_skips((phase.summary)(session, tally)),
            };
            Covered {
                phase: phase.name,
                cases: tally.map_or(0, |tally| tally.run.cases),
                time: tally.map_or(Duration::ZERO, |tally| tally.time),
                summary,
            }
        };
        PHASES.iter().map(covered).collect()
    }
}

fn run_phase(session: &mut Session, phase: &Phase, until: Duration) -> Result<()> {
    session.stats.phase = phase.name;
    session.emit(Event::Phase(phase.name));
    logged(session, &phase.name.in_words().to_string(), |session| {
        let judged_before = session.stats.tally().judged;
        (phase.run)(session, until)?;
        session.settle_doubts()?;
        Ok(session.stats.tally().judged - judged_before)
    })
}

fn why_not(phase: &Phase, problem: &Problem, config: &RunConfig) -> Option<Message> {
    let search = &problem.settings.search;
    let obstacle = (phase.obstacle)(problem);
    if obstacle.is_some() || config.phases.contains(&phase.name) {
        return obstacle;
    }
    Some(
        if phase.name == PhaseName::Undefined && search.no_undefined {
            msg!("covered.turned_off")
        } else if search.phases.is_empty() {
            msg!("covered.iters")
        } else {
            msg!("covered.not_chosen")
        },
    )
}
