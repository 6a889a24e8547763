//! What stands on a line of a format: numbers, arrays, strings and words.

use super::{Named, Parsed, Parser};
use crate::format::expr::{self, Expr, Op};
use crate::format::lex::Kind;
use crate::format::syntax::{Letters, Node, Number, Order, Repeat, Slot, Span, Unit};
use crate::model::msg;
use crate::text;

const RULES: [&str; 6] = ["sorted", "descending", "distinct", "sum", "even", "odd"];

impl<'a> Parser<'a> {
    pub(super) fn item(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let ends_item = |parser: &Self| {
            [",", ";", "|", "}", "or"]
                .iter()
                .any(|end| parser.is(1, end))
                || parser.ahead(1).kind == Kind::End
        };
        match self.peek().kind {
            Kind::Name if self.is(1, ":") || self.is(1, "[") => self.named(nodes),
            Kind::Name if self.look_up(self.peek().text).is_none() && !self.is(1, "(") => Err(self
                .misspelt(
                    self.peek(),
                    &["repeat", "tree", "graph"],
                    msg!("format.want_range", name = self.peek().text),
                )),
            Kind::Quoted => self.words(nodes),
            Kind::Number if ends_item(self) => self.words(nodes),
            _ => self.chain(nodes),
        }
    }

    /// `"ADD"`, or `"YES" or "NO"`.
    fn words(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let start = self.next;
        let mut options = Vec::new();
        while options.is_empty() || self.eat("or") {
            let word = self.advance();
            if !matches!(word.kind, Kind::Quoted | Kind::Number)
                || text::is_blank(word.text.as_bytes())
            {
                return Err(self.error(word.span, msg!("format.want_word")));
            }
            options.push(
                word.text
                    .split_ascii_whitespace()
                    .map(|word| Node::Word(word.to_owned()))
                    .collect(),
            );
        }
        nodes.extend(self.choice(options, self.since(start)));
        Ok(())
    }

    pub(super) fn number(&mut self, name: &str, span: Span, low: Expr, high: Expr) -> Parsed<Slot> {
        if low
            .constant()
            .zip(high.constant())
            .is_some_and(|(low, high)| low > high)
        {
            return Err(self.error(span, msg!("format.empty_range")));
        }
        let decimals = self.decimals(&low).max(self.decimals(&high));
        if [&low, &high]
            .into_iter()
            .filter_map(Expr::constant)
            .any(|bound| i64::try_from(bound / expr::unit(decimals)).is_err())
        {
            return Err(self.error(span, msg!("format.bad_number")));
        }
        Ok(self.add(Number {
            name: name.to_owned(),
            span,
            low,
            high,
            decimals,
            ..Number::default()
        }))
    }

    fn decimals(&self, bound: &Expr) -> u32 {
        let of_leaf = |leaf: &Expr| match *leaf {
            Expr::Constant(_, decimals) => decimals,
            Expr::Value(slot) => self.numbers[slot].decimals,
            _ => 0,
        };
        bound.leaves().into_iter().map(of_leaf).max().unwrap_or(0)
    }

    /// `1 <= n, m <= 100` or `1 <= l < r <= n`: the new names in the middle are read in the order written.
    fn chain(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let start = self.next;
        let floor = self.expression()?;
        // Each group of names, and whether the comparison before it is strict.
        let mut groups: Vec<(Vec<&'a str>, bool)> = Vec::new();
        let (ceiling, last_strict) = loop {
            let strict = self.eat("<");
            if !strict && !self.eat("<=") {
                return Err(self.unexpected(msg!("format.want_comparison")));
            }
            let goes_on = |parser: &Self| ["<", "<=", ","].iter().any(|next| parser.is(1, next));
            let is_new = |parser: &Self| {
                parser.peek().kind == Kind::Name
                    && parser.look_up(parser.peek().text).is_none()
                    && goes_on(parser)
            };
            let mut names = Vec::new();
            while is_new(self) && (names.is_empty() || self.tokens[self.next - 1].text == ",") {
                names.push(self.advance().text);
                self.eat(",");
            }
            if names.is_empty() && groups.is_empty() {
                return Err(self.unexpected(msg!("format.want_new_name")));
            } else if names.is_empty() {
                break (self.expression()?, strict);
            }
            groups.push((names, strict));
        };
        let decimals = self.decimals(&floor).max(self.decimals(&ceiling));
        let steps = |count: usize| Expr::Constant(count as i128 * expr::unit(decimals), decimals);
        let (span, mut floor) = (self.since(start), floor);
        let mut slots = Vec::new();
        for (at, (names, strict)) in groups.iter().enumerate() {
            let later = &groups[at + 1..];
            let low = floor.clone().with(Op::Add, steps(usize::from(*strict)));
            let high = ceiling.clone().with(
                Op::Subtract,
                steps(
                    later.iter().filter(|(_, strict)| *strict).count() + usize::from(last_strict),
                ),
            );
            for (place_in_group, name) in names.iter().enumerate().take(32) {
                let slot = self.number(name, span.clone(), low.clone(), high.clone())?;
                self.numbers[slot].followers = later.len().min(8) as u32;
                self.names.push((name, Named::Number(slot)));
                floor = if place_in_group == 0 {
                    Expr::Value(slot)
                } else {
                    floor.with(Op::Max, Expr::Value(slot))
                };
                slots.push(slot);
            }
        }
        if slots.len() < groups.iter().map(|(names, _)| names.len()).sum() {
            return Err(self.error(span, msg!("format.too_many_terms", limit = 32)));
        }
        let rules = self.next;
        for slot in slots {
            self.next = rules;
            self.rules(slot)?;
            nodes.push(Node::Number(slot));
        }
        Ok(())
    }

    /// `name: ...`, with up to two lengths in brackets after the name.
    fn named(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let start = self.next;
        let name = self.advance().text;
        let colon = (0..)
            .find(|&steps| self.is(steps, ":") || self.ahead(steps).kind == Kind::End)
            .unwrap_or_default();
        let is_string =
            self.ahead(colon + 1).kind == Kind::Quoted || self.is(colon + 1, "brackets");
        let is_grid = (0..colon).filter(|&steps| self.is(steps, "[")).count() > 1;
        let mut lengths = Vec::new();
        while lengths.len() < 2 && self.eat("[") {
            let across = if is_string {
                Unit::LettersOfNextToken
            } else {
                Unit::TokensOnLine
            };
            lengths.push(self.length(
                name,
                if is_grid && lengths.is_empty() {
                    Unit::LinesLeft
                } else {
                    across
                },
                nodes,
            )?);
            self.expect("]")?;
        }
        self.expect(":")?;
        let (width, rows) = (lengths.pop(), lengths.pop());
        let named = match width {
            None if is_string && self.is(1, "or") => return self.words(nodes),
            _ if is_string => {
                let letters = self.letters(name, start, rows, width.unwrap_or(1.into()))?;
                let named = Named::String(letters.slot);
                nodes.push(Node::Letters(letters));
                named
            }
            None => {
                let slot = self.range(name, start)?;
                nodes.push(Node::Number(slot));
                Named::Number(slot)
            }
            Some(width) => {
                let times = rows
                    .clone()
                    .map_or(width.clone(), |rows| rows.with(Op::Multiply, width.clone()));
                let (slot, owns) =
                    self.inside_repetition(|parser| parser.element(name, start, &times))?;
                let (span, body) = (self.since(start), vec![Node::Number(slot)]);
                nodes.push(Node::Repeat(Repeat {
                    span,
                    times,
                    body,
                    owns,
                    width: rows.map(|_| width),
                    ..Repeat::default()
                }));
                Named::Array
            }
        };
        self.names.push((name, named));
        Ok(())
    }

    fn element(&mut self, name: &str, start: usize, len: &Expr) -> Parsed<Slot> {
        let permutation = self.eat("permutation");
        if !permutation && !self.eat("parents") {
            return self.range(name, start);
        }
        let base = self.base()?;
        let high = if permutation { len.clone() } else { Expr::Turn }.with(Op::Add, base - 1);
        let slot = self.add(Number {
            name: name.to_owned(),
            span: self.since(start),
            low: base.into(),
            high,
            distinct: permutation,
            ..Number::default()
        });
        self.rules(slot).map(|()| slot)
    }

    /// `from 0`, or 1.
    pub(super) fn base(&mut self) -> Parsed<i64> {
        match self.eat("from") {
            true if self.eat("0") => Ok(0),
            true => self.expect("1").map(|()| 1),
            false => Ok(1),
        }
    }

    fn range(&mut self, name: &str, start: usize) -> Parsed<Slot> {
        let low = self.expression()?;
        self.expect("..")?;
        let high = self.expression()?;
        let slot = self.number(name, self.since(start), low, high)?;
        self.rules(slot).map(|()| slot)
    }

    fn rules(&mut self, slot: Slot) -> Parsed<()> {
        while self.peek().kind == Kind::Name {
            let word = self.advance();
            match word.text {
                "even" | "odd" => self.numbers[slot].parity = Some((word.text == "odd").into()),
                rule if self.owners.is_empty() && RULES.contains(&rule) => {
                    return Err(self.error(word.span, msg!("format.rule_needs_many", rule)));
                }
                "sorted" => self.numbers[slot].order = Some(Order::Ascending),
                "descending" => self.numbers[slot].order = Some(Order::Descending),
                "distinct" => self.numbers[slot].distinct = true,
                "sum" => {
                    self.eat("<=");
                    self.numbers[slot].sum = Some(self.expression()?);
                }
                _ if self.is(0, ":") || self.is(0, "[") => {
                    return Err(self.error(word.span, msg!("format.want_separator")));
                }
                _ => {
                    return Err(self.misspelt(
                        &word,
                        &RULES,
                        msg!("format.want_one_of", words = RULES.join(", ")),
                    ));
                }
            }
        }
        Ok(())
    }

    /// `"a-z"`, `".#" one "S"`, or `brackets "()[]"`.
    fn letters(
        &mut self,
        name: &str,
        start: usize,
        rows: Option<Expr>,
        width: Expr,
    ) -> Parsed<Letters> {
        let brackets = self.eat("brackets");
        let mut alphabet = if brackets && self.peek().kind != Kind::Quoted {
            b"()".to_vec()
        } else {
            self.alphabet(!brackets)?
        };
        let mut singles = Vec::new();
        while !brackets && self.eat("one") {
            singles.extend(self.alphabet(true)?);
        }
        let unique = |letters: &mut Vec<u8>| {
            letters.sort_by_key(|&letter| text::letter_weight(letter));
            letters.dedup();
        };
        let written = alphabet.clone();
        unique(&mut singles);
        unique(&mut alphabet);
        alphabet.retain(|letter| !singles.contains(letter));
        let span = self.since(start);
        if brackets
            && (alphabet.len() != written.len()
                || !written.len().is_multiple_of(2)
                || rows.is_some())
        {
            return Err(self.error(span, msg!("format.bad_brackets")));
        } else if alphabet.is_empty() {
            return Err(self.error(span, msg!("format.bad_alphabet")));
        }
        let alphabet = if brackets {
            written
        } else {
            [alphabet, singles.clone()].concat()
        };
        let slot = self.add(Number {
            name: name.to_owned(),
            span,
            ..Number::default()
        });
        Ok(Letters {
            slot,
            rows,
            width,
            alphabet,
            singles: singles.len(),
            brackets,
        })
    }

    fn alphabet(&mut self, with_ranges: bool) -> Parsed<Vec<u8>> {
        let token = self.advance();
        if token.kind != Kind::Quoted
            || token.text.is_empty()
            || !token.text.bytes().all(|letter| letter.is_ascii_graphic())
        {
            return Err(self.error(token.span, msg!("format.bad_alphabet")));
        }
        let (mut letters, mut rest) = (Vec::new(), token.text.as_bytes());
        while let [first, after @ ..] = rest {
            rest = match after {
                [b'-', last, after @ ..]
                    if with_ranges
                        && first.is_ascii_alphanumeric()
                        && last.is_ascii_alphanumeric()
                        && first < last =>
                {
                    letters.extend(*first..=*last);
                    after
                }
                _ => {
                    letters.push(*first);
                    after
                }
            };
        }
        Ok(letters)
    }
}
