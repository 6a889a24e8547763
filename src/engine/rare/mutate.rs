//! Small random edits of a tape. The replay brings each value back into its range.

use duipai_generators::{Dice, Draw};

use super::corpus::Comparison;
use super::lanes::places_by_lane;
use super::numbers::{magnitude, special, tiny};
use super::source::Source;
use super::special::{lane_range, related};
use crate::model::Tape;

/// An element of an array is taken to have up to so many draws.
const MAX_ELEMENT: usize = 4;

/// `tape` after an edit or a few. `compared` holds the comparisons of its run.
pub fn mutate(tape: &[Draw], compared: &[Comparison], source: &Source, dice: &mut Dice) -> Tape {
    let mut tape = tape.to_vec();
    for _ in 0..dice.pick(&[1, 1, 1, 2, 2, 3]) {
        let movable: Vec<usize> = (0..tape.len())
            .filter(|&at| tape[at].low < tape[at].high)
            .collect();
        if movable.is_empty() {
            break;
        }
        let at = dice.pick(&movable);
        if !compared.is_empty() && dice.percent(20) {
            equalize(&mut tape, at, dice.pick(compared), dice);
        } else if source.lanes.is_count(tape[at].lane) || dice.percent(12) {
            resize(&mut tape, source, dice);
        } else if source.lanes.alphabet(tape[at].lane).is_some() && dice.percent(30) {
            spell(&mut tape, source, dice);
        } else if dice.percent(12) {
            let values = movable
                .iter()
                .filter(|&&at| !source.lanes.is_count(tape[at].lane));
            let places: Vec<usize> = values.copied().collect();
            derive_row(&mut tape, &places, dice);
        } else if dice.percent(70) {
            tape[at].value = new_value(&tape, at, source, dice);
        } else {
            edit_together(&mut tape, at, dice.pick(&movable), dice);
        }
    }
    tape
}

fn new_value(tape: &[Draw], at: usize, source: &Source, dice: &mut Dice) -> i64 {
    let Draw {
        value, low, high, ..
    } = tape[at];
    let changed = match dice.roll(0..=11) {
        0..=2 => value.checked_add(step(tape[at], dice)),
        3..=5 => Some(special(low, high, &source.dictionary, dice)),
        6 => Some(tiny(low, high, 5, dice)),
        7 => None,
        8 => related(&[value], dice),
        _ => {
            let lane = tape[at].lane;
            let takes_any_lane = dice.percent(50);
            let others = tape.iter().filter(|it| takes_any_lane || it.lane == lane);
            related(&others.map(|it| it.value).collect::<Vec<_>>(), dice)
        }
    };
    changed.unwrap_or_else(|| dice.roll(low..=high))
}

/// Mostly a small one, up or down.
fn step(draw: Draw, dice: &mut Dice) -> i64 {
    let size = match dice.roll(0..=3) {
        0 => magnitude(draw.high.saturating_sub(draw.low), dice),
        _ => dice.pick(&[1, 1, 1, 2, 3]),
    };
    size * dice.pick(&[1, -1])
}

/// Edits that keep a sum, a difference, a ratio or the set of values as it is.
fn edit_together(tape: &mut [Draw], at: usize, other: usize, dice: &mut Dice) {
    let by = step(tape[at], dice);
    let places = places_by_lane(tape)
        .remove(&tape[at].lane)
        .unwrap_or_default();
    match dice.roll(0..=7) {
        0..=2 => {
            tape[at].value = tape[at].value.saturating_add(by);
            tape[other].value = tape[other].value.saturating_add(by * dice.pick(&[1, -1]));
        }
        3 | 4 => {
            let other = dice.pick(&places);
            (tape[at].value, tape[other].value) = (tape[other].value, tape[at].value);
        }
        5 => sort(tape, &places, dice.percent(30)),
        6 => {
            for at in places {
                tape[at].value = tape[at].value.saturating_add(by);
            }
        }
        _ => {
            let like = lane_range(tape, &places);
            let alike = |it: &Draw| (it.low, it.high) == (like.low, like.high);
            let largest = tape
                .iter()
                .filter(|it| alike(it))
                .map(|it| it.value.saturating_abs());
            let times = magnitude(like.high / largest.fold(1, i64::max), dice);
            for draw in tape.iter_mut().filter(|it| alike(it)) {
                draw.value = draw.value.saturating_mul(times);
            }
        }
    }
}

/// Tries to make the two sides of a comparison meet. If a draw is one of them it becomes the other,
/// and else the draw `at` moves by their difference.
fn equalize(tape: &mut [Draw], at: usize, comparison: Comparison, dice: &mut Dice) {
    let Comparison { left, right, .. } = comparison;
    let (from, to) = dice.pick(&[(left, right), (right, left)]);
    let equal: Vec<usize> = (0..tape.len())
        .filter(|&it| tape[it].value == from)
        .collect();
    let at = if !equal.is_empty() && dice.percent(70) {
        dice.pick(&equal)
    } else {
        at
    };
    let by = to.saturating_sub(from) / dice.pick(&[1, 1, 1, 1, 1, 2]);
    let beside = dice.pick(&[0, 0, 0, 0, 1, -1]);
    tape[at].value = tape[at].value.saturating_add(by).saturating_add(beside);
}

/// Takes the draws at `places` as rows, such as points, and makes one from others: a copy, a point
/// on their line, the fourth corner of a parallelogram, or a quarter turn.
pub fn derive_row(tape: &mut [Draw], places: &[usize], dice: &mut Dice) {
    let Some(&last) = places.last() else { return };
    // A row ends where its lane comes again. Where none does, pairs are the usual thing.
    let mut earlier = places.iter().rev().skip(1);
    let width = match earlier.position(|&at| tape[at].lane == tape[last].lane) {
        Some(gap @ ..MAX_ELEMENT) if dice.percent(80) => gap + 1,
        _ => dice.pick(&[1, 2, 2, 3]),
    };
    let mut rows: Vec<&[usize]> = places.rchunks_exact(width).collect();
    dice.shuffle(&mut rows);
    let Some((target, others @ [_, ..])) = rows.split_first() else {
        return;
    };
    let values = |row: &[usize]| row.iter().map(|&at| i128::from(tape[at].value)).collect();
    let [a, b, c]: [Vec<i128>; 3] = [0, 1, 2].map(|at| values(others[at % others.len()]));
    let (kind, times) = (dice.roll(0..=9), i128::from(dice.pick(&[-2, -1, 2, 3])));
    for (column, &at) in target.iter().enumerate() {
        let (mirror, sign) = (width - 1 - column, if column == 0 { -1 } else { 1 });
        let value = match kind {
            0 | 1 => a[column],
            2 => a[mirror],
            3 => a[column] * times,
            4 => a[column] + (b[column] - a[column]) * times,
            5 => (a[column] + b[column]) / 2,
            6 => a[column] + (b[mirror] - a[mirror]) * sign,
            _ => a[column] + b[column] - c[column],
        };
        tape[at].value = value.try_into().unwrap_or(tape[at].value);
    }
}

pub fn sort(tape: &mut [Draw], places: &[usize], descending: bool) {
    let mut values: Vec<i64> = places.iter().map(|&at| tape[at].value).collect();
    values.sort_unstable();
    if descending {
        values.reverse();
    }
    for (&at, value) in places.iter().zip(values) {
        tape[at].value = value;
    }
}

/// Deletes or repeats an element, and changes a count before it to match.
fn resize(tape: &mut Tape, source: &Source, dice: &mut Dice) {
    let at = dice.index(tape.len());
    let counts: Vec<usize> = (0..=at)
        .filter(|&it| source.lanes.is_count(tape[it].lane))
        .collect();
    if counts.is_empty() {
        return;
    }
    let count = dice.pick(&counts);
    // An element ends where its first lane is drawn from again.
    let rest = tape[at + 1..].iter().take(MAX_ELEMENT);
    let len = rest
        .clone()
        .position(|it| it.lane == tape[at].lane)
        .unwrap_or(0)
        + 1;
    let is_deleted = dice.percent(45);
    tape[count].value = tape[count]
        .value
        .saturating_add(if is_deleted { -1 } else { 1 });
    if at == count {
        // New elements are then random ones, and not the least that there are.
        let spare = |draw: &Draw| Draw {
            value: dice.roll(draw.low..=draw.high),
            ..*draw
        };
        let spares: Tape = tape[at + 1..].iter().rev().map(spare).collect();
        tape.extend(spares);
    } else if is_deleted {
        tape.drain(at..at + len);
    } else {
        let element = tape[at..at + len].to_vec();
        tape.splice(at..at, element);
    }
}

/// Writes words of the dictionary, parts of them, or parts of the input's own strings into one
/// string: over all of it, or at some place.
pub fn spell(tape: &mut Tape, source: &Source, dice: &mut Dice) {
    let mut strings = Vec::new();
    let mut start = 0;
    for run in tape.chunk_by(|a, b| a.lane == b.lane) {
        if let Some(alphabet) = source.lanes.alphabet(run[0].lane) {
            strings.push((start..start + run.len(), alphabet));
        }
        start += run.len();
    }
    if strings.is_empty() {
        return;
    }
    let (string, alphabet) = strings[dice.index(strings.len())].clone();
    let drawn = |word: &Vec<u8>| word.iter().map(|it| alphabet.get(it).copied()).collect();
    let mut words: Vec<Vec<i64>> = source.dictionary.words.iter().filter_map(drawn).collect();
    if words.is_empty() || dice.percent(25) {
        let values = |(range, _): &(std::ops::Range<usize>, _)| {
            tape[range.clone()].iter().map(|it| it.value).collect()
        };
        words = strings.iter().map(values).collect();
    }

    let mut letters = Vec::new();
    for _ in 0..dice.pick(&[1, 1, 2, 2, 3, 4, 8]) {
        let word = &words[dice.index(words.len())];
        let cut = dice.index(word.len());
        match dice.roll(0..=9) {
            0 | 1 => letters.extend(&word[..=cut]),
            2 => letters.extend(&word[cut..]),
            3 => letters.extend(word.iter().rev()),
            _ => letters.extend(word),
        }
    }
    let like = tape[string.start];
    let length = (0..string.start).rfind(|&at| source.lanes.is_count(tape[at].lane));
    match length {
        Some(at) if dice.percent(50) => {
            let longer = letters.len() as i64 - string.len() as i64;
            tape[at].value = tape[at].value.saturating_add(longer);
            tape.splice(
                string,
                letters.into_iter().map(|value| Draw { value, ..like }),
            );
        }
        _ => {
            let room = string.len().saturating_sub(letters.len()) as i64;
            let start = string.start + dice.edgy(0..=room) as usize;
            for (draw, value) in tape[start..string.end].iter_mut().zip(letters) {
                draw.value = value;
            }
        }
    }
}
