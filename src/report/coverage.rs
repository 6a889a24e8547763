//! What a pass covered, as lines for every kind of report.

use std::time::Duration;

use super::results::Results;
use crate::model::{Message, msg};

/// A line for each phase, or for several that have the same to say, and then the slowest inputs.
pub fn lines(results: &Results) -> Vec<Message> {
    let mut lines = Vec::new();
    for alike in results.phases.chunk_by(|a, b| a.summary == b.summary) {
        let phases = Message::list(alike.iter().map(|phase| phase.name.in_words()));
        lines.push(msg!("covered.line", phases, summary = alike[0].summary));
    }
    for row in &results.solutions {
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
