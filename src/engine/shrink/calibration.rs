//! Notices when edits that fit an inferred format break a promise that it cannot show.
//!
//! Each kind of edit is made once to inputs on which the solution *passes*. If it then fails far more often than on
//! the generator's own inputs, or the brute crashes or answers in a new way, the edit is to blame.

use std::collections::{BTreeMap, BTreeSet};

use duipai_generators::{Dice, Draw};

use super::descent::{Space, Tape, lanes};
use super::explore::random_cut;
use super::gate::{Flow, Gate};
use super::outline::{Count, Survey};
use crate::judge::Verdict;
use crate::model::{Case, unless_fault};
use crate::text;

/// Edits of each kind.
const TRIALS: u64 = 40;
const MAX_COUNTS: usize = 4;
/// More different words than this are data, not a vocabulary such as YES and NO.
const MAX_WORDS: usize = 4;
const MAX_FIXED_TOKENS: usize = 3;

/// What all the answers to valid inputs had in common.
#[derive(Debug, Default)]
pub struct AnswerShape {
    lengths: BTreeSet<usize>,
    words: BTreeSet<Vec<u8>>,
    negative: bool,
    largest: u64,
}

impl AnswerShape {
    pub fn learn(&mut self, answer: &[u8]) {
        self.lengths.insert(text::tokens(answer).count());
        self.largest = self.largest.max(largest(answer));
        self.negative |= answer.contains(&b'-');
        for word in words(answer) {
            if self.words.len() <= MAX_WORDS {
                self.words.insert(word.to_vec());
            }
        }
    }

    pub fn admits(&self, answer: &[u8]) -> bool {
        let length = text::tokens(answer).count();
        // A long answer that is always as long follows a count that the generator never varies.
        let varies = self.lengths.len() > 1 || self.lengths.first() > Some(&MAX_FIXED_TOKENS);
        let known_length = self.lengths.contains(&length) || (varies && length > 0);
        let known_words =
            self.words.len() > MAX_WORDS || words(answer).all(|word| self.words.contains(word));
        // A smaller input with a far larger answer has most likely hit the brute's "infinity".
        let known_scale = largest(answer) / 1000 <= self.largest;
        known_length && known_words && known_scale && (self.negative || !answer.contains(&b'-'))
    }
}

fn largest(answer: &[u8]) -> u64 {
    text::tokens(answer)
        .filter_map(text::integer)
        .map(i64::unsigned_abs)
        .max()
        .unwrap_or(0)
}

fn words(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::tokens(answer).filter(|token| token.iter().any(u8::is_ascii_alphabetic))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reaction {
    Passes,
    Fails,
    /// The brute or checker crashed or hung, or the answer is of a new kind.
    Upset,
}

/// How the programs take an input, and the reference's answer.
pub fn react(
    gate: &Gate,
    case: &Case,
    shape: Option<&AnswerShape>,
) -> Flow<(Reaction, Option<Vec<u8>>)> {
    gate.check_time()?;
    let Some(expected) = unless_fault(gate.judge.expect(case, &gate.terms))? else {
        return Ok((Reaction::Upset, None));
    };
    let answer = expected.map(|expected| expected.output);
    // A control is not worth waiting out a time limit for.
    let mut terms = gate.terms;
    terms.solution.time = terms
        .solution
        .time
        .min(std::time::Duration::from_millis(200).max(gate.original.judgement.outcome.time / 10));
    let reaction =
        match unless_fault(
            gate.judge
                .rule(case, answer.as_deref(), gate.solution, &terms),
        )? {
            // The edit took out every query. The gate refuses that by itself, and it says nothing of other edits.
            _ if answer.as_deref().is_some_and(text::is_blank) => Reaction::Passes,
            _ if shape
                .zip(answer.as_ref())
                .is_some_and(|(shape, answer)| !shape.admits(answer)) =>
            {
                Reaction::Upset
            }
            None => Reaction::Upset,
            Some(judgement) if judgement.verdict == Verdict::Ac => Reaction::Passes,
            Some(_) => Reaction::Fails,
        };
    Ok((reaction, answer))
}

/// The lanes that must be left alone.
#[derive(Debug, Default)]
pub struct PinnedLanes {
    /// Their elements may go, but their values may not change.
    lanes: BTreeSet<u64>,
}

impl PinnedLanes {
    /// `passing` are tapes of the generator's inputs, and `fail_rate` is the share of its inputs that were not.
    pub fn find(gate: &Gate, space: &Space, passing: &[Tape], fail_rate: f64) -> Flow<Self> {
        let tested = gate.workers.until(
            0..if passing.is_empty() { 0 } else { TRIALS },
            |trial| {
                let tape = &passing[trial as usize % passing.len()];
                let edited = one_edit_a_lane(space, tape, &mut Dice::new(0, trial))?;
                edited
                    .into_iter()
                    .map(|(lane, case)| Ok((lane, react(gate, &case, space.warrant.answers)?.0)))
                    .collect::<Flow<Vec<_>>>()
            },
            Result::is_err,
        );
        let mut reactions: BTreeMap<u64, Vec<Reaction>> = BTreeMap::new();
        for (lane, reaction) in tested
            .into_iter()
            .collect::<Flow<Vec<_>>>()?
            .into_iter()
            .flatten()
        {
            reactions.entry(lane).or_default().push(reaction);
        }
        let breaks_a_promise = |reactions: &[Reaction]| {
            let count = |wanted| {
                reactions
                    .iter()
                    .filter(|&&reaction| reaction == wanted)
                    .count() as f64
            };
            let usual = fail_rate * reactions.len() as f64;
            count(Reaction::Upset) >= 3.0
                || count(Reaction::Fails) + count(Reaction::Upset)
                    > usual + 2.0 * usual.sqrt() + 2.0
        };
        Ok(Self {
            lanes: reactions
                .into_iter()
                .filter(|(_, reactions)| breaks_a_promise(reactions))
                .map(|(lane, _)| lane)
                .collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Whether each pinned lane of `edited` is what is left of that lane in `original`.
    pub fn allows(&self, original: &[Draw], edited: &[Draw]) -> bool {
        self.lanes.iter().all(|&lane| {
            let mut left = original.iter().filter(|draw| draw.lane == lane);
            edited
                .iter()
                .filter(|draw| draw.lane == lane)
                .all(|draw| left.any(|old| old.value == draw.value))
        })
    }
}

/// For each lane, an input that differs from `tape` by one edit there: a cut if it counts something, else a new value.
fn one_edit_a_lane(space: &Space, tape: &[Draw], dice: &mut Dice) -> Flow<Vec<(u64, Case)>> {
    let counts: Vec<Count> = Survey::counts(space, tape, MAX_COUNTS)?;
    let mut edited = Vec::new();
    for lane in lanes(tape) {
        let name = tape[lane[0]].lane;
        let count = counts.iter().position(|count| tape[count.at].lane == name);
        // Many edits break the format itself, and those are never tried on a failure either.
        for attempt in 0..8 {
            let edit = match count {
                Some(at) => random_cut(tape, &counts[at], &counts[..at], dice),
                None => {
                    let (mut tape, at) = (tape.to_vec(), dice.pick(&lane));
                    let Draw {
                        low, value, high, ..
                    } = tape[at];
                    tape[at].value = dice.roll(low..=if attempt < 4 { high } else { value });
                    Some(tape)
                }
            };
            let Some(edit) = edit.filter(|edit| edit != tape) else {
                continue;
            };
            let made = space.replay(&edit)?;
            // In a sorted array one raised value drags all the later ones along, and that is no longer one edit.
            let dragged = edit
                .iter()
                .zip(&made.tape)
                .filter(|(asked, got)| asked.value != got.value)
                .count();
            if let Some(case) = made
                .case
                .filter(|case| dragged <= 2 && (space.admits)(&made.tape, &case.input))
            {
                edited.push((name, case));
                break;
            }
        }
    }
    Ok(edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_of_a_new_kind_is_refused() {
        let mut shape = AnswerShape::default();
        shape.learn(b"YES YES YES YES YES YES NO 7");
        let answers = ["NO 900", "MAYBE", "YES -1", "1000000000", ""];
        assert_eq!(
            answers.map(|answer| shape.admits(answer.as_bytes())),
            [true, false, false, false, false]
        );
    }
}
