//! A condition becomes a check where it stands, and steers the draws of the values in it.

use super::{Compiled, Compiler};
use crate::format::fixed::ONE;
use crate::format::formula::Formula;
use crate::format::schema::{Check, Node, Slot};
use crate::format::syntax::{Aggregate, COLUMN, Expr, Op, Span, TURN};
use crate::model::msg;

impl Compiler<'_> {
    pub(super) fn condition(
        &mut self,
        expr: &Expr,
        span: &Span,
        nodes: &mut Vec<Node>,
    ) -> Compiled<()> {
        self.span = span.clone();
        let indexed = self.indexed_by_turn(expr);
        if !indexed.is_empty() {
            return self.condition_on_each(expr, &indexed, nodes);
        }
        let condition = self.formula(expr)?;
        let plain = self.with_lengths_spelt_out(&condition);
        if self.becomes_sum_rule(&plain) {
            return Ok(());
        }
        for part in plain.operands_of(Op::And) {
            self.share_out_sum(part);
            self.steer(self.with_room_for_later_turns(part));
        }
        nodes.push(self.check(expr, condition, None));
        Ok(())
    }

    /// It is checked along each of the `indexed`, since their lengths may differ.
    fn condition_on_each(
        &mut self,
        expr: &Expr,
        indexed: &[Slot],
        nodes: &mut Vec<Node>,
    ) -> Compiled<()> {
        for (at, &slot) in indexed.iter().enumerate() {
            let is_alike = |later: &Slot| self.extents.get(later) == self.extents.get(&slot);
            if indexed[at + 1..].iter().any(is_alike) {
                continue;
            }
            self.for_each = Some(slot);
            let condition = self.formula(expr);
            self.for_each = None;
            let condition = condition?;
            if !totals(&condition).is_empty() {
                return Err(self.error(msg!("format.bad_sum")));
            }
            self.steer_each(slot, &condition, indexed);
            nodes.push(self.check(expr, condition, Some(slot)));
        }
        Ok(())
    }

    fn check(&mut self, expr: &Expr, condition: Formula, for_each: Option<Slot>) -> Node {
        self.checks.push(Check {
            totals: totals(&condition),
            condition,
            for_each,
            text: expr.to_string(),
            span: self.span.clone(),
        });
        Node::Check(self.checks.len() - 1)
    }

    /// The arrays and strings of this block that have `i` or `j` in an index, the latest last. An outer
    /// one's `i` is the turn of this block.
    fn indexed_by_turn(&self, expr: &Expr) -> Vec<Slot> {
        if self.look_up(TURN).is_some() {
            return Vec::new();
        }
        let uses = |expr: &Expr, index: &str| {
            let is_index = |part: &Expr| matches!(part, Expr::Name(name) if name == index);
            self.look_up(index).is_none() && expr.parts().into_iter().any(is_index)
        };
        let indexed = expr.parts().into_iter().filter_map(|part| match part {
            Expr::Element(name, _) if uses(part, TURN) || uses(part, COLUMN) => self.look_up(name),
            _ => None,
        });
        let mut indexed: Vec<Slot> = indexed.filter(|slot| self.local.contains(slot)).collect();
        // Only a matrix or a grid has columns. With none, it is `j` that gets the complaint.
        let has_rows = |slot: &Slot| self.numbers[*slot].has_rows;
        if uses(expr, COLUMN) && indexed.iter().any(has_rows) {
            indexed.retain(has_rows);
        }
        indexed.sort_unstable();
        indexed.dedup();
        indexed
    }

    /// `len(s)` is not drawn, but the `n` of `s[n]` is.
    fn with_lengths_spelt_out(&self, condition: &Formula) -> Formula {
        let mut plain = condition.clone();
        for slot in condition.slots() {
            if let Some(extent) = self.extents.get(&slot)
                && self.local.contains(&slot)
                && self.least(&extent.width).is_some()
            {
                let length = if self.numbers[slot].is_string {
                    Formula::Value(slot)
                } else {
                    Formula::Aggregate(Aggregate::Len, slot)
                };
                plain = plain.replaced(&length, &extent.width);
            }
        }
        plain
    }

    /// The term and the bound of `sum(n*m) <= 1e6`, if each turn has the term and the same bound.
    fn bounded_total<'f>(&self, condition: &'f Formula) -> Option<(&'f Formula, &'f Formula)> {
        let Formula::Binary(Op::AtMost, sides) = condition else {
            return None;
        };
        let [Formula::Total(_, term), bound] = &**sides else {
            return None;
        };
        let varies = |part: &Formula| match part {
            Formula::Turn | Formula::Total(..) => true,
            _ => part.own_slots().iter().any(|it| self.local.contains(it)),
        };
        let is_same = !self.has_alternatives && !bound.parts().into_iter().any(varies);
        is_same.then_some((term, bound))
    }

    /// The rule `n: 1..9 sum 99` is `sum(n) <= 99`, and recipes know how to share it among the turns.
    fn becomes_sum_rule(&mut self, condition: &Formula) -> bool {
        let Some((&Formula::Value(slot), bound)) = self.bounded_total(condition) else {
            return false;
        };
        let is_own = self.local.contains(&slot) && !self.numbers[slot].is_string;
        is_own && self.set_sum(slot, bound)
    }

    /// Likewise for `sum(a) <= 99` and `sum(a) == 99`.
    fn share_out_sum(&mut self, condition: &Formula) {
        if let Formula::Binary(Op::AtMost | Op::Equal, sides) = condition
            && let [Formula::Aggregate(Aggregate::Sum, slot), bound] = &**sides
            && self.local.contains(slot)
            && !bound.depends_on_turn()
            && bound
                .parts()
                .iter()
                .all(|part| !matches!(part, Formula::Total(..)))
            && bound.slots().iter().all(|earlier| earlier < slot)
        {
            self.set_sum(*slot, bound);
        }
    }

    /// The rule holds at each turn and keeps room for the later ones, so it needs a fixed floor that
    /// is not negative.
    fn set_sum(&mut self, slot: Slot, bound: &Formula) -> bool {
        let number = &mut self.numbers[slot];
        let can = number.sum.is_none() && number.low.constant().is_some_and(|low| low >= 0);
        if can {
            number.sum = Some(bound.clone());
        }
        can
    }

    fn with_room_for_later_turns(&self, condition: &Formula) -> Formula {
        let bounded = self.bounded_total(condition);
        match (condition, bounded.and_then(|(term, _)| self.least(term))) {
            (Formula::Binary(_, sides), Some(least @ ONE..)) => {
                let [total, bound] = (**sides).clone();
                let later = Formula::TurnsLeft.with(Op::Multiply, Formula::Constant(least, 0));
                total.with(Op::Add, later).with(Op::AtMost, bound)
            }
            _ => condition.clone(),
        }
    }
}

/// See [`Check::totals`].
fn totals(condition: &Formula) -> Vec<(Slot, Formula)> {
    let totals = condition.parts().into_iter().filter_map(|part| match part {
        Formula::Total(slot, term) => Some((*slot, (**term).clone())),
        _ => None,
    });
    totals.collect()
}
