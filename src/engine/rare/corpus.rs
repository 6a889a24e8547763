//! The inputs that are worth varying: a few for each kind of behaviour that has been seen.

use std::collections::HashMap;
use std::rc::Rc;

use duipai_generators::Dice;

use super::edge::Digest;
use super::source::Draft;
use crate::text;

/// With [`KEPT`] and the longest tape, this bounds the memory.
const MAX_FEATURES: usize = 3000;
/// For each feature: the shortest input, and the latest few, which lets the search drift.
const KEPT: usize = 4;
/// A parent's feature is the rarest of up to so many.
const CONTENDERS: i64 = 24;
/// Each number up to this is a class of its own.
const SMALL: u64 = 12;

/// The hash of something that a run did.
pub type Feature = u64;

pub struct Entry {
    pub draft: Draft,
    pub answer: Digest,
    pub compared: Vec<Comparison>,
}

/// The two sides of one site's comparison, when they came nearest without being equal.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub site: u64,
    pub left: i64,
    pub right: i64,
    /// How often they were equal.
    pub equal: u64,
}

impl Comparison {
    pub fn difference(&self) -> i128 {
        i128::from(self.left) - i128::from(self.right)
    }
}

pub fn feature<const N: usize>(parts: [u64; N]) -> Feature {
    text::hash(parts.map(u64::to_le_bytes).as_flattened())
}

/// Itself if it is small, and else its sign and its length in bits.
pub fn class_of_number(number: i64) -> u64 {
    let size = match number.unsigned_abs() {
        small @ ..=SMALL => small,
        large => SMALL + u64::from(large.ilog2()),
    };
    2 * size + u64::from(number < 0)
}

#[derive(Default)]
pub struct Corpus {
    niches: Vec<Niche>,
    places: HashMap<Feature, usize>,
}

struct Niche {
    /// How often it has been seen or been varied.
    uses: u64,
    entries: Vec<Rc<Entry>>,
}

impl Corpus {
    /// Returns how many of the input's `features` are new.
    pub fn add(&mut self, features: impl IntoIterator<Item = Feature>, entry: &Rc<Entry>) -> u64 {
        let before = self.niches.len();
        for feature in features {
            if let Some(&place) = self.places.get(&feature) {
                self.niches[place].add(Rc::clone(entry));
            } else if self.niches.len() < MAX_FEATURES {
                self.places.insert(feature, self.niches.len());
                let entries = vec![Rc::clone(entry)];
                self.niches.push(Niche { uses: 1, entries });
            }
        }
        (self.niches.len() - before) as u64
    }

    pub fn is_half_full(&self) -> bool {
        self.niches.len() >= MAX_FEATURES / 2
    }

    /// An input to vary, mostly one that does something rare.
    pub fn choose(&mut self, dice: &mut Dice) -> Option<Rc<Entry>> {
        if self.niches.is_empty() {
            return None;
        }
        let contenders = (0..dice.roll(1..=CONTENDERS)).map(|_| dice.index(self.niches.len()));
        let rarest = contenders.min_by_key(|&at| self.niches[at].uses)?;
        let niche = &mut self.niches[rarest];
        niche.uses += 1;
        Some(Rc::clone(&niche.entries[dice.index(niche.entries.len())]))
    }
}

impl Niche {
    fn add(&mut self, entry: Rc<Entry>) {
        self.uses += 1;
        if entry.draft.tape.len() < self.entries[0].draft.tape.len() {
            self.entries[0] = entry;
            return;
        }
        if self.entries.len() == KEPT {
            self.entries.remove(1);
        }
        self.entries.push(entry);
    }
}

#[test]
fn it_stays_bounded_and_prefers_what_is_rare() {
    let entry = |index| {
        let parent = crate::model::CaseId { seed: 0, index };
        let (tape, compared) = (Vec::new(), Vec::new());
        let draft = Draft { tape, parent };
        Rc::new(Entry {
            draft,
            answer: Digest::default(),
            compared,
        })
    };
    let mut corpus = Corpus::default();
    for index in 0..10_000 {
        corpus.add([u64::from(index == 777)], &entry(index));
    }
    let mut dice = Dice::new(1, 0);
    let is_rare = |_: &u32| corpus.choose(&mut dice).unwrap().draft.parent.index == 777;
    assert!((0..100).filter(is_rare).count() > 80);

    for index in 0..100_000 {
        corpus.add([index, index / 9], &entry(index));
    }
    let kept: usize = corpus.niches.iter().map(|it| it.entries.len()).sum();
    assert!(kept <= MAX_FEATURES * KEPT && corpus.places.len() == MAX_FEATURES);
}
