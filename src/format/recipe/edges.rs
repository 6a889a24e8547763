//! The shapes of trees and graphs. Vertices count from 0, and until they are labelled each edge
//! goes upward, which keeps every rule that a format can state but `bipartite`.

use std::collections::HashSet;

use duipai_generators::Dice;

use super::shape::Shape;
use crate::format::graph::{self, Edge};
use crate::format::schema::Edges;

/// In a deep tree, so many vertices in a hundred hang beside the path.
const BRANCH_PERCENT: i64 = 10;
/// A lattice is square, or has this many columns. The narrow one is what makes SPFA slow.
const NARROW_LATTICE: usize = 10;

/// The parent of a `child` from 1 up, in a tree of so many `vertices`.
pub fn parent(shape: Shape, child: usize, vertices: usize, dice: &mut Dice) -> usize {
    let spine = vertices.div_ceil(2);
    match shape {
        Shape::Chain => child - 1,
        Shape::Star | Shape::Hub => 0,
        Shape::Binary => (child - 1) / 2,
        Shape::Binomial => child & (child - 1),
        Shape::Broom => child.min(spine) - 1,
        Shape::Caterpillar if child >= spine => child - spine,
        Shape::Caterpillar => child - 1,
        Shape::Deep => (child - 1).saturating_sub(dice.percent(BRANCH_PERCENT).into()),
        _ => dice.index(child),
    }
}

pub fn make(
    [structure, labels]: [Shape; 2],
    schema: &Edges,
    vertices: usize,
    count: usize,
    seed: usize,
    dice: &mut Dice,
) -> Vec<Edge> {
    if vertices == 0 {
        return Vec::new();
    }
    let rules = schema.rules;
    let is_forest = schema.is_tree || (rules.acyclic && !rules.directed);
    let mut edges = match structure {
        Shape::Lattice => lattice(vertices, seed),
        Shape::Hub if !is_forest && vertices > 2 => hub(vertices, count, rules.simple),
        Shape::Random if !is_forest && !rules.connected && seed % 2 == 1 => Vec::new(),
        _ => (1..vertices)
            .map(|child| [parent(structure, child, vertices, dice), child])
            .collect(),
    };
    edges.truncate(count);
    if matches!(structure, Shape::Chain | Shape::Deep | Shape::Lattice) {
        add_short_chords(&mut edges, vertices, count);
    }
    if edges.len() < count || rules.bipartite {
        graph::fill(&mut edges, rules, vertices, count, dice);
    }
    match labels {
        // The first vertex stays at the end of a chain, since that is where searches start.
        Shape::Shuffled => graph::relabel(&mut edges, rules, vertices, true, dice),
        Shape::Reversed => edges.reverse(),
        _ => {}
    }
    if labels == Shape::Reversed && !rules.directed && !rules.ordered {
        edges.iter_mut().for_each(|edge| edge.reverse());
    }
    edges
}

/// A spanning tree comes first, so that any longer start of it is connected.
fn lattice(vertices: usize, seed: usize) -> Vec<Edge> {
    let width = match seed % 2 {
        0 => vertices.isqrt(),
        _ => NARROW_LATTICE,
    };
    let along = |to: usize| [to - if to < width { 1 } else { width }, to];
    let across = (width..vertices).filter(|to| !to.is_multiple_of(width));
    let tree = (1..vertices).map(along);
    tree.chain(across.map(|to| [to - 1, to])).collect()
}

/// One vertex is reached from the first in many ways, and leads to all the rest. Without parallel
/// edges, each way goes through a vertex of its own.
fn hub(vertices: usize, count: usize, is_simple: bool) -> Vec<Edge> {
    let spare = count.saturating_sub(vertices - 1);
    let mut edges = Vec::new();
    let hub = if is_simple {
        let hub = (spare + 1).min(vertices / 2) + 1;
        edges.extend((1..hub).map(|between| [0, between]));
        edges.extend((1..hub).map(|between| [between, hub]));
        hub
    } else {
        edges.resize((spare + 1).min(count / 2).max(1), [0, 1]);
        1
    };
    let onward = (hub + 1..vertices).map(|to| [hub, to]);
    if is_simple {
        edges.extend(onward);
    } else {
        edges.extend(onward.cycle().take(count.saturating_sub(edges.len())));
    }
    edges
}

/// Joins vertices whose numbers are close, so that the graph stays deep.
fn add_short_chords(edges: &mut Vec<Edge>, vertices: usize, count: usize) {
    if edges.len() >= count {
        return;
    }
    let taken: HashSet<Edge> = edges.iter().copied().collect();
    let chords = (2..vertices).flat_map(|gap| (gap..vertices).map(move |to| [to - gap, to]));
    let wanted = count - edges.len();
    edges.extend(chords.filter(|chord| !taken.contains(chord)).take(wanted));
}
