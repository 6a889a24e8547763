//! Small inputs from a generator of large ones, by a format that is inferred from those.

use std::sync::Arc;

use duipai_generators::Draw;

use crate::format::infer::{self, Trust};
use crate::format::{Caps, Format, FormatGenerator};
use crate::judge::Judge;
use crate::model::{Case, CaseId, Generator, Replayed, Result, Taped, Validity, msg};

/// Inference takes about a second for each of these.
const SAMPLE_BYTES: usize = 2 << 20;
/// How many inputs are drawn, to find one that the validator accepts.
const ATTEMPTS: u64 = 200;

pub struct Guessed {
    generator: FormatGenerator,
    judge: Judge,
}

/// `cases` has the largest first.
pub fn infer_from(cases: &[Case]) -> Option<Arc<Format>> {
    let (mut samples, mut bytes) = (Vec::new(), 0);
    for case in cases.iter().rev() {
        if bytes < SAMPLE_BYTES {
            samples.push(case.input.as_ref());
            bytes += case.input.len();
        }
    }
    if samples.is_empty() {
        return None;
    }
    Some(infer::infer(&samples, Trust::Guess)?.format)
}

impl Guessed {
    pub fn new(format: Arc<Format>, caps: Caps, judge: &Judge) -> Self {
        Self {
            generator: FormatGenerator::new(format, caps),
            judge: judge.clone(),
        }
    }

    /// On one line.
    pub fn format(&self) -> String {
        let lines: Vec<&str> = self
            .generator
            .format
            .text()
            .lines()
            .map(str::trim)
            .collect();
        lines.join("; ")
    }
}

impl Generator for Guessed {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self
            .record(id)?
            .case
            .ok_or_else(|| msg!("scale.all_rejected"))?)
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }

    fn validity(&self) -> Validity {
        self.judge.validity().unwrap_or(Validity::Inferred)
    }
}

impl Taped for Guessed {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        for attempt in 0..ATTEMPTS {
            let seed = id.seed.wrapping_add(attempt << 32);
            let recorded = self.generator.record(CaseId { seed, ..id })?;
            if let Some(case) = &recorded.case
                && self.judge.validate(&case.input)?.is_ok()
            {
                return Ok(recorded);
            }
        }
        Ok(Replayed::default())
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        self.generator.replay(tape, id)
    }
}
