//! The conventions by which a checker or an interactor is called and answers. Each has a file here.

pub mod kattis;
mod lemon;
mod testlib;

use serde::{Deserialize, Serialize};

use crate::model::{Error, Limits, Message, Outcome, Result};

/// The files that every protocol's programs are given.
pub const INPUT: &str = "input.txt";
pub const OUTPUT: &str = "output.txt";
pub const ANSWER: &str = "answer.txt";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Lemon,
}

impl Protocol {
    /// The order in which a program is tried by them. A Lemon checker exits with 0 whatever it
    /// thinks, so it must be ruled out before 0 is believed.
    const BY_DETECTION: [Self; 2] = [Self::Lemon, Self::Kattis];

    pub(super) fn convention(self) -> &'static Convention {
        match self {
            Self::Testlib => &testlib::CONVENTION,
            Self::Kattis => &kattis::CONVENTION,
            Self::Lemon => &lemon::CONVENTION,
        }
    }

    /// The first protocol that recognizes what `call` brings, or else testlib's. `call` returns
    /// `None` for a protocol that lacks such a program.
    pub(super) fn detect(call: impl Fn(&Convention) -> Result<Option<Outcome>>) -> Result<Self> {
        for protocol in Self::BY_DETECTION {
            let convention = protocol.convention();
            if call(convention)?.is_some_and(|outcome| (convention.recognizes)(&outcome)) {
                return Ok(protocol);
            }
        }
        Ok(Self::Testlib)
    }
}

pub(super) struct Convention {
    pub name: &'static str,
    pub checker_args: &'static [&'static str],
    /// Whether a checker gets the solution's output on stdin too.
    pub output_on_stdin: bool,
    /// `None` if it has no interactors.
    pub interactor_args: Option<&'static [&'static str]>,
    /// Those that must exist, each with `/` at its end.
    pub folders: &'static [&'static str],
    /// Whether a program that was called this way answered as only this protocol's do.
    recognizes: fn(&Outcome) -> bool,
    /// What a program that has run decided, or the fault of the one with that title.
    pub decide: fn(&Outcome, Message) -> Result<Decision>,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Accepted,
    /// With what was said about it.
    Rejected(String),
}

fn crashed(outcome: &Outcome, who: Message) -> Error {
    outcome.fault(who, &Limits::HELPER)
}
