//! The syntax tree: a format as it is written. The parser and inference build it, the printer
//! prints it, and `compile` turns it into what a walk follows.

use std::ops::Range;

use super::fixed::ONE;
use crate::model::Message;

/// Byte offsets in the format's text. Empty in a tree that was inferred.
pub type Span = Range<usize>;

/// A mistake in a format.
#[derive(Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Message,
}

impl SyntaxError {
    pub fn new(span: &Span, problem: Message) -> Self {
        Self {
            span: span.clone(),
            problem,
        }
    }
}

/// A whole format, or the body of a `repeat`. Without `|` it has one alternative.
#[derive(Debug, Clone)]
pub struct Block {
    pub alternatives: Vec<Vec<Statement>>,
}

#[derive(Debug, Clone)]
pub enum Statement {
    Line(Vec<Item>),
    Repeat(Repeat),
    Edges(Edges),
}

/// `repeat q distinct { ... }`, or `repeat 1..9 { ... } until 0`
#[derive(Debug, Clone)]
pub struct Repeat {
    pub times: Length,
    pub distinct: bool,
    pub body: Block,
    pub closer: Option<String>,
    pub span: Span,
}

/// `tree(n) rooted`, or `graph(n, m) simple, w: 1..9`
#[derive(Debug, Clone)]
pub struct Edges {
    pub vertices: Expr,
    /// `None` for a tree.
    pub count: Option<Expr>,
    pub rules: EdgeRules,
    /// What follows the two ends on each line.
    pub rest: Vec<Item>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct EdgeRules {
    pub from_zero: bool,
    pub simple: bool,
    pub loopless: bool,
    pub bipartite: bool,
    pub connected: bool,
    pub acyclic: bool,
    /// In a tree, each edge goes from parent to child.
    pub directed: bool,
    /// A directed tree whose root is the first vertex.
    pub rooted: bool,
    /// The lesser end comes first.
    pub ordered: bool,
}

/// What stands between two commas on a line.
#[derive(Debug, Clone)]
pub enum Item {
    /// `"YES" or "NO"`, or `""` for nothing
    Words(Vec<String>),
    Chain(Chain),
    Field(Field),
    /// `word(h: 0..23, ":", m: 0..59)`
    Word(Vec<Item>, Span),
    /// `u != v`. It stands for nothing in the input.
    Condition(Expr, Span),
}

/// `1 <= l < r <= n`, or `1 <= n, m <= 100`
#[derive(Debug, Clone)]
pub struct Chain {
    pub floor: Expr,
    pub links: Vec<Link>,
    /// Whether `<` stands before the ceiling.
    pub strict: bool,
    pub ceiling: Expr,
    pub rules: Rules,
    pub span: Span,
}

/// One comparison in a chain, and the new names after it.
#[derive(Debug, Clone)]
pub struct Link {
    pub strict: bool,
    pub names: Vec<String>,
}

/// `name[rows][width]: domain`, with up to two lengths.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub lengths: Vec<Length>,
    pub domain: Domain,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Length {
    Stated(Expr),
    /// `1..100`: the input does not state it.
    Unstated {
        low: Expr,
        high: Expr,
        span: Span,
    },
}

#[derive(Debug, Clone)]
pub enum Domain {
    Range {
        low: Expr,
        high: Expr,
        rules: Rules,
    },
    Permutation {
        from_zero: bool,
        rules: Rules,
    },
    Parents {
        from_zero: bool,
        rules: Rules,
    },
    /// Each of `singles` appears exactly once.
    Letters {
        alphabet: Vec<u8>,
        singles: Vec<u8>,
    },
    /// Each opener is followed by its closer.
    Brackets(Vec<u8>),
    /// An integer of any length, with no leading zero.
    Digits,
    /// Each element is a word of these parts.
    Word {
        parts: Vec<Item>,
        distinct: bool,
    },
}

/// Order, `distinct` and `sum` hold over the turns of the innermost array or `repeat`.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub order: Option<Order>,
    pub distinct: bool,
    /// What is left after dividing by 2.
    pub parity: Option<i64>,
    pub sum: Option<Expr>,
    pub prime: bool,
    /// The width up to which zeros are put in front.
    pub padding: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    /// A fixed-point value, and its digits after the point.
    Number(i128, u32),
    Name(String),
    /// A text to compare a string or a letter with.
    Quoted(String),
    /// `a[i]`, `g[x][y]`
    Element(String, Vec<Expr>),
    Aggregate(Aggregate, String),
    /// `count(s, "ab")`
    Count(String, Vec<u8>),
    /// `sum(n*m)`, over the turns so far.
    Total(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
}

/// Unless it is declared, this name stands for the turn of the innermost repetition.
pub const TURN: &str = "i";
/// Likewise in a condition, for a column of a matrix and for the ends of an edge.
pub const COLUMN: &str = "j";
pub const ENDS: [&str; 2] = ["u", "v"];
pub const DIGITS: &[u8] = b"0123456789";

/// One number about a whole array, as `sum(a)`. Only `Len` applies to a string.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aggregate {
    Len,
    Sum,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Remainder,
    Gcd,
    /// `abs(x)` is the distance from x to 0.
    Distance,
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
    And,
    Or,
}

pub const COMPARISONS: [(&str, Op); 6] = [
    ("<", Op::Less),
    ("<=", Op::AtMost),
    ("==", Op::Equal),
    ("!=", Op::NotEqual),
    (">=", Op::AtLeast),
    (">", Op::Greater),
];

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::Number(i128::from(value) * ONE, 0)
    }
}

impl Expr {
    pub fn with(self, op: Op, other: Self) -> Self {
        Self::Binary(op, Box::new([self, other]))
    }

    pub fn plus(self, amount: i64) -> Self {
        match amount {
            0 => self,
            1.. => self.with(Op::Add, amount.into()),
            _ => self.with(Op::Subtract, (-amount).into()),
        }
    }

    /// The expression itself and everything in it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Negate(inner) | Self::Total(inner) => std::slice::from_ref(&**inner),
            Self::Binary(_, sides) => &sides[..],
            Self::Element(_, indices) => indices,
            _ => &[],
        };
        let mut parts = vec![self];
        parts.extend(inner.iter().flat_map(Self::parts));
        parts
    }

    pub fn terms(&self) -> usize {
        let is_term = |part: &&Self| !matches!(part, Self::Binary(..));
        self.parts().into_iter().filter(is_term).count()
    }
}
