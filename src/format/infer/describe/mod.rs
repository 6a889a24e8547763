//! Writes a format for a layout, from what each of its fields held.

mod bounds;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Trust;
use super::field::{self, Numbers, Seen};
use super::layout::{Cursor, Length, Step};
use crate::format::edges;

/// A generator that goes as low as this is taken to have stopped at the statement's own minimum.
const DELIBERATE_FLOOR: i64 = 3;
/// More different words than this are strings.
const MAX_WORDS: usize = 6;

/// The text, and the counts that it lets fall below the least seen.
pub fn describe(
    steps: &[Step],
    samples: Vec<Cursor>,
    trust: Trust,
) -> Option<(String, Vec<(String, i64)>)> {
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
    let mut counts = BTreeMap::new();
    let mut written = None;
    for _ in 0..2 {
        let mut writer = Writer {
            trust,
            counts,
            scope: Vec::new(),
            fields: 0,
            taken: BTreeSet::new(),
            floors: Vec::new(),
            depth: 0,
        };
        written = Some((writer.steps(steps, rows.clone())?.join("\n"), writer.floors));
        counts = writer.counts;
    }
    written
}

/// One pass through some steps: a sample, or one turn of a repetition in it.
#[derive(Clone)]
struct Row<'a> {
    cursor: Cursor<'a>,
    group: usize,
    turn: usize,
}

/// A single value that later fields may refer to.
struct Known {
    field: usize,
    /// How to refer to it; `None` if it is of no use in a bound.
    name: Option<String>,
    depth: usize,
    counts_tests: bool,
}

struct Writer {
    trust: Trust,
    /// The fields that are counts, each with the least that it can be.
    counts: BTreeMap<usize, i64>,
    scope: Vec<Known>,
    fields: usize,
    taken: BTreeSet<String>,
    floors: Vec<(String, i64)>,
    depth: usize,
}

fn plus(name: &str, amount: i64) -> String {
    if amount == 0 {
        name.to_owned()
    } else {
        format!("{name}{amount:+}")
    }
}

fn column<'a>(rows: &[Row<'a>], scopes: &[Rc<Vec<i64>>], span: usize) -> Vec<Seen<'a>> {
    let seen = |(row, scope): (&Row<'a>, &Rc<Vec<i64>>)| Seen {
        token: row.cursor.lines[0][span],
        group: row.group,
        turn: row.turn,
        scope: Rc::clone(scope),
    };
    rows.iter().zip(scopes).map(seen).collect()
}

/// The values in scope at the end of each row's next line, of which `fields` are single.
fn scopes(rows: &[Row], fields: usize) -> Vec<Rc<Vec<i64>>> {
    let scope = |row: &Row| {
        let mut cursor = row.cursor.clone();
        cursor.skim(&Step::Row {
            fields,
            array: Some(Length::Unstated),
        });
        Rc::new(cursor.values)
    };
    rows.iter().map(scope).collect()
}

impl Writer {
    fn name(&mut self, preferred: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &preferred[..1]));
        let name = preferred
            .chars()
            .map(String::from)
            .chain(numbered)
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }

    fn mark_count(&mut self, value: usize, floor: i64) {
        let known = self.counts.entry(self.scope[value].field).or_default();
        *known = floor.max(*known);
    }

    /// How low a count that was never below `least` may go.
    fn floor(&mut self, name: &str, least: i64, floor: i64) -> i64 {
        if least <= floor || (least <= DELIBERATE_FLOOR && self.trust == Trust::Guess) {
            return least;
        }
        self.floors.push((name.to_owned(), least));
        floor
    }

    /// `seen` gives the lengths, which are only needed if the input does not state them.
    fn length(
        &mut self,
        length: Length,
        of: &str,
        seen: impl Iterator<Item = usize> + Clone,
    ) -> Option<String> {
        Some(match length {
            Length::Stated {
                of,
                times,
                plus: more,
            } => {
                self.mark_count(of, 1 - more.min(0));
                let name = self.scope[of].name.as_ref()?;
                if times == 1 {
                    plus(name, more)
                } else {
                    format!("{times}*{name}")
                }
            }
            Length::Fixed(len) => len.to_string(),
            Length::Unstated => {
                format!(
                    "{}..{}",
                    self.floor(&format!("len({of})"), seen.clone().min()? as i64, 1),
                    seen.max()?
                )
            }
        })
    }

    fn steps(&mut self, steps: &[Step], mut rows: Vec<Row>) -> Option<Vec<String>> {
        let mut lines = Vec::new();
        for step in steps {
            match step {
                Step::Row { fields, array } => {
                    let mut items = self.fields(&rows, 0..*fields)?;
                    items.extend(
                        array
                            .map(|length| self.array(&rows, *fields, length).ok_or(()))
                            .transpose()
                            .ok()?,
                    );
                    lines.push(items.join(", "));
                }
                Step::Kinds(kinds) => {
                    for (at, (kind, fields)) in kinds.iter().enumerate() {
                        let rows: Vec<Row> = rows
                            .iter()
                            .filter(|row| row.cursor.lines[0][0] == kind)
                            .cloned()
                            .collect();
                        let (outer, taken) = (self.scope.len(), self.taken.clone());
                        self.scope.push(Known {
                            field: usize::MAX,
                            name: None,
                            depth: self.depth,
                            counts_tests: false,
                        });
                        let items = [
                            vec![field::quoted(kind)],
                            self.fields(&rows, 1..fields + 1)?,
                        ]
                        .concat();
                        lines.push(format!(
                            "{}{}",
                            if at == 0 { "" } else { "| " },
                            items.join(", ")
                        ));
                        self.scope.truncate(outer);
                        self.taken = taken;
                    }
                }
                Step::Repeat(length, body) => lines.extend(self.repeat(&rows, *length, body)?),
            }
            rows.iter_mut().try_for_each(|row| row.cursor.skim(step))?;
        }
        Some(lines)
    }

    fn repeat(&mut self, outer: &[Row], length: Length, body: &[Step]) -> Option<Vec<String>> {
        let mut rows: Vec<Row> = Vec::new();
        for (group, row) in outer.iter().enumerate() {
            let first = rows.len();
            row.cursor.clone().turns(length, body, |cursor| {
                rows.push(Row {
                    cursor: cursor.clone(),
                    group,
                    turn: rows.len() - first,
                })
            })?;
        }
        let times = self.length(length, "", outer.iter().map(|row| row.cursor.lines.len()))?;
        if let (Length::Stated { of, .. }, true) = (length, body.len() > 1) {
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
        let lines = match special {
            Some(line) => vec![line],
            None => {
                let lines = self.steps(body, rows.clone())?;
                let mut seen = BTreeSet::new();
                let all_differ = rows
                    .iter()
                    .all(|row| seen.insert((row.group, row.cursor.lines.first())));
                let distinct = all_differ
                    && matches!(
                        body,
                        [Step::Row {
                            fields: 2..,
                            array: None
                        }]
                    )
                    && rows.len() > 2 * outer.len();
                let head = format!(
                    "repeat {times}{} {{",
                    if distinct && self.trust == Trust::Guess {
                        " distinct"
                    } else {
                        ""
                    }
                );
                match &lines[..] {
                    [line] => vec![format!("{head} {line} }}")],
                    _ => [
                        vec![head],
                        lines.iter().map(|line| format!("  {line}")).collect(),
                        vec!["}".to_owned()],
                    ]
                    .concat(),
                }
            }
        };
        self.depth -= 1;
        self.scope.truncate(outer_scope);
        Some(lines)
    }

    fn fields(&mut self, rows: &[Row], places: std::ops::Range<usize>) -> Option<Vec<String>> {
        let scopes = scopes(rows, places.end);
        places
            .map(|span| self.single(&column(rows, &scopes, span)))
            .collect()
    }

    fn single(&mut self, seen: &[Seen]) -> Option<String> {
        self.fields += 1;
        let (field, floor) = (self.fields, self.counts.get(&self.fields).copied());
        let words: BTreeSet<&[u8]> = seen.iter().map(|seen| seen.token).collect();
        let width = self.stated_length(seen);
        // A string of digits is told from a number by having the length that was announced.
        let numbers = Numbers::of(seen).filter(|numbers| width.is_none() || numbers.most < 1000);
        let (item, name) = if let Some(numbers) = numbers {
            let name = self.name(if floor.is_some() {
                "nmqtk"
            } else if self.depth == 0 {
                "kxyz"
            } else {
                "xyzwv"
            });
            (
                format!("{name}: {}", self.range(&name, &numbers, floor, true)),
                (numbers.decimals == 0).then_some(name),
            )
        } else if words.len() <= MAX_WORDS && seen.len() >= 5 * words.len() {
            (
                words
                    .into_iter()
                    .map(field::quoted)
                    .collect::<Vec<_>>()
                    .join(" or "),
                None,
            )
        } else {
            let name = self.name("st");
            let width = self.length(
                width.unwrap_or(Length::Unstated),
                &name,
                seen.iter().map(|seen| seen.token.len()),
            )?;
            let letters = field::letters(
                &seen
                    .iter()
                    .map(|seen| seen.token.to_vec())
                    .collect::<Vec<_>>(),
                false,
            )?;
            // A string of digits is in scope as a number, not as its length.
            let has_length = seen
                .iter()
                .all(|seen| crate::text::integer(seen.token).is_none());
            (
                format!("{name}[{width}]: {letters}"),
                has_length.then(|| format!("len({name})")),
            )
        };
        self.scope.push(Known {
            field,
            name,
            depth: self.depth,
            counts_tests: false,
        });
        Some(item)
    }

    /// The earlier value that gives the length of every token, if one does.
    fn stated_length(&self, seen: &[Seen]) -> Option<Length> {
        let named = (0..self.scope.len()).filter(|&of| self.scope[of].name.is_some());
        let lengths = [(1, 0), (2, 0), (1, -1)]
            .into_iter()
            .flat_map(|(times, plus)| {
                named
                    .clone()
                    .rev()
                    .map(move |of| Length::Stated { of, times, plus })
            });
        lengths.into_iter().find(|length| {
            seen.iter()
                .all(|seen| length.given(&seen.scope, 0) == Some(seen.token.len()))
        })
    }

    fn array(&mut self, rows: &[Row], fields: usize, length: Length) -> Option<String> {
        let mut seen = Vec::new();
        for (group, (row, scope)) in rows.iter().zip(scopes(rows, fields)).enumerate() {
            let tokens = if length.given(&scope, 1) == Some(0) {
                &[]
            } else {
                &row.cursor.lines[0][fields..]
            };
            seen.extend(tokens.iter().enumerate().map(|(turn, &token)| Seen {
                token,
                group,
                turn,
                scope: Rc::clone(&scope),
            }));
        }
        let name = self.name("abcd");
        let len = self.length(
            length,
            &name,
            seen.chunk_by(|a, b| a.group == b.group)
                .map(<[_]>::len)
                .collect::<Vec<_>>()
                .into_iter(),
        )?;
        let numbers = Numbers::of(&seen)?;
        let described = match numbers
            .permutation_base()
            .filter(|_| !numbers.rules().contains("sorted"))
        {
            Some(0) => "permutation from 0".to_owned(),
            Some(_) => "permutation".to_owned(),
            None => self.range(&name, &numbers, None, false),
        };
        Some(format!("{name}[{len}]: {described}"))
    }

    fn grid(&mut self, rows: &[Row], times: &str) -> Option<String> {
        let seen = column(rows, &scopes(rows, 1), 0);
        let width = self
            .stated_length(&seen)
            .filter(|_| Numbers::of(&seen).is_none_or(|numbers| numbers.most >= 1000))?;
        let wholes: Vec<Vec<u8>> = seen
            .chunk_by(|a, b| a.group == b.group)
            .map(|grid| grid.iter().flat_map(|row| row.token).copied().collect())
            .collect();
        let letters = field::letters(&wholes, true)?;
        Some(format!(
            "{}[{times}][{}]: {letters}",
            self.name("g"),
            self.length(width, "", [].into_iter())?
        ))
    }

    /// A tree or graph, if the first two fields name vertices and keep a rule that only edges would.
    fn edges(&mut self, outer: &[Row], rows: &[Row], times: &str, fields: usize) -> Option<String> {
        let scopes = scopes(rows, fields);
        let columns = [column(rows, &scopes, 0), column(rows, &scopes, 1)];
        let [from, to] = [Numbers::of(&columns[0])?, Numbers::of(&columns[1])?];
        let base = Some(from.least.min(to.least))
            .filter(|base| matches!(base, 0 | 1) && from.decimals + to.decimals == 0)?;
        let reaches = |of: usize| {
            from.gap(|seen| seen.scope[of])
                .most
                .max(to.gap(|seen| seen.scope[of]).most)
                == base - 1
        };
        let of = (0..self.scope.len()).find(|&of| self.scope[of].name.is_some() && reaches(of))?;
        let mut graphs: Vec<(usize, Vec<edges::Edge>)> = Vec::new();
        for row in outer {
            graphs.push((
                usize::try_from(row.cursor.values[of])
                    .ok()
                    .filter(|&vertices| vertices <= 10_000_000)?,
                Vec::new(),
            ));
        }
        for (at, row) in rows.iter().enumerate() {
            graphs[row.group]
                .1
                .push([&from, &to].map(|end| (end.values[at] - base) as usize));
        }
        let all = |holds: &dyn Fn(usize, &[edges::Edge]) -> bool| {
            graphs
                .iter()
                .all(|(vertices, edges)| holds(*vertices, edges))
        };
        let connected = all(&|vertices, edges| edges::joins(vertices, edges) + 1 >= vertices);
        let forest = all(&|vertices, edges| edges::joins(vertices, edges) == edges.len());
        let ordered = all(&|_, edges| edges.iter().all(|[from, to]| from <= to));
        let simple = [false, true]
            .into_iter()
            .find(|&directed| all(&|_, edges| edges::is_simple(edges, directed)));
        let dag = !ordered
            && !forest
            && all(&|vertices, edges| !edges::has_directed_cycle(vertices, edges));
        let vertices = self.scope[of].name.clone()?;
        let (head, words) = if connected && forest && times == plus(&vertices, -1) {
            let directed = all(&|_, edges| edges::has_one_parent_each(edges));
            let rooted = directed && all(&|_, edges| edges.iter().all(|&[_, child]| child != 0));
            (
                format!("tree({vertices})"),
                vec![(rooted, "rooted"), (directed && !rooted, "directed")],
            )
        } else if connected || simple.is_some() || dag {
            let words = [
                (simple.is_some(), "simple"),
                (connected, "connected"),
                (dag || simple == Some(true), "directed"),
                (dag || forest, "acyclic"),
            ];
            (format!("graph({vertices}, {times})"), words.to_vec())
        } else {
            return None;
        };
        self.mark_count(of, 2);
        let words = words
            .into_iter()
            .chain([(ordered, "ordered"), (base == 0, "from 0")])
            .filter(|&(holds, _)| holds);
        let head = words.fold(head, |head, (_, word)| format!("{head} {word}"));
        self.scope.extend([(); 2].map(|()| Known {
            field: usize::MAX,
            name: None,
            depth: self.depth,
            counts_tests: false,
        }));
        Some(
            [vec![head], self.fields(rows, 2..fields)?]
                .concat()
                .join(", "),
        )
    }
}
