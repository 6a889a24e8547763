//! Which fresh values to ask for: small sizes first, then boundaries, duplicates and lopsided mixes.

use duipai_generators::Dice;

use super::syntax::{Letters, Number, Order, Slot, Use};

/// A graph may have this many times as many edges as the size cap, or none would be dense.
const EDGES_PER_VERTEX: i64 = 3;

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

    fn window(self, low: i64, high: i64) -> (i64, i64) {
        let origin = 0.min(high).max(low);
        match self {
            Self::Near(reach) => (
                origin.saturating_sub(reach).max(low),
                origin.saturating_add(reach).min(high),
            ),
            Self::Top => (high.saturating_sub(2).max(low), high),
            Self::Anywhere | Self::Ends => (low, high),
        }
    }

    fn value(self, dice: &mut Dice, low: i64, high: i64) -> i64 {
        match self {
            Self::Ends if dice.percent(70) => dice.pick(&[low, high, 0.min(high).max(low)]),
            // A stray value now and then, so that distinct lines can always be found.
            _ if dice.percent(2) => dice.edgy(low..=high),
            _ => {
                let (low, high) = self.window(low, high);
                dice.roll(low..=high)
            }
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
    pub first: bool,
}

/// The character of one case.
pub struct Sampler {
    size: i64,
    most_value: Option<i64>,
    distributions: Vec<Distribution>,
    /// Values worked out ahead, the next one last.
    plans: Vec<Vec<i64>>,
}

impl Sampler {
    /// Each step of `leeway` allows larger counts, for formats whose bounds the usual ones cannot meet.
    pub fn new(dice: &mut Dice, caps: Caps, leeway: i64, slots: usize) -> Self {
        let grown = dice.grown(caps.size);
        let size = if dice.percent(40) {
            grown
        } else {
            dice.roll(1..=grown)
        };
        let size = if leeway < 12 {
            size.max(leeway.min(caps.size))
        } else {
            caps.size.max(1 << ((leeway - 12) / 2))
        };
        let shared = Distribution::roll(dice, size);
        let distributions = (0..slots)
            .map(|_| {
                if dice.percent(50) && leeway == 0 {
                    shared
                } else {
                    Distribution::roll(dice, size)
                }
            })
            .collect();
        Self {
            size,
            most_value: caps.value,
            distributions,
            plans: vec![Vec::new(); slots],
        }
    }

    pub fn plan(&mut self, slot: Slot, mut values: Vec<i64>) {
        values.reverse();
        self.plans[slot] = values;
    }

    pub fn number(&mut self, dice: &mut Dice, request: &Request) -> i64 {
        let &Request {
            slot,
            number,
            mut low,
            mut high,
            left,
            first,
        } = request;
        let halves = 1 + i64::from(number.parity.is_some());
        if number.used_as != Use::Value {
            let cap = self
                .size
                .saturating_mul(if number.used_as == Use::EdgeCount {
                    EDGES_PER_VERTEX
                } else {
                    1
                });
            let high = high.min((cap / halves).max(low));
            return dice
                .edgy(low..=high)
                .max(dice.roll(low..=low.midpoint(high)));
        }
        if let Some(most) = self
            .most_value
            .map(|most| most.saturating_mul(10_i64.pow(number.decimals)) / halves)
        {
            (low, high) = (
                low.max(-most).min(high),
                high.min(most.max(left as i64)).max(low),
            );
        }
        let mut distribution = self.distributions[slot];
        // A range no wider than the input is one of indices, and those should mostly be spread out.
        if high.abs_diff(low) <= self.size as u64
            && matches!(distribution, Distribution::Near(_))
            && dice.percent(50)
        {
            distribution = Distribution::Anywhere;
        }
        if first && (number.order.is_some() || number.distinct) {
            self.plan(slot, column(dice, number, distribution, low, high, left));
        }
        let fresh = |dice: &mut Dice| {
            (0..=number.followers)
                .map(|_| distribution.value(dice, low, high))
                .min()
                .unwrap_or(low)
        };
        self.plans[slot].pop().unwrap_or_else(|| fresh(dice))
    }

    pub fn one_of(&mut self, dice: &mut Dice, slot: Slot, options: usize) -> i64 {
        let favourite = match self.distributions[slot] {
            Distribution::Near(reach) if reach < 4 && dice.percent(70) => {
                Some(reach as usize % options)
            }
            _ => None,
        };
        favourite.unwrap_or_else(|| dice.index(options)) as i64
    }

    /// Places in the alphabet.
    pub fn letters(&mut self, dice: &mut Dice, letters: &Letters, len: usize) -> Vec<usize> {
        let plain = letters.alphabet.len() - letters.singles;
        let variety = dice
            .pick(&[1, 2, 2, 2, 3, 3, plain, plain, plain, plain])
            .min(plain);
        let first = if dice.percent(70) {
            0
        } else {
            dice.index(plain - variety + 1)
        };
        let (favourite, bias) = (first + dice.index(variety), dice.pick(&[0, 0, 30, 60, 85]));
        let mut codes: Vec<usize> = match letters.brackets {
            true => (0..len)
                .map(|_| {
                    2 * dice.index(plain / 2)
                        + usize::from(dice.percent(if bias < 60 { 50 } else { 100 - bias }))
                })
                .collect(),
            false => (0..len)
                .map(|_| {
                    if dice.percent(bias) {
                        favourite
                    } else {
                        first + dice.index(variety)
                    }
                })
                .collect(),
        };
        if !letters.brackets && dice.percent(20) {
            // Periods and palindromes are where string algorithms go wrong.
            let (period, mirrored) = (1 + dice.index(4), dice.percent(40));
            (0..len).for_each(|at| {
                codes[at] = codes[if mirrored {
                    at.min(len - 1 - at)
                } else {
                    at % period
                }]
            });
        }
        for single in (plain..letters.alphabet.len()).filter(|_| len > 0) {
            codes[dice.edgy(0..=len as i64 - 1) as usize] = single;
        }
        codes
    }
}

/// All the values of a sorted or distinct column. Drawn one at a time, they would crowd against the upper bound.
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
    let mut values: Vec<i64> = (0..len)
        .map(|_| distribution.value(dice, low, high.saturating_sub(spread).max(low)))
        .collect();
    values.sort_unstable();
    if number.distinct {
        values
            .iter_mut()
            .zip(0..)
            .for_each(|(value, span)| *value = value.saturating_add(span));
    }
    match (number.order, dice.roll(0..=19)) {
        (Some(Order::Ascending), _) | (None, 0) => {}
        (Some(Order::Descending), _) | (None, 1) => values.reverse(),
        (None, _) => dice.shuffle(&mut values),
    }
    values
}
