//! Parses a format. This file has the cursor and the layout of lines; `item` has what stands on a line.

mod edges;
mod expression;
mod item;
mod unstated;

use super::Format;
use super::expr::{Expr, ONE, Op};
use super::lex::{self, Kind, Token};
use super::syntax::{Node, Number, Repeat, Slot, Span, Unit, Use};
use crate::model::{Message, msg};
use crate::text;

const MAX_LEN: usize = 64 << 10;
/// Of braces and of brackets.
const MAX_DEPTH: usize = 16;

type Parsed<T> = Result<T, Message>;

pub fn parse(text: &str) -> Parsed<Format> {
    if text.len() > MAX_LEN {
        return Err(msg!("format.too_long", limit = text::size(MAX_LEN as u64)));
    }
    let mut parser = Parser {
        text,
        tokens: lex::tokens(text),
        next: 0,
        numbers: Vec::new(),
        names: Vec::new(),
        owners: Vec::new(),
        depth: 0,
    };
    let nodes = parser.alternatives()?;
    if parser.peek().kind != Kind::End {
        return Err(parser.unexpected(msg!("format.want_item")));
    }
    if let Some(slot) = unstated::uncountable(&nodes, true) {
        return Err(parser.error(
            parser.numbers[slot].span.clone(),
            msg!("format.unstated_last"),
        ));
    }
    Ok(Format {
        text: text.to_owned(),
        nodes,
        numbers: parser.numbers,
    })
}

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Named {
    Number(Slot),
    String(Slot),
    Array,
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    numbers: Vec<Number>,
    /// Those in scope, the latest last.
    names: Vec<(&'a str, Named)>,
    /// For each open repetition, the slots declared directly in it.
    owners: Vec<Vec<Slot>>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, steps: usize) -> &Token<'a> {
        &self.tokens[(self.next + steps).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        self.next += 1;
        self.tokens[self.next.min(self.tokens.len()) - 1].clone()
    }

    fn is(&self, steps: usize, text: &str) -> bool {
        self.ahead(steps).text == text && self.ahead(steps).kind != Kind::Quoted
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is(0, text);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(msg!("format.want_symbol", symbol)))
        }
    }

    fn error(&self, span: Span, problem: Message) -> Message {
        lex::point_at(self.text, span, problem)
    }

    fn unexpected(&self, wanted: Message) -> Message {
        self.error(self.peek().span.clone(), wanted)
    }

    /// From the token at `start` to the last one taken.
    fn since(&self, start: usize) -> Span {
        let last = self
            .next
            .min(self.tokens.len())
            .saturating_sub(1)
            .max(start);
        self.tokens[start].span.start
            ..self.tokens[last]
                .span
                .end
                .max(self.tokens[start].span.start)
    }

    fn misspelt(&self, token: &Token, known: &[&str], otherwise: Message) -> Message {
        let problem = text::nearest(token.text, known.iter().copied())
            .map(|meant| msg!("format.misspelt", word = token.text, meant));
        self.error(token.span.clone(), problem.unwrap_or(otherwise))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.unexpected(msg!("format.too_deep", limit = MAX_DEPTH)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn add(&mut self, number: Number) -> Slot {
        self.numbers.push(number);
        let slot = self.numbers.len() - 1;
        if let Some(owned) = self.owners.last_mut() {
            owned.push(slot);
        }
        slot
    }

    /// Parses the body of a repetition, and returns with it the slots that it owns.
    fn inside_repetition<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(T, Vec<Slot>)> {
        let outer_names = self.names.len();
        self.owners.push(Vec::new());
        let parsed = self.nested(parse)?;
        self.names.truncate(outer_names);
        Ok((parsed, self.owners.pop().unwrap_or_default()))
    }

    fn mark_counts(&mut self, length: &Expr) {
        let mut pending = length.slots();
        while let Some(slot) = pending.pop() {
            if self.numbers[slot].used_as == Use::Value {
                self.numbers[slot].used_as = Use::Count;
                // Whatever forces it up has to stay small too.
                pending.extend(self.numbers[slot].low.slots());
            }
        }
    }

    fn choice(&mut self, mut options: Vec<Vec<Node>>, span: Span) -> Vec<Node> {
        if options.len() == 1 {
            return options.remove(0);
        }
        let slot = self.add(Number {
            span,
            high: (options.len() as i64 - 1).into(),
            ..Number::default()
        });
        vec![Node::Choice(slot, options)]
    }

    fn alternatives(&mut self) -> Parsed<Vec<Node>> {
        let (start, outer_names) = (self.next, self.names.len());
        let mut options = vec![self.lines()?];
        while self.eat("|") {
            self.names.truncate(outer_names);
            options.push(self.lines()?);
        }
        Ok(self.choice(options, self.since(start)))
    }

    fn lines(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            while self.eat(";") {}
            if self.is(0, "}") || self.is(0, "|") || self.peek().kind == Kind::End {
                return if nodes.is_empty() {
                    Err(self.unexpected(msg!("format.want_item")))
                } else {
                    Ok(nodes)
                };
            }
            let is_keyword = |parser: &Self, word| {
                parser.is(0, word) && !parser.is(1, ":") && !parser.is(1, "[")
            };
            if is_keyword(self, "repeat") {
                self.repeat(&mut nodes)?;
            } else if is_keyword(self, "tree") || is_keyword(self, "graph") {
                nodes.push(self.edges()?);
            } else {
                self.rest_of_line(&mut nodes)?;
            }
            if !(self.is(0, ";")
                || self.is(0, "}")
                || self.is(0, "|")
                || self.peek().kind == Kind::End)
            {
                return Err(self.unexpected(msg!("format.want_separator")));
            }
        }
    }

    fn rest_of_line(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        self.item(nodes)?;
        while self.eat(",") {
            self.item(nodes)?;
        }
        nodes.push(Node::LineEnd);
        Ok(())
    }

    fn repeat(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let start = self.next;
        self.advance();
        let times = self.length("", Unit::LinesLeft, nodes)?;
        let (span, distinct) = (self.since(start), self.eat("distinct"));
        while self.is(0, ";") && self.is(1, "{") {
            self.advance();
        }
        self.expect("{")?;
        let (body, owns) = self.inside_repetition(Self::alternatives)?;
        self.expect("}")?;
        nodes.push(Node::Repeat(Repeat {
            span,
            times,
            body,
            owns,
            distinct,
            ..Repeat::default()
        }));
        Ok(())
    }

    /// An expression, or a range for a length that the input does not state.
    fn length(&mut self, of: &str, unit: Unit, nodes: &mut Vec<Node>) -> Parsed<Expr> {
        let start = self.next;
        let mut length = self.expression()?;
        if self.eat("..") {
            let high = self.expression()?;
            // Blank lines mean nothing, so an empty string or array could not be told from the next one.
            let least = i64::from(!matches!(unit, Unit::LinesLeft));
            let low = match length.constant() {
                Some(low) if low < i128::from(least) * ONE => {
                    return Err(self.error(self.since(start), msg!("format.unstated_empty")));
                }
                Some(_) => length,
                None => length.with(Op::Max, least),
            };
            let slot = self.number(&format!("len({of})"), self.since(start), low, high)?;
            nodes.push(Node::Unstated(slot, unit));
            length = Expr::Value(slot);
        }
        self.mark_counts(&length);
        Ok(length)
    }
}
