//! Finds values that meet a number's conditions, given the values before it.
//!
//! A condition that is linear in the number narrows its range: after n = 400, `n*m <= 1e5` leaves
//! `m <= 250`. For any other, a value that breaks it moves to a near one that does not. Neither step
//! takes chance, so an edited tape replays to a valid input.

mod divisors;
mod linear;

use self::linear::Linear;
use super::fixed::{self, ONE};
use super::formula::Formula;
use super::schema::{Number, Slot};
use super::syntax::Op;
use super::values::Values;

/// The least and greatest value, in steps of the last decimal. They cross if there is no room.
pub type Bounds = (i128, i128);

const ANYTHING: Bounds = (i128::MIN, i128::MAX);
const NOTHING: Bounds = (i128::MAX, i128::MIN);
/// So many steps are tried each way before a bisection, and so many after it.
const NEAR_PROBES: i128 = 16;
const FAR_PROBES: i128 = 500;
/// No two neighbouring primes of 64 bits are further apart.
pub const MAX_PRIME_GAP: i128 = 1550;
/// So many multiples on each side of a value are offered.
const MULTIPLES: i128 = 32;

pub fn is_prime(value: i128) -> bool {
    u64::try_from(value).is_ok_and(primal_check::miller_rabin)
}

/// One number, as the unknown of its conditions.
#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    pub slot: Slot,
    pub number: &'a Number,
}

impl Unknown<'_> {
    /// Leaves out no value that meets the conditions. If none does, `bounds` stay, and the check
    /// that then fails says why.
    pub fn narrow(self, bounds: Bounds, values: &Values) -> Bounds {
        let conditions = self.number.conditions.iter();
        let ranges = conditions.map(|condition| self.range(condition, values));
        let (low, high) = ranges.fold(bounds, intersection);
        if low <= high { (low, high) } else { bounds }
    }

    fn range(self, condition: &Formula, values: &Values) -> Bounds {
        let Formula::Binary(op, sides) = condition else {
            return ANYTHING;
        };
        let ranges = || sides.each_ref().map(|side| self.range(side, values));
        match op {
            Op::And => ranges().into_iter().fold(ANYTHING, intersection),
            Op::Or => ranges().into_iter().fold(NOTHING, hull),
            _ => match self.difference(sides, values) {
                Some(difference) => difference.solve(*op),
                None => ANYTHING,
            },
        }
    }

    fn difference(self, [left, right]: &[Formula; 2], values: &Values) -> Option<Linear> {
        self.linear(left, values)?
            .minus(self.linear(right, values)?)
    }

    fn linear(self, formula: &Formula, values: &Values) -> Option<Linear> {
        let linear = Linear::of(formula, self, values);
        values.take_stray().map_or(linear, |_| None)
    }

    /// An allowed value within `bounds` that is near `wanted`, and how many were tried.
    pub fn nearest(
        self,
        wanted: i128,
        bounds: Bounds,
        spare_tries: usize,
        values: &mut Values,
    ) -> (Option<i128>, usize) {
        let mut search = Search {
            unknown: self,
            bounds,
            values,
            tries: 0,
        };
        let mut found = search.run(wanted);
        // A condition that moves one item of a permutation leaves a gap that may be far from the
        // last one.
        if found.is_none() && self.number.distinct && !self.number.conditions.is_empty() {
            found = search.around(wanted, spare_tries as i128 / 2);
        }
        (found, search.tries)
    }

    /// Values that meet an equation among the conditions: its root, multiples, or divisors.
    fn solutions(self, wanted: i128, values: &Values) -> Vec<i128> {
        let mut solutions = Vec::new();
        for part in self.number.conditions.iter().flat_map(Formula::parts) {
            let Formula::Binary(Op::Equal, sides) = part else {
                continue;
            };
            if let Some(difference) = self.difference(sides, values) {
                solutions.push(difference.solve(Op::Equal).0);
            }
            for [one, other] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
                if let Formula::Binary(Op::Remainder, operands) = one {
                    let terms = [&operands[0], &operands[1], other];
                    let found = self.of_remainder(terms, wanted, values);
                    solutions.extend(found.into_iter().flatten());
                }
            }
        }
        solutions.sort_by_key(|solution| solution.abs_diff(wanted));
        solutions
    }

    /// Of `dividend % divisor == remainder`.
    fn of_remainder(self, terms: [&Formula; 3], near: i128, values: &Values) -> Option<Vec<i128>> {
        let [dividend, divisor, remainder] = terms.map(|term| self.linear(term, values));
        let (multiple, divisor) = (dividend?.minus(remainder?)?, divisor?);
        let (start, modulus) = (multiple.start / ONE, divisor.start / ONE);
        if multiple.slope == 0 && divisor.slope == ONE {
            let divisors = divisors::of(u64::try_from(start.abs()).ok()?);
            return Some(
                divisors
                    .into_iter()
                    .map(|it| i128::from(it) - modulus)
                    .collect(),
            );
        }
        if multiple.slope.unsigned_abs() != ONE as u128 || divisor.slope != 0 || modulus == 0 {
            return None;
        }
        let below = near - (near + start * multiple.slope.signum()).rem_euclid(modulus);
        Some(
            (-MULTIPLES..=MULTIPLES)
                .map(|at| below + at * modulus)
                .collect(),
        )
    }
}

struct Search<'a> {
    unknown: Unknown<'a>,
    bounds: Bounds,
    values: &'a mut Values,
    tries: usize,
}

impl Search<'_> {
    fn run(&mut self, wanted: i128) -> Option<i128> {
        if self.allows(wanted) {
            return Some(wanted);
        }
        let number = self.unknown.number;
        let reach = if number.prime {
            MAX_PRIME_GAP
        } else {
            FAR_PROBES
        };
        if self.meets_conditions(wanted) {
            return self.around(wanted, reach);
        }
        let solutions = self.unknown.solutions(wanted, self.values);
        (solutions.into_iter().find(|&it| self.allows(it)))
            .or_else(|| self.around(wanted, NEAR_PROBES))
            .or_else(|| {
                let start = self.boundary(wanted).unwrap_or(wanted);
                self.around(start, reach)
            })
    }

    fn meets_conditions(&mut self, value: i128) -> bool {
        let Unknown { slot, number } = self.unknown;
        self.values.latest[slot] = value * fixed::unit(number.decimals);
        (number.conditions.iter()).all(|condition| condition.may_hold(self.values))
    }

    fn allows(&mut self, value: i128) -> bool {
        let Unknown { slot, number } = self.unknown;
        self.tries += 1;
        (self.bounds.0..=self.bounds.1).contains(&value)
            && number.has_parity_of(value)
            && !self.values.columns.get(slot).has_used(value)
            && (!number.prime || is_prime(value))
            && self.meets_conditions(value)
    }

    /// Taking the nearest free value makes lowering one item of a permutation a swap.
    fn around(&mut self, centre: i128, reach: i128) -> Option<i128> {
        let step = if self.unknown.number.parity.is_some() {
            2
        } else {
            1
        };
        let reach = (reach * step).min(self.bounds.1 - self.bounds.0);
        (0..=reach)
            .flat_map(|distance| [centre + distance, centre - distance])
            .find(|&value| self.allows(value))
    }

    /// By bisection, where the conditions start to hold on the way to zero or to a bound.
    fn boundary(&mut self, mut bad: i128) -> Option<i128> {
        let (low, high) = self.bounds;
        let ends = [0.min(high).max(low), low, high];
        let mut good = ends.into_iter().find(|&end| self.meets_conditions(end))?;
        while good.abs_diff(bad) > 1 {
            let middle = good.midpoint(bad);
            if self.meets_conditions(middle) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        Some(good)
    }
}

fn intersection(one: Bounds, other: Bounds) -> Bounds {
    (one.0.max(other.0), one.1.min(other.1))
}

fn hull(one: Bounds, other: Bounds) -> Bounds {
    if other.0 > other.1 {
        return one;
    }
    (one.0.min(other.0), one.1.max(other.1))
}
