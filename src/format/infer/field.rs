//! Everything that one field of a layout was seen to hold, and what can be said of it.

use std::collections::{BTreeSet, HashSet};

use crate::format::syntax::{Domain, Expr, Order, Rules};
use crate::format::{fixed, print, walk};

/// With fewer different values than this, their all being even may be chance.
const PARITY_EVIDENCE: usize = 6;
/// Likewise for a letter that comes just once in each of so many strings.
const SINGLE_EVIDENCE: usize = 10;

/// One token.
#[derive(Clone)]
pub struct Seen<'a> {
    pub token: &'a [u8],
    /// Which array or repetition it was in, and its turn there.
    pub group: usize,
    pub turn: usize,
    /// The values in scope.
    pub scope: &'a [i64],
}

/// The tokens of each array or repetition.
pub fn groups<'s, 'a>(seen: &'s [Seen<'a>]) -> impl Iterator<Item = &'s [Seen<'a>]> + Clone {
    seen.chunk_by(|a, b| a.group == b.group)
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
    /// `None` unless every token is a number with as many decimals as the first.
    pub fn of(seen: &'a [Seen<'a>]) -> Option<Self> {
        let first = seen.first()?.token;
        let point = first.iter().position(|&letter| letter == b'.');
        let decimals = point.map_or(0, |point| first.len() - point - 1) as u32;
        let read = |seen: &Seen| {
            let (steps, digits) = fixed::parse_steps(seen.token, decimals)?;
            (digits == decimals).then_some(steps)
        };
        let values: Vec<i64> = seen.iter().map(read).collect::<Option<_>>()?;
        Some(Self {
            seen,
            least: *values.iter().min()?,
            most: *values.iter().max()?,
            values,
            decimals,
        })
    }

    /// So many of its steps, as a bound.
    pub fn bound(&self, steps: i64) -> Expr {
        Expr::Number(
            i128::from(steps) * fixed::unit(self.decimals),
            self.decimals,
        )
    }

    pub fn gap(&self, other: impl Fn(&Seen) -> i64) -> Gap {
        let others = || self.seen.iter().map(&other);
        let gaps = || {
            self.values
                .iter()
                .zip(others())
                .map(|(value, other)| value.saturating_sub(other))
        };
        let most = gaps().max().unwrap_or_default();
        let at_most = gaps().zip(self.seen).filter(|&(gap, _)| gap == most);
        Gap {
            least: gaps().min().unwrap_or_default(),
            most,
            groups_at_most: at_most
                .map(|(_, seen)| seen.group)
                .collect::<HashSet<_>>()
                .len(),
            other_least: others().min().unwrap_or_default(),
            other_most: others().max().unwrap_or_default(),
            other_total: others().map(i128::from).sum(),
        }
    }

    /// The values of each group.
    fn groups(&self) -> Vec<&[i64]> {
        let mut rest = self.values.as_slice();
        let mut values = Vec::new();
        for group in groups(self.seen) {
            let (own, later) = rest.split_at(group.len());
            values.push(own);
            rest = later;
        }
        values
    }

    /// What held within every group.
    pub fn rules(&self) -> Rules {
        let groups = self.groups();
        let mut rules = Rules::default();
        if groups.iter().any(|group| variety(group) > 1) {
            rules.distinct = groups.iter().all(|group| variety(group) == group.len());
            if groups.iter().all(|group| group.is_sorted()) {
                rules.order = Some(Order::Ascending);
            } else if groups.iter().all(|group| group.iter().rev().is_sorted()) {
                rules.order = Some(Order::Descending);
            }
        }
        let parity = self.least.rem_euclid(2);
        let has_one_parity = self
            .values
            .iter()
            .all(|value| value.rem_euclid(2) == parity);
        if self.decimals == 0 && has_one_parity && variety(&self.values) >= PARITY_EVIDENCE {
            rules.parity = Some(parity);
        }
        rules
    }

    /// Whether each group is a permutation that starts at 0, or each one that starts at 1.
    pub fn are_permutations(&self) -> bool {
        let is_permutation = |group: &&[i64]| {
            let labels = self.least..self.least + group.len() as i64;
            BTreeSet::from_iter(group.iter().copied())
                .into_iter()
                .eq(labels)
        };
        matches!(self.least, 0 | 1)
            && self.decimals == 0
            && self.most > self.least
            && self.groups().iter().all(is_permutation)
    }
}

fn variety(values: &[i64]) -> usize {
    values.iter().collect::<HashSet<_>>().len()
}

/// The domain of a field of strings. Each of `wholes` is a string, or all the rows of a grid.
pub fn letters(wholes: &[Vec<u8>], is_grid: bool) -> Option<Domain> {
    let alphabet: BTreeSet<u8> = wholes.iter().flatten().copied().collect();
    if !alphabet.iter().all(u8::is_ascii_graphic) {
        return None;
    }
    if !is_grid && let Some(pairs) = brackets(wholes, &alphabet) {
        return Some(Domain::Brackets(pairs));
    }
    let comes_once = |letter: &u8| {
        wholes
            .iter()
            .all(|whole| whole.iter().filter(|&other| other == letter).count() == 1)
    };
    let has_singles = wholes.len() >= SINGLE_EVIDENCE && !alphabet.iter().all(comes_once);
    let (singles, alphabet) = alphabet
        .iter()
        .partition(|letter| has_singles && comes_once(letter));
    Some(Domain::Letters { alphabet, singles })
}

/// The pairs of brackets that every string is a balanced sequence of.
fn brackets(strings: &[Vec<u8>], alphabet: &BTreeSet<u8>) -> Option<Vec<u8>> {
    let used = b"()[]{}<>"
        .chunks(2)
        .filter(|pair| alphabet.contains(&pair[0]));
    let pairs: Vec<u8> = used.flatten().copied().collect();
    for string in strings {
        let code = |letter: &u8| pairs.iter().position(|known| known == letter);
        let codes: Vec<usize> = string.iter().map(code).collect::<Option<_>>()?;
        if !walk::is_balanced(&codes) {
            return None;
        }
    }
    Some(pairs)
}

/// A token as a fixed word, if a format can hold it.
pub fn word(token: &[u8]) -> Option<String> {
    let word = std::str::from_utf8(token).ok()?;
    print::can_be_quoted(word).then(|| word.to_owned())
}
