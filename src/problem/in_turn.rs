//! Several generators that take turns, case by case.

use duipai_generators::Draw;

use crate::model::{Case, CaseId, Generator, Replayed, Result, Taped};
use crate::toolchain::ProgramGenerator;

pub struct InTurn(pub Vec<ProgramGenerator>);

/// The index of the one among `count` that makes a case.
pub fn turn(id: CaseId, count: usize) -> usize {
    (id.index % count as u64) as usize
}

impl InTurn {
    fn of(&self, id: CaseId) -> &ProgramGenerator {
        &self.0[turn(id, self.0.len())]
    }
}

impl Generator for InTurn {
    fn generate(&self, id: CaseId) -> Result<Case> {
        self.of(id).generate(id)
    }

    fn taped(&self) -> Result<&dyn Taped> {
        for generator in &self.0 {
            generator.taped()?;
        }
        Ok(self)
    }

    fn is_opaque(&self) -> bool {
        true
    }
}

impl Taped for InTurn {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        self.of(id).taped()?.record(id)
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        self.of(id).taped()?.replay(tape, id)
    }
}
