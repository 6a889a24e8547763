//! Rows of letters or numbers, as shaded cells.

use std::collections::BTreeSet;

use super::{Drawing, Lines, MAX_LABEL, MAX_SIDE, Mark};
use crate::model::{Message, msg};
use crate::text;

const CELL_MARGIN: f64 = 16.0;
const LETTER_WIDTH: f64 = 8.0;
/// The shades are classes in `page.html`: colours from 1 up, and then grey.
const COLOURS: usize = 3;
const YELLOW: usize = 2;
const GREY: usize = 4;
/// More different labels than this are numbers, not kinds of cell.
const MAX_KINDS: usize = 4;

pub fn guess(sizes: &[usize], body: &Lines) -> Option<Drawing> {
    let height = *sizes.first()?;
    let width = sizes.get(1).copied().unwrap_or(height);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in body.get(..height)? {
        rows.push(match line.as_slice() {
            [word] if word.len() == width => word.chunks(1).map(text::visible).collect(),
            tokens if tokens.len() == width && body.len() == height => {
                tokens.iter().map(|token| text::visible(token)).collect()
            }
            _ => return None,
        });
    }
    if rows.len() * width <= 1 {
        return None;
    }
    draw(msg!("report.as_grid"), &rows)
}

pub fn draw(caption: Message, rows: &[Vec<String>]) -> Option<Drawing> {
    let columns = rows.first()?.len();
    if columns.max(rows.len()) > MAX_SIDE {
        return None;
    }
    let mut kinds: BTreeSet<&str> = rows.iter().flatten().map(String::as_str).collect();
    let longest = kinds.iter().map(|label| label.len()).max()?;
    let cell = CELL_MARGIN + LETTER_WIDTH * longest.min(MAX_LABEL) as f64;
    kinds.retain(|&label| label != "." && label != "0");

    let centre = |index: usize| (index as f64 + 0.5) * cell;
    let mut marks = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, label) in row.iter().enumerate() {
            marks.push(Mark {
                at: [centre(x), centre(y)],
                label: text::clip(label, MAX_LABEL),
                shade: shade(label, &kinds),
            });
        }
    }
    Some(Drawing {
        caption: caption.to_string(),
        width: columns as f64 * cell,
        height: rows.len() as f64 * cell,
        cell: Some(cell),
        marks,
        links: Vec::new(),
    })
}

/// `kinds` are the labels of the cells that are not empty.
fn shade(label: &str, kinds: &BTreeSet<&str>) -> usize {
    match label {
        "#" => GREY,
        "Y" => YELLOW,
        _ if kinds.len() > MAX_KINDS => 0,
        _ => kinds
            .iter()
            .position(|&kind| kind == label)
            .map_or(0, |at| at % COLOURS + 1),
    }
}
