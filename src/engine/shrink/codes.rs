//! A word of digits with a fixed width is often a date or a time, and `00000000` is neither. So a
//! guessed input only holds such codes as the generator has printed.

use std::collections::HashSet;

use duipai_generators::Draw;

use crate::format::Format;
use crate::model::Tape;

pub struct Codes {
    /// Each with its width.
    lanes: Vec<(u64, usize)>,
    seen: HashSet<(u64, Vec<i64>)>,
}

impl Codes {
    pub fn learn(format: &Format, valid: &[Tape]) -> Self {
        let lanes = format.lanes_of_codes();
        let seen = valid.iter().flat_map(|tape| codes(&lanes, tape)).collect();
        Self { lanes, seen }
    }

    pub fn allow(&self, tape: &[Draw]) -> bool {
        codes(&self.lanes, tape)
            .iter()
            .all(|code| self.seen.contains(code))
    }
}

fn codes(lanes: &[(u64, usize)], tape: &[Draw]) -> Vec<(u64, Vec<i64>)> {
    let mut codes = Vec::new();
    for &(lane, width) in lanes {
        let draws = tape.iter().filter(|draw| draw.lane == lane);
        let letters: Vec<i64> = draws.map(|draw| draw.value).collect();
        codes.extend(letters.chunks(width).map(|code| (lane, code.to_vec())));
    }
    codes
}

#[test]
fn codes_may_go_but_not_change() {
    let format = Format::parse("n: 1..9; repeat n { s[4]: \"0-9\", t[2]: \"ab\" }").unwrap();
    let tape = |input: &str| format.read(input.as_bytes()).unwrap().tape;
    let codes = Codes::learn(&format, &[tape("2\n0131 bb\n1225 bb")]);
    assert!(codes.allow(&tape("1\n1225 aa")));
    assert!(!codes.allow(&tape("1\n0125 bb")));
}
