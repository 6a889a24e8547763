//! A differential stress tester (对拍). The interface is the command line; see the README.
//!
//! Data moves one way: `options` → `plan` → `search` (generate, run, `judge`) → `shrink` → `failure` → `report`.

mod builtin;
mod case;
mod commands;
mod error;
mod failure;
mod files;
mod forest;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod interrupt;
mod judge;
mod message;
mod options;
mod outcome;
mod plan;
mod process;
mod program;
mod progress;
mod report;
mod scratch;
mod search;
mod shrink;
mod summary;
mod text;
mod workers;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command line `args`, whose first item is the program's name.
///
/// duipai starts copies of the current executable to look after the processes that it runs, so call this first
/// thing in `main`, with the real arguments.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().collect();
    process::run_helper(&args)
        .or_else(|| program::run_helper(&args))
        .unwrap_or_else(|| commands::run(&args).exit_code().into())
}
