//! An input of several tests, as inputs of fewer.

use super::Format;
use super::formula::Formula;
use super::schema::Node;
use super::source::{Source, Tokens};
use super::walk::Walk;

impl Format {
    /// Whether it is a count and then so many of something. Only the programs' answers can tell
    /// whether those are separate tests.
    pub fn may_hold_tests(&self) -> bool {
        matches!(
            &self.schema.nodes[..],
            [Node::Number(count), Node::LineEnd, Node::Repeat(repeat)]
                if matches!(repeat.times, Formula::Value(slot) if slot == *count)
                    && repeat.edges.is_none()
        )
    }

    /// Each test as an input of its own, or runs of them if there are more than `most`. `None` if
    /// there is one test only, or if a piece would be invalid.
    pub fn split(&self, input: &[u8], most: usize) -> Option<Vec<Vec<u8>>> {
        if !self.may_hold_tests() {
            return None;
        }
        let mut tokens = Tokens::new(input);
        let mut walk = Walk::new(&self.schema, Source::Text(&mut tokens));
        walk.turn_starts = Some(Vec::new());
        walk.run().ok()?;
        let mut starts = walk.turn_starts.take()?;
        let tidy = walk.into_input();
        let tests = starts.len();
        if tests < 2 {
            return None;
        }
        starts.push(tidy.len());

        let run = tests.div_ceil(most);
        let mut pieces = Vec::new();
        for first in (0..tests).step_by(run) {
            let end = tests.min(first + run);
            let mut piece = format!("{}\n", end - first).into_bytes();
            piece.extend(&tidy[starts[first]..starts[end]]);
            self.read(&piece).ok()?;
            pieces.push(piece);
        }
        Some(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(format: &str, input: &str, most: usize) -> Option<Vec<String>> {
        let pieces = Format::parse(format)
            .unwrap()
            .split(input.as_bytes(), most)?;
        Some(pieces.into_iter().flat_map(String::from_utf8).collect())
    }

    #[test]
    fn tests_come_apart_only_into_valid_inputs() {
        let format = "t: 1..9; repeat t { n: 1..9; a[n]: 1..9 }";
        let input = "3\n2\n4 5\n1\n6\n1\n7\n";
        assert_eq!(
            split(format, input, 9).unwrap(),
            ["1\n2\n4 5\n", "1\n1\n6\n", "1\n1\n7\n"]
        );
        assert_eq!(
            split(format, input, 2).unwrap(),
            ["2\n2\n4 5\n1\n6\n", "1\n1\n7\n"]
        );
        assert_eq!(split(&format.replacen('1', "2", 1), input, 9), None);
        assert_eq!(split("n: 1..9; a[n]: 1..9", "2\n4 5\n", 9), None);
    }
}
