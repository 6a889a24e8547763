//! Prints a syntax tree as text that parses to the same format.

use std::fmt::{self, Display, Formatter};

use super::fixed;
use super::syntax::{
    Aggregate, Block, COMPARISONS, Chain, Domain, Edges, Expr, Field, Item, Length, Op, Order,
    Repeat, Rules, Statement, TURN,
};

/// A shorter run of letters is written out rather than as `a-z`.
const SHORTEST_RANGE: usize = 4;

impl Display for Block {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let alternatives = self
            .alternatives
            .iter()
            .map(|statements| joined(statements, "\n"));
        out.write_str(&joined(alternatives, "\n| "))
    }
}

impl Display for Statement {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Line(items) => out.write_str(&joined(items, ", ")),
            Self::Repeat(repeat) => repeat.fmt(out),
            Self::Edges(edges) => edges.fmt(out),
        }
    }
}

impl Display for Repeat {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "repeat {}", self.times)?;
        write_words(out, [(self.distinct, "distinct")])?;
        let body = self.body.to_string();
        if body.contains('\n') {
            write!(out, " {{\n  {}\n}}", body.replace('\n', "\n  "))?;
        } else {
            write!(out, " {{ {body} }}")?;
        }
        match &self.closer {
            Some(closer) => write!(out, " until {}", joined(closer.split(' ').map(quoted), " ")),
            None => Ok(()),
        }
    }
}

impl Display for Edges {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.count {
            Some(count) => write!(out, "graph({}, {count})", self.vertices)?,
            None => write!(out, "tree({})", self.vertices)?,
        }
        let rules = self.rules;
        let words = [
            (rules.simple, "simple"),
            (rules.loopless, "loopless"),
            (rules.bipartite, "bipartite"),
            (rules.connected, "connected"),
            (rules.rooted, "rooted"),
            (rules.directed && !rules.rooted, "directed"),
            (rules.acyclic, "acyclic"),
            (rules.ordered, "ordered"),
            (rules.from_zero, "from 0"),
        ];
        write_words(out, words)?;
        for item in &self.rest {
            write!(out, ", {item}")?;
        }
        Ok(())
    }
}

impl Display for Item {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => {
                out.write_str(&joined(words.iter().map(|word| quoted(word)), " or "))
            }
            Self::Chain(chain) => chain.fmt(out),
            Self::Field(field) => field.fmt(out),
            Self::Word(parts, _) => write!(out, "word({})", joined(parts, ", ")),
            Self::Condition(condition, _) => condition.fmt(out),
        }
    }
}

impl Display for Chain {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let comparison = |strict| if strict { "<" } else { "<=" };
        // Without brackets, a name at either end could be read as a keyword or as a new name.
        match &self.floor {
            Expr::Number(..) | Expr::Negate(_) => write!(out, "{}", self.floor)?,
            floor => write!(out, "({floor})")?,
        }
        for link in &self.links {
            write!(
                out,
                " {} {}",
                comparison(link.strict),
                link.names.join(", ")
            )?;
        }
        write!(out, " {} ", comparison(self.strict))?;
        match &self.ceiling {
            Expr::Name(name) if name == TURN => write!(out, "({name}){}", self.rules),
            ceiling => write!(out, "{ceiling}{}", self.rules),
        }
    }
}

impl Display for Field {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.name)?;
        for length in &self.lengths {
            write!(out, "[{length}]")?;
        }
        write!(out, ": {}", self.domain)
    }
}

impl Display for Length {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Stated(length) => length.fmt(out),
            Self::Unstated { low, high, .. } => write!(out, "{low}..{high}"),
        }
    }
}

impl Display for Domain {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let base = |from_zero: &bool| if *from_zero { " from 0" } else { "" };
        match self {
            Self::Range { low, high, rules } => write!(out, "{low}..{high}{rules}"),
            Self::Permutation { from_zero, rules } => {
                write!(out, "permutation{}{rules}", base(from_zero))
            }
            Self::Parents { from_zero, rules } => write!(out, "parents{}{rules}", base(from_zero)),
            Self::Letters { alphabet, singles } => {
                out.write_str(&quoted(&with_ranges(alphabet)))?;
                for &single in singles {
                    write!(out, " one {}", quoted(&char::from(single).to_string()))?;
                }
                Ok(())
            }
            Self::Digits => out.write_str("digits"),
            Self::Word { parts, distinct } => {
                write!(out, "word({})", joined(parts, ", "))?;
                write_words(out, [(*distinct, "distinct")])
            }
            Self::Brackets(pairs) if pairs == b"()" => out.write_str("brackets"),
            Self::Brackets(pairs) => {
                write!(out, "brackets {}", quoted(&String::from_utf8_lossy(pairs)))
            }
        }
    }
}

impl Display for Rules {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let words = [
            (self.order == Some(Order::Ascending), "sorted"),
            (self.order == Some(Order::Descending), "descending"),
            (self.distinct, "distinct"),
            (self.parity == Some(0), "even"),
            (self.parity == Some(1), "odd"),
            (self.prime, "prime"),
        ];
        write_words(out, words)?;
        if self.padding > 0 {
            write!(out, " pad {}", self.padding)?;
        }
        match &self.sum {
            Some(sum) => write!(out, " sum {sum}"),
            None => Ok(()),
        }
    }
}

/// How tightly an expression binds, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Sum,
    Product,
    Signed,
    Atom,
}

impl Expr {
    fn precedence(&self) -> Precedence {
        match self {
            Self::Binary(Op::Add | Op::Subtract, _) => Precedence::Sum,
            Self::Binary(Op::Multiply | Op::Divide | Op::Remainder, _) => Precedence::Product,
            Self::Binary(Op::Power, _) | Self::Negate(_) | Self::Number(..0, _) => {
                Precedence::Signed
            }
            _ => Precedence::Atom,
        }
    }

    /// In brackets if it binds less tightly than `needed`.
    fn operand(&self, needed: Precedence) -> String {
        if self.precedence() < needed {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        use Precedence::{Atom, Product, Signed, Sum};
        match self {
            Self::Number(value, decimals) => {
                out.write_str(&fixed::show(value / fixed::unit(*decimals), *decimals))
            }
            Self::Name(name) => out.write_str(name),
            Self::Quoted(text) => out.write_str(&quoted(text)),
            Self::Element(name, indices) => write!(out, "{name}[{}]", joined(indices, "][")),
            Self::Aggregate(Aggregate::Len, name) => write!(out, "len({name})"),
            Self::Aggregate(Aggregate::Sum, name) => write!(out, "sum({name})"),
            Self::Aggregate(Aggregate::Min, name) => write!(out, "min({name})"),
            Self::Aggregate(Aggregate::Max, name) => write!(out, "max({name})"),
            Self::Count(name, letters) => {
                write!(out, "count({name}, {})", quoted(&with_ranges(letters)))
            }
            Self::Total(term) => write!(out, "sum({term})"),
            Self::Negate(inner) => write!(out, "-{}", inner.operand(Signed)),
            Self::Binary(op, sides) => {
                let [left, right] = &**sides;
                match op {
                    Op::Add => write!(out, "{}+{}", left.operand(Sum), right.operand(Product)),
                    Op::Subtract => write!(out, "{}-{}", left.operand(Sum), right.operand(Product)),
                    Op::Multiply => {
                        write!(out, "{}*{}", left.operand(Product), right.operand(Signed))
                    }
                    Op::Divide => {
                        write!(out, "{}/{}", left.operand(Product), right.operand(Signed))
                    }
                    Op::Power => write!(out, "{}^{}", left.operand(Atom), right.operand(Signed)),
                    Op::Min => write!(out, "min({left}, {right})"),
                    Op::Max => write!(out, "max({left}, {right})"),
                    Op::Remainder => {
                        write!(out, "{} % {}", left.operand(Product), right.operand(Signed))
                    }
                    Op::Gcd => write!(out, "gcd({left}, {right})"),
                    Op::Distance => write!(out, "abs({left})"),
                    Op::And => write!(out, "{left} and {right}"),
                    Op::Or => write!(out, "{left} or {right}"),
                    comparison => {
                        let found = COMPARISONS.into_iter().find(|(_, op)| op == comparison);
                        write!(out, "{left} {} {right}", found.ok_or(fmt::Error)?.0)
                    }
                }
            }
        }
    }
}

fn joined(parts: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let parts: Vec<String> = parts.into_iter().map(|part| part.to_string()).collect();
    parts.join(separator)
}

/// Writes each word that holds, after a space.
fn write_words<const N: usize>(out: &mut Formatter, words: [(bool, &str); N]) -> fmt::Result {
    for (holds, word) in words {
        if holds {
            write!(out, " {word}")?;
        }
    }
    Ok(())
}

/// The language has no escapes, so a word that holds every kind of quote cannot be written.
pub fn can_be_quoted(word: &str) -> bool {
    !['"', '\'', '”'].iter().all(|&quote| word.contains(quote))
}

fn quoted(word: &str) -> String {
    if !word.contains('"') {
        format!("\"{word}\"")
    } else if !word.contains('\'') {
        format!("'{word}'")
    } else {
        format!("“{word}”")
    }
}

/// Writes runs as `a-z`. A real `-` goes last, where it cannot be taken for one.
fn with_ranges(letters: &[u8]) -> String {
    let follows =
        |&a: &u8, &b: &u8| a + 1 == b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let mut written = Vec::new();
    for run in letters.chunk_by(follows) {
        if run.len() >= SHORTEST_RANGE {
            written.extend([run[0], b'-', run[run.len() - 1]]);
        } else if run != b"-" {
            written.extend(run);
        }
    }
    if letters.contains(&b'-') {
        written.push(b'-');
    }
    String::from_utf8_lossy(&written).into_owned()
}
