//! The one failure file. It is data: nothing in it is ever run as a command, flag or source text.

mod blob;
mod check;
mod command;
mod file;
mod find;
mod past;
mod programs;
mod recorder;
mod resume;
mod store;

pub use self::blob::Blob;
pub use self::file::Failure;
pub use self::find::files_among;
pub use self::past::past_failures;
use self::programs::Programs;
pub use self::programs::Recorded;
pub use self::recorder::Recorder;
