//! Lines, repetitions, trees and graphs.

use super::{Parsed, Parser, not_one_of};
use crate::format::lex::Kind;
use crate::format::syntax::{Block, EdgeRules, Edges, Item, Length, Repeat, Statement};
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
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let outer_names = self.names.len();
        let mut alternatives = vec![self.statements()?];
        while self.eat("|") {
            self.names.truncate(outer_names);
            alternatives.push(self.statements()?);
        }
        Ok(Block { alternatives })
    }

    fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.ends_alternative() {
            if self.eat(";") {
                continue;
            }
            statements.push(self.statement()?);
            if !self.sees(0, &[";"]) && !self.ends_alternative() {
                return Err(self.unexpected(msg!("format.want_separator")));
            }
        }
        if statements.is_empty() {
            return Err(self.unexpected(msg!("format.want_item")));
        }
        Ok(statements)
    }

    fn ends_alternative(&self) -> bool {
        self.sees(0, &["}", "|"]) || self.peek().kind == Kind::End
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let is_field = self.sees(1, &[":", "["]);
        if !is_field && self.sees(0, &["repeat"]) {
            self.repeat().map(Statement::Repeat)
        } else if !is_field && self.sees(0, &["tree", "graph"]) {
            self.edges().map(Statement::Edges)
        } else {
            self.items().map(Statement::Line)
        }
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = vec![self.item()?];
        while self.eat(",") {
            items.push(self.item()?);
        }
        Ok(items)
    }

    fn repeat(&mut self) -> Parsed<Repeat> {
        let start = self.next;
        self.advance();
        let times = self.length()?;
        let span = self.since(start);
        let distinct = self.eat("distinct");
        if self.sees(0, &[";"]) && self.sees(1, &["{"]) {
            self.advance();
        }
        self.expect("{")?;
        let body = self.repeated(Self::block)?;
        self.expect("}")?;
        Ok(Repeat {
            times,
            distinct,
            body,
            span,
        })
    }

    pub(super) fn length(&mut self) -> Parsed<Length> {
        let start = self.next;
        let low = self.expression()?;
        if !self.eat("..") {
            return Ok(Length::Stated(low));
        }
        let high = self.expression()?;
        Ok(Length::Unstated {
            low,
            high,
            span: self.since(start),
        })
    }

    fn edges(&mut self) -> Parsed<Edges> {
        let start = self.next;
        let is_tree = self.advance().text == "tree";
        self.expect("(")?;
        let vertices = self.expression()?;
        let mut count = None;
        if !is_tree {
            self.expect(",")?;
            count = Some(self.expression()?);
        }
        self.expect(")")?;
        let rules = self.edge_rules(if is_tree { &TREE_WORDS } else { &GRAPH_WORDS })?;
        let span = self.since(start);
        let rest = self.repeated(|parser| {
            if parser.eat(",") {
                parser.items()
            } else {
                Ok(Vec::new())
            }
        })?;
        Ok(Edges {
            vertices,
            count,
            rules,
            rest,
            span,
        })
    }

    fn edge_rules(&mut self, allowed: &[&str]) -> Parsed<EdgeRules> {
        let mut rules = EdgeRules::default();
        while self.peek().kind == Kind::Name {
            if !self.sees(0, allowed) {
                return Err(not_one_of(self.peek(), allowed));
            }
            if self.sees(0, &["from"]) {
                rules.from_zero = self.counts_from_zero()?;
                continue;
            }
            match self.advance().text {
                "simple" => rules.simple = true,
                "connected" => rules.connected = true,
                "acyclic" => rules.acyclic = true,
                "directed" => rules.directed = true,
                "rooted" => rules.rooted = true,
                _ => rules.ordered = true,
            }
        }
        rules.directed |= rules.rooted;
        Ok(rules)
    }
}
