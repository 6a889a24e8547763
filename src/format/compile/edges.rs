//! Trees and graphs, as repetitions of a line that starts with two vertices.

use super::{Compiled, Compiler};
use crate::format::formula::Formula;
use crate::format::schema::{Edges, Node, Number, Repeat, SizeCap, Slot, first_label};
use crate::format::syntax::{self, ENDS, EdgeRules, Op};

/// A count that many graphs share is narrowed only until its bounds have this many terms.
const MAX_NARROWED_TERMS: usize = 64;

impl<'a> Compiler<'a> {
    pub(super) fn edges(&mut self, edges: &'a syntax::Edges) -> Compiled<Node> {
        self.span = edges.span.clone();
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

        if edges.rules.loopless || edges.rules.bipartite {
            let has_two = Formula::from(2).with(Op::AtMost, vertices.clone());
            self.steer(times.clone().with(Op::Less, 1).with(Op::Or, has_two));
        }

        let first = first_label(edges.rules.from_zero);
        let end = |name: &str| Number {
            name: name.to_owned(),
            span: edges.span.clone(),
            low: first.into(),
            high: vertices.clone().with(Op::Add, first - 1),
            ..Number::default()
        };
        let ((ends, body), repetition) = self.repeated(|compiler| {
            let ends = ENDS.map(|name| compiler.add(end(name)));
            for (name, slot) in ENDS.into_iter().zip(ends) {
                if compiler.look_up(name).is_none() {
                    compiler.names.push((name, slot));
                }
            }
            let mut body = ends.map(Node::Number).to_vec();
            for item in &edges.rest {
                compiler.item(item, &mut body)?;
            }
            body.push(Node::LineEnd);
            Ok((ends, body))
        })?;
        Ok(Node::Repeat(Repeat {
            span: edges.span.clone(),
            times,
            body,
            edges: Some(Edges {
                ends,
                vertices,
                is_tree: edges.count.is_none(),
                rules: edges.rules,
            }),
            ..repetition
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
            let most = if rules.bipartite {
                let pairs = vertices
                    .clone()
                    .with(Op::Multiply, vertices.clone())
                    .with(Op::Divide, 4);
                if both_ways {
                    pairs.with(Op::Multiply, 2)
                } else {
                    pairs
                }
            } else {
                let pairs = spanning.with(Op::Multiply, vertices.clone());
                pairs.with(Op::Divide, if both_ways { 1 } else { 2 })
            };
            number.high = number.high.clone().with(Op::Min, most);
        }
    }
}
