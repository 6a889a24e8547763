//! Lemon, whose checkers write a score to a file.

use super::{ANSWER, Convention, Decision, INPUT, OUTPUT, crashed, testlib};
use crate::model::{Error, Message, Outcome, Result, msg};
use crate::text;

const FULL_SCORE: f64 = 100.0;
const SCORE: &str = "score.txt";
const MESSAGE: &str = "message.txt";

pub(super) const CONVENTION: Convention = Convention {
    name: "Lemon",
    checker_args: &[INPUT, OUTPUT, ANSWER, "100", SCORE, MESSAGE],
    interactor_args: None,
    recognizes: |outcome| score(outcome).is_some(),
    decide,
    ..testlib::CONVENTION
};

fn score(outcome: &Outcome) -> Option<f64> {
    text::decode_start(outcome.file(SCORE)?).parse().ok()
}

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    if !outcome.termination.is_clean() {
        return Err(crashed(outcome, who));
    }
    match score(outcome) {
        Some(score) if score < FULL_SCORE => {
            let said = outcome.file(MESSAGE).unwrap_or_default();
            Ok(Decision::Rejected(text::decode_start(said)))
        }
        Some(_) => Ok(Decision::Accepted),
        None => Err(Error::fault(msg!("fault.no_score", who), &outcome.stderr)),
    }
}
