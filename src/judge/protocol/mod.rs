//! The conventions by which a checker or an interactor is called and answers. Each has a file here.

pub mod cms;
pub mod kattis;
mod lemon;
pub mod testlib;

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
    Hustoj,
    Cms,
    Syzoj,
    Pair,
}

impl Protocol {
    /// Those that one call shows, in the order tried. A Lemon checker exits with 0 whatever it
    /// thinks, so it must be ruled out before 0 is believed.
    const BY_THEIR_MARKS: [Self; 2] = [Self::Lemon, Self::Kattis];

    pub(super) fn convention(self) -> &'static Convention {
        match self {
            Self::Testlib => &testlib::CONVENTION,
            Self::Kattis => &kattis::CONVENTION,
            Self::Lemon => &lemon::CONVENTION,
            Self::Hustoj => &testlib::HUSTOJ,
            Self::Cms => &cms::CONVENTION,
            Self::Syzoj => &cms::SYZOJ,
            Self::Pair => &testlib::PAIR,
        }
    }

    /// Whether 0 accepts and 1 rejects.
    pub(super) fn goes_by_exit_code(self) -> bool {
        matches!(self, Self::Testlib | Self::Hustoj | Self::Pair)
    }

    /// The first protocol that recognizes what `call` brings. `call` returns `None` for a protocol
    /// that lacks such a program.
    pub(super) fn by_its_mark(
        call: impl Fn(&Convention) -> Result<Option<Outcome>>,
    ) -> Result<Option<Self>> {
        for protocol in Self::BY_THEIR_MARKS {
            let convention = protocol.convention();
            if call(convention)?.is_some_and(|outcome| (convention.recognizes)(&outcome)) {
                return Ok(Some(protocol));
            }
        }
        Ok(None)
    }
}

pub(super) struct Convention {
    pub name: &'static str,
    pub checker_args: &'static [&'static str],
    /// The names of a checker's input, output and answer.
    pub checker_files: [&'static str; 3],
    /// Whether the arguments that the user gave the program follow the protocol's.
    pub own_args_last: bool,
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
    /// Full marks differ from judge to judge, so a score means little by itself.
    Scored(Score),
    /// Right so far, and the solution is to be run again.
    NextPass(Pass),
}

#[derive(Debug, PartialEq)]
pub struct Score {
    pub points: f64,
    /// Whether they are what some judge gives for a right answer.
    pub may_be_full: bool,
    pub remark: String,
}

/// One run of a solution in a problem that has several.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pass {
    pub input: Vec<u8>,
    /// What the checker or interactor has left for itself.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Score {
    fn new(points: f64, remark: String) -> Self {
        Self {
            points,
            may_be_full: points == 1.0 || points == 100.0,
            remark,
        }
    }

    pub(super) fn decided(self, is_full: bool) -> Decision {
        if is_full {
            Decision::Accepted
        } else {
            Decision::Rejected(self.remark)
        }
    }
}

impl Decision {
    /// With a score taken at its face value.
    pub(super) fn unscored(self) -> Self {
        match self {
            Self::Scored(score @ Score { may_be_full, .. }) => score.decided(may_be_full),
            decision => decision,
        }
    }
}

fn crashed(outcome: &Outcome, who: Message) -> Error {
    outcome.fault(who, &Limits::HELPER)
}
