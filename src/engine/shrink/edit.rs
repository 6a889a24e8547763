//! A tape being edited. Positions stay as they were until it is finished.

use std::collections::HashMap;

use duipai_generators::Draw;

use super::outline::{Count, Layout};
use crate::model::Tape;

/// Labels that go, and what becomes of the draws that named them.
#[derive(Default)]
pub struct Dropped {
    /// In order.
    pub labels: Vec<i64>,
    /// The label that takes over from one of them. Any other is taken over by the one before it.
    pub heirs: HashMap<i64, i64>,
    /// `None` if they go from every lane.
    pub lane: Option<u64>,
}

impl Dropped {
    pub fn everywhere(labels: Vec<i64>) -> Self {
        Self {
            labels,
            ..Self::default()
        }
    }

    pub fn in_lane(lane: u64, labels: Vec<i64>) -> Self {
        Self {
            lane: Some(lane),
            ..Self::everywhere(labels)
        }
    }

    /// What `label` is once the gaps have been closed.
    fn renumber(&self, label: i64) -> i64 {
        let label = self.heirs.get(&label).copied().unwrap_or(label);
        let gone_before = self.labels.partition_point(|&gone| gone <= label);
        label.saturating_sub(gone_before as i64).max(0)
    }
}

pub struct Edit {
    pub tape: Tape,
    removed: Vec<bool>,
}

impl Edit {
    pub fn new(tape: &[Draw]) -> Self {
        Self {
            tape: tape.to_vec(),
            removed: vec![false; tape.len()],
        }
    }

    pub fn remove(&mut self, positions: impl Iterator<Item = usize>) {
        for at in positions {
            self.removed[at] = true;
        }
    }

    pub fn lower(&mut self, count: &Count, by: usize) {
        let draw = &mut self.tape[count.at];
        draw.value = draw.value.saturating_sub(by as i64);
    }

    /// Closes the gaps that some of `owner`'s labels leave.
    pub fn renumber(&mut self, owner: &Count, dropped: &Dropped) {
        for draw in &mut self.tape[owner.scope.clone()] {
            if let Some(labels) = owner.labels_of(draw)
                && dropped.lane.is_none_or(|lane| lane == labels.lane)
            {
                let label = dropped.renumber(labels.label(draw.value));
                draw.value = labels.base.saturating_add(label);
            }
        }
    }

    /// Takes labelled things out of their count, along with their entries in its plain arrays.
    pub fn remove_things(&mut self, owner: &Count, dropped: &Dropped) {
        for array in &owner.loops {
            if self.tape[array.span()]
                .iter()
                .any(|draw| owner.labels_of(draw).is_some())
            {
                continue;
            }
            for &label in &dropped.labels {
                self.remove(array.element(Layout::Rows, owner.labelled - 1 - label as usize));
            }
        }
        self.renumber(owner, dropped);
        self.lower(owner, dropped.labels.len());
    }

    pub fn finish(self) -> Tape {
        let (mut tape, mut removed) = (self.tape, self.removed.into_iter());
        tape.retain(|_| removed.next() == Some(false));
        tape.shrink_to_fit();
        tape
    }
}
