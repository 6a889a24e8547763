//! The failures that earlier runs saved. One whose shrinking was not finished is resumed.

use super::Step;
use crate::engine::{
    Candidate, Counterexample, Event, Finding, Origin, PastFailure, Recheck, Session, ShrinkState,
    Test,
};
use crate::model::{Result, Validity, msg, unless_fault};

pub(super) const STEP: Step = Step {
    name: "saved",
    applies: |session| !session.config.past.is_empty(),
    run,
};

fn run(session: &mut Session) -> Result<u64> {
    for past in &session.config.past {
        if session.active.contains(&past.solution) {
            retry(session, past)?;
        }
    }
    Ok(session.stats.retried)
}

/// Goes on with the unfinished failure that began as `finding`. Says whether there was one that
/// still fails.
pub fn resume(session: &mut Session, finding: &Finding) -> Result<bool> {
    let is_its_sequel = |past: &&PastFailure| {
        past.solution == finding.solution
            && past.original.input == finding.input()
            && !matches!(past.state, ShrinkState::Finished)
            && !past.flaky
    };
    let failures_before = session.failures;
    if let Some(past) = session.config.past.iter().find(is_its_sequel) {
        retry(session, past)?;
    }
    Ok(session.failures > failures_before)
}

fn retry(session: &mut Session, past: &PastFailure) -> Result<()> {
    let path = &past.path;
    // A guessed input may have failed for being invalid, and then no fix would ever pass it.
    let (test, validity) = match &past.certain {
        Some(certain) => (certain, Validity::Generator),
        None => (&past.best, past.validity),
    };
    let mut finding = match recheck(session, past, test, validity)? {
        Some(Recheck::Fails(finding)) => *finding,
        Some(Recheck::Passes) => {
            session.stats.retried += 1;
            return Ok(());
        }
        Some(Recheck::ReferenceChanged(_)) | None => {
            session.emit(Event::Note(msg!("retry.stale", path)));
            return Ok(());
        }
    };
    session.stats.retried += 1;
    session.deactivate(past.solution);
    if past.generator_has_changed && session.problem.judge.validity().is_none() {
        session.emit(Event::Warning(msg!("retry.generator_changed", path)));
    }

    finding.candidate.origin = origin(past, finding.input());
    if let Some(recipe) = finding.candidate.origin.recipe() {
        let made = session
            .problem
            .format
            .as_ref()
            .and_then(|it| it.by_recipe(recipe));
        match made {
            Some(case) if case.input == finding.input() => finding.candidate.case = case,
            _ => finding.candidate.origin = Origin::Given,
        }
    }
    let as_saved = |best: Finding| Counterexample {
        best,
        certain: past.certain.clone(),
        guess: past.guess.clone(),
        original: past.original.clone(),
        state: past.state.clone(),
        saved_as: Some(path.clone()),
    };
    if past.certain.is_none() {
        return session.handle(as_saved(finding), None);
    }
    if let Some(Recheck::Fails(guess)) = recheck(session, past, &past.best, past.validity)? {
        return session.handle(as_saved(*guess), Some(finding));
    }
    // The guess passes now, so what is left is a new failure.
    let mut counterexample = Counterexample::new(finding);
    counterexample.original.id = past.original.id;
    session.handle(counterexample, None)
}

/// `None` if a validator or the brute no longer takes the input.
fn recheck(
    session: &Session,
    past: &PastFailure,
    test: &Test,
    validity: Validity,
) -> Result<Option<Recheck>> {
    let candidate = Candidate::given(test.input.clone(), validity);
    unless_fault(session.evaluator.with(past.check.clone()).recheck(
        candidate,
        test.answer.clone(),
        past.solution,
        past.flaky,
    ))
}

/// How the generator can make the certain `input` again, if it can.
fn origin(past: &PastFailure, input: &[u8]) -> Origin {
    match (&past.state, past.original.id) {
        (ShrinkState::Stopped(checkpoint), _) => checkpoint.origin.clone(),
        (_, Some(id)) if input == past.original.input => Origin::Seed(id),
        _ => Origin::Given,
    }
}
