//! The part of a long text that is worth showing, made visible, for any kind of report.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::judge::{Comparison, Mode};
use crate::model::{Message, msg};
use crate::text;

const MAX_LINES: usize = 40;
/// Nobody reads through a text of more bytes than this, so fewer of its lines are shown.
const LARGE: usize = 8 << 10;
const LINES_OF_LARGE: usize = 8;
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
        if self.marked.is_empty() {
            return None;
        }
        Some(" ".repeat(self.before.width()) + &"^".repeat(self.marked.width().max(1)))
    }
}

impl Window {
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for line in &self.lines {
            text += &format!("{}{}{}\n", line.before, line.marked, line.after);
            if let Some(carets) = line.carets() {
                text += &format!("{carets}\n");
            }
        }
        text
    }

    /// Up to `most` of them, and a note if there are more.
    fn add_lines<'a>(
        &mut self,
        mut lines: impl Iterator<Item = &'a [u8]>,
        most: usize,
        blanks: Blanks,
    ) {
        for line in lines.by_ref().take(most) {
            self.lines.push(Line {
                before: clipped(line, blanks),
                ..Line::default()
            });
        }
        let count = lines.count();
        if count > 0 {
            self.lines
                .push(Line::note(msg!("excerpt.more_lines", count)));
        }
    }
}

/// How spaces, tabs and line ends are shown.
#[derive(Clone, Copy, PartialEq)]
enum Blanks {
    Plain,
    /// For an exact comparison, where they count.
    SpeltOut,
}

fn show(bytes: &[u8], blanks: Blanks) -> String {
    let shown = text::visible(bytes);
    match blanks {
        Blanks::Plain => shown
            .trim_end_matches('\n')
            .trim_end_matches("\\r")
            .replace('\t', " "),
        Blanks::SpeltOut => shown
            .replace('\t', "\\t")
            .replace(' ', "·")
            .replace('\n', "\\n"),
    }
}

fn clipped(line: &[u8], blanks: Blanks) -> String {
    if line.len() <= MAX_WIDTH {
        return show(line, blanks);
    }
    show(&line[..boundary(line, MAX_WIDTH)], blanks) + "…"
}

/// The start of the UTF-8 letter that `at` is in.
fn boundary(bytes: &[u8], at: usize) -> usize {
    let starts_a_letter = |&at: &usize| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at)
        .rfind(starts_a_letter)
        .unwrap_or(at)
}

fn lines_of(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

pub fn head(bytes: &[u8]) -> Window {
    let mut window = Window::default();
    let most = if bytes.len() > LARGE {
        LINES_OF_LARGE
    } else {
        MAX_LINES
    };
    window.add_lines(lines_of(bytes), most, Blanks::Plain);
    if bytes.is_empty() {
        window.lines.push(Line::note(msg!("excerpt.empty")));
    }
    window
}

/// Both outputs around their first difference, with that marked.
pub fn difference(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> [Window; 2] {
    let blanks = if comparison.mode == Mode::Exact {
        Blanks::SpeltOut
    } else {
        Blanks::Plain
    };
    match comparison.first_difference(expected, actual) {
        Some([left, right]) => [
            around(expected, left, blanks),
            around(actual, right, blanks),
        ],
        None => [head(expected), head(actual)],
    }
}

fn around(bytes: &[u8], at: usize, blanks: Blanks) -> Window {
    let at = boundary(bytes, at);
    let is_line_end = |&byte: &u8| byte == b'\n';
    let start = bytes[..at]
        .iter()
        .rposition(is_line_end)
        .map_or(0, |end| end + 1);
    let end = bytes[at..]
        .iter()
        .position(is_line_end)
        .map_or(bytes.len(), |end| at + end + 1);

    let mut window = Window::default();
    let count = lines_of(&bytes[..start]).count().saturating_sub(CONTEXT);
    if count > 0 {
        window
            .lines
            .push(Line::note(msg!("excerpt.earlier_lines", count)));
    }
    window.add_lines(lines_of(&bytes[..start]).skip(count), CONTEXT, blanks);
    window
        .lines
        .push(marked_line(&bytes[start..end], at - start, blanks));
    window.add_lines(lines_of(&bytes[end..]), CONTEXT, blanks);
    window
}

/// With the rest of the token at `at` marked.
fn marked_line(line: &[u8], at: usize, blanks: Blanks) -> Line {
    let from = boundary(line, at.saturating_sub(MAX_WIDTH / 2));
    let mut before = show(&line[from..at], blanks);
    if from > 0 {
        before.insert(0, '…');
    }

    let rest = &line[at..];
    let mut len = rest
        .iter()
        .take(MAX_WIDTH / 4)
        .take_while(|byte| !byte.is_ascii_whitespace())
        .count();
    let blank_is_the_difference = blanks == Blanks::SpeltOut || rest.starts_with(b" ");
    if len == 0 && !rest.is_empty() && blank_is_the_difference {
        len = 1;
    }
    let (token, after) = rest.split_at(boundary(rest, len));
    let marked = if token.is_empty() {
        format!(" {}", msg!("excerpt.ends_here"))
    } else {
        show(token, blanks)
    };
    Line {
        before,
        marked,
        after: clipped(after, blanks),
        is_note: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_difference_is_marked() {
        let shown = |mode, expected: &str, actual: &str| {
            difference(
                &Comparison {
                    mode,
                    ..Comparison::default()
                },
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
