//! Parses a format into a syntax tree. This file has the cursor; the others have the grammar.
//!
//! The parser knows which names are in scope, because `1 <= a, b <= n` can only be read by knowing
//! that `a` and `b` are new and `n` is not.

mod call;
mod chain;
mod condition;
mod expression;
mod field;
mod item;
mod statement;

use super::lex::{self, Kind, Token};
use super::syntax::{Block, COLUMN, ENDS, Span, SyntaxError, TURN};
use crate::model::{Message, msg};
use crate::text;

/// Of braces and of brackets.
const MAX_DEPTH: usize = 16;

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Block> {
    let mut parser = Parser {
        tokens: lex::tokens(text),
        next: 0,
        names: Vec::new(),
        depth: 0,
        is_repeated: false,
        is_in_edge: false,
        is_in_condition: false,
    };
    let block = parser.block()?;
    if parser.peek().kind != Kind::End {
        return Err(parser.unexpected(msg!("format.want_item")));
    }
    Ok(block)
}

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Named {
    Number,
    /// With so many indices.
    String(usize),
    Array(usize),
    /// An array of words.
    Words,
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// Those in scope, the latest last.
    names: Vec<(&'a str, Named)>,
    depth: usize,
    /// Whether the cursor is inside an array, a `repeat` or a list of edges.
    is_repeated: bool,
    /// Whether it is on the line of an edge.
    is_in_edge: bool,
    is_in_condition: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, steps: usize) -> &Token<'a> {
        &self.tokens[(self.next + steps).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.next += 1;
        token
    }

    /// Whether the token so many steps ahead is one of these symbols or keywords.
    fn sees(&self, steps: usize, texts: &[&str]) -> bool {
        let token = self.ahead(steps);
        token.kind != Kind::Quoted && texts.contains(&token.text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(0, &[text]);
        if found {
            self.next += 1;
        }
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if !self.eat(symbol) {
            return Err(self.unexpected(msg!("format.want_symbol", symbol)));
        }
        Ok(())
    }

    fn unexpected(&self, wanted: Message) -> SyntaxError {
        SyntaxError::new(&self.peek().span, wanted)
    }

    /// From the token at `start` to the last one taken.
    fn since(&self, start: usize) -> Span {
        let last = self
            .next
            .min(self.tokens.len())
            .saturating_sub(1)
            .max(start);
        let from = self.tokens[start].span.start;
        from..self.tokens[last].span.end.max(from)
    }

    fn look_up(&self, name: &str) -> Option<Named> {
        let (_, named) = self.names.iter().rfind(|(known, _)| *known == name)?;
        Some(*named)
    }

    /// Whether a condition can use the name with no declaration.
    fn is_implied(&self, name: &str) -> bool {
        name == TURN || name == COLUMN || (self.is_in_edge && ENDS.contains(&name))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.unexpected(msg!("format.too_deep", limit = MAX_DEPTH)));
        }
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    /// Parses the body of a repetition, whose names end with it.
    fn repeated<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer_names = self.names.len();
        let was_repeated = std::mem::replace(&mut self.is_repeated, true);
        let parsed = self.nested(parse)?;
        self.is_repeated = was_repeated;
        self.names.truncate(outer_names);
        Ok(parsed)
    }

    /// Says whether `from 0` comes next, and skips it or `from 1`.
    fn counts_from_zero(&mut self) -> Parsed<bool> {
        if !self.eat("from") {
            return Ok(false);
        }
        let from_zero = self.eat("0");
        if !from_zero {
            self.expect("1")?;
        }
        Ok(from_zero)
    }
}

/// Suggests one of the `known` words if the token is near it.
fn misspelt(token: &Token, known: &[&str], otherwise: Message) -> SyntaxError {
    let problem = match text::nearest(token.text, known.iter().copied()) {
        Some(meant) => msg!("format.misspelt", word = token.text, meant),
        None => otherwise,
    };
    SyntaxError::new(&token.span, problem)
}

fn not_one_of(token: &Token, words: &[&str]) -> SyntaxError {
    misspelt(
        token,
        words,
        msg!(
            "format.want_one_of",
            words = crate::model::Message::list_of(words)
        ),
    )
}
