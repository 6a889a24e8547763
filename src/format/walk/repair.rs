//! Changes letters of a string that has been drawn, until it meets its conditions.
//!
//! Under `count(s, "1") <= 2`, the string 1111 is 2 short of that. Each change that brings it closer
//! stays, so two of its letters become 0.

use crate::format::formula::{Formula, apply};
use crate::format::schema::Letters;
use crate::format::syntax::Op;
use crate::format::values::Values;

/// A prime above any length, so that its multiples visit each cell once, in a scattered order.
const STRIDE: u64 = 2_654_435_761;

pub struct Repair<'a> {
    pub letters: &'a Letters,
    pub conditions: &'a [Formula],
    pub values: &'a mut Values,
    pub codes: &'a mut [usize],
    /// How many letters have been tried.
    pub tries: usize,
}

impl Repair<'_> {
    /// Also keeps the string in the values, whose collection for it must be empty.
    pub fn run(&mut self) {
        let (on_each, on_whole): (Vec<_>, Vec<_>) =
            self.conditions.iter().partition(|it| it.depends_on_turn());
        let outer = self.values.turn;
        for at in 0..self.codes.len() {
            let letter = self.letters.alphabet[self.codes[at]];
            self.values
                .collection_mut(self.letters.slot)
                .push_letter(letter);
            self.values.turn = at;
            self.improve(at, &on_each);
        }
        self.values.turn = outer;
        self.meet(&on_whole);
    }

    fn meet(&mut self, conditions: &[&Formula]) {
        let len = self.codes.len();
        if len == 0 || self.shortfall(conditions) == 0 {
            return;
        }
        let parts = conditions.iter().flat_map(|it| it.parts());
        let named: Vec<usize> = parts.filter_map(|it| it.cell(self.values)).collect();
        self.values.take_stray();
        for at in named.into_iter().filter(|&at| at < len).chain([len - 1, 0]) {
            self.improve(at, conditions);
        }
        // Elsewhere only counts matter, so a letter that is best left in one cell is so in all.
        let mut is_best_left = vec![false; self.letters.alphabet.len()];
        for step in 0..len as u64 {
            let at = (step * STRIDE % len as u64) as usize;
            let code = self.codes[at];
            if !is_best_left[code] && at > 0 {
                is_best_left[code] = !self.improve(at, conditions);
            }
        }
    }

    /// Says whether another letter in that cell brought the conditions closer.
    fn improve(&mut self, at: usize, conditions: &[&Formula]) -> bool {
        let (before, original) = (self.shortfall(conditions), self.codes[at]);
        let plain = self.letters.alphabet.len() - self.letters.singles;
        if before == 0 || original >= plain || self.letters.brackets {
            return false;
        }
        let least = (self.letters).least_code(at, self.values.collection(self.letters.slot).width);
        for code in (original + 1..plain).chain(least..original) {
            self.tries += 1;
            self.set(at, code);
            if self.shortfall(conditions) < before {
                return true;
            }
        }
        self.set(at, original);
        false
    }

    fn set(&mut self, at: usize, code: usize) {
        self.codes[at] = code;
        let string = self.values.collection_mut(self.letters.slot);
        string.set_letter(at, self.letters.alphabet[code]);
    }

    fn shortfall(&self, conditions: &[&Formula]) -> i128 {
        let each = conditions.iter().map(|it| shortfall(it, self.values));
        each.fold(0, i128::saturating_add)
    }
}

/// How far a condition is from holding.
fn shortfall(condition: &Formula, values: &Values) -> i128 {
    let Formula::Binary(op, sides) = condition else {
        return 0;
    };
    let [left, right] = &**sides;
    match op {
        Op::And => shortfall(left, values).saturating_add(shortfall(right, values)),
        Op::Or => shortfall(left, values).min(shortfall(right, values)),
        _ if condition.may_hold(values) => 0,
        _ => apply(Op::Distance, left.evaluate(values), right.evaluate(values)).saturating_add(1),
    }
}
