//! What the phases that go by recipes have in common.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::search::{Cases, Search};
use crate::engine::trial::Unanswered;
use crate::engine::{Candidate, Evaluator, Oracle, Session};
use crate::format::{Caps, FormatGenerator, Recipe};
use crate::model::{CaseId, Error, Message, Result, Verdict, msg, unless_fault, verbose};
use crate::problem::Problem;

/// A format that allows more than [`Recipe::MAX_VALUES`] has mostly left out a bound on a sum or a product, which is
/// seldom above this.
const VALUES_IF_UNBOUNDED: u64 = 1_100_000;
const FEW_VALUES: u64 = 1000;
/// The reference gets this part of a phase's time for one input, and at least so long.
const PATIENCE_PART: u32 = 16;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);
/// The small cases on which ways of judging without the reference are tried first.
const CONTROLS: u64 = 40;
const CONTROL_SIZES: [i64; 4] = [3, 4, 8, 20];

pub fn obstacle(problem: &Problem) -> Option<Message> {
    if problem.solutions.iter().all(|it| it.path().is_none()) {
        return Some(msg!("covered.builtin"));
    }
    match (&problem.format, problem.builtin) {
        (Some(_), _) => None,
        (None, Some(_)) if problem.helpers.is_empty() => Some(msg!("covered.builtin")),
        (None, _) => Some(msg!("covered.no_format")),
    }
}

/// The size that reaches the limits, or `--max-size`.
pub fn full_size(problem: &Problem) -> i64 {
    let limit = problem
        .format
        .as_ref()
        .map_or(1, |it| it.format.full_size());
    let cap = match problem.settings.inputs.max_size {
        Some(_) => problem.settings.caps().size,
        None => i64::MAX,
    };
    limit.min(cap).min(2 * Recipe::MAX_VALUES as i64)
}

/// A phase's share: so many milliseconds as a rule, and so many if the format has no large inputs.
pub fn share(problem: &Problem, usual: u64, if_all_small: u64) -> Duration {
    let is_all_small = problem.format.as_ref().is_some_and(|it| {
        let values = Recipe::plainest(&it.format)
            .estimate(&it.format, None)
            .values;
        full_size(problem) <= Caps::DEFAULT_SIZE && values <= FEW_VALUES
    });
    Duration::from_millis(if is_all_small { if_all_small } else { usual })
}

/// At a lower size, if it would make too large an input.
pub fn fitted(format: &FormatGenerator, recipe: Recipe) -> Recipe {
    if recipe.estimate(&format.format, None).values <= Recipe::MAX_VALUES {
        return recipe;
    }
    recipe.fitted(&format.format, VALUES_IF_UNBOUNDED)
}

pub fn nth(format: &FormatGenerator, size: i64, id: CaseId) -> Option<Candidate> {
    let recipe = Recipe::nth(&format.format, size, id);
    Candidate::from_recipe(format, fitted(format, recipe))
}

/// A search of large cases, for a phase that runs until then.
pub fn search(session: &mut Session, until: Duration) -> Result<Search<'static>> {
    let patience = until.saturating_sub(session.clock()) / PATIENCE_PART;
    if session.unanswered.is_none() {
        session.unanswered = Some(session.timed(|session| calibrate(session))?);
    }
    Ok(Search {
        until,
        only: None,
        build: None,
        patience: Some(patience.max(LEAST_PATIENCE)),
        cases: Cases::Large,
    })
}

/// Tries on small cases, where the reference can tell, what will have to do without it.
fn calibrate(session: &Session) -> Result<Unanswered> {
    let judge = &session.evaluator.judge;
    let mut unanswered = Unanswered {
        is_possible: true,
        tests: None,
    };
    let (Some(format), Some(reference)) = (&session.problem.format, &judge.reference) else {
        return Ok(unanswered);
    };
    // How long it is waited for depends on what it takes to start.
    if let Some(least) = Candidate::from_recipe(format, Recipe::plainest(&format.format))
        && let Some(answer) = unless_fault(session.evaluator.answer(&least))?.flatten()
    {
        session.reach.note_run(&least.case.extent, answer.time);
    }
    let mut evaluator = session.evaluator.testing_only(reference.clone());
    let time = session.reach.time_for(LEAST_PATIENCE);
    evaluator.judge.limits = judge
        .reference_limits
        .with_time(time.unwrap_or(judge.limits.time));
    evaluator.judge.reference_limits = evaluator.judge.limits;
    if judge.checker.is_some() || judge.interactor.is_some() {
        unanswered.is_possible = controls_pass(session, format, evaluator.with(Oracle::Nobody))?;
    } else if format.format.may_hold_tests() {
        let alone = evaluator.with(Oracle::Alone(0, Arc::clone(&format.format)));
        if controls_pass(session, format, alone)? {
            verbose!("log.separate_tests");
            unanswered.tests = Some(Arc::clone(&format.format));
        }
    }
    Ok(unanswered)
}

/// Whether the evaluator's one solution passes every control that it can be judged on, and that is
/// a good part of them.
fn controls_pass(
    session: &Session,
    format: &FormatGenerator,
    evaluator: Evaluator,
) -> Result<bool> {
    let needs_answer = matches!(evaluator.check.oracle, Oracle::Alone(..));
    let passes = |id: CaseId| -> Result<Option<bool>> {
        let size =
            CONTROL_SIZES[id.index as usize % CONTROL_SIZES.len()].min(full_size(session.problem));
        let recipe = Recipe::random(&format.format, size, &mut id.dice());
        let Some(candidate) = Candidate::from_recipe(format, recipe) else {
            return Ok(None);
        };
        if evaluator.validate(&candidate)?.is_err() {
            return Ok(None);
        }
        // A control that is too large for the brute tells nothing.
        let answer = unless_fault(evaluator.with(Oracle::Stretched).answer(&candidate))?;
        if answer
            .flatten()
            .is_none_or(|it| evaluator.judge.gave_up(&it))
        {
            return Ok(None);
        }
        let finding = match evaluator.evaluate_one(candidate, 0) {
            Err(Error::Fault(fault)) if fault.timed_out => return Ok(None),
            finding => unless_fault(finding)?,
        };
        Ok(match finding {
            Some(finding) if finding.verdict() == Verdict::Tle => None,
            Some(finding) if needs_answer && finding.expected.is_none() => None,
            Some(finding) => Some(!finding.fails()),
            None => Some(false),
        })
    };
    let ids = (0..CONTROLS).map(|index| CaseId { seed: 0, index });
    let has_failed = |result: &Result<_>| !matches!(result, Ok(None | Some(true)));
    let mut passed = 0;
    for result in session.workers.until(ids, passes, has_failed) {
        match unless_fault(result)? {
            Some(Some(true)) => passed += 1,
            Some(None) => {}
            Some(Some(false)) | None => return Ok(false),
        }
    }
    Ok(passed >= CONTROLS / 5)
}
