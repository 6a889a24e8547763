//! A saved failure as titled excerpts, for the reports that are written to files.

use super::excerpt::{self, Line, Window};
use super::results::Entry;
use super::visible;
use crate::model::{Message, Verdict, msg};
use crate::text;

pub fn sections(entry: &Entry) -> Vec<(Message, Window)> {
    let failure = &entry.failure;
    let was_compared =
        failure.has_reference && failure.remark.is_none() && failure.verdict == Verdict::Wa;
    let [expected, actual] = if was_compared {
        excerpt::difference(&failure.comparison, &failure.expected, &failure.actual)
    } else {
        [
            excerpt::head(&failure.expected),
            excerpt::head(&failure.actual),
        ]
    };
    let mut sections = Vec::new();
    if let Some(recipe) = &failure.recipe {
        sections.push((msg!("failure.recipe"), excerpt::head(recipe.as_bytes())));
    }
    sections.push((msg!("failure.input"), excerpt::head(&failure.input)));
    if failure.has_reference {
        sections.push((msg!("failure.expected"), expected));
    }
    sections.push((msg!("failure.actual"), actual));

    let ending = if failure.verdict == Verdict::Wa {
        ""
    } else {
        &failure.ending
    };
    let others = [
        (
            msg!("failure.transcript"),
            failure.transcript.as_deref().unwrap_or_default(),
        ),
        (
            msg!("failure.remark"),
            failure.remark.as_deref().unwrap_or_default().as_bytes(),
        ),
        (msg!("failure.how_it_ended"), ending.as_bytes()),
        (msg!("failure.stderr"), &failure.stderr),
    ];
    for (title, bytes) in others {
        if !text::is_blank(bytes) {
            sections.push((title, excerpt::head(bytes)));
        }
    }
    if let Some(command) = entry.replay_command() {
        // Not clipped, since it is there to be copied.
        let line = Line {
            before: visible(command),
            ..Line::default()
        };
        sections.push((msg!("failure.to_replay"), Window { lines: vec![line] }));
    }
    sections
}
