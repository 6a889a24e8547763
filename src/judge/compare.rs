//! Compares two outputs when there is no checker.

use serde::{Deserialize, Serialize};

use crate::text;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Tokens,
    // Luogu's rule: only blanks at the end of a line and blank lines at the end are ignored.
    Lines,
    Exact,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: Mode,
    /// The absolute or relative error allowed in a number that is not an integer.
    pub float: Option<f64>,
}

impl Comparison {
    /// The offsets in `expected` and in `actual` of the first place where they differ.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<[usize; 2]> {
        if expected == actual {
            return None;
        }
        let bodies =
            [expected, actual].map(|text| text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
        let [left, right] = match self.mode {
            Mode::Exact => return Some([common_prefix(expected, actual); 2]),
            Mode::Tokens => self.differing_tokens(bodies),
            Mode::Lines => self.differing_lines(bodies),
        }?;
        Some([
            left.as_ptr().addr() - expected.as_ptr().addr(),
            right.as_ptr().addr() - actual.as_ptr().addr(),
        ])
    }

    /// Slices that start where the texts differ.
    fn differing_tokens<'a>(&self, texts: [&'a [u8]; 2]) -> Option<[&'a [u8]; 2]> {
        let mut tokens = texts.map(text::tokens);
        loop {
            match tokens.each_mut().map(Iterator::next) {
                [None, None] => return None,
                [Some(expected), Some(actual)]
                    if expected == actual || self.is_close(expected, actual) => {}
                next => {
                    return Some(
                        [0, 1]
                            .map(|side| next[side].unwrap_or(end_of(texts[side].trim_ascii_end()))),
                    );
                }
            }
        }
    }

    fn differing_lines<'a>(&self, texts: [&'a [u8]; 2]) -> Option<[&'a [u8]; 2]> {
        let texts = texts.map(<[u8]>::trim_ascii_end);
        let mut lines = texts.map(|text| {
            text.split(|&byte| byte == b'\n')
                .map(<[u8]>::trim_ascii_end)
        });
        loop {
            let difference = match lines.each_mut().map(Iterator::next) {
                [None, None] => return None,
                [Some(expected), Some(actual)] if self.float.is_some() => {
                    self.differing_tokens([expected, actual])
                }
                [Some(expected), Some(actual)] => (expected != actual).then(|| {
                    [expected, actual].map(|line| &line[common_prefix(expected, actual)..])
                }),
                next => Some([0, 1].map(|side| next[side].unwrap_or(end_of(texts[side])))),
            };
            if difference.is_some() {
                return difference;
            }
        }
    }

    fn is_close(&self, expected: &[u8], actual: &[u8]) -> bool {
        let number = |token: &[u8]| {
            std::str::from_utf8(token)
                .ok()?
                .parse::<f64>()
                .ok()
                .filter(|value| value.is_finite())
        };
        let is_integer = |token: &[u8]| {
            token
                .iter()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
        };
        let Some((tolerance, (right, got))) = self.float.zip(number(expected).zip(number(actual)))
        else {
            return false;
        };
        if is_integer(expected) && is_integer(actual) {
            return right == 0.0 && got == 0.0;
        }
        // The slack absorbs the error of reading two decimals that differ by just the tolerance.
        (got - right).abs() <= (tolerance + 1e-15) * right.abs().max(1.0)
    }
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter()
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count()
}

fn end_of(text: &[u8]) -> &[u8] {
    &text[text.len()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(
        mode: Mode,
        float: Option<f64>,
        expected: &str,
        actual: &str,
    ) -> Option<[usize; 2]> {
        Comparison { mode, float }.first_difference(expected.as_bytes(), actual.as_bytes())
    }

    #[test]
    fn each_mode_forgives_what_it_says() {
        let saved = "\u{feff}1 2 \r\n3\r\n\r\n";
        assert_eq!(difference(Mode::Tokens, None, "1 2\n3", saved), None);
        assert_eq!(difference(Mode::Lines, None, "1 2\n3", saved), None);
        assert_eq!(
            difference(Mode::Exact, None, "1 2\n", "1 2\r\n"),
            Some([3, 3])
        );
        assert_eq!(difference(Mode::Tokens, None, "1 2\n", "1\n2\n"), None);
        assert_eq!(
            difference(Mode::Lines, None, "1 2\n", "1\n2\n"),
            Some([1, 1])
        );
        assert_eq!(difference(Mode::Tokens, None, "1\n", "1  2"), Some([1, 3]));
        assert_eq!(difference(Mode::Tokens, None, "YES", "yes"), Some([0, 0]));
    }

    #[test]
    fn a_tolerance_forgives_only_finite_fractions() {
        let close =
            |expected, actual| difference(Mode::Tokens, Some(1e-6), expected, actual).is_none();
        for (expected, actual) in [
            ("1.5", "1.500001"),
            ("0.000", "-0.000"),
            ("1e9", "1000000100.0"),
            ("inf", "inf"),
            ("2", "2.0"),
        ] {
            assert!(close(expected, actual), "{expected} {actual}");
        }
        for (expected, actual) in [
            ("1.5", "nan"),
            ("1.5", "inf"),
            ("inf", "1e308"),
            ("1000000007", "1000000008"),
            ("1.5", "1.50001"),
        ] {
            assert!(!close(expected, actual), "{expected} {actual}");
        }
    }
}
