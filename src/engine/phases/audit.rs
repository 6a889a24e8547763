//! Runs the first random cases again as a judge would: in fresh processes, of a build that is linked
//! as a judge's is. A shortcut keeps the same addresses and a clean stack from case to case, which
//! hides a seed taken from an address, or a local array that is never cleared. A warm process could
//! also keep something of one case for the next.

use std::time::Duration;

use super::Step;
use crate::engine::objective::Fails;
use crate::engine::{Candidate, Deadline, Finding, Session};
use crate::model::{PhaseName, Result, unless_fault};

pub(super) const STEP: Step = Step {
    name: "audit",
    applies: |session| !audited(session).is_empty(),
    run,
};

/// A bug that shows in one fresh process of 64 gets past this many once in 3000 runs.
const CASES: u64 = 512;
/// A long run has one case in so many audited, in this part of its time.
const ONE_IN: u64 = 200;
const PART_OF_A_LONG_RUN: u32 = 50;
/// A short run audits C and C++ for this long. A JVM takes far longer to start, and what it keeps
/// shows at once. Python's fork server hides less still.
const TIME_IF_LINKED_OTHERWISE: Duration = Duration::from_millis(1500);
const TIME_IF_WARM: Duration = Duration::from_millis(500);
const LEAST_TIME: Duration = Duration::from_millis(100);
/// But no more than this part of a time that the user has set.
const PART_OF_USERS_TIME: u32 = 5;

/// The solutions that have passed by a shortcut.
fn audited(session: &Session) -> Vec<usize> {
    let mut solutions = session.active.clone();
    solutions.retain(|&it| session.problem.solutions[it].executable.takes_a_shortcut());
    solutions
}

fn time_allowed(session: &Session) -> Duration {
    let time_for = |solution: usize| {
        let program = &session.problem.solutions[solution];
        if program.is_linked_twice() {
            TIME_IF_LINKED_OTHERWISE
        } else if program.executable.reuses_processes() {
            TIME_IF_WARM
        } else {
            LEAST_TIME
        }
    };
    let usual = audited(session)
        .into_iter()
        .map(time_for)
        .max()
        .unwrap_or(LEAST_TIME);
    let most = session.config.budget.time.unwrap_or(Duration::MAX) / PART_OF_USERS_TIME;
    usual.max(session.stats.time / PART_OF_A_LONG_RUN).min(most)
}

fn run(session: &mut Session) -> Result<u64> {
    let random = session.stats.tallies.get(&PhaseName::Random);
    let (Some(generator), Some(random)) = (session.problem.generator.as_deref(), random) else {
        return Ok(0);
    };
    let count = CASES.max(random.run.cases / ONE_IN).min(random.run.cases);
    let mut evaluator = session.evaluator.without_validation();
    for solution in &mut evaluator.solutions {
        solution.executable = solution.executable.trusted();
    }
    // Any other helper that goes wrong makes a case fail, and is audited then.
    if let Some(checker) = &mut evaluator.judge.checker {
        let executable = &mut checker.helper.program.executable;
        if executable.reuses_processes() {
            *executable = executable.trusted();
        }
    }
    // The search may have skipped a case that the brute is slow on.
    let limits = &mut evaluator.judge.reference_limits;
    limits.time = limits
        .time
        .min(session.stats.slowest_reference * 2 + LEAST_TIME);

    // Each worker's first case had a new process anyway, so those come last.
    let ids = session.config.budget.ids().take(count as usize);
    let jobs = session.workers.jobs();
    let mut ids = ids.clone().skip(jobs).chain(ids.take(jobs));
    let mut time = time_allowed(session);
    loop {
        let (solutions, deadline) = (audited(session), Deadline::after(time));
        let try_case = |id| -> Result<Option<Vec<Finding>>> {
            let hits = Candidate::from_seed(generator, id).and_then(|candidate| {
                if evaluator.drops(&candidate)? {
                    return Ok(None);
                }
                Ok(Some(
                    evaluator.evaluate(candidate, &solutions)?.meeting(&Fails),
                ))
            });
            Ok(unless_fault(hits)?.flatten())
        };
        let is_last = |tried: &Result<Option<Vec<Finding>>>| match tried {
            Ok(hits) => hits.as_ref().is_some_and(|hits| !hits.is_empty()),
            Err(_) => true,
        };
        let in_time = ids.by_ref().take_while(|_| !deadline.is_reached());
        let mut hits = Vec::new();
        for tried in session.workers.until(in_time, try_case, is_last) {
            if let Some(found) = tried? {
                session.stats.audited += 1;
                hits = found;
            }
        }
        if hits.is_empty() {
            return Ok(session.stats.audited);
        }
        time = deadline.left();
        for hit in &hits {
            // Shrinking has to run it in the way that shows the bug.
            session.evaluator.audit(&hit.candidate, &[hit.solution])?;
        }
        session.investigate(hits)?;
        session.choose_active(false);
        if audited(session).is_empty() {
            return Ok(session.stats.audited);
        }
    }
}
