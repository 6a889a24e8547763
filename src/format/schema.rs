//! A format compiled for walking: names are slots, and arrays, trees and graphs are all
//! repetitions.

use super::formula::Formula;
use super::syntax::{EdgeRules, Order, Span};

/// An index into [`Schema::numbers`], which is also the lane of that number's draws.
pub type Slot = usize;

#[derive(Debug)]
pub struct Schema {
    pub nodes: Vec<Node>,
    /// Every value that is drawn.
    pub numbers: Vec<Number>,
}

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

/// What an unstated length counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    LettersOfNextToken,
    TokensOnLine,
    LinesLeft,
}

/// What the draws of one lane stand for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Lane {
    #[default]
    Value,
    Count,
    /// The length of an array or a string, which the input does not state.
    UnstatedLength,
    /// Likewise, the turns of a `repeat`.
    UnstatedTurns,
    /// Which of so many alternatives.
    Choice(i64),
}

/// How `--max-size` applies to a number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SizeCap {
    Count,
    EdgeCount,
}

/// A value in a range. `order`, `distinct` and `sum` hold over the turns of the innermost
/// repetition.
#[derive(Debug, Clone, Default)]
pub struct Number {
    pub name: String,
    pub span: Span,
    pub lane: Lane,
    pub low: Formula,
    pub high: Formula,
    /// Digits after the point.
    pub decimals: u32,
    pub order: Option<Order>,
    pub distinct: bool,
    /// What is left after dividing by 2.
    pub parity: Option<i64>,
    pub sum: Option<Formula>,
    /// `None` if it sets no length.
    pub size_cap: Option<SizeCap>,
    /// How many values follow it in a chain such as `1 <= l <= r <= n`.
    pub followers: u32,
}

/// A string, or a grid of them.
#[derive(Debug, Clone)]
pub struct Letters {
    /// Its lane, and the home of its length.
    pub slot: Slot,
    pub rows: Option<Formula>,
    pub width: Formula,
    /// For brackets, each opener is followed by its closer.
    pub alphabet: Vec<u8>,
    /// Letters that appear exactly once. They are the last of the alphabet.
    pub singles: usize,
    pub brackets: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Repeat {
    pub span: Span,
    pub times: Formula,
    pub body: Vec<Node>,
    /// The slots that start afresh with it.
    pub owns: Vec<Slot>,
    /// Break the line after each run of this many turns.
    pub width: Option<Formula>,
    /// No two turns are the same.
    pub distinct: bool,
    pub edges: Option<Edges>,
}

/// Makes a repetition a list of edges.
#[derive(Debug, Clone)]
pub struct Edges {
    pub ends: [Slot; 2],
    pub vertices: Formula,
    pub is_tree: bool,
    pub rules: EdgeRules,
}

/// The least label of a permutation, a list of parents or a graph.
pub fn first_label(from_zero: bool) -> i64 {
    if from_zero { 0 } else { 1 }
}
