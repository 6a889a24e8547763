//! A picture of an input that is laid out like a grid, a tree or a graph.

mod graph;
mod grid;

use serde::Serialize;

use crate::failure::Failure;
use crate::model::msg;
use crate::problem::builtin;
use crate::text;

/// The most rows, columns or vertices that are drawn.
const MAX_SIDE: usize = 40;
const MAX_INPUT: usize = 1 << 16;
/// In letters.
const MAX_LABEL: usize = 10;

type Point = [f64; 2];
/// Each with its tokens.
type Lines<'a> = [Vec<&'a [u8]>];

#[derive(Debug, Serialize)]
pub struct Drawing {
    caption: String,
    width: f64,
    height: f64,
    /// The side of a grid's cell; `None` if the marks are vertices.
    cell: Option<f64>,
    marks: Vec<Mark>,
    links: Vec<Link>,
}

#[derive(Debug, Serialize)]
struct Mark {
    at: Point,
    label: String,
    /// 0 for none.
    shade: usize,
}

#[derive(Debug, Serialize)]
struct Link {
    from: Point,
    to: Point,
    label: String,
}

impl Drawing {
    pub fn of(failure: &Failure) -> Option<Self> {
        let problem = failure
            .problem
            .as_deref()
            .and_then(|name| builtin::find(name).ok());
        let Some(board) = problem.and_then(|problem| problem.drawing(&failure.input)) else {
            return guess(&failure.input);
        };
        let rows: Vec<Vec<String>> = board
            .iter()
            .map(|row| row.chars().map(String::from).collect())
            .collect();
        grid::draw(msg!("failure.board"), &rows)
    }
}

/// The first line is taken to hold the sizes.
fn guess(input: &[u8]) -> Option<Drawing> {
    if input.len() >= MAX_INPUT {
        return None;
    }
    let mut lines = text::lines_of_tokens(input);
    // A lone 1 on the first line is a number of tests.
    if lines.len() > 2 && lines[0] == [b"1"] {
        lines.remove(0);
    }
    let (header, body) = lines.split_first()?;
    let sizes: Vec<usize> = header
        .iter()
        .map(|token| natural(token))
        .collect::<Option<_>>()?;
    grid::guess(&sizes, body).or_else(|| graph::guess(&sizes, body))
}

fn natural(token: &[u8]) -> Option<usize> {
    usize::try_from(text::integer(token)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it is a grid, and its marks and links.
    fn parts(input: &str) -> Option<(bool, usize, usize)> {
        let drawing = guess(input.as_bytes())?;
        Some((
            drawing.cell.is_some(),
            drawing.marks.len(),
            drawing.links.len(),
        ))
    }

    #[test]
    fn layouts_are_recognized() {
        assert_eq!(parts("2 3\n.#.\nS.T\n"), Some((true, 6, 0)));
        assert_eq!(parts("1\n4\n1 2\n3 1\n3 4\n"), Some((false, 4, 3)));
        assert_eq!(
            parts("4 4\n1 2 9\n2 3 1\n3 1 5\n3 4 1\n"),
            Some((false, 4, 4))
        );
        assert_eq!(parts("4\n1 1 2\n"), Some((false, 4, 3)));
        assert_eq!(parts("3\n5 -1 7\n"), None);
    }
}
