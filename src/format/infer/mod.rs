//! Guesses a format from a generator's outputs.
//!
//! `search` finds a `layout`: which numbers count which lines and tokens. `describe` then builds a
//! syntax tree from what held of each `field` in every sample.

mod describe;
mod field;
mod layout;
mod search;

use std::sync::Arc;

use self::layout::Cursor;
use super::Format;
use crate::text;

/// No format is looked for in more text than this.
pub const MAX_BYTES: usize = 64 << 20;

/// What stands between a wrong guess and a wrong counterexample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trust {
    /// Nothing, so whatever might be a rule is kept.
    Guess,
    /// Nothing, and inputs far smaller than the samples are wanted. So what might be a position
    /// among so many things falls with their number.
    ScaledDown,
    /// A validator, so only what is plainly a rule is kept.
    Validated,
}

pub struct Guess {
    pub format: Arc<Format>,
    pub floors: Vec<Floor>,
}

/// A count that the format lets fall below anything seen.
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
    let lines: Vec<_> = samples
        .iter()
        .map(|sample| text::lines_of_tokens(sample))
        .collect();
    let cursors: Vec<_> = lines.iter().map(|lines| Cursor::new(lines)).collect();
    let layout = search::find(&cursors)?;
    let (tree, floors) = describe::describe(&layout, cursors, trust)?;
    let format = Format::compile(&tree, tree.to_string()).ok()?;
    if samples.iter().any(|sample| format.read(sample).is_err()) {
        return None;
    }
    Some(Guess {
        format: Arc::new(format),
        floors,
    })
}
