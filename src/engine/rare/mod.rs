//! The search for bugs that show on a few small inputs only.
//!
//! Each [`Strategy`] plans edits of small inputs' tapes, and learns from what came of them. It does
//! so in rounds of fixed lengths, and sees no other strategy's cases. So a seed fixes its sequence,
//! whatever the number of jobs, and wherever the clock interrupts it. The exception is a program
//! that is too slow: what is skipped for a timeout depends on the machine.

mod answers;
mod breeder;
mod code;
mod corpus;
mod dictionary;
mod edge;
mod lanes;
mod mutate;
mod numbers;
mod root;
mod source;
mod special;
#[cfg(test)]
mod tests;
mod tracer;
mod trial;
mod trouble;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub(super) use self::answers::FollowAnswers;
pub(super) use self::code::FollowCode;
use self::source::{Plan, Source};
pub(super) use self::special::SpecialValues;
pub(super) use self::tracer::Tracer;
pub(super) use self::trial::{Feedback, Rules};
use self::trouble::Trouble;
use super::reach::Reach;
use super::search::{Cases, Search};
use super::trial::Skip;
use super::{Candidate, Session};
use crate::model::{CaseId, Message, PhaseName, Result};
use crate::text;

/// Short rounds learn quickly, and long ones keep many cores busy. They grow by a case each time.
const FIRST_ROUND: usize = 8;
const LONGEST_ROUND: usize = 96;
/// A strategy has run out once so many plans in a row have given nothing new to run.
const MAX_IDLE: usize = 3000;
const REMEMBERED_INPUTS: usize = 1 << 19;

pub(super) trait Strategy {
    /// The case at a `position` in the next round. `id` is its source of chance.
    fn plan(&mut self, position: usize, id: CaseId, source: &Source) -> Plan;

    /// Takes in what came of that case, if it was run. Returns how many new kinds of behaviour it
    /// showed.
    fn learn(
        &mut self,
        position: usize,
        plan: &Plan,
        seen: Option<&Feedback>,
        source: &Source,
    ) -> u64;
}

/// What these phases keep from one turn to the next.
#[derive(Default)]
pub(super) struct Rare<'a> {
    source: Option<Rc<Source<'a>>>,
    explorers: BTreeMap<PhaseName, Explorer>,
    /// The reference is waited for only briefly here, which must not limit the large cases.
    reach: Arc<Reach>,
    pub trouble: Arc<Trouble>,
}

impl Rare<'_> {
    /// Why the generator's draws cannot be edited, once that has been tried.
    pub fn why_no_tapes(&self) -> Option<&Message> {
        self.source.as_ref()?.why_no_tapes()
    }

    pub fn has_started(&self, phase: PhaseName) -> bool {
        self.explorers.contains_key(&phase)
    }

    pub fn tracer(&self) -> Option<&Tracer> {
        let mut explorers = self.explorers.values();
        explorers.find_map(|it| it.rules.tracer.as_ref())
    }
}

/// A strategy, and the round that it is in.
struct Explorer {
    strategy: Box<dyn Strategy>,
    rules: Rules,
    ids: Box<dyn Iterator<Item = CaseId>>,
    plans: Vec<Plan>,
    /// For the first few of the plans.
    results: Vec<Result<Feedback, Skip>>,
    /// The hashes of recent inputs, each at the place that it names.
    seen: Vec<u64>,
    idle: usize,
}

impl Explorer {
    fn start_round(&mut self, source: &Source) {
        let len = (self.plans.len() + 1).clamp(FIRST_ROUND, LONGEST_ROUND);
        let ids = self.ids.by_ref().take(len).enumerate();
        let plans = ids.map(|(position, id)| self.strategy.plan(position, id, source));
        self.plans = plans.collect();
    }

    /// Returns how many new kinds of behaviour it showed.
    fn end_round(&mut self, source: &Source) -> u64 {
        let mut discoveries = 0;
        for (position, result) in std::mem::take(&mut self.results).iter().enumerate() {
            self.idle += 1;
            if let Ok(feedback) = result {
                let (place, hash) = place_of(&feedback.candidate);
                if std::mem::replace(&mut self.seen[place], hash) != hash {
                    self.idle = 0;
                }
            }
            let (plan, seen) = (&self.plans[position], result.as_ref().ok());
            discoveries += self.strategy.learn(position, plan, seen, source);
        }
        discoveries
    }
}

fn place_of(candidate: &Candidate) -> (usize, u64) {
    let hash = text::hash(candidate.input());
    (hash as usize % REMEMBERED_INPUTS, hash)
}

impl Session<'_> {
    /// The usual ones.
    pub(super) fn rare_rules(&self) -> Rules {
        Rules {
            reach: Arc::clone(&self.rare.reach),
            trouble: Arc::clone(&self.rare.trouble),
            reruns: true,
            may_give_up: self.problem.format.is_some() && !self.problem.generates_from_format(),
            tracer: None,
        }
    }

    /// Gives the present phase its strategy. `series` tells its chances from the other phases'.
    pub(super) fn start_exploring(
        &mut self,
        strategy: impl Strategy + 'static,
        rules: Rules,
        series: u64,
    ) {
        let explorer = Explorer {
            strategy: Box::new(strategy),
            rules,
            ids: Box::new(self.config.budget.series(series)),
            plans: Vec::new(),
            results: Vec::new(),
            seen: vec![0; REMEMBERED_INPUTS],
            idle: 0,
        };
        self.rare.explorers.insert(self.stats.phase, explorer);
    }

    /// Lets the present phase's strategy go on for this long, or until it runs out.
    pub(super) fn explore(&mut self, time: Duration) -> Result<()> {
        let source = match &self.rare.source {
            Some(source) => Rc::clone(source),
            None => Rc::new(Source::open(self)?),
        };
        self.rare.source = Some(Rc::clone(&source));
        let phase = self.stats.phase;
        let Some(mut explorer) = self.rare.explorers.remove(&phase) else {
            return Ok(());
        };
        let until = self.part_of_time_until(self.clock().saturating_add(time), 1.0);
        let result = self.run_rounds(&mut explorer, &source, until);
        self.rare.explorers.insert(phase, explorer);
        self.stats.tally().has_run_out = self.has_time_until(until);
        result
    }

    fn run_rounds(&mut self, it: &mut Explorer, source: &Source, until: Duration) -> Result<()> {
        // With no tapes, fresh cases are all that there is, and only tracing adds anything to them.
        if source.why_no_tapes().is_some() && it.rules.tracer.is_none() {
            return Ok(());
        }
        while it.idle < MAX_IDLE && self.has_time_until(until) && !self.active.is_empty() {
            if (it.rules.tracer.as_ref()).is_some_and(|it| it.is_useless_for(&self.active)) {
                break;
            }
            if it.plans.is_empty() {
                self.timed(|_| it.start_round(source));
            }
            let make = |plan: &Plan| {
                let is_wanted = |candidate: &Candidate| {
                    let (place, hash) = place_of(candidate);
                    it.seen[place] != hash
                };
                Ok(source.make(plan)?.filter(is_wanted))
            };
            let search = Search::rare(until, &it.rules);
            let done = it.results.len();
            let mut rest = it.plans[done..].iter();
            self.search_and_tell(search, &mut rest, make, |result| it.results.push(result))?;
            if let Some(tracer) = &mut it.rules.tracer {
                for feedback in it.results[done..].iter().flatten() {
                    tracer.note(feedback);
                }
            }
            if it.results.len() == it.plans.len() {
                let discoveries = self.timed(|_| {
                    let discoveries = it.end_round(source);
                    it.start_round(source);
                    discoveries
                });
                self.stats.tally().discoveries += discoveries;
            }
        }
        Ok(())
    }
}

impl<'r> Search<'r> {
    pub(super) fn rare(until: Duration, rules: &'r Rules) -> Self {
        Self {
            until,
            only: None,
            build: None,
            patience: None,
            cases: Cases::Rare(rules),
        }
    }
}
