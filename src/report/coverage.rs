//! What a pass covered, as lines for every kind of report.

use std::time::Duration;

use super::results::Results;
use crate::model::{Message, msg};

const MAX_RANGES: usize = 8;

/// A line for each phase, or for several that have the same to say, and then each solution's lines
/// that never ran and its slowest input.
pub fn lines(results: &Results) -> Vec<Message> {
    let mut lines = Vec::new();
    let mut rest = Vec::from_iter(&results.phases);
    while let Some(first) = rest.first() {
        let summary = first.summary.clone();
        let alike = rest.extract_if(.., |phase| phase.summary == summary);
        let phases = Message::names(alike.map(|phase| phase.name.in_words()));
        lines.push(msg!("covered.line", phases, summary));
    }
    for row in &results.solutions {
        if !row.lines_never_run.is_empty() {
            let (name, ranges) = (&row.name, ranges(&row.lines_never_run));
            lines.push(msg!("covered.never_run", name, ranges));
        }
        if let Some(slowest) = &row.slowest_input {
            let [time, limit] =
                [slowest.ms, slowest.limit_ms].map(|ms| Duration::from_secs_f64(ms / 1e3));
            let (name, input) = (&row.name, &slowest.about);
            lines.push(msg!("covered.slowest_input", name, time, limit, input));
            lines.push(msg!("covered.to_write_it", command = slowest.command));
        }
    }
    lines
}

/// "12, 15-17"
fn ranges(lines: &[u32]) -> Message {
    let runs: Vec<&[u32]> = lines.chunk_by(|a, b| a + 1 == *b).collect();
    let (shown, rest) = runs.split_at(runs.len().min(MAX_RANGES));
    let list = Message::list(shown.iter().map(|run| match run {
        [first, .., last] => msg!("common.verbatim", text = format!("{first}-{last}")),
        _ => msg!("common.verbatim", text = run[0]),
    }));
    match rest.concat().len() {
        0 => list,
        count => msg!("covered.and_more", list, count),
    }
}
