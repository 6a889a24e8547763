//! What stands on a line of a format: numbers, arrays, strings and words.

use super::{Named, Parsed, Parser, misspelt, not_one_of};
use crate::format::lex::Kind;
use crate::format::syntax::{Domain, Field, Item, Order, Rules, Span, SyntaxError};
use crate::model::msg;
use crate::text;

const RULES: [&str; 6] = ["sorted", "descending", "distinct", "sum", "even", "odd"];

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Parsed<Item> {
        let token = self.peek();
        let stands_alone =
            self.sees(1, &[",", ";", "|", "}", "or"]) || self.ahead(1).kind == Kind::End;
        match token.kind {
            Kind::Name if self.sees(1, &[":", "["]) => self.field(),
            Kind::Name if self.look_up(token.text).is_none() && !self.sees(1, &["("]) => {
                let otherwise = msg!("format.want_range", name = token.text);
                Err(misspelt(token, &["repeat", "tree", "graph"], otherwise))
            }
            Kind::Quoted => self.words(),
            Kind::Number if stands_alone => self.words(),
            _ => self.chain().map(Item::Chain),
        }
    }

    fn words(&mut self) -> Parsed<Item> {
        let mut words = Vec::new();
        while words.is_empty() || self.eat("or") {
            let word = self.advance();
            if !matches!(word.kind, Kind::Quoted | Kind::Number)
                || text::is_blank(word.text.as_bytes())
            {
                return Err(SyntaxError::new(&word.span, msg!("format.want_word")));
            }
            words.push(word.text.to_owned());
        }
        Ok(Item::Words(words))
    }

    fn field(&mut self) -> Parsed<Item> {
        let start = self.next;
        let name = self.advance().text;
        let mut lengths = Vec::new();
        while lengths.len() < 2 && self.eat("[") {
            lengths.push(self.length()?);
            self.expect("]")?;
        }
        self.expect(":")?;

        let is_string = self.peek().kind == Kind::Quoted || self.sees(0, &["brackets"]);
        if is_string && lengths.is_empty() && self.sees(1, &["or"]) {
            return self.words();
        }
        let (named, (domain, span)) = if is_string {
            (Named::String, (self.letters()?, self.since(start)))
        } else if lengths.is_empty() {
            (Named::Number, self.range(start)?)
        } else {
            (Named::Array, self.repeated(|parser| parser.element(start))?)
        };
        self.names.push((name, named));
        Ok(Item::Field(Field {
            name: name.to_owned(),
            lengths,
            domain,
            span,
        }))
    }

    /// The domain of an array, and the span of the field from `start` up to its rules.
    fn element(&mut self, start: usize) -> Parsed<(Domain, Span)> {
        if !self.sees(0, &["permutation", "parents"]) {
            return self.range(start);
        }
        let is_permutation = self.advance().text == "permutation";
        let from_zero = self.counts_from_zero()?;
        let span = self.since(start);
        let rules = self.rules()?;
        let domain = if is_permutation {
            Domain::Permutation { from_zero, rules }
        } else {
            Domain::Parents { from_zero, rules }
        };
        Ok((domain, span))
    }

    fn range(&mut self, start: usize) -> Parsed<(Domain, Span)> {
        let low = self.expression()?;
        self.expect("..")?;
        let high = self.expression()?;
        let span = self.since(start);
        let rules = self.rules()?;
        Ok((Domain::Range { low, high, rules }, span))
    }

    pub(super) fn rules(&mut self) -> Parsed<Rules> {
        let mut rules = Rules::default();
        while self.peek().kind == Kind::Name {
            let word = self.advance();
            let error = |problem| Err(SyntaxError::new(&word.span, problem));
            match word.text {
                "even" => rules.parity = Some(0),
                "odd" => rules.parity = Some(1),
                rule if !self.is_repeated && RULES.contains(&rule) => {
                    return error(msg!("format.rule_needs_many", rule));
                }
                "sorted" => rules.order = Some(Order::Ascending),
                "descending" => rules.order = Some(Order::Descending),
                "distinct" => rules.distinct = true,
                "sum" => {
                    self.eat("<=");
                    rules.sum = Some(self.expression()?);
                }
                _ if self.sees(0, &[":", "["]) => return error(msg!("format.want_separator")),
                _ => return Err(not_one_of(&word, &RULES)),
            }
        }
        Ok(rules)
    }

    /// `"a-z"`, `".#" one "S"`, or `brackets "()[]"`.
    fn letters(&mut self) -> Parsed<Domain> {
        if self.eat("brackets") {
            let pairs = if self.peek().kind == Kind::Quoted {
                self.quoted_letters()?
            } else {
                b"()".to_vec()
            };
            return Ok(Domain::Brackets(pairs));
        }
        let alphabet = expand_ranges(&self.quoted_letters()?);
        let mut singles = Vec::new();
        while self.eat("one") {
            singles.extend(expand_ranges(&self.quoted_letters()?));
        }
        Ok(Domain::Letters { alphabet, singles })
    }

    fn quoted_letters(&mut self) -> Parsed<Vec<u8>> {
        let token = self.advance();
        let letters = token.text.as_bytes();
        if token.kind != Kind::Quoted
            || letters.is_empty()
            || !letters.iter().all(u8::is_ascii_graphic)
        {
            return Err(SyntaxError::new(&token.span, msg!("format.bad_alphabet")));
        }
        Ok(letters.to_vec())
    }
}

/// Turns `a-d` into `abcd`. Any other `-` is a letter.
fn expand_ranges(mut written: &[u8]) -> Vec<u8> {
    let is_range = |first: &u8, last: &u8| {
        first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() && first < last
    };
    let mut letters = Vec::new();
    loop {
        match written {
            [first, b'-', last, rest @ ..] if is_range(first, last) => {
                letters.extend(*first..=*last);
                written = rest;
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                written = rest;
            }
            [] => return letters,
        }
    }
}
