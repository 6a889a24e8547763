//! Trees and graphs: lines whose first two fields name vertices and keep a rule that only edges
//! would.

use super::{Describer, Row, Scopes, column};
use crate::format::graph::{self, Edge};
use crate::format::infer::field::Numbers;
use crate::format::syntax::{EdgeRules, Edges, Length, Span, Statement};

/// A larger number is taken to bound values, not to count vertices.
const MAX_VERTICES: usize = 10_000_000;

/// One sample's, with vertices from 0.
struct Graph {
    vertices: usize,
    edges: Vec<Edge>,
}

impl Graph {
    fn is_connected(&self) -> bool {
        graph::joins(self.vertices, &self.edges) + 1 >= self.vertices
    }

    fn is_forest(&self) -> bool {
        graph::joins(self.vertices, &self.edges) == self.edges.len()
    }
}

impl Describer {
    pub(super) fn edges(
        &mut self,
        outer: &[Row],
        rows: &[Row],
        times: &Length,
        fields: usize,
    ) -> Option<Statement> {
        let Length::Stated(count) = times else {
            return None;
        };
        let scopes = Scopes::new(rows, fields);
        let columns = [column(rows, &scopes, 0), column(rows, &scopes, 1)];
        let ends = [Numbers::of(&columns[0])?, Numbers::of(&columns[1])?];
        let base = ends[0].least.min(ends[1].least);
        if !matches!(base, 0 | 1) || ends.iter().any(|end| end.decimals > 0) {
            return None;
        }
        let of = self.vertex_count(&ends, base)?;
        let vertices = self.scope[of].expr.clone()?;
        let graphs = graphs(outer, rows, &ends, of, base)?;

        let is_tree = *count == vertices.clone().plus(-1)
            && graphs
                .iter()
                .all(|graph| graph.is_connected() && graph.is_forest());
        let mut rules = if is_tree {
            tree_rules(&graphs)
        } else {
            graph_rules(&graphs)?
        };
        rules.ordered = are_ordered(&graphs);
        rules.from_zero = base == 0;

        self.mark_count(of, 2);
        for _ in ends {
            self.declare(None);
        }
        Some(Statement::Edges(Edges {
            vertices,
            count: (!is_tree).then(|| count.clone()),
            rules,
            rest: self.singles(rows, 2..fields)?,
            span: Span::default(),
        }))
    }

    /// The value in scope whose last vertex the ends reach and never pass.
    fn vertex_count(&self, ends: &[Numbers; 2], base: i64) -> Option<usize> {
        (0..self.scope.len()).find(|&of| {
            let greatest_gap = || {
                ends.iter()
                    .map(|end| end.gap(|seen| seen.scope[of]).most)
                    .max()
            };
            let known = &self.scope[of];
            known.expr.is_some() && !known.counts_tests && greatest_gap() == Some(base - 1)
        })
    }
}

fn graphs(
    outer: &[Row],
    rows: &[Row],
    ends: &[Numbers; 2],
    of: usize,
    base: i64,
) -> Option<Vec<Graph>> {
    let mut graphs = Vec::new();
    for row in outer {
        let vertices = usize::try_from(row.cursor.values[of]).ok()?;
        if vertices > MAX_VERTICES {
            return None;
        }
        graphs.push(Graph {
            vertices,
            edges: Vec::new(),
        });
    }
    for (at, row) in rows.iter().enumerate() {
        graphs[row.group]
            .edges
            .push(ends.each_ref().map(|end| (end.values[at] - base) as usize));
    }
    Some(graphs)
}

fn are_ordered(graphs: &[Graph]) -> bool {
    graphs.iter().all(|graph| graph::is_ordered(&graph.edges))
}

fn tree_rules(trees: &[Graph]) -> EdgeRules {
    let directed = trees
        .iter()
        .all(|tree| graph::has_one_parent_each(&tree.edges));
    let rooted = directed
        && !trees
            .iter()
            .any(|tree| graph::first_has_parent(&tree.edges));
    EdgeRules {
        directed,
        rooted,
        ..EdgeRules::default()
    }
}

/// `None` if nothing shows that the pairs are edges.
fn graph_rules(graphs: &[Graph]) -> Option<EdgeRules> {
    let are_simple = |directed| {
        graphs
            .iter()
            .all(|graph| graph::is_simple(&graph.edges, directed))
    };
    let simple = are_simple(true);
    let connected = graphs.iter().all(Graph::is_connected);
    let are_forests = graphs.iter().all(Graph::is_forest);
    let has_cycle = |graph: &Graph| graph::has_directed_cycle(graph.vertices, &graph.edges);
    // Forests and ordered edges have no directed cycle whatever the statement says.
    let are_dags = !are_ordered(graphs) && !are_forests && !graphs.iter().any(has_cycle);
    if !simple && !connected && !are_dags {
        return None;
    }
    Some(EdgeRules {
        simple,
        connected,
        directed: are_dags || (simple && !are_simple(false)),
        acyclic: are_dags || are_forests,
        ..EdgeRules::default()
    })
}
