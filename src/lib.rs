//! A differential stress tester (对拍). The interface is the command line; see the README.
//!
//! The modules are layers, each using only those that `docs/architecture.md` lists before it.

mod cli;
mod engine;
mod exec;
mod failure;
mod files;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod judge;
mod model;
mod problem;
mod report;
mod text;
mod toolchain;
mod union_find;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the command line `args`, whose first item is the program's name.
///
/// duipai starts copies of the current executable to look after the processes that it runs, so call
/// this first thing in `main`, with the real arguments.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().collect();
    exec::run_helper(&args)
        .or_else(|| toolchain::run_helper(&args))
        .unwrap_or_else(|| cli::run(&args).exit_code().into())
}
