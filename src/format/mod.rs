//! The format language: one description of an input that generates it, validates it, and turns it into a tape.

mod edges;
mod expr;
pub mod infer;
mod lex;
mod parse;
mod sampler;
mod source;
mod syntax;
mod walk;

use std::sync::Arc;

use duipai_generators::{Draw, Draws};

pub use self::edges::has_directed_cycle;
pub use self::sampler::Caps;
use self::sampler::Sampler;
use self::source::{Source, Tokens};
use self::syntax::{Node, Number, Use};
use self::walk::{Stop, Walk};
use crate::model::{
    Case, CaseId, Generator, Message, Replayed, Result, Start, Taped, Validity, msg,
};

/// How often generation starts over when earlier values leave a later one no room.
const ATTEMPTS: i64 = 300;

#[derive(Debug)]
pub struct Format {
    text: String,
    nodes: Vec<Node>,
    /// Every value that is drawn. Its index here is its lane.
    numbers: Vec<Number>,
}

/// What the draws of one lane stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lane {
    Value,
    Count,
    /// A length that the input does not state.
    Unstated,
    /// Likewise, a number of lines.
    UnstatedLines,
    /// Which of so many alternatives.
    Kind(i64),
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
        parse::parse(text)
    }

    pub fn lanes(&self) -> impl Iterator<Item = (u64, Lane)> {
        let role = |number: &Number| match number.high.constant() {
            Some(last) if number.name.is_empty() => Lane::Kind((last / expr::ONE) as i64 + 1),
            _ if number.name == "len()" => Lane::UnstatedLines,
            _ if number.name.starts_with("len(") => Lane::Unstated,
            _ if number.used_as == Use::Value => Lane::Value,
            _ => Lane::Count,
        };
        (0..).zip(self.numbers.iter().map(role))
    }

    /// Checks an input, or says where it goes wrong.
    pub fn read(&self, input: &[u8]) -> Result<Read, Message> {
        self.read_tokens(Tokens::new(input, true))
    }

    /// Whether an input has the layout, and is sorted, distinct or connected where it should be, whatever its ranges.
    pub fn has_the_properties(&self, input: &[u8]) -> bool {
        self.read_tokens(Tokens::new(input, false)).is_ok()
    }

    fn read_tokens(&self, tokens: Tokens) -> Result<Read, Message> {
        let mut walk = Walk::new(self, Source::Text(tokens));
        walk.run().map_err(|stop| self.explain(stop))?;
        let (input, tape) = walk.finish();
        Ok(Read {
            tape,
            input: input.unwrap_or_default(),
        })
    }

    fn explain(&self, stop: Stop) -> Message {
        match stop {
            Stop::Invalid { line, flaw } => msg!("input.at_line", line, flaw),
            Stop::NoRoom(span, problem) => lex::point_at(&self.text, span, problem),
            Stop::TooLarge => msg!("format.too_many_values", limit = walk::MAX_VALUES),
        }
    }
}

pub struct FormatGenerator {
    pub format: Arc<Format>,
    caps: Caps,
}

impl FormatGenerator {
    pub fn new(format: Arc<Format>, caps: Caps) -> Self {
        Self { format, caps }
    }

    /// Its fresh inputs are only of use if they are very small.
    pub fn for_shrinking(format: Arc<Format>) -> Self {
        Self::new(
            format,
            Caps {
                size: 12,
                value: None,
            },
        )
    }

    fn fresh(&self, id: CaseId) -> Result<Vec<u8>, Message> {
        let mut draws = Draws::fresh(id.dice());
        let mut attempt = 0;
        loop {
            // Bounds such as `k: 5..n` need more room than an early case has.
            let sampler = draws
                .dice()
                .map(|dice| Sampler::new(dice, self.caps, attempt / 8, self.format.numbers.len()));
            let mut walk = Walk::new(&self.format, Source::Draws(&mut draws, sampler));
            match walk.run() {
                Ok(()) => return Ok(walk.finish().0.unwrap_or_default()),
                Err(Stop::NoRoom(..)) if attempt < ATTEMPTS && walk.is_quick() => attempt += 1,
                Err(stop) => return Err(self.format.explain(stop)),
            }
        }
    }
}

impl Generator for FormatGenerator {
    fn generate(&self, id: CaseId, _: Start) -> Result<Case> {
        Ok(self.fresh(id)?.into())
    }

    fn taped(&self) -> Result<Result<&dyn Taped, Message>> {
        Ok(Ok(self))
    }

    fn validity(&self) -> Validity {
        Validity::Format
    }
}

impl Taped for FormatGenerator {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        let read = self.fresh(id).and_then(|input| self.format.read(&input));
        Ok(read
            .map(|read| Replayed {
                case: Some(read.input.into()),
                tape: read.tape,
            })
            .unwrap_or_default())
    }

    fn replay(&self, tape: &[Draw], _: CaseId) -> Result<Replayed> {
        let mut draws = Draws::replaying(tape);
        let mut walk = Walk::new(&self.format, Source::Draws(&mut draws, None));
        let input = walk.run().ok().and_then(|()| walk.finish().0);
        Ok(Replayed {
            case: input.map(Case::from),
            tape: draws.into_tape(),
        })
    }
}

#[cfg(test)]
mod tests;
