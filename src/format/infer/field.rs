//! Everything that one field of a layout was seen to hold, and what can be said of it.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use crate::format::expr;
use crate::text;

/// One token.
#[derive(Clone)]
pub struct Seen<'a> {
    pub token: &'a [u8],
    /// Which array or repetition it was in, and its span there.
    pub group: usize,
    pub turn: usize,
    /// The values in scope.
    pub scope: Rc<Vec<i64>>,
}

/// A field that holds numbers, in steps of their last decimal.
pub struct Numbers<'a> {
    pub seen: &'a [Seen<'a>],
    pub values: Vec<i64>,
    pub decimals: u32,
    pub least: i64,
    pub most: i64,
}

/// How a field stands to another value.
pub struct Gap {
    /// The least and greatest of the field less the other.
    pub least: i64,
    pub most: i64,
    /// In how many groups the gap was at its greatest.
    pub groups_at_most: usize,
    pub other_least: i64,
    pub other_most: i64,
    pub other_total: i128,
}

impl<'a> Numbers<'a> {
    pub fn of(seen: &'a [Seen<'a>]) -> Option<Self> {
        let first = seen.first()?.token;
        let decimals = first
            .iter()
            .position(|&letter| letter == b'.')
            .map_or(0, |point| first.len() - point - 1) as u32;
        let read = |token: &[u8]| {
            if decimals == 0 {
                return text::integer(token);
            }
            let (value, _) = expr::number(std::str::from_utf8(token).ok()?)
                .filter(|&(_, digits)| digits == decimals)?;
            i64::try_from(value / expr::unit(decimals)).ok()
        };
        let values: Vec<i64> = seen
            .iter()
            .map(|seen| read(seen.token))
            .collect::<Option<_>>()?;
        Self::new(seen, values, decimals)
    }

    pub fn new(seen: &'a [Seen<'a>], values: Vec<i64>, decimals: u32) -> Option<Self> {
        Some(Self {
            seen,
            least: *values.iter().min()?,
            most: *values.iter().max()?,
            values,
            decimals,
        })
    }

    pub fn gap(&self, other: impl Fn(&Seen) -> i64) -> Gap {
        let gaps = || {
            self.seen
                .iter()
                .zip(&self.values)
                .map(|(seen, value)| (value.saturating_sub(other(seen)), seen.group))
        };
        let others = || self.seen.iter().map(&other);
        let (least, most) = (
            gaps().min().unwrap_or_default().0,
            gaps().max().unwrap_or_default().0,
        );
        let groups_at_most = gaps()
            .filter(|&(gap, _)| gap == most)
            .collect::<HashSet<_>>()
            .len();
        let (other_least, other_most) = (
            others().min().unwrap_or_default(),
            others().max().unwrap_or_default(),
        );
        Gap {
            least,
            most,
            groups_at_most,
            other_least,
            other_most,
            other_total: others().map(i128::from).sum(),
        }
    }

    /// The values of each group.
    pub fn groups(&self) -> impl Iterator<Item = &[i64]> {
        let mut start = 0;
        self.seen
            .chunk_by(|a, b| a.group == b.group)
            .map(move |group| {
                start += group.len();
                &self.values[start - group.len()..start]
            })
    }

    /// The words for what held within every group.
    pub fn rules(&self) -> String {
        let varies = self
            .groups()
            .any(|group| group.iter().any(|&value| value != group[0]));
        let is_distinct = |group: &[i64]| group.iter().collect::<HashSet<_>>().len() == group.len();
        let variety = self.values.iter().collect::<HashSet<_>>().len();
        let parity = |wanted| {
            variety >= 6
                && self.decimals == 0
                && self
                    .values
                    .iter()
                    .all(|value| value.rem_euclid(2) == wanted)
        };
        let rules = [
            (varies && self.groups().all(<[i64]>::is_sorted), " sorted"),
            (
                varies && self.groups().all(|group| group.iter().rev().is_sorted()),
                " descending",
            ),
            (varies && self.groups().all(is_distinct), " distinct"),
            (parity(0), " even"),
            (parity(1), " odd"),
        ];
        rules
            .into_iter()
            .filter(|&(holds, _)| holds)
            .map(|(_, word)| word)
            .collect()
    }

    /// 0 or 1, if each group is a permutation that starts there.
    pub fn permutation_base(&self) -> Option<i64> {
        let is_permutation = |group: &[i64]| {
            group
                .iter()
                .copied()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .eq(self.least..self.least + group.len() as i64)
        };
        let fits = matches!(self.least, 0 | 1)
            && self.decimals == 0
            && self.most > self.least
            && self.groups().all(is_permutation);
        fits.then_some(self.least)
    }
}

/// What follows the colon for a field of strings. Each of `wholes` is a string, or all the rows of a grid.
pub fn letters(wholes: &[Vec<u8>], is_grid: bool) -> Option<String> {
    let alphabet: BTreeSet<u8> = wholes.iter().flatten().copied().collect();
    if !alphabet
        .iter()
        .all(|letter| letter.is_ascii_graphic() && *letter != b'"')
    {
        return None;
    }
    let pairs: Vec<u8> = b"()[]{}<>"
        .chunks(2)
        .filter(|pair| alphabet.contains(&pair[0]))
        .flatten()
        .copied()
        .collect();
    let is_balanced = |whole: &Vec<u8>| {
        let mut open = Vec::new();
        let mut step = |letter: &u8| match pairs.iter().position(|known| known == letter)? {
            code if code.is_multiple_of(2) => {
                open.push(code);
                Some(())
            }
            code => (open.pop()? + 1 == code).then_some(()),
        };
        whole.iter().try_for_each(&mut step).is_some() && open.is_empty()
    };
    if !is_grid && !pairs.is_empty() && wholes.iter().all(is_balanced) {
        return Some(if pairs == b"()" {
            "brackets".to_owned()
        } else {
            format!("brackets {}", quoted(&pairs))
        });
    }
    let once = |letter: &u8| {
        wholes
            .iter()
            .all(|whole| whole.iter().filter(|&other| other == letter).count() == 1)
    };
    let telling = wholes.len() >= 10 && alphabet.iter().any(|letter| !once(letter));
    let (singles, plain): (Vec<u8>, Vec<u8>) =
        alphabet.iter().partition(|letter| telling && once(letter));
    Some(
        quoted(&with_ranges(&plain))
            + &singles
                .iter()
                .map(|&single| format!(" one {}", quoted(&[single])))
                .collect::<String>(),
    )
}

/// Writes runs as `a-z`. A real `-` goes last, where it cannot be taken for one.
fn with_ranges(letters: &[u8]) -> Vec<u8> {
    let runs = letters
        .chunk_by(|&a, &b| a + 1 == b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let written = runs.filter(|run| *run != b"-").flat_map(|run| {
        if run.len() > 3 {
            vec![run[0], b'-', run[run.len() - 1]]
        } else {
            run.to_vec()
        }
    });
    written
        .chain(letters.contains(&b'-').then_some(b'-'))
        .collect()
}

pub fn quoted(word: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(word))
}
