//! Home-made checkers that open files by name, and take no arguments.

use std::ffi::OsString;
use std::path::Path;

use super::checker::PROBE_TIME;
use super::protocol::Protocol;
use crate::exec::Call;
use crate::files;
use crate::model::{Limits, Result};
use crate::toolchain::{Program, is_input, missing_files};

/// None of these is there, so each try at one is seen.
const ARGUMENTS: [&str; 3] = ["first-argument", "second-argument", "third-argument"];
/// What each file holds, so that the checker goes on to open the next.
const FILLING: &[u8] = b"1 1 1 1 1 1 1 1\n";

/// The files that it reads, if none of them is one that a judge gives a checker. The input's comes
/// first, and the rest in the order opened.
pub fn own_files(program: &Program) -> Result<Vec<String>> {
    let mut program = program.clone();
    program.executable = program.executable.trusted();
    let by_name = Protocol::Syzoj.convention().checker_files;
    let args = ARGUMENTS.map(OsString::from);
    let mut names: Vec<String> = Vec::new();
    while names.len() < ARGUMENTS.len() {
        let files = Vec::from_iter(names.iter().map(|name| (name.as_str(), FILLING)));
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
        match missing.into_iter().find(is_new) {
            Some(name) => names.push(name),
            None => break,
        }
    }
    if names.iter().all(|it| by_name.contains(&it.as_str())) {
        return Ok(Vec::new());
    }
    names.sort_by_key(|name| (!is_input(name), may_hold_an_answer(name)));
    Ok(names)
}

/// As `a.out` and `myAnswer` may.
pub fn may_hold_an_answer(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("out") || name.contains("ans")
}
