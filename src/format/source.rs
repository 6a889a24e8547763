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
    /// Where the format's current line is, unless the input has stray empty lines before it.
    expected_line: usize,
    in_word: InWord,
    pub checks_ranges: bool,
    pub tape: Vec<Draw>,
}

/// How far a word of several parts has been read.
#[derive(Clone, Copy)]
enum InWord {
    No,
    AtStart,
    /// So many bytes into the last token taken.
    After(usize),
}

/// How far [`Tokens`] have been read.
#[derive(Clone, Copy)]
pub struct Position {
    pub next: usize,
    mid_line: bool,
    expected_line: usize,
    in_word: InWord,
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
            expected_line: 1,
            in_word: InWord::No,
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
            expected_line: self.expected_line,
            in_word: self.in_word,
            recorded: self.tape.len(),
        }
    }

    pub fn go_back_to(&mut self, position: Position) {
        self.next = position.next;
        self.mid_line = position.mid_line;
        self.expected_line = position.expected_line;
        self.in_word = position.in_word;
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

    fn is_at_empty_line(&self) -> bool {
        let next = self.tokens.get(self.next);
        !self.mid_line && next.is_none_or(|&(line, _)| line > self.expected_line)
    }

    /// Whether the input has ended, or its next line is the `closer`.
    pub fn is_at_end(&self, closer: Option<&str>) -> bool {
        let is_next = |closer: &str| self.on_line().eq(text::tokens(closer.as_bytes()));
        self.next == self.tokens.len() || closer.is_some_and(is_next)
    }

    /// Up to the `closer` or the end of the input, without the empty ones.
    pub fn lines_before(&self, closer: Option<&str>) -> usize {
        let is_closer = |line: &[(usize, &[u8])]| {
            let tokens = line.iter().map(|&(_, token)| token);
            closer.is_some_and(|closer| tokens.eq(text::tokens(closer.as_bytes())))
        };
        let lines = self.tokens[self.next..].chunk_by(|a, b| a.0 == b.0);
        lines.take_while(|line| !is_closer(line)).count()
    }

    fn take(&mut self, name: &str) -> Result<&'a [u8], Stop> {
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

    /// The next token. Inside a word, as much of its rest as `length` says.
    pub fn take_part(
        &mut self,
        name: &str,
        length: impl FnOnce(&[u8]) -> usize,
    ) -> Result<&'a [u8], Stop> {
        let (token, start) = match self.in_word {
            InWord::No => return self.take(name),
            InWord::AtStart => (self.take(name)?, 0),
            InWord::After(start) => (self.tokens[self.next - 1].1, start),
        };
        let rest = &token[start..];
        if rest.is_empty() {
            return Err(self.invalid(msg!("input.short_word", token = excerpt(token), name)));
        }
        // A part that finds nothing of its kind takes the rest, to complain of that.
        let length = match length(rest) {
            0 => rest.len(),
            length => length.min(rest.len()),
        };
        self.in_word = InWord::After(start + length);
        Ok(&rest[..length])
    }

    pub fn start_word(&mut self) {
        self.in_word = InWord::AtStart;
    }

    pub fn end_word(&mut self) -> Result<(), Stop> {
        if let InWord::After(end) = std::mem::replace(&mut self.in_word, InWord::No) {
            let token = self.tokens[self.next - 1].1;
            if end < token.len() {
                let (token, rest) = (excerpt(token), excerpt(&token[end..]));
                return Err(self.invalid(msg!("input.long_word", token, rest)));
            }
        }
        Ok(())
    }

    pub fn end_line(&mut self) -> Result<(), Stop> {
        if self.mid_line {
            if let Some(token) = self.on_line().next() {
                return Err(self.invalid(msg!("input.long_line", token = excerpt(token))));
            }
            self.expected_line = self.line() + 1;
        } else if self.is_at_empty_line() {
            self.expected_line += 1;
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

    /// An empty line is skipped, unless what is counted `may_be_empty`.
    pub fn count(&self, unit: Unit, may_be_empty: bool) -> usize {
        let next = || self.on_line().next().unwrap_or_default();
        match (unit, self.in_word) {
            (Unit::LinesLeft, _) => self.lines_before(None),
            (Unit::Letters(set), InWord::AtStart) => set.run_at_start_of(next()),
            (Unit::Letters(set), InWord::After(start)) => {
                set.run_at_start_of(&self.tokens[self.next - 1].1[start..])
            }
            _ if may_be_empty && self.is_at_empty_line() => 0,
            (Unit::Letters(_), InWord::No) => next().len(),
            (Unit::TokensOnLine, _) => self.on_line().count(),
        }
    }
}

/// As much of a token as a message quotes.
pub fn excerpt(token: &[u8]) -> String {
    String::from_utf8_lossy(&token[..token.len().min(40)]).into_owned()
}
