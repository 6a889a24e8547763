//! How many evaluations may go by without a gain. The slower they are, the fewer.

use std::time::Duration;

use super::best::Best;
use crate::engine::Finding;
use crate::model::Verdict;

/// While the brute and the solution take less than this together, their speed changes nothing.
const QUICK: Duration = Duration::from_millis(20);
/// That is for a deadline of up to this long. A longer one makes slower programs count as quick.
const USUAL_DEADLINE: Duration = Duration::from_secs(60);
/// Just past that, an evaluation costs as much as so many quick ones, which mostly take far less.
const FIRST_SLOWNESS: u64 = 4;
/// An input up to this size costs no more than the smallest.
const SMALL: usize = 150;
/// On a large input, a gain has to be one part in so many to be worth going on for.
const TELLING_GAIN: usize = 100;

/// For a method and for each run of a pass: the quick evaluations that it may spend, and the least
/// that it gets of slow ones.
const METHOD: (u64, u64) = (6000, 60);
const PASS: (u64, u64) = (2000, 24);
/// A TLE's candidates take seconds each, and all of them count.
const ON_TLE: u64 = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Spending {
    /// It ends by itself soon enough.
    Bounded,
    /// It ends when it has gone too long without a gain.
    Rationed,
}

pub struct Effort {
    quick: Duration,
    /// The least that the programs have taken on a best input. Those only get smaller.
    pace: Duration,
    /// Whether the present method is rationed at all.
    method: Spending,
    /// The open passes, the innermost last, each with its evaluations since a gain.
    passes: Vec<(Spending, u64)>,
    /// The size at the last gain, the evaluations since, and those of them that were rationed.
    size: usize,
    spent: u64,
    rationed: u64,
}

impl Effort {
    /// For a shrink with so much `time`.
    pub fn new(time: Duration) -> Self {
        Self {
            quick: QUICK.max(time / (USUAL_DEADLINE.div_duration_f64(QUICK) as u32)),
            pace: Duration::MAX,
            method: Spending::Bounded,
            passes: Vec::new(),
            size: usize::MAX,
            spent: 0,
            rationed: 0,
        }
    }

    pub fn note_pace(&mut self, finding: &Finding) {
        let brute = finding.expected.as_ref().map(|it| it.time);
        self.pace = (self.pace).min(brute.unwrap_or_default() + finding.judgement.outcome.time);
    }

    /// 1 if the programs are quick. Else a power of two, so that noise seldom changes it.
    pub fn slowness(&self) -> u64 {
        match self.pace.div_duration_f64(self.quick) as u32 {
            0 => 1,
            times => FIRST_SLOWNESS * (u64::from(times) + 1).next_power_of_two(),
        }
    }

    /// Of an evaluation of an input like the best, in quick ones of small inputs.
    pub fn cost(&self, best: &Best) -> u64 {
        self.slowness().max(best.rank.size.div_ceil(SMALL) as u64)
    }

    pub fn begin_method(&mut self, spending: Spending, best: &Best) {
        self.method = spending;
        self.restart(best.rank.size);
    }

    pub fn begin_pass(&mut self, spending: Spending) {
        self.passes.push((spending, 0));
    }

    pub fn end_pass(&mut self) {
        self.passes.pop();
    }

    pub fn spend(&mut self) {
        self.spent += 1;
        if let Some((Spending::Rationed, spent)) = self.passes.last_mut() {
            *spent += 1;
            self.rationed += 1;
        }
    }

    /// The best is now of this size.
    pub fn note_size(&mut self, size: usize) {
        if size < self.size - self.size / TELLING_GAIN {
            self.restart(size);
        }
    }

    fn restart(&mut self, size: usize) {
        (self.size, self.spent, self.rationed) = (size, 0, 0);
        for (_, spent) in &mut self.passes {
            *spent = 0;
        }
    }

    /// The evaluations that the present pass may still spend, or else the method.
    pub fn left(&self, best: &Best) -> u64 {
        if self.method == Spending::Bounded {
            return u64::MAX;
        }
        if best.finding.verdict() == Verdict::Tle {
            return ON_TLE.saturating_sub(self.spent);
        }
        let left = |(quick, least): (u64, u64), spent| {
            (quick / self.cost(best)).max(least).saturating_sub(spent)
        };
        match self.passes.last() {
            Some(&(Spending::Bounded, _)) => u64::MAX,
            Some(&(Spending::Rationed, spent)) => {
                left(METHOD, self.rationed).min(left(PASS, spent))
            }
            None => left(METHOD, self.rationed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Candidate, Evaluator, testing};
    use crate::model::Validity;

    #[test]
    fn slow_programs_get_fewer_evaluations_unless_the_deadline_is_longer() {
        let left = |millis, deadline| {
            let candidate = Candidate::given(b"1".to_vec(), Validity::Given);
            let evaluator = Evaluator::new(&testing::problem(|_| true));
            let mut finding = evaluator.evaluate_one(candidate, 0).unwrap();
            finding.judgement.outcome.time = Duration::from_millis(millis);
            let (best, mut effort) = (
                Best::new(finding),
                Effort::new(Duration::from_secs(deadline)),
            );
            effort.note_pace(&best.finding);
            effort.begin_method(Spending::Rationed, &best);
            effort.left(&best)
        };
        assert_eq!([left(1, 60), left(19, 1), left(100, 600)], [METHOD.0; 3]);
        assert_eq!([left(100, 60), left(5000, 60)], [187, METHOD.1]);
    }
}
