//! Arithmetic in bounds and lengths.

use super::{Named, Parsed, Parser, misspelt};
use crate::format::fixed;
use crate::format::lex::{Kind, Token};
use crate::format::syntax::{Expr, Op, SyntaxError, TURN};
use crate::model::msg;

/// An expression is evaluated by recursion, so its length is a depth too.
const MAX_TERMS: usize = 64;
/// What an unknown name may be a slip for, besides the names in scope.
const KEYWORDS: [&str; 6] = [
    "permutation",
    "parents",
    "brackets",
    "repeat",
    "tree",
    "graph",
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operations([("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<Expr> {
        self.operations([("*", Op::Multiply), ("/", Op::Divide)], Self::signed)
    }

    /// Operands joined by `ops`, from left to right.
    fn operations(
        &mut self,
        ops: [(&str, Op); 2],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = ops.iter().find(|(symbol, _)| self.sees(0, &[symbol])) {
            self.advance();
            left = left.with(op, operand(self)?);
            if left.terms() > MAX_TERMS {
                return Err(self.unexpected(msg!("format.too_many_terms", limit = MAX_TERMS)));
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(Expr::Negate(Box::new(self.nested(Self::signed)?)));
        }
        let base = self.atom()?;
        if self.eat("^") {
            return Ok(base.with(Op::Power, self.nested(Self::signed)?));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let token = self.advance();
        let is_call = self.sees(0, &["("]);
        match (token.kind, token.text) {
            (Kind::Number, _) => self.number(&token),
            (Kind::Symbol, "(") => {
                let inner = self.nested(Self::expression)?;
                self.expect(")")?;
                Ok(inner)
            }
            (Kind::Name, "min") if is_call => self.arguments_of(Op::Min),
            (Kind::Name, "max") if is_call => self.arguments_of(Op::Max),
            (Kind::Name, "len") if is_call => self.argument_of_len(),
            (Kind::Name, _) => self.name(&token),
            _ => Err(SyntaxError::new(&token.span, msg!("format.want_number"))),
        }
    }

    fn number(&self, token: &Token) -> Parsed<Expr> {
        // One more than the greatest integer, since a minus sign may stand before it.
        let fits = |&(value, _): &(i128, u32)| value / fixed::ONE <= i128::from(i64::MAX) + 1;
        let Some((value, decimals)) = fixed::parse(token.text).filter(fits) else {
            return Err(SyntaxError::new(&token.span, msg!("format.bad_number")));
        };
        let (next, after_next) = (self.peek(), self.ahead(1));
        if next.kind == Kind::Name && next.span.start == token.span.end {
            return Err(self.unexpected(msg!(
                "format.want_times",
                number = token.text,
                name = next.text
            )));
        }
        if self.sees(0, &[","])
            && after_next.kind == Kind::Number
            && after_next.text.starts_with("00")
        {
            return Err(self.unexpected(msg!("format.thousands")));
        }
        Ok(Expr::Number(value, decimals))
    }

    fn arguments_of(&mut self, op: Op) -> Parsed<Expr> {
        self.expect("(")?;
        let first = self.nested(Self::expression)?;
        self.expect(",")?;
        let second = self.nested(Self::expression)?;
        self.expect(")")?;
        Ok(first.with(op, second))
    }

    fn argument_of_len(&mut self) -> Parsed<Expr> {
        self.expect("(")?;
        let string = self.advance();
        if self.look_up(string.text) != Some(Named::String) {
            return Err(self.unknown(&string));
        }
        self.expect(")")?;
        Ok(Expr::Len(string.text.to_owned()))
    }

    fn name(&self, token: &Token) -> Parsed<Expr> {
        let name = token.text;
        match self.look_up(name) {
            Some(Named::Number) => Ok(Expr::Name(name.to_owned())),
            Some(_) => Err(SyntaxError::new(
                &token.span,
                msg!("format.not_a_number", name),
            )),
            None if name == TURN && self.is_repeated => Ok(Expr::Name(name.to_owned())),
            None => Err(self.unknown(token)),
        }
    }

    fn unknown(&self, token: &Token) -> SyntaxError {
        let names = self.names.iter().map(|&(name, _)| name);
        let mut known: Vec<&str> = names
            .filter(|&name| name != token.text)
            .chain(KEYWORDS)
            .collect();
        // Any one letter is a slip away from any other, so only suggest it in the other case.
        if token.text.len() <= 1
            && !known
                .iter()
                .any(|name| name.eq_ignore_ascii_case(token.text))
        {
            known.clear();
        }
        misspelt(
            token,
            &known,
            msg!("format.unknown_name", name = token.text),
        )
    }
}
