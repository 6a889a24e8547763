//! Trees and graphs, as repetitions of a line that starts with two vertices.

use super::{Compiled, Compiler};
use crate::format::formula::Formula;
use crate::format::schema::{Edges, Node, Number, Repeat, SizeCap, Slot, first_label};
use crate::format::syntax::{self, EdgeRules, Op};

/// A count that many graphs share is narrowed only until its bounds have this many terms.
const MAX_NARROWED_TERMS: usize = 64;

impl<'a> Compiler<'a> {
    pub(super) fn edges(&mut self, edges: &'a syntax::Edges) -> Compiled<Node> {
        let vertices = self.formula(&edges.vertices)?;
        let times = match &edges.count {
            Some(count) => self.formula(count)?,
            None => vertices.clone().with(Op::Subtract, 1),
        };
        self.mark_counts(&vertices);
        self.mark_counts(&times);
        if let Formula::Value(count) = times {
            self.narrow_edge_count(count, &vertices, edges.rules);
        }

        let first = first_label(edges.rules.from_zero);
        let end = |name: &str| Number {
            name: name.to_owned(),
            span: edges.span.clone(),
            low: first.into(),
            high: vertices.clone().with(Op::Add, first - 1),
            ..Number::default()
        };
        let ((ends, body), owns) = self.repeated(|compiler| {
            let ends = [compiler.add(end("u")), compiler.add(end("v"))];
            let mut body = ends.map(Node::Number).to_vec();
            compiler.line(&edges.rest, &mut body)?;
            Ok((ends, body))
        })?;
        Ok(Node::Repeat(Repeat {
            span: edges.span.clone(),
            times,
            body,
            owns,
            edges: Some(Edges {
                ends,
                vertices,
                is_tree: edges.count.is_none(),
                rules: edges.rules,
            }),
            ..Repeat::default()
        }))
    }

    /// Statements say `m <= 2e5` and leave it to the reader that so many edges must fit.
    fn narrow_edge_count(&mut self, count: Slot, vertices: &Formula, rules: EdgeRules) {
        let number = &mut self.numbers[count];
        number.size_cap = Some(SizeCap::EdgeCount);
        let vertices_come_later = vertices.slots().iter().any(|&slot| slot >= count);
        let terms = number.high.leaves().len() + number.low.leaves().len();
        if vertices_come_later || terms > MAX_NARROWED_TERMS {
            return;
        }
        let spanning = vertices.clone().with(Op::Subtract, 1);
        if rules.connected {
            number.low = number.low.clone().with(Op::Max, spanning.clone());
        }
        if rules.acyclic && !rules.directed {
            number.high = number.high.clone().with(Op::Min, spanning);
        } else if rules.simple {
            let both_ways = rules.directed && !rules.acyclic && !rules.ordered;
            let pairs = spanning.with(Op::Multiply, vertices.clone());
            let most = pairs.with(Op::Divide, if both_ways { 1 } else { 2 });
            number.high = number.high.clone().with(Op::Min, most);
        }
    }
}
