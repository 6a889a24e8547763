//! The limits of one run of a program, and what came of it.

use std::time::Duration;

use bytes::Bytes;

use super::{Error, Fault, Message, Verdict, msg};
use crate::text::{self, MIB};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// Output, in bytes.
    pub output: u64,
}

impl Limits {
    pub const SOLUTION: Self = Self {
        time: Duration::from_secs(2),
        memory: 256 * MIB,
        output: 64 * MIB,
    };
    /// For every program that is not under test.
    pub const HELPER: Self = Self {
        time: Duration::from_secs(10),
        memory: 2048 * MIB,
        output: 1024 * MIB,
    };

    pub fn with_time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// How long a program may take by the clock, which is what stops one that sleeps or waits.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_millis(500)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    Exited(i32),
    #[allow(dead_code, reason = "Windows has no signals")]
    Signalled {
        number: i32,
        /// Numbers differ from system to system, so the layer that knows the system names it.
        name: Option<&'static str>,
    },
    OverTime,
    /// Over the wall limit while using little CPU.
    Stalled,
    /// A built-in solver's budget of steps ran out.
    OverSteps(u64),
    OverMemory,
    OverOutput,
    /// Stopped by duipai because its verdict was already known.
    Dismissed,
}

impl Default for Termination {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl Termination {
    pub fn is_clean(self) -> bool {
        self == Self::Exited(0)
    }

    pub fn describe(self, limits: &Limits) -> Message {
        match self {
            Self::Exited(code) => exit_code(code),
            Self::Signalled {
                name: Some(signal), ..
            } => msg!("end.signal", signal),
            Self::Signalled { number, .. } => msg!("end.signal", signal = number),
            Self::OverTime => msg!("end.time", limit = limits.time),
            Self::Stalled | Self::Dismissed => msg!("end.stalled", limit = limits.wall()),
            Self::OverSteps(steps) => msg!("end.steps", steps),
            Self::OverMemory => msg!("end.memory", limit = text::size(limits.memory)),
            Self::OverOutput => msg!("end.output", limit = text::size(limits.output)),
        }
    }
}

/// Windows reports a crash as an exit code that is only recognizable in hexadecimal.
fn exit_code(code: i32) -> Message {
    let meaning = match code as u32 {
        0xC000_0005 => " (access violation)",
        0xC000_0094 => " (division by zero)",
        0xC000_00FD => " (stack overflow)",
        _ => "",
    };
    if code < 0 {
        return msg!("end.exit", code = format!("{:#X}{meaning}", code as u32));
    }
    msg!("end.exit", code)
}

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub termination: Termination,
    pub output: Bytes,
    /// Whether that is a file with no output's name, from a program that took stdin and printed nothing.
    pub output_is_a_guess: bool,
    pub stderr: Vec<u8>,
    /// Whether it took anything from its standard input.
    pub read_stdin: bool,
    /// The files that it wrote in its folder, by name.
    pub files: Vec<(String, Vec<u8>)>,
    pub time: Duration,
    /// Peak resident bytes; 0 for a solver that runs inside duipai.
    pub memory: u64,
    /// Whether its process may have run other cases before.
    pub was_warm: bool,
    /// Which of a built-in problem's oracles answered.
    pub oracle: &'static str,
}

impl Outcome {
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, content)| content.as_slice())
    }

    /// The fault of a helper, `who`, that ended like this.
    pub fn fault(&self, who: Message, limits: &Limits) -> Error {
        let what = msg!("fault.ended", who, how = self.termination.describe(limits));
        Error::Fault(Box::new(Fault {
            timed_out: Verdict::of(self.termination) == Some(Verdict::Tle),
            ..Fault::new(what, &self.stderr)
        }))
    }

    /// An answer that was written down earlier, as if a program had just given it.
    pub fn of_answer(output: impl Into<Bytes>) -> Self {
        Self {
            output: output.into(),
            ..Self::default()
        }
    }

    /// Python and Java exit with 0 when the thread that does the work dies.
    pub fn lost_a_thread(&self) -> bool {
        self.complains_of("Exception in thread")
    }

    pub fn complains_of(&self, words: &str) -> bool {
        String::from_utf8_lossy(&self.stderr).contains(words)
    }
}
