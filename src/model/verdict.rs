//! What a judge says of one run.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Message, Termination, msg};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Re,
    Tle,
    Mle,
    Ole,
}

impl Verdict {
    /// `None` if the program ended normally, so that its output decides.
    pub fn of(termination: Termination) -> Option<Self> {
        match termination {
            Termination::Exited(0) | Termination::Dismissed => None,
            Termination::Exited(_) | Termination::Signalled { .. } => Some(Self::Re),
            Termination::OverTime | Termination::Stalled | Termination::OverSteps(_) => {
                Some(Self::Tle)
            }
            Termination::OverMemory => Some(Self::Mle),
            Termination::OverOutput => Some(Self::Ole),
        }
    }

    /// Whether it rests on a measurement, which a busy machine can change.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Tle | Self::Mle)
    }

    pub fn in_words(self) -> Message {
        match self {
            Self::Ac => msg!("verdict.ac"),
            Self::Wa => msg!("verdict.wa"),
            Self::Re => msg!("verdict.re"),
            Self::Tle => msg!("verdict.tle"),
            Self::Mle => msg!("verdict.mle"),
            Self::Ole => msg!("verdict.ole"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_uppercase())
    }
}
