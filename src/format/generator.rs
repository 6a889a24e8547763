//! A format as a generator.

use std::sync::Arc;

use duipai_generators::{Draw, Draws};

use super::Format;
use super::sampler::{Caps, Sampler};
use super::source::Source;
use super::walk::{Stop, Walk};
use crate::model::{Case, CaseId, Generator, Message, Replayed, Result, Taped, Validity};

/// How often generation starts over when earlier values leave a later one no room.
const ATTEMPTS: i64 = 300;
/// Bounds such as `k: 5..n` need more room than an early case has, so sizes rise after this many.
const ATTEMPTS_AT_EACH_SIZE: i64 = 8;
/// A replay may draw so many times as often as its tape, and so often more. An edit that sets a
/// count anywhere in `1..2e5` would else make a huge input, only for the shrinker to throw it away.
const REPLAY_GROWTH: usize = 4;
const REPLAY_SLACK: usize = 1000;
/// Fresh inputs are only of use to the shrinker if they are very small.
const SHRINKING_CAPS: Caps = Caps {
    size: 12,
    value: None,
};

pub struct FormatGenerator {
    pub format: Arc<Format>,
    caps: Caps,
}

impl FormatGenerator {
    pub fn new(format: Arc<Format>, caps: Caps) -> Self {
        Self { format, caps }
    }

    pub fn for_shrinking(format: Arc<Format>) -> Self {
        Self::new(format, SHRINKING_CAPS)
    }

    pub(super) fn fresh(&self, id: CaseId) -> Result<Vec<u8>, Message> {
        let schema = &self.format.schema;
        let mut draws = Draws::fresh(id.dice());
        let mut attempt = 0;
        loop {
            let leeway = attempt / ATTEMPTS_AT_EACH_SIZE;
            let sampler = draws
                .dice()
                .map(|dice| Sampler::new(dice, self.caps, leeway, schema.numbers.len()));
            let mut walk = Walk::new(schema, Source::Draws(&mut draws, sampler));
            match walk.run() {
                Ok(()) => return Ok(walk.into_input()),
                Err(Stop::NoRoom(_)) if attempt < ATTEMPTS && walk.is_quick() => attempt += 1,
                Err(stop) => return Err(self.format.explain(stop)),
            }
        }
    }
}

impl Generator for FormatGenerator {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self.fresh(id)?.into())
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }

    fn validity(&self) -> Validity {
        Validity::Format
    }
}

impl Taped for FormatGenerator {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        let Ok(read) = self.fresh(id).and_then(|input| self.format.read(&input)) else {
            return Ok(Replayed::default());
        };
        Ok(Replayed {
            case: Some(read.input.into()),
            tape: read.tape,
        })
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        let mut draws = Draws::replaying(tape);
        let mut walk = Walk::new(&self.format.schema, Source::Draws(&mut draws, None))
            .with_max_draws(REPLAY_GROWTH * tape.len() + REPLAY_SLACK);
        let is_valid = walk.run().is_ok() && !walk.is_spoiled();
        let case = is_valid.then(|| walk.into_input().into());
        Ok(Replayed {
            case,
            tape: draws.into_tape(),
        })
    }
}
