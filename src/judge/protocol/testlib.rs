//! testlib, and the home-made checkers that take its arguments: in its order, in HUSTOJ's, or only the
//! first two.

use super::{ANSWER, Convention, Decision, INPUT, OUTPUT, Score, crashed};
use crate::model::{Message, Outcome, Result, Termination};
use crate::text;

pub(super) const CONVENTION: Convention = Convention {
    name: "testlib",
    checker_args: &[INPUT, OUTPUT, ANSWER],
    checker_files: [INPUT, OUTPUT, ANSWER],
    own_args_last: false,
    output_on_stdin: false,
    interactor_args: Some(&[INPUT, OUTPUT, ANSWER]),
    folders: &[],
    // It has no mark of its own, and is what is left when the others have been ruled out.
    recognizes: |_| false,
    decide,
};

pub(super) const HUSTOJ: Convention = Convention {
    name: "HUSTOJ",
    checker_args: &[INPUT, ANSWER, OUTPUT],
    interactor_args: None,
    ..CONVENTION
};

pub(super) const PAIR: Convention = Convention {
    name: "pair",
    checker_args: &[INPUT, OUTPUT],
    interactor_args: None,
    ..CONVENTION
};

/// The exit code of `quitp`, which says "points N".
const POINTS: i32 = 7;
/// The exit codes that put the blame on the output. Any other puts it on the checker.
const REJECTIONS: [i32; 6] = [1, 2, 4, 5, POINTS, 8];

fn decide(outcome: &Outcome, who: Message) -> Result<Decision> {
    let Termination::Exited(code) = outcome.termination else {
        return Err(crashed(outcome, who));
    };
    let said = said(outcome);
    let remark = text::decode_start(said);
    // testlib's own line comes after whatever the checker has printed for debugging.
    if let Some((points, line)) = points_after("partially correct (", said) {
        // `_pc(n)` exits with n, also for 0 and 3. It is a percentage.
        return Ok(Decision::Scored(Score {
            may_be_full: points == 100.0,
            ..Score::new(points, line)
        }));
    }
    if let (POINTS, Some((points, line))) = (code, points_after("points ", said)) {
        return Ok(Decision::Scored(Score::new(points, line)));
    }
    // A home-made checker may only print its verdict.
    if code == 0 && (says_wrong(&remark) || remark.starts_with("partially correct")) {
        return Ok(Decision::Rejected(remark));
    }
    if code == 0 {
        return Ok(Decision::Accepted);
    }
    // Python and Java exit with 1 when they crash.
    let has_crashed = line_from("FAIL", said).is_some()
        || outcome.complains_of("Traceback (most recent")
        || outcome.lost_a_thread();
    if has_crashed || !REJECTIONS.contains(&code) {
        return Err(crashed(outcome, who));
    }
    Ok(Decision::Rejected(remark))
}

/// Its remark, if it has ended as a home-made checker may on a wrong output, and any on a fault of its
/// own: with `return -1`, or with 1 and testlib's word for a fault.
pub fn rejection_or_fault(outcome: &Outcome) -> Option<String> {
    let is_either = match outcome.termination {
        Termination::Exited(255 | -1) => true,
        Termination::Exited(1) => line_from("FAIL", said(outcome)).is_some(),
        _ => false,
    };
    is_either.then(|| text::decode_start(said(outcome)))
}

fn said(outcome: &Outcome) -> &[u8] {
    if text::is_blank(&outcome.stderr) {
        &outcome.output
    } else {
        &outcome.stderr
    }
}

fn says_wrong(remark: &str) -> bool {
    let first_word = remark
        .split(|letter: char| !letter.is_alphabetic())
        .next()
        .unwrap_or_default();
    ["wa", "wrong"].contains(&first_word.to_lowercase().as_str())
}

/// Whether it has accepted an answer in testlib's own words.
pub fn says_ok(outcome: &Outcome) -> bool {
    outcome.termination.is_clean() && line_from("ok ", &outcome.stderr).is_some()
}

/// The last line that begins with `start`.
fn line_from(start: &str, said: &[u8]) -> Option<String> {
    let mut lines = said.rsplit(|&byte| byte == b'\n');
    lines
        .find(|line| line.starts_with(start.as_bytes()))
        .map(text::decode_start)
}

/// The number, and its line.
fn points_after(start: &str, said: &[u8]) -> Option<(f64, String)> {
    let line = line_from(start, said)?;
    let number = line.get(start.len()..)?.split([' ', ')']).next()?;
    Some((number.parse().ok()?, line))
}
