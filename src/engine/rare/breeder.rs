//! What the two strategies that follow feedback have in common: a corpus, and the next input to
//! make from it.

use std::rc::Rc;

use duipai_generators::Dice;

use super::corpus::{Corpus, Entry, Feature};
use super::mutate::mutate;
use super::source::{Draft, Plan, Source};
use crate::model::CaseId;

/// So many cases in a hundred owe nothing to the corpus, and so many of those are plain random ones.
const NEW_PERCENT: i64 = 35;
const PLAIN_PERCENT: i64 = 25;
const NEWCOMERS: usize = 16;

#[derive(Default)]
pub struct Breeder {
    pub corpus: Corpus,
    /// The latest new cases. Searches that all set out from the corpus would stay near each other.
    newcomers: Vec<Rc<Entry>>,
    samples_used: usize,
}

impl Breeder {
    /// The samples first, and then mostly edits of the inputs that are kept.
    pub fn plan(&mut self, id: CaseId, source: &Source) -> Plan {
        if let Some(sample) = source.samples.get(self.samples_used) {
            self.samples_used += 1;
            return Plan::Edited(sample.clone());
        }
        // A new case is made by the dice of its own `id`, which must not decide this too.
        let mut dice = CaseId {
            seed: !id.seed,
            ..id
        }
        .dice();
        if !dice.percent(NEW_PERCENT)
            && let Some(entry) = self.corpus.choose(&mut dice)
        {
            let tape = mutate(&entry.draft.tape, &entry.compared, source, &mut dice);
            let parent = entry.draft.parent;
            return Plan::Edited(Draft { tape, parent });
        }
        if dice.percent(PLAIN_PERCENT) {
            Plan::Fresh(id)
        } else {
            Plan::Special(id)
        }
    }

    /// An input for a search along one number to set out from.
    pub fn starting_point(&mut self, dice: &mut Dice) -> Option<Rc<Entry>> {
        if !self.newcomers.is_empty() && dice.percent(50) {
            return Some(Rc::clone(&self.newcomers[dice.index(self.newcomers.len())]));
        }
        self.corpus.choose(dice)
    }

    /// Takes in an input that `plan` made. Returns how many of its features are new.
    pub fn add(
        &mut self,
        plan: &Plan,
        features: impl IntoIterator<Item = Feature>,
        entry: Entry,
    ) -> u64 {
        let entry = Rc::new(entry);
        if matches!(plan, Plan::Fresh(_) | Plan::Special(_)) {
            self.newcomers.insert(0, Rc::clone(&entry));
            self.newcomers.truncate(NEWCOMERS);
        }
        self.corpus.add(features, &entry)
    }
}
