//! Home-made checkers that open files by name, and take no arguments.

use std::ffi::OsString;
use std::path::Path;

use super::checker::{PROBE_TIME, Question};
use super::protocol::Protocol;
use crate::exec::Call;
use crate::files;
use crate::model::{Limits, Result};
use crate::toolchain::{Program, is_input, is_output, missing_files};

/// None of these is there, so each try at one is seen.
const ARGUMENTS: [&str; 3] = ["first-argument", "second-argument", "third-argument"];

/// The files that it reads to answer a `right` question, unless they are ones that a judge gives a
/// checker. They are in testlib's order, as far as their names tell, and otherwise as opened.
pub fn own_files(program: &Program, right: Question) -> Result<Vec<String>> {
    let args = ARGUMENTS.map(OsString::from);
    let mut names: Vec<String> = Vec::new();
    // It may parse each before it opens the next.
    while names.len() < ARGUMENTS.len() {
        let content = |at: usize| match at == 0 && !may_hold_an_answer(&names[0]) {
            true => right.input,
            false => right.output,
        };
        let files = Vec::from_iter((0..names.len()).map(|at| (names[at].as_str(), content(at))));
        let missing = missing_files(&program.run(Call {
            args: &args,
            files: &files,
            ..Call::new(Limits::HELPER.with_time(PROBE_TIME))
        })?);
        if missing.iter().any(|it| ARGUMENTS.contains(&it.as_str())) {
            return Ok(Vec::new());
        }
        // One that wants more arguments reads on into the environment.
        let is_new = |name: &String| {
            !name.contains('=') && !names.contains(name) && files::stays_inside(Path::new(name))
        };
        let Some(name) = missing.into_iter().find(is_new) else {
            break;
        };
        names.push(name);
        names.sort_by_key(|it| (!is_input(it), may_hold_an_answer(it), is_the_references(it)));
    }
    let are_all_of = |protocol: Protocol| {
        let given = protocol.convention().checker_files;
        names.iter().all(|it| given.contains(&it.as_str()))
    };
    if are_all_of(Protocol::Testlib) || are_all_of(Protocol::Syzoj) {
        return Ok(Vec::new());
    }
    Ok(names)
}

/// As `a.out` and `myAnswer` may.
pub fn may_hold_an_answer(name: &str) -> bool {
    !is_input(name) && (is_output(name) || has_any(name, &["output", "answer"]))
}

/// A checker that allows whatever is as good as the answer looks no closer at one file than at the other.
fn is_the_references(name: &str) -> bool {
    let signs = [
        "std", "brut", "bf", "baoli", "correct", "right", "expect", "jury", "ans",
    ];
    has_any(name, &signs) && !has_any(name, &["my", "user", "stdout"])
}

fn has_any(name: &str, parts: &[&str]) -> bool {
    parts.iter().any(|it| name.to_lowercase().contains(it))
}
