//! What a traced build tells of its code, and of each run.
//!
//! A *site* is a block or a comparison of the program's own source. The build leaves a table in
//! [`BLOCKS`], with lines of `SITE FUNCTION LINE...`. A run leaves [`TRACE`] in its folder: six
//! 64-bit numbers for each site that it came to, as in a [`Visit`].

use std::collections::{BTreeSet, HashSet};

use crate::model::Outcome;
use crate::text;

pub(super) const BLOCKS: &str = "blocks.txt";
const TRACE: &str = ".duipai-trace";

#[derive(Debug, Clone, Copy)]
pub struct Visit {
    pub site: u32,
    pub hits: u64,
    /// How often the two sides of a comparison were equal.
    pub equal: u64,
    /// The two sides when they were nearest without being equal.
    pub closest: Option<(i64, i64)>,
    /// For a block, a bit for each block that led to it. Several blocks share each bit.
    pub entered_from: u64,
}

/// `None` if the run left no trace.
pub fn visits(outcome: &Outcome) -> Option<Vec<Visit>> {
    let words = outcome.file(TRACE)?.as_chunks().0.iter();
    let numbers: Vec<i64> = words.map(|&word| i64::from_ne_bytes(word)).collect();
    let visit = |&[site, hits, equal, left, right, entered_from]: &[i64; 6]| Visit {
        site: site as u32,
        hits: hits as u64,
        equal: equal as u64,
        closest: (left != right).then_some((left, right)),
        entered_from: entered_from as u64,
    };
    Some(numbers.as_chunks().0.iter().map(visit).collect())
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block {
    pub(super) site: u32,
    pub(super) function: u32,
    pub(super) lines: Vec<u32>,
}

impl Block {
    pub(super) fn read_all(table: &[u8]) -> Vec<Self> {
        let block = |tokens: Vec<&[u8]>| {
            let mut numbers = tokens
                .into_iter()
                .filter_map(text::integer)
                .map(|it| it as u32);
            Some(Self {
                site: numbers.next()?,
                function: numbers.next()?,
                lines: numbers.collect(),
            })
        };
        let rows = text::lines_of_tokens(table).into_iter();
        rows.filter_map(block).collect()
    }

    pub(super) fn row(&self) -> String {
        let numbers = [&self.site, &self.function].into_iter().chain(&self.lines);
        numbers
            .map(|number| format!("{number} "))
            .collect::<String>()
            + "\n"
    }
}

/// The lines of `source` on which no block was `reached`. A function that was never entered is left
/// out: it is part of a template, or else the line that calls it is listed.
pub fn lines_never_run(blocks: &[Block], reached: &HashSet<u32>, source: &str) -> Vec<u32> {
    let (run, not_run): (Vec<&Block>, _) = blocks.iter().partition(|it| reached.contains(&it.site));
    let entered: HashSet<u32> = run.iter().map(|block| block.function).collect();
    let lines_run: HashSet<u32> = run.iter().flat_map(|it| it.lines.clone()).collect();
    let source: Vec<&str> = source.lines().collect();
    // A closing brace holds only the code that cleans up after an exception.
    let says_something = |line: u32| {
        let text = source.get((line as usize).wrapping_sub(1)).unwrap_or(&"");
        let code = text.split("//").next().unwrap_or_default();
        code.contains(char::is_alphanumeric)
    };
    let mut lines = BTreeSet::new();
    for block in not_run.iter().filter(|it| entered.contains(&it.function)) {
        let its_own = block.lines.iter().copied();
        lines.extend(its_own.filter(|&line| !lines_run.contains(&line) && says_something(line)));
    }
    lines.into_iter().collect()
}
