//! The shape of an input with no regard to its values: lines, and the numbers that count them.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::text;

/// Of a long run of lines of one kind, the search looks at so many at each end and as many between.
/// The format that comes of it is checked on all.
const SPOT_CHECKS: usize = 500;

pub type Line<'a> = &'a [&'a [u8]];

/// A position in a sample, with the single values read so far that are in scope there.
#[derive(Debug, Clone)]
pub struct Cursor<'a> {
    pub lines: &'a [Line<'a>],
    /// A token that is no integer stands for its length. The turns of a repetition share these.
    pub values: Rc<Vec<i64>>,
    /// How many lines it has looked at.
    pub work: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    /// `times * values[of] + plus`
    Stated {
        of: usize,
        times: i64,
        plus: i64,
    },
    /// `2^values[of]`
    Power {
        of: usize,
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

pub fn value_of(token: &[u8]) -> i64 {
    text::integer(token).unwrap_or(token.len() as i64)
}

impl Length {
    /// Its value, where `left` things remain to be counted.
    pub fn given(self, values: &[i64], left: usize) -> Option<usize> {
        match self {
            Self::Stated { of, times, plus } => {
                let len = values.get(of)?.checked_mul(times)?.checked_add(plus)?;
                len.try_into().ok()
            }
            Self::Power { of } => 2_usize.checked_pow((*values.get(of)?).try_into().ok()?),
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
            values: Rc::default(),
            work: 0,
        }
    }

    /// Moves past `step`, if it fits here.
    pub fn skim(&mut self, step: &Step) -> Option<()> {
        let fits = match step {
            Step::Repeat(length, body) => return self.skim_turns(*length, body),
            // An empty array leaves no line, or a blank one.
            Step::Row {
                fields: 0,
                array: Some(length),
            } if length.given(&self.values, 1) == Some(0) => return Some(()),
            Step::Row { fields, array } => {
                let (head, rest) = self.lines.first()?.split_at_checked(*fields)?;
                Rc::make_mut(&mut self.values).extend(head.iter().map(|token| value_of(token)));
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
        self.work += 1;
        Some(())
    }

    fn skim_turns(&mut self, length: Length, body: &[Step]) -> Option<()> {
        let turns = length.given(&self.values, self.lines.len())?;
        if turns <= 3 * SPOT_CHECKS || !matches!(body, [Step::Row { .. } | Step::Kinds(_)]) {
            return self.turns(length, body, |_| {});
        }
        let (run, rest) = self.lines.split_at_checked(turns)?;
        let between = (0..turns).step_by(turns / SPOT_CHECKS);
        let mut line = self.clone();
        for at in (0..SPOT_CHECKS)
            .chain(turns - SPOT_CHECKS..turns)
            .chain(between)
        {
            line.lines = &run[at..=at];
            self.work += 1;
            line.turns(Length::Fixed(1), body, |_| {})?;
            if !line.lines.is_empty() {
                // It is an empty array, which takes no line.
                return self.turns(length, body, |_| {});
            }
        }
        self.lines = rest;
        Some(())
    }

    /// Moves past a repetition, showing `visit` the start of each turn.
    pub fn turns(
        &mut self,
        length: Length,
        body: &[Step],
        mut visit: impl FnMut(Self),
    ) -> Option<()> {
        let outer = Rc::clone(&self.values);
        let turns = length.given(&self.values, self.lines.len())?;
        if turns > self.lines.len() {
            return None;
        }
        for _ in 0..turns {
            visit(Self {
                lines: self.lines,
                values: Rc::clone(&outer),
                work: 0,
            });
            for step in body {
                self.skim(step)?;
            }
            Rc::make_mut(&mut self.values).truncate(outer.len());
        }
        Some(())
    }
}
