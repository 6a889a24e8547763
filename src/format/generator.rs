//! A format as a generator.

use std::sync::Arc;

use duipai_generators::{Draw, Draws};

use super::Format;
use super::recipe::Recipe;
use super::sampler::{Caps, RandomSampler};
use super::source::Source;
use super::walk::{Stop, Walk};
use crate::model::{Case, CaseId, Generator, Message, Replayed, Result, Taped, Validity};

/// How often generation starts over when earlier values leave a later one no room.
const ATTEMPTS: i64 = 300;
/// And how much effort all those walks may take, which is a few seconds.
const MAX_EFFORT: usize = 30_000_000;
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
/// From this case on, one in so many is made by a recipe.
const FIRST_SHAPED: u64 = 64;
const SHAPED_EVERY: u64 = 5;
/// An input that was one of N possible ones has most likely come up by case N times this. Later it
/// is drawn again, up to [`REDRAWS`] times.
const CASES_AN_OUTCOME: f64 = 12.0;
const REDRAWS: usize = 8;
/// A recipe has about so many ways to choose each value.
const OUTCOMES_OF_A_SHAPE: f64 = 8.0;

pub struct FormatGenerator {
    pub format: Arc<Format>,
    pub caps: Caps,
    has_shapes: bool,
    /// Whether the caps hold for edited tapes too.
    caps_replays: bool,
}

impl FormatGenerator {
    pub fn new(format: Arc<Format>, caps: Caps) -> Self {
        Self {
            format,
            caps,
            has_shapes: true,
            caps_replays: false,
        }
    }

    /// One whose inputs stay small, however their tapes are edited.
    pub fn for_mutating(&self) -> Self {
        let size = self.caps.size.min(Caps::DEFAULT_SIZE);
        Self {
            caps_replays: true,
            ..Self::new(Arc::clone(&self.format), Caps { size, ..self.caps })
        }
    }

    pub fn for_shrinking(format: Arc<Format>) -> Self {
        Self {
            has_shapes: false,
            ..Self::new(format, SHRINKING_CAPS)
        }
    }

    /// `None` if the format cannot meet it.
    pub fn by_recipe(&self, recipe: &Recipe) -> Option<Case> {
        recipe.make(&self.format, self.caps.value)
    }

    pub(super) fn fresh(&self, id: CaseId) -> Result<Case, Message> {
        let mut dice = id.dice();
        let grown = self.caps.size_of_case(&dice, id.index);
        let is_stale = |outcomes: f64| outcomes * CASES_AN_OUTCOME < id.index as f64;
        if self.has_shapes && id.index >= FIRST_SHAPED && id.index.is_multiple_of(SHAPED_EVERY) {
            let recipe = Recipe::random(&self.format, grown, &mut dice);
            let values = recipe.estimate(&self.format, self.caps.value).values;
            if !is_stale(OUTCOMES_OF_A_SHAPE.powf(values as f64))
                && let Some(case) = self.by_recipe(&recipe)
            {
                return Ok(Case {
                    about: None,
                    ..case
                });
            }
        }

        let schema = &self.format.schema;
        let mut draws = Draws::fresh(dice);
        let (mut attempt, mut redraws, mut effort) = (0, 0, 0);
        let mut stale = None;
        loop {
            let leeway = attempt / ATTEMPTS_AT_EACH_SIZE;
            let dice = draws.dice().expect("the draws are fresh");
            let mut sampler =
                RandomSampler::new(dice, self.caps, grown, leeway, schema.numbers.len());
            let mut walk = Walk::new(schema, Source::Draws(&mut draws, Some(&mut sampler)));
            let walked = walk.run();
            effort += walk.effort();
            match walked {
                Ok(()) => {
                    let case = self.format.case_of(walk);
                    if redraws == REDRAWS || !is_stale(sampler.outcomes) {
                        return Ok(case);
                    }
                    (stale, redraws) = (Some(case), redraws + 1);
                }
                Err(Stop::NoRoom(_)) if attempt < ATTEMPTS && effort < MAX_EFFORT => attempt += 1,
                Err(stop) => return stale.ok_or_else(|| self.format.explain(stop)),
            }
        }
    }
}

impl Generator for FormatGenerator {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self.fresh(id)?)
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
        let Ok(read) = self
            .fresh(id)
            .and_then(|case| self.format.read(&case.input))
        else {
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
        walk.caps = self.caps_replays.then_some(self.caps);
        let is_valid = walk.run().is_ok() && !walk.is_spoiled();
        let case = is_valid.then(|| self.format.case_of(walk));
        Ok(Replayed {
            case,
            tape: draws.into_tape(),
        })
    }
}
