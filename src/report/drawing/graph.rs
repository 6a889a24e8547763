//! Lists of edges or of parents: a tree in layers, and any other graph on a circle.

use std::f64::consts::TAU;

use super::{Drawing, Lines, Link, MAX_LABEL, MAX_SIDE, Mark, Point, natural};
use crate::model::{Message, msg};
use crate::text;

const SPACING: f64 = 52.0;
const MAX_EDGES: usize = 200;
/// A weight of up to so many letters fits between two vertices.
const WEIGHT_ROOM: f64 = 3.0;

struct Edge {
    ends: [usize; 2],
    weight: String,
}

struct Graph {
    vertices: usize,
    /// The number of the first vertex in the input. The edges count from 0.
    base: usize,
    edges: Vec<Edge>,
}

pub fn guess(sizes: &[usize], body: &Lines) -> Option<Drawing> {
    let vertices = *sizes.first()?;
    if !(2..=MAX_SIDE).contains(&vertices) {
        return None;
    }
    // The edges may come after a line of vertex weights.
    let mut bodies = vec![body];
    if body.first()?.len() == vertices {
        bodies.push(&body[1..]);
    }
    let listed = |count: usize| {
        bodies
            .iter()
            .filter_map(move |body| Graph::new(vertices, read_edges(body.get(..count)?)?))
    };

    if let Some(graph) = sizes.get(1).and_then(|&count| listed(count).next()) {
        return graph.as_tree().or_else(|| Some(graph.on_a_circle()));
    }
    let by_parents = read_parents(&body[0], vertices).and_then(|edges| Graph::new(vertices, edges));
    listed(vertices - 1)
        .chain(by_parents)
        .find_map(|graph| graph.as_tree())
}

fn read_edges(lines: &Lines) -> Option<Vec<Edge>> {
    let len = lines.first()?.len();
    if lines.len() > MAX_EDGES
        || !(2..=3).contains(&len)
        || lines.iter().any(|line| line.len() != len)
    {
        return None;
    }
    let read_edge = |line: &Vec<&[u8]>| {
        let weight = text::visible(line.get(2).copied().unwrap_or_default());
        Some(Edge {
            ends: [natural(line[0])?, natural(line[1])?],
            weight: text::clip(&weight, MAX_LABEL),
        })
    };
    lines.iter().map(read_edge).collect()
}

/// Of the vertices from 2 on, each less than its child.
fn read_parents(line: &[&[u8]], vertices: usize) -> Option<Vec<Edge>> {
    if line.len() != vertices - 1 || line.len() < 2 {
        return None;
    }
    let mut edges = Vec::new();
    for (token, child) in line.iter().zip(2..) {
        let parent = natural(token)?;
        if !(1..child).contains(&parent) {
            return None;
        }
        edges.push(Edge {
            ends: [parent, child],
            weight: String::new(),
        });
    }
    Some(edges)
}

impl Graph {
    /// `None` if an edge names a vertex that there is not.
    fn new(vertices: usize, mut edges: Vec<Edge>) -> Option<Self> {
        let base = if edges.iter().any(|edge| edge.ends.contains(&0)) {
            0
        } else {
            1
        };
        for end in edges.iter_mut().flat_map(|edge| &mut edge.ends) {
            *end -= base;
            if *end >= vertices {
                return None;
            }
        }
        Some(Self {
            vertices,
            base,
            edges,
        })
    }

    fn on_a_circle(&self) -> Drawing {
        let count = self.vertices as f64;
        let radius = (count * SPACING / TAU).max(SPACING * 1.3);
        let point = |vertex: usize| {
            let (sine, cosine) = (vertex as f64 * TAU / count).sin_cos();
            [sine, -cosine].map(|share| (radius * (1.0 + share) + SPACING / 2.0).round())
        };
        self.draw(
            msg!("report.as_graph"),
            (0..self.vertices).map(point).collect(),
        )
    }

    /// Leaves side by side, and each parent above the middle of its children. `None` if it is no
    /// tree.
    fn as_tree(&self) -> Option<Drawing> {
        if self.edges.len() + 1 != self.vertices {
            return None;
        }
        let mut points = vec![None; self.vertices];
        self.place_subtree(0, 0.0, 0.0, &mut points);
        Some(self.draw(
            msg!("report.as_tree"),
            points.into_iter().collect::<Option<_>>()?,
        ))
    }

    /// Returns its right edge. Like `left` and `depth`, that is in units of [`SPACING`].
    fn place_subtree(
        &self,
        root: usize,
        left: f64,
        depth: f64,
        points: &mut [Option<Point>],
    ) -> f64 {
        // Marks it as visited.
        points[root] = Some(Point::default());
        let mut right = left;
        for edge in &self.edges {
            let child = match edge.ends {
                [own, other] | [other, own] if own == root => other,
                _ => continue,
            };
            if points[child].is_none() {
                right = self.place_subtree(child, right, depth + 1.0, points);
            }
        }
        let right = right.max(left + 1.0);
        points[root] = Some([left.midpoint(right) * SPACING, (depth + 0.5) * SPACING]);
        right
    }

    fn draw(&self, caption: Message, mut points: Vec<Point>) -> Drawing {
        let longest_weight = self
            .edges
            .iter()
            .map(|edge| edge.weight.len())
            .max()
            .unwrap_or(0);
        let stretch = (longest_weight as f64 / WEIGHT_ROOM).max(1.0);
        for [x, _] in &mut points {
            *x = (*x * stretch).round();
        }
        let furthest = |axis: usize| points.iter().map(|point| point[axis]).fold(0.0, f64::max);
        let mark = |(&at, vertex): (&Point, usize)| Mark {
            at,
            label: vertex.to_string(),
            shade: 0,
        };
        let link = |edge: &Edge| Link {
            from: points[edge.ends[0]],
            to: points[edge.ends[1]],
            label: edge.weight.clone(),
        };
        Drawing {
            caption: caption.to_string(),
            width: furthest(0) + SPACING * stretch / 2.0,
            height: furthest(1) + SPACING / 2.0,
            cell: None,
            marks: points.iter().zip(self.base..).map(mark).collect(),
            links: self.edges.iter().map(link).collect(),
        }
    }
}
