//! Conditions: comparisons of numbers or of texts, joined by `and` and `or`.

use super::{Named, Parsed, Parser};
use crate::format::lex::Kind;
use crate::format::syntax::{COMPARISONS, Expr, Item, Op, SyntaxError};
use crate::model::msg;

/// What one side of a comparison is.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Number,
    Letter,
    String,
    /// Of this length.
    Quoted(usize),
}

impl Side {
    fn compares_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Quoted(_), Self::Quoted(_)) => false,
            (Self::Quoted(len), side) | (side, Self::Quoted(len)) => {
                side == Self::String || (side == Self::Letter && len == 1)
            }
            _ => self == other,
        }
    }
}

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Item> {
        let start = self.next;
        self.is_in_condition = true;
        let condition = self.operations(&[("or", Op::Or)], Self::conjunction);
        self.is_in_condition = false;
        Ok(Item::Condition(condition?, self.since(start)))
    }

    /// `a < b < c` is `a < b and b < c`.
    fn conjunction(&mut self) -> Parsed<Expr> {
        let mut left = self.side()?;
        let mut all = self.compare(&mut left)?;
        loop {
            if self.eat("and") {
                left = self.side()?;
            } else if self.comparison_at(0).is_none() {
                return Ok(all);
            }
            all = all.with(Op::And, self.compare(&mut left)?);
            self.check_terms(&all)?;
        }
    }

    /// Leaves the right side in `left`, for any comparison that follows.
    fn compare(&mut self, left: &mut (Expr, Side)) -> Parsed<Expr> {
        let Some(op) = self.comparison_at(0) else {
            return Err(self.unexpected(msg!("format.want_comparison")));
        };
        let symbol = self.advance();
        let right = self.side()?;
        if !left.1.compares_with(right.1) {
            return Err(SyntaxError::new(&symbol.span, msg!("format.unlike_sides")));
        }
        let (left, _) = std::mem::replace(left, right.clone());
        Ok(left.with(op, right.0))
    }

    pub(super) fn comparison_at(&self, steps: usize) -> Option<Op> {
        let mut comparisons = COMPARISONS.into_iter();
        let (_, op) = comparisons.find(|(symbol, _)| self.sees(steps, &[symbol]))?;
        Some(op)
    }

    fn side(&mut self) -> Parsed<(Expr, Side)> {
        let token = self.peek().clone();
        match (token.kind, self.look_up(token.text)) {
            (Kind::Quoted, _) => {
                self.advance();
                Ok((
                    Expr::Quoted(token.text.to_owned()),
                    Side::Quoted(token.text.len()),
                ))
            }
            (Kind::Name, Some(Named::String(dimensions))) if !self.sees(1, &["("]) => {
                self.advance();
                if self.sees(0, &["["]) {
                    return Ok((self.indexed(token.text, dimensions)?, Side::Letter));
                }
                Ok((Expr::Name(token.text.to_owned()), Side::String))
            }
            _ => Ok((self.expression()?, Side::Number)),
        }
    }
}
