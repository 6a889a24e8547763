//! What each lane's draws do to an input, found by moving one of them.
//!
//! If raising a draw from 37 to 38 turns `-63` into `-62`, the lane prints its draws less 100. If
//! it turns `abc` into `bbc`, the lane holds letters. If the tape gets longer, it holds counts.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use duipai_generators::Draw;

use crate::engine::Deadline;
use crate::model::{CaseId, Replayed, Result, Tape, Taped};
use crate::text;

/// So many replays go into finding out what the lanes are.
const MAX_REPLAYS: usize = 400;
const MAX_ALPHABET: u64 = 96;
/// A lane is tried on so many cases before it is taken to print its draws as they are.
const TRIES: usize = 4;
/// That of `rand()` and of the narrowest usual engine.
const RAW_WIDTH: u64 = (1 << 31) - 3;
/// Well above what a `float` rounds away.
const MARGIN_PART: u64 = 1 << 20;

#[derive(Default)]
pub struct Lanes(BTreeMap<u64, Role>);

#[derive(Debug, PartialEq)]
enum Role {
    Count,
    /// A draw is printed as `draw * step + offset`.
    Number {
        step: i64,
        offset: i64,
    },
    /// The draw that gives each letter, if any words are to be spelt.
    Letters(BTreeMap<u8, i64>),
}

struct Probe<'a> {
    taped: &'a dyn Taped,
    replays: usize,
    spells: bool,
    deadline: Deadline,
}

impl Lanes {
    pub fn study(
        taped: &dyn Taped,
        mut cases: Vec<(Replayed, CaseId)>,
        spells: bool,
        deadline: Deadline,
    ) -> Result<Self> {
        // A word of one digit looks like a number.
        cases.sort_by_key(|(case, _)| std::cmp::Reverse(case.tape.len()));
        let mut probe = Probe {
            taped,
            replays: 0,
            spells,
            deadline,
        };
        let (mut roles, mut tries) = (BTreeMap::new(), BTreeMap::new());
        for (case, id) in &cases {
            for (lane, places) in places_by_lane(&case.tape) {
                let can_move = |&at: &usize| case.tape[at].low < case.tape[at].high;
                let tried = tries.entry(lane).or_insert(0);
                if let Some(at) = places.iter().copied().find(can_move)
                    && !roles.contains_key(&lane)
                    && *tried < TRIES
                {
                    *tried += 1;
                    let role = probe.role(case, *id, at, places.len())?;
                    roles.extend(role.map(|role| (lane, role)));
                }
            }
        }
        Ok(Self(roles))
    }

    pub fn is_count(&self, lane: u64) -> bool {
        self.0.get(&lane) == Some(&Role::Count)
    }

    /// The draw that gives each letter, if the lane holds letters.
    pub fn alphabet(&self, lane: u64) -> Option<&BTreeMap<u8, i64>> {
        match self.0.get(&lane)? {
            Role::Letters(alphabet) => Some(alphabet),
            _ => None,
        }
    }

    /// The values that a user's generator can be given for this draw. One of raw bits, which is
    /// scaled before it is printed, stays off its ends: there `int(uniform(1, 5))` rounds to 5.
    pub fn safe_range(&self, draw: &Draw) -> RangeInclusive<i64> {
        let width = draw.high.abs_diff(draw.low);
        if width < RAW_WIDTH || self.0.contains_key(&draw.lane) {
            return draw.low..=draw.high;
        }
        let margin = (width / MARGIN_PART) as i64;
        draw.low + margin..=draw.high - margin
    }

    pub fn as_printed(&self, mut tape: Tape) -> Tape {
        for draw in &mut tape {
            if let Some(&Role::Number { step, offset }) = self.0.get(&draw.lane) {
                for value in [&mut draw.value, &mut draw.low, &mut draw.high] {
                    *value = value.saturating_mul(step).saturating_add(offset);
                }
            }
        }
        tape
    }

    /// Only the values are turned back, which is all that a replay reads.
    pub fn as_drawn(&self, tape: &[Draw]) -> Tape {
        let mut tape = tape.to_vec();
        for draw in &mut tape {
            if let Some(&Role::Number { step, offset }) = self.0.get(&draw.lane) {
                draw.value = draw.value.saturating_sub(offset).div_euclid(step);
            }
        }
        tape
    }
}

pub fn places_by_lane(tape: &[Draw]) -> BTreeMap<u64, Vec<usize>> {
    let mut places: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for (at, draw) in tape.iter().enumerate() {
        places.entry(draw.lane).or_default().push(at);
    }
    places
}

impl Probe<'_> {
    /// That of the lane of the draw `at`, which has so many `draws` in this case.
    fn role(
        &mut self,
        case: &Replayed,
        id: CaseId,
        at: usize,
        draws: usize,
    ) -> Result<Option<Role>> {
        let draw = case.tape[at];
        let by = if draw.value > draw.low { -1 } else { 1 };
        let moved = self.replay(case, id, at, draw.value + by)?;
        if !moved.tape.is_empty() && moved.tape.len() != case.tape.len() {
            return Ok(Some(Role::Count));
        }
        let (Some(before), Some(after)) = (&case.case, &moved.case) else {
            return Ok(None);
        };
        let has_a_token_a_draw = draws <= text::tokens(&before.input).count();
        if let Some((old, new)) = text::only_change(&before.input, &after.input)
            && has_a_token_a_draw
        {
            return Ok(number(
                draw,
                old,
                new.saturating_sub(old).saturating_mul(by),
            ));
        }
        let Some(place) = only_byte_changed(&before.input, &after.input) else {
            return Ok(None);
        };
        if draw.high.abs_diff(draw.low) >= MAX_ALPHABET {
            return Ok(None);
        }
        let mut alphabet = BTreeMap::from([(before.input[place], draw.value)]);
        for value in draw.low..=draw.high {
            if self.spells
                && let Some(other) = self.replay(case, id, at, value)?.case
                && only_byte_changed(&before.input, &other.input) == Some(place)
            {
                alphabet.insert(other.input[place], value);
            }
        }
        Ok(Some(Role::Letters(alphabet)))
    }

    fn replay(&mut self, case: &Replayed, id: CaseId, at: usize, value: i64) -> Result<Replayed> {
        self.replays += 1;
        if self.replays > MAX_REPLAYS || self.deadline.is_reached() {
            return Ok(Replayed::default());
        }
        let mut tape = case.tape.clone();
        tape[at].value = value;
        self.taped.replay(&tape, id)
    }
}

/// For a `draw` that was `printed`. `None` unless its whole range can be printed that way.
fn number(draw: Draw, printed: i64, step: i64) -> Option<Role> {
    let offset = printed.checked_sub(draw.value.checked_mul(step)?)?;
    for end in [draw.low, draw.high] {
        end.checked_mul(step)?.checked_add(offset)?;
    }
    (step > 0).then_some(Role::Number { step, offset })
}

fn only_byte_changed(before: &[u8], after: &[u8]) -> Option<usize> {
    if before.len() != after.len() {
        return None;
    }
    let mut changes = (0..before.len()).filter(|&at| before[at] != after[at]);
    match (changes.next(), changes.next()) {
        (Some(at), None) => Some(at),
        _ => None,
    }
}
