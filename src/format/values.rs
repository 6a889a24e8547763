//! What a walk has met so far, which is all that a formula can refer to.

use std::cell::Cell;

use super::columns::Columns;
use super::fixed::{self, ONE};
use super::schema::Slot;

pub struct Values {
    /// By slot: a number's latest value, or a string's length.
    pub latest: Vec<i128>,
    pub columns: Columns,
    /// By slot, up to the last one that has been kept.
    collections: Vec<Collection>,
    /// Of the innermost repetition, from 0.
    pub turn: usize,
    pub turns: usize,
    /// An estimate takes so many turns to be like the present one.
    pub alike_turns: Option<usize>,
    /// The array or string that a formula has indexed out of range.
    stray: Cell<Option<Slot>>,
}

/// An array or a string that some formula refers to.
#[derive(Default)]
pub struct Collection {
    pub width: usize,
    /// How many elements it has once it is complete.
    pub cells: usize,
    numbers: Vec<i128>,
    pub sum: i128,
    pub least: i128,
    pub most: i128,
    pub letters: Vec<u8>,
    /// By letter. Empty for an array.
    counts: Vec<usize>,
    /// An estimate has no elements, and takes them all to be alike. Each count of letters is then this.
    assumed_count: Option<usize>,
}

impl Values {
    pub fn new(slots: usize) -> Self {
        Self {
            latest: vec![0; slots],
            columns: Columns::new(slots),
            collections: Vec::new(),
            turn: 0,
            turns: 1,
            alike_turns: None,
            stray: Cell::new(None),
        }
    }

    /// After the present one.
    pub fn turns_left(&self) -> usize {
        self.turns.saturating_sub(self.turn + 1)
    }

    pub fn collection(&self, slot: Slot) -> &Collection {
        &self.collections[slot]
    }

    pub fn collection_mut(&mut self, slot: Slot) -> &mut Collection {
        &mut self.collections[slot]
    }

    /// Makes it empty, for the elements to come.
    pub fn start_collection(&mut self, slot: Slot, width: usize, cells: usize) {
        if self.collections.len() <= slot {
            self.collections.resize_with(slot + 1, Collection::default);
        }
        self.collections[slot] = Collection {
            width,
            cells,
            ..Collection::default()
        };
    }

    /// For an estimate: each element is the slot's latest value, and each letter comes `count` times.
    pub fn assume_collection(&mut self, slot: Slot, width: usize, cells: usize, count: usize) {
        self.start_collection(slot, width, cells);
        let (element, collection) = (self.latest[slot], &mut self.collections[slot]);
        collection.sum = element.saturating_mul(cells as i128);
        (collection.least, collection.most) = (element, element);
        collection.assumed_count = Some(count);
    }

    /// A letter's value is its code. The element that is being drawn is the slot's latest value.
    pub fn element(&self, slot: Slot, cell: Option<usize>) -> i128 {
        let collection = &self.collections[slot];
        if collection.assumed_count.is_some() || self.is_being_drawn(slot, cell) {
            return self.latest[slot];
        }
        let letter = |at: usize| Some(i128::from(*collection.letters.get(at)?) * ONE);
        let found = cell.and_then(|at| collection.numbers.get(at).copied().or_else(|| letter(at)));
        found.unwrap_or_else(|| {
            self.stray.set(Some(slot));
            0
        })
    }

    pub fn is_being_drawn(&self, slot: Slot, cell: Option<usize>) -> bool {
        let collection = &self.collections[slot];
        collection.letters.is_empty() && cell == Some(collection.numbers.len())
    }

    /// The slot that was indexed out of range since the last call, if any.
    pub fn take_stray(&self) -> Option<Slot> {
        self.stray.take()
    }
}

impl Collection {
    /// Where an element is kept, from its one or two indices. `None` if there is no such element.
    pub fn cell(&self, row: i128, column: i128) -> Option<usize> {
        let from_zero = |index| usize::try_from(fixed::steps(index, 0) - 1).ok();
        let (row, column) = (from_zero(row)?, from_zero(column)?);
        let cell = row.checked_mul(self.width)?.checked_add(column)?;
        (column < self.width && cell < self.cells).then_some(cell)
    }

    pub fn push_number(&mut self, value: i128) {
        if self.numbers.is_empty() {
            (self.least, self.most) = (value, value);
        }
        self.numbers.push(value);
        self.sum = self.sum.saturating_add(value);
        self.least = self.least.min(value);
        self.most = self.most.max(value);
    }

    pub fn push_letter(&mut self, letter: u8) {
        self.counts.resize(1 << u8::BITS, 0);
        self.counts[usize::from(letter)] += 1;
        self.letters.push(letter);
    }

    pub fn set_letter(&mut self, at: usize, letter: u8) {
        self.counts[usize::from(self.letters[at])] -= 1;
        self.counts[usize::from(letter)] += 1;
        self.letters[at] = letter;
    }

    pub fn count(&self, letters: &[u8]) -> usize {
        let each = |&letter: &u8| self.counts.get(usize::from(letter));
        (self.assumed_count).unwrap_or_else(|| letters.iter().filter_map(each).sum())
    }
}
