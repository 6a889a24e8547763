//! Searches for a layout of lines and counts that takes up every sample exactly.

use std::collections::BTreeMap;

use crate::text;

/// Limits on the lines of different kinds at one level, tried in turn.
const MOST_STEPS: [usize; 5] = [2, 3, 4, 6, 14];
/// Kinds of query.
const MAX_KINDS: usize = 8;
/// The most single values on a line. A longer line is an array.
const MAX_FIELDS: usize = 8;
/// Lines looked at, over all the layouts tried.
const MAX_WORK: usize = 30_000_000;

pub type Line<'a> = Vec<&'a [u8]>;

/// A span in a sample, with the single values read so far that are in scope there.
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
    pub fn given(self, values: &[i64], left: usize) -> Option<usize> {
        match self {
            Self::Stated { of, times, plus } => values
                .get(of)?
                .checked_mul(times)?
                .checked_add(plus)?
                .try_into()
                .ok(),
            Self::Fixed(len) => Some(len),
            Self::Unstated => Some(left),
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
        match step {
            // An empty array leaves no line, or a blank one.
            Step::Row {
                fields: 0,
                array: Some(length),
            } if length.given(&self.values, 1) == Some(0) => return Some(()),
            Step::Row { fields, array } => {
                let (head, rest) = self.lines.first()?.split_at_checked(*fields)?;
                self.values.extend(
                    head.iter()
                        .map(|token| text::integer(token).unwrap_or(token.len() as i64)),
                );
                (array.map_or(Some(0), |length| length.given(&self.values, rest.len()))?
                    == rest.len())
                .then_some(())?;
            }
            Step::Kinds(kinds) => self
                .lines
                .first()
                .filter(|line| kinds.get(line[0]) == Some(&(line.len() - 1)))
                .map(drop)?,
            Step::Repeat(length, body) => return self.turns(*length, body, |_| {}),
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
        for _ in 0..length
            .given(&self.values, self.lines.len())
            .filter(|&turns| turns <= self.lines.len())?
        {
            visit(self);
            body.iter().try_for_each(|step| self.skim(step))?;
            self.values.truncate(outer);
        }
        Some(())
    }
}

pub fn find(samples: &[Cursor]) -> Option<Vec<Step>> {
    // A line of unstated length fits anything, so it is only tried when all else has failed.
    let found = [false, true].into_iter().find_map(|unstated| {
        let mut search = Search {
            work: 0,
            unstated,
            most_steps: 0,
        };
        // Where the counts never vary, many layouts fit, and the shortest is the likeliest.
        MOST_STEPS.into_iter().find_map(|most_steps| {
            search.most_steps = most_steps;
            search.steps(samples, &mut Vec::new(), None)
        })
    });
    found.filter(|steps| !steps.is_empty())
}

struct Search {
    work: usize,
    unstated: bool,
    most_steps: usize,
}

impl Search {
    /// Extends `steps` until the samples are used up; or, given `tests`, until repeating them does that.
    fn steps(
        &mut self,
        here: &[Cursor],
        steps: &mut Vec<Step>,
        tests: Option<(Length, &[Cursor])>,
    ) -> Option<Vec<Step>> {
        let at_end = |cursors: &[Cursor]| cursors.iter().all(|cursor| cursor.lines.is_empty());
        let done = match tests {
            Some((length, start)) => {
                !steps.is_empty()
                    && self
                        .after(start, &Step::Repeat(length, steps.clone()))
                        .is_some_and(|end| at_end(&end))
            }
            None => at_end(here),
        };
        if done || at_end(here) || steps.len() == self.most_steps || self.work > MAX_WORK {
            return done.then(|| steps.clone());
        }
        let lengths = lengths(here, steps, 0);
        self.work += 30 * lengths.len();
        // With enough arithmetic, numbers that never vary can explain any count of lines.
        let is_telling = |length: &Length| match *length {
            Length::Stated { of, .. }
                if tests.is_some_and(|(tests, _)| {
                    tests
                        == Length::Stated {
                            of,
                            times: 1,
                            plus: 0,
                        }
                }) =>
            {
                false
            }
            Length::Stated { of, times, plus } if times > 1 || plus > 0 => {
                here.iter().any(|it| it.values[of] != here[0].values[of])
            }
            _ => true,
        };
        let mut repeats: Vec<Length> = lengths.iter().copied().filter(is_telling).collect();
        if here
            .iter()
            .all(|cursor| cursor.lines.len() == here[0].lines.len())
            && here[0].lines.len() > 4
            && tests.is_none()
            && self.unstated
        {
            repeats.push(Length::Fixed(here[0].lines.len()));
        }
        for length in repeats {
            if let Some(found) = self.repeat_of_one_line(here, steps, tests, length) {
                return Some(found);
            }
        }
        for &length in lengths.iter().filter(|length| {
            tests.is_none()
                && matches!(
                    length,
                    Length::Stated {
                        times: 1,
                        plus: 0,
                        ..
                    }
                )
        }) {
            let first_tests: Vec<Cursor> = here
                .iter()
                .filter(|cursor| length.given(&cursor.values, 0) > Some(0))
                .cloned()
                .collect();
            let plausible = here.iter().all(|cursor| {
                length
                    .given(&cursor.values, 0)
                    .is_some_and(|count| count <= cursor.lines.len())
            });
            if let Some(body) = plausible
                .then(|| self.steps(&first_tests, &mut Vec::new(), Some((length, here))))
                .flatten()
            {
                return Some([steps.clone(), vec![Step::Repeat(length, body)]].concat());
            }
        }
        let rows = self.rows(here, steps);
        let found = rows
            .into_iter()
            .find_map(|row| self.with(here, steps, tests, row));
        found.or_else(|| {
            (self.unstated && tests.is_none())
                .then(|| self.repeat_of_one_line(here, steps, tests, Length::Unstated))?
        })
    }

    fn with(
        &mut self,
        here: &[Cursor],
        steps: &mut Vec<Step>,
        tests: Option<(Length, &[Cursor])>,
        step: Step,
    ) -> Option<Vec<Step>> {
        let next = self.after(here, &step).filter(|next| {
            next.iter()
                .zip(here)
                .any(|(next, here)| next.lines.len() < here.lines.len())
        })?;
        steps.push(step);
        let found = self.steps(&next, steps, tests);
        steps.pop();
        found
    }

    fn repeat_of_one_line(
        &mut self,
        here: &[Cursor],
        steps: &mut Vec<Step>,
        tests: Option<(Length, &[Cursor])>,
        length: Length,
    ) -> Option<Vec<Step>> {
        let mut firsts = Vec::new();
        let mut lines: Vec<&Line> = Vec::new();
        for cursor in here {
            let taken = cursor
                .lines
                .get(..length.given(&cursor.values, cursor.lines.len())?)?;
            firsts.extend(taken.first().map(|_| cursor.clone()));
            lines.extend(taken);
        }
        self.work += lines.len();
        let used = [steps.as_slice(), &[Step::Repeat(length, Vec::new())]].concat();
        let mut rows = self.rows(&firsts, &used);
        // A grid's rows come first, and then a split by kind, which is finer than one row for all.
        let arrays = rows
            .iter()
            .take_while(|row| {
                matches!(
                    row,
                    Step::Row {
                        array: Some(Length::Stated { .. }),
                        fields: 0
                    }
                )
            })
            .count();
        rows.splice(arrays..arrays, kinds(&lines));
        let row = rows.into_iter().find(|row| {
            self.after(here, &Step::Repeat(length, vec![row.clone()]))
                .is_some()
        })?;
        self.with(here, steps, tests, Step::Repeat(length, vec![row]))
    }

    fn after<'a>(&mut self, here: &[Cursor<'a>], step: &Step) -> Option<Vec<Cursor<'a>>> {
        let mut skim = |cursor: &Cursor<'a>| {
            let mut moved = cursor.clone();
            let fits = moved.skim(step);
            self.work += 30 + cursor.lines.len() - moved.lines.len();
            fits.map(|()| moved)
        };
        here.iter().map(&mut skim).collect()
    }

    /// What the next line might be, the likeliest first.
    fn rows(&self, here: &[Cursor], steps: &[Step]) -> Vec<Step> {
        let widths = || {
            here.iter()
                .filter_map(|cursor| cursor.lines.first().map(Vec::len))
        };
        let (Some(least), Some(most)) = (widths().min(), widths().max()) else {
            return Vec::new();
        };
        // A count that is always 2 explains a line of two numbers no better than chance does.
        let telling = least < most || most > 3;
        let mut rows = Vec::new();
        for fields in (0..=least.min(3))
            .filter(|&fields| telling && (fields == 0 || least < most || most > MAX_FIELDS))
        {
            rows.extend(
                lengths(here, steps, fields)
                    .into_iter()
                    .map(|length| Step::Row {
                        fields,
                        array: Some(length),
                    }),
            );
        }
        match (least == most, most <= MAX_FIELDS) {
            (true, true) => rows.push(Step::Row {
                fields: most,
                array: None,
            }),
            (true, false) => rows.push(Step::Row {
                fields: 0,
                array: Some(Length::Fixed(most)),
            }),
            (false, _) => rows.extend(self.unstated.then_some(Step::Row {
                fields: 0,
                array: Some(Length::Unstated),
            })),
        }
        rows
    }
}

/// The lengths that can be made from the values in scope and `ahead` more: plain ones first, unused ones first.
fn lengths(here: &[Cursor], steps: &[Step], ahead: usize) -> Vec<Length> {
    let known = here.first().map_or(0, |cursor| cursor.values.len());
    let is_used = |value: usize| {
        steps.iter().any(|step| matches!(step, Step::Row { array: Some(Length::Stated { of, .. }), .. } | Step::Repeat(Length::Stated { of, .. }, _) if *of == value))
    };
    let mut values: Vec<usize> = (0..known + ahead)
        .filter(|&value| value >= known || here.iter().any(|cursor| cursor.values[value] > 1))
        .collect();
    values.sort_by_key(|&value| is_used(value));
    let forms = [(1, 0), (1, -1), (1, 1), (2, 0)];
    forms
        .into_iter()
        .flat_map(|(times, plus)| {
            values
                .iter()
                .map(move |&of| Length::Stated { of, times, plus })
        })
        .collect()
}

/// Splits lines by their first token, if it looks like the name of a query.
fn kinds(lines: &[&Line]) -> Option<Step> {
    let mut kinds = BTreeMap::new();
    for line in lines {
        let fits = *kinds.entry(line[0].to_vec()).or_insert(line.len() - 1) == line.len() - 1;
        (fits && kinds.len() <= MAX_KINDS && line.len() <= MAX_FIELDS).then_some(())?;
    }
    let differ = kinds.values().min() != kinds.values().max();
    let named = kinds.keys().all(|kind| text::integer(kind).is_none());
    // Among small numbers a small first one is nothing special.
    let stands_out = kinds.len() <= 4
        && lines
            .iter()
            .any(|line| line.get(1).and_then(|token| text::integer(token)) > Some(5));
    (kinds.len() > 1
        && lines.len() >= 3 * kinds.len()
        && (differ || (lines[0].len() > 1 && (named || stands_out))))
        .then_some(Step::Kinds(kinds))
}
