//! CMS and SYZOJ, whose checkers print a score and exit with 0.

use super::{ANSWER, Convention, Decision, INPUT, OUTPUT, Score, crashed, testlib};
use crate::model::{Error, Message, Outcome, Result, msg};
use crate::text;

pub(super) const CONVENTION: Convention = Convention {
    name: "CMS",
    checker_args: &[INPUT, ANSWER, OUTPUT],
    interactor_args: None,
    decide,
    ..testlib::CONVENTION
};

pub(super) const SYZOJ: Convention = Convention {
    name: "SYZOJ",
    checker_args: &[],
    checker_files: ["input", "user_out", "answer"],
    ..CONVENTION
};

/// `None` unless it ended normally and printed just a number.
pub fn score(outcome: &Outcome) -> Option<f64> {
    let points: f64 = text::decode_start(&outcome.output).parse().ok()?;
    (outcome.termination.is_clean() && points.is_finite()).then_some(points)
}

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    if !outcome.termination.is_clean() {
        return Err(crashed(outcome, who));
    }
    let Some(points) = score(outcome) else {
        return Err(Error::fault(msg!("fault.no_score", who), &outcome.stderr));
    };
    let remark = format!("{points} {}", text::decode_start(&outcome.stderr));
    Ok(Decision::Scored(Score::new(
        points,
        remark.trim_end().to_owned(),
    )))
}
