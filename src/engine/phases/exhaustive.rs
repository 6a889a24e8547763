//! Every input of the format up to some size and value, the smallest first. If that comes to every
//! input that there is, the solutions have been proved against the reference.

use std::time::Duration;

use super::{Phase, large};
use crate::engine::coverage::Tally;
use crate::engine::search::Search;
use crate::engine::trial::Skip;
use crate::engine::{Candidate, Session};
use crate::format::{Census, Region};
use crate::model::{Case, Message, PhaseName, Result, Shard, Validity, msg};
use crate::problem::Problem;

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Exhaustive,
    share: |problem| large::share(problem, 1000, 2000),
    obstacle,
    run,
    summary,
};

/// A domain is run whole if that takes no more than this part of the time that the run has left.
const FOR_A_PROOF: f64 = 0.6;
/// What a case is taken to cost until so many have been run.
const FIRST_GUESS: Duration = Duration::from_micros(500);
const TELLING: u64 = 8;
/// Counting more inputs than this would take seconds.
const MOST_INPUTS: u64 = 2_000_000;
const CHUNK: usize = 1024;
/// A whole domain of up to so many inputs is kept for the second builds.
const MOST_KEPT: u64 = 2000;

/// The largest region that has been run.
pub struct Enumerated {
    /// Those that are valid.
    inputs: u64,
    /// `None` if it is the whole domain.
    bounds: Option<Message>,
    /// If it is the whole domain, and a small one.
    pub domain: Option<Vec<Case>>,
}

impl Session<'_> {
    /// Whether the active solutions have passed on every valid input.
    pub(in crate::engine) fn has_proof(&self) -> bool {
        let is_whole = self
            .enumerated
            .as_ref()
            .is_some_and(|it| it.bounds.is_none());
        is_whole && self.config.budget.shard.is_none()
    }
}

fn obstacle(problem: &Problem) -> Option<Message> {
    let judge = &problem.judge;
    let has_no_judge = judge.reference.is_none() && !judge.needs_no_answer();
    large::obstacle(problem).or_else(|| has_no_judge.then(|| msg!("covered.no_reference")))
}

fn run(session: &mut Session, mut until: Duration) -> Result<()> {
    let Some(format) = &session.problem.format else {
        return Ok(());
    };
    let settings = &session.problem.settings;
    let most_size = settings.inputs.max_size.map(|_| settings.caps().size);
    let least = Region::least(&format.format, most_size, settings.caps().value);
    let (mut inner, mut next) = (None, Some(least.clone()));
    let (mut valid, mut has_tried_whole) = (0, false);
    while let Some(region) = next.clone()
        && !session.active.is_empty()
    {
        let done = inner
            .as_ref()
            .map_or(0, |(_, census): &(_, Census)| census.inputs);
        let most = done + affordable(session, until);
        let Some(census) = session.timed(|_| region.census(most)) else {
            if std::mem::replace(&mut has_tried_whole, true) {
                break;
            }
            until = session.part_of_time_until(session.end.unwrap_or(until), FOR_A_PROOF);
            let most = done + affordable(session, until);
            match session.timed(|_| least.widest().census(most)) {
                Some(census) if census.is_whole() => continue,
                _ => break,
            }
        };
        let inputs = region.inputs_outside(inner.as_ref().map(|it| &it.0));
        // A region that was thought to fit is worth nothing half done.
        let overtime = until + until.saturating_sub(session.clock()) / 2;
        let overtime = overtime.min(session.end.unwrap_or(Duration::MAX));
        let Some(more) = run_all(session, inputs, overtime)? else {
            break;
        };
        valid += more;
        // There may be valid inputs that an inferred format lacks.
        let is_whole = census.is_whole() && !session.problem.format_is_inferred;
        let is_kept = is_whole && valid == census.inputs && valid <= MOST_KEPT;
        session.enumerated = Some(Enumerated {
            inputs: valid,
            bounds: match census.is_whole() {
                true => (!is_whole).then(|| msg!("covered.inferred_format")),
                false => Some(region.in_words(&census)),
            },
            domain: is_kept.then(|| region.inputs_outside(None).collect()),
        });
        next = region.wider(&census);
        inner = Some((region, census));
    }
    Ok(())
}

/// How many more inputs can be run `until` then, by all shards together.
fn affordable(session: &Session, until: Duration) -> u64 {
    let shards = session.config.budget.shard.map_or(1, |it| it.count);
    let left = until.saturating_sub(session.clock()) * shards;
    let each = [PHASE.name, PhaseName::Random].iter().find_map(|phase| {
        let tally = session.stats.tallies.get(phase)?;
        // Only this phase runs its repeats.
        let run = if *phase == PHASE.name {
            tally.run.cases
        } else {
            tally.judged
        };
        (run >= TELLING).then(|| tally.time.div_f64(run as f64))
    });
    let each = each.unwrap_or(FIRST_GUESS);
    (left.div_duration_f64(each) as u64).min(MOST_INPUTS)
}

/// Runs this shard's part of the `inputs`, and says how many were valid. `None` unless every one
/// was judged or was invalid.
fn run_all(
    session: &mut Session,
    inputs: impl Iterator<Item = Case>,
    until: Duration,
) -> Result<Option<u64>> {
    let Shard { number, count } = session.config.budget.shard.unwrap_or(Shard::ONLY);
    let mut inputs = inputs.skip(number as usize - 1).step_by(count as usize);
    let rules = session.rare_rules();
    let mut valid = 0;
    loop {
        let chunk: Vec<Case> = session.timed(|_| inputs.by_ref().take(CHUNK).collect());
        if chunk.is_empty() {
            return Ok(Some(valid));
        }
        let make = |case: &Case| Ok(Some(Candidate::given(case.clone(), Validity::Format)));
        let (mut judged, mut invalid, mut suspects) = (0, 0, Vec::new());
        let search = Search::rare(until, &rules);
        session.search_and_tell(search, &mut chunk.iter(), make, |result| match result {
            Ok(feedback) => {
                judged += 1;
                suspects.extend(feedback.suspects);
            }
            Err(Skip::Invalid) => invalid += 1,
            Err(_) => {}
        })?;
        // One that was let off has not agreed.
        let is_in_doubt = suspects.iter().any(|it| session.active.contains(it));
        if judged + invalid < chunk.len() || is_in_doubt {
            return Ok(None);
        }
        valid += judged as u64;
    }
}

fn summary(session: &Session, tally: &Tally) -> Message {
    let judge = &session.evaluator.judge;
    let Some(Enumerated { inputs, bounds, .. }) =
        session.enumerated.as_ref().filter(|it| it.inputs > 0)
    else {
        return msg!("covered.none_complete", cases = tally.run.cases);
    };
    let claim = match (bounds, session.config.budget.shard) {
        (Some(bounds), None) => msg!("covered.all_within", inputs, bounds),
        (Some(bounds), Some(_)) => msg!("covered.shard_within", inputs, bounds),
        (None, Some(_)) => msg!("covered.shard_of_all", inputs),
        (None, None) if judge.reference.is_some() => msg!("covered.proof", inputs),
        (None, None) => msg!("covered.proof_by_checker", inputs),
    };
    if session.has_failed.contains(&true) {
        return msg!("covered.for_the_rest", claim);
    }
    claim
}
