//! The shapes of a column of numbers.

use duipai_generators::Dice;

use super::shape::Shape;

/// The numbers of buckets that libstdc++'s hash tables grow through.
const BUCKETS: [i64; 15] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061,
];
/// Each product of the first few has more divisors than any smaller number.
const DIVISOR_RICH: [i64; 24] = [
    2, 3, 2, 5, 2, 3, 7, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43,
];
const PRIMES: usize = 8;
const FEW_DISTINCT: usize = 4;
/// How far "small" and "near" reach.
const NEAR: i64 = 9;

/// Where a value stands: at which of how many places, and within which range.
#[derive(Clone, Copy)]
pub struct Place {
    pub at: usize,
    pub len: usize,
    pub low: i64,
    pub high: i64,
}

/// What stays the same all down a column.
pub struct Column {
    pub chances: [u32; FEW_DISTINCT],
    /// How many numbers a row has, in a matrix.
    pub row: usize,
    size: i64,
    /// The greatest few for the first range that was asked for.
    primes: Option<Vec<i64>>,
}

pub fn chance(dice: &mut Dice) -> u32 {
    dice.roll(0..=u32::MAX.into()) as u32
}

/// The value that lies a share of the way up, where `chance` is that share in 2^32.
pub fn between(low: i64, high: i64, chance: u32) -> i64 {
    let width = u128::from(high.abs_diff(low)) + 1;
    low.wrapping_add(((width * u128::from(chance)) >> 32) as i64)
}

impl Column {
    pub fn new(dice: &mut Dice, size: i64) -> Self {
        Self {
            chances: [(); FEW_DISTINCT].map(|()| chance(dice)),
            row: 1,
            size,
            primes: None,
        }
    }

    pub fn value(&mut self, shape: Shape, place: Place, dice: &mut Dice) -> i64 {
        let Place { at, len, low, high } = place;
        let origin = 0.clamp(low, high);
        let mut near = |centre: i64, reach: i64| {
            dice.roll(
                centre.saturating_sub(reach).max(low)..=centre.saturating_add(reach).min(high),
            )
        };
        let from_an_end = 2 * at.min(len.saturating_sub(at + 1));
        let value = match shape {
            Shape::Least => low,
            Shape::Greatest => high,
            Shape::Middle => low.midpoint(high),
            Shape::Small => near(origin, NEAR),
            Shape::UpToSize => near(origin, self.size),
            Shape::NearGreatest => near(high, NEAR),
            Shape::FewDistinct => between(low, high, dice.pick(&self.chances)),
            Shape::Ascending => low.wrapping_add(place.rise(at, 0)),
            Shape::AscendingNext => low.wrapping_add(place.rise(at, 1)),
            Shape::Descending => high.wrapping_sub(place.rise(at, 0)),
            Shape::DescendingNext => high.wrapping_sub(place.rise(at, 1)),
            Shape::OrganPipe => low.wrapping_add(place.rise(from_an_end, 0)),
            Shape::Valley => high.wrapping_sub(place.rise(from_an_end, 0)),
            Shape::Spread => low.wrapping_add((place.width() * at as u128 / len as u128) as i64),
            Shape::Snake => low.wrapping_add(place.rise(along_a_snake(at, self.row), 0)),
            Shape::Alternating => [low, high][at % 2],
            Shape::Ends => dice.pick(&[low, high]),
            Shape::Primes => {
                let primes = self.primes.get_or_insert_with(|| greatest_primes(high));
                primes.get(at % PRIMES).copied().unwrap_or(high)
            }
            Shape::Semiprimes => {
                let root = high.max(0).isqrt();
                let primes = self.primes.get_or_insert_with(|| greatest_primes(root));
                semiprime(primes, dice).unwrap_or(high)
            }
            Shape::Composite => divisor_rich(high),
            Shape::Powers => {
                let top = i64::from(high.max(1).ilog2());
                (1 << dice.roll(0..=top).max(dice.roll(0..=top))) - dice.roll(0..=1)
            }
            Shape::Doubling => growing(at, high, |_, last| last.checked_mul(2)),
            Shape::FibonacciNumbers => growing(at, high, i64::checked_add),
            Shape::MostlyLeast if dice.index(len) >= FEW_DISTINCT => low,
            Shape::Multiples => place.colliding(),
            _ => dice.roll(low..=high),
        };
        value.clamp(low, high)
    }
}

impl Place {
    fn width(self) -> u128 {
        u128::from(self.high.abs_diff(self.low)) + 1
    }

    /// Steps of one, or fewer if the range is too narrow for that. With a head start it wraps
    /// round, which makes a permutation one cycle.
    fn rise(self, at: usize, head_start: u128) -> i64 {
        let (width, len) = (self.width(), self.len as u128);
        let steps = at as u128 * width.min(len) / len;
        ((steps + head_start) % width) as i64
    }

    /// A table stays at a number of buckets until it holds as many keys, so this takes the greatest
    /// such number that the column can fill with its multiples.
    fn colliding(self) -> i64 {
        let can_fill = |buckets: &i64| *buckets <= (self.len as i64).min(self.high / buckets * 2);
        let buckets = BUCKETS.into_iter().rfind(can_fill).unwrap_or(BUCKETS[0]);
        let keys = (buckets - 1).min(self.high / buckets).max(1);
        (self.at as i64 % keys + 1) * buckets
    }
}

/// A term of the sequence from 1 that `next` continues from its last two. It starts again where it
/// would pass `most`.
fn growing(at: usize, most: i64, next: fn(i64, i64) -> Option<i64>) -> i64 {
    let pairs = std::iter::successors(Some((0, 1)), |&(before, last)| {
        Some((last, next(before, last)?))
    });
    let terms = pairs.map(|(_, term)| term).take_while(|&term| term <= most);
    let len = terms.clone().count().max(1);
    terms.clone().nth(at % len).unwrap_or(most)
}

fn greatest_primes(most: i64) -> Vec<i64> {
    let downward = (2..=most).rev();
    let primes = downward.filter(|&value| primal_check::miller_rabin(value as u64));
    primes.take(PRIMES).collect()
}

/// More than half of them are squares.
fn semiprime(primes: &[i64], dice: &mut Dice) -> Option<i64> {
    if primes.is_empty() {
        return None;
    }
    let [first, second] = [(); 2].map(|()| dice.pick(primes));
    Some(first * dice.pick(&[first, second]))
}

/// How far along a cell is, when every other row is walked backward.
fn along_a_snake(at: usize, row: usize) -> usize {
    let column = at % row;
    match at / row % 2 {
        0 => at,
        _ => at - column + (row - 1 - column),
    }
}

fn divisor_rich(most: i64) -> i64 {
    let mut product: i64 = 1;
    for factor in DIVISOR_RICH {
        match product.checked_mul(factor) {
            Some(greater) if greater <= most => product = greater,
            _ => {}
        }
    }
    product
}

/// Makes values distinct and keeps their order, moving each as little as it can: 5 1 5 under a
/// bound of 5 becomes 4 1 5.
pub fn spread_apart(values: &mut [i64], high: i64) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&at| values[at]);
    let mut least = i64::MIN;
    for (rank, &at) in order.iter().enumerate() {
        let most = high.saturating_sub((order.len() - 1 - rank) as i64);
        values[at] = values[at].max(least).min(most);
        least = values[at].saturating_add(1);
    }
}
