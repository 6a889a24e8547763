//! How a failure was checked, as its file holds it, where that was not simply against the brute.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Check, Finding, Oracle};
use crate::format::Format;
use crate::judge::Probe;
use crate::model::Message;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedCheck {
    /// The input was too large for the brute, so a replay does not ask it.
    without_brute: bool,
    /// The format by which the input is taken apart, if the answer is that of its tests alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_alone: Option<String>,
    /// The second build, if only that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<Probe>,
}

impl SavedCheck {
    pub fn of(finding: &Finding) -> Option<Self> {
        let mut saved = Self::default();
        match &finding.check.oracle {
            Oracle::Reference | Oracle::Stretched => {}
            Oracle::Peer(_) | Oracle::Nobody => saved.without_brute = true,
            Oracle::Alone(_, format) => saved.tests_alone = Some(format.text().to_owned()),
        }
        if finding.judgement.is_undefined() {
            saved.undefined.clone_from(&finding.check.probe);
        }
        (saved != Self::default()).then_some(saved)
    }

    /// For the solution with this index. It is an error if the format has been damaged.
    pub fn to_check(&self, solution: usize) -> Result<Check, Message> {
        let oracle = match &self.tests_alone {
            Some(format) => Oracle::Alone(solution, Arc::new(Format::parse(format)?)),
            None if self.without_brute => Oracle::Nobody,
            None => Oracle::Reference,
        };
        Ok(Check {
            oracle,
            probe: self.undefined.clone(),
        })
    }
}
