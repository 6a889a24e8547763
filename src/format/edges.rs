//! Trees and graphs: making their edges, and checking them. Vertices count from 0 here.

use std::collections::HashSet;

use duipai_generators::Dice;

use super::syntax::Edges;
use crate::model::{Message, msg};
use crate::union_find::UnionFind;

pub type Edge = [usize; 2];

pub fn is_simple(edges: &[Edge], directed: bool) -> bool {
    let mut seen = HashSet::new();
    edges.iter().all(|&[from, to]| {
        from != to
            && seen.insert(if directed {
                (from, to)
            } else {
                (from.min(to), from.max(to))
            })
    })
}

/// How many of the edges join two parts that the earlier ones left apart.
pub fn joins(vertices: usize, edges: &[Edge]) -> usize {
    let mut forest = UnionFind::new(vertices);
    edges
        .iter()
        .filter(|&&[from, to]| forest.join(from, to))
        .count()
}

pub fn has_directed_cycle(vertices: usize, edges: &[Edge]) -> bool {
    let (mut incoming, mut targets) = (vec![0; vertices], vec![Vec::new(); vertices]);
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
            free.extend((incoming[to] == 0).then_some(to));
        }
    }
    incoming.iter().any(|&left| left > 0)
}

pub fn has_one_parent_each(edges: &[Edge]) -> bool {
    let mut children = HashSet::new();
    edges.iter().all(|&[_, child]| children.insert(child))
}

/// The first rule that `edges` break.
pub fn flaw(rules: &Edges, vertices: usize, edges: &[Edge]) -> Option<Message> {
    if edges
        .as_flattened()
        .iter()
        .any(|&vertex| vertex >= vertices)
    {
        return Some(msg!("input.no_such_vertex"));
    }
    let joins = joins(vertices, edges);
    let has_cycle = || {
        if rules.directed && !rules.tree {
            has_directed_cycle(vertices, edges)
        } else {
            joins < edges.len()
        }
    };
    Some(match () {
        () if rules.simple && !is_simple(edges, rules.directed) => msg!("input.not_simple"),
        () if (rules.tree || rules.acyclic) && has_cycle() => msg!("input.cycle"),
        () if rules.connected && joins + 1 < vertices => msg!("input.disconnected"),
        () if rules.ordered && edges.iter().any(|[from, to]| from > to) => {
            msg!("input.not_ordered")
        }
        () if rules.tree && rules.directed && !has_one_parent_each(edges) => {
            msg!("input.two_parents")
        }
        () if rules.rooted && edges.iter().any(|&[_, child]| child == 0) => {
            msg!("input.root_has_parent")
        }
        () => return None,
    })
}

/// `count` edges that keep the rules if any can.
pub fn plan(rules: &Edges, vertices: usize, count: usize, dice: &mut Dice) -> Vec<Edge> {
    if vertices == 0 {
        return Vec::new();
    }
    let is_forest = rules.tree || (rules.acyclic && !rules.directed);
    let mut edges = if is_forest || rules.connected || dice.percent(40) {
        spanning_tree(vertices, dice)
    } else {
        Vec::new()
    };
    if edges.len() > count {
        dice.shuffle(&mut edges);
        edges.truncate(count);
    }
    // Until they are renamed, an edge that goes upward cannot be on a directed cycle.
    let upward = rules.acyclic || rules.ordered || !rules.directed;
    if rules.simple && vertices.saturating_mul(vertices) <= 8 * count + 100 {
        let taken: HashSet<Edge> = edges.iter().copied().collect();
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
        let mut free: Vec<Edge> = pairs
            .filter(|edge| {
                (edge[0] < edge[1] || (!upward && edge[0] > edge[1])) && !taken.contains(edge)
            })
            .collect();
        dice.shuffle(&mut free);
        edges.extend(free.into_iter().take(count - edges.len()));
    } else {
        let mut taken: HashSet<Edge> = edges.iter().copied().collect();
        let loops = !rules.simple && !rules.acyclic || vertices == 1;
        while edges.len() < count {
            let [from, to] = [dice.index(vertices), dice.index(vertices)];
            let edge = if upward {
                [from.min(to), from.max(to)]
            } else {
                [from, to]
            };
            if (from != to || loops) && (!rules.simple || taken.insert(edge)) {
                edges.push(edge);
            }
        }
    }

    if dice.percent(75) {
        let mut names: Vec<usize> = (0..vertices).collect();
        if !(rules.directed && rules.ordered) {
            dice.shuffle(&mut names[usize::from(rules.rooted)..]);
        }
        dice.shuffle(&mut edges);
        for edge in &mut edges {
            *edge = edge.map(|vertex| names[vertex]);
            if if rules.ordered {
                edge[0] > edge[1]
            } else {
                !rules.directed && dice.percent(50)
            } {
                edge.reverse();
            }
        }
    }
    edges
}

/// A chain, a star, a binary tree, a caterpillar, a deep tree or a random one; each parent is below its child.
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
