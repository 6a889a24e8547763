//! Tries the checker on the first cases, before anything rests on its word.

use super::Step;
use crate::engine::evaluator::on;
use crate::engine::{Candidate, Evaluator, Event, Session};
use crate::judge::Question;
use crate::model::{CaseId, Generator, Outcome, Result, Verdict, unless_fault};

pub(super) const STEP: Step = Step {
    name: "checker",
    applies: |session| session.problem.judge.checker.is_some(),
    run,
};

/// The first alone may have an answer such as `-1`, which shows little of a checker. A format's early
/// cases are its smallest.
const INDICES: [u64; 3] = [0, 21, 62];
const MAX_DROPPED: u64 = 200;

/// A case, with an output that is taken to be right.
struct Answered {
    candidate: Candidate,
    outcome: Outcome,
}

fn run(session: &mut Session) -> Result<u64> {
    let evaluator = session.evaluator.trusted();
    let judge = &evaluator.judge;
    let cases = answered_cases(session, &evaluator)?;
    let Some(first) = cases.first() else {
        return Ok(0);
    };
    let rights: Vec<Question> = cases
        .iter()
        .map(|it| Question::new(it.candidate.input(), &it.outcome.output, &it.outcome.output))
        .collect();
    let warnings = judge.try_checker(&rights, judge.reference.is_some());
    for warning in warnings.map_err(on(&first.candidate))? {
        session.emit(Event::Warning(warning));
    }
    Ok(cases.len() as u64)
}

/// By the reference, or with none by the first solution. If a case is itself at fault, the search
/// will say so.
fn answered_cases(session: &Session, evaluator: &Evaluator) -> Result<Vec<Answered>> {
    let Some(generator) = session.problem.generator.as_deref() else {
        return Ok(Vec::new());
    };
    let mut unchecked = evaluator.clone();
    unchecked.judge.checker = None;
    let mut cases = Vec::new();
    for index in INDICES {
        let seed = session.config.budget.seed;
        let answer = |candidate: Candidate| {
            let outcome = match unchecked.answer(&candidate)? {
                Some(answer) => Some(answer),
                None => {
                    let judgement = unchecked
                        .evaluate_against(candidate.clone(), None, 0)?
                        .judgement;
                    (judgement.verdict == Verdict::Ac).then_some(judgement.outcome)
                }
            };
            Ok(outcome.map(|outcome| Answered { candidate, outcome }))
        };
        let answered = first_kept(session, generator, CaseId { seed, index }).and_then(answer);
        match unless_fault(answered)?.flatten() {
            Some(case) => cases.push(case),
            None => break,
        }
    }
    Ok(cases)
}

/// The first case from `id` on that a search would not drop, if one comes soon.
fn first_kept(session: &Session, generator: &dyn Generator, id: CaseId) -> Result<Candidate> {
    for index in id.index..id.index + MAX_DROPPED {
        let candidate = Candidate::from_seed(generator, CaseId { index, ..id })?;
        if !session.evaluator.drops(&candidate)? {
            return Ok(candidate);
        }
    }
    Candidate::from_seed(generator, id)
}
