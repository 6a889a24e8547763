//! Bounds and lengths whose names have been resolved to slots.

use super::fixed::{self, ONE};
use super::schema::{Schema, Slot};
use super::syntax::{Expr, Op, TURN};

/// Any higher power of a whole number other than 0 and ±1 has saturated.
const MAX_EXPONENT: i128 = 128;

#[derive(Debug, Clone)]
pub enum Formula {
    /// A value, and the digits after the point that it was written with.
    Constant(i128, u32),
    Value(Slot),
    /// The turn of the innermost repetition, from 1.
    Turn,
    Binary(Op, Box<[Formula; 2]>),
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

    pub fn evaluate(&self, values: &[i128], turn: usize) -> i128 {
        match self {
            Self::Constant(value, _) => *value,
            Self::Value(slot) => values[*slot],
            Self::Turn => (turn as i128 + 1) * ONE,
            Self::Binary(op, sides) => {
                let [left, right] = &**sides;
                apply(
                    *op,
                    left.evaluate(values, turn),
                    right.evaluate(values, turn),
                )
            }
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Value(slot) => vec![*slot],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::slots).collect(),
            Self::Constant(..) | Self::Turn => Vec::new(),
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
        match self {
            Self::Constant(value, decimals) => Expr::Number(*value, *decimals),
            Self::Value(slot) => Expr::Name(schema.numbers[*slot].name.clone()),
            Self::Turn => Expr::Name(TURN.to_owned()),
            Self::Binary(op, sides) => sides[0].written(schema).with(*op, sides[1].written(schema)),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        let is_constant = self
            .leaves()
            .iter()
            .all(|leaf| matches!(leaf, Self::Constant(..)));
        is_constant.then(|| self.evaluate(&[], 0))
    }
}

/// Saturates. Whole numbers divide to a whole number, rounded down.
fn apply(op: Op, left: i128, right: i128) -> i128 {
    match op {
        Op::Add => left.saturating_add(right),
        Op::Subtract => left.saturating_sub(right),
        Op::Multiply => left.saturating_mul(right) / ONE,
        Op::Divide if right == 0 => i128::MAX,
        Op::Divide if left % ONE == 0 && right % ONE == 0 => left.div_euclid(right) * ONE,
        Op::Divide => left.saturating_mul(ONE).saturating_div(right),
        Op::Power => {
            let exponent = (right / ONE).min(MAX_EXPONENT);
            (0..exponent).fold(ONE, |product, _| apply(Op::Multiply, product, left))
        }
        Op::Min => left.min(right),
        Op::Max => left.max(right),
    }
}
