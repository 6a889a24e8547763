//! Follows the code: varies the inputs that run a block a new number of times, make a comparison
//! come out equal or nearer to equal, or take a new path.

use std::collections::HashMap;

use super::answers::{class_of_number, feature, vary};
use super::corpus::{Corpus, Entry};
use super::source::{Plan, Source};
use super::{Feedback, Strategy};
use crate::model::CaseId;

const NEW_PERCENT: i64 = 20;
/// Of an input's comparisons, so many are kept to steer its edits.
const MAX_COMPARED: usize = 48;
/// Paths are told apart until there are so many, since loops make no end of them.
const MAX_PATHS: usize = 200;

#[derive(Default)]
pub struct FollowCode {
    corpus: Corpus,
    /// By program and site, the least length in bits that a comparison's difference has had.
    nearest: HashMap<(usize, u32), u32>,
    paths: Vec<u64>,
    samples_used: usize,
}

impl Strategy for FollowCode {
    fn plan(&mut self, _: usize, id: CaseId, source: &Source) -> Plan {
        vary(
            &mut self.corpus,
            &mut self.samples_used,
            NEW_PERCENT,
            id,
            source,
        )
    }

    fn learn(&mut self, _: usize, feedback: Option<&Feedback>, source: &Source) -> u64 {
        let Some(feedback) = feedback else { return 0 };
        let Some(draft) = source.draft_of(&feedback.candidate) else {
            return 0;
        };
        // The rest of the corpus is for what is new in kind, and not only in number.
        let counts = !self.corpus.is_half_full();
        let class =
            |count: u64| class_of_number(count as i64).min(if counts { u64::MAX } else { 2 });
        let (mut features, mut compared, mut path) = (Vec::new(), Vec::new(), 0);
        for (program, trace) in &feedback.traces {
            for visit in trace.iter().flatten() {
                let of = |kind, value| feature([*program as u64, visit.site.into(), kind, value]);
                path ^= of(0, visit.equal.min(1));
                if visit.equal > 0 {
                    features.push(of(1, class(visit.equal)));
                }
                let Some((left, right)) = visit.closest else {
                    features.push(of(2, class(visit.hits)));
                    continue;
                };
                let bits = left.abs_diff(right).ilog2();
                let nearest = self.nearest.entry((*program, visit.site)).or_insert(bits);
                if bits <= *nearest {
                    *nearest = bits;
                    features.push(of(3, bits.into()));
                }
                // A loop's counter always comes next to its bound, and then meets it.
                if bits > 0 || visit.equal == 0 {
                    compared.push((left, right));
                }
            }
        }
        if self.paths.len() < MAX_PATHS && !self.paths.contains(&path) {
            self.paths.push(path);
        }
        if self.paths.contains(&path) {
            features.push(path);
        }
        // The last ones are nearest to the answer.
        let compared = compared.split_off(compared.len().saturating_sub(MAX_COMPARED));
        self.corpus.add(features, Entry { draft, compared })
    }
}
