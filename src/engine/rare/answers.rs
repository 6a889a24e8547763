//! Follows the answers: varies the inputs whose answers are rare, and bisects to where an answer
//! changes.

use std::collections::{BTreeMap, BTreeSet};

use super::breeder::Breeder;
use super::corpus::{Entry, Feature, class_of_number, feature};
use super::edge::{Digest, Edge};
use super::source::{Plan, Source};
use super::{Feedback, Strategy};
use crate::model::CaseId;
use crate::text;

/// One place in so many of a round is for bisecting.
const EDGE_EVERY: usize = 3;
/// Of an answer, so many tokens are looked at.
const MAX_TOKENS: usize = 200;

#[derive(Default)]
pub struct FollowAnswers {
    breeder: Breeder,
    /// By their places in the round.
    edges: BTreeMap<usize, Edge>,
}

impl Strategy for FollowAnswers {
    fn plan(&mut self, position: usize, id: CaseId, source: &Source) -> Plan {
        let mut dice = id.dice();
        if position.is_multiple_of(EDGE_EVERY)
            && !self.edges.contains_key(&position)
            && let Some(entry) = self.breeder.starting_point(&mut dice)
            && let Some(edge) = Edge::near(&entry, |it| source.lanes.is_count(it), &mut dice)
        {
            self.edges.insert(position, edge);
        }
        match self.edges.get_mut(&position) {
            Some(edge) => Plan::Edited(edge.question(&mut dice)),
            None => self.breeder.plan(id, source),
        }
    }

    fn learn(
        &mut self,
        position: usize,
        plan: &Plan,
        seen: Option<&Feedback>,
        source: &Source,
    ) -> u64 {
        let edge = self.edges.remove(&position);
        let Some((seen, draft)) = seen.and_then(|it| Some((it, source.draft_of(&it.candidate)?)))
        else {
            return 0;
        };
        let (mut features, answer) = (classes(&seen.answer), Digest::of(&seen.answer));
        if let Some(mut edge) = edge {
            if edge.goes_on_after(answer) {
                self.edges.insert(position, edge);
            } else if edge.was_hidden() {
                let place = edge.place();
                features.insert(feature([place.lane, class_of_number(place.value)]));
            }
        }
        let compared = Vec::new();
        let entry = Entry {
            draft,
            answer,
            compared,
        };
        self.breeder.add(plan, features, entry)
    }
}

/// What kinds of token an answer has, and about how many tokens. `Yes`, `-1` and a number of ten
/// digits are three kinds.
pub(super) fn classes(answer: &[u8]) -> BTreeSet<Feature> {
    let tokens = text::tokens(answer).take(MAX_TOKENS);
    let class = |token: &[u8]| match text::integer(token) {
        Some(number) => feature([class_of_number(number)]),
        None => feature([0, token[0].into(), class_of_number(token.len() as i64)]),
    };
    let length = feature([0, 0, 0, class_of_number(tokens.clone().count() as i64)]);
    tokens.map(class).chain([length]).collect()
}
