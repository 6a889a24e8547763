//! Where a walk over a format gets its values: from draws, or from the tokens of an input.

use duipai_generators::{Draw, Draws};

use super::sampler::Sampler;
use super::syntax::Unit;
use super::walk::Stop;
use crate::model::{Message, msg};
use crate::text;

pub enum Source<'a> {
    /// With sampler when they are fresh.
    Draws(&'a mut Draws, Option<Sampler>),
    Text(Tokens<'a>),
}

pub struct Tokens<'a> {
    /// Each with its line.
    tokens: Vec<(usize, &'a [u8])>,
    pub next: usize,
    /// Whether a token has been taken since the last line end.
    pub mid_line: bool,
    pub checks_ranges: bool,
    pub tape: Vec<Draw>,
}

impl<'a> Tokens<'a> {
    pub fn new(input: &'a [u8], checks_ranges: bool) -> Self {
        let lines = input.split(|&byte| byte == b'\n').zip(1..);
        let tokens = lines
            .flat_map(|(line, number)| text::tokens(line).map(move |token| (number, token)))
            .collect();
        Self {
            tokens,
            next: 0,
            mid_line: false,
            checks_ranges,
            tape: Vec::new(),
        }
    }

    fn line(&self) -> usize {
        self.next
            .checked_sub(1)
            .map_or(1, |last| self.tokens[last].0)
    }

    pub fn invalid(&self, flaw: Message) -> Stop {
        Stop::Invalid {
            line: self.line(),
            flaw,
        }
    }

    /// The tokens that the format's current line can still take.
    fn on_line(&self) -> impl Iterator<Item = &'a [u8]> {
        let rest = &self.tokens[self.next..];
        let line = if self.mid_line {
            self.line()
        } else {
            rest.first().map_or(0, |&(line, _)| line)
        };
        rest.iter()
            .take_while(move |&&(number, _)| number == line)
            .map(|&(_, token)| token)
    }

    pub fn take(&mut self, name: &str) -> Result<&'a [u8], Stop> {
        let Some(token) = self.on_line().next() else {
            let at_end = self.next == self.tokens.len();
            return Err(self.invalid(if at_end {
                msg!("input.missing", name)
            } else {
                msg!("input.short_line", name)
            }));
        };
        (self.next, self.mid_line) = (self.next + 1, true);
        Ok(token)
    }

    pub fn end_line(&mut self) -> Result<(), Stop> {
        if let Some(token) = self.on_line().next().filter(|_| self.mid_line) {
            return Err(self.invalid(msg!("input.long_line", token = excerpt(token))));
        }
        self.mid_line = false;
        Ok(())
    }

    pub fn end_input(&self) -> Result<(), Stop> {
        let extra = |&(line, token): &(usize, &[u8])| {
            Err(Stop::Invalid {
                line,
                flaw: msg!("input.extra", token = excerpt(token)),
            })
        };
        self.tokens.get(self.next).map_or(Ok(()), extra)
    }

    pub fn count(&self, unit: Unit) -> usize {
        match unit {
            Unit::LettersOfNextToken => self.on_line().next().map_or(0, <[u8]>::len),
            Unit::TokensOnLine => self.on_line().count(),
            Unit::LinesLeft => self.tokens[self.next..].chunk_by(|a, b| a.0 == b.0).count(),
        }
    }
}

pub fn excerpt(token: &[u8]) -> String {
    String::from_utf8_lossy(&token[..token.len().min(40)]).into_owned()
}
