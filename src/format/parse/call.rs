//! Functions and indices in an expression.

use super::{Named, Parsed, Parser};
use crate::format::lex::{Kind, Token};
use crate::format::syntax::{Aggregate, Expr, Op, SyntaxError};
use crate::model::msg;

/// Each is a function only before a bracket, so it can be a name too.
pub const FUNCTIONS: [&str; 7] = ["min", "max", "len", "sum", "count", "gcd", "abs"];

impl Parser<'_> {
    pub(super) fn call(&mut self, function: &Token) -> Parsed<Expr> {
        self.expect("(")?;
        let call = self.nested(|parser| parser.arguments(function))?;
        self.expect(")")?;
        Ok(call)
    }

    fn arguments(&mut self, function: &Token) -> Parsed<Expr> {
        let first = self.peek().clone();
        let named = match first.kind {
            Kind::Name if self.sees(1, &[")", ","]) => self.look_up(first.text),
            _ => None,
        };
        let aggregate = match (function.text, named) {
            ("len", Some(Named::Array(_) | Named::String(_))) => Aggregate::Len,
            ("sum", Some(Named::Array(_))) => Aggregate::Sum,
            ("min", Some(Named::Array(_))) if self.sees(1, &[")"]) => Aggregate::Min,
            ("max", Some(Named::Array(_))) if self.sees(1, &[")"]) => Aggregate::Max,
            ("count", Some(Named::String(_))) => return self.letter_count(),
            ("count", _) => return Err(self.unexpected(msg!("format.bad_count"))),
            ("len", _) => return Err(self.unknown(&first)),
            ("sum", _) => return self.total(function, Self::expression),
            ("abs", _) => return Ok(self.expression()?.with(Op::Distance, 0.into())),
            ("min", _) => return self.operands(Op::Min),
            ("max", _) => return self.operands(Op::Max),
            _ => return self.operands(Op::Gcd),
        };
        self.advance();
        Ok(Expr::Aggregate(aggregate, first.text.to_owned()))
    }

    /// Two or more.
    fn operands(&mut self, op: Op) -> Parsed<Expr> {
        let first = self.expression()?;
        self.expect(",")?;
        let mut all = first.with(op, self.expression()?);
        while self.eat(",") {
            all = all.with(op, self.expression()?);
            self.check_terms(&all)?;
        }
        Ok(all)
    }

    fn letter_count(&mut self) -> Parsed<Expr> {
        let string = self.advance().text.to_owned();
        if !self.eat(",") {
            return Err(self.unexpected(msg!("format.bad_count")));
        }
        let mut letters = self.alphabet()?;
        letters.sort_unstable();
        letters.dedup();
        Ok(Expr::Count(string, letters))
    }

    /// After the first bar of `|s|`, a length, or of `|x - y|`, a distance.
    pub(super) fn between_bars(&mut self, bar: &Token) -> Parsed<Expr> {
        let first = self.peek().clone();
        let inner = match (first.kind, self.look_up(first.text)) {
            (Kind::Name, Some(Named::Array(_) | Named::String(_))) if self.sees(1, &["|"]) => {
                self.advance();
                Expr::Aggregate(Aggregate::Len, first.text.to_owned())
            }
            _ => self.nested(Self::expression)?.with(Op::Distance, 0.into()),
        };
        if !self.eat("|") {
            return Err(SyntaxError::new(&bar.span, msg!("format.want_number")));
        }
        Ok(inner)
    }

    /// What follows a summation sign, which needs no brackets.
    pub(super) fn summation(&mut self, sign: &Token) -> Parsed<Expr> {
        let is_array = matches!(self.look_up(self.peek().text), Some(Named::Array(_)));
        if is_array && self.peek().kind == Kind::Name && !self.sees(1, &["["]) {
            return Ok(Expr::Aggregate(
                Aggregate::Sum,
                self.advance().text.to_owned(),
            ));
        }
        self.nested(|parser| parser.total(sign, Self::product))
    }

    fn total(&mut self, sum: &Token, term: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        if !self.is_repeated || !self.is_in_condition {
            return Err(SyntaxError::new(&sum.span, msg!("format.bad_sum")));
        }
        Ok(Expr::Total(Box::new(term(self)?)))
    }

    pub(super) fn indexed(&mut self, name: &str, dimensions: usize) -> Parsed<Expr> {
        let mut indices = Vec::new();
        for _ in 0..dimensions {
            self.expect("[")?;
            indices.push(self.nested(Self::expression)?);
            self.expect("]")?;
        }
        Ok(Expr::Element(name.to_owned(), indices))
    }
}
