//! The command line, and what each command does.

pub mod commands;
pub mod options;
