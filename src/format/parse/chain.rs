//! Bounds as statements write them: `1 <= n, m <= 100`, `1 <= l < r <= n`, or `1 <= a[n] <= 1e9`.

use super::{Named, Parsed, Parser};
use crate::format::fixed;
use crate::format::lex::Kind;
use crate::format::syntax::{Chain, Domain, Expr, Field, Item, Link, Op, SyntaxError, TURN};
use crate::model::msg;

/// Each name's bound takes in the names before it, so their number is a depth too.
const MAX_NAMES_IN_LINK: usize = 32;

impl<'a> Parser<'a> {
    pub(super) fn chain(&mut self) -> Parsed<Chain> {
        let start = self.next;
        let floor = self.expression()?;
        let mut declared = Vec::new();
        let mut links = Vec::new();
        let mut strict = self.comparison()?;
        loop {
            let names = self.new_names();
            if names.is_empty() {
                break;
            }
            links.push(Link {
                strict,
                names: names.iter().copied().map(String::from).collect(),
            });
            declared.extend(names);
            strict = self.comparison()?;
        }
        if links.is_empty() {
            return Err(self.unexpected(msg!("format.want_new_name")));
        }
        let ceiling = self.expression()?;
        let span = self.since(start);
        if links
            .iter()
            .any(|link| link.names.len() > MAX_NAMES_IN_LINK)
        {
            return Err(SyntaxError::new(
                &span,
                msg!("format.too_many_terms", limit = MAX_NAMES_IN_LINK),
            ));
        }
        self.names
            .extend(declared.into_iter().map(|name| (name, Named::Number)));
        let rules = self.rules()?;
        Ok(Chain {
            floor,
            links,
            strict,
            ceiling,
            rules,
            span,
        })
    }

    /// `1 <= a[n], b[n] <= 9` is `a[n]: 1..9, b[n]: 1..9`.
    pub(super) fn bounded_arrays(&mut self) -> Parsed<Vec<Item>> {
        let start = self.next;
        let floor = self.expression()?;
        let floor_is_strict = self.comparison()?;
        let mut arrays = Vec::new();
        while arrays.is_empty() || self.eat(",") {
            let name = self.peek().text;
            if self.peek().kind != Kind::Name
                || self.look_up(name).is_some()
                || !self.sees(1, &["["])
            {
                return Err(self.unexpected(msg!("format.want_new_name")));
            }
            self.advance();
            if self.sees(1, &[TURN]) && self.sees(2, &["]"]) && self.look_up(TURN).is_none() {
                self.advance();
                return Err(self.unexpected(msg!("format.want_length", name)));
            }
            arrays.push((name, self.lengths()?));
        }
        let ceiling_is_strict = self.comparison()?;
        let (ceiling, span, rules) = self
            .repeated(|parser| Ok((parser.expression()?, parser.since(start), parser.rules()?)))?;

        let step = step_of(&[&floor, &ceiling]);
        let inside = |bound: Expr, op, is_strict| {
            if is_strict {
                bound.with(op, step.clone())
            } else {
                bound
            }
        };
        let domain = Domain::Range {
            low: inside(floor, Op::Add, floor_is_strict),
            high: inside(ceiling, Op::Subtract, ceiling_is_strict),
            rules,
        };
        let mut fields = Vec::new();
        for (name, lengths) in arrays {
            self.names.push((name, Named::Array(lengths.len())));
            fields.push(Item::Field(Field {
                name: name.to_owned(),
                lengths,
                domain: domain.clone(),
                span: span.clone(),
            }));
        }
        Ok(fields)
    }

    /// Says whether it is strict.
    fn comparison(&mut self) -> Parsed<bool> {
        let strict = self.eat("<");
        if !strict && !self.eat("<=") {
            return Err(self.unexpected(msg!("format.want_comparison")));
        }
        Ok(strict)
    }

    fn new_names(&mut self) -> Vec<&'a str> {
        let mut names = Vec::new();
        while self.peek().kind == Kind::Name
            && self.look_up(self.peek().text).is_none()
            && self.sees(1, &["<", "<=", ","])
        {
            names.push(self.advance().text);
            if !self.eat(",") {
                break;
            }
        }
        names
    }
}

/// One in the last digit that any of the bounds has.
fn step_of(bounds: &[&Expr]) -> Expr {
    let decimals = bounds
        .iter()
        .flat_map(|bound| bound.parts())
        .map(|part| match part {
            Expr::Number(_, decimals) => *decimals,
            _ => 0,
        });
    let decimals = decimals.max().unwrap_or(0);
    Expr::Number(fixed::unit(decimals), decimals)
}
