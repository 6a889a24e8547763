//! Edits that know nothing of the format, for when a validator will catch what they break.

use super::descent::halving;
use super::gate::{Flow, Gate, Tried, Warrant};
use super::rank::Rank;
use crate::model::Validity;
use crate::text;

type Lines = Vec<Vec<Vec<u8>>>;
type Edits<'a> = Box<dyn Iterator<Item = Lines> + Send + 'a>;

/// How many earlier numbers are tried as the count of what is removed.
const MAX_COUNTERS: usize = 3;

pub fn shrink(gate: &mut Gate, validity: Validity) -> Flow<()> {
    let passes: [fn(&Lines, usize) -> Edits; 4] =
        [remove_lines, remove_tokens, remove_letters, lower_numbers];
    loop {
        let before = gate.best_rank.clone();
        // As with tapes, coarse edits everywhere come before fine ones anywhere.
        for pieces in [8, 64, usize::MAX] {
            for pass in passes {
                for chunk in halving(gate.best_rank.size) {
                    while gate.best_rank.size / chunk <= pieces
                        && attempt(gate, validity, |lines| pass(lines, chunk))?
                    {
                    }
                }
            }
        }
        if gate.best_rank == before {
            return Ok(());
        }
    }
}

fn attempt(gate: &mut Gate, validity: Validity, pass: impl Fn(&Lines) -> Edits) -> Flow<bool> {
    let owned = |line: Vec<&[u8]>| line.into_iter().map(<[u8]>::to_vec).collect();
    let lines: Lines = text::lines_of_tokens(&gate.best().case.input)
        .into_iter()
        .map(owned)
        .collect();
    let warrant = Warrant {
        validate_first: true,
        ..validity.into()
    };
    let (passed, _) = gate.first(pass(&lines), |gate, lines| {
        let input = text::join_lines(&lines);
        if Rank::of(&input) < gate.best_rank {
            gate.test(input.into(), warrant, ())
        } else {
            Ok(Tried::SKIPPED)
        }
    })?;
    Ok(passed.is_some())
}

fn number(lines: &Lines, (line, place): (usize, usize)) -> Option<i64> {
    text::integer(lines.get(line)?.get(place)?)
}

/// `edited` with each of the nearest earlier numbers that could be a count of `total` lowered by `removed`; then as it is.
fn with_counters(
    edited: Lines,
    before: usize,
    total: usize,
    removed: usize,
) -> impl Iterator<Item = Lines> + Send {
    let short_lines = (0..before.min(edited.len()))
        .rev()
        .filter(|&line| line + 3 >= before || line < 2)
        .filter(|&line| edited[line].len() <= 8);
    let places =
        short_lines.flat_map(|line| (0..edited[line].len()).map(move |place| (line, place)));
    // A count may be of pairs, or be one more than the number of lines, as a tree's is.
    let lowered = |place| match number(&edited, place).filter(|&value| value > 0)? as usize {
        value if 2 * value == total && removed.is_multiple_of(2) => {
            Some((1, place, value - removed / 2))
        }
        value if value >= removed && value <= total + 1 => {
            Some((total.abs_diff(value), place, value - removed))
        }
        _ => None,
    };
    let mut counters: Vec<_> = places.filter_map(lowered).collect();
    counters.sort_by_key(|&(misfit, ..)| misfit);
    let counters = counters
        .into_iter()
        .take(MAX_COUNTERS)
        .map(Some)
        .chain([None]);
    counters.map(move |counter| {
        let mut edited = edited.clone();
        if let Some((_, (line, place), value)) = counter {
            edited[line][place] = value.to_string().into_bytes();
        }
        edited
    })
}

fn starts(len: usize, chunk: usize) -> impl Iterator<Item = usize> + Send {
    (0..(len + 1).saturating_sub(chunk)).rev().step_by(chunk)
}

fn remove_lines(lines: &Lines, chunk: usize) -> Edits<'_> {
    Box::new(starts(lines.len(), chunk).flat_map(move |start| {
        let alike = |line: &&Vec<Vec<u8>>| line.len() == lines[start].len();
        let first = start - lines[..start].iter().rev().take_while(alike).count();
        let run = lines[first..].iter().take_while(alike).count();
        let edited = [&lines[..start], &lines[start + chunk..]].concat();
        // Lines of mixed lengths may be queries, or one whole test.
        let mixed = with_counters(edited.clone(), 1, lines.len(), chunk).chain(with_counters(
            edited.clone(),
            1,
            lines.len(),
            1,
        ));
        with_counters(edited, first.max(1), run, chunk).chain(mixed)
    }))
}

/// Removes the same places from one line, and from all lines of its length.
fn remove_tokens(lines: &Lines, chunk: usize) -> Edits<'_> {
    let long_enough = (0..lines.len()).filter(move |&line| lines[line].len() > chunk);
    Box::new(long_enough.flat_map(move |line| {
        let len = lines[line].len();
        let alike: Vec<usize> = (line..lines.len())
            .take_while(|&next| lines[next].len() == len)
            .collect();
        let leads = line == 0 || lines[line - 1].len() != len || line == 1;
        let groups = [
            leads.then_some(alike),
            (len > 4 || leads).then(|| vec![line]),
        ]
        .into_iter()
        .flatten();
        groups.flat_map(move |group| {
            starts(len, chunk).flat_map(move |start| {
                let mut edited = lines.clone();
                group
                    .iter()
                    .for_each(|&line| _ = edited[line].drain(start..start + chunk));
                with_counters(edited, line + 1, len, chunk)
            })
        })
    }))
}

fn remove_letters(lines: &Lines, chunk: usize) -> Edits<'_> {
    let is_word = move |token: &Vec<u8>| token.len() > chunk && text::integer(token).is_none();
    let words = (0..lines.len()).flat_map(move |line| {
        (0..lines[line].len())
            .filter(move |&place| is_word(&lines[line][place]))
            .map(move |place| (line, place))
    });
    Box::new(words.flat_map(move |(line, place)| {
        let len = lines[line][place].len();
        starts(len, chunk).flat_map(move |start| {
            let mut edited = lines.clone();
            let grid = edited[line..]
                .iter_mut()
                .map_while(|row| row.get_mut(place).filter(|word| word.len() == len));
            grid.for_each(|word| _ = word.drain(start..start + chunk));
            with_counters(edited, line + 1, len, chunk)
        })
    }))
}

/// Sets stretches of numbers to 0 or 1; for single numbers, also lowers them and their equals by steps.
fn lower_numbers(lines: &Lines, chunk: usize) -> Edits<'_> {
    let places =
        (0..lines.len()).flat_map(|line| (0..lines[line].len()).map(move |place| (line, place)));
    let numbers: Vec<((usize, usize), i64)> = places
        .filter_map(|place| Some((place, number(lines, place)?)))
        .collect();
    Box::new(starts(numbers.len(), chunk).flat_map(move |start| {
        let value = numbers[start].1;
        let mut groups = vec![numbers[start..start + chunk].to_vec()];
        let mut values = vec![0, 1];
        if chunk == 1 {
            groups.push(
                numbers
                    .iter()
                    .copied()
                    .filter(|&(_, other)| other == value)
                    .collect(),
            );
            values.extend(
                halving((value.unsigned_abs() / 2) as usize)
                    .map(|step| value - step as i64 * value.signum()),
            );
        }
        let edits = groups.into_iter().flat_map(move |group| {
            values
                .clone()
                .into_iter()
                .map(move |to| (group.clone(), to))
        });
        edits
            .filter(|(group, to)| {
                group
                    .iter()
                    .any(|&(_, value)| value.unsigned_abs() > to.unsigned_abs())
            })
            .map(|(group, to)| {
                let mut edited = lines.clone();
                group.into_iter().for_each(|((line, place), _)| {
                    edited[line][place] = to.to_string().into_bytes()
                });
                edited
            })
    }))
}
