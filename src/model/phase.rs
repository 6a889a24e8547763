//! The phases that a run's time is shared among.

use serde::{Deserialize, Serialize};

use super::{Message, msg};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum PhaseName {
    #[default]
    Random,
    Exhaustive,
    Special,
    Answers,
    Code,
    Growing,
    Limits,
    Undefined,
    Slowest,
}

impl PhaseName {
    /// Whether it edits the draws of small inputs. Such a phase can stop and go on at any time.
    pub fn edits_tapes(self) -> bool {
        matches!(self, Self::Special | Self::Answers | Self::Code)
    }

    pub fn in_words(self) -> Message {
        match self {
            Self::Random => msg!("phase.random"),
            Self::Exhaustive => msg!("phase.exhaustive"),
            Self::Special => msg!("phase.special"),
            Self::Answers => msg!("phase.answers"),
            Self::Code => msg!("phase.code"),
            Self::Growing => msg!("phase.growing"),
            Self::Limits => msg!("phase.limits"),
            Self::Undefined => msg!("phase.undefined"),
            Self::Slowest => msg!("phase.slowest"),
        }
    }
}
