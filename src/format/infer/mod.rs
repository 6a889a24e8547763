//! Guesses a format from a generator's outputs.
//!
//! `search` finds a `layout`: which numbers count which lines and tokens. `describe` then builds a
//! syntax tree from what held of each `field` in every sample.

mod describe;
mod field;
mod layout;
mod search;
mod widen;

use std::sync::Arc;

use self::layout::{Cursor, Line};
pub use self::widen::infer_with_validator;
use super::Format;
use super::syntax::Block;
use crate::text;

/// No format is looked for in more text than this.
const MAX_BYTES: usize = 64 << 20;

/// What stands between a wrong guess and a wrong counterexample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trust {
    /// Nothing, so whatever might be a rule is kept.
    Guess,
    /// Nothing, and inputs far smaller than the samples are wanted. So what might be a position
    /// among so many things falls with their number.
    ScaledDown,
    /// A validator, so only what is plainly a rule is kept.
    Validated,
}

#[derive(Clone)]
pub struct Guess {
    pub format: Arc<Format>,
    pub floors: Vec<Floor>,
}

/// A count that the format lets fall below anything seen.
#[derive(Clone)]
pub struct Floor {
    pub name: String,
    pub least_seen: i64,
}

impl Guess {
    /// Whether it is the generator's own least size that keeps `input` from being smaller.
    pub fn is_at_a_floor(&self, input: &[u8]) -> bool {
        let Ok(read) = self.format.read(input) else {
            return false;
        };
        read.tape.iter().any(|draw| {
            let name = &self.format.schema.numbers[draw.lane as usize].name;
            let floor = self.floors.iter().find(|floor| floor.name == *name);
            floor.is_some_and(|floor| draw.value <= floor.least_seen)
        })
    }
}

/// A format that every sample fits, if one can be found.
pub fn infer(samples: &[&[u8]], trust: Trust) -> Option<Guess> {
    if samples.iter().map(|sample| sample.len()).sum::<usize>() > MAX_BYTES {
        return None;
    }
    let (tree, floors) = syntax_tree(samples, trust)?;
    let format = Format::compile(&tree, tree.to_string()).ok()?;
    if samples.iter().any(|sample| format.read(sample).is_err()) {
        return None;
    }
    Some(Guess {
        format: Arc::new(format),
        floors,
    })
}

fn syntax_tree(samples: &[&[u8]], trust: Trust) -> Option<(Block, Vec<Floor>)> {
    let tokens: Vec<Vec<&[u8]>> = samples
        .iter()
        .map(|it| text::tokens(it).collect())
        .collect();
    let lines = samples.iter().zip(&tokens);
    let lines: Vec<Vec<Line>> = lines
        .map(|(sample, tokens)| lines_of(sample, tokens))
        .collect();
    let cursors: Vec<_> = lines.iter().map(|lines| Cursor::new(lines)).collect();
    let layout = search::find(&cursors)?;
    describe::describe(&layout, cursors, trust)
}

/// Those that are not blank, as slices of the sample's `tokens`. A list for each line would take
/// twice the memory.
fn lines_of<'a>(sample: &[u8], mut tokens: &'a [&'a [u8]]) -> Vec<Line<'a>> {
    let widths = (sample.split(|&byte| byte == b'\n')).map(|line| text::tokens(line).count());
    let widths = widths.filter(|&width| width > 0);
    widths
        .filter_map(|width| tokens.split_off(..width))
        .collect()
}
