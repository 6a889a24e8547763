//! Checks a condition. Drawing tries to meet it, but only this decides.

use super::{Walk, Walked};
use crate::format::fixed;
use crate::format::formula::Formula;
use crate::format::schema::Check;
use crate::format::source::excerpt;
use crate::format::syntax::Span;
use crate::model::{Message, msg};

/// A message gives so many of the values in a condition.
const MAX_SHOWN: usize = 6;

impl Walk<'_, '_> {
    pub(super) fn check(&mut self, index: usize) -> Walked {
        let check = &self.schema.checks[index];
        let violation = match check.for_each {
            Some(slot) => {
                let cells = self.values.collection(slot).cells;
                self.spend(cells)?;
                let outer = self.values.turn;
                let violation = (0..cells).find_map(|turn| {
                    self.values.turn = turn;
                    let holds = check.condition.may_hold(&self.values);
                    (!holds).then(|| self.explain(check))
                });
                self.values.turn = outer;
                violation
            }
            None => {
                let holds = self.evaluate(&check.condition) != 0;
                self.check_indices(&check.span)?;
                (!holds).then(|| self.explain(check))
            }
        };
        if let Some(violation) = violation {
            self.violate(&check.span, violation)?;
        }
        if let Some(bounds) = &mut self.watched {
            bounds.see_check(index, &self.values);
        }
        for (slot, term) in &check.totals {
            let term = self.evaluate(term);
            self.values.columns.add(*slot, term, false);
        }
        self.check_indices(&check.span)
    }

    /// Whether the formulas since the last call kept within their arrays and strings.
    pub(super) fn check_indices(&mut self, span: &Span) -> Walked {
        match self.values.take_stray() {
            Some(slot) => {
                let name = &self.schema.numbers[slot].name;
                self.violate(span, msg!("input.no_such_element", name))
            }
            None => Ok(()),
        }
    }

    /// "`n*m <= 100` does not hold for n = 20, m = 6"
    fn explain(&self, check: &Check) -> Message {
        let mut facts = Vec::new();
        for leaf in check.condition.leaves() {
            if let Some(fact) = self.fact(leaf)
                && !facts.contains(&fact)
                && facts.len() < MAX_SHOWN
            {
                facts.push(fact);
            }
        }
        self.values.take_stray();
        let condition = &check.text;
        if facts.is_empty() {
            return msg!("input.never_holds", condition);
        }
        msg!(
            "input.does_not_hold",
            condition,
            facts = Message::list(facts)
        )
    }

    fn fact(&self, leaf: &Formula) -> Option<Message> {
        let value = self.evaluate(leaf);
        let (name, value) = match leaf {
            Formula::Constant(..) => return None,
            Formula::Order(slot, _) => (
                leaf.clone(),
                excerpt(&self.values.collection(*slot).letters),
            ),
            Formula::Element(slot, indices) => {
                let at = |index| Formula::Constant(self.evaluate(index), 0);
                let element = Formula::Element(*slot, Box::new(indices.each_ref().map(at)));
                if self.schema.numbers[*slot].is_string {
                    (element, excerpt(&[fixed::steps(value, 0) as u8]))
                } else {
                    (element, fixed::show_exactly(value))
                }
            }
            _ => (leaf.clone(), fixed::show_exactly(value)),
        };
        let name = name.written(self.schema).to_string();
        Some(msg!("recipe.equals", name, value))
    }
}
