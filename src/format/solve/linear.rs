//! A formula as `slope * x + start`, where x is an unknown in steps of its last decimal.

use super::{ANYTHING, Bounds, NOTHING, Unknown};
use crate::format::fixed::{self, ONE};
use crate::format::formula::{Formula, apply};
use crate::format::syntax::Op;
use crate::format::values::Values;

#[derive(Clone, Copy)]
pub struct Linear {
    pub slope: i128,
    pub start: i128,
}

impl Linear {
    fn constant(start: i128) -> Self {
        Self { slope: 0, start }
    }

    /// `None` if it is not linear, or not exactly so in 128 bits.
    pub fn of(formula: &Formula, unknown: Unknown, values: &Values) -> Option<Self> {
        let of = |inner| Self::of(inner, unknown, values);
        let itself = Self {
            slope: fixed::unit(unknown.number.decimals),
            start: 0,
        };
        match formula {
            Formula::Value(slot) if *slot == unknown.slot => Some(itself),
            Formula::Element(slot, indices) => {
                let [row, column] = [of(&indices[0])?, of(&indices[1])?];
                if row.slope != 0 || column.slope != 0 {
                    return None;
                }
                let cell = values.collection(*slot).cell(row.start, column.start);
                if *slot == unknown.slot && values.is_being_drawn(*slot, cell) {
                    return Some(itself);
                }
                Some(Self::constant(values.element(*slot, cell)))
            }
            Formula::Total(slot, term) => match values.alike_turns {
                Some(turns) => of(term)?.times(turns as i128 * ONE),
                None => of(term)?.plus(Self::constant(values.columns.get(*slot).total)),
            },
            Formula::Binary(op, sides) => {
                let (left, right) = (of(&sides[0])?, of(&sides[1])?);
                match (op, left.slope, right.slope) {
                    (_, 0, 0) => Some(Self::constant(apply(*op, left.start, right.start))),
                    (Op::Add, ..) => left.plus(right),
                    (Op::Subtract, ..) => left.minus(right),
                    (Op::Multiply, _, 0) => left.times(right.start),
                    (Op::Multiply, 0, _) => right.times(left.start),
                    _ => None,
                }
            }
            _ => Some(Self::constant(formula.evaluate(values))),
        }
    }

    fn plus(self, other: Self) -> Option<Self> {
        Some(Self {
            slope: self.slope.checked_add(other.slope)?,
            start: self.start.checked_add(other.start)?,
        })
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        Some(Self {
            slope: self.slope.checked_sub(other.slope)?,
            start: self.start.checked_sub(other.start)?,
        })
    }

    fn times(self, factor: i128) -> Option<Self> {
        let product = |value: i128| match (value % ONE, factor % ONE) {
            (_, 0) => value.checked_mul(factor / ONE),
            (0, _) => factor.checked_mul(value / ONE),
            _ => None,
        };
        Some(Self {
            slope: product(self.slope)?,
            start: product(self.start)?,
        })
    }

    /// A range that holds every x for which it compares so with 0.
    pub fn solve(self, comparison: Op) -> Bounds {
        if self.slope == 0 {
            let holds = apply(comparison, self.start, 0) != 0;
            return if holds { ANYTHING } else { NOTHING };
        }
        let bounds = match comparison {
            Op::AtMost => self.at_most_zero(),
            Op::Less => (self.plus(Self::constant(1))).and_then(Self::at_most_zero),
            Op::Equal => self.root(),
            _ => None,
        };
        bounds.unwrap_or(ANYTHING)
    }

    fn at_most_zero(self) -> Option<Bounds> {
        let most = (self.start.checked_neg()?).div_euclid(self.slope.checked_abs()?);
        Some(match self.slope {
            1.. => (i128::MIN, most),
            _ => (-most, i128::MAX),
        })
    }

    fn root(self) -> Option<Bounds> {
        let root = self.start.checked_neg()?.checked_div(self.slope)?;
        let is_exact = self.start.checked_rem(self.slope)? == 0;
        Some(if is_exact { (root, root) } else { NOTHING })
    }
}
