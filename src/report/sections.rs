//! A saved failure as titled excerpts, for the reports that are written to files.

use super::excerpt;
use crate::judge::Verdict;
use crate::model::{Message, msg};
use crate::report::summary::Entry;
use crate::text;

pub fn sections(entry: &Entry) -> Vec<(Message, excerpt::Window)> {
    let Some(failure) = &entry.failure else {
        return Vec::new();
    };
    let is_compared =
        failure.has_reference && failure.remark.is_none() && failure.verdict == Verdict::Wa;
    let [expected, actual] = match is_compared {
        true => excerpt::difference(&failure.comparison, &failure.expected, &failure.actual),
        false => [&failure.expected, &failure.actual].map(|output| excerpt::head(output)),
    };
    let ending = (failure.verdict != Verdict::Wa).then_some(failure.ending.as_bytes());
    let mut sections = vec![(msg!("failure.input"), excerpt::head(&failure.input))];
    sections.extend(
        failure
            .has_reference
            .then(|| (msg!("failure.expected"), expected)),
    );
    sections.push((msg!("failure.actual"), actual));
    let others = [
        (msg!("failure.transcript"), failure.transcript.as_deref()),
        (
            msg!("failure.remark"),
            failure.remark.as_ref().map(String::as_bytes),
        ),
        (msg!("failure.how_it_ended"), ending),
        (msg!("failure.stderr"), Some(&*failure.stderr)),
    ];
    sections.extend(others.into_iter().filter_map(|(title, bytes)| {
        Some((
            title,
            excerpt::head(bytes.filter(|bytes| !text::is_blank(bytes))?),
        ))
    }));
    let command = entry.replay_command().map(|command| excerpt::Line {
        before: text::visible(command.as_bytes()),
        ..excerpt::Line::default()
    });
    sections.extend(command.map(|line| {
        (
            msg!("failure.to_replay"),
            excerpt::Window { lines: vec![line] },
        )
    }));
    sections
}
