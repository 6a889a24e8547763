//! Which of a format's bounds a set of inputs reaches.

use duipai_generators::Draws;

use super::fixed::{self, ONE};
use super::formula::Formula;
use super::part::{Kind, Part};
use super::schema::{Lane, Number, Slot};
use super::source::Source;
use super::syntax::Op;
use super::walk::Walk;
use super::{Format, sampler};
use crate::model::{Message, msg};

/// Takes inputs one by one, and then names the bounds that none of them reached.
pub struct BoundsReached<'a> {
    format: &'a Format,
    bounds: Bounds,
}

/// By slot.
pub(super) struct Bounds(Vec<Vec<Bound>>);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
    Sum,
}

struct Bound {
    side: Side,
    formula: Formula,
    /// The value that came closest, and how many steps it was short.
    closest: Option<(i128, i128)>,
}

#[allow(dead_code)]
impl<'a> BoundsReached<'a> {
    pub fn new(format: &'a Format) -> Self {
        let slots = format.schema.numbers.iter().zip(&format.parts);
        let bounds = slots.map(|(number, part)| bounds_of(number, part));
        Self {
            format,
            bounds: Bounds(bounds.collect()),
        }
    }

    /// An invalid input counts for nothing.
    pub fn add(&mut self, input: &[u8]) {
        let Ok(read) = self.format.read(input) else {
            return;
        };
        // Unlike a reading, a replay meets no alternative that does not fit.
        let mut draws = Draws::replaying(&read.tape);
        drop(read);
        let mut walk = Walk::new(&self.format.schema, Source::Draws(&mut draws, None));
        walk.watched = Some(&mut self.bounds);
        let _ = walk.run();
    }

    /// Each like "n never reaches 200000 (the most is 1000)".
    pub fn unreached(&self) -> Vec<Message> {
        let numbers = &self.format.schema.numbers;
        let mut messages = Vec::new();
        for (number, bounds) in numbers.iter().zip(&self.bounds.0) {
            for bound in bounds {
                if let Some(message) = bound.complaint(number, self.format)
                    && !messages.contains(&message)
                {
                    messages.push(message);
                }
            }
        }
        messages
    }
}

impl Bounds {
    /// `value` and the `total` of its column are in steps of the last decimal.
    pub fn see(
        &mut self,
        slot: Slot,
        number: &Number,
        (value, total): (i128, i128),
        evaluate: impl Fn(&Formula) -> i128,
    ) {
        for bound in &mut self.0[slot] {
            let limit = evaluate(&bound.formula);
            let steps = |limit| fixed::steps(limit, number.decimals);
            let (seen, short) = match bound.side {
                Side::Low => (value, value.saturating_add(steps(limit.saturating_neg()))),
                Side::High => (value, steps(limit).saturating_sub(value)),
                Side::Sum => (total, steps(limit).saturating_sub(total)),
            };
            if bound.closest.is_none_or(|(_, least)| short < least) {
                bound.closest = Some((seen, short));
            }
        }
    }
}

impl Bound {
    /// `None` if it was reached.
    fn complaint(&self, number: &Number, format: &Format) -> Option<Message> {
        let name = match number.lane {
            Lane::UnstatedTurns => msg!("unreached.turns"),
            _ => msg!("common.verbatim", text = number.name),
        };
        let Some((seen, short)) = self.closest else {
            return Some(msg!("unreached.absent", name));
        };
        if short < sampler::step(number).into() {
            return None;
        }
        let seen = fixed::show(seen, number.decimals);
        let bound = self.formula.written(&format.schema).to_string();
        Some(match (self.side, self.formula.constant()) {
            (Side::Low, Some(_)) => msg!("unreached.low", name, bound, seen),
            (Side::High, Some(_)) => msg!("unreached.high", name, bound, seen),
            (Side::Sum, Some(_)) => msg!("unreached.sum", name, bound, seen),
            (Side::Sum, None) => msg!("unreached.sum_equal", name, bound),
            (Side::Low | Side::High, None) => msg!("unreached.equal", name, bound),
        })
    }
}

fn bounds_of(number: &Number, part: &Part) -> Vec<Bound> {
    let has_none = matches!(
        part.kind,
        Kind::Choice | Kind::String | Kind::Grid | Kind::Tree | Kind::Graph | Kind::Labels
    );
    if has_none {
        return Vec::new();
    }
    let bound = |side, formula| Bound {
        side,
        formula,
        closest: None,
    };
    // A constant that the other bounds put out of reach gives way to the most that they allow.
    let within_reach = |term: &Formula| match term.constant() {
        Some(value) if value / ONE > part.limit.into() => part.limit.into(),
        Some(value) if value < part.least => Formula::Constant(part.least, number.decimals),
        _ => term.clone(),
    };
    let mut bounds = Vec::new();
    for (side, formula, op) in [
        (Side::Low, &number.low, Op::Max),
        (Side::High, &number.high, Op::Min),
    ] {
        let formula = formula.simplified();
        let terms = formula.operands_of(op).into_iter();
        bounds.extend(terms.map(|term| bound(side, within_reach(term))));
    }
    bounds.extend(number.sum.clone().map(|sum| bound(Side::Sum, sum)));
    bounds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Lang;

    fn unreached(format: &str, inputs: &[&str]) -> Vec<String> {
        let format = Format::parse(format).unwrap();
        let mut reached = BoundsReached::new(&format);
        for input in inputs {
            reached.add(input.as_bytes());
        }
        let messages = reached.unreached();
        messages.iter().map(|it| it.render(Lang::En)).collect()
    }

    #[test]
    fn constants_other_values_and_sums_are_named() {
        let format = "t: 1..2; repeat t { 1 <= n <= 2e5 sum 3e5, 1 <= k <= n }";
        assert_eq!(
            unreached(format, &["1\n1000 1", "2\n900 7\n800 7", "1\n1 2"]),
            [
                "n never reaches 1 (the least is 800)",
                "n never reaches 200000 (the most is 1000)",
                "the sum of n never reaches 300000 (the most is 1700)",
                "k never equals n",
            ]
        );
        assert!(unreached(format, &["1\n1 1", "2\n200000 5\n100000 5"]).is_empty());
    }

    #[test]
    fn a_bound_counts_as_reached_by_the_last_value_that_fits() {
        assert!(unreached("n: 1..9 even", &["2", "8"]).is_empty());
        let graph = "n: 2..3, m: 0..99; graph(n, m) simple connected";
        assert!(unreached(graph, &["2 1\n1 2", "3 3\n1 2\n2 3\n1 3"]).is_empty());
    }

    #[test]
    fn an_alternative_that_does_not_fit_reaches_nothing() {
        let format = "repeat 2 { x: 1..2, \"A\" | y: 1..2, \"B\" }";
        assert_eq!(unreached(format, &["1 B\n2 B"]), ["x never appears"]);
    }
}
