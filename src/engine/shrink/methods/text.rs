//! Edits that know nothing of the format, for when a validator will catch what they break.
//!
//! Whatever is removed may be counted by an earlier number. So taking two tokens from the last line
//! of `1/5/7 3 9 2 8` is tried with the 5 lowered to 3, and then as it is.

use std::ops::Range;

use super::Context;
use crate::engine::Candidate;
use crate::engine::shrink::descent::halving;
use crate::engine::shrink::effort::Spending;
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::{Flow, Proposal, Trials, ValidityPolicy};
use crate::model::Validity;
use crate::text;

pub type Lines = Vec<Vec<Vec<u8>>>;
pub type Edits<'a> = Box<dyn Iterator<Item = Lines> + Send + 'a>;
/// A line, and a token's index on it.
type TokenIndex = (usize, usize);

pub struct TextPass {
    pub name: &'static str,
    /// Those that touch so many things at once.
    pub edits: fn(&Lines, usize) -> Edits,
}

pub const TEXT_PASSES: [TextPass; 4] = [
    TextPass {
        name: "remove-lines",
        edits: remove_lines,
    },
    TextPass {
        name: "remove-tokens",
        edits: remove_tokens,
    },
    TextPass {
        name: "remove-letters",
        edits: remove_letters,
    },
    TextPass {
        name: "lower-numbers",
        edits: lower_numbers,
    },
];

/// As with tapes, coarse edits everywhere come before fine ones anywhere.
const MOST_PIECES: [usize; 3] = [8, 64, usize::MAX];
/// How many earlier numbers are tried as the count of what is removed.
const MAX_COUNTERS: usize = 3;
/// A counter stands on a short line: one of the first few, or of the last few before what it
/// counts.
const HEADER_LINES: usize = 2;
const NEAR_LINES: usize = 3;
const SHORT_LINE: usize = 8;
/// A longer line is an array, and may be shortened by itself wherever it stands.
const MAX_RECORD: usize = 4;

pub fn edit_text(context: &mut Context) -> Flow<bool> {
    let trials = &mut context.trials;
    loop {
        let before = trials.best.rank.clone();
        for most_pieces in MOST_PIECES {
            for pass in &TEXT_PASSES {
                trials.begin_pass(pass.name, Spending::Rationed);
                let ended = run(trials, pass, most_pieces);
                trials.end_pass(ended)?;
            }
        }
        if trials.best.rank == before {
            return Ok(true);
        }
    }
}

fn run(trials: &mut Trials, pass: &TextPass, most_pieces: usize) -> Flow<()> {
    for chunk in halving(trials.best.rank.size) {
        while trials.best.rank.size / chunk <= most_pieces {
            if !attempt(trials, pass, chunk)? {
                break;
            }
        }
    }
    Ok(())
}

fn attempt(trials: &mut Trials, pass: &TextPass, chunk: usize) -> Flow<bool> {
    let lines = lines_of(trials.best.finding.input());
    let rank = trials.best.rank.clone();
    let policy = ValidityPolicy {
        validates_first: true,
        ..Validity::Validator.into()
    };
    let propose = |edited: Lines| {
        let input = text::join_lines(&edited);
        if Rank::of(&input) >= rank {
            return Ok(Proposal::Skip);
        }
        Ok(Proposal::Test(Candidate::given(input, policy.validity), ()))
    };
    let (winner, _) = trials.first(policy, (pass.edits)(&lines, chunk), propose)?;
    Ok(winner.is_some())
}

pub fn lines_of(input: &[u8]) -> Lines {
    let owned = |line: Vec<&[u8]>| line.into_iter().map(<[u8]>::to_vec).collect();
    text::lines_of_tokens(input)
        .into_iter()
        .map(owned)
        .collect()
}

fn token_indices(lines: &Lines) -> impl Iterator<Item = TokenIndex> + Send + '_ {
    (0..lines.len()).flat_map(|line| (0..lines[line].len()).map(move |index| (line, index)))
}

/// Stretches of `chunk` among `len` things, from the end.
fn chunks(len: usize, chunk: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let starts = (0..(len + 1).saturating_sub(chunk)).rev().step_by(chunk);
    starts.map(move |start| start..start + chunk)
}

/// What was taken out, for finding the number that counted it.
#[derive(Clone, Copy)]
struct Removal {
    /// The counter is on an earlier line than this.
    before: usize,
    /// How many such things there were, and how many went.
    total: usize,
    removed: usize,
}

impl Removal {
    /// If `value` may be the counter: by how much it misses the total, and its new value.
    fn lower(self, value: usize) -> Option<(usize, usize)> {
        // A count may be of pairs, or be one more than the number of lines, as a tree's is.
        if value.checked_mul(2) == Some(self.total) && self.removed.is_multiple_of(2) {
            Some((1, value.checked_sub(self.removed / 2)?))
        } else if value <= self.total + 1 {
            Some((self.total.abs_diff(value), value.checked_sub(self.removed)?))
        } else {
            None
        }
    }

    /// `edited` with each of the likeliest counters lowered, and then as it is.
    fn with_counters(self, edited: Lines) -> Vec<Lines> {
        let mut counters = Vec::new();
        for line in (0..self.before.min(edited.len())).rev() {
            let is_near = line < HEADER_LINES || line + NEAR_LINES >= self.before;
            if !is_near || edited[line].len() > SHORT_LINE {
                continue;
            }
            for (index, token) in edited[line].iter().enumerate() {
                if let Some(value @ 1..) = text::integer(token)
                    && let Some((misfit, lowered)) = self.lower(value as usize)
                {
                    counters.push((misfit, (line, index), lowered));
                }
            }
        }
        counters.sort_by_key(|&(misfit, ..)| misfit);
        let mut versions = Vec::new();
        for (_, (line, index), lowered) in counters.into_iter().take(MAX_COUNTERS) {
            let mut version = edited.clone();
            version[line][index] = lowered.to_string().into_bytes();
            versions.push(version);
        }
        versions.push(edited);
        versions
    }
}

fn remove_lines(lines: &Lines, chunk: usize) -> Edits<'_> {
    Box::new(chunks(lines.len(), chunk).flat_map(move |gone| {
        let is_alike = |line: &&Vec<Vec<u8>>| line.len() == lines[gone.start].len();
        let first = gone.start
            - lines[..gone.start]
                .iter()
                .rev()
                .take_while(is_alike)
                .count();
        let run = lines[first..].iter().take_while(is_alike).count();
        let removals = [
            // Part of a run of lines of one length; queries of mixed lengths; one whole test.
            Removal {
                before: first.max(1),
                total: run,
                removed: chunk,
            },
            Removal {
                before: 1,
                total: lines.len(),
                removed: chunk,
            },
            Removal {
                before: 1,
                total: lines.len(),
                removed: 1,
            },
        ];
        let edited = [&lines[..gone.start], &lines[gone.end..]].concat();
        removals
            .into_iter()
            .flat_map(move |removal| removal.with_counters(edited.clone()))
    }))
}

/// Removes the same tokens from one line, and from all the lines of a matrix.
fn remove_tokens(lines: &Lines, chunk: usize) -> Edits<'_> {
    let long_enough = (0..lines.len()).filter(move |&line| lines[line].len() > chunk);
    let groups = long_enough.flat_map(|line| groups_from(lines, line));
    Box::new(groups.flat_map(move |group| {
        let removal = Removal {
            before: group.start + 1,
            total: lines[group.start].len(),
            removed: chunk,
        };
        chunks(removal.total, chunk).flat_map(move |gone| {
            let mut edited = lines.clone();
            for line in &mut edited[group.clone()] {
                line.drain(gone.clone());
            }
            removal.with_counters(edited)
        })
    }))
}

/// The stretches of lines that start at `first` and may lose a column together.
fn groups_from(lines: &Lines, first: usize) -> Vec<Range<usize>> {
    let len = lines[first].len();
    // The header may be as long as the rows by chance.
    let starts_a_run = first <= 1 || lines[first - 1].len() != len;
    let mut groups = Vec::new();
    if starts_a_run {
        let run = lines[first..]
            .iter()
            .take_while(|line| line.len() == len)
            .count();
        groups.push(first..first + run);
    }
    if starts_a_run || len > MAX_RECORD {
        groups.push(first..first + 1);
    }
    groups
}

/// Removes the same letters from a word, and from those of its length below it, as in a grid.
fn remove_letters(lines: &Lines, chunk: usize) -> Edits<'_> {
    let is_word = move |&(line, index): &TokenIndex| {
        let token = &lines[line][index];
        token.len() > chunk && text::integer(token).is_none()
    };
    Box::new(
        token_indices(lines)
            .filter(is_word)
            .flat_map(move |(first, index)| {
                let removal = Removal {
                    before: first + 1,
                    total: lines[first][index].len(),
                    removed: chunk,
                };
                chunks(removal.total, chunk).flat_map(move |gone| {
                    let mut edited = lines.clone();
                    for line in &mut edited[first..] {
                        match line.get_mut(index) {
                            Some(word) if word.len() == removal.total => word.drain(gone.clone()),
                            _ => break,
                        };
                    }
                    removal.with_counters(edited)
                })
            }),
    )
}

/// Sets stretches of numbers to 0 or 1. A single number is also lowered by steps, alone and with
/// its equals.
fn lower_numbers(lines: &Lines, chunk: usize) -> Edits<'_> {
    let number =
        |(line, index): TokenIndex| Some(((line, index), text::integer(&lines[line][index])?));
    let numbers: Vec<(TokenIndex, i64)> = token_indices(lines).filter_map(number).collect();
    let changes = chunks(numbers.len(), chunk).flat_map(move |stretch| {
        let (_, value) = numbers[stretch.start];
        let mut groups = vec![numbers[stretch].to_vec()];
        let mut new_values = vec![0, 1];
        if chunk == 1 {
            groups.push(
                numbers
                    .iter()
                    .copied()
                    .filter(|&(_, other)| other == value)
                    .collect(),
            );
            let steps = halving((value.unsigned_abs() / 2) as usize);
            new_values.extend(steps.map(|step| value - step as i64 * value.signum()));
        }
        let mut changes = Vec::new();
        for group in groups {
            let largest = group.iter().map(|(_, old)| old.unsigned_abs()).max();
            for &new in new_values
                .iter()
                .filter(|new| Some(new.unsigned_abs()) < largest)
            {
                changes.push((group.clone(), new));
            }
        }
        changes
    });
    Box::new(changes.map(|(group, new)| {
        let mut edited = lines.clone();
        for ((line, index), _) in group {
            edited[line][index] = new.to_string().into_bytes();
        }
        edited
    }))
}
