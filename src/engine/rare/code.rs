//! Follows the code: varies the inputs that run a block a new number of times, make a comparison
//! come out equal or nearer to equal, or take a new path. It also solves comparisons outright.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::breeder::Breeder;
use super::corpus::{Comparison, Entry, Feature, class_of_number, feature};
use super::edge::Digest;
use super::root::Root;
use super::source::{Plan, Source};
use super::{Feedback, Strategy};
use crate::model::CaseId;

/// One place in so many of a round is for solving.
const ROOT_EVERY: usize = 2;
/// Of an input's comparisons, so many are kept.
const MAX_COMPARED: usize = 64;
/// Paths are told apart until there are so many, since loops make no end of them.
const MAX_PATHS: usize = 300;

#[derive(Default)]
pub struct FollowCode {
    breeder: Breeder,
    /// By their places in the round.
    roots: BTreeMap<usize, Root>,
    /// By site, how often solving it has been tried.
    attempts: HashMap<u64, u64>,
    /// By site, the least length in bits that its difference has had.
    nearest: HashMap<u64, u32>,
    paths: HashSet<Feature>,
}

impl Strategy for FollowCode {
    fn plan(&mut self, position: usize, id: CaseId, source: &Source) -> Plan {
        let mut dice = id.dice();
        if position.is_multiple_of(ROOT_EVERY)
            && !self.roots.contains_key(&position)
            && let Some(entry) = self.breeder.starting_point(&mut dice)
            && let Some(root) = Root::near(&entry, |it| source.lanes.is_count(it), &mut dice)
        {
            self.roots.insert(position, root);
        }
        match self.roots.get(&position) {
            Some(root) => Plan::Edited(root.question()),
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
        let root = self.roots.remove(&position);
        let Some((seen, draft)) = seen.and_then(|it| Some((it, source.draft_of(&it.candidate)?)))
        else {
            return 0;
        };
        let (features, mut compared) = self.features(seen);
        let least_tried = |sites: &[u64]| {
            let site = *sites.iter().min_by_key(|site| self.attempts.get(site))?;
            *self.attempts.entry(site).or_default() += 1;
            Some(site)
        };
        if let Some(root) = root.and_then(|it| it.after(&compared, least_tried)) {
            self.roots.insert(position, root);
        }
        // The last ones are nearest to the answer.
        let compared = compared.split_off(compared.len().saturating_sub(MAX_COMPARED));
        let entry = Entry {
            draft,
            answer: Digest::of(&seen.answer),
            compared,
        };
        self.breeder.add(plan, features, entry)
    }
}

/// The kinds of feature that one site has.
const PATH: u64 = 0;
const EQUALITIES: u64 = 1;
const HITS: u64 = 2;
const DISTANCE: u64 = 3;

impl FollowCode {
    fn features(&mut self, feedback: &Feedback) -> (Vec<Feature>, Vec<Comparison>) {
        // The second half of the corpus is for what is new in kind, and not only in number.
        let most = if self.breeder.corpus.is_half_full() {
            1
        } else {
            i64::MAX
        };
        let class = |count: u64| class_of_number((count as i64).min(most));
        let (mut features, mut compared, mut path) = (Vec::new(), Vec::new(), 0);
        for (program, trace) in &feedback.traces {
            for visit in trace.iter().flatten() {
                let (site, equal) = (feature([*program as u64, visit.site.into()]), visit.equal);
                path ^= feature([site, PATH, equal.min(1)]);
                if equal > 0 {
                    features.push(feature([site, EQUALITIES, class(equal)]));
                }
                let Some((left, right)) = visit.closest else {
                    features.push(feature([site, HITS, class(visit.hits)]));
                    continue;
                };
                let bits = left.abs_diff(right).ilog2();
                let nearest = self.nearest.entry(site).or_insert(bits);
                if bits <= *nearest {
                    *nearest = bits;
                    features.push(feature([site, DISTANCE, bits.into()]));
                }
                compared.push(Comparison {
                    site,
                    left,
                    right,
                    equal,
                });
            }
        }
        if self.paths.len() < MAX_PATHS {
            self.paths.insert(path);
        }
        features.extend(self.paths.get(&path));
        (features, compared)
    }
}
