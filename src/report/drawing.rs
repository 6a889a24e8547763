//! A picture of an input that is laid out like a grid, a tree or a graph.

use std::f64::consts::TAU;

use serde::Serialize;

use crate::failure::Failure;
use crate::model::{Message, msg};
use crate::problem::builtin;
use crate::text;

/// The most rows, columns or vertices that are drawn.
const MAX_SIDE: usize = 40;
const SPACING: f64 = 52.0;

type Point = [f64; 2];
type Lines<'a> = [Vec<&'a [u8]>];

#[derive(Debug, Default, Serialize)]
pub struct Drawing {
    caption: String,
    width: f64,
    height: f64,
    /// The side of a grid's cell; `None` if the marks are vertices.
    cell: Option<f64>,
    marks: Vec<Mark>,
    links: Vec<Link>,
}

#[derive(Debug, Serialize)]
struct Mark {
    at: Point,
    label: String,
    /// 0 for none.
    shade: usize,
}

#[derive(Debug, Serialize)]
struct Link {
    from: Point,
    to: Point,
    label: String,
}

impl Drawing {
    pub fn of(failure: &Failure) -> Option<Self> {
        match failure
            .problem
            .as_ref()
            .and_then(|name| builtin::find(name).ok()?.drawing(&failure.input))
        {
            Some(rows) => grid(
                msg!("failure.board"),
                rows.iter()
                    .map(|row| row.chars().map(String::from).collect())
                    .collect(),
            ),
            None => guess(&failure.input),
        }
    }
}

fn guess(input: &[u8]) -> Option<Drawing> {
    let lines = text::lines_of_tokens(Some(input).filter(|input| input.len() < 1 << 16)?);
    // A lone 1 on the first line is a number of tests.
    let lines = if lines.len() > 2 && lines[0] == [b"1"] {
        &lines[1..]
    } else {
        &lines[..]
    };
    let (header, body) = lines.split_first()?;
    let sizes: Vec<usize> = header
        .iter()
        .map(|token| usize::try_from(text::integer(token)?).ok())
        .collect::<Option<_>>()?;
    as_grid(&sizes, body).or_else(|| as_graph(&sizes, body))
}

fn as_grid(sizes: &[usize], body: &Lines) -> Option<Drawing> {
    let (rows, columns) = (body.get(..sizes[0])?, *sizes.get(1).unwrap_or(&sizes[0]));
    let cells = |row: &Vec<&[u8]>| match row[..] {
        [word] if word.len() == columns => Some(word.chunks(1).map(text::visible).collect()),
        _ => (row.len() == columns && body.len() == rows.len())
            .then(|| row.iter().map(|token| text::visible(token)).collect()),
    };
    grid(
        msg!("report.as_grid"),
        rows.iter()
            .map(cells)
            .collect::<Option<Vec<_>>>()
            .filter(|rows| rows.len() * columns > 1)?,
    )
}

fn grid(caption: Message, rows: Vec<Vec<String>>) -> Option<Drawing> {
    let columns =
        Some(rows.first()?.len()).filter(|&columns| columns.max(rows.len()) <= MAX_SIDE)?;
    let cell = 16.0 + 8.0 * rows.iter().flatten().map(String::len).max()?.min(10) as f64;
    let mut kinds: Vec<&String> = rows
        .iter()
        .flatten()
        .filter(|label| !matches!(label.as_str(), "." | "0"))
        .collect();
    kinds.sort();
    kinds.dedup();
    let shade = |label: &String| match label.as_str() {
        "#" => 4,
        "Y" => 2,
        _ => kinds
            .iter()
            .position(|&kind| kind == label)
            .filter(|_| kinds.len() <= 4)
            .map_or(0, |at| at % 3 + 1),
    };
    let centre = |at: usize| (at as f64 + 0.5) * cell;
    let places = rows
        .iter()
        .enumerate()
        .flat_map(|(i, row)| row.iter().enumerate().map(move |(j, label)| (i, j, label)));
    let marks = places
        .map(|(i, j, label)| Mark {
            at: [centre(j), centre(i)],
            label: text::clip(label, 10),
            shade: shade(label),
        })
        .collect();
    Some(Drawing {
        caption: caption.to_string(),
        width: columns as f64 * cell,
        height: rows.len() as f64 * cell,
        cell: Some(cell),
        marks,
        links: Vec::new(),
    })
}

fn as_graph(sizes: &[usize], body: &Lines) -> Option<Drawing> {
    let vertices = Some(sizes[0]).filter(|vertices| (2..=MAX_SIDE).contains(vertices))?;
    let vertex = |token: &[u8]| {
        usize::try_from(text::integer(token)?)
            .ok()
            .filter(|&vertex| vertex <= vertices)
    };
    let listed = |start: usize, count: usize| {
        let lines = body
            .get(start..start.checked_add(count)?)
            .filter(|lines| !lines.is_empty() && lines.len() <= 200)?;
        let edge = |line: &Vec<&[u8]>| match line[..] {
            _ if line.len() != lines[0].len() => None,
            [from, to] => Some((vertex(from)?, vertex(to)?, String::new())),
            [from, to, weight] => Some((
                vertex(from)?,
                vertex(to)?,
                text::clip(&text::visible(weight), 10),
            )),
            _ => None,
        };
        lines.iter().map(edge).collect::<Option<Vec<_>>>()
    };
    // The edges may come after a line of vertex weights.
    let starts = [0, 1]
        .into_iter()
        .filter(|&start| start == 0 || body.first().is_some_and(|line| line.len() == vertices));
    let parents = || {
        let line = body
            .first()
            .filter(|line| line.len() == vertices - 1 && line.len() > 1)?;
        line.iter()
            .zip(2..)
            .map(|(token, child)| {
                Some((
                    vertex(token).filter(|parent| (1..child).contains(parent))?,
                    child,
                    String::new(),
                ))
            })
            .collect::<Option<Vec<_>>>()
    };
    let trees = starts
        .clone()
        .filter_map(|start| listed(start, vertices - 1))
        .chain(parents());
    let graphs = starts.filter_map(|start| listed(start, *sizes.get(1)?));
    let mut candidates = graphs
        .map(|edges| (edges, false))
        .chain(trees.map(|edges| (edges, true)));
    candidates.find_map(|(edges, must_be_tree)| {
        let base = usize::from(edges.iter().all(|&(from, to, _)| from.min(to) > 0));
        let ends: Vec<[usize; 2]> = edges
            .iter()
            .map(|&(from, to, _)| [from - base, to - base])
            .collect();
        ends.as_flattened()
            .iter()
            .all(|&vertex| vertex < vertices)
            .then_some(())?;
        let (caption, points) = match tree_points(vertices, &ends) {
            Some(points) => (msg!("report.as_tree"), points),
            None if must_be_tree => return None,
            None => (msg!("report.as_graph"), circle_points(vertices)),
        };
        // Long weights need more room across.
        let stretch = (edges
            .iter()
            .map(|(.., label)| label.len())
            .max()
            .unwrap_or(0) as f64
            / 3.0)
            .max(1.0);
        let points: Vec<Point> = points
            .into_iter()
            .map(|[x, y]| [(x * stretch).round(), y])
            .collect();
        let extent = |axis: usize| {
            points.iter().map(|point| point[axis]).fold(0.0, f64::max)
                + SPACING * [stretch, 1.0][axis] / 2.0
        };
        let marks = points
            .iter()
            .zip(base..)
            .map(|(&at, vertex)| Mark {
                at,
                label: vertex.to_string(),
                shade: 0,
            })
            .collect();
        let links = ends
            .iter()
            .zip(edges)
            .map(|(&[from, to], (.., label))| Link {
                from: points[from],
                to: points[to],
                label,
            })
            .collect();
        Some(Drawing {
            caption: caption.to_string(),
            width: extent(0),
            height: extent(1),
            cell: None,
            marks,
            links,
        })
    })
}

fn circle_points(vertices: usize) -> Vec<Point> {
    let radius = (vertices as f64 * SPACING / TAU).max(SPACING * 1.3);
    let point = |vertex: usize| {
        let (sine, cosine) = (vertex as f64 * TAU / vertices as f64).sin_cos();
        [sine, -cosine].map(|share| (radius * (1.0 + share) + SPACING / 2.0).round())
    };
    (0..vertices).map(point).collect()
}

/// Leaves side by side, and each parent above the middle of its children. `None` if the edges are no tree.
fn tree_points(vertices: usize, edges: &[[usize; 2]]) -> Option<Vec<Point>> {
    fn place(
        vertex: usize,
        depth: f64,
        edges: &[[usize; 2]],
        points: &mut [Option<Point>],
        leaves: &mut f64,
    ) {
        let first = *leaves;
        points[vertex] = Some([0.0; 2]);
        for other in edges
            .iter()
            .filter_map(|edge| Some(edge[1 - edge.iter().position(|&end| end == vertex)?]))
        {
            if points[other].is_none() {
                place(other, depth + 1.0, edges, points, leaves);
            }
        }
        *leaves = leaves.max(first + 1.0);
        points[vertex] = Some([first.midpoint(*leaves) * SPACING, (depth + 0.5) * SPACING]);
    }
    let mut points = vec![None; vertices];
    place(0, 0.0, edges, &mut points, &mut 0.0);
    points
        .into_iter()
        .collect::<Option<_>>()
        .filter(|_| edges.len() + 1 == vertices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layouts_are_recognized() {
        let parts = |input: &str| {
            guess(input.as_bytes()).map(|drawing| {
                (
                    drawing.cell.is_some(),
                    drawing.marks.len(),
                    drawing.links.len(),
                )
            })
        };
        assert_eq!(parts("2 3\n.#.\nS.T\n"), Some((true, 6, 0)));
        assert_eq!(parts("1\n4\n1 2\n3 1\n3 4\n"), Some((false, 4, 3)));
        assert_eq!(
            parts("4 4\n1 2 9\n2 3 1\n3 1 5\n3 4 1\n"),
            Some((false, 4, 4))
        );
        assert_eq!(parts("4\n1 1 2\n"), Some((false, 4, 3)));
        assert_eq!(parts("3\n5 -1 7\n"), None);
    }
}
