//! Arithmetic in bounds and lengths.

use super::call::FUNCTIONS;
use super::{Named, Parsed, Parser, misspelt};
use crate::format::fixed;
use crate::format::lex::{Kind, Token};
use crate::format::syntax::{Expr, Op, SyntaxError, TURN};
use crate::model::msg;

/// An expression is evaluated by recursion, so its length is a depth too.
const MAX_TERMS: usize = 64;
/// What an unknown name may be a slip for, besides the names in scope.
const KEYWORDS: [&str; 7] = [
    "permutation",
    "parents",
    "brackets",
    "digits",
    "repeat",
    "tree",
    "graph",
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operations(&[("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    pub(super) fn product(&mut self) -> Parsed<Expr> {
        let ops = [("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)];
        self.operations(&ops, Self::signed)
    }

    /// Operands joined by `ops`, from left to right.
    pub(super) fn operations(
        &mut self,
        ops: &[(&str, Op)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = ops.iter().find(|(symbol, _)| self.sees(0, &[symbol])) {
            self.advance();
            left = left.with(op, operand(self)?);
            self.check_terms(&left)?;
        }
        Ok(left)
    }

    pub(super) fn check_terms(&self, expr: &Expr) -> Parsed<()> {
        if expr.terms() > MAX_TERMS {
            return Err(self.unexpected(msg!("format.too_many_terms", limit = MAX_TERMS)));
        }
        Ok(())
    }

    fn signed(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(Expr::Negate(Box::new(self.nested(Self::signed)?)));
        }
        let base = self.atom()?;
        let exponent = if self.peek().kind == Kind::Exponent {
            self.raised_digits()?
        } else if !self.eat("^") {
            return Ok(base);
        } else if self.eat("{") {
            let exponent = self.nested(Self::expression)?;
            self.expect("}")?;
            exponent
        } else {
            self.nested(Self::signed)?
        };
        Ok(base.with(Op::Power, exponent))
    }

    fn raised_digits(&mut self) -> Parsed<Expr> {
        let token = self.advance();
        let plain = |raised| {
            let mut twins = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip("-0123456789".chars());
            twins.find_map(|(twin, plain)| (twin == raised).then_some(plain))
        };
        let digits: String = token.text.chars().filter_map(plain).collect();
        match digits.parse::<i32>() {
            Ok(exponent) => Ok(i64::from(exponent).into()),
            Err(_) => Err(SyntaxError::new(&token.span, msg!("format.bad_number"))),
        }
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
            (Kind::Symbol, "|") => self.between_bars(&token),
            (Kind::Symbol, "∑") => self.summation(&token),
            (Kind::Name, function) if is_call && FUNCTIONS.contains(&function) => self.call(&token),
            (Kind::Name, _) => self.name(&token),
            _ => Err(SyntaxError::new(&token.span, msg!("format.want_number"))),
        }
    }

    fn number(&self, token: &Token) -> Parsed<Expr> {
        // One more than the greatest integer, since `<` may stand before it.
        let fits = |&(value, _): &(i128, u32)| value / fixed::ONE <= i128::from(u64::MAX) + 1;
        let digits = token
            .text
            .replace(['_', '\\', ',', '{', '}', '\u{2009}'], "");
        let Some((value, decimals)) = fixed::parse(&digits).filter(fits) else {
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

    fn name(&mut self, token: &Token) -> Parsed<Expr> {
        let name = token.text;
        let is_turn = name == TURN && self.is_repeated;
        match self.look_up(name) {
            Some(Named::Number) => Ok(Expr::Name(name.to_owned())),
            Some(Named::Array(dimensions)) if self.sees(0, &["["]) => {
                self.indexed(name, dimensions)
            }
            Some(_) => Err(SyntaxError::new(
                &token.span,
                msg!("format.not_a_number", name),
            )),
            None if is_turn || (self.is_in_condition && self.is_implied(name)) => {
                Ok(Expr::Name(name.to_owned()))
            }
            None => Err(self.unknown(token)),
        }
    }

    pub(super) fn unknown(&self, token: &Token) -> SyntaxError {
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
