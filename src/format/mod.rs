//! The format language: one description of an input that generates it, validates it, and turns it
//! into a tape.
//!
//! ```text
//! text ── parse ──┐               ┌── print ── text
//!                 ├─ syntax tree ─┤
//! samples ─ infer ┘               └─ compile ─ schema ── walk ── input, tape
//! ```

mod bipartite;
mod columns;
mod compile;
mod fixed;
mod formula;
mod generator;
mod graph;
pub mod infer;
mod lex;
mod number;
mod odometer;
mod parse;
mod part;
mod print;
#[cfg(any(test, fuzzing))]
pub mod properties;
mod questions;
mod reached;
mod recipe;
mod region;
mod sampler;
mod schema;
mod solve;
mod source;
mod split;
mod strict;
mod syntax;
#[cfg(test)]
mod tests;
mod values;
mod walk;

use duipai_generators::Draw;

use self::formula::Formula;
pub use self::generator::FormatGenerator;
pub use self::graph::has_directed_cycle;
use self::part::{Kind, Part};
pub use self::reached::BoundsReached;
pub use self::recipe::Recipe;
pub use self::region::{Census, Region};
pub use self::sampler::Caps;
pub use self::schema::Lane;
use self::schema::{Node, Schema};
use self::source::{Source, Tokens};
use self::syntax::Block;
use self::walk::{Stop, Walk};
use crate::model::{Case, Extent, Message, msg};
use crate::text;

const MAX_LEN: usize = 64 << 10;

#[derive(Debug)]
pub struct Format {
    text: String,
    schema: Schema,
    /// By slot.
    parts: Vec<Part>,
    questions: Vec<Message>,
}

/// A valid input.
#[derive(Debug)]
pub struct Read {
    pub tape: Vec<Draw>,
    /// With single spaces and plain line ends.
    pub input: Vec<u8>,
}

impl Format {
    pub fn parse(text: &str) -> Result<Self, Message> {
        if text.len() > MAX_LEN {
            return Err(msg!("format.too_long", limit = text::size(MAX_LEN as u64)));
        }
        let tree = parse::parse(text).map_err(|error| lex::point_at(text, error))?;
        Self::compile(&tree, text.to_owned())
    }

    fn compile(tree: &Block, text: String) -> Result<Self, Message> {
        let schema = compile::compile(tree).map_err(|error| lex::point_at(&text, error))?;
        let questions = questions::about(tree).into_iter();
        Ok(Self {
            questions: questions.map(|it| lex::point_at(&text, it)).collect(),
            text,
            parts: part::of(&schema),
            schema,
        })
    }

    /// As the user wrote it, or as it prints if it was inferred.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// About what is valid but probably not meant, such as one number named `a_i`.
    pub fn questions(&self) -> &[Message] {
        &self.questions
    }

    pub fn lanes(&self) -> impl Iterator<Item = (u64, Lane)> {
        (0..).zip(self.schema.numbers.iter().map(|number| number.lane))
    }

    /// Those of the numbers that are printed as they are drawn, and are no positions.
    pub fn lanes_of_quantities(&self) -> impl Iterator<Item = u64> {
        let slots = (0..).zip(self.schema.numbers.iter().zip(&self.parts));
        slots.filter_map(|(lane, (number, part))| {
            let is_number =
                part.is_size() || matches!(part.kind, Kind::Scalar | Kind::Column | Kind::Matrix);
            let has_own_bound = matches!(number.high, Formula::Constant(..));
            (is_number && has_own_bound && number.parity.is_none()).then_some(lane)
        })
    }

    /// Those of the words with digits that have a fixed width, each with that.
    pub fn lanes_of_codes(&self) -> Vec<(u64, usize)> {
        let mut lanes = Vec::new();
        let mut unseen = Vec::from_iter(&self.schema.nodes);
        while let Some(node) = unseen.pop() {
            match node {
                Node::Repeat(repeat) => unseen.extend(&repeat.body),
                Node::Choice(_, options) => unseen.extend(options.iter().flatten()),
                Node::Letters(letters) if letters.alphabet.iter().any(u8::is_ascii_digit) => {
                    if let Formula::Constant(width @ fixed::ONE.., _) = letters.width {
                        lanes.push((letters.slot as u64, fixed::steps(width, 0) as usize));
                    }
                }
                _ => {}
            }
        }
        lanes
    }

    /// The name and the limit of each number that says how large an input is, in the order of
    /// [`Extent::sizes`].
    pub fn sizes(&self) -> impl Iterator<Item = (&str, i64)> {
        let slots = self.schema.numbers.iter().zip(&self.parts);
        slots
            .filter(|(_, part)| part.is_size())
            .map(|(number, part)| (number.name.as_str(), part.limit))
    }

    /// The size at which a recipe reaches every limit.
    pub fn full_size(&self) -> i64 {
        let reaches = self.parts.iter().map(|part| part.full_size);
        reaches.fold(1, i64::max)
    }

    /// What a finished walk has made.
    fn case_of(&self, walk: Walk) -> Case {
        Case {
            extent: self.extent(&walk.ranges),
            ..walk.into_input().into()
        }
    }

    fn extent(&self, ranges: &[Option<(i128, i128)>]) -> Extent {
        let mut extent = Extent::default();
        for (part, range) in self.parts.iter().zip(ranges) {
            let (least, most) = range.unwrap_or_default();
            if part.is_size() {
                extent.sizes.push(fixed::saturate(most));
            } else {
                let magnitude = least.unsigned_abs().max(most.unsigned_abs());
                extent.magnitude = extent.magnitude.max(magnitude as u64);
            }
        }
        extent
    }

    /// Checks an input, or says where it goes wrong.
    pub fn read(&self, input: &[u8]) -> Result<Read, Message> {
        self.read_tokens(Tokens::new(input))
    }

    /// The tape of an input that has the layout, and is sorted, distinct or connected where it should
    /// be.
    pub fn read_ignoring_ranges(&self, input: &[u8]) -> Option<Vec<Draw>> {
        let read = self.read_tokens(Tokens::new(input).ignoring_ranges());
        Some(read.ok()?.tape)
    }

    fn read_tokens(&self, mut tokens: Tokens) -> Result<Read, Message> {
        let mut walk = Walk::new(&self.schema, Source::Text(&mut tokens));
        walk.run().map_err(|stop| self.explain(stop))?;
        let input = walk.into_input();
        Ok(Read {
            tape: tokens.tape,
            input,
        })
    }

    fn explain(&self, stop: Stop) -> Message {
        match stop {
            Stop::Invalid { line, violation } => msg!("input.at_line", line, violation),
            Stop::NoRoom(error) => lex::point_at(&self.text, error),
            Stop::DeadEnd => msg!("covered.no_cases"),
            Stop::TooLarge => msg!("format.too_many_values", limit = walk::MAX_VALUES),
        }
    }
}
