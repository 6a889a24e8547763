//! Tries the checker on the first cases, before anything rests on its word.

use super::Step;
use crate::engine::evaluator::on;
use crate::engine::{Candidate, Evaluator, Event, Session};
use crate::judge::{Decision, NONSENSE, Question};
use crate::model::{CaseId, Outcome, Result, Verdict, msg, unless_fault};

pub(super) const STEP: Step = Step {
    name: "checker",
    applies: |session| session.problem.judge.checker.is_some(),
    run,
};

/// The first alone may have an answer such as `-1`, which shows little of a checker. A format's early
/// cases are its smallest.
const INDICES: [u64; 3] = [0, 21, 62];

/// A case, with an output that is taken to be right.
struct Answered {
    candidate: Candidate,
    outcome: Outcome,
}

fn run(session: &mut Session) -> Result<u64> {
    let evaluator = session.evaluator.trusted();
    let judge = &evaluator.judge;
    let cases = answered_cases(session, &evaluator)?;
    let (Some(checker), Some(first)) = (&judge.checker, cases.first()) else {
        return Ok(0);
    };
    let rights: Vec<Question> = cases
        .iter()
        .map(|it| Question::new(it.candidate.input(), &it.outcome.output, &it.outcome.output))
        .collect();
    if let Some(doubt) = checker.settle_protocol(&rights)? {
        session.emit(Event::Warning(doubt));
    }
    let has_reference = judge.reference.is_some();
    if has_reference && checker.is_given_no_answer() {
        let who = checker.helper.program.title();
        session.emit(Event::Warning(msg!("caveat.ignores_the_answer", who)));
    }
    let expected = has_reference.then_some(&first.outcome);
    (judge.check_checker(first.candidate.input(), expected)).map_err(on(&first.candidate))?;

    let warning = checker.check_exit_code(&rights)?;
    let accepts_nonsense = |right: &Question| {
        let answer = if has_reference { right.answer } else { &[] };
        NONSENSE.into_iter().all(|output| {
            let decision = checker.check(Question::new(right.input, output, answer));
            matches!(decision, Ok(Decision::Accepted))
        })
    };
    if judge.interactor.is_none() && rights.iter().all(accepts_nonsense) {
        let who = checker.helper.program.title();
        return Err(match has_reference {
            true => msg!("fault.lax_checker", who),
            false => msg!("fault.lax_without_answer", who),
        }
        .into());
    }
    // After an interactor, the checker may have nothing left to do.
    if let (Some(warning), None) = (warning, &judge.interactor) {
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
        let answered = Candidate::from_seed(generator, CaseId { seed, index }).and_then(answer);
        match unless_fault(answered)?.flatten() {
            Some(case) => cases.push(case),
            None => break,
        }
    }
    Ok(cases)
}
