//! Searches, depth first, for a layout that takes up every sample exactly.
//!
//! Take the samples `2 1/5 7/1 2` and `3 2/4 4 9/1 3/2 2`, with `/` for a line end. The first lines
//! all have two tokens, so they are a row of two values. Repeating one kind of line by either value
//! fails, since the lines differ in length. The second lines are as long as the first value, so
//! they are an array. What is left is as many rows of two as the second value says, which ends
//! both.

use std::collections::BTreeMap;

use super::layout::{Cursor, Length, Line, Step};
use crate::format::graph::{self, Edge};
use crate::text;

/// Limits on the lines of different kinds at one level, tried in turn.
const MOST_STEPS: [usize; 5] = [2, 3, 4, 6, 14];
/// Kinds of query.
const MAX_KINDS: usize = 8;
/// A longer word names no kind.
const MAX_KIND_LEN: usize = 32;
/// The most single values on a line. A longer line is an array.
const MAX_FIELDS: usize = 8;
/// The most single values before an array on its line.
const MAX_LEADING_FIELDS: usize = 3;
/// Fewer lines than this may form a tree, or match a count, by chance.
const LINE_EVIDENCE: usize = 20;
/// So many edges without a cycle are taken for the start of a tree.
const TREE_LINES: usize = 2000;
/// Lines looked at, over all the layouts tried.
const MAX_WORK: usize = 30_000_000;
/// What setting out to try something costs, in lines.
const WORK_PER_TRY: usize = 30;
/// A value that is the exponent of a length is no more than this.
const MAX_EXPONENT: i64 = 25;
/// The multiples and offsets of a value that may be a length, the likeliest first.
const FORMS: [(i64, i64); 4] = [(1, 0), (1, -1), (1, 1), (2, 0)];

pub fn find(samples: &[Cursor]) -> Option<Vec<Step>> {
    if at_end(samples) {
        return None;
    }
    // A line of unstated length fits anything, so it is only tried when all else has failed.
    for allows_unstated in [false, true] {
        let mut search = Search {
            work: 0,
            allows_unstated,
            most_steps: 0,
        };
        // Where the counts never vary, many layouts fit, and the shortest is the likeliest.
        for most_steps in MOST_STEPS {
            search.most_steps = most_steps;
            if let Some(layout) = search.extend(samples, &[], None) {
                return Some(layout);
            }
        }
    }
    None
}

/// While the layout of one test of several is looked for: their number, and where they start.
#[derive(Clone, Copy)]
struct Tests<'a, 'sample> {
    count: Length,
    start: &'a [Cursor<'sample>],
}

impl Tests<'_, '_> {
    /// Whether the later tests could have a line for each row among the `steps`, after so many more
    /// lines of the first.
    fn leaves_room_after(&self, cursor: &Cursor, steps: &[Step], length: Length) -> bool {
        let given = |length: Length| length.given(&cursor.values, 0).unwrap_or(0);
        let rows = steps
            .iter()
            .filter(|it| matches!(it, Step::Row { fields: 1.., .. }))
            .count();
        let later = given(self.count)
            .saturating_sub(1)
            .saturating_mul(rows.max(1));
        given(length).saturating_add(later) <= cursor.lines.len()
    }
}

struct Search {
    work: usize,
    allows_unstated: bool,
    most_steps: usize,
}

impl Search {
    /// Extends `steps` until the samples are used up; or, given `tests`, until repeating them does
    /// that.
    fn extend(
        &mut self,
        here: &[Cursor],
        steps: &[Step],
        tests: Option<Tests>,
    ) -> Option<Vec<Step>> {
        if self.is_complete(here, steps, tests) {
            return Some(steps.to_vec());
        }
        if at_end(here) || steps.len() == self.most_steps || self.work > MAX_WORK {
            return None;
        }
        let has_room = |tests: Tests| {
            here.iter()
                .all(|it| tests.leaves_room_after(it, steps, Length::Fixed(0)))
        };
        if !tests.is_none_or(has_room) {
            return None;
        }
        let lengths = lengths(here, steps, 0);
        self.work += WORK_PER_TRY * lengths.len();

        // With n = q, a line with q and then q numbers are also n numbers and then one more.
        let count = Step::Row {
            fields: 1,
            array: None,
        };
        if here.iter().all(counts_the_rest)
            && let Some(layout) = self.with(here, steps, tests, count)
        {
            return Some(layout);
        }
        for length in self.line_counts(here, steps, &lengths, tests) {
            if let Some(layout) = self.with_repeated_line(here, steps, tests, length) {
                return Some(layout);
            }
        }
        if tests.is_none()
            && let Some(repeat) = lengths.iter().find_map(|&count| self.as_tests(here, count))
        {
            return Some([steps, &[repeat]].concat());
        }
        for row in self.rows(here, steps) {
            if let Some(layout) = self.with(here, steps, tests, row) {
                return Some(layout);
            }
        }
        if self.allows_unstated && tests.is_none() {
            return self.with_repeated_line(here, steps, tests, Length::Unstated);
        }
        None
    }

    fn is_complete(&mut self, here: &[Cursor], steps: &[Step], tests: Option<Tests>) -> bool {
        match tests {
            None => at_end(here),
            Some(_) if steps.is_empty() => false,
            Some(Tests { count, start }) => {
                let end = self.after(start, &Step::Repeat(count, steps.to_vec()));
                end.is_some_and(|end| at_end(&end))
            }
        }
    }

    /// Those of `lengths` that may count the next lines.
    fn line_counts(
        &self,
        here: &[Cursor],
        steps: &[Step],
        lengths: &[Length],
        tests: Option<Tests>,
    ) -> Vec<Length> {
        let is_telling = |length: &Length| {
            let Length::Stated { of, times, plus } = *length else {
                return false;
            };
            if tests.is_some_and(|tests| {
                tests.count
                    == Length::Stated {
                        of,
                        times: 1,
                        plus: 0,
                    }
            }) {
                return false;
            }
            // With enough arithmetic, numbers that never vary can explain any count of lines.
            let varies = here
                .iter()
                .any(|cursor| cursor.values[of] != here[0].values[of]);
            varies || (times == 1 && plus <= 0)
        };
        let mut counts: Vec<Length> = lengths.iter().copied().filter(is_telling).collect();
        if let Some(tests) = tests {
            counts.retain(|&length| {
                here.iter()
                    .all(|it| tests.leaves_room_after(it, steps, length))
            });
        }
        // With n = q, a tree and q queries are also n lines and then q - 1.
        // A tree's count is the earliest that fits, though it has counted an array already.
        counts.sort_by_cached_key(|&length| match length {
            Length::Stated { of, .. } if here.iter().all(|it| starts_a_tree(it, length)) => of,
            _ => usize::MAX,
        });
        let left = here[0].lines.len();
        let is_fixed = here.iter().all(|cursor| cursor.lines.len() == left);
        if self.allows_unstated && tests.is_none() && is_fixed && left > 4 {
            counts.push(Length::Fixed(left));
        }
        counts
    }

    /// The rest of each sample as `count` tests.
    fn as_tests(&mut self, here: &[Cursor], count: Length) -> Option<Step> {
        if !matches!(
            count,
            Length::Stated {
                times: 1,
                plus: 0,
                ..
            }
        ) {
            return None;
        }
        let mut first_tests = Vec::new();
        for cursor in here {
            match count.given(&cursor.values, 0)? {
                0 => {}
                tests if tests <= cursor.lines.len() => first_tests.push(cursor.clone()),
                _ => return None,
            }
        }
        let body = self.extend(&first_tests, &[], Some(Tests { count, start: here }))?;
        Some(Step::Repeat(count, body))
    }

    fn with(
        &mut self,
        here: &[Cursor],
        steps: &[Step],
        tests: Option<Tests>,
        step: Step,
    ) -> Option<Vec<Step>> {
        let next = self.after(here, &step)?;
        let has_moved = next
            .iter()
            .zip(here)
            .any(|(next, here)| next.lines.len() < here.lines.len());
        if !has_moved {
            return None;
        }
        self.extend(&next, &[steps, &[step]].concat(), tests)
    }

    fn with_repeated_line(
        &mut self,
        here: &[Cursor],
        steps: &[Step],
        tests: Option<Tests>,
        length: Length,
    ) -> Option<Vec<Step>> {
        let mut firsts = Vec::new();
        let mut runs: Vec<&[Line]> = Vec::new();
        for cursor in here {
            let count = length.given(&cursor.values, cursor.lines.len())?;
            runs.push(cursor.lines.get(..count)?);
            // A few samples' first lines would not show how the lines vary.
            for turn in 0..count.min(LINE_EVIDENCE.div_ceil(here.len())) {
                firsts.push(Cursor {
                    lines: &cursor.lines[turn..],
                    ..cursor.clone()
                });
            }
        }
        let mut rows = self.rows(
            &firsts,
            &[steps, &[Step::Repeat(length, Vec::new())]].concat(),
        );
        // A grid's rows come first, and then a split by kind, which is finer than one row for all.
        let is_grid_row = |row: &&Step| {
            matches!(
                row,
                Step::Row {
                    array: Some(Length::Stated { .. }),
                    fields: 0
                }
            )
        };
        if let Some(kinds) = kinds(&runs, &mut self.work) {
            rows.insert(rows.iter().take_while(is_grid_row).count(), kinds);
        }
        for row in rows {
            let repeat = Step::Repeat(length, vec![row]);
            if self.after(here, &repeat).is_some() {
                return self.with(here, steps, tests, repeat);
            }
        }
        None
    }

    /// Where each sample stands after `step`, if it fits them all.
    fn after<'a>(&mut self, here: &[Cursor<'a>], step: &Step) -> Option<Vec<Cursor<'a>>> {
        let mut next = Vec::new();
        for cursor in here {
            let mut moved = cursor.clone();
            let fits = moved.skim(step);
            self.work += WORK_PER_TRY + moved.work - cursor.work;
            fits?;
            next.push(moved);
        }
        Some(next)
    }

    /// What the next line might be, the likeliest first.
    fn rows(&self, here: &[Cursor], steps: &[Step]) -> Vec<Step> {
        let widths = || {
            here.iter()
                .filter_map(|cursor| cursor.lines.first().map(|line| line.len()))
        };
        let (Some(least), Some(most)) = (widths().min(), widths().max()) else {
            return Vec::new();
        };
        let varies = least < most;
        let mut rows = Vec::new();
        // A count that is always 2 explains a line of two numbers no better than chance does.
        if varies || most > 3 {
            let leading = if varies || most > MAX_FIELDS {
                least.min(MAX_LEADING_FIELDS)
            } else {
                0
            };
            for fields in 0..=leading {
                for length in lengths(here, steps, fields) {
                    rows.push(Step::Row {
                        fields,
                        array: Some(length),
                    });
                }
            }
        }
        if !varies && most <= MAX_FIELDS {
            rows.push(Step::Row {
                fields: most,
                array: None,
            });
        } else if !varies {
            rows.push(Step::Row {
                fields: 0,
                array: Some(Length::Fixed(most)),
            });
        } else if self.allows_unstated {
            rows.push(Step::Row {
                fields: 0,
                array: Some(Length::Unstated),
            });
        }
        rows
    }
}

/// Whether `length` is some n less one, and so many lines look like they join n vertices.
fn starts_a_tree(cursor: &Cursor, length: Length) -> bool {
    let Length::Stated { plus: -1, .. } = length else {
        return false;
    };
    let lines = (length.given(&cursor.values, 0)).and_then(|count| cursor.lines.get(..count));
    let lines = lines.unwrap_or_default();
    // There is room for vertices from 0 or from 1.
    let room = lines.len() + 2;
    let edge = |line: &Line| {
        let end = |at: usize| usize::try_from(text::integer(line.get(at)?)?).ok();
        Some([end(0)?, end(1)?]).filter(|ends| ends.iter().all(|&end| end < room))
    };
    let edges: Option<Vec<Edge>> = lines.iter().take(TREE_LINES).map(edge).collect();
    edges.is_some_and(|edges| {
        edges.len() >= LINE_EVIDENCE && graph::joins(room, &edges) == edges.len()
    })
}

/// Whether the next line holds only the number of those after it.
fn counts_the_rest(cursor: &Cursor) -> bool {
    let Some(([count], rest)) = (cursor.lines.split_first()).map(|it| (*it.0, it.1)) else {
        return false;
    };
    rest.len() >= LINE_EVIDENCE && text::integer(count) == Some(rest.len() as i64)
}

fn at_end(cursors: &[Cursor]) -> bool {
    cursors.iter().all(|cursor| cursor.lines.is_empty())
}

/// The lengths that can be made from the values in scope and `ahead` more: plain ones first, unused
/// ones first.
fn lengths(here: &[Cursor], steps: &[Step], ahead: usize) -> Vec<Length> {
    let known = here.first().map_or(0, |cursor| cursor.values.len());
    let may_count =
        |&value: &usize| value >= known || here.iter().any(|cursor| cursor.values[value] > 1);
    let mut values: Vec<usize> = (0..known + ahead).filter(may_count).collect();
    values.sort_by_key(|&value| steps.iter().any(|step| step.counted_by() == Some(value)));
    let mut lengths = Vec::new();
    for (times, plus) in FORMS {
        lengths.extend(values.iter().map(|&of| Length::Stated { of, times, plus }));
    }
    let is_exponent = |&&of: &&usize| {
        let is_small =
            |cursor: &Cursor| cursor.values.get(of).is_some_and(|&it| it <= MAX_EXPONENT);
        here.iter().all(is_small)
    };
    lengths.extend(
        values
            .iter()
            .filter(is_exponent)
            .map(|&of| Length::Power { of }),
    );
    lengths
}

/// Splits `runs` of lines by their first token, if it looks like the name of a query.
fn kinds(runs: &[&[Line]], work: &mut usize) -> Option<Step> {
    let lines = || runs.iter().copied().flatten();
    let mut kinds = BTreeMap::new();
    for line in lines() {
        *work += 1;
        let fields = *kinds.entry(line[0]).or_insert(line.len() - 1);
        if fields != line.len() - 1
            || line[0].len() > MAX_KIND_LEN
            || kinds.len() > MAX_KINDS
            || line.len() > MAX_FIELDS
        {
            return None;
        }
    }
    if kinds.len() < 2 || lines().count() < 3 * kinds.len() {
        return None;
    }
    let lengths_differ = kinds.values().min() != kinds.values().max();
    let are_words = kinds.keys().all(|kind| text::integer(kind).is_none());
    // Among small numbers a small first one is nothing special.
    let has_larger_second =
        |line: &Line| line.get(1).and_then(|token| text::integer(token)) > Some(5);
    let stand_out = kinds.len() <= 4 && lines().any(has_larger_second);
    let has_arguments = lines().next()?.len() > 1;
    let kinds = kinds
        .into_iter()
        .map(|(kind, fields)| (kind.to_vec(), fields));
    (lengths_differ || (has_arguments && (are_words || stand_out)))
        .then(|| Step::Kinds(kinds.collect()))
}
