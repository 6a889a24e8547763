//! Asks a validator how far an inferred format may be widened.
//!
//! Weak tests give a narrow format, such as `n: 1..2; a[n]: 1..5 sorted`. If the validator accepts an
//! element of 1000000000 and rejects one above it, that is the bound. If it accepts an array that is
//! not sorted, the rule goes.

use std::sync::Arc;

use bytes::Bytes;

use super::{Trust, infer, syntax_tree};
use crate::format::fixed::ONE;
use crate::format::syntax::{Block, Domain, Expr, Field, Item, Rules, Statement};
use crate::format::{Caps, Format, FormatGenerator};
use crate::model::{CaseId, Extent, Generator, Result};

/// A validator that accepts these has no bound, and the statement's is not known.
const MOST_COUNT: i64 = 2_000_000;
const MOST_VALUE: i64 = 4_000_000_000_000_000_000;
/// The validator sees so many inputs for one question.
const INPUTS: usize = 4;
/// A format's first cases are its smallest, and these later ones have room to break a rule.
const LATER_CASES: std::ops::Range<u64> = 200..240;

type Accepts<'a> = &'a dyn Fn(&[u8]) -> Result<bool>;

#[derive(PartialEq)]
enum Answer {
    Accepted,
    Rejected,
    /// No such input could be made.
    Unasked,
}

struct Widener<'a> {
    tree: Block,
    /// Of the samples' greatest number.
    magnitude: i64,
    accepts: Accepts<'a>,
}

/// A format that every sample fits, as wide as the validator shows that it may be.
pub fn infer_with_validator(samples: &[&[u8]], accepts: Accepts) -> Result<Option<Arc<Format>>> {
    let Some(narrow) = infer(samples, Trust::Validated) else {
        return Ok(None);
    };
    let Some((mut tree, _)) = syntax_tree(samples, Trust::Validated) else {
        return Ok(None);
    };
    let is_count = |field: &&mut Field| narrow.format.sizes().any(|it| it.0 == field.name);
    let counts = Vec::from_iter(fields(&mut tree).iter().map(is_count));
    let magnitudes = samples.iter().map(|it| Extent::of_text(it).magnitude);
    let magnitude = magnitudes.max().unwrap_or(0).min(MOST_VALUE as u64) as i64;
    let mut widener = Widener {
        tree,
        magnitude,
        accepts,
    };
    // The values come first, since a long array of distinct ones needs their room.
    for is_count in [false, true] {
        for at in (0..counts.len()).filter(|&at| counts[at] == is_count) {
            widener.widen_range(at, is_count)?;
        }
    }
    for at in 0..counts.len() {
        widener.drop_rules(at)?;
    }
    Ok(Some(compiled(&widener.tree).unwrap_or(narrow.format)))
}

fn fields(block: &mut Block) -> Vec<&mut Field> {
    let mut found = Vec::new();
    for statement in block.alternatives.iter_mut().flatten() {
        let items = match statement {
            Statement::Line(items) => items,
            Statement::Edges(edges) => &mut edges.rest,
            Statement::Repeat(repeat) => {
                found.extend(fields(&mut repeat.body));
                continue;
            }
        };
        for item in items {
            if let Item::Field(field) = item {
                found.push(field);
            }
        }
    }
    found
}

/// The low bound, high bound and rules of the field with this index, if it is a number.
fn range(tree: &mut Block, at: usize) -> Option<(&mut Expr, &mut Expr, &mut Rules)> {
    match &mut fields(tree).swap_remove(at).domain {
        Domain::Range { low, high, rules } => Some((low, high, rules)),
        _ => None,
    }
}

fn integer(bound: &Expr) -> Option<i64> {
    match *bound {
        Expr::Number(value, 0) => (value / ONE).try_into().ok(),
        _ => None,
    }
}

fn compiled(tree: &Block) -> Option<Arc<Format>> {
    Format::compile(tree, tree.to_string()).ok().map(Arc::new)
}

fn inputs(tree: &Block, indices: impl Iterator<Item = u64>) -> impl Iterator<Item = Bytes> {
    let caps = Caps {
        size: Caps::DEFAULT_SIZE,
        value: None,
    };
    let generator = compiled(tree).map(|format| FormatGenerator::new(format, caps));
    let case = move |index| generator.as_ref()?.generate(CaseId { seed: 1, index }).ok();
    indices.map_while(case).map(|it| it.input)
}

impl Widener<'_> {
    fn ask(&self, inputs: impl Iterator<Item = Bytes>) -> Result<Answer> {
        let mut answer = Answer::Unasked;
        for input in inputs.take(INPUTS) {
            if (self.accepts)(&input)? {
                return Ok(Answer::Accepted);
            }
            answer = Answer::Rejected;
        }
        Ok(answer)
    }

    /// About inputs in which the field has this value.
    fn ask_value(&self, at: usize, value: i64) -> Result<Answer> {
        let mut pinned = self.tree.clone();
        if let Some((low, high, rules)) = range(&mut pinned, at) {
            (*low, *high, *rules) = (value.into(), value.into(), Rules::default());
        }
        // One in which the field does not come up says nothing about it.
        let usual = compiled(&self.tree);
        let is_new = |input: &Bytes| usual.as_ref().is_some_and(|it| it.read(input).is_err());
        self.ask(inputs(&pinned, 0..4 * INPUTS as u64).filter(is_new))
    }

    fn widen_range(&mut self, at: usize, is_count: bool) -> Result<()> {
        let Some((low, high, _)) = range(&mut self.tree, at) else {
            return Ok(());
        };
        let (low, high) = (low.clone(), high.clone());
        let (least, most) = if is_count {
            (None, self.limit_of_count(at, &high)?)
        } else {
            let least = self.bound_of_value(at, &low, -MOST_VALUE)?;
            (least, self.bound_of_value(at, &high, MOST_VALUE)?)
        };
        if let Some(range) = range(&mut self.tree, at) {
            *range.0 = least.map_or(low, Expr::from);
            *range.1 = most.map_or(high, Expr::from);
        }
        Ok(())
    }

    fn limit_of_count(&self, at: usize, high: &Expr) -> Result<Option<i64>> {
        let Some(seen) = integer(high) else {
            return Ok(None);
        };
        if let Some(limit) = self.bound_beyond(at, seen, MOST_COUNT)? {
            return Ok(Some(limit));
        }
        // Whatever the statement's limit is, it allows a few.
        let few = Caps::DEFAULT_SIZE;
        Ok((seen < few && self.ask_value(at, few)? == Answer::Accepted).then_some(few))
    }

    fn bound_of_value(&self, at: usize, bound: &Expr, far: i64) -> Result<Option<i64>> {
        match integer(bound) {
            Some(seen) => self.bound_beyond(at, seen, far),
            None if matches!(bound, Expr::Number(..)) => Ok(None),
            // A bound by another value was chance, if a value beyond all that were seen is accepted.
            None => {
                let seen = self.magnitude * far.signum();
                Ok(self.bound_beyond(at, seen, far)?.filter(|&it| it != seen))
            }
        }
    }

    /// On the way from `seen` to `far`, the last value that is accepted, if the next is rejected.
    fn bound_beyond(&self, at: usize, seen: i64, far: i64) -> Result<Option<i64>> {
        if seen.unsigned_abs() >= far.unsigned_abs() {
            return Ok(None);
        }
        let step = (far - seen).signum();
        let (mut inside, mut outside) = (seen, None);
        // Bounds are mostly round, so each round number is followed by its neighbour.
        let powers = (0..=18).map(|power| step * 10i64.pow(power));
        let ladder = [seen, 0]
            .into_iter()
            .chain(powers)
            .flat_map(|it| [it, it + step]);
        for value in ladder.chain([far]) {
            if (value - inside).signum() != step || (far - value).signum() == -step {
                continue;
            }
            match self.ask_value(at, value)? {
                Answer::Accepted => inside = value,
                Answer::Unasked => return Ok(None),
                Answer::Rejected => {
                    outside = Some(value);
                    break;
                }
            }
        }
        let Some(mut outside) = outside else {
            return Ok(None);
        };
        while outside != inside + step {
            let middle = inside.midpoint(outside);
            match self.ask_value(at, middle)? {
                Answer::Accepted => inside = middle,
                _ => outside = middle,
            }
        }
        Ok(Some(inside))
    }

    fn drop_rules(&mut self, at: usize) -> Result<()> {
        let edits: [fn(&mut Rules); 4] = [
            |rules| rules.order = None,
            |rules| rules.distinct = false,
            |rules| rules.parity = None,
            |rules| rules.sum = None,
        ];
        for edit in edits {
            let mut looser = self.tree.clone();
            let (Some((_, _, rules)), Some(strict)) =
                (range(&mut looser, at), compiled(&self.tree))
            else {
                return Ok(());
            };
            edit(rules);
            if looser.to_string() == strict.text() {
                continue;
            }
            let breaking = inputs(&looser, LATER_CASES).filter(|it| strict.read(it).is_err());
            if self.ask(breaking)? == Answer::Accepted {
                self.tree = looser;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widened(statement: &str, samples: &[&str]) -> String {
        let truth = Format::parse(statement).unwrap();
        let samples = Vec::from_iter(samples.iter().map(|it| it.as_bytes()));
        let format = infer_with_validator(&samples, &|input| Ok(truth.read(input).is_ok()));
        format.unwrap().unwrap().text().replace('\n', "; ")
    }

    #[test]
    fn weak_tests_are_widened_to_the_validators_bounds() {
        let samples = ["2\n1 2\n", "1\n5\n"];
        for statement in [
            "n: 1..300; a[n]: -1000..1000000000",
            "n: 1..37; a[n]: 0..777 sorted",
        ] {
            assert_eq!(widened(statement, &samples), statement);
        }
    }

    #[test]
    fn a_bound_by_another_value_stays_only_if_the_validator_has_it() {
        let samples = ["4\n2 1 4 1\n", "3\n3 1 3\n", "6\n5 6 3 3 1 2\n", "2\n2 1\n"];
        for statement in ["n: 1..50; a[n]: 1..n", "n: 1..50; a[n]: 1..1000"] {
            assert_eq!(widened(statement, &samples), statement);
        }
    }

    #[test]
    fn a_bound_that_the_validator_lacks_is_not_made_up() {
        assert_eq!(
            widened("n: 1..9; a[n]: -9e18..9e18", &["2\n7 2\n", "3\n5 1 5\n"]),
            "n: 1..9; a[n]: 1..7"
        );
    }
}
