//! How a solution is checked on a candidate. A finding keeps its check, so that confirming,
//! shrinking and replaying it all ask the question that found it.

use std::sync::Arc;

use crate::format::Format;
use crate::judge::Probe;

#[derive(Debug, Clone, Default)]
pub struct Check {
    pub oracle: Oracle,
    pub probe: Option<Probe>,
}

/// Who gives the expected answer.
#[derive(Debug, Clone, Default)]
pub enum Oracle {
    /// The reference, if there is one. It has to answer.
    #[default]
    Reference,
    /// The reference, on an input that may be too large for it. Its word against a solution is only
    /// taken once it has been vetted.
    Stretched,
    /// The solution with this index, which others agree with. It is vetted too.
    Peer(usize),
    /// The solution with this index, given each of the input's tests alone.
    Alone(usize, Arc<Format>),
    Nobody,
}

impl From<Oracle> for Check {
    fn from(oracle: Oracle) -> Self {
        Self {
            oracle,
            probe: None,
        }
    }
}

impl Check {
    pub fn by(&self, oracle: Oracle) -> Self {
        Self {
            oracle,
            probe: self.probe.clone(),
        }
    }
}
