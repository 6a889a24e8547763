//! What one run of a program is given.

use std::ffi::OsString;
use std::fs::File;
use std::sync::atomic::AtomicBool;

use crate::model::{Limits, Termination, Witness};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// A shortcut reuses its own `argv`, so the calls that reach it must all have as many of these.
    pub args: &'a [OsString],
    /// Whether the arguments that the user gave the program follow these.
    pub own_args_last: bool,
    /// The value of `DUIPAI_SEED`.
    pub seed: u32,
    pub stdin: &'a [u8],
    /// Laid in its folder first. A name that ends in `/` is an empty folder.
    pub files: &'a [(&'a str, &'a [u8])],
    pub limits: Limits,
    /// Puts it on pipes, in place of `stdin` and a captured output.
    pub dialogue: Option<&'a Dialogue<'a>>,
    /// Only a built-in reference looks at it.
    pub witness: Option<&'a Witness>,
}

impl Call<'_> {
    pub fn new(limits: Limits) -> Self {
        Self {
            args: &[],
            own_args_last: false,
            seed: 0,
            stdin: &[],
            files: &[],
            limits,
            dialogue: None,
            witness: None,
        }
    }
}

/// How a run takes part in a conversation.
pub struct Dialogue<'a> {
    /// Gets the pipes once the program has started.
    pub on_start: &'a dyn Fn(Pipes),
    /// Its output pipe may close a little before this is called.
    pub on_end: &'a dyn Fn(Termination),
    /// Is set at each tick in which it used the CPU.
    pub was_busy: &'a AtomicBool,
    /// Setting this ends it early.
    pub dismissed: &'a AtomicBool,
}

/// The far ends of a process's standard input and output.
pub struct Pipes {
    pub input: File,
    pub output: File,
}
