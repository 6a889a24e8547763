//! What a search or the shrinker is looking for.

use super::{Candidate, Finding};
use crate::judge::Judgement;
use crate::model::{Termination, Validity, Verdict};

pub trait Objective: Sync {
    fn is_met(&self, candidate: &Candidate, judgement: &Judgement) -> bool;
}

pub struct Fails;

impl Objective for Fails {
    fn is_met(&self, _: &Candidate, judgement: &Judgement) -> bool {
        judgement.verdict != Verdict::Ac
    }
}

/// Fails in a way that may stand for an earlier failure.
pub struct StillFails {
    verdict: Verdict,
    termination: Termination,
}

impl StillFails {
    pub fn like(finding: &Finding) -> Self {
        Self {
            verdict: finding.judgement.verdict,
            termination: finding.judgement.outcome.termination,
        }
    }
}

impl Objective for StillFails {
    fn is_met(&self, candidate: &Candidate, judgement: &Judgement) -> bool {
        let verdict = judgement.verdict;
        if candidate.validity != Validity::Inferred {
            return verdict == self.verdict || matches!(verdict, Verdict::Wa | Verdict::Re);
        }
        // On an input that may be invalid, another kind of failure is more likely the input's
        // fault.
        verdict == self.verdict
            && (verdict != Verdict::Re || judgement.outcome.termination == self.termination)
    }
}
