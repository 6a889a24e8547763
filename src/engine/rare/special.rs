//! Cases whose values are special together. One special value among random ones is seldom enough:
//! a bug mostly needs all of them to be tiny, or multiples of one constant, or sums of each other.

use std::collections::HashSet;

use duipai_generators::{Dice, Draw};

use super::answers::classes;
use super::lanes::places_by_lane;
use super::numbers::{constant, magnitude, special, tiny};
use super::source::{Plan, Source};
use super::{Feedback, Strategy, mutate};
use crate::model::{CaseId, Tape};

/// A range of fewer values may be one of vertices or kinds.
const NARROW: u64 = 64;
const SWEEP_EVERY: u64 = 3;
/// So many kinds of answer are told apart.
const MAX_CLASSES: usize = 4096;

/// Which draws are replaced. Each is tried if the one before it gave no valid input.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    WideLanes,
    OneDraw,
}

pub const SCOPES: [Scope; 3] = [Scope::Everything, Scope::WideLanes, Scope::OneDraw];

#[derive(Default)]
pub struct SpecialValues {
    classes: HashSet<u64>,
}

impl Strategy for SpecialValues {
    fn plan(&mut self, _: usize, id: CaseId, _: &Source) -> Plan {
        Plan::Special(id)
    }

    fn learn(&mut self, _: usize, _: &Plan, seen: Option<&Feedback>, _: &Source) -> u64 {
        let before = self.classes.len();
        if let Some(seen) = seen
            && before < MAX_CLASSES
        {
            self.classes.extend(classes(&seen.answer));
        }
        (self.classes.len() - before) as u64
    }
}

enum Theme {
    Tiny(i64),
    /// Each is special by itself.
    Specials,
    /// So many different ones in all.
    Palette(usize),
    /// Any multiples of one number, between two others.
    Multiples {
        unit: i64,
        least: i64,
        most: i64,
    },
    /// A few times a large number, and a little more or less: the same figure enlarged, fractions
    /// that nearly tie, or small residues of a modulus.
    Lattice {
        unit: i64,
        times: (i64, i64),
        slack: i64,
    },
    /// Two or three of them add up to this.
    Parts(i64),
    /// Made from the values before them.
    Related,
}

impl Theme {
    /// For values up to `most`.
    fn roll(most: i64, source: &Source, dice: &mut Dice) -> Self {
        let dictionary = &source.dictionary;
        let mentioned = constant(most, dictionary, dice);
        match (dice.roll(0..=19), mentioned) {
            (0..=3, _) => Self::Tiny(dice.pick(&[1, 2, 2, 3, 3, 4, 5, 6, 9, 15])),
            (4 | 5, _) => Self::Palette(2 + dice.index(3)),
            (6 | 7, Some(unit)) => {
                let mut bound = |otherwise| match constant(most, dictionary, dice) {
                    Some(bound) if dice.percent(60) => bound,
                    _ => otherwise,
                };
                let [first, second] = [bound(0), bound(most)];
                let (least, most) = (first.min(second), first.max(second));
                Self::Multiples { unit, least, most }
            }
            (8..=12, _) => {
                let reach = dice.pick(&[1, 1, 1, 2, 3, 5]);
                let unit = match (dice.roll(0..=5), mentioned) {
                    (0 | 1, Some(unit)) => unit,
                    (2, _) => special(1, most / reach, dictionary, dice),
                    // Its multiples, or their products, vanish in a narrow integer.
                    (3, _) => 1 << dice.pick(&[8, 15, 16, 16, 31, 32, 32]).min(most.ilog2()),
                    _ => magnitude(most / reach, dice),
                };
                Self::Lattice {
                    unit,
                    times: (dice.pick(&[-reach, -reach, 1]), reach),
                    slack: dice.pick(&[0, 1, 1, 2, 2, 3, 5]),
                }
            }
            (13..=15, _) => Self::Related,
            (16, Some(total)) => Self::Parts(total),
            _ => Self::Specials,
        }
    }

    /// `None` if it has none in the range this time.
    fn value(&self, range: Draw, earlier: &[i64], source: &Source, dice: &mut Dice) -> Option<i64> {
        let Draw { low, high, .. } = range;
        let value = match *self {
            Self::Tiny(reach) => tiny(low, high, reach, dice),
            Self::Palette(size) if earlier.len() >= size => dice.pick(earlier),
            Self::Related if !earlier.is_empty() && dice.percent(70) => related(earlier, dice)?,
            Self::Related if dice.percent(50) => tiny(low, high, magnitude(high, dice), dice),
            Self::Parts(total) if !earlier.is_empty() && dice.percent(60) => {
                let [first, second] = [(); 2].map(|()| dice.pick(earlier));
                let rest = total.checked_sub(first)?;
                rest.checked_sub(dice.pick(&[0, 0, 0, second]))?
            }
            Self::Parts(total) => dice.roll(0..=total),
            Self::Multiples { unit, least, most } => {
                let [least, most] = [least.max(low), most.min(high)].map(|it| it / unit);
                unit * dice.roll(least..=most)
            }
            Self::Lattice { unit, times, slack } => {
                let [least, most] = [low, high].map(|it| it / unit.max(1));
                let times = dice.roll(times.0.max(least)..=times.1.min(most.saturating_add(1)));
                unit.checked_mul(times)?
                    .checked_add(dice.roll(-slack..=slack))?
            }
            _ => special(low, high, &source.dictionary, dice),
        };
        (low..=high).contains(&value).then_some(value)
    }
}

/// A copy, a neighbour, a sum or the like of some `others`.
pub fn related(others: &[i64], dice: &mut Dice) -> Option<i64> {
    let [a, b, c] = [(); 3].map(|()| dice.pick(others));
    let value = match dice.roll(0..=15) {
        0..=3 => Some(a),
        4 | 5 => a.checked_add(b),
        6 => a.checked_sub(b),
        7 => a.checked_add(b)?.checked_sub(c),
        8 => a.checked_mul(b),
        9 => (i128::from(a) * i128::from(b))
            .checked_div(c.into())?
            .try_into()
            .ok(),
        10 => a.checked_mul(dice.roll(2..=5)),
        11 => Some(a / dice.roll(2..=3)),
        12 => a.checked_neg(),
        13 => a.checked_pow(dice.roll(2..=5) as u32),
        14 => Some(a.midpoint(b)),
        _ => others.iter().copied().try_fold(0, i64::checked_add),
    };
    value?.checked_add(dice.pick(&[0, 0, 0, 0, -1, 1]))
}

/// The widest range that any of these draws had, since each one's own depends on those before it.
pub fn lane_range(tape: &[Draw], places: &[usize]) -> Draw {
    let widen = |range: Draw, &at: &usize| Draw {
        low: range.low.min(tape[at].low),
        high: range.high.max(tape[at].high),
        ..range
    };
    places.iter().fold(tape[places[0]], widen)
}

/// Slow programs get through too few cases to leave the constants to chance. So some of the first
/// cases each put one constant in one lane: all pairs in turn, and then again one below and one
/// above. Returns the place and the value, if the case with this `index` is one of those.
pub fn swept(tape: &[Draw], index: u64, source: &Source, dice: &mut Dice) -> Option<(usize, i64)> {
    if !index.is_multiple_of(SWEEP_EVERY) {
        return None;
    }
    let mut pairs = Vec::new();
    for (lane, places) in places_by_lane(tape) {
        let (range, at) = (lane_range(tape, &places), dice.pick(&places));
        if source.lanes.alphabet(lane).is_none() && range.high.abs_diff(range.low) >= NARROW {
            let constants = source.dictionary.constants.iter();
            let in_range = constants.filter(|it| (range.low..=range.high).contains(it));
            pairs.extend(in_range.map(|&constant| (at, constant)));
        }
    }
    let nth = (index / SWEEP_EVERY) as usize;
    let beside = [0, -1, 1].get(nth.checked_div(pairs.len())?)?;
    let (at, constant) = pairs[nth % pairs.len()];
    Some((at, constant.saturating_add(*beside)))
}

/// Gives a tape's numbers one theme, and may spell words in its strings. The counts stay.
pub fn fill(tape: &mut Tape, scope: Scope, source: &Source, dice: &mut Dice) {
    let mut lanes = Vec::new();
    for (lane, places) in places_by_lane(tape) {
        let range = lane_range(tape, &places);
        let is_number = !source.lanes.is_count(lane) && source.lanes.alphabet(lane).is_none();
        if is_number && (scope != Scope::WideLanes || range.high.abs_diff(range.low) >= NARROW) {
            lanes.push((range, places));
        }
    }
    if scope == Scope::OneDraw && !lanes.is_empty() {
        let (range, places) = &lanes[dice.index(lanes.len())];
        lanes = vec![(*range, vec![dice.pick(places)])];
    }
    if !lanes.is_empty() {
        fill_numbers(tape, &lanes, source, dice);
    }
    if lanes.is_empty() || dice.percent(50) {
        for _ in 0..dice.roll(1..=3) {
            mutate::spell(tape, source, dice);
        }
    }
}

fn fill_numbers(tape: &mut Tape, lanes: &[(Draw, Vec<usize>)], source: &Source, dice: &mut Dice) {
    let widest = |range: Draw| range.high.max(range.low.saturating_neg()).max(1);
    let most = widest(lanes[dice.index(lanes.len())].0);
    let theme = Theme::roll(most, source, dice);
    let mut draws: Vec<(usize, Draw)> = Vec::new();
    for (range, places) in lanes {
        draws.extend(places.iter().map(|&at| (at, *range)));
    }
    let mut in_order: Vec<usize> = draws.iter().map(|it| it.0).collect();
    in_order.sort_unstable();
    // So that an early value can be the sum of later ones.
    dice.shuffle(&mut draws);
    let mut earlier = Vec::new();
    for (at, range) in draws {
        let themed = (0..4).find_map(|_| theme.value(range, &earlier, source, dice));
        let value =
            themed.unwrap_or_else(|| special(range.low, range.high, &source.dictionary, dice));
        tape[at].value = value;
        earlier.push(value);
    }
    for (_, places) in lanes {
        // A format keeps a sorted lane sorted by raising values, which would lose most of them.
        let lows_rise = places.len() > 1
            && places
                .windows(2)
                .any(|it| tape[it[0]].low < tape[it[1]].low);
        if lows_rise || dice.percent(25) {
            mutate::sort(tape, places, !lows_rise && dice.percent(30));
        }
    }
    while dice.percent(30) {
        mutate::derive_row(tape, &in_order, dice);
    }
}
