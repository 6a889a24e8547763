//! The part of a long text that is worth showing, made visible, for any kind of report.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::judge::{Comparison, Mode};
use crate::model::{Message, msg};
use crate::text;

const MAX_LINES: usize = 40;
/// In bytes.
const MAX_WIDTH: usize = 160;
/// Lines shown on each side of a difference.
const CONTEXT: usize = 4;

#[derive(Debug, Default, Serialize)]
pub struct Line {
    pub before: String,
    /// Where the first difference is.
    pub marked: String,
    pub after: String,
    /// It is duipai's remark, and not part of the text.
    pub is_note: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Window {
    pub lines: Vec<Line>,
}

impl Line {
    fn note(note: Message) -> Self {
        Self {
            before: note.to_string(),
            is_note: true,
            ..Self::default()
        }
    }

    /// What goes under the line where there is no colour to mark it with.
    pub fn carets(&self) -> Option<String> {
        (!self.marked.is_empty())
            .then(|| " ".repeat(self.before.width()) + &"^".repeat(self.marked.width().max(1)))
    }
}

impl Window {
    pub fn to_text(&self) -> String {
        let line = |line: &Line| {
            format!(
                "{}{}{}\n{}",
                line.before,
                line.marked,
                line.after,
                line.carets()
                    .map(|carets| carets + "\n")
                    .unwrap_or_default()
            )
        };
        self.lines.iter().map(line).collect()
    }
}

fn show(bytes: &[u8], exact: bool) -> String {
    let shown = text::visible(bytes).replace('\t', if exact { "\\t" } else { " " });
    if exact {
        shown.replace(' ', "·").replace('\n', "\\n")
    } else {
        shown
            .trim_end_matches('\n')
            .trim_end_matches("\\r")
            .to_owned()
    }
}

fn clipped(line: &[u8], exact: bool) -> String {
    if line.len() <= MAX_WIDTH {
        show(line, exact)
    } else {
        show(&line[..boundary(line, MAX_WIDTH)], exact) + "…"
    }
}

/// The start of the UTF-8 letter that `at` is in.
fn boundary(bytes: &[u8], at: usize) -> usize {
    (at.saturating_sub(3)..=at)
        .rfind(|&at| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80))
        .unwrap_or(at)
}

fn lines_of(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn add_lines<'a>(
    window: &mut Window,
    lines: impl Iterator<Item = &'a [u8]> + Clone,
    most: usize,
    exact: bool,
) {
    window
        .lines
        .extend(lines.clone().take(most).map(|line| Line {
            before: clipped(line, exact),
            ..Line::default()
        }));
    let count = lines.skip(most).count();
    window
        .lines
        .extend((count > 0).then(|| Line::note(msg!("excerpt.more_lines", count))));
}

pub fn head(bytes: &[u8]) -> Window {
    let mut window = Window::default();
    add_lines(&mut window, lines_of(bytes), MAX_LINES, false);
    window
        .lines
        .extend(bytes.is_empty().then(|| Line::note(msg!("excerpt.empty"))));
    window
}

/// Both outputs around their first difference, with that marked.
pub fn difference(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> [Window; 2] {
    match comparison.first_difference(expected, actual) {
        Some([left, right]) => [(expected, left), (actual, right)]
            .map(|(bytes, at)| around(bytes, at, comparison.mode == Mode::Exact)),
        None => [expected, actual].map(head),
    }
}

fn around(bytes: &[u8], at: usize, exact: bool) -> Window {
    let at = boundary(bytes, at);
    let start = bytes[..at]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |end| end + 1);
    let end = bytes[at..]
        .iter()
        .position(|&byte| byte == b'\n')
        .map_or(bytes.len(), |end| at + end + 1);
    let mut window = Window::default();
    let count = lines_of(&bytes[..start]).count().saturating_sub(CONTEXT);
    window
        .lines
        .extend((count > 0).then(|| Line::note(msg!("excerpt.earlier_lines", count))));
    add_lines(
        &mut window,
        lines_of(&bytes[..start]).skip(count),
        CONTEXT,
        exact,
    );

    let from = boundary(bytes, start.max(at.saturating_sub(MAX_WIDTH / 2))).max(start);
    let token = bytes[at..end]
        .iter()
        .take(MAX_WIDTH / 4)
        .take_while(|byte| !byte.is_ascii_whitespace())
        .count();
    let to = boundary(
        bytes,
        at + token
            .max(usize::from(exact || bytes.get(at) == Some(&b' ')))
            .min(end - at),
    )
    .max(at);
    let marked = if to > at {
        show(&bytes[at..to], exact)
    } else {
        format!(" {}", msg!("excerpt.ends_here"))
    };
    let before = format!(
        "{}{}",
        if from > start { "…" } else { "" },
        show(&bytes[from..at], exact)
    );
    window.lines.push(Line {
        before,
        marked,
        after: clipped(&bytes[to..end], exact),
        is_note: false,
    });
    add_lines(&mut window, lines_of(&bytes[end..]), CONTEXT, exact);
    window
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_difference_is_marked() {
        let shown = |mode, expected: &str, actual: &str| {
            difference(
                &Comparison { mode, float: None },
                expected.as_bytes(),
                actual.as_bytes(),
            )[1]
            .to_text()
        };
        assert_eq!(
            shown(Mode::Tokens, "对 2\n3 4 5\n", "对 2\n3 40 5\n"),
            "对 2\n3 40 5\n  ^^\n"
        );
        assert_eq!(shown(Mode::Exact, "1 2\n", "1 2\r\n"), "1·2\\r\\n\n   ^^\n");
    }
}
