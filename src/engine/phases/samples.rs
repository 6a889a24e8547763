//! The statement's samples. They test the brute too, since a wrong one is a common way to lose an
//! hour.

use std::time::Duration;

use super::Step;
use crate::engine::evaluator::on;
use crate::engine::{Candidate, Event, Session};
use crate::model::{Error, Message, Outcome, Result, Validity, Verdict, msg};
use crate::problem::samples::{self, Sample};
use crate::text;

pub(super) const STEP: Step = Step {
    name: "samples",
    applies,
    run,
};

/// A brute is not meant for large samples, and is not waited for on them.
const BRUTE_TIME: Duration = Duration::from_secs(1);

fn applies(session: &Session) -> bool {
    let problem = session.problem;
    session.config.checks_samples
        && problem.users_programs().next().is_some()
        && problem.judge.interactor.is_none()
}

fn run(session: &mut Session) -> Result<u64> {
    let problem = session.problem;
    let trusted = session.evaluator.trusted();
    for Sample {
        name,
        input,
        answer,
    } in samples::find(problem)?
    {
        if let Some(builtin) = problem.builtin
            && let Err(why) = builtin.validate(&input)
        {
            session.emit(Event::Warning(msg!("samples.skipped", name, why)));
            continue;
        }
        let (input, violation) = match trusted.judge.validate_or_tidy(&input)? {
            Ok(valid) => (valid, None),
            Err(violation) => (input, Some(violation)),
        };
        let candidate = Candidate::given(input, Validity::Given);
        let mut expected = Outcome::of_answer(answer);
        if let Some(why) = violation {
            check_invalid(session, &name, &candidate, &expected, why)?;
            continue;
        }
        // The shrinker gives the brute time in proportion to this.
        expected.time = check_brute(session, &name, &candidate, &expected)?;
        for solution in session.active.clone() {
            let finding =
                trusted.evaluate_against(candidate.clone(), Some(expected.clone()), solution)?;
            let outcome = &finding.judgement.outcome;
            session.stats.costs[solution].note(outcome.time, outcome.memory);
            if finding.fails() {
                session.deactivate(solution);
                let solution = problem.solutions[solution].name();
                session.emit(Event::Note(msg!("samples.solution_fails", solution, name)));
                session.handle_given(finding)?;
            }
        }
        session.stats.samples += 1;
    }
    Ok(session.stats.samples)
}

/// Nobody can be blamed on a sample that the format or the validator rejects. But a format may have
/// been narrowed on purpose, so while the solutions pass it, a warning is enough.
fn check_invalid(
    session: &mut Session,
    name: &str,
    candidate: &Candidate,
    expected: &Outcome,
    why: Message,
) -> Result<()> {
    let trusted = session.evaluator.trusted();
    for &solution in &session.active {
        let finding =
            trusted.evaluate_against(candidate.clone(), Some(expected.clone()), solution)?;
        if finding.fails() {
            let solution = session.problem.solutions[solution].name();
            return Err(msg!("samples.invalid_fails", name, why, solution).into());
        }
    }
    session.emit(Event::Warning(msg!("samples.invalid", name, why)));
    Ok(())
}

/// Returns the time that it took.
fn check_brute(
    session: &mut Session,
    name: &str,
    candidate: &Candidate,
    expected: &Outcome,
) -> Result<Duration> {
    let Some(brute) = &session.problem.judge.reference else {
        return Ok(Duration::ZERO);
    };
    let mut evaluator = session.evaluator.testing_only(brute.clone()).trusted();
    let usual = evaluator.judge.reference_limits;
    let limits = usual.with_time(usual.time.min(BRUTE_TIME));
    evaluator.judge.limits = limits;
    let finding = evaluator.evaluate_against(candidate.clone(), Some(expected.clone()), 0)?;
    let outcome = &finding.judgement.outcome;
    match finding.verdict() {
        Verdict::Ac => {}
        Verdict::Wa => {
            let (expected, actual) = (text::quote(&expected.output), text::quote(&outcome.output));
            let what = msg!(
                "samples.brute_wrong",
                brute = brute.name(),
                name,
                expected,
                actual
            );
            return Err(on(candidate)(Error::fault(what, &outcome.stderr)));
        }
        _ => {
            let how = outcome.termination.describe(&limits);
            session.emit(Event::Warning(msg!("samples.brute_unchecked", name, how)));
        }
    }
    Ok(outcome.time)
}
