//! Graphs whose vertices fall on two sides, with every edge from one to the other.

use std::collections::HashSet;

use duipai_generators::Dice;

use super::graph::{Edge, goes_only_upward, upward};
use super::syntax::EdgeRules;

pub fn is_bipartite(vertices: usize, edges: &[Edge]) -> bool {
    let sides = sides(vertices, edges);
    edges.iter().all(|&[from, to]| sides[from] != sides[to])
}

/// 0 or 1 for each vertex, such that a spanning forest crosses. Each part starts on the smaller side.
fn sides(vertices: usize, edges: &[Edge]) -> Vec<usize> {
    const UNSEEN: usize = 2;
    let mut neighbours = vec![Vec::new(); vertices];
    for &[from, to] in edges {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut sides = vec![UNSEEN; vertices];
    let mut sizes = [0, 0];
    for start in 0..vertices {
        if sides[start] != UNSEEN {
            continue;
        }
        sides[start] = usize::from(sizes[1] < sizes[0]);
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            sizes[sides[vertex]] += 1;
            for &next in &neighbours[vertex] {
                if sides[next] == UNSEEN {
                    sides[next] = 1 - sides[vertex];
                    pending.push(next);
                }
            }
        }
    }
    sides
}

/// Drops the edges that close odd cycles, and adds random ones until there are `count`.
pub fn fill(
    edges: &mut Vec<Edge>,
    rules: EdgeRules,
    vertices: usize,
    count: usize,
    dice: &mut Dice,
) {
    let ways = if goes_only_upward(rules) { 1 } else { 2 };
    let mut members = keep_crossing(edges, vertices);
    let pairs = |[left, right]: &[Vec<usize>; 2]| ways * left.len() * right.len();
    // The sides of a star are too unequal for many edges, and those of a chain are not.
    if rules.simple && pairs(&members) < count {
        *edges = (1..vertices).map(|to| [to - 1, to]).collect();
        members = keep_crossing(edges, vertices);
    }
    let [left, right] = &members;
    let mut taken: HashSet<Edge> = edges.iter().copied().collect();
    let directed = |edge: Edge, way: usize| match (ways, way) {
        (1, _) => upward(edge),
        (_, 0) => edge,
        _ => [edge[1], edge[0]],
    };
    // In a dense graph, random pairs would mostly be taken already.
    if rules.simple && pairs(&members) <= 4 * count {
        let pair = |at: usize| [left[at % left.len()], right[at / left.len()]];
        let all = (0..pairs(&members)).map(|at| directed(pair(at / ways), at % ways));
        let mut free: Vec<Edge> = all.filter(|edge| !taken.contains(edge)).collect();
        dice.shuffle(&mut free);
        free.truncate(count.saturating_sub(edges.len()));
        edges.extend(free);
        return;
    }
    while edges.len() < count && !right.is_empty() {
        let edge = directed([dice.pick(left), dice.pick(right)], dice.index(ways));
        if !rules.simple || taken.insert(edge) {
            edges.push(edge);
        }
    }
}

/// Returns the vertices of each side.
fn keep_crossing(edges: &mut Vec<Edge>, vertices: usize) -> [Vec<usize>; 2] {
    let sides = sides(vertices, edges);
    edges.retain(|&[from, to]| sides[from] != sides[to]);
    [0, 1].map(|side| (0..vertices).filter(|&it| sides[it] == side).collect())
}
