//! Kattis and ICPC problem packages.

use super::{ANSWER, Convention, Decision, INPUT, crashed};
use crate::model::{Message, Outcome, Result, Termination};
use crate::text;

pub const ACCEPTED: Termination = Termination::Exited(42);
const REJECTED: Termination = Termination::Exited(43);
const FEEDBACK: &str = "feedback/";

pub(super) const CONVENTION: Convention = Convention {
    name: "Kattis",
    checker_args: &[INPUT, ANSWER, FEEDBACK],
    output_on_stdin: true,
    interactor_args: Some(&[INPUT, ANSWER, FEEDBACK]),
    folders: &[FEEDBACK],
    recognizes: |outcome| matches!(outcome.termination, ACCEPTED | REJECTED),
    decide,
};

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    match outcome.termination {
        ACCEPTED => Ok(Decision::Accepted),
        REJECTED => {
            let said = outcome
                .file("feedback/judgemessage.txt")
                .unwrap_or(&outcome.stderr);
            Ok(Decision::Rejected(text::decode_start(said)))
        }
        _ => Err(crashed(outcome, who)),
    }
}
