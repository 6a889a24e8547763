//! The smallest findings so far: one of any validity, and one that rests on no guess.

use std::collections::VecDeque;

use super::rank::Rank;
use crate::engine::{Finding, Origin};
use crate::model::Validity;

/// How many earlier bests are kept, in case the last ones do not fail in the trusted way.
const MAX_EARLIER: usize = 15;
const MAX_EARLIER_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub struct Best {
    pub finding: Finding,
    pub rank: Rank,
    pub certain: Finding,
    pub certain_rank: Rank,
    /// The latest first.
    earlier: VecDeque<Finding>,
}

fn is_guess(finding: &Finding) -> bool {
    finding.candidate.validity == Validity::Inferred
}

impl Best {
    pub fn new(start: Finding) -> Self {
        let rank = Rank::of(start.input());
        Self {
            finding: start.clone(),
            rank: rank.clone(),
            certain: start,
            certain_rank: rank,
            earlier: VecDeque::new(),
        }
    }

    /// False if it could never become either of the two.
    pub fn may_take(&self, finding: &Finding) -> bool {
        let rank = Rank::of(finding.input());
        rank < self.rank || (!is_guess(finding) && rank < self.certain_rank)
    }

    /// Says whether it is the new best.
    pub fn offer(&mut self, finding: Finding) -> bool {
        let rank = Rank::of(finding.input());
        if !is_guess(&finding) && rank < self.certain_rank {
            self.certain = finding.clone();
            self.certain_rank = rank.clone();
        }
        // A guess has to buy a shorter input; lower values alone are not worth the doubt.
        let is_better = match (is_guess(&finding), is_guess(&self.finding)) {
            (true, false) => rank.size < self.rank.size,
            (false, true) => rank.size <= self.rank.size && rank == self.certain_rank,
            _ => rank < self.rank,
        };
        if is_better {
            let mut previous = std::mem::replace(&mut self.finding, finding);
            // A tape can be far larger than its input, and this one is never edited again.
            previous.candidate.origin = Origin::Given;
            if previous.input().len() <= MAX_EARLIER_BYTES {
                self.earlier.push_front(previous);
            }
            self.earlier.truncate(MAX_EARLIER);
            self.rank = rank;
        }
        is_better
    }

    /// The last few bests, the smallest first, and the certain one.
    pub fn into_findings(mut self) -> (Vec<Finding>, Finding) {
        self.earlier.push_front(self.finding);
        (self.earlier.into(), self.certain)
    }
}
