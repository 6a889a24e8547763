//! Bounds as statements write them: `1 <= n, m <= 100`, or `1 <= l < r <= n`.

use super::{Named, Parsed, Parser};
use crate::format::lex::Kind;
use crate::format::syntax::{Chain, Link, SyntaxError};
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
