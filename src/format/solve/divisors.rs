//! The divisors of a number, as far as they can be found in microseconds.

/// What is left after dividing by everything up to this counts as one prime.
const MAX_TRIED: u64 = 1000;

/// None for 0.
pub fn of(mut rest: u64) -> Vec<u64> {
    if rest == 0 {
        return Vec::new();
    }
    let mut divisors = vec![1];
    let mut factor = 2;
    while rest > 1 {
        if factor > MAX_TRIED || factor * factor > rest {
            factor = rest;
        }
        let coprime = divisors.len();
        while rest.is_multiple_of(factor) {
            rest /= factor;
            for at in divisors.len() - coprime..divisors.len() {
                divisors.push(divisors[at] * factor);
            }
        }
        factor = factor.saturating_add(1) | 1;
    }
    divisors
}

#[test]
fn small_numbers_have_all_their_divisors() {
    for number in 1..400_u64 {
        let mut found = of(number);
        found.sort_unstable();
        let all = (1..=number).filter(|&it| number.is_multiple_of(it));
        assert!(all.eq(found), "{number}");
    }
    assert_eq!(of(2 * 1009 * 1013), [1, 2, 1009 * 1013, 2 * 1009 * 1013]);
}
