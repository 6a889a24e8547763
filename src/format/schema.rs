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
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone)]
pub enum Node {
    Number(Slot),
    /// A length that the input does not state. When reading, it is found by looking ahead.
    Unstated(Slot, Unit),
    Word(String),
    /// No spaces are put between the nodes from here to the next [`Node::EndWord`].
    StartWord,
    EndWord(Span),
    Letters(Letters),
    Repeat(Repeat),
    Choice(Slot, Vec<Vec<Node>>),
    /// An index into [`Schema::checks`].
    Check(usize),
    LineEnd,
}

/// What an unstated length counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    /// Those of the next token. Inside a word, only as far as they are among these.
    Letters(ByteSet),
    TokensOnLine,
    LinesLeft,
}

/// All the bytes outside ASCII count as one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ByteSet(u128);

impl ByteSet {
    pub fn of(bytes: &[u8]) -> Self {
        let bit = |&byte: &u8| 1 << if byte.is_ascii() { byte } else { 0 };
        Self(bytes.iter().map(bit).fold(0, |set, bit: u128| set | bit))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn run_at_start_of(self, text: &[u8]) -> usize {
        let is_member = |&&byte: &&u8| self.overlaps(Self::of(&[byte]));
        text.iter().take_while(is_member).count()
    }
}

/// A condition as it was written.
#[derive(Debug, Clone)]
pub struct Check {
    pub condition: Formula,
    /// It holds for each element of this array or string, as the turns of a repetition.
    pub for_each: Option<Slot>,
    /// The slot and the term of each [`Formula::Total`] in it, the outermost first.
    pub totals: Vec<(Slot, Formula)>,
    pub text: String,
    pub span: Span,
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
    /// Empty if it is no value of the input.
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
    pub prime: bool,
    /// It is written with zeros in front, up to this width.
    pub padding: usize,
    /// It may pass the greatest signed 64-bit integer, and is never negative.
    pub is_unsigned: bool,
    /// Where an unsigned number of either parity draws its last bit.
    pub last_bit: Option<Slot>,
    /// What later checks imply for it, given only earlier values. They steer its draws.
    pub conditions: Vec<Formula>,
    /// The slot is that of [`Letters`].
    pub is_string: bool,
    /// It is the element of a matrix or a grid.
    pub has_rows: bool,
    /// Some formula refers to the array or string, so a walk keeps its elements.
    pub is_kept: bool,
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
    /// Digits with no zero in front of others.
    pub is_integer: bool,
}

impl Letters {
    /// The least index into the alphabet for a cell, in rows of this `width`.
    pub fn least_code(&self, cell: usize, width: usize) -> usize {
        usize::from(self.is_integer && width > 1 && cell.is_multiple_of(width))
    }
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
    /// For an array of numbers, their slot.
    pub element: Option<Slot>,
    pub ending: Option<Ending>,
    /// Whether its body has a check.
    pub has_conditions: bool,
}

/// How a `repeat` ends whose turns the input does not state.
#[derive(Debug, Clone)]
pub struct Ending {
    /// Draws their number.
    pub slot: Slot,
    /// The line that follows the last turn, with single spaces. Without one, the input ends there.
    pub closer: Option<String>,
    /// Each turn is one line, so counting the lines counts the turns.
    pub is_line_a_turn: bool,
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
