//! What a language is asked to build, and what it hands back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::cache::Entry;
use super::trace::Block;
use super::{Mentions, Spec};
use crate::files::{self, MAX_SOURCE};
use crate::model::{Limits, Result, Role};
use crate::text::{self, MIB};

/// A stack may be as large as the memory limit, between these.
const MIN_STACK: u64 = 8 * MIB;
const MAX_STACK: u64 = 1024 * MIB;

/// One of the builds that a source can have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variant {
    Plain,
    /// With whatever run-time checks the language has. Any of them ends it.
    Sanitized,
    /// Likewise, but it only reports an overflow, and goes on.
    Checked,
    /// Unoptimized, with junk in every variable that is not initialised.
    Poisoned,
    /// It prints how much work it did.
    Counted,
    /// It records which of its blocks ran, and what it compared.
    Traced,
    /// A generator whose draws go through a tape.
    Taped,
}

impl Variant {
    /// Whether it is run beside a plain build, whose place it never takes.
    pub(super) fn is_a_probe(self) -> bool {
        matches!(
            self,
            Self::Checked | Self::Poisoned | Self::Counted | Self::Traced
        )
    }
}

/// What a generator has been seen to need.
#[derive(Debug, Clone, Copy, Default)]
pub struct Adaptations {
    /// Whatever it seeds its engines with is replaced by the case's seed.
    pub reseeds: bool,
    /// `rand()` has 15 bits, as on Windows.
    pub short_rand: bool,
    /// The seed is not among its arguments, and only its clocks follow it.
    pub omits_seed: bool,
}

pub struct Job<'a> {
    pub spec: &'a Spec,
    pub role: Role,
    pub limits: Limits,
    pub variant: Variant,
    pub adaptations: Adaptations,
    /// The source, as saved and as text. Empty for an executable.
    pub bytes: Vec<u8>,
    pub text: String,
    pub mentions: Mentions,
}

impl<'a> Job<'a> {
    pub fn new(spec: &'a Spec, role: Role, limits: Limits, variant: Variant) -> Result<Self> {
        let bytes = match spec.language {
            Some(_) => files::read(&spec.path, MAX_SOURCE)?,
            None => Vec::new(),
        };
        let text = text::decode(&bytes);
        Ok(Self {
            spec,
            role,
            limits,
            variant,
            adaptations: Adaptations::default(),
            mentions: Mentions::of(&spec.path, &text),
            text,
            bytes,
        })
    }

    pub fn stack(&self) -> u64 {
        // Its frames are larger, which must not look like a bug.
        if self.variant.is_a_probe() {
            return MAX_STACK;
        }
        let times = if self.is_sanitized() { 3 } else { 1 };
        (self.limits.memory * times).clamp(MIN_STACK, MAX_STACK)
    }

    pub fn is_sanitized(&self) -> bool {
        self.variant == Variant::Sanitized
    }
}

#[derive(Default)]
pub struct Built {
    /// Starts it as a judge would.
    pub command: Vec<OsString>,
    /// A command that speaks the fork server's protocol in its stead. It may run another binary.
    pub fork_server: Option<Vec<OsString>>,
    /// Likewise for the protocol of a warm process.
    pub warm: Option<Vec<OsString>>,
    pub environment: Vec<(&'static str, OsString)>,
    pub overhead: Overhead,
    /// The tool and the flags that were chosen, for `-v`.
    pub recipe: Vec<OsString>,
    /// Whether it logs the files that it opens, and helps itself to the input.
    pub shows_opens: bool,
    /// A native executable in which to look for file names.
    pub binary: Option<PathBuf>,
    /// What the compiler said of variables that may not be initialised.
    pub uninitialised: Vec<String>,
    /// Of a traced build.
    pub blocks: Vec<Block>,
    pub entries: Vec<Entry>,
}

/// Room on top of the limits for what a runtime or a sanitizer needs for itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Overhead {
    pub time: Duration,
    pub memory: u64,
}

impl Overhead {
    pub fn added_to(self, limits: Limits) -> Limits {
        Limits {
            time: limits.time + self.time,
            memory: limits.memory + self.memory,
            ..limits
        }
    }
}
