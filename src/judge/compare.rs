//! Compares two outputs when there is no checker.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text;

const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Tokens,
    // Luogu's rule: only blanks at the end of a line and blank lines at the end are ignored.
    Lines,
    Exact,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: Mode,
    /// The absolute or relative error allowed in a number that is not an integer.
    pub float: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    /// A Kattis package's, in place of `float`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
}

/// A number is right if it is within either of these, even if it is an integer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// Failure files are named after this text, so a later field only shows when it is set.
impl fmt::Debug for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = out.debug_struct("Comparison");
        text.field("mode", &self.mode).field("float", &self.float);
        if self.ignore_case {
            text.field("ignore_case", &true);
        }
        if let Some(tolerance) = &self.tolerance {
            text.field("tolerance", tolerance);
        }
        text.finish()
    }
}

impl Comparison {
    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.first_difference(expected, actual).is_none()
    }

    /// The offsets in `expected` and in `actual` of the first place where they differ.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<[usize; 2]> {
        if expected == actual {
            return None;
        }
        if self.ignore_case {
            let minding_case = Self {
                ignore_case: false,
                ..*self
            };
            return minding_case
                .first_difference(&expected.to_ascii_lowercase(), &actual.to_ascii_lowercase());
        }
        let [left, right] = [expected, actual].map(|text| text.strip_prefix(BOM).unwrap_or(text));
        let [left, right] = match self.mode {
            Mode::Exact if self.tolerance.is_some() && blanks(left).eq(blanks(right)) => {
                self.differing_tokens(left, right)?
            }
            Mode::Exact => return Some([common_prefix(expected, actual); 2]),
            Mode::Tokens => self.differing_tokens(left, right)?,
            Mode::Lines => self.differing_lines(left.trim_ascii_end(), right.trim_ascii_end())?,
        };
        Some([offset_in(expected, left), offset_in(actual, right)])
    }

    /// Slices that start where the texts differ.
    fn differing_tokens<'a>(&self, expected: &'a [u8], actual: &'a [u8]) -> Option<[&'a [u8]; 2]> {
        let (mut wanted, mut got) = (text::tokens(expected), text::tokens(actual));
        loop {
            match (wanted.next(), got.next()) {
                (None, None) => return None,
                (Some(left), Some(right)) if left == right || self.is_close(left, right) => {}
                (left, right) => {
                    return Some([
                        left.unwrap_or(end_of(expected)),
                        right.unwrap_or(end_of(actual)),
                    ]);
                }
            }
        }
    }

    fn differing_lines<'a>(&self, expected: &'a [u8], actual: &'a [u8]) -> Option<[&'a [u8]; 2]> {
        let lines = |text: &'a [u8]| {
            text.split(|&byte| byte == b'\n')
                .map(<[u8]>::trim_ascii_end)
        };
        let (mut wanted, mut got) = (lines(expected), lines(actual));
        loop {
            match (wanted.next(), got.next()) {
                (None, None) => return None,
                (Some(left), Some(right)) if left == right => {}
                (Some(left), Some(right)) if self.float.is_some() => {
                    if let Some(difference) = self.differing_tokens(left, right) {
                        return Some(difference);
                    }
                }
                (Some(left), Some(right)) => {
                    let same = common_prefix(left, right);
                    return Some([&left[same..], &right[same..]]);
                }
                (left, right) => {
                    return Some([
                        left.unwrap_or(end_of(expected)),
                        right.unwrap_or(end_of(actual)),
                    ]);
                }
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
        if self.float.is_none() && self.tolerance.is_none() {
            return false;
        }
        let (Some(right), Some(got)) = (number(expected), number(actual)) else {
            return false;
        };
        if let Some(Tolerance { absolute, relative }) = self.tolerance {
            return (got - right).abs() <= absolute.max(relative * right.abs());
        }
        if is_integer(expected) && is_integer(actual) {
            return right == 0.0 && got == 0.0;
        }
        // The slack absorbs the error of reading two decimals that differ by just the tolerance.
        (got - right).abs() <= (self.float.unwrap_or(0.0) + 1e-15) * right.abs().max(1.0)
    }
}

/// The runs of white space.
fn blanks(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let runs = text.split(|byte| !byte.is_ascii_whitespace());
    runs.filter(|run| !run.is_empty())
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    left.iter()
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count()
}

/// The empty slice after its last token.
fn end_of(text: &[u8]) -> &[u8] {
    &text[text.trim_ascii_end().len()..][..0]
}

fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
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
        Comparison {
            mode,
            float,
            ..Comparison::default()
        }
        .first_difference(expected.as_bytes(), actual.as_bytes())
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
    fn a_packages_tolerance_is_absolute_or_relative_as_it_says() {
        let close = |absolute, relative, mode, actual: &str| {
            let tolerance = Some(Tolerance { absolute, relative });
            let comparison = Comparison {
                mode,
                tolerance,
                ..Comparison::default()
            };
            comparison.accepts(b"1000 0\n", actual.as_bytes())
        };
        assert!(close(0.01, 0.0, Mode::Tokens, "1000.005  0.005"));
        assert!(!close(0.01, 0.0, Mode::Tokens, "1001 0"));
        assert!(close(0.0, 0.01, Mode::Tokens, "1001 0"));
        assert!(!close(0.0, 0.01, Mode::Tokens, "1000 0.005"));
        assert!(close(0.01, 0.0, Mode::Exact, "1000.005 0\n"));
        assert!(!close(0.01, 0.0, Mode::Exact, "1000.005  0\n"));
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
