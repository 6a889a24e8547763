//! Notices when edits that fit an inferred format break a promise that it cannot show.
//!
//! Each kind of edit is made once to inputs on which the solution *passes*. If it then fails far
//! more often than on the generator's own inputs, or the brute crashes or answers in a new way, the
//! edit is to blame. When the numbers must total 100, say, changing any one of them makes a
//! solution that relies on that fail, so the values of that lane are *pinned*.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use duipai_generators::{Dice, Draw};

use super::descent::{Space, lanes, with_values};
use super::neighbours::random_cut;
use super::outline::Survey;
use super::trials::{Flow, Trials};
use crate::engine::{Evaluator, Finding};
use crate::format::Format;
use crate::model::Tape;
use crate::text;

/// An edit that changes more other draws than this says nothing about its own lane.
const MAX_DRAGGED: usize = 2;
/// How many of the generator's inputs are run to learn how often the solution fails on them.
const BASELINE: usize = 120;
/// Edits of each kind.
const EDITS: usize = 40;
/// Programs of this slowness still get all of those, and slower ones at least so many.
const BEARABLE_SLOWNESS: usize = 8;
const LEAST_RUNS: usize = 4;
/// Many edits break the format itself, so each is drawn up to this often.
const REDRAWS: usize = 8;
const MAX_COUNTS: usize = 4;
/// So many upsets convict an edit, however often the solution fails.
const TELLING_UPSETS: usize = 3;
/// When shrinking a TLE, the runs here get this share of the time, since they are many.
const TLE_TIME_DIVISOR: u32 = 20;

/// More different words than this are data, not a vocabulary such as YES and NO.
const MAX_WORDS: usize = 4;
/// A longer answer that is always as long follows a count that the generator never varies.
const MAX_FIXED_TOKENS: usize = 3;
/// A smaller input with an answer this many times larger has most likely hit the brute's
/// "infinity".
const MAX_GROWTH: u64 = 1000;

/// What all the answers to valid inputs had in common.
#[derive(Debug, Default)]
pub struct AnswerShape {
    lengths: BTreeSet<usize>,
    words: BTreeSet<Vec<u8>>,
    negative: bool,
    largest: u64,
}

impl AnswerShape {
    fn learn(&mut self, answer: &[u8]) {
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
        let length_varies =
            self.lengths.len() > 1 || self.lengths.first() > Some(&MAX_FIXED_TOKENS);
        let known_length = self.lengths.contains(&length) || (length_varies && length > 0);
        let known_words =
            self.words.len() > MAX_WORDS || words(answer).all(|word| self.words.contains(word));
        let known_scale = largest(answer) / MAX_GROWTH <= self.largest;
        let known_sign = self.negative || !answer.contains(&b'-');
        known_length && known_words && known_scale && known_sign
    }
}

fn largest(answer: &[u8]) -> u64 {
    let integers = text::tokens(answer).filter_map(text::integer);
    integers.map(i64::unsigned_abs).max().unwrap_or(0)
}

fn words(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::tokens(answer).filter(|token| token.iter().any(u8::is_ascii_alphabetic))
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Reaction {
    Passes,
    Fails,
    /// The brute or checker crashed or hung, or the answer is of a new kind.
    Upset,
}

impl Reaction {
    fn of(finding: Option<&Finding>, answers: &AnswerShape) -> Self {
        let Some(finding) = finding else {
            return Self::Upset;
        };
        match finding.answer() {
            // The edit took out every query. The shape refuses that by itself, and it says nothing
            // of other edits.
            Some(answer) if text::is_blank(answer) => Self::Passes,
            Some(answer) if !answers.admits(answer) => Self::Upset,
            _ if finding.fails() => Self::Fails,
            _ => Self::Passes,
        }
    }
}

/// How the programs take the generator's own inputs.
pub struct Baseline {
    pub answers: AnswerShape,
    passing: Vec<Tape>,
    pub failing: Vec<Bytes>,
}

impl Baseline {
    /// `known` are the answers to other valid inputs.
    pub fn measure(
        trials: &mut Trials,
        samples: &[Bytes],
        format: &Format,
        known: &[Vec<u8>],
    ) -> Flow<Self> {
        let samples = &samples[..samples.len().min(affordable(trials, BASELINE))];
        let findings = trials.evaluate_all(&evaluator(trials), samples.to_vec())?;
        let mut answers = AnswerShape::default();
        for answer in known {
            answers.learn(answer);
        }
        for answer in findings.iter().flatten().filter_map(Finding::answer) {
            answers.learn(answer);
        }
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (input, finding) in samples.iter().zip(&findings) {
            if Reaction::of(finding.as_ref(), &answers) != Reaction::Passes {
                failing.push(input.clone());
            } else if let Ok(read) = format.read(input) {
                passing.push(read.tape);
            }
        }
        Ok(Self {
            answers,
            passing,
            failing,
        })
    }

    /// Whether so many failures after one kind of edit are two deviations more than chance would
    /// bring.
    fn is_exceeded_by(&self, reactions: &[Reaction]) -> bool {
        let count = |wanted| {
            reactions
                .iter()
                .filter(|&&reaction| reaction == wanted)
                .count()
        };
        let fail_rate =
            self.failing.len() as f64 / (self.failing.len() + self.passing.len()) as f64;
        let usual = fail_rate * reactions.len() as f64;
        let failures = reactions.len() - count(Reaction::Passes);
        count(Reaction::Upset) >= TELLING_UPSETS
            || failures as f64 > usual + 2.0 * usual.sqrt() + 2.0
    }
}

/// How many runs to make, where quick programs get the `usual` number.
pub fn affordable(trials: &Trials, usual: usize) -> usize {
    (usual * BEARABLE_SLOWNESS / trials.slowness() as usize).clamp(LEAST_RUNS, usual)
}

fn evaluator(trials: &Trials) -> Evaluator {
    let mut evaluator = trials.tester.evaluator.clone();
    if trials.is_tle() {
        evaluator.judge.limits.time /= TLE_TIME_DIVISOR;
    }
    evaluator
}

/// The lanes whose elements may go, but whose values may not change.
#[derive(Debug, Default)]
pub struct PinnedLanes(BTreeSet<u64>);

impl PinnedLanes {
    pub fn find(trials: &mut Trials, space: &Space, baseline: &Baseline) -> Flow<Self> {
        let tester = &trials.tester;
        let edit = |(index, tape): (u64, &Tape)| {
            tester.check_deadline()?;
            one_edit_a_lane(space, tape, &mut Dice::new(0, index))
        };
        let tapes = (0..affordable(trials, EDITS) as u64).zip(baseline.passing.iter().cycle());
        let (mut lanes, mut inputs) = (Vec::new(), Vec::new());
        for edited in trials.workers.until(tapes, edit, Result::is_err) {
            for (lane, input) in edited? {
                lanes.push(lane);
                inputs.push(input);
            }
        }

        let mut reactions: BTreeMap<u64, Vec<Reaction>> = BTreeMap::new();
        for (lane, finding) in lanes
            .into_iter()
            .zip(trials.evaluate_all(&evaluator(trials), inputs)?)
        {
            reactions
                .entry(lane)
                .or_default()
                .push(Reaction::of(finding.as_ref(), &baseline.answers));
        }
        reactions.retain(|_, reactions| baseline.is_exceeded_by(reactions));
        Ok(Self(reactions.into_keys().collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As much of `tape` as [`PinnedLanes::allow`] looks at.
    pub fn draws_of(&self, tape: &[Draw]) -> Tape {
        tape.iter()
            .copied()
            .filter(|draw| self.0.contains(&draw.lane))
            .collect()
    }

    /// Whether each pinned lane of `edited` is what is left of that lane in `original`.
    pub fn allow(&self, original: &[Draw], edited: &[Draw]) -> bool {
        self.0.iter().all(|&lane| {
            let mut left = original.iter().filter(|draw| draw.lane == lane);
            let mut kept = edited.iter().filter(|draw| draw.lane == lane);
            kept.all(|draw| left.any(|old| old.value == draw.value))
        })
    }
}

/// For each lane, an input that differs from `tape` by one edit there: a cut if it counts
/// something, and otherwise a new value.
fn one_edit_a_lane(space: &Space, tape: &[Draw], dice: &mut Dice) -> Flow<Vec<(u64, Bytes)>> {
    let counts = Survey::counts(space, tape, MAX_COUNTS)?;
    let mut edited = Vec::new();
    for positions in lanes(tape) {
        let lane = tape[positions[0]].lane;
        let count = counts.iter().position(|count| tape[count.at].lane == lane);
        for attempt in 0..REDRAWS {
            let edit = match count {
                // What a changed value brings about must not be put down to the count.
                Some(at) => random_cut(tape, &counts[at], &counts[..at], false, dice),
                None => {
                    let at = dice.pick(&positions);
                    let Draw {
                        low, value, high, ..
                    } = tape[at];
                    // A lower value is the likelier to fit.
                    let most = if attempt < REDRAWS / 2 { high } else { value };
                    Some(with_values(tape, [(at, dice.roll(low..=most))]))
                }
            };
            if let Some(edit) = edit
                && edit != tape
                && let Some(input) = input_of(space, &edit)?
            {
                edited.push((lane, input));
                break;
            }
        }
    }
    Ok(edited)
}

/// `None` if the shrinker would not try it, or if it is not one edit: in a sorted array, one raised
/// value drags all the later ones along.
fn input_of(space: &Space, edit: &[Draw]) -> Flow<Option<Bytes>> {
    let made = space.replay(edit)?;
    let dragged = edit
        .iter()
        .zip(&made.tape)
        .filter(|(asked, got)| asked.value != got.value)
        .count();
    Ok(match made.case {
        Some(case) if dragged <= MAX_DRAGGED && (space.admits)(&made.tape, &case.input) => {
            Some(case.input)
        }
        _ => None,
    })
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
