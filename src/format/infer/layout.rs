//! The shape of an input with no regard to its values: lines, and the numbers that count them.

use std::collections::BTreeMap;

use crate::text;

pub type Line<'a> = Vec<&'a [u8]>;

/// A position in a sample, with the single values read so far that are in scope there.
#[derive(Debug, Clone)]
pub struct Cursor<'a> {
    pub lines: &'a [Line<'a>],
    /// A token that is no integer stands for its length.
    pub values: Vec<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    /// `times * values[of] + plus`
    Stated {
        of: usize,
        times: i64,
        plus: i64,
    },
    Fixed(usize),
    /// As many as there are.
    Unstated,
}

#[derive(Debug, Clone)]
pub enum Step {
    /// Some single values, then perhaps an array.
    Row {
        fields: usize,
        array: Option<Length>,
    },
    /// The first token says how many follow.
    Kinds(BTreeMap<Vec<u8>, usize>),
    Repeat(Length, Vec<Step>),
}

impl Length {
    /// Its value, where `left` things remain to be counted.
    pub fn given(self, values: &[i64], left: usize) -> Option<usize> {
        match self {
            Self::Stated { of, times, plus } => {
                let len = values.get(of)?.checked_mul(times)?.checked_add(plus)?;
                len.try_into().ok()
            }
            Self::Fixed(len) => Some(len),
            Self::Unstated => Some(left),
        }
    }
}

impl Step {
    /// The value in scope that gives its length.
    pub fn counted_by(&self) -> Option<usize> {
        match *self {
            Self::Row {
                array: Some(Length::Stated { of, .. }),
                ..
            }
            | Self::Repeat(Length::Stated { of, .. }, _) => Some(of),
            _ => None,
        }
    }
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self {
            lines,
            values: Vec::new(),
        }
    }

    /// Moves past `step`, if it fits here.
    pub fn skim(&mut self, step: &Step) -> Option<()> {
        let fits = match step {
            Step::Repeat(length, body) => return self.turns(*length, body, |_| {}),
            // An empty array leaves no line, or a blank one.
            Step::Row {
                fields: 0,
                array: Some(length),
            } if length.given(&self.values, 1) == Some(0) => return Some(()),
            Step::Row { fields, array } => {
                let (head, rest) = self.lines.first()?.split_at_checked(*fields)?;
                let value = |token: &&[u8]| text::integer(token).unwrap_or(token.len() as i64);
                self.values.extend(head.iter().map(value));
                match array {
                    Some(length) => length.given(&self.values, rest.len()) == Some(rest.len()),
                    None => rest.is_empty(),
                }
            }
            Step::Kinds(kinds) => {
                let (kind, rest) = self.lines.first()?.split_first()?;
                kinds.get(*kind) == Some(&rest.len())
            }
        };
        if !fits {
            return None;
        }
        self.lines = &self.lines[1..];
        Some(())
    }

    /// Moves past a repetition, showing `visit` the start of each turn.
    pub fn turns(
        &mut self,
        length: Length,
        body: &[Step],
        mut visit: impl FnMut(&Self),
    ) -> Option<()> {
        let outer = self.values.len();
        let turns = length.given(&self.values, self.lines.len())?;
        if turns > self.lines.len() {
            return None;
        }
        for _ in 0..turns {
            visit(self);
            for step in body {
                self.skim(step)?;
            }
            self.values.truncate(outer);
        }
        Some(())
    }
}
