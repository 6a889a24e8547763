//! Small inputs from a generator of large ones, by choosing its draws.
//!
//! If it draws `n` in 1..100000 and then `n` values, the lane of `n` is found to be a count, since
//! raising it makes the input grow. Counts are then drawn just above their least, and the other
//! lanes anywhere in their ranges.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use duipai_generators::{Dice, Draw};

use super::SMALL_COUNTS;
use crate::engine::size_of_input;
use crate::model::{Case, CaseId, Error, Generator, Replayed, Result, Tape, Taped};
use crate::text;

/// A lane starts with so many draws. A longer one is filled in the next round.
const DRAWS_A_LANE: usize = 32;
/// A draw's range may depend on earlier ones, so a tape is drawn again for the ranges that it met.
const ROUNDS: usize = 3;
/// Small counts may not suit each other, as more edges than there are pairs of vertices.
const ATTEMPTS: u64 = 12;
const MAX_LANES: usize = 200;
/// A lane is a count if its greatest value makes an input so many times as large.
const GROWTH: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Small {
    Counts,
    /// For a brute whose time grows with the values.
    Everything,
}

pub struct Lowered {
    own: Arc<dyn Generator>,
    /// Among how many of its least values a count is drawn.
    pub most: i64,
    /// The first draw of each.
    lanes: BTreeMap<u64, Draw>,
    /// The lanes that may take their whole ranges.
    free: BTreeSet<u64>,
    /// For a case on which every attempt fails.
    fallback: (Tape, Case),
}

impl Lowered {
    /// `None` if its draws cannot be edited, or do not decide its size.
    pub fn new(own: Arc<dyn Generator>, small: Small) -> Result<Option<Self>> {
        let id = CaseId { seed: 0, index: 0 };
        let mut lanes = BTreeMap::new();
        match own.taped() {
            Err(Error::Refused(_)) => return Ok(None),
            taped => {
                for draw in taped?.record(id)?.tape {
                    lanes.entry(draw.lane).or_insert(draw);
                }
            }
        }
        if !(1..=MAX_LANES).contains(&lanes.len()) {
            return Ok(None);
        }
        let mut lowered = Self {
            own,
            most: SMALL_COUNTS[0],
            lanes,
            free: BTreeSet::new(),
            fallback: Default::default(),
        };
        let Replayed {
            case: Some(case),
            tape,
        } = lowered.draw(id)?
        else {
            return Ok(None);
        };
        if small == Small::Counts {
            lowered.free = lowered.lanes_that_add_nothing(&tape, &case, id)?;
        }
        lowered.fallback = (tape, case);
        Ok(Some(lowered))
    }

    fn lanes_that_add_nothing(
        &self,
        tape: &[Draw],
        case: &Case,
        id: CaseId,
    ) -> Result<BTreeSet<u64>> {
        let most = GROWTH * (size_of_input(&case.input) + SMALL_COUNTS[0] as usize);
        let mut free = BTreeSet::new();
        for &lane in self.lanes.keys() {
            let mut raised = tape.to_vec();
            // One is enough, and more might be refused for being equal.
            if let Some(draw) = raised.iter_mut().find(|it| it.lane == lane) {
                draw.value = draw.high - (draw.high.abs_diff(draw.low) / 3) as i64;
            }
            let replayed = self.replay(&raised, id)?;
            if replayed
                .case
                .is_some_and(|it| size_of_input(&it.input) <= most)
            {
                free.insert(lane);
            }
        }
        Ok(free)
    }

    fn draw(&self, id: CaseId) -> Result<Replayed> {
        for attempt in 0..ATTEMPTS {
            let seed = text::hash(
                [id.seed, id.index, attempt]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            );
            let lanes = self.lanes.values();
            let mut replayed = Replayed {
                tape: lanes.flat_map(|&draw| [draw; DRAWS_A_LANE]).collect(),
                case: None,
            };
            for _ in 0..ROUNDS {
                let tape = self.redrawn(&replayed.tape, seed);
                if replayed.case.is_some() && tape == replayed.tape {
                    break;
                }
                replayed = self.replay(&tape, id)?;
                if replayed.case.is_none() {
                    break;
                }
            }
            if replayed.case.is_some() {
                return Ok(replayed);
            }
        }
        Ok(Replayed::default())
    }

    /// A draw's value depends only on the seed, its place in its lane, and its range.
    fn redrawn(&self, tape: &[Draw], seed: u64) -> Tape {
        let mut places: BTreeMap<u64, u64> = BTreeMap::new();
        let redraw = |&draw: &Draw| {
            let place = places.entry(draw.lane).or_default();
            *place += 1;
            let mut dice = Dice::new(seed ^ draw.lane, *place);
            let least = 0.clamp(draw.low, draw.high);
            let value = if self.free.contains(&draw.lane) {
                dice.roll(draw.low..=draw.high)
            } else {
                dice.roll(least..=draw.high.min(least.saturating_add(self.most - 1)))
            };
            Draw { value, ..draw }
        };
        tape.iter().map(redraw).collect()
    }
}

impl Generator for Lowered {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self.record(id)?.case.unwrap_or_default())
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }

    fn is_opaque(&self) -> bool {
        true
    }
}

impl Taped for Lowered {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        let drawn = self.draw(id)?;
        if drawn.case.is_some() {
            return Ok(drawn);
        }
        let (tape, case) = self.fallback.clone();
        Ok(Replayed {
            case: Some(case),
            tape,
        })
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        // The lanes are those of the first generator, if several take turns.
        self.own.taped()?.replay(tape, CaseId { index: 0, ..id })
    }
}
