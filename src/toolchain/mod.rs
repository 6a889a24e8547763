//! From the words that name a user's program, through a cached build, to something that runs.

mod builder;
mod cache;
mod environment;
mod extras;
mod file_io;
mod generator;
mod input_names;
mod job;
mod languages;
mod mentions;
mod program;
mod quoting;
mod spec;
mod tape;
mod tool;
mod trace;

pub use self::builder::{BuildOptions, Builder};
pub use self::extras::Extras;
pub use self::file_io::{FileUse, is_input, is_output, missing_files};
pub use self::generator::{Adapting, ProgramGenerator};
pub use self::job::Variant;
pub use self::languages::Language;
pub use self::languages::cpp::precompile::{finish_in_background, run_helper};
#[cfg(any(test, fuzzing))]
pub use self::languages::cpp::rewrite::rewrite;
pub use self::mentions::Mentions;
pub use self::program::Program;
pub use self::quoting::command_line;
pub use self::spec::Spec;
pub use self::tool::lacks_a_tool;
pub use self::trace::{Visit, visits};
