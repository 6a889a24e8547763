//! The part that each slot plays in an input, which decides the shapes that it can take.

use super::fixed::{self, ONE};
use super::formula::Formula;
use super::schema::{Lane, Node, Repeat, Schema, Slot};
use super::solve::Unknown;
use super::syntax::Op;
use super::values::Values;

/// A number that bounds others, as `n` in `u: 1..n`, is a size if its own limit is no more than
/// this. Past that, nothing can be stored for each of its values.
const MAX_BOUNDING_SIZE: i64 = 10_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Says how large the input is.
    Size,
    /// A size that shares a sum with its repeats.
    SharedSize,
    /// The size that counts those repeats.
    Tests,
    /// A size only because it holds another up, as `k` in `k <= n`.
    Floor,
    /// A number outside every repetition.
    #[default]
    Scalar,
    Column,
    /// Numbers in rows.
    Matrix,
    Parents,
    Choice,
    String,
    Grid,
    /// The first end of an edge stands for the structure, and the second for the labels.
    Tree,
    Graph,
    Labels,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Part {
    pub kind: Kind,
    /// The most that a number can be.
    pub limit: i64,
    /// The least and the most that it can be, as fixed-point values.
    pub least: i128,
    pub most: i128,
    /// A number's value nearest to zero, in steps of its last decimal.
    pub origin: i64,
    /// Whether it has values on both sides of that.
    pub is_signed: bool,
    /// For a size, its limit or its sum's, whichever is more.
    pub full_size: i64,
    /// For a graph.
    pub is_bipartite: bool,
}

impl Part {
    pub fn is_size(&self) -> bool {
        matches!(
            self.kind,
            Kind::Size | Kind::SharedSize | Kind::Tests | Kind::Floor
        )
    }
}

pub fn of(schema: &Schema) -> Vec<Part> {
    let mut parts = vec![Part::default(); schema.numbers.len()];
    let mut survey = Survey {
        schema,
        parts: &mut parts,
        lows: Values::new(schema.numbers.len()),
        highs: Values::new(schema.numbers.len()),
    };
    survey.nodes(&schema.nodes, None);
    parts
}

struct Survey<'a> {
    schema: &'a Schema,
    parts: &'a mut [Part],
    /// The values so far, had each been its least or its greatest.
    lows: Values,
    highs: Values,
}

impl Survey<'_> {
    fn nodes(&mut self, nodes: &[Node], within: Option<&Repeat>) {
        for node in nodes {
            match node {
                Node::Number(slot) | Node::Unstated(slot, _) => self.number(*slot, within),
                Node::Letters(letters) => {
                    self.parts[letters.slot].kind = match letters.rows {
                        Some(_) => Kind::Grid,
                        None => Kind::String,
                    };
                    self.lows.latest[letters.slot] = letters.width.evaluate(&self.lows);
                    self.highs.latest[letters.slot] = self.most(&letters.width);
                    let rows = letters.rows.clone().unwrap_or(1.into());
                    let cells = rows.with(Op::Multiply, letters.width.clone());
                    self.assume(letters.slot, &letters.width, &cells);
                }
                Node::Repeat(repeat) => {
                    if let Some(ending) = &repeat.ending {
                        self.number(ending.slot, within);
                    }
                    self.nodes(&repeat.body, Some(repeat));
                    if let Some(slot) = repeat.element {
                        let width = repeat.width.as_ref().unwrap_or(&repeat.times);
                        self.assume(slot, width, &repeat.times);
                    }
                    if let Some(edges) = &repeat.edges {
                        let [structure, labels] = edges.ends;
                        self.parts[structure].kind = if edges.is_tree {
                            Kind::Tree
                        } else {
                            Kind::Graph
                        };
                        self.parts[structure].is_bipartite = edges.rules.bipartite;
                        self.parts[labels].kind = Kind::Labels;
                    }
                }
                Node::Choice(slot, options) => {
                    self.parts[*slot].kind = Kind::Choice;
                    for option in options {
                        self.nodes(option, within);
                    }
                }
                Node::Check(index) if !self.schema.checks[*index].totals.is_empty() => {
                    self.mark_tests(within);
                }
                Node::Word(_)
                | Node::StartWord
                | Node::EndWord(_)
                | Node::Check(_)
                | Node::LineEnd => {}
            }
        }
    }

    fn assume(&mut self, slot: Slot, width: &Formula, cells: &Formula) {
        let count = |value: i128| (value / ONE).clamp(0, u32::MAX.into()) as usize;
        let [least_width, least] = [width, cells].map(|it| count(it.evaluate(&self.lows)));
        let [most_width, most] = [width, cells].map(|it| count(self.most(it)));
        self.lows.assume_collection(slot, least_width, least, 0);
        self.highs.assume_collection(slot, most_width, most, most);
    }

    /// What a number's conditions leave of its bounds.
    fn narrowed(&self, slot: Slot, (low, high): (i128, i128)) -> (i128, i128) {
        let number = &self.schema.numbers[slot];
        if number.conditions.is_empty() || number.is_kept {
            return (low, high);
        }
        let steps = (
            fixed::steps(low, number.decimals),
            fixed::steps(high, number.decimals),
        );
        let narrow = |values| Unknown { slot, number }.narrow(steps, values);
        let (one, other) = (narrow(&self.lows), narrow(&self.highs));
        let value = |steps: i128| steps.saturating_mul(fixed::unit(number.decimals));
        (value(one.0.min(other.0)), value(one.1.max(other.1)))
    }

    /// `1e5/n` is greatest where `n` is least.
    fn most(&self, bound: &Formula) -> i128 {
        let [at_lows, at_highs] = [&self.lows, &self.highs].map(|values| bound.evaluate(values));
        at_lows.max(at_highs)
    }

    fn number(&mut self, slot: Slot, within: Option<&Repeat>) {
        let number = &self.schema.numbers[slot];
        let sum = number.sum.as_ref().map(|sum| self.most(sum));
        let high = self.most(&number.high).min(sum.unwrap_or(i128::MAX));
        let (low, high) = self.narrowed(slot, (number.low.evaluate(&self.lows), high));
        self.lows.latest[slot] = low;
        self.highs.latest[slot] = high;
        if let Some(last_bit) = number.last_bit {
            self.number(last_bit, within);
        }

        let whole = |value: i128| fixed::saturate(value / ONE);
        let limit = whole(high);
        let bounds_others = || {
            let mut others = self.schema.numbers.iter();
            others.any(|other| other.high.slots().contains(&slot))
        };
        let is_size = number.size_cap.is_some()
            || (number.decimals == 0
                && limit <= MAX_BOUNDING_SIZE
                && (within.is_none() || sum.is_some())
                && bounds_others());
        let kind = match (is_size, within) {
            (true, Some(_)) if sum.is_some() => Kind::SharedSize,
            (true, _) if number.size_cap.is_some() && number.lane == Lane::Value => Kind::Floor,
            (true, _) => Kind::Size,
            (false, None) => Kind::Scalar,
            (false, Some(_)) if number.high.offset_from_turn().is_some() => Kind::Parents,
            (false, Some(repeat)) if repeat.width.is_some() => Kind::Matrix,
            (false, Some(_)) => Kind::Column,
        };
        let full_size = if is_size { sum.map_or(limit, whole) } else { 0 };
        let origin = fixed::steps(0.min(high).max(low), number.decimals);
        self.parts[slot] = Part {
            kind,
            limit,
            least: low,
            most: high,
            origin: fixed::saturate(origin),
            is_signed: low < 0 && high > 0,
            full_size,
            is_bipartite: false,
        };
        if kind == Kind::SharedSize {
            self.mark_tests(within);
        }
    }

    /// Turns that share a total are most likely separate tests.
    fn mark_tests(&mut self, repeat: Option<&Repeat>) {
        for count in repeat.iter().flat_map(|repeat| repeat.times.slots()) {
            if self.parts[count].kind == Kind::Size {
                self.parts[count].kind = Kind::Tests;
            }
        }
    }
}
