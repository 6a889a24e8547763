//! Resolves the names in an expression.

use super::{Compiled, Compiler};
use crate::format::fixed::{self, ONE};
use crate::format::formula::{Formula, Text, apply};
use crate::format::schema::{Number, Slot};
use crate::format::syntax::{Aggregate, COLUMN, Expr, Op, TURN};
use crate::model::msg;

impl Compiler<'_> {
    pub(super) fn formula(&mut self, expr: &Expr) -> Compiled<Formula> {
        Ok(match expr {
            Expr::Number(value, decimals) => Formula::Constant(*value, *decimals),
            Expr::Name(name) => self.name(name)?,
            // Beside a letter, whose value is its code.
            Expr::Quoted(letter) => i64::from(letter.bytes().next().unwrap_or(0)).into(),
            Expr::Element(name, indices) => {
                let mut place = [1.into(), 1.into()];
                for (to, index) in place.iter_mut().rev().zip(indices.iter().rev()) {
                    *to = self.formula(index)?;
                }
                Formula::Element(self.kept(name)?, Box::new(place))
            }
            Expr::Aggregate(aggregate, name) => match self.slot(name)? {
                slot if self.numbers[slot].is_string => Formula::Value(slot),
                _ => Formula::Aggregate(*aggregate, self.kept(name)?),
            },
            Expr::Count(name, letters) => Formula::Count(self.kept(name)?, letters.clone()),
            Expr::Total(term) => {
                let term = self.formula(term)?;
                Formula::Total(self.add(Number::default()), Box::new(term))
            }
            Expr::Negate(inner) => Formula::from(0).with(Op::Subtract, self.formula(inner)?),
            Expr::Binary(Op::Power, sides) => self.power(&sides[0], &sides[1])?,
            Expr::Binary(Op::Greater, sides) => self.binary(Op::Less, &sides[1], &sides[0])?,
            Expr::Binary(Op::AtLeast, sides) => self.binary(Op::AtMost, &sides[1], &sides[0])?,
            Expr::Binary(op, sides) => self.binary(*op, &sides[0], &sides[1])?,
        })
    }

    fn binary(&mut self, op: Op, left: &Expr, right: &Expr) -> Compiled<Formula> {
        if let Some(order) = self.order(op, left, right)? {
            return Ok(order.with(op, 0));
        }
        if let Some(order) = self.order(op, right, left)? {
            return Ok(Formula::from(0).with(op, order));
        }
        Ok(self.formula(left)?.with(op, self.formula(right)?))
    }

    /// Negative if the first comes before the `other`. `None` unless it is a whole string.
    fn order(&mut self, op: Op, string: &Expr, other: &Expr) -> Compiled<Option<Formula>> {
        let Expr::Name(name) = string else {
            return Ok(None);
        };
        if !self
            .look_up(name)
            .is_some_and(|slot| self.numbers[slot].is_string)
        {
            return Ok(None);
        }
        let other = match other {
            Expr::Quoted(text) => Text::Quoted(text.clone()),
            Expr::Name(other) => Text::String(self.kept(other)?),
            _ => return Err(self.error(msg!("format.unlike_sides"))),
        };
        let slot = self.kept(name)?;
        let lengths = [&Text::String(slot), &other].map(|it| self.digits_in(it));
        let order = Formula::Order(slot, other);
        Ok(Some(match (op, lengths) {
            // Of two integers the longer is the greater, whatever their order as texts.
            (Op::Less | Op::AtMost, [Some(own), Some(other)]) => {
                let longer_by = own.with(Op::Subtract, other);
                longer_by.with(Op::Multiply, 2).with(Op::Add, order)
            }
            _ => order,
        }))
    }

    /// `None` unless the text is an integer.
    fn digits_in(&self, text: &Text) -> Option<Formula> {
        match text {
            Text::String(slot) => self
                .integers
                .contains(slot)
                .then_some(Formula::Value(*slot)),
            Text::Quoted(text) if text.bytes().all(|it| it.is_ascii_digit()) => {
                Some((text.len() as i64).into())
            }
            Text::Quoted(_) => None,
        }
    }

    /// `10^-3` is `0.001`. A power that varies has no fixed number of digits, so it stops at 1.
    fn power(&mut self, base: &Expr, exponent: &Expr) -> Compiled<Formula> {
        let (base, exponent) = (self.formula(base)?, self.formula(exponent)?);
        let divisor = match (base.constant(), exponent.constant()) {
            (_, None | Some(0..)) => return Ok(base.with(Op::Power, exponent)),
            (Some(base), Some(exponent)) if exponent % ONE == 0 => {
                apply(Op::Power, base, exponent.saturating_neg())
            }
            _ => 0,
        };
        if (ONE * ONE).checked_rem(divisor) != Some(0) {
            return Err(self.error(msg!("format.negative_power")));
        }
        let value = ONE * ONE / divisor;
        Ok(Formula::Constant(value, fixed::decimals_of(value)))
    }

    fn name(&self, name: &str) -> Compiled<Formula> {
        let cell = || Formula::Turn.with(Op::Subtract, 1);
        let index = |op, slot| {
            let width = Formula::Aggregate(Aggregate::Len, slot);
            cell().with(op, width).with(Op::Add, 1)
        };
        let matrix = self.for_each.filter(|&slot| self.numbers[slot].has_rows);
        match (self.look_up(name), name, matrix) {
            (None, TURN, Some(slot)) => Ok(index(Op::Divide, slot)),
            (None, COLUMN, Some(slot)) => Ok(index(Op::Remainder, slot)),
            (None, TURN, _) if self.is_repeated || self.for_each.is_some() => Ok(Formula::Turn),
            _ => self.slot(name).map(Formula::Value),
        }
    }

    pub(super) fn look_up(&self, name: &str) -> Option<Slot> {
        let &(_, slot) = self.names.iter().rfind(|(known, _)| *known == name)?;
        Some(slot)
    }

    fn slot(&self, name: &str) -> Compiled<Slot> {
        let unknown = || self.error(msg!("format.unknown_name", name));
        self.look_up(name).ok_or_else(unknown)
    }

    /// The slot of an array or a string whose elements a walk has to keep.
    fn kept(&mut self, name: &str) -> Compiled<Slot> {
        let slot = self.slot(name)?;
        self.numbers[slot].is_kept = true;
        Ok(slot)
    }
}
