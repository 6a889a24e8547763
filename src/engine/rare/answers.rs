//! Follows the answers: varies the inputs whose answers are rare, and bisects to where an answer
//! changes.

use std::collections::{BTreeMap, BTreeSet};

use super::corpus::{Corpus, Entry, Feature};
use super::edge::Edge;
use super::mutate::mutate;
use super::source::{Draft, Plan, Source};
use super::{Feedback, Strategy};
use crate::model::CaseId;
use crate::text;

/// One place in so many of a round is for bisecting.
const EDGE_EVERY: usize = 3;
const NEW_PERCENT: i64 = 30;
/// Of an answer, so many tokens are looked at.
const MAX_TOKENS: usize = 200;
/// Each number up to this is a class of its own, and so is each length of a word.
const SMALL: u64 = 12;

#[derive(Default)]
pub struct FollowAnswers {
    corpus: Corpus,
    /// By their places in the round.
    edges: BTreeMap<usize, Edge>,
    samples_used: usize,
}

impl Strategy for FollowAnswers {
    fn plan(&mut self, position: usize, id: CaseId, source: &Source) -> Plan {
        let mut dice = id.dice();
        if position.is_multiple_of(EDGE_EVERY) {
            if !self.edges.contains_key(&position)
                && let Some(entry) = self.corpus.choose(&mut dice)
                && let Some(edge) =
                    Edge::near(&entry.draft, |it| source.lanes.is_count(it), &mut dice)
            {
                self.edges.insert(position, edge);
            }
            if let Some(edge) = self.edges.get_mut(&position) {
                return Plan::Question(edge.question(&mut dice));
            }
        }
        vary(
            &mut self.corpus,
            &mut self.samples_used,
            NEW_PERCENT,
            id,
            source,
        )
    }

    fn learn(&mut self, position: usize, feedback: Option<&Feedback>, source: &Source) -> u64 {
        let edge = self.edges.remove(&position);
        let Some(feedback) = feedback else { return 0 };
        let mut features = classes(&feedback.answer);
        if let Some(mut edge) = edge {
            if edge.goes_on_after(text::hash(&feedback.answer)) {
                self.edges.insert(position, edge);
            } else if edge.was_hidden() {
                let place = edge.place();
                features.insert(feature([place.lane, class_of_number(place.value)]));
            }
        }
        let Some(draft) = source.draft_of(&feedback.candidate) else {
            return 0;
        };
        let compared = Vec::new();
        self.corpus.add(features, Entry { draft, compared })
    }
}

/// The samples first. Then mostly an edit of a kept input, and so often in a hundred a new one.
pub(super) fn vary(
    corpus: &mut Corpus,
    samples_used: &mut usize,
    new_percent: i64,
    id: CaseId,
    source: &Source,
) -> Plan {
    if let Some(sample) = source.samples.get(*samples_used) {
        *samples_used += 1;
        return Plan::Edited(sample.clone());
    }
    // A plan for a new case takes its chances from the start of the same dice.
    let mut dice = CaseId {
        seed: !id.seed,
        ..id
    }
    .dice();
    if !dice.percent(new_percent)
        && let Some(entry) = corpus.choose(&mut dice)
    {
        let tape = mutate(&entry.draft.tape, &entry.compared, source, &mut dice);
        return Plan::Edited(Draft {
            tape,
            ..entry.draft
        });
    }
    if dice.percent(30) {
        Plan::Fresh(id)
    } else {
        Plan::Special(id)
    }
}

pub(super) fn feature<const N: usize>(parts: [u64; N]) -> Feature {
    text::hash(parts.map(u64::to_le_bytes).as_flattened())
}

/// What kinds of token an answer has, and about how many tokens. `Yes`, `-1` and a number of ten
/// digits are three kinds.
pub(super) fn classes(answer: &[u8]) -> BTreeSet<Feature> {
    let tokens = text::tokens(answer).take(MAX_TOKENS);
    let class = |token: &[u8]| match text::integer(token) {
        Some(number) => feature([class_of_number(number)]),
        None => feature([0, token[0].into(), SMALL.min(token.len() as u64)]),
    };
    let length = feature([0, 0, 0, class_of_number(tokens.clone().count() as i64)]);
    tokens.map(class).chain([length]).collect()
}

/// Itself if it is small, and else its sign and its length in bits.
pub(super) fn class_of_number(number: i64) -> u64 {
    let size = match number.unsigned_abs() {
        small @ ..=SMALL => small,
        large => SMALL + u64::from(large.ilog2()),
    };
    2 * size + u64::from(number < 0)
}
