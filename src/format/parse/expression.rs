//! Arithmetic in bounds and lengths.

use super::{Named, Parsed, Parser};
use crate::format::expr::{self, Expr, Op};
use crate::format::lex::{Kind, Token};
use crate::model::msg;

/// An expression is evaluated by recursion, so its length is a depth too.
const MAX_TERMS: usize = 64;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operations(&[("+", Op::Add), ("-", Op::Subtract)], |parser| {
            parser.operations(&[("*", Op::Multiply), ("/", Op::Divide)], Self::signed)
        })
    }

    fn operations(
        &mut self,
        ops: &[(&str, Op)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = ops.iter().find(|(symbol, _)| self.eat(symbol)) {
            left = left.with(op, operand(self)?);
            if left.leaves().len() > MAX_TERMS {
                return Err(self.unexpected(msg!("format.too_many_terms", limit = MAX_TERMS)));
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(Expr::from(0).with(Op::Subtract, self.nested(Self::signed)?));
        }
        let base = self.atom()?;
        if self.eat("^") {
            Ok(base.with(Op::Power, self.nested(Self::signed)?))
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let token = self.advance();
        match (token.kind, token.text) {
            (Kind::Number, text) => {
                let fits =
                    |&(value, _): &(i128, u32)| value / expr::ONE <= i128::from(i64::MAX) + 1;
                let (value, decimals) = expr::number(text)
                    .filter(fits)
                    .ok_or_else(|| self.error(token.span.clone(), msg!("format.bad_number")))?;
                if self.peek().kind == Kind::Name && self.peek().span.start == token.span.end {
                    return Err(self.unexpected(msg!(
                        "format.want_times",
                        number = text,
                        name = self.peek().text
                    )));
                }
                if self.is(0, ",") && self.ahead(1).text.starts_with("00") {
                    return Err(self.unexpected(msg!("format.thousands")));
                }
                Ok(Expr::Constant(value, decimals))
            }
            (Kind::Symbol, "(") => {
                let inner = self.nested(Self::expression)?;
                self.expect(")").map(|()| inner)
            }
            (Kind::Name, "min" | "max") if self.eat("(") => {
                let first = self.nested(Self::expression)?;
                self.expect(",")?;
                let second = self.nested(Self::expression)?;
                self.expect(")").map(|()| {
                    first.with(
                        if token.text == "min" {
                            Op::Min
                        } else {
                            Op::Max
                        },
                        second,
                    )
                })
            }
            (Kind::Name, "len") if self.eat("(") => {
                let string = self.advance();
                let Some(Named::String(slot)) = self.look_up(string.text) else {
                    return Err(self.unknown(&string));
                };
                self.expect(")").map(|()| Expr::Value(slot))
            }
            (Kind::Name, name) => match self.look_up(name) {
                Some(Named::Number(slot)) => Ok(Expr::Value(slot)),
                Some(_) => Err(self.error(token.span, msg!("format.not_a_number", name))),
                None if name == "i" && !self.owners.is_empty() => Ok(Expr::Turn),
                None => Err(self.unknown(&token)),
            },
            _ => Err(self.error(token.span, msg!("format.want_number"))),
        }
    }

    pub(super) fn look_up(&self, name: &str) -> Option<Named> {
        self.names
            .iter()
            .rev()
            .find(|(known, _)| *known == name)
            .map(|&(_, named)| named)
    }

    fn unknown(&self, token: &Token) -> crate::model::Message {
        let names = self
            .names
            .iter()
            .map(|&(name, _)| name)
            .filter(|&name| name != token.text);
        let known: Vec<&str> = names
            .chain([
                "permutation",
                "parents",
                "brackets",
                "repeat",
                "tree",
                "graph",
            ])
            .collect();
        let unknown = msg!("format.unknown_name", name = token.text);
        // Any one letter is a slip away from any other.
        let differs_by_case = known
            .iter()
            .any(|name| name.eq_ignore_ascii_case(token.text));
        self.misspelt(
            token,
            if token.text.len() > 1 || differs_by_case {
                &known
            } else {
                &[]
            },
            unknown,
        )
    }
}
