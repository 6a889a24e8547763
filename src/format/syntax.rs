//! What a format is made of, once parsed.

use std::ops::Range;

use super::expr::Expr;

/// Byte offsets in the format's text.
pub type Span = Range<usize>;
/// An index into `Format::numbers`.
pub type Slot = usize;

#[derive(Debug, Clone)]
pub enum Node {
    Number(Slot),
    /// A length that the input does not state. When reading, it is found by looking ahead.
    Unstated(Slot, Unit),
    Word(String),
    Letters(Letters),
    Repeat(Repeat),
    Choice(Slot, Vec<Vec<Node>>),
    LineEnd,
}

#[derive(Debug, Clone, Copy)]
pub enum Unit {
    LettersOfNextToken,
    TokensOnLine,
    LinesLeft,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Use {
    #[default]
    Value,
    /// It sets a length, so `--max-size` caps it.
    Count,
    EdgeCount,
}

/// A value in a range. `order`, `distinct` and `sum` hold over the turns of the innermost repetition.
#[derive(Debug, Clone, Default)]
pub struct Number {
    pub name: String,
    pub span: Span,
    pub low: Expr,
    pub high: Expr,
    /// Digits after the point.
    pub decimals: u32,
    pub order: Option<Order>,
    pub distinct: bool,
    /// What is left after dividing by 2.
    pub parity: Option<i64>,
    pub sum: Option<Expr>,
    pub used_as: Use,
    /// How many values follow it in a chain such as `1 <= l <= r <= n`.
    pub followers: u32,
}

/// A string, or a grid of them.
#[derive(Debug, Clone)]
pub struct Letters {
    /// Its lane, and the home of its length.
    pub slot: Slot,
    pub rows: Option<Expr>,
    pub width: Expr,
    /// For brackets, each opener is followed by its closer.
    pub alphabet: Vec<u8>,
    /// Letters that appear exactly once. They are the last of the alphabet.
    pub singles: usize,
    pub brackets: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Repeat {
    pub span: Span,
    pub times: Expr,
    pub body: Vec<Node>,
    /// The slots that start afresh with it.
    pub owns: Vec<Slot>,
    /// Break the line after each run of this many turns.
    pub width: Option<Expr>,
    /// No two turns are the same.
    pub distinct: bool,
    pub edges: Option<Edges>,
}

/// Makes a repetition a list of edges.
#[derive(Debug, Clone, Default)]
pub struct Edges {
    pub ends: [Slot; 2],
    pub vertices: Expr,
    /// The first vertex.
    pub base: i64,
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
    /// In a tree, each edge goes from parent to child.
    pub directed: bool,
    /// A directed tree whose root is the first vertex.
    pub rooted: bool,
    /// The lesser end comes first.
    pub ordered: bool,
}
