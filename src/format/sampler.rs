//! Which fresh values a walk asks for, and the sampler of random cases: small sizes first, then
//! boundaries, duplicates and lopsided mixes.

use std::ops::RangeInclusive;

use duipai_generators::Dice;

use super::graph::{self, Edge};
use super::schema::{Edges, Letters, Number, SizeCap, Slot};
use super::syntax::Order;

/// A graph may have this many times as many edges as the size cap, or none would be dense.
const EDGES_PER_VERTEX: i64 = 3;
/// From this much leeway on, sizes may pass their cap: a lower bound above it has to win.
const LEEWAY_PAST_CAP: i64 = 12;
const RAMP: u64 = 100;
/// A varied turn takes this share of its numbers from anywhere. The rest may have to be small.
const VARIED_PERCENT: i64 = 80;

/// Limits on generation that are no part of validity.
#[derive(Debug, Clone, Copy)]
pub struct Caps {
    /// On each count, unless its lower bound asks for more.
    pub size: i64,
    /// On the magnitude of each other number, likewise.
    pub value: Option<i64>,
}

impl Caps {
    pub const DEFAULT_SIZE: i64 = 20;

    /// The greatest size of a case. A cap above the default is reached within [`RAMP`] cases, since
    /// a run of large ones is short.
    pub(super) fn size_of_case(self, dice: &Dice, index: u64) -> i64 {
        if self.size <= Self::DEFAULT_SIZE {
            return dice.grown(self.size);
        }
        let share = (index + 1).min(RAMP) as f64 / RAMP as f64;
        ((self.size as f64).powf(share).round() as i64).clamp(2, self.size)
    }
}

/// Where in its range a slot's values gather for one case.
#[derive(Debug, Clone, Copy)]
enum Distribution {
    /// Within this distance of the value nearest to zero.
    Near(i64),
    Anywhere,
    Ends,
    Top,
}

impl Distribution {
    fn roll(dice: &mut Dice, size: i64) -> Self {
        match dice.roll(0..=19) {
            0..=3 => Self::Near(dice.roll(1..=3)),
            4..=8 => Self::Near(size.saturating_add(dice.roll(1..=8))),
            9..=11 => Self::Near(10_i64.pow(dice.roll(2..=5) as u32)),
            12..=16 => Self::Anywhere,
            17 | 18 => Self::Ends,
            _ => Self::Top,
        }
    }

    fn value(self, dice: &mut Dice, low: i64, high: i64) -> i64 {
        if matches!(self, Self::Ends) && dice.percent(70) {
            return dice.pick(&[low, high, 0.min(high).max(low)]);
        }
        // A stray value now and then, so that distinct lines can always be found.
        if dice.percent(2) {
            return dice.edgy(low..=high);
        }
        dice.roll(self.range(low, high))
    }

    fn range(self, low: i64, high: i64) -> RangeInclusive<i64> {
        let origin = 0.min(high).max(low);
        match self {
            Self::Near(reach) => {
                origin.saturating_sub(reach).max(low)..=origin.saturating_add(reach).min(high)
            }
            Self::Top => high.saturating_sub(2).max(low)..=high,
            Self::Anywhere | Self::Ends => low..=high,
        }
    }

    /// Among how many values it mostly chooses.
    fn outcomes(self, low: i64, high: i64) -> f64 {
        let range = self.range(low, high);
        let width = range.end().abs_diff(*range.start()) as f64 + 1.0;
        match self {
            Self::Ends => width.min(3.0),
            _ => width,
        }
    }
}

pub struct Request<'a> {
    pub slot: Slot,
    pub number: &'a Number,
    pub low: i64,
    pub high: i64,
    /// Turns left in the repetition, this one included.
    pub left: usize,
    pub turns: usize,
    /// The bound on the column's sum, if it has one, and its total so far.
    pub sum: Option<(i64, i64)>,
}

impl Request<'_> {
    /// Its range, under whichever cap applies to it.
    pub fn within(&self, caps: Caps) -> (i64, i64) {
        let cap = match self.number.size_cap {
            Some(SizeCap::Count) => caps.size,
            Some(SizeCap::EdgeCount) => caps.size.saturating_mul(EDGES_PER_VERTEX),
            None => return self.capped(caps.value),
        };
        let most = (cap / self.number.step()).max(self.low);
        (self.low, self.high.min(most))
    }

    /// Its range, under a cap on magnitudes.
    pub fn capped(&self, most_value: Option<i64>) -> (i64, i64) {
        let Some(most) = most_value else {
            return (self.low, self.high);
        };
        let most = most.saturating_mul(10_i64.pow(self.number.decimals)) / self.number.step();
        // Distinct values need as much room as there are turns.
        let high = self.high.min(most.max(self.left as i64));
        (self.low.max(-most).min(self.high), high.max(self.low))
    }
}

/// Chooses the fresh values of one input. The walk clamps them to their ranges.
pub trait Sampler {
    /// Starts a slot's column afresh, with any values that were worked out ahead.
    fn plan(&mut self, slot: Slot, values: Vec<i64>);

    /// Says that the column is a matrix, with so many numbers in a row.
    fn start_rows(&mut self, _slot: Slot, _width: usize) {}

    /// While it is varied, it follows no pattern, since that gave a turn which broke a rule. Returns
    /// whether it was so before.
    fn vary(&mut self, is_varied: bool) -> bool;

    fn number(&mut self, dice: &mut Dice, request: &Request) -> i64;

    /// The alternative for a `turn` of so many `turns`.
    fn one_of(&self, dice: &mut Dice, slot: Slot, options: usize, turn: usize, turns: usize)
    -> i64;

    /// Indices into the alphabet, row by row.
    fn letters(&mut self, dice: &mut Dice, of: &Letters, rows: usize, width: usize) -> Vec<usize>;

    fn edges(&self, dice: &mut Dice, edges: &Edges, vertices: usize, count: usize) -> Vec<Edge>;
}

/// The size and the distributions of one random case.
pub struct RandomSampler {
    size: i64,
    most_value: Option<i64>,
    distributions: Vec<Distribution>,
    /// Values worked out ahead, the next one last.
    plans: Vec<Vec<i64>>,
    is_varied: bool,
    /// About how many inputs its sizes and distributions could have given.
    pub outcomes: f64,
}

impl RandomSampler {
    /// Each step of `leeway` allows larger counts, for formats whose bounds the usual ones cannot
    /// meet.
    pub fn new(dice: &mut Dice, caps: Caps, grown: i64, leeway: i64, slots: usize) -> Self {
        let usual = if dice.percent(40) {
            grown
        } else {
            dice.roll(1..=grown)
        };
        let size = if leeway < LEEWAY_PAST_CAP {
            usual.max(leeway.min(caps.size))
        } else {
            caps.size.max(1 << ((leeway - LEEWAY_PAST_CAP) / 2))
        };
        let shared = Distribution::roll(dice, size);
        let mut distributions = Vec::with_capacity(slots);
        for _ in 0..slots {
            let shares = dice.percent(50) && leeway == 0;
            distributions.push(if shares {
                shared
            } else {
                Distribution::roll(dice, size)
            });
        }
        Self {
            size,
            most_value: caps.value,
            distributions,
            plans: vec![Vec::new(); slots],
            is_varied: false,
            outcomes: 1.0,
        }
    }

    fn value(&mut self, dice: &mut Dice, request: &Request) -> i64 {
        let &Request {
            slot, number, left, ..
        } = request;
        let (low, high) = request.capped(self.most_value);
        let mut distribution = self.distributions[slot];
        // A range no wider than the input is one of indices, and those should mostly be spread out.
        let is_index = high.abs_diff(low) <= self.size as u64;
        let is_near = matches!(distribution, Distribution::Near(_));
        if (is_index && is_near && dice.percent(50))
            || (self.is_varied && dice.percent(VARIED_PERCENT))
        {
            distribution = Distribution::Anywhere;
        }
        self.outcomes *= distribution.outcomes(low, high);
        if left == request.turns && (number.order.is_some() || number.distinct) {
            self.plan(slot, column(dice, number, distribution, low, high, left));
        }
        if let Some(planned) = self.plans[slot].pop() {
            return planned;
        }
        // The least of several draws leaves room for the rest of a chain.
        let draws = (0..=number.followers).map(|_| distribution.value(dice, low, high));
        draws.min().unwrap_or(low)
    }
}

impl Sampler for RandomSampler {
    fn plan(&mut self, slot: Slot, mut values: Vec<i64>) {
        values.reverse();
        self.plans[slot] = values;
    }

    fn vary(&mut self, is_varied: bool) -> bool {
        std::mem::replace(&mut self.is_varied, is_varied)
    }

    fn number(&mut self, dice: &mut Dice, request: &Request) -> i64 {
        if request.number.size_cap.is_none() {
            return self.value(dice, request);
        }
        let (low, high) = request.within(Caps {
            size: self.size,
            value: self.most_value,
        });
        dice.edgy(low..=high)
            .max(dice.roll(low..=low.midpoint(high)))
    }

    fn letters(&mut self, dice: &mut Dice, of: &Letters, rows: usize, width: usize) -> Vec<usize> {
        self.outcomes *= ((rows * width) as f64).exp2();
        letters(dice, of, rows * width)
    }

    fn edges(&self, dice: &mut Dice, edges: &Edges, vertices: usize, count: usize) -> Vec<Edge> {
        graph::sample(edges, vertices, count, dice)
    }

    /// In some cases one alternative is far commoner than the others.
    fn one_of(&self, dice: &mut Dice, slot: Slot, options: usize, _: usize, _: usize) -> i64 {
        match self.distributions[slot] {
            Distribution::Near(reach @ ..4) if dice.percent(70) => reach % options as i64,
            _ => dice.index(options) as i64,
        }
    }
}

/// All the values of a sorted or distinct column. Drawn one at a time, they would crowd against the
/// upper bound.
fn column(
    dice: &mut Dice,
    number: &Number,
    distribution: Distribution,
    low: i64,
    high: i64,
    len: usize,
) -> Vec<i64> {
    // Distinct values are sorted ones from a narrower range, spread apart by their positions.
    let spread = if number.distinct { len as i64 - 1 } else { 0 };
    let high = high.saturating_sub(spread).max(low);
    let mut values: Vec<i64> = (0..len)
        .map(|_| distribution.value(dice, low, high))
        .collect();
    values.sort_unstable();
    if number.distinct {
        for (value, position) in values.iter_mut().zip(0..) {
            *value = value.saturating_add(position);
        }
    }
    match (number.order, dice.roll(0..=19)) {
        (Some(Order::Ascending), _) | (None, 0) => {}
        (Some(Order::Descending), _) | (None, 1) => values.reverse(),
        (None, _) => dice.shuffle(&mut values),
    }
    values
}

/// Indices into the alphabet: often of few letters, and often mostly one.
fn letters(dice: &mut Dice, letters: &Letters, len: usize) -> Vec<usize> {
    let plain = letters.alphabet.len() - letters.singles;
    let variety = dice
        .pick(&[1, 2, 2, 2, 3, 3, plain, plain, plain, plain])
        .min(plain);
    let first = if dice.percent(70) {
        0
    } else {
        dice.index(plain - variety + 1)
    };
    let favourite = first + dice.index(variety);
    let bias = dice.pick(&[0, 0, 30, 60, 85]);
    if letters.brackets {
        let closing = if bias < 60 { 50 } else { 100 - bias };
        return (0..len)
            .map(|_| 2 * dice.index(plain / 2) + usize::from(dice.percent(closing)))
            .collect();
    }

    let mut codes = Vec::with_capacity(len);
    for _ in 0..len {
        codes.push(if dice.percent(bias) {
            favourite
        } else {
            first + dice.index(variety)
        });
    }
    // Periods and palindromes are where string algorithms go wrong.
    if dice.percent(20) {
        let period = 1 + dice.index(4);
        let mirrored = dice.percent(40);
        for at in 0..len {
            let original = if mirrored {
                at.min(len - 1 - at)
            } else {
                at % period
            };
            codes[at] = codes[original];
        }
    }
    if len > 0 {
        for single in plain..letters.alphabet.len() {
            codes[dice.edgy(0..=len as i64 - 1) as usize] = single;
        }
    }
    codes
}
