//! Bounds and lengths. Values are fixed-point, so that `1e18` and `0.001` are both exact.

use super::syntax::Slot;

pub const MAX_DECIMALS: u32 = 9;
pub const ONE: i128 = 10_i128.pow(MAX_DECIMALS);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

#[derive(Debug, Clone)]
pub enum Expr {
    /// A value, and the digits after the point that it was written with.
    Constant(i128, u32),
    Value(Slot),
    /// `i`: the turn of the innermost repetition, from 1.
    Turn,
    Binary(Op, Box<[Expr; 2]>),
}

impl Default for Expr {
    fn default() -> Self {
        0.into()
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::Constant(i128::from(value) * ONE, 0)
    }
}

impl Expr {
    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        Self::Binary(op, Box::new([self, other.into()]))
    }

    /// Saturates. Whole numbers divide to a whole number, rounded down.
    pub fn evaluate(&self, values: &[i128], turn: usize) -> i128 {
        let (op, [left, right]) = match self {
            Self::Constant(value, _) => return *value,
            Self::Value(slot) => return values[*slot],
            Self::Turn => return (turn as i128 + 1) * ONE,
            Self::Binary(op, sides) => {
                (op, sides.each_ref().map(|side| side.evaluate(values, turn)))
            }
        };
        let multiply = |left: i128, right: i128| left.saturating_mul(right) / ONE;
        match op {
            Op::Add => left.saturating_add(right),
            Op::Subtract => left.saturating_sub(right),
            Op::Multiply => multiply(left, right),
            Op::Divide if right == 0 => i128::MAX,
            Op::Divide if left % ONE == 0 && right % ONE == 0 => left.div_euclid(right) * ONE,
            Op::Divide => left.saturating_mul(ONE).saturating_div(right),
            Op::Power => {
                (0..(right / ONE).min(128)).fold(ONE, |product, _| multiply(product, left))
            }
            Op::Min => left.min(right),
            Op::Max => left.max(right),
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        self.leaves()
            .into_iter()
            .filter_map(|leaf| {
                if let Self::Value(slot) = leaf {
                    Some(*slot)
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn constant(&self) -> Option<i128> {
        self.leaves()
            .iter()
            .all(|leaf| matches!(leaf, Self::Constant(..)))
            .then(|| self.evaluate(&[], 0))
    }
}

/// What one step is worth with `decimals` digits after the point.
pub fn unit(decimals: u32) -> i128 {
    10_i128.pow(MAX_DECIMALS - decimals)
}

/// Reads `12`, `-0.50` or `2e5`: the value, and how many digits it needs after the point.
pub fn number(text: &str) -> Option<(i128, u32)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = i64::try_from(fraction.len())
        .ok()?
        .checked_sub(exponent.parse().ok()?)?;
    let shift = u32::try_from(i64::from(MAX_DECIMALS).checked_sub(decimals)?).ok()?;
    let digits: i128 = format!("{whole}{fraction}")
        .parse()
        .ok()
        .filter(|_| fraction.bytes().all(|digit| digit.is_ascii_digit()))?;
    Some((
        digits.checked_mul(10_i128.checked_pow(shift)?)?,
        decimals.max(0) as u32,
    ))
}

/// Writes `steps` units with `decimals` digits after the point.
pub fn show(steps: i64, decimals: u32) -> String {
    if decimals == 0 {
        return steps.to_string();
    }
    let (sign, size, scale) = (
        if steps < 0 { "-" } else { "" },
        steps.unsigned_abs(),
        10_u64.pow(decimals),
    );
    format!(
        "{sign}{}.{:02$}",
        size / scale,
        size % scale,
        decimals as usize
    )
}
