//! Which phases run, and how the time is shared among them.

use std::time::Duration;

use super::{PHASES, Phase, logged, random};
use crate::engine::{Budget, Covered, Event, RunConfig, Session};
use crate::model::{Message, PhaseName, Result, msg};
use crate::problem::Problem;

/// The phases that take turns, and the random cases, go on at the end for this long, and for
/// whatever time is left over.
const LAST_SHARE: Duration = Duration::from_millis(500);
/// A turn is this part of its stage, and at least so long.
const TURNS_A_STAGE: u32 = 32;
const LEAST_TURN: Duration = Duration::from_millis(200);
/// A turn that shows new behaviour counts as this much shorter, so the next one comes sooner.
const DISCOVERY_DISCOUNT: f64 = 3.0;
/// In a bare run, the later phases take their time again for each so many solutions.
const SOLUTIONS_A_SHARE: usize = 4;

pub struct Schedule {
    stages: Vec<Stage>,
    budget: Budget,
}

/// A stretch of the run, for one phase or for several that take turns.
struct Stage {
    phases: Vec<&'static Phase>,
    share: Duration,
}

impl Stage {
    fn has(&self, name: PhaseName) -> bool {
        self.phases.iter().any(|phase| phase.name == name)
    }
}

impl Schedule {
    pub fn new(problem: &Problem, config: &RunConfig) -> Self {
        let runs = |phase: &&Phase| why_not(phase, problem, config).is_none();
        let phases: Vec<&Phase> = PHASES.iter().filter(runs).collect();
        let takes_turns = |phase: &Phase| phase.name.edits_tapes();
        let mut stages = Vec::new();
        for together in phases.chunk_by(|a, b| takes_turns(a) && takes_turns(b)) {
            stages.push(Stage {
                phases: together.to_vec(),
                share: together.iter().map(|it| (it.share)(problem)).sum(),
            });
        }
        let mut budget = config.budget;
        if phases.iter().any(|phase| phase.name != PhaseName::Random) {
            let goes_on = |phase: &&Phase| takes_turns(phase) || phase.name == random::PHASE.name;
            let last = Stage {
                phases: phases.iter().copied().filter(goes_on).collect(),
                share: LAST_SHARE,
            };
            if !last.phases.is_empty() {
                stages.push(last);
            }
            if budget.is_default {
                budget.time = Some(stages.iter().map(|stage| stage.share).sum());
            }
        }
        Self { stages, budget }
    }

    /// With the time of all its phases.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    pub fn names(&self) -> Vec<PhaseName> {
        let is_run = |name: &PhaseName| self.stages.iter().any(|stage| stage.has(*name));
        PHASES.iter().map(|it| it.name).filter(is_run).collect()
    }

    pub fn run(&self, session: &mut Session) -> Result<()> {
        session.end = self.budget.time;
        for (at, stage) in self.stages.iter().enumerate() {
            let is_random = stage.has(PhaseName::Random);
            session.choose_active(is_random && session.config.keep_going);
            // A proof leaves open only whether the answers were right by luck.
            let is_needless = session.has_proof() && !stage.has(PhaseName::Undefined);
            if session.active.is_empty() || is_needless {
                continue;
            }
            let mut slice = match session.end {
                Some(end) => {
                    let shares: Duration = self.stages[at..].iter().map(|it| it.share).sum();
                    let left = end.saturating_sub(session.clock());
                    left.mul_f64(stage.share.div_duration_f64(shares))
                }
                // `--iters` alone sets no time.
                None if is_random && stage.phases.len() == 1 => Duration::MAX,
                None => stage.share,
            };
            if self.budget.is_default && !is_random {
                // One phase's overrun must not cost another its turn.
                let shares = session.active.len().div_ceil(SOLUTIONS_A_SHARE) as u32;
                let longer = slice.max(stage.share / 2) * shares;
                session.end = session.end.map(|end| end + (longer - slice));
                slice = longer;
            }
            match stage.phases[..] {
                _ if slice.is_zero() => {}
                [phase] => run_phase(session, phase, session.clock().saturating_add(slice))?,
                _ => take_turns(session, &stage.phases, slice)?,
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
                (_, None) if session.has_proof() && phase.name != PhaseName::Undefined => {
                    msg!("covered.not_tried", why = msg!("covered.proved"))
                }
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

/// The next turn is that of the phase which has had the least time for its share.
fn take_turns(session: &mut Session, phases: &[&Phase], time: Duration) -> Result<()> {
    let (mut end, turn) = (session.clock() + time, LEAST_TURN.max(time / TURNS_A_STAGE));
    let turn = turn.min(time / phases.len() as u32);
    let mut waiting: Vec<(f64, &Phase)> = phases.iter().map(|&phase| (0.0, phase)).collect();
    while !waiting.is_empty() && session.has_time_until(end) {
        let (had, phase) = waiting.remove(0);
        session.choose_active(phase.name == PhaseName::Random && session.config.keep_going);
        if session.active.is_empty() {
            continue;
        }
        let tally = |session: &Session| {
            let tally = session.stats.tallies.get(&phase.name);
            tally.map_or((Duration::ZERO, 0), |it| (it.time, it.discoveries))
        };
        let (before, aside) = (tally(session), session.time_aside);
        let until = end.min(session.clock() + turn);
        run_phase(session, phase, until)?;
        // The later phases bear half of the time that went into building and shrinking.
        end += (session.time_aside - aside) / 2;
        end = end.min(session.end.unwrap_or(end));
        if session.stats.tally().has_run_out {
            continue;
        }
        let after = tally(session);
        let mut cost = (after.0 - before.0).div_duration_f64((phase.share)(session.problem));
        if after.1 > before.1 {
            cost /= DISCOVERY_DISCOUNT;
        }
        waiting.push((had + cost, phase));
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    Ok(())
}

fn run_phase(session: &mut Session, phase: &Phase, until: Duration) -> Result<()> {
    session.stats.phase = phase.name;
    session.emit(Event::Phase(phase.name));
    logged(session, &phase.name.in_words().to_string(), |session| {
        let judged_before = session.stats.tally().judged;
        (phase.run)(session, until)?;
        session.settle_doubts()?;
        if let Some(warning) = session.rare.trouble.take_warning() {
            session.emit(Event::Warning(warning));
        }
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
