//! What each slot has held so far in its repetition, for `sorted`, `distinct` and `sum`.
//!
//! An alternative that does not fit, and a turn that is drawn again, must leave no trace here.
//! Reading `7 ASK` with `t: 1..99 sorted, "IN" | u: 1..99, "ASK"` first takes 7 for `t`; unless
//! that is undone, a later `5 IN` is out of order.

use std::collections::HashSet;

use super::schema::Slot;

#[derive(Default)]
pub struct Column {
    pub previous: Option<i128>,
    pub total: i128,
    /// Kept only for a slot whose values must differ. Their low 64 bits tell them apart.
    used: HashSet<u64>,
}

impl Column {
    pub fn has_used(&self, value: i128) -> bool {
        !self.used.is_empty() && self.used.contains(&(value as u64))
    }
}

/// One value that was added, with what undoing that needs.
struct Change {
    slot: Slot,
    value: i128,
    previous: Option<i128>,
    total: i128,
    entered_used: bool,
}

pub struct Columns {
    columns: Vec<Column>,
    /// The changes since the outermost open savepoint.
    changes: Vec<Change>,
    open_savepoints: usize,
}

/// A state that [`Columns`] can return to.
#[must_use]
pub struct Savepoint(usize);

impl Columns {
    pub fn new(slots: usize) -> Self {
        Self {
            columns: (0..slots).map(|_| Column::default()).collect(),
            changes: Vec::new(),
            open_savepoints: 0,
        }
    }

    pub fn get(&self, slot: Slot) -> &Column {
        &self.columns[slot]
    }

    /// Needs no undoing, since a repetition clears its slots each time that it starts.
    pub fn clear(&mut self, slot: Slot) {
        self.columns[slot] = Column::default();
    }

    /// Returns false if the value `must_differ` from the earlier ones and does not.
    pub fn add(&mut self, slot: Slot, value: i128, must_differ: bool) -> bool {
        let column = &mut self.columns[slot];
        let previous = column.previous.replace(value);
        let total = column.total;
        column.total = total.saturating_add(value);
        let entered_used = must_differ && column.used.insert(value as u64);
        if self.open_savepoints > 0 {
            self.changes.push(Change {
                slot,
                value,
                previous,
                total,
                entered_used,
            });
        }
        entered_used || !must_differ
    }

    pub fn savepoint(&mut self) -> Savepoint {
        self.open_savepoints += 1;
        Savepoint(self.changes.len())
    }

    pub fn roll_back(&mut self, savepoint: &Savepoint) {
        for change in self.changes.drain(savepoint.0..).rev() {
            let column = &mut self.columns[change.slot];
            column.previous = change.previous;
            column.total = change.total;
            if change.entered_used {
                column.used.remove(&(change.value as u64));
            }
        }
    }

    pub fn release(&mut self, _: Savepoint) {
        self.open_savepoints -= 1;
        if self.open_savepoints == 0 {
            self.changes.clear();
        }
    }
}
