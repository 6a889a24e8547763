//! Lines, repetitions, trees and graphs.

use super::{Parsed, Parser, not_one_of};
use crate::format::lex::Kind;
use crate::format::syntax::{Block, EdgeRules, Edges, Length, Repeat, Statement, SyntaxError};
use crate::model::msg;

/// They start a statement.
pub const KEYWORDS: [&str; 3] = ["repeat", "tree", "graph"];
const TREE_WORDS: [&str; 4] = ["directed", "rooted", "ordered", "from"];
const GRAPH_WORDS: [&str; 8] = [
    "simple",
    "loopless",
    "bipartite",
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

    fn repeat(&mut self) -> Parsed<Repeat> {
        let start = self.next;
        self.advance();
        if self.sees(0, &["until"]) && self.look_up("until").is_none() {
            return Err(self.unexpected(msg!("format.until_needs_range")));
        }
        let times = self.length()?;
        let span = self.since(start);
        let distinct = self.eat("distinct");
        let mut closer = self.closer()?;
        if self.sees(0, &[";"]) && self.sees(1, &["{"]) {
            self.advance();
        }
        self.expect("{")?;
        let body = self.repeated(Self::block)?;
        self.expect("}")?;
        if closer.is_none() {
            closer = self.closer()?;
        }
        if closer.is_some() && matches!(times, Length::Stated(_)) {
            return Err(SyntaxError::new(&span, msg!("format.until_needs_range")));
        }
        Ok(Repeat {
            times,
            distinct,
            body,
            closer,
            span,
        })
    }

    /// The line of `until 0`, `until 0 0` or `until "END"`, with single spaces.
    fn closer(&mut self) -> Parsed<Option<String>> {
        if !self.eat("until") {
            return Ok(None);
        }
        let mut words = Vec::new();
        loop {
            let sign = if self.eat("-") { "-" } else { "" };
            let phrase = format!("{sign}{}", self.fixed_word()?);
            words.extend(phrase.split_ascii_whitespace().map(String::from));
            let goes_on =
                matches!(self.peek().kind, Kind::Number | Kind::Quoted) || self.sees(0, &["-"]);
            if !self.eat(",") && !goes_on {
                return Ok(Some(words.join(" ")));
            }
        }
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
        self.is_in_edge = true;
        let rest = self.repeated(|parser| {
            if parser.eat(",") || parser.sees_where() {
                parser.items()
            } else {
                Ok(Vec::new())
            }
        })?;
        self.is_in_edge = false;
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
        while self.peek().kind == Kind::Name && !self.sees_where() {
            if !self.sees(0, allowed) {
                return Err(not_one_of(self.peek(), allowed));
            }
            if self.sees(0, &["from"]) {
                rules.from_zero = self.counts_from_zero()?;
                continue;
            }
            match self.advance().text {
                "simple" => rules.simple = true,
                "loopless" => rules.loopless = true,
                "bipartite" => rules.bipartite = true,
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
