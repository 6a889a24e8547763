//! Builds the syntax tree for a layout, from what each of its fields held.

mod bounds;
mod edges;
mod items;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::field::{self, Seen};
use super::layout::{Cursor, Length, Step, value_of};
use super::{Floor, Trust};
use crate::format::syntax::{self, Block, Expr, Item, Op, Repeat, Span, Statement};

/// A generator that goes as low as this is taken to have stopped at the statement's own minimum.
const DELIBERATE_FLOOR: i64 = 3;

pub fn describe(steps: &[Step], samples: Vec<Cursor>, trust: Trust) -> Option<(Block, Vec<Floor>)> {
    let rows: Vec<Row> = samples
        .into_iter()
        .enumerate()
        .map(|(group, cursor)| Row {
            cursor,
            group,
            turn: 0,
        })
        .collect();
    // Only later lines show that a field is a count, so the first pass is there to find out.
    let mut first = Describer::new(trust, BTreeMap::new());
    first.block(steps, rows.clone())?;
    let mut second = Describer::new(trust, first.counts);
    let tree = second.block(steps, rows)?;
    Some((tree, second.floors))
}

/// One pass through some steps: a sample, or one turn of a repetition in it.
#[derive(Clone)]
struct Row<'a> {
    cursor: Cursor<'a>,
    group: usize,
    turn: usize,
}

/// A single value in scope. There is one for each of a [`Cursor`]'s values.
struct Known {
    /// Its number among all the fields.
    field: usize,
    /// How to refer to it; `None` if it is of no use in a bound.
    expr: Option<Expr>,
    depth: usize,
    counts_tests: bool,
    /// The value in scope that it always equals, and what is added to that.
    twin: Option<(usize, i64)>,
}

struct Describer {
    trust: Trust,
    /// The fields that are counts, each with the least that it can be.
    counts: BTreeMap<usize, i64>,
    scope: Vec<Known>,
    fields: usize,
    taken_names: BTreeSet<String>,
    floors: Vec<Floor>,
    /// Where the present line's values begin in the scope.
    line_start: usize,
    /// Of repetitions.
    depth: usize,
}

/// The values in scope at the end of each row's next line, one row's after the other's.
struct Scopes {
    values: Vec<i64>,
    width: usize,
}

impl Scopes {
    /// So many `fields` of that line are single values.
    fn new(rows: &[Row], fields: usize) -> Self {
        let mut values = Vec::new();
        for Row { cursor, .. } in rows {
            values.extend(cursor.values.iter());
            values.extend((0..fields).map(|field| value_of(cursor.lines[0][field])));
        }
        let width = values.len() / rows.len().max(1);
        Self { values, width }
    }

    fn of(&self, row: usize) -> &[i64] {
        &self.values[row * self.width..][..self.width]
    }
}

/// The tokens at one position of each row's next line.
fn column<'a>(rows: &[Row<'a>], scopes: &'a Scopes, position: usize) -> Vec<Seen<'a>> {
    let seen = |(at, row): (usize, &Row<'a>)| Seen {
        token: row.cursor.lines[0][position],
        group: row.group,
        turn: row.turn,
        scope: scopes.of(at),
    };
    rows.iter().enumerate().map(seen).collect()
}

impl Describer {
    fn new(trust: Trust, counts: BTreeMap<usize, i64>) -> Self {
        Self {
            trust,
            counts,
            scope: Vec::new(),
            fields: 0,
            taken_names: BTreeSet::new(),
            floors: Vec::new(),
            line_start: 0,
            depth: 0,
        }
    }

    /// The first of the `preferred` letters that is free, or else the first one with a number.
    fn new_name(&mut self, preferred: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &preferred[..1]));
        let mut names = preferred.chars().map(String::from).chain(numbered);
        let name = names
            .find(|name| !self.taken_names.contains(name))
            .unwrap_or_default();
        self.taken_names.insert(name.clone());
        name
    }

    fn declare(&mut self, expr: Option<Expr>) {
        self.scope.push(Known {
            field: self.fields,
            expr,
            depth: self.depth,
            counts_tests: false,
            twin: None,
        });
        self.fields += 1;
    }

    fn mark_count(&mut self, value: usize, floor: i64) {
        if let Some((of, offset)) = self.scope[value].twin {
            return self.mark_count(of, floor.max(floor - offset));
        }
        let known = self.counts.entry(self.scope[value].field).or_default();
        *known = floor.max(*known);
    }

    /// How low a count that was never below `least_seen` may go.
    fn floor(&mut self, name: &str, least_seen: i64, floor: i64) -> i64 {
        let is_deliberate = least_seen <= DELIBERATE_FLOOR && self.trust != Trust::Validated;
        if least_seen <= floor || is_deliberate {
            return least_seen;
        }
        self.floors.push(Floor {
            name: name.to_owned(),
            least_seen,
        });
        floor
    }

    /// `seen` gives the lengths, which are only needed if the input does not state them.
    fn length(
        &mut self,
        length: Length,
        name: &str,
        seen: impl Iterator<Item = usize> + Clone,
    ) -> Option<syntax::Length> {
        let stated = match length {
            Length::Stated { of, times, plus } => {
                self.mark_count(of, 1 - plus.min(0));
                let count = self.scope[of].expr.clone()?;
                match times {
                    1 => count.plus(plus),
                    _ => Expr::from(times).with(Op::Multiply, count),
                }
            }
            Length::Power { of } => {
                self.mark_count(of, 1);
                Expr::from(2).with(Op::Power, self.scope[of].expr.clone()?)
            }
            Length::Fixed(len) => (len as i64).into(),
            Length::Unstated => {
                let (least, most) = (seen.clone().min()? as i64, seen.max()? as i64);
                let low = self.floor(&format!("len({name})"), least, 1);
                return Some(syntax::Length::Unstated {
                    low: low.into(),
                    high: most.into(),
                    span: Span::default(),
                });
            }
        };
        Some(syntax::Length::Stated(stated))
    }

    fn block(&mut self, steps: &[Step], mut rows: Vec<Row>) -> Option<Block> {
        let mut statements = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            statements.push(match step {
                Step::Row { fields, array } => {
                    let mut items = self.singles(&rows, 0..*fields)?;
                    if let Some(length) = array {
                        items.push(self.array(&rows, *fields, *length)?);
                    }
                    Statement::Line(items)
                }
                Step::Repeat(length, body) => self.repeat(&rows, *length, body)?,
                // The search makes this the only step of a repetition.
                Step::Kinds(kinds) => return self.alternatives(kinds, &rows),
            });
            // Each row would come to hold values of its own.
            if at + 1 < steps.len() {
                for row in &mut rows {
                    row.cursor.skim(step)?;
                }
            }
        }
        Some(Block {
            alternatives: vec![statements],
        })
    }

    fn alternatives(&mut self, kinds: &BTreeMap<Vec<u8>, usize>, rows: &[Row]) -> Option<Block> {
        let mut alternatives = Vec::new();
        for (kind, fields) in kinds {
            let is_of_kind = |row: &&Row| row.cursor.lines[0][0] == kind;
            let rows: Vec<Row> = rows.iter().filter(is_of_kind).cloned().collect();
            let (outer_scope, outer_names) = (self.scope.len(), self.taken_names.clone());
            self.declare(None);
            let mut items = vec![Item::Words(vec![field::word(kind)?])];
            items.extend(self.singles(&rows, 1..fields + 1)?);
            alternatives.push(vec![Statement::Line(items)]);
            self.scope.truncate(outer_scope);
            self.taken_names = outer_names;
        }
        Some(Block { alternatives })
    }

    fn singles(&mut self, rows: &[Row], positions: Range<usize>) -> Option<Vec<Item>> {
        let scopes = Scopes::new(rows, positions.end);
        self.line_start = self.scope.len();
        let mut items = Vec::new();
        for position in positions.clone() {
            let is_last = position + 1 == positions.end;
            items.push(self.single(&column(rows, &scopes, position), is_last)?);
        }
        Some(items)
    }

    fn repeat(&mut self, outer: &[Row], length: Length, body: &[Step]) -> Option<Statement> {
        let mut rows: Vec<Row> = Vec::new();
        for (group, row) in outer.iter().enumerate() {
            let first = rows.len();
            row.cursor.clone().turns(length, body, |cursor| {
                rows.push(Row {
                    cursor,
                    group,
                    turn: rows.len() - first,
                });
            })?;
        }
        let times = self.length(length, "", outer.iter().map(|row| row.cursor.lines.len()))?;
        if body.len() > 1
            && let Length::Stated { of, .. } = length
        {
            self.scope[of].counts_tests = true;
        }

        let outer_scope = self.scope.len();
        self.depth += 1;
        let special = match *body {
            [
                Step::Row {
                    fields: 1,
                    array: None,
                },
            ] => self.grid(&rows, &times),
            [
                Step::Row {
                    fields,
                    array: None,
                },
            ] => self.edges(outer, &rows, &times, fields),
            _ => None,
        };
        let statement = match special {
            Some(statement) => statement,
            None => Statement::Repeat(Repeat {
                times,
                distinct: self.trust != Trust::Validated && are_distinct(&rows, body, outer.len()),
                body: self.block(body, rows)?,
                closer: None,
                span: Span::default(),
            }),
        };
        self.depth -= 1;
        self.scope.truncate(outer_scope);
        Some(statement)
    }
}

/// Whether the turns are lines of several values, never the same twice, and enough to tell.
fn are_distinct(rows: &[Row], body: &[Step], groups: usize) -> bool {
    if !matches!(
        body,
        [Step::Row {
            fields: 2..,
            array: None
        }]
    ) || rows.len() <= 2 * groups
    {
        return false;
    }
    let mut lines = HashSet::new();
    rows.iter()
        .all(|row| lines.insert((row.group, row.cursor.lines.first())))
}
