//! Bounds, lengths and conditions whose names have been resolved to slots.

use super::fixed::{self, ONE};
use super::schema::{Schema, Slot};
use super::syntax::{Aggregate, Expr, Op, TURN};
use super::values::Values;

/// Any higher power of a whole number other than 0 and ±1 has saturated.
const MAX_EXPONENT: i128 = 128;

/// A comparison is 1 if it holds, and 0 if not.
#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    /// A value, and the digits after the point that it was written with.
    Constant(i128, u32),
    Value(Slot),
    /// The turn of the innermost repetition, from 1.
    Turn,
    /// How many turns come after this one.
    TurnsLeft,
    /// Of an array or a string, by its row and column.
    Element(Slot, Box<[Formula; 2]>),
    Aggregate(Aggregate, Slot),
    /// The sum of an array's elements before the one that is being drawn.
    SumSoFar(Slot),
    /// How many letters of a string are among these.
    Count(Slot, Vec<u8>),
    /// -1, 0 or 1, as a string sorts before, with or after a text.
    Order(Slot, Text),
    /// A term's sum over the turns, this one included. The slot's column has the earlier ones.
    Total(Slot, Box<Formula>),
    Binary(Op, Box<[Formula; 2]>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Text {
    String(Slot),
    Quoted(String),
}

impl Default for Formula {
    fn default() -> Self {
        0.into()
    }
}

impl From<i64> for Formula {
    fn from(value: i64) -> Self {
        Self::Constant(i128::from(value) * ONE, 0)
    }
}

impl Formula {
    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        Self::Binary(op, Box::new([self, other.into()]))
    }

    #[inline]
    pub fn evaluate(&self, values: &Values) -> i128 {
        match self {
            Self::Constant(value, _) => *value,
            Self::Value(slot) => values.latest[*slot],
            _ => self.work_out(values),
        }
    }

    /// Kept apart so that the commonest bounds, a constant and a name, cost no call.
    fn work_out(&self, values: &Values) -> i128 {
        let whole = |count: usize| count as i128 * ONE;
        match self {
            Self::Constant(..) | Self::Value(_) => self.evaluate(values),
            Self::Turn => whole(values.turn + 1),
            Self::TurnsLeft => whole(values.turns_left()),
            Self::Element(slot, _) => values.element(*slot, self.cell(values)),
            Self::Aggregate(Aggregate::Sum, slot) | Self::SumSoFar(slot) => {
                values.collection(*slot).sum
            }
            Self::Aggregate(Aggregate::Min, slot) => values.collection(*slot).least,
            Self::Aggregate(Aggregate::Max, slot) => values.collection(*slot).most,
            Self::Aggregate(Aggregate::Len, slot) => whole(values.collection(*slot).width),
            Self::Count(slot, letters) => whole(values.collection(*slot).count(letters)),
            Self::Order(slot, other) => {
                let other = match other {
                    Text::String(other) => &values.collection(*other).letters,
                    Text::Quoted(text) => text.as_bytes(),
                };
                values.collection(*slot).letters[..].cmp(other) as i128 * ONE
            }
            Self::Total(slot, term) => match values.alike_turns {
                Some(turns) => term.evaluate(values).saturating_mul(turns as i128),
                None => (term.evaluate(values)).saturating_add(values.columns.get(*slot).total),
            },
            Self::Binary(op, sides) => match (op, sides[0].evaluate(values)) {
                // The left side may guard an index on the right.
                (Op::And, 0) => 0,
                (Op::Or, ONE) => ONE,
                (_, left) => apply(*op, left, sides[1].evaluate(values)),
            },
        }
    }

    /// Where an element is kept. `None` if it is out of range, or for any other formula.
    pub fn cell(&self, values: &Values) -> Option<usize> {
        let Self::Element(slot, indices) = self else {
            return None;
        };
        let [row, column] = indices.each_ref().map(|index| index.evaluate(values));
        values.collection(*slot).cell(row, column)
    }

    /// Whether a condition holds, if a comparison with an element that is not there counts as true.
    pub fn may_hold(&self, values: &Values) -> bool {
        match self {
            Self::Binary(Op::And, sides) => sides.iter().all(|side| side.may_hold(values)),
            Self::Binary(Op::Or, sides) => sides.iter().any(|side| side.may_hold(values)),
            comparison => {
                let holds = comparison.evaluate(values) != 0;
                values.take_stray().is_some() || holds
            }
        }
    }

    /// The formula itself and everything in it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = Vec::new();
        let mut unseen = vec![self];
        while let Some(part) = unseen.pop() {
            parts.push(part);
            match part {
                Self::Binary(_, inner) | Self::Element(_, inner) => {
                    unseen.extend(inner.iter().rev())
                }
                Self::Total(_, term) => unseen.push(term),
                _ => {}
            }
        }
        parts
    }

    /// What its operators work on.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The numbers, arrays and strings that it depends on.
    pub fn slots(&self) -> Vec<Slot> {
        self.parts().into_iter().flat_map(Self::own_slots).collect()
    }

    /// As [`Formula::slots`], without those of its operands and indices.
    pub fn own_slots(&self) -> Vec<Slot> {
        match *self {
            Self::Order(slot, Text::String(other)) => vec![slot, other],
            Self::Value(slot)
            | Self::Element(slot, _)
            | Self::Aggregate(_, slot)
            | Self::SumSoFar(slot)
            | Self::Count(slot, _)
            | Self::Order(slot, _) => vec![slot],
            _ => Vec::new(),
        }
    }

    pub fn depends_on_turn(&self) -> bool {
        let is_turn = |part: &&Self| matches!(part, Self::Turn | Self::TurnsLeft);
        self.parts().iter().any(is_turn)
    }

    /// With `new` in each place of `old`.
    pub fn replaced(&self, old: &Self, new: &Self) -> Self {
        let both = |inner: &[Self; 2]| Box::new(inner.each_ref().map(|it| it.replaced(old, new)));
        match self {
            _ if self == old => new.clone(),
            Self::Binary(op, sides) => Self::Binary(*op, both(sides)),
            Self::Element(slot, indices) => Self::Element(*slot, both(indices)),
            Self::Total(slot, term) => Self::Total(*slot, Box::new(term.replaced(old, new))),
            _ => self.clone(),
        }
    }

    /// Without the terms that add nothing.
    pub fn simplified(&self) -> Self {
        let Self::Binary(op, sides) = self else {
            return self.clone();
        };
        let [left, right] = sides.each_ref().map(Self::simplified);
        match (op, right.constant()) {
            (Op::Add | Op::Subtract, Some(0)) | (Op::Divide, Some(ONE)) => left,
            _ => left.with(*op, right),
        }
    }

    /// For `Op::Min`, `min(a, min(b, c))` gives a, b and c.
    pub fn operands_of(&self, wanted: Op) -> Vec<&Self> {
        match self {
            Self::Binary(op, sides) if *op == wanted => {
                sides.iter().flat_map(|it| it.operands_of(wanted)).collect()
            }
            other => vec![other],
        }
    }

    /// As a message shows it.
    pub fn written(&self, schema: &Schema) -> Expr {
        if let Some(value) = self.constant() {
            return Expr::Number(value, fixed::decimals_of(value));
        }
        let name = |slot: &Slot| schema.numbers[*slot].name.clone();
        match self {
            Self::Constant(value, decimals) => Expr::Number(*value, *decimals),
            Self::Value(slot) if schema.numbers[*slot].is_string => {
                Expr::Aggregate(Aggregate::Len, name(slot))
            }
            Self::Value(slot) | Self::Order(slot, _) => Expr::Name(name(slot)),
            Self::Turn | Self::TurnsLeft => Expr::Name(TURN.to_owned()),
            Self::Element(slot, indices) => {
                let skipped = usize::from(!schema.numbers[*slot].has_rows);
                let indices = indices[skipped..].iter().map(|it| it.written(schema));
                Expr::Element(name(slot), indices.collect())
            }
            Self::Aggregate(aggregate, slot) => Expr::Aggregate(*aggregate, name(slot)),
            Self::SumSoFar(slot) => Expr::Aggregate(Aggregate::Sum, name(slot)),
            Self::Count(slot, letters) => Expr::Count(name(slot), letters.clone()),
            Self::Total(_, term) => Expr::Total(Box::new(term.written(schema))),
            Self::Binary(op, sides) => sides[0].written(schema).with(*op, sides[1].written(schema)),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Self::Constant(value, _) => Some(*value),
            Self::Binary(op, sides) => Some(apply(*op, sides[0].constant()?, sides[1].constant()?)),
            _ => None,
        }
    }

    /// The c of `i + c`.
    pub fn offset_from_turn(&self) -> Option<i128> {
        let at = |turn: i64| self.replaced(&Self::Turn, &turn.into()).constant();
        let first = at(1)?;
        (at(2)?.checked_sub(first)? == ONE).then(|| first.saturating_sub(ONE))
    }
}

/// Saturates. Whole numbers divide to a whole number, rounded down.
pub fn apply(op: Op, left: i128, right: i128) -> i128 {
    let truth = |holds: bool| i128::from(holds) * ONE;
    match op {
        Op::Add => left.saturating_add(right),
        Op::Subtract => left.saturating_sub(right),
        Op::Multiply => match left.checked_mul(right) {
            Some(product) => product / ONE,
            None if right % ONE == 0 => left.saturating_mul(right / ONE),
            None => (left / ONE).saturating_mul(right),
        },
        Op::Divide | Op::Remainder if right == 0 => i128::MAX,
        Op::Divide if left % ONE == 0 && right % ONE == 0 => left.div_euclid(right) * ONE,
        Op::Divide => left.saturating_mul(ONE).saturating_div(right),
        Op::Remainder => left.wrapping_rem_euclid(right),
        Op::Power => {
            let exponent = (right / ONE).min(MAX_EXPONENT);
            (0..exponent).fold(ONE, |product, _| apply(Op::Multiply, product, left))
        }
        Op::Min => left.min(right),
        Op::Max => left.max(right),
        Op::Gcd => gcd(left.saturating_abs(), right.saturating_abs()),
        Op::Distance => left.saturating_sub(right).saturating_abs(),
        Op::Less => truth(left < right),
        Op::AtMost => truth(left <= right),
        Op::Equal => truth(left == right),
        Op::NotEqual => truth(left != right),
        Op::AtLeast => truth(left >= right),
        Op::Greater => truth(left > right),
        Op::And => truth(left != 0 && right != 0),
        Op::Or => truth(left != 0 || right != 0),
    }
}

fn gcd(mut one: i128, mut other: i128) -> i128 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}
