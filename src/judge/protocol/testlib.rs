//! testlib, and the home-made checkers that take its three arguments.

use super::{ANSWER, Convention, Decision, INPUT, OUTPUT, crashed};
use crate::model::{Message, Outcome, Result, Termination};
use crate::text;

pub(super) const CONVENTION: Convention = Convention {
    name: "testlib",
    checker_args: &[INPUT, OUTPUT, ANSWER],
    output_on_stdin: false,
    interactor_args: Some(&[INPUT, OUTPUT, ANSWER]),
    folders: &[],
    // It has no mark of its own, and is what is left when the others have been ruled out.
    recognizes: |_| false,
    decide,
};

/// The exit code of `quitp`, which says "points N".
const POINTS: i32 = 7;
/// The exit codes that put the blame on the output. Any other puts it on the checker.
const REJECTIONS: [i32; 6] = [1, 2, 4, 5, POINTS, 8];

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    let Termination::Exited(code) = outcome.termination else {
        return Err(crashed(outcome, who));
    };
    let said: &[u8] = if text::is_blank(&outcome.stderr) {
        &outcome.output
    } else {
        &outcome.stderr
    };
    let remark = text::decode_start(said);
    // `_pc(n)` exits with n, also for 0 and 3. A home-made checker may only print its verdict.
    if remark.starts_with("partially correct") || (code == 0 && says_wrong(&remark)) {
        return Ok(Decision::Rejected(remark));
    }
    if code == 0 || (code == POINTS && gives_full_marks(&remark)) {
        return Ok(Decision::Accepted);
    }
    // Python and Java exit with 1 when they crash.
    let has_crashed = remark.starts_with("FAIL")
        || outcome.complains_of("Traceback (most recent")
        || outcome.lost_a_thread();
    if has_crashed || !REJECTIONS.contains(&code) {
        return Err(crashed(outcome, who));
    }
    Ok(Decision::Rejected(remark))
}

fn says_wrong(remark: &str) -> bool {
    let first_word = remark
        .split(|letter: char| !letter.is_alphabetic())
        .next()
        .unwrap_or_default();
    ["wa", "wrong"].contains(&first_word.to_lowercase().as_str())
}

fn gives_full_marks(remark: &str) -> bool {
    let points = remark.split(' ').nth(1).map(str::parse);
    matches!(points, Some(Ok(1.0 | 100.0)))
}
