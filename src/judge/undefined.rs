//! Judges a second build of a solution, on a case that its plain build has got through.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::sanitizer::{self, Overflow};
use super::{Judge, Judgement};
use crate::model::{Case, Outcome, Result, Verdict};
use crate::toolchain::{Program, Variant};

/// The second build gets this many times what the plain one took, up to so many time limits, and so
/// much more. If that is not enough, it has shown nothing.
const SLOWDOWN: u32 = 15;
const MOST_LIMITS: u32 = 2;
const SLACK: Duration = Duration::from_secs(1);
/// A program that takes over this share of its limit may be working to the clock, and then a slower
/// build rightly answers otherwise.
const BY_THE_CLOCK: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Build {
    Checked,
    Poisoned,
}

impl Build {
    pub const ALL: [Self; 2] = [Self::Checked, Self::Poisoned];

    pub fn variant(self) -> Variant {
        match self {
            Self::Checked => Variant::Checked,
            Self::Poisoned => Variant::Poisoned,
        }
    }
}

/// A search for undefined behaviour.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub build: Build,
    /// The places that have overflowed on inputs whose answers were right.
    pub harmless: BTreeSet<String>,
}

/// What a second build showed.
#[derive(Debug, Clone)]
pub enum Undefined {
    Nothing,
    /// It ran out of time, memory or stack.
    Unfinished,
    /// On an input whose answer was checked.
    Harmless(Vec<Overflow>),
    Crash,
    OtherAnswer,
    /// On an input whose answer was not.
    Overflow,
}

impl Undefined {
    pub fn fails(&self) -> bool {
        matches!(self, Self::Crash | Self::OtherAnswer | Self::Overflow)
    }
}

impl Judge {
    /// The judgement on `second` if that fails, and else `plain`. Either says what was shown.
    pub fn judge_second_build(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        [first, second]: [&Program; 2],
        plain: Judgement,
        probe: &Probe,
    ) -> Result<Judgement> {
        let mut patient = self.clone();
        patient.limits.time =
            (plain.outcome.time * SLOWDOWN).min(self.limits.time * MOST_LIMITS) + SLACK;
        // With no answer, the plain build's output is the one to match.
        let wanted = answer.unwrap_or(&plain.outcome.output);
        let mut judgement = patient.judge(case, Some(wanted), second)?;

        let shown = match judgement.verdict {
            Verdict::Tle | Verdict::Mle | Verdict::Ole => Undefined::Unfinished,
            Verdict::Re if judgement.outcome.complains_of("stack-overflow") => {
                Undefined::Unfinished
            }
            Verdict::Re => Undefined::Crash,
            Verdict::Wa if self.is_steady(case, answer, first, &plain.outcome)? => {
                Undefined::OtherAnswer
            }
            Verdict::Wa => Undefined::Nothing,
            Verdict::Ac => {
                let overflows = sanitizer::overflows(&judgement.outcome.stderr, second);
                let is_new = |found: &&Overflow| !probe.harmless.contains(&found.place);
                match overflows.iter().find(is_new) {
                    None => Undefined::Nothing,
                    Some(_) if answer.is_some() || self.needs_no_answer() => {
                        Undefined::Harmless(overflows)
                    }
                    Some(overflow) => {
                        judgement.verdict = Verdict::Re;
                        judgement.outcome.stderr = format!("{}\n", overflow.report).into();
                        Undefined::Overflow
                    }
                }
            }
        };
        let judgement = if shown.fails() { judgement } else { plain };
        Ok(Judgement {
            undefined: Some(shown),
            ..judgement
        })
    }

    /// Whether the plain build's output owes nothing to the clock or to chance.
    fn is_steady(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        program: &Program,
        outcome: &Outcome,
    ) -> Result<bool> {
        if outcome.time > self.limits.time / BY_THE_CLOCK {
            return Ok(false);
        }
        let wanted = answer.unwrap_or(&outcome.output);
        Ok(self.judge(case, Some(wanted), program)?.verdict == Verdict::Ac)
    }
}
