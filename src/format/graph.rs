//! Trees and graphs: making their edges, and checking them. Vertices count from 0 here.

use std::collections::HashSet;

use duipai_generators::Dice;

use super::bipartite;
use super::schema::Edges;
use super::syntax::EdgeRules;
use crate::model::{Message, msg};
use crate::union_find::UnionFind;

pub type Edge = [usize; 2];

pub fn is_simple(edges: &[Edge], directed: bool) -> bool {
    let mut seen = HashSet::new();
    for &edge @ [from, to] in edges {
        if from == to || !seen.insert(if directed { edge } else { upward(edge) }) {
            return false;
        }
    }
    true
}

/// How many of the edges join two parts that the earlier ones left apart.
pub fn joins(vertices: usize, edges: &[Edge]) -> usize {
    let mut parts = UnionFind::new(vertices);
    let mut joins = 0;
    for &[from, to] in edges {
        if parts.join(from, to) {
            joins += 1;
        }
    }
    joins
}

/// By Kahn's algorithm: what cannot be sorted topologically is on or behind a cycle.
pub fn has_directed_cycle(vertices: usize, edges: &[Edge]) -> bool {
    let mut incoming = vec![0; vertices];
    let mut targets = vec![Vec::new(); vertices];
    for &[from, to] in edges {
        incoming[to] += 1;
        targets[from].push(to);
    }
    let mut free: Vec<usize> = (0..vertices)
        .filter(|&vertex| incoming[vertex] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        for &to in &targets[vertex] {
            incoming[to] -= 1;
            if incoming[to] == 0 {
                free.push(to);
            }
        }
    }
    incoming.iter().any(|&left| left > 0)
}

pub fn has_one_parent_each(edges: &[Edge]) -> bool {
    let children: HashSet<usize> = edges.iter().map(|&[_, child]| child).collect();
    children.len() == edges.len()
}

pub fn is_ordered(edges: &[Edge]) -> bool {
    edges.iter().all(|[from, to]| from <= to)
}

pub fn first_has_parent(edges: &[Edge]) -> bool {
    edges.iter().any(|&[_, child]| child == 0)
}

pub fn validate(schema: &Edges, vertices: usize, edges: &[Edge]) -> Result<(), Message> {
    let Edges { is_tree, rules, .. } = *schema;
    if edges
        .as_flattened()
        .iter()
        .any(|&vertex| vertex >= vertices)
    {
        return Err(msg!("input.no_such_vertex"));
    }
    if rules.simple && !is_simple(edges, rules.directed) {
        return Err(msg!("input.not_simple"));
    }
    if rules.loopless && edges.iter().any(|[from, to]| from == to) {
        return Err(msg!("input.loop"));
    }
    if rules.bipartite && !bipartite::is_bipartite(vertices, edges) {
        return Err(msg!("input.not_bipartite"));
    }
    let joins = joins(vertices, edges);
    let has_cycle = || {
        if rules.directed && !is_tree {
            has_directed_cycle(vertices, edges)
        } else {
            joins < edges.len()
        }
    };
    if (is_tree || rules.acyclic) && has_cycle() {
        return Err(msg!("input.cycle"));
    }
    if rules.connected && joins + 1 < vertices {
        return Err(msg!("input.disconnected"));
    }
    if rules.ordered && !is_ordered(edges) {
        return Err(msg!("input.not_ordered"));
    }
    if is_tree && rules.directed && !has_one_parent_each(edges) {
        return Err(msg!("input.two_parents"));
    }
    if rules.rooted && first_has_parent(edges) {
        return Err(msg!("input.root_has_parent"));
    }
    Ok(())
}

/// `count` edges that keep the rules if any can.
pub fn sample(schema: &Edges, vertices: usize, count: usize, dice: &mut Dice) -> Vec<Edge> {
    if vertices == 0 {
        return Vec::new();
    }
    let rules = schema.rules;
    let is_forest = schema.is_tree || (rules.acyclic && !rules.directed);
    let mut edges = Vec::new();
    if !is_forest && !rules.acyclic && count >= vertices && dice.percent(15) {
        edges = circulant(rules, vertices, count, dice);
    } else if is_forest || rules.connected || dice.percent(40) {
        edges = spanning_tree(vertices, dice);
    }
    if edges.len() > count {
        dice.shuffle(&mut edges);
        edges.truncate(count);
    }
    fill(&mut edges, rules, vertices, count, dice);
    if dice.percent(75) {
        relabel(&mut edges, rules, vertices, rules.rooted, dice);
    }
    edges
}

/// Adds random edges until there are `count`.
pub fn fill(
    edges: &mut Vec<Edge>,
    rules: EdgeRules,
    vertices: usize,
    count: usize,
    dice: &mut Dice,
) {
    // In a dense graph, random pairs would mostly be taken already.
    let is_dense = vertices.saturating_mul(vertices) <= 8 * count + 100;
    if rules.bipartite {
        bipartite::fill(edges, rules, vertices, count, dice);
    } else if rules.simple && is_dense {
        add_free_pairs(edges, rules, vertices, count, dice);
    } else {
        add_random_pairs(edges, rules, vertices, count, dice);
    }
}

pub fn upward([from, to]: Edge) -> Edge {
    [from.min(to), from.max(to)]
}

/// Until the vertices are relabelled, edges that all go upward cannot form a directed cycle.
pub fn goes_only_upward(rules: EdgeRules) -> bool {
    rules.acyclic || rules.ordered || !rules.directed
}

fn add_free_pairs(
    edges: &mut Vec<Edge>,
    rules: EdgeRules,
    vertices: usize,
    count: usize,
    dice: &mut Dice,
) {
    let taken: HashSet<Edge> = edges.iter().copied().collect();
    let mut free = Vec::new();
    for from in 0..vertices {
        for to in 0..vertices {
            let is_allowed = from < to || (from > to && !goes_only_upward(rules));
            if is_allowed && !taken.contains(&[from, to]) {
                free.push([from, to]);
            }
        }
    }
    dice.shuffle(&mut free);
    free.truncate(count - edges.len());
    edges.extend(free);
}

fn add_random_pairs(
    edges: &mut Vec<Edge>,
    rules: EdgeRules,
    vertices: usize,
    count: usize,
    dice: &mut Dice,
) {
    let mut taken: HashSet<Edge> = edges.iter().copied().collect();
    let allows_loops = !(rules.simple || rules.acyclic || rules.loopless) || vertices == 1;
    while edges.len() < count {
        let mut edge = [dice.index(vertices), dice.index(vertices)];
        if goes_only_upward(rules) {
            edge = upward(edge);
        }
        if (edge[0] != edge[1] || allows_loops) && (!rules.simple || taken.insert(edge)) {
            edges.push(edge);
        }
    }
}

/// Shuffles the labels, the edges and each edge's ends, as far as the rules allow.
pub fn relabel(
    edges: &mut [Edge],
    rules: EdgeRules,
    vertices: usize,
    keeps_first: bool,
    dice: &mut Dice,
) {
    let mut labels: Vec<usize> = (0..vertices).collect();
    if !(rules.directed && rules.ordered) {
        let first_movable = if keeps_first { 1 } else { 0 };
        dice.shuffle(&mut labels[first_movable..]);
    }
    dice.shuffle(edges);
    for edge in edges {
        *edge = edge.map(|vertex| labels[vertex]);
        if rules.ordered {
            *edge = upward(*edge);
        } else if !rules.directed && dice.percent(50) {
            edge.reverse();
        }
    }
}

/// A chain, a star, a binary tree, a caterpillar, a deep tree or a random one. Each parent is less
/// than its child.
fn spanning_tree(vertices: usize, dice: &mut Dice) -> Vec<Edge> {
    let shape = dice.roll(0..=9);
    let mut parent = |child: usize| match shape {
        0 => child - 1,
        1 => 0,
        2 => (child - 1) / 2,
        3 if child > vertices / 2 => dice.index(vertices / 2 + 1),
        3 => child - 1,
        4 | 5 => child - 1 - dice.index(child.min(3)),
        _ => dice.index(child),
    };
    (1..vertices).map(|child| [parent(child), child]).collect()
}

/// Up to `count` edges that join each vertex of a ring to those at some distances. All degrees are
/// then equal, which chance hardly ever gives, and which leaves a greedy choice nothing to go by.
fn circulant(rules: EdgeRules, vertices: usize, count: usize, dice: &mut Dice) -> Vec<Edge> {
    let mut distances: Vec<usize> = (1..=vertices / 2).collect();
    // A distance of 1 joins the whole ring.
    let first_movable = usize::from(rules.connected).min(distances.len());
    dice.shuffle(&mut distances[first_movable..]);
    let mut edges = Vec::new();
    for distance in distances {
        let is_diameter = 2 * distance == vertices;
        let starts = if is_diameter { distance } else { vertices };
        if edges.len() + starts <= count {
            edges.extend((0..starts).map(|from| [from, (from + distance) % vertices]));
        }
    }
    if goes_only_upward(rules) {
        edges = edges.into_iter().map(upward).collect();
    }
    edges
}

#[test]
fn small_regular_graphs_come_up_and_keep_the_rules() {
    let mut dice = Dice::new(1, 0);
    let mut counts_of_parts = |connected| -> HashSet<usize> {
        let rules = EdgeRules {
            simple: true,
            connected,
            ..EdgeRules::default()
        };
        let graphs = (0..50).map(|_| circulant(rules, 12, 12, &mut dice));
        let counts = graphs.map(|edges| {
            let degree = |vertex| edges.iter().filter(|it| it.contains(&vertex)).count();
            assert!(is_simple(&edges, false) && (0..12).all(|it| degree(it) == degree(0)));
            12 - joins(12, &edges)
        });
        counts.collect()
    };
    assert_eq!(counts_of_parts(true), HashSet::from([1]));
    assert!(counts_of_parts(false).is_superset(&HashSet::from([1, 2, 3, 4])));
}
