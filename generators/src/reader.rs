use std::ops::RangeInclusive;

use crate::Phrase;

/// Where and why an input is invalid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub flaw: Flaw,
}

/// What can be wrong with an input. The first field of a variant names the value that was being
/// read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Flaw {
    /// The input stops before this value.
    Missing(String),
    /// This token stands where a number belongs.
    NotANumber(String, String),
    /// This token is outside these bounds.
    OutOfRange(String, String, RangeInclusive<i64>),
    /// This token follows the last value.
    Extra(String),
    /// A rule of the statement is broken.
    Broken(Phrase),
}

/// Reads tokens separated by any ASCII white space, and keeps count of lines for error messages.
#[derive(Debug, Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Reader<'a> {
    /// A reader at the start of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    /// The next token, if there is one.
    #[inline]
    pub fn token(&mut self) -> Option<&'a [u8]> {
        let start = self
            .rest
            .iter()
            .position(|byte| !byte.is_ascii_whitespace())?;
        let (blanks, rest) = self.rest.split_at(start);
        self.line += blanks.iter().filter(|&&byte| byte == b'\n').count();
        let (token, rest) = rest.split_at(
            rest.iter()
                .position(u8::is_ascii_whitespace)
                .unwrap_or(rest.len()),
        );
        self.rest = rest;
        Some(token)
    }

    /// The next integer, which must lie in `range`.
    #[inline]
    pub fn int(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<i64, InputError> {
        let token = self
            .token()
            .ok_or_else(|| self.error(Flaw::Missing(name.into())))?;
        match integer(token) {
            Some(value) if range.contains(&value) => Ok(value),
            Some(_) => Err(self.error(Flaw::OutOfRange(name.into(), excerpt(token), range))),
            None => Err(self.error(Flaw::NotANumber(name.into(), excerpt(token)))),
        }
    }

    /// Fails with `rule` unless it `holds`.
    #[inline]
    pub fn require(&self, holds: bool, rule: Phrase) -> Result<(), InputError> {
        if holds {
            Ok(())
        } else {
            Err(self.error(Flaw::Broken(rule)))
        }
    }

    /// Fails if a token is left.
    pub fn finish(&mut self) -> Result<(), InputError> {
        self.token()
            .map_or(Ok(()), |token| Err(self.error(Flaw::Extra(excerpt(token)))))
    }

    fn error(&self, flaw: Flaw) -> InputError {
        InputError {
            line: self.line,
            flaw,
        }
    }
}

/// Saturates, so that a huge number is reported as out of range.
#[inline]
fn integer(token: &[u8]) -> Option<i64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let mut value: i64 = 0;
    for &byte in digits {
        if !byte.is_ascii_digit() {
            return None;
        }
        value = value
            .saturating_mul(10)
            .saturating_add(i64::from(byte - b'0'));
    }
    (!digits.is_empty()).then_some(if digits.len() < token.len() {
        -value
    } else {
        value
    })
}

fn excerpt(token: &[u8]) -> String {
    String::from_utf8_lossy(&token[..token.len().min(40)]).into_owned()
}
