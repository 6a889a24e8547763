//! Which of a format's bounds a set of inputs reaches.

use duipai_generators::Draws;

use super::Format;
use super::fixed::{self, ONE};
use super::formula::Formula;
use super::part::{Kind, Part};
use super::schema::{Check, Lane, Number, Slot};
use super::solve::{self, MAX_PRIME_GAP};
use super::source::Source;
use super::syntax::Op;
use super::values::Values;
use super::walk::Walk;
use crate::model::{Message, msg};

/// Takes inputs one by one, and then names the bounds that none of them reached.
pub struct BoundsReached<'a> {
    format: &'a Format,
    bounds: Bounds,
}

pub(super) struct Bounds {
    by_slot: Vec<Vec<Bound>>,
    /// Each with what it bounds, as `n*m` in `n*m <= 1e5`.
    by_check: Vec<Vec<(Formula, Bound)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
    Sum,
}

struct Bound {
    side: Side,
    formula: Formula,
    /// The value that came closest, and how far it was short.
    closest: Option<(i128, i128)>,
}

impl<'a> BoundsReached<'a> {
    pub fn new(format: &'a Format) -> Self {
        let slots = format.schema.numbers.iter().zip(&format.parts);
        let bounds = Bounds {
            by_slot: slots
                .map(|(number, part)| of_number(number, part))
                .collect(),
            by_check: format.schema.checks.iter().map(of_check).collect(),
        };
        Self { format, bounds }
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
        let schema = &self.format.schema;
        let verbatim = |text: &str| msg!("common.verbatim", text);
        let mut missed = Vec::new();
        for (number, bounds) in schema.numbers.iter().zip(&self.bounds.by_slot) {
            let name = match number.lane {
                Lane::UnstatedTurns => msg!("unreached.turns"),
                _ => verbatim(&number.name),
            };
            let unreached = bounds.iter().filter(|bound| !bound.is_reached_by(number));
            missed.extend(unreached.map(|bound| (name.clone(), bound)));
        }
        for (term, bound) in self.bounds.by_check.iter().flatten() {
            if bound.closest.is_some_and(|(_, short)| short >= ONE) {
                missed.push((verbatim(&term.written(schema).to_string()), bound));
            }
        }
        let mut messages = Vec::new();
        for (name, bound) in missed {
            let message = bound.complaint(name, self.format);
            if !messages.contains(&message) {
                messages.push(message);
            }
        }
        messages
    }
}

impl Bounds {
    /// `value` is in steps of the last decimal.
    pub fn see_number(&mut self, slot: Slot, number: &Number, value: i128, values: &Values) {
        for bound in &mut self.by_slot[slot] {
            let steps = match bound.side {
                Side::Sum => values.columns.get(slot).total,
                Side::Low | Side::High => value,
            };
            bound.see(steps.saturating_mul(fixed::unit(number.decimals)), values);
        }
    }

    pub fn see_check(&mut self, index: usize, values: &Values) {
        for (term, bound) in &mut self.by_check[index] {
            bound.see(term.evaluate(values), values);
        }
    }
}

impl Bound {
    fn new(side: Side, formula: Formula) -> Self {
        Self {
            side,
            formula,
            closest: None,
        }
    }

    fn see(&mut self, value: i128, values: &Values) {
        let limit = self.formula.evaluate(values);
        let short = match self.side {
            Side::Low => value.saturating_sub(limit),
            Side::High | Side::Sum => limit.saturating_sub(value),
        };
        if self.closest.is_none_or(|(_, least)| short < least) {
            self.closest = Some((value, short));
        }
    }

    /// Whether no value that the number can have is closer.
    fn is_reached_by(&self, number: &Number) -> bool {
        let Some((value, short)) = self.closest else {
            return false;
        };
        let [value, short] = [value, short].map(|it| fixed::steps(it, number.decimals));
        let direction = match self.side {
            Side::Low => -1,
            Side::High => 1,
            Side::Sum => return short <= number.parity.is_some().into(),
        };
        let mut closer = (1..=short.min(MAX_PRIME_GAP)).map(|steps| value + direction * steps);
        !closer.any(|it| number.has_parity_of(it) && (!number.prime || solve::is_prime(it)))
    }

    fn complaint(&self, name: Message, format: &Format) -> Message {
        let Some((seen, _)) = self.closest else {
            return msg!("unreached.absent", name);
        };
        let seen = fixed::show_exactly(seen);
        let bound = self.formula.written(&format.schema).to_string();
        match (self.side, self.formula.constant()) {
            (Side::Low, Some(_)) => msg!("unreached.low", name, bound, seen),
            (Side::High, Some(_)) => msg!("unreached.high", name, bound, seen),
            (Side::Sum, Some(_)) => msg!("unreached.sum", name, bound, seen),
            (Side::Sum, None) => msg!("unreached.sum_equal", name, bound),
            (Side::Low | Side::High, None) => msg!("unreached.equal", name, bound),
        }
    }
}

fn of_number(number: &Number, part: &Part) -> Vec<Bound> {
    let is_vertex = matches!(part.kind, Kind::Tree | Kind::Graph | Kind::Labels);
    if is_vertex || number.is_string || number.name.is_empty() {
        return Vec::new();
    }
    // A constant that the other bounds put out of reach gives way to the most that they allow.
    let within_reach = |term: &Formula| match term.constant() {
        Some(value) => Formula::Constant(value.min(part.most).max(part.least), number.decimals),
        None => term.clone(),
    };
    let mut bounds = Vec::new();
    for (side, formula, op) in [
        (Side::Low, &number.low, Op::Max),
        (Side::High, &number.high, Op::Min),
    ] {
        let formula = formula.simplified();
        let terms = formula.operands_of(op).into_iter();
        bounds.extend(terms.map(|term| Bound::new(side, within_reach(term))));
    }
    bounds.extend(number.sum.clone().map(|sum| Bound::new(Side::Sum, sum)));
    bounds
}

/// The constants that a condition puts above or below something.
fn of_check(check: &Check) -> Vec<(Formula, Bound)> {
    let mut bounds = Vec::new();
    for comparison in check.condition.operands_of(Op::And) {
        let Formula::Binary(op @ (Op::Less | Op::AtMost), sides) = comparison else {
            continue;
        };
        let [left, right] = (**sides).clone();
        let gap = i64::from(*op == Op::Less);
        let (term, bound) = match (left.constant(), right.constant()) {
            (None, Some(_)) => (left, Bound::new(Side::High, right.with(Op::Subtract, gap))),
            (Some(_), None) => (right, Bound::new(Side::Low, left.with(Op::Add, gap))),
            _ => continue,
        };
        let compares_texts = (term.leaves().iter()).any(|it| matches!(it, Formula::Order(..)));
        if check.for_each.is_none() && !compares_texts && !matches!(term, Formula::Element(..)) {
            bounds.push((term, bound));
        }
    }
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
