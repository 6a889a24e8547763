//! Numbers on which programs tend to go wrong.

use duipai_generators::Dice;

use super::dictionary::Dictionary;

/// How often a number is chosen again for lying outside the range.
const TRIES: usize = 8;
/// The least composites that pass Miller-Rabin for the first so many primes, or for the bases 2, 7
/// and 61, or 2, 13, 23 and 1662803.
const PSEUDOPRIMES: [i64; 10] = [
    2047,
    1_373_653,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    1_122_004_669_633,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
];

/// Each gives one of its members that is not far from a positive number.
const FAMILIES: [fn(i64, &mut Dice) -> Option<i64>; 15] = [
    |near, _| Some(near.isqrt().pow(2)),
    |near, dice| {
        let exponent = dice.pick(&[3, 3, 4, 5, 6, 7]);
        root(near, exponent).checked_pow(exponent)
    },
    |near, dice| {
        let base = dice.pick(&[2, 2, 2, 10, 10, 3, 5, 7]);
        Some(i64::pow(base, near.ilog(base)))
    },
    |near, dice| {
        let base = dice.roll(2..=40);
        Some(base.pow(near.ilog(base)))
    },
    // A triangular number, or twice one.
    |near, dice| Some(near.isqrt().checked_mul(near.isqrt() + 1)? / dice.pick(&[1, 2, 2])),
    |near, _| last_up_to(near, |k| (1..=k).try_fold(1, i64::checked_mul)),
    |near, _| last_up_to(near, |k| k.checked_pow(k as u32)),
    |near, _| last_up_to(near, fibonacci),
    |near, _| prime_up_to(near),
    |near, dice| {
        let exponent = dice.pick(&[2, 2, 3]);
        prime_up_to(root(near, exponent))?.checked_pow(exponent)
    },
    |near, _| {
        let prime = prime_up_to(near.isqrt())?;
        Some(prime * prime_up_to(prime - 1)?)
    },
    |near, _| carmichael(near),
    |near, _| PSEUDOPRIMES.into_iter().rfind(|&it| it <= near),
    round,
    smooth,
];

/// A special number from `low` to `high`.
pub fn special(low: i64, high: i64, dictionary: &Dictionary, dice: &mut Dice) -> i64 {
    let most = low.saturating_abs().max(high.saturating_abs()).max(1);
    for _ in 0..TRIES {
        let value = match dice.roll(0..=19) {
            0 | 1 => Some(dice.pick(&[low, high, high, high / 2])),
            2..=4 => Some(tiny(low, high, 3, dice)),
            5..=11 => constant(most, dictionary, dice).and_then(|it| multiple(it, most, dice)),
            _ => dice.pick(&FAMILIES)(magnitude(most, dice), dice),
        };
        let Some(value) = value else { continue };
        let sign = if low < 0 { dice.pick(&[1, -1]) } else { 1 };
        let value = (value.saturating_mul(sign)).saturating_add(dice.pick(&[0, 0, 0, -1, 1]));
        if (low..=high).contains(&value) {
            return value;
        }
    }
    dice.roll(low..=high)
}

/// Within `reach` of the value nearest to zero.
pub fn tiny(low: i64, high: i64, reach: i64, dice: &mut Dice) -> i64 {
    let origin = 0.min(high).max(low);
    dice.roll(origin.saturating_sub(reach).max(low)..=origin.saturating_add(reach).min(high))
}

/// One from the dictionary that a number up to `most` can come near, alone or as one of two.
pub fn constant(most: i64, dictionary: &Dictionary, dice: &mut Dice) -> Option<i64> {
    let Dictionary {
        constants,
        examples,
        ..
    } = dictionary;
    if !examples.is_empty() && dice.percent(20) {
        return Some(dice.pick(examples).saturating_abs().max(1));
    }
    let usable = &constants[..constants.partition_point(|&it| it / 2 <= most)];
    (!usable.is_empty()).then(|| dice.pick(usable))
}

fn multiple(constant: i64, most: i64, dice: &mut Dice) -> Option<i64> {
    match dice.roll(0..=9) {
        0..=4 => Some(constant),
        5 => Some(constant / 2),
        6 | 7 => constant.checked_mul(dice.roll(2..=5)),
        _ => constant.checked_mul(magnitude(most / constant, dice)),
    }
}

/// From 1 to `most`: as many of each length, and more of the greatest lengths, where precision ends.
pub fn magnitude(most: i64, dice: &mut Dice) -> i64 {
    let bits = i64::from(most.max(1).ilog2());
    let halvings = match dice.roll(0..=9) {
        0 => return most.max(1),
        1..=3 => dice.roll(0..=bits.min(3)),
        _ => dice.roll(0..=bits),
    };
    let top = most >> halvings;
    dice.roll(top / 2 + 1..=top)
}

fn root(value: i64, exponent: u32) -> i64 {
    (value as f64).powf(1.0 / f64::from(exponent)).round() as i64
}

/// Of a rising sequence that starts at its first term.
fn last_up_to(most: i64, term: impl Fn(i64) -> Option<i64>) -> Option<i64> {
    (1..).map_while(term).take_while(|&it| it <= most).last()
}

fn fibonacci(k: i64) -> Option<i64> {
    let next = |(before, last): (i64, i64), _| Some((last, last.checked_add(before)?));
    Some((0..k).try_fold((0, 1), next)?.1)
}

fn is_prime(value: i64) -> bool {
    primal_check::miller_rabin(value as u64)
}

fn prime_up_to(most: i64) -> Option<i64> {
    (2..=most).rfind(|&value| is_prime(value))
}

/// Chernick's: the product of 6k + 1, 12k + 1 and 18k + 1, when all three are prime.
fn carmichael(most: i64) -> Option<i64> {
    let factors = |k: i64| [6 * k + 1, 12 * k + 1, 18 * k + 1];
    let k = (1..=root(most / 1296, 3)).rfind(|&k| factors(k).into_iter().all(is_prime))?;
    factors(k).into_iter().try_fold(1, i64::checked_mul)
}

/// Its leading digits and then zeros, or one digit throughout.
fn round(near: i64, dice: &mut Dice) -> Option<i64> {
    let unit = 10_i64.pow(dice.roll(0..=near.ilog10().into()) as u32);
    if dice.percent(70) {
        return Some(near / unit * unit);
    }
    (10_i64.checked_pow(near.ilog10() + 1)? / 9).checked_mul(dice.roll(1..=9))
}

/// A product of small primes.
fn smooth(near: i64, dice: &mut Dice) -> Option<i64> {
    let primes = &[2, 3, 5, 7, 11, 13][..2 + dice.index(5)];
    let products = std::iter::successors(Some(1), |it: &i64| it.checked_mul(dice.pick(primes)));
    products.take_while(|&it| it <= near).last()
}

#[test]
fn the_famous_ones_come_up_and_all_are_in_range() {
    let dictionary = Dictionary {
        constants: vec![400],
        ..Dictionary::default()
    };
    let mut dice = Dice::new(1, 0);
    let mut from = |low, high| -> Vec<i64> {
        let draw = |_| special(low, high, &dictionary, &mut dice);
        let values: Vec<i64> = (0..20_000).map(draw).collect();
        assert!(values.iter().all(|it| (low..=high).contains(it)));
        values
    };
    let values = from(1, 10_i64.pow(18));
    let famous = [
        1200,
        1729,
        3_628_801,
        15_i64.pow(15),
        999_999_937_i64.pow(2),
    ];
    assert_eq!(famous.map(|it| values.contains(&it)), [true; 5]);
    for (low, high) in [(i64::MIN, i64::MAX), (0, 0), (-7, -3)] {
        from(low, high);
    }
}
