//! Works out what a condition asks of each value in it, from the last to the first.
//!
//! In `n: 1..1e5, m: 2..1e5, n*m <= 1e5`, m gets the condition itself. Some m in its range meets it
//! if `n*2 <= 1e5 or n*1e5 <= 1e5`, so n gets that. Only what the condition implies is handed on:
//! a valid input has to replay as it is.

use super::Compiler;
use crate::format::fixed::ONE;
use crate::format::formula::Formula;
use crate::format::schema::Slot;
use crate::format::syntax::{Aggregate, Op};

/// Each step doubles a condition, and it is handed on only up to this many parts.
const MAX_PARTS: usize = 256;
/// Likewise, a comparison may have so many unknowns at one step.
const MAX_UNKNOWNS: usize = 2;
/// No number is steered by more conditions than this.
const MAX_CONDITIONS: usize = 32;

/// A part of a condition, with the least and the most that it can be if those are known.
type Unknown = (Formula, Option<[Formula; 2]>);

impl Compiler<'_> {
    /// Values of an outer block are left alone, since this block may not come at all.
    pub(super) fn steer(&mut self, mut condition: Formula) {
        while let Some(slot) = condition.slots().into_iter().max()
            && self.local.contains(&slot)
            && condition.parts().len() <= MAX_PARTS
        {
            if !self.extents.contains_key(&slot) {
                self.add_condition(slot, condition.clone());
            } else if !condition.depends_on_turn() {
                self.steer_whole(slot, &condition);
            }
            let parts = condition.parts().into_iter();
            let parts = parts.filter(|part| part.own_slots().contains(&slot));
            let unknowns: Vec<Unknown> = parts.map(|it| (it.clone(), self.range(it))).collect();
            match eliminate(&condition, &unknowns) {
                Some(weaker) => condition = weaker,
                None => return,
            }
        }
    }

    fn add_condition(&mut self, slot: Slot, condition: Formula) {
        let conditions = &mut self.numbers[slot].conditions;
        if conditions.len() < MAX_CONDITIONS {
            conditions.push(condition);
        }
    }

    fn range(&self, part: &Formula) -> Option<[Formula; 2]> {
        let cells = |slot| {
            let cells = self.extents.get(slot)?.cells();
            self.least(&cells).map(|_| cells)
        };
        let range = match part {
            Formula::Value(slot) if !self.extents.contains_key(slot) => {
                let number = &self.numbers[*slot];
                [number.low.clone(), number.high.clone()]
            }
            Formula::Order(..) => [(-1).into(), 1.into()],
            Formula::Count(slot, _) => [0.into(), cells(slot)?],
            Formula::Aggregate(Aggregate::Sum, slot) => self.sum_of(&cells(slot)?, *slot)?,
            _ => return None,
        };
        let is_short = |bound: &Formula| bound.parts().len() <= MAX_PARTS;
        range.iter().all(is_short).then_some(range)
    }

    /// The range of the sum of so many elements of an array.
    fn sum_of(&self, count: &Formula, slot: Slot) -> Option<[Formula; 2]> {
        let bounds = [&self.numbers[slot].low, &self.numbers[slot].high];
        let is_fixed = !bounds.iter().any(|bound| bound.depends_on_turn());
        is_fixed.then(|| bounds.map(|bound| count.clone().with(Op::Multiply, bound.clone())))
    }

    /// A condition on an array or a string as a whole.
    fn steer_whole(&mut self, slot: Slot, condition: &Formula) {
        let [sum, min, max] =
            [Aggregate::Sum, Aggregate::Min, Aggregate::Max].map(|it| Formula::Aggregate(it, slot));
        let (element, parts) = (Formula::Value(slot), condition.parts());
        if parts.contains(&&min) || parts.contains(&&max) {
            // What is above the greatest element is above each, and the other way round.
            if let Formula::Binary(op @ (Op::Less | Op::AtMost), sides) = condition {
                let [left, right] = (**sides).clone();
                if left == max && !right.slots().contains(&slot) {
                    self.add_condition(slot, element.with(*op, right));
                } else if right == min && !left.slots().contains(&slot) {
                    self.add_condition(slot, left.with(*op, element));
                }
            }
            return;
        }
        if !parts.contains(&&sum) {
            return self.add_condition(slot, condition.clone());
        }
        let so_far = Formula::SumSoFar(slot).with(Op::Add, element);
        let is_early = Formula::from(0).with(Op::Less, Formula::TurnsLeft);
        self.add_condition(
            slot,
            is_early.with(Op::Or, condition.replaced(&sum, &so_far)),
        );
        let rest = self.sum_of(&Formula::TurnsLeft, slot);
        let range = rest.map(|rest| rest.map(|it| so_far.clone().with(Op::Add, it)));
        if let Some(within_reach) = eliminate(condition, &[(sum, range)]) {
            self.add_condition(slot, within_reach);
        }
    }

    /// A condition on each element. `a[i] < a[i+1]` steers as `a[i-1] < a[i]`, from the second on.
    /// `b[i-1] < a[i]` steers as `b[i] < a[i+1]`, as far as the longest of the `indexed` goes.
    pub(super) fn steer_each(&mut self, slot: Slot, condition: &Formula, indexed: &[Slot]) {
        let parts = condition.parts();
        let is_later = |part: &&Formula| match part {
            Formula::Aggregate(Aggregate::Len, own) if *own == slot => false,
            Formula::Element(own, _) if *own == slot => false,
            _ => part.own_slots().iter().any(|&it| it >= slot),
        };
        if parts.iter().any(is_later) {
            return;
        }
        let offsets = parts.iter().filter_map(|part| match part {
            Formula::Element(own, indices) if *own == slot => indices[1].offset_from_turn(),
            _ => None,
        });
        let ahead = offsets.max().unwrap_or(0) / ONE * ONE;
        let turn = Formula::Turn.with(Op::Subtract, Formula::Constant(ahead, 0));
        let is_unchecked = if ahead < 0 {
            let lines = indexed.iter().filter(|&&it| !self.numbers[it].has_rows);
            let lengths = lines.map(|&it| Formula::Aggregate(Aggregate::Len, it));
            let longest = lengths.fold(Formula::from(0), |most, it| most.with(Op::Max, it));
            longest.with(Op::Less, turn.clone())
        } else {
            turn.clone().with(Op::AtMost, 0)
        };
        let shifted = condition.replaced(&Formula::Turn, &turn);
        self.add_condition(slot, is_unchecked.with(Op::Or, shifted));
    }

    /// In `k <= n`, where n is a count, k has to stay small too.
    pub(super) fn mark_floors_of_counts(&mut self) {
        for slot in (0..self.numbers.len()).rev() {
            if self.numbers[slot].size_cap.is_none() {
                continue;
            }
            let conditions = self.numbers[slot].conditions.clone();
            for part in conditions.iter().flat_map(Formula::parts) {
                let Formula::Binary(op @ (Op::Less | Op::AtMost | Op::Equal), sides) = part else {
                    continue;
                };
                let [left, right] = &**sides;
                match [left, right].map(|side| side.slots().contains(&slot)) {
                    [false, true] => self.mark_counts(left),
                    [true, false] if *op == Op::Equal => self.mark_counts(right),
                    _ => {}
                }
            }
        }
    }
}

/// What is left of a condition that some values of the `unknowns` meet. `None` if nothing is.
fn eliminate(condition: &Formula, unknowns: &[Unknown]) -> Option<Formula> {
    let Formula::Binary(op, sides) = condition else {
        return None;
    };
    let [left, right] = &**sides;
    match op {
        Op::And => both(eliminate(left, unknowns), eliminate(right, unknowns)),
        Op::Or => Some(eliminate(left, unknowns)?.with(Op::Or, eliminate(right, unknowns)?)),
        _ => eliminate_from_comparison(*op, left, right, unknowns),
    }
}

/// A linear comparison that holds anywhere in a range holds at one of its ends.
fn eliminate_from_comparison(
    op: Op,
    left: &Formula,
    right: &Formula,
    unknowns: &[Unknown],
) -> Option<Formula> {
    let comparison = left.clone().with(op, right.clone());
    let mut present: Vec<&Unknown> = Vec::new();
    for part in comparison.parts() {
        let unknown = unknowns.iter().find(|(it, _)| it == part);
        present.extend(unknown.filter(|it| !present.contains(it)));
    }
    let Some((unknown, range)) = present.first() else {
        return Some(comparison);
    };
    let is_linear = degree(left, unknown).max(degree(right, unknown)) == 1;
    if !is_linear || present.len() > MAX_UNKNOWNS || comparison.parts().len() > MAX_PARTS {
        return None;
    }
    match op {
        Op::Less | Op::AtMost => {
            let [low, high] = range
                .as_ref()?
                .each_ref()
                .map(|end| comparison.replaced(unknown, end));
            eliminate(&low.with(Op::Or, high), unknowns)
        }
        Op::Equal => both(
            eliminate_from_comparison(Op::AtMost, left, right, unknowns),
            eliminate_from_comparison(Op::AtMost, right, left, unknowns),
        ),
        _ => None,
    }
}

fn both(one: Option<Formula>, other: Option<Formula>) -> Option<Formula> {
    one.into_iter()
        .chain(other)
        .reduce(|one, other| one.with(Op::And, other))
}

/// Above 1 for whatever is not linear in the `unknown`.
fn degree(formula: &Formula, unknown: &Formula) -> usize {
    let of = |inner| degree(inner, unknown);
    match formula {
        _ if formula == unknown => 1,
        Formula::Total(_, term) => of(term),
        Formula::Binary(Op::Add | Op::Subtract, sides) => of(&sides[0]).max(of(&sides[1])),
        Formula::Binary(Op::Multiply, sides) => of(&sides[0]) + of(&sides[1]),
        _ if formula.parts().contains(&unknown) => 2,
        _ => 0,
    }
}
