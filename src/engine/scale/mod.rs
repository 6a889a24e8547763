//! Generators are often left at full size, for a last test of speed. Then the search runs on smaller
//! inputs of the same kind, and a few of the generator's own come at the end.

mod by_draws;
mod by_format;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

pub(super) use self::by_draws::{Lowered, Small};
pub(super) use self::by_format::Guessed;
use super::{Candidate, Deadline, Evaluator, size_of_input};
use crate::format::{Caps, FormatGenerator};
use crate::model::{
    Case, CaseId, Error, Generator, Message, Result, Role, Validity, msg, unless_fault, verbose,
};
use crate::problem::{FullSize, Problem};
use crate::text;

/// The generator's first cases are looked at, up to so many, so many bytes, or so long.
const FIRST_CASES: u64 = 8;
const FIRST_BYTES: usize = 16 << 20;
const FIRST_TIME: Duration = Duration::from_secs(2);
/// A brute that is slow on less than both of these is broken.
const LEAST_SIZE: usize = 25;
const LEAST_MAGNITUDE: u64 = 10_000;
/// On this much, a crash means that its arrays are too short.
const SIZE_TO_CRASH_ON: usize = 500;
/// How long a brute is waited for, unless `--iters` promises each case.
const PATIENCE: Duration = Duration::from_secs(3);
/// One that answers but takes longer than this would leave time for few cases.
const SLOW: Duration = Duration::from_millis(300);
/// The most that a count is in a smaller input. An exponential brute can still answer the first, and
/// one that permutes two arrays the second.
const SMALL_COUNTS: [i64; 2] = [8, 4];
/// A way to make smaller inputs is tried on so many, which must be answered this much sooner.
const TRIALS: u64 = 12;
const SPEED_UP: u32 = 4;

/// Replaces the problem's generator if its brute needs that, and says so.
pub fn scale_down(problem: &mut Problem, seed: u64) -> Result<Option<Message>> {
    let judge = &problem.judge;
    let applies = judge.reference.is_some() && judge.interactor.is_none();
    let Some(program) = problem.helper(Role::Generator).filter(|_| applies) else {
        return Ok(None);
    };
    let who = program.title();
    let cases = first_cases(problem, seed)?;
    let Some(largest) = cases.first() else {
        return Ok(None);
    };
    let Some(trouble) = trouble_on(problem, largest)? else {
        return Ok(None);
    };
    let (time, can_be_answered) = (trouble.time, trouble.has_answered);
    let Some(own) = problem.generator.clone() else {
        return Ok(None);
    };
    // A guess is only worth its doubt if the brute can answer nothing else.
    let samples = if can_be_answered {
        &[]
    } else {
        cases.as_slice()
    };
    let Some((smaller, how)) = smaller_inputs(problem, &own, samples, time / SPEED_UP)? else {
        return Ok(None);
    };
    let size = text::size(largest.input.len() as u64);
    problem.generator = Some(smaller);
    problem.full_size = Some(FullSize {
        generator: own,
        can_be_answered,
    });
    Ok(Some(match trouble.is_a_crash {
        true => msg!("scale.crashed", who, size, how),
        false => msg!("scale.scaled", who, size, how),
    }))
}

/// The largest first. A fault is left for the search to report.
pub(super) fn first_cases(problem: &Problem, seed: u64) -> Result<Vec<Case>> {
    let Some(generator) = problem.generator.as_deref() else {
        return Ok(Vec::new());
    };
    let deadline = Deadline::after(FIRST_TIME);
    let (mut cases, mut bytes) = (Vec::new(), 0);
    for index in 0..FIRST_CASES.min(problem.settings.search.iters.unwrap_or(u64::MAX)) {
        let Some(case) = unless_fault(generator.generate(CaseId { seed, index }))? else {
            break;
        };
        bytes += case.input.len();
        cases.push(case);
        if bytes > FIRST_BYTES || deadline.is_reached() {
            break;
        }
    }
    cases.sort_by_key(|case| std::cmp::Reverse(case.input.len()));
    Ok(cases)
}

/// Whether a sound brute may be slow on it.
pub(super) fn may_be_too_much(input: &[u8]) -> bool {
    let mut numbers = text::tokens(input).filter_map(text::integer);
    size_of_input(input) >= LEAST_SIZE || numbers.any(|it| it.unsigned_abs() >= LEAST_MAGNITUDE)
}

/// How the brute was slow on a case, or failed there.
struct Trouble {
    time: Duration,
    has_answered: bool,
    is_a_crash: bool,
}

fn trouble_on(problem: &Problem, case: &Case) -> Result<Option<Trouble>> {
    if !may_be_too_much(&case.input) {
        return Ok(None);
    }
    let mut judge = problem.judge.clone();
    let promises_each = problem.settings.search.iters.is_some();
    if !promises_each && problem.settings.judging.brute_time_limit.is_none() {
        judge.reference_limits.time = PATIENCE;
    }
    Ok(match judge.run_reference(case) {
        Ok(Some(answer)) if !promises_each && answer.time > SLOW => Some(Trouble {
            time: answer.time,
            has_answered: true,
            is_a_crash: false,
        }),
        Ok(_) => None,
        Err(Error::Fault(fault)) => {
            let time = judge.reference_limits.time.min(PATIENCE);
            (fault.timed_out || size_of_input(&case.input) >= SIZE_TO_CRASH_ON).then_some(Trouble {
                time,
                has_answered: false,
                is_a_crash: !fault.timed_out,
            })
        }
        Err(error) => return Err(error),
    })
}

/// The first way that works, the surest first, with its description. A format is inferred from the
/// `samples`, if there are any.
fn smaller_inputs(
    problem: &Problem,
    own: &Arc<dyn Generator>,
    samples: &[Case],
    time: Duration,
) -> Result<Option<(Arc<dyn Generator>, Message)>> {
    let mut evaluator = Evaluator::new(problem);
    evaluator.judge.reference_limits.time = time;
    let (own_cap, [small, smaller]) = (problem.settings.caps().value, SMALL_COUNTS);
    // A number of vertices counts no lines, so it only falls with the values.
    let small_caps = [(small, own_cap), (smaller, own_cap), (small, Some(small))]
        .map(|(size, value)| Caps { size, value });
    if let Some(format) = &problem.format {
        for caps in small_caps {
            let generator = FormatGenerator::new(Arc::clone(&format.format), caps);
            if suits(&generator, &evaluator)? {
                return Ok(Some((Arc::new(generator), msg!("scale.by_users_format"))));
            }
        }
    }
    for small in [Small::Counts, Small::Everything] {
        if let Some(generator) = Lowered::new(Arc::clone(own), small)?
            && suits(&generator, &evaluator)?
        {
            return Ok(Some((Arc::new(generator), msg!("scale.by_draws"))));
        }
    }
    let Some(format) = by_format::infer_from(samples) else {
        return Ok(None);
    };
    verbose!("log.inferred", format = format.text().replace('\n', "; "));
    for caps in small_caps {
        let generator = Guessed::new(Arc::clone(&format), caps, &problem.judge);
        if suits(&generator, &evaluator)? {
            let how = msg!("scale.by_guess", format = generator.format());
            return Ok(Some((Arc::new(generator), how)));
        }
    }
    Ok(None)
}

/// Whether its inputs vary, are valid, and are answered in time.
fn suits(generator: &dyn Generator, evaluator: &Evaluator) -> Result<bool> {
    let mut inputs = HashSet::new();
    for trial in 0..TRIALS {
        // A format's early cases are its smallest.
        let id = CaseId {
            seed: 0,
            index: trial * 101,
        };
        let is_answered = Candidate::from_seed(generator, id).and_then(|candidate| {
            inputs.insert(candidate.case.input.clone());
            let answer = evaluator.answer(&candidate)?;
            let is_silent = answer
                .as_ref()
                .is_some_and(|it| evaluator.judge.gave_up(it));
            if !is_silent || generator.validity() != Validity::Inferred {
                return Ok(true);
            }
            // It may have been promised an answer, unless there was simply no query to answer.
            Ok(!evaluator.evaluate_against(candidate, answer, 0)?.fails())
        });
        match is_answered {
            Ok(true) => {}
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Ok(false) => return Ok(false),
            Err(error) => {
                verbose!("log.not_scaled", cause = error.message());
                return Ok(false);
            }
        }
    }
    Ok(inputs.len() as u64 > TRIALS / 3)
}
