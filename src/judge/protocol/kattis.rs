//! Kattis and ICPC problem packages.

use super::{ANSWER, Convention, Decision, INPUT, OUTPUT, Pass, crashed};
use crate::model::{Message, Outcome, Result, Termination};
use crate::text;

pub const ACCEPTED: Termination = Termination::Exited(42);
const REJECTED: Termination = Termination::Exited(43);
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "feedback/nextpass.in";

pub(super) const CONVENTION: Convention = Convention {
    name: "Kattis",
    checker_args: &[INPUT, ANSWER, FEEDBACK],
    checker_files: [INPUT, OUTPUT, ANSWER],
    own_args_last: true,
    output_on_stdin: true,
    interactor_args: Some(&[INPUT, ANSWER, FEEDBACK]),
    folders: &[FEEDBACK],
    recognizes: |outcome| matches!(outcome.termination, ACCEPTED | REJECTED),
    decide,
};

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    match outcome.termination {
        ACCEPTED => {
            let Some(input) = outcome.file(NEXT_PASS) else {
                return Ok(Decision::Accepted);
            };
            let mut files = outcome.files.clone();
            files.retain(|(name, _)| name.starts_with(FEEDBACK) && name != NEXT_PASS);
            let input = input.to_vec();
            Ok(Decision::NextPass(Pass { input, files }))
        }
        REJECTED => {
            let said = outcome
                .file("feedback/judgemessage.txt")
                .unwrap_or(&outcome.stderr);
            Ok(Decision::Rejected(text::decode_start(said)))
        }
        _ => Err(crashed(outcome, who)),
    }
}
