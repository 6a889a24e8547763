//! Predicts what a recipe will cost a solution at full size, from runs at small ones.
//!
//! Work that is counted has no noise, so two sizes give the rate at which it grows. Time is too
//! noisy for that, and is taken at one larger size.

use std::time::Duration;

use super::{Candidate, Evaluator, Oracle};
use crate::format::{FormatGenerator, Recipe};
use crate::model::{Error, Outcome, Result, Verdict, unless_fault};
use crate::toolchain::Variant;

/// Work is counted at this size, and at a quarter of it.
const COUNTED_SIZE: i64 = 2400;
const STEP: i64 = 4;
/// Here a quadratic solution in Java stands out from the time that it takes to start.
const TIMED_SIZE: i64 = 16_000;
/// An input of either kind has at most this many values for each unit of its size.
const VALUES_A_SIZE: u64 = 8;
/// A jump between two sizes, as when a search first gets anywhere, must not outscore steady
/// quadratic growth. What truly grows faster has more work to show for it already.
const MAX_EXPONENT: f64 = 2.0;
/// A run that takes this long at a small size has said all that is needed.
const LONGEST_RUN: Duration = Duration::from_millis(700);
const MARKER: &str = "duipai-work ";

pub struct Gauge<'a> {
    format: &'a FormatGenerator,
    /// Its one solution is the build that is measured.
    evaluator: Evaluator,
    /// What the least input costs, if work is counted.
    idle_work: Option<f64>,
}

impl<'a> Gauge<'a> {
    pub fn new(
        evaluator: &Evaluator,
        format: &'a FormatGenerator,
        solution: usize,
    ) -> Result<Self> {
        let plain = &evaluator.solutions[solution];
        let of = |program| {
            let mut evaluator = evaluator.testing_only(program).with(Oracle::Nobody);
            evaluator.judge.checker = None;
            Self {
                format,
                evaluator,
                idle_work: None,
            }
        };
        let counted = match plain.variant(Variant::Counted) {
            Err(Error::Refused(_)) => None,
            built => built?,
        };
        let mut timed = plain.clone();
        timed.executable = timed.executable.steady();
        let mut gauge = of(counted.unwrap_or_else(|| timed.clone()));
        let idle = gauge.run(Recipe::plainest(&format.format))?;
        gauge.idle_work = idle.as_ref().and_then(work);
        if gauge.idle_work.is_none() {
            gauge = of(timed);
        }
        let starting = idle.map_or(Duration::ZERO, |outcome| outcome.time);
        gauge.evaluator.judge.limits.time = starting * 2 + LONGEST_RUN;
        Ok(gauge)
    }

    /// Higher for a slower recipe. Only scores from one gauge can be compared.
    pub fn score(&self, recipe: &Recipe) -> Result<f64> {
        let size = if self.idle_work.is_some() {
            COUNTED_SIZE
        } else {
            TIMED_SIZE
        };
        let most_values = size as u64 * VALUES_A_SIZE;
        let small = recipe
            .at(size.min(recipe.size))
            .fitted(&self.format.format, most_values);
        let Some(outcome) = self.run(small.clone())? else {
            return Ok(0.0);
        };
        let scale = recipe.size as f64 / small.size as f64;
        if Verdict::of(outcome.termination) == Some(Verdict::Tle) {
            // Above any real score, and higher for the recipe that has further to grow.
            return Ok(f64::from(f32::MAX) * scale);
        }
        let Some(idle) = self.idle_work else {
            return Ok(outcome.time.as_secs_f64());
        };
        let net = |outcome: &Outcome| (work(outcome).unwrap_or(0.0) - idle).max(1.0);
        if scale <= 1.0 {
            return Ok(net(&outcome));
        }
        let smaller = self.run(small.at((small.size / STEP).max(1)))?;
        let growth = smaller.map_or(1.0, |smaller| net(&outcome) / net(&smaller));
        let exponent = growth.log(STEP as f64).clamp(0.0, MAX_EXPONENT);
        Ok(net(&outcome) * scale.powf(exponent))
    }

    /// `None` if it makes no valid input.
    fn run(&self, recipe: Recipe) -> Result<Option<Outcome>> {
        let Some(candidate) = Candidate::from_recipe(self.format, recipe) else {
            return Ok(None);
        };
        let finding = unless_fault(self.evaluator.evaluate_one(candidate, 0))?;
        Ok(finding.map(|finding| finding.judgement.outcome))
    }
}

/// What `shims/work.c` printed.
fn work(outcome: &Outcome) -> Option<f64> {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    stderr.rsplit_once(MARKER)?.1.lines().next()?.parse().ok()
}
