//! Trees and graphs.

use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::lex::Kind;
use crate::format::syntax::{Edges, Node, Number, Repeat, Slot, Use};
use crate::model::msg;

const TREE_WORDS: [&str; 4] = ["directed", "rooted", "ordered", "from"];
const GRAPH_WORDS: [&str; 6] = [
    "simple",
    "connected",
    "acyclic",
    "directed",
    "ordered",
    "from",
];

impl Parser<'_> {
    /// `tree(n)` or `graph(n, m)`, its properties, and what else is on each edge's line.
    pub(super) fn edges(&mut self) -> Parsed<Node> {
        let start = self.next;
        let tree = self.advance().text == "tree";
        self.expect("(")?;
        let vertices = self.expression()?;
        let times = if tree {
            vertices.clone().with(Op::Subtract, 1)
        } else {
            self.expect(",").and_then(|()| self.expression())?
        };
        self.expect(")")?;
        self.mark_counts(&vertices);
        self.mark_counts(&times);
        let mut edges = Edges {
            vertices,
            base: 1,
            tree,
            ..Edges::default()
        };
        let words: &[&str] = if tree { &TREE_WORDS } else { &GRAPH_WORDS };
        while self.peek().kind == Kind::Name {
            if self.is(0, "from") {
                edges.base = self.base()?;
                continue;
            }
            let word = self.advance();
            match Some(word.text).filter(|word| words.contains(word)) {
                Some("simple") => edges.simple = true,
                Some("connected") => edges.connected = true,
                Some("acyclic") => edges.acyclic = true,
                Some("directed") => edges.directed = true,
                Some("rooted") => (edges.rooted, edges.directed) = (true, true),
                Some(_) => edges.ordered = true,
                None => {
                    return Err(self.misspelt(
                        &word,
                        words,
                        msg!("format.want_one_of", words = words.join(", ")),
                    ));
                }
            }
        }
        if let (false, Expr::Value(count)) = (tree, &times) {
            self.bound_edge_count(*count, &edges);
        }
        let span = self.since(start);
        let (body, owns) = self.inside_repetition(|parser| {
            let high = edges.vertices.clone().with(Op::Add, edges.base - 1);
            let end = |name: &str| Number {
                name: name.to_owned(),
                span: span.clone(),
                low: edges.base.into(),
                high: high.clone(),
                ..Number::default()
            };
            edges.ends = ["u", "v"].map(|name| parser.add(end(name)));
            let mut body = edges.ends.map(Node::Number).to_vec();
            if parser.eat(",") {
                parser.rest_of_line(&mut body)?
            } else {
                body.push(Node::LineEnd)
            }
            Ok(body)
        })?;
        Ok(Node::Repeat(Repeat {
            span,
            times,
            body,
            owns,
            edges: Some(edges),
            ..Repeat::default()
        }))
    }

    /// Statements say `m <= 2e5` and leave it to the reader that so many edges must fit.
    fn bound_edge_count(&mut self, count: Slot, edges: &Edges) {
        let number = &mut self.numbers[count];
        number.used_as = Use::EdgeCount;
        // Bounded once at most, which keeps its expressions small.
        if edges.vertices.slots().iter().any(|&slot| slot >= count)
            || number.high.leaves().len() + number.low.leaves().len() > 64
        {
            return;
        }
        let spanning = edges.vertices.clone().with(Op::Subtract, 1);
        if edges.connected {
            number.low = number.low.clone().with(Op::Max, spanning.clone());
        }
        let both_ways = edges.directed && !edges.acyclic && !edges.ordered;
        let pairs = spanning
            .clone()
            .with(Op::Multiply, edges.vertices.clone())
            .with(Op::Divide, if both_ways { 1 } else { 2 });
        let most = if edges.acyclic && !edges.directed {
            Some(spanning)
        } else {
            edges.simple.then_some(pairs)
        };
        if let Some(most) = most {
            number.high = number.high.clone().with(Op::Min, most);
        }
    }
}
