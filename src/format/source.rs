//! Where a walk over a format gets its values: from draws, from the tokens of an input, or from
//! an odometer that tries them all.

use duipai_generators::{Draw, Draws};

use super::odometer::Odometer;
use super::sampler::Sampler;
use super::schema::Unit;
use super::walk::Stop;
use crate::model::{Message, msg};
use crate::text;

pub enum Source<'a, 'input> {
    /// With a sampler when they are fresh.
    Draws(&'a mut Draws, Option<&'a mut dyn Sampler>),
    Text(&'a mut Tokens<'input>),
    Every(&'a mut Odometer),
}

pub struct Tokens<'a> {
    /// Each with its line.
    tokens: Vec<(usize, &'a [u8])>,
    next: usize,
    /// Whether a token has been taken since the last line end.
    mid_line: bool,
    pub checks_ranges: bool,
    pub tape: Vec<Draw>,
}

/// How far [`Tokens`] have been read.
#[derive(Clone, Copy)]
pub struct Position {
    pub next: usize,
    mid_line: bool,
    recorded: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let mut tokens = Vec::new();
        for (line, number) in input.split(|&byte| byte == b'\n').zip(1..) {
            tokens.extend(text::tokens(line).map(|token| (number, token)));
        }
        Self {
            tokens,
            next: 0,
            mid_line: false,
            checks_ranges: true,
            tape: Vec::new(),
        }
    }

    pub fn ignoring_ranges(self) -> Self {
        Self {
            checks_ranges: false,
            ..self
        }
    }

    pub fn position(&self) -> Position {
        Position {
            next: self.next,
            mid_line: self.mid_line,
            recorded: self.tape.len(),
        }
    }

    pub fn go_back_to(&mut self, position: Position) {
        self.next = position.next;
        self.mid_line = position.mid_line;
        self.tape.truncate(position.recorded);
    }

    /// The line of the last token taken.
    fn line(&self) -> usize {
        self.next
            .checked_sub(1)
            .map_or(1, |last| self.tokens[last].0)
    }

    pub fn invalid(&self, violation: Message) -> Stop {
        Stop::Invalid {
            line: self.line(),
            violation,
        }
    }

    /// The tokens that the format's current line can still take.
    fn on_line(&self) -> impl Iterator<Item = &'a [u8]> {
        let rest = &self.tokens[self.next..];
        let line = match rest.first() {
            Some(&(line, _)) if !self.mid_line => line,
            _ => self.line(),
        };
        rest.iter()
            .take_while(move |&&(number, _)| number == line)
            .map(|&(_, token)| token)
    }

    pub fn take(&mut self, name: &str) -> Result<&'a [u8], Stop> {
        if self.next == self.tokens.len() {
            return Err(self.invalid(msg!("input.missing", name)));
        }
        let Some(token) = self.on_line().next() else {
            return Err(self.invalid(msg!("input.short_line", name)));
        };
        self.next += 1;
        self.mid_line = true;
        Ok(token)
    }

    pub fn end_line(&mut self) -> Result<(), Stop> {
        if self.mid_line
            && let Some(token) = self.on_line().next()
        {
            return Err(self.invalid(msg!("input.long_line", token = excerpt(token))));
        }
        self.mid_line = false;
        Ok(())
    }

    pub fn end_input(&self) -> Result<(), Stop> {
        match self.tokens.get(self.next) {
            Some(&(line, token)) => Err(Stop::Invalid {
                line,
                violation: msg!("input.extra", token = excerpt(token)),
            }),
            None => Ok(()),
        }
    }

    pub fn count(&self, unit: Unit) -> usize {
        match unit {
            Unit::LettersOfNextToken => self.on_line().next().map_or(0, <[u8]>::len),
            Unit::TokensOnLine => self.on_line().count(),
            Unit::LinesLeft => self.tokens[self.next..].chunk_by(|a, b| a.0 == b.0).count(),
        }
    }
}

/// As much of a token as a message quotes.
pub fn excerpt(token: &[u8]) -> String {
    String::from_utf8_lossy(&token[..token.len().min(40)]).into_owned()
}
