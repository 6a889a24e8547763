//! Where shrinking stopped, as a failure file holds it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use duipai_generators::Draw;
use serde::{Deserialize, Serialize};

use super::Programs;
use crate::engine::{Checkpoint, Exploration, Origin, ShrinkState};
use crate::format::Recipe;
use crate::model::{CaseId, Tape};
use crate::problem::Problem;
use crate::text;

/// Only ever a head start: a tape that does not give the saved input again is not used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    /// See [`setup_digest`].
    setup: String,
    finished: BTreeMap<String, bool>,
    exploration: Exploration,
    /// The case that the generator makes the certain input from.
    seed: Option<String>,
    case: Option<u64>,
    /// Its edited draws, each written `lane:value`.
    tape: Option<String>,
    /// Or the recipe that the format makes it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    recipe: Option<String>,
    /// Eight bytes each, in base64.
    misses: String,
}

impl Resume {
    pub fn of(state: &ShrinkState, setup: String) -> Option<Self> {
        let ShrinkState::Stopped(Checkpoint {
            finished,
            origin,
            exploration,
            misses,
        }) = state
        else {
            return None;
        };
        Some(Self {
            setup,
            finished: finished.clone(),
            exploration: *exploration,
            misses: write_hashes(misses),
            seed: origin.id().map(|id| id.seed.to_string()),
            case: origin.id().map(|id| id.index),
            tape: match origin {
                Origin::Tape { tape, .. } => Some(write_tape(tape)),
                _ => None,
            },
            recipe: origin.recipe().map(ToString::to_string),
        })
    }

    /// What was tried in vain under another `setup` has to be tried again.
    pub fn checkpoint(&self, setup: &str) -> Checkpoint {
        let origin = self.origin().unwrap_or_default();
        if self.setup != setup {
            return Checkpoint {
                origin,
                ..Checkpoint::default()
            };
        }
        Checkpoint {
            finished: self.finished.clone(),
            origin,
            exploration: self.exploration,
            misses: read_hashes(&self.misses),
        }
    }

    fn origin(&self) -> Option<Origin> {
        if let Some(recipe) = &self.recipe {
            return Some(Origin::Recipe(Arc::new(Recipe::parse(recipe)?)));
        }
        let id = CaseId {
            seed: self.seed.as_ref()?.parse().ok()?,
            index: self.case?,
        };
        Some(match &self.tape {
            Some(tape) => Origin::Tape {
                tape: Arc::new(read_tape(tape)?),
                parent: id,
            },
            None => Origin::Seed(id),
        })
    }
}

/// Of all that decides what becomes of a candidate.
pub fn setup_digest(problem: &Problem, programs: &Programs) -> String {
    let building = &problem.settings.building;
    let setup = (
        programs,
        problem
            .format
            .as_ref()
            .map(|generator| generator.format.text()),
        problem.judge.limits,
        problem.judge.reference_limits,
        problem.judge.comparison,
        problem.settings.judging.protocol,
        &building.std,
        building.sanitize,
    );
    text::digest([format!("{setup:?}")])
}

fn write_hashes(hashes: &[u64]) -> String {
    let bytes: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
    BASE64_STANDARD.encode(bytes)
}

fn read_hashes(text: &str) -> Vec<u64> {
    let bytes = BASE64_STANDARD.decode(text).unwrap_or_default();
    let words = bytes.chunks(8).filter_map(|word| word.try_into().ok());
    words.map(u64::from_le_bytes).collect()
}

fn write_tape(tape: &[Draw]) -> String {
    let draws: Vec<String> = tape
        .iter()
        .map(|draw| format!("{}:{}", draw.lane, draw.value))
        .collect();
    draws.join(" ")
}

/// The ranges are not saved, since a replay brings them back.
fn read_tape(text: &str) -> Option<Tape> {
    let read_draw = |written: &str| {
        let (lane, value) = written.split_once(':')?;
        let value = value.parse().ok()?;
        Some(Draw {
            lane: lane.parse().ok()?,
            value,
            low: value,
            high: value,
        })
    };
    text.split_whitespace().map(read_draw).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_comes_back_from_its_json() {
        let tape = Arc::new(vec![
            Draw {
                lane: u64::MAX,
                value: -7,
                low: -7,
                high: -7
            };
            2
        ]);
        let parent = CaseId {
            seed: u64::MAX,
            index: 3,
        };
        for origin in [
            Origin::Given,
            Origin::Seed(parent),
            Origin::Recipe(Arc::new(Recipe::parse("9:1:most.snake").unwrap())),
            Origin::Tape { tape, parent },
        ] {
            let checkpoint = Checkpoint {
                finished: BTreeMap::from([("tape".to_owned(), false)]),
                origin,
                misses: vec![7, u64::MAX],
                exploration: Exploration {
                    round: 1,
                    evaluations: 2,
                    proposals: 3,
                },
            };
            let resume = Resume::of(&ShrinkState::Stopped(checkpoint.clone()), "a".to_owned());
            let json = serde_json::to_string(&resume).unwrap();
            let again = serde_json::from_str::<Resume>(&json)
                .unwrap()
                .checkpoint("a");
            assert_eq!(format!("{again:?}"), format!("{checkpoint:?}"));
        }
    }
}
