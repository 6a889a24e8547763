//! Numbers, arrays, strings and words.

use super::{Compiled, Compiler, Counted};
use crate::format::fixed;
use crate::format::formula::Formula;
use crate::format::schema::{ByteSet, Letters, Node, Number, Repeat, Slot, Unit, first_label};
use crate::format::syntax::{Chain, DIGITS, Domain, Field, Item, Op, Rules, SyntaxError};
use crate::model::msg;
use crate::text;

/// The sampler draws once more for each follower, so a long chain counts as this many.
const MAX_FOLLOWERS: usize = 8;

/// The lengths of a field. Only a matrix or a grid has rows.
#[derive(Clone, PartialEq)]
pub struct Extent {
    rows: Option<Formula>,
    pub width: Formula,
}

impl Extent {
    pub fn cells(&self) -> Formula {
        match &self.rows {
            Some(rows) => rows.clone().with(Op::Multiply, self.width.clone()),
            None => self.width.clone(),
        }
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn item(&mut self, item: &'a Item, nodes: &mut Vec<Node>) -> Compiled<()> {
        match item {
            Item::Words(phrases) => {
                nodes.extend(self.choice(phrases.iter().map(|it| words(it)).collect()));
                Ok(())
            }
            Item::Chain(chain) => self.chain(chain, nodes),
            Item::Field(field) => self.field(field, nodes),
            Item::Word(parts, span) => self.word(parts, span, nodes),
            Item::Condition(condition, span) => self.condition(condition, span, nodes),
        }
    }

    /// `1 <= l < r <= n` becomes `l: 1..n-1, r: l+1..n`.
    fn chain(&mut self, chain: &'a Chain, nodes: &mut Vec<Node>) -> Compiled<()> {
        self.span = chain.span.clone();
        let mut floor = self.formula(&chain.floor)?;
        let ceiling = self.formula(&chain.ceiling)?;
        let decimals = self.decimals(&floor).max(self.decimals(&ceiling));
        let steps =
            |count: usize| Formula::Constant(count as i128 * fixed::unit(decimals), decimals);
        let mut slots = Vec::new();
        for (at, link) in chain.links.iter().enumerate() {
            let later = &chain.links[at + 1..];
            let strict_later =
                later.iter().filter(|link| link.strict).count() + usize::from(chain.strict);
            let low = floor.clone().with(Op::Add, steps(usize::from(link.strict)));
            let high = ceiling.clone().with(Op::Subtract, steps(strict_later));
            for (position, name) in link.names.iter().enumerate() {
                let slot = self.number(name, &chain.span, low.clone(), high.clone())?;
                self.numbers[slot].followers = later.len().min(MAX_FOLLOWERS) as u32;
                self.names.push((name, slot));
                slots.push(slot);
                floor = match position {
                    0 => Formula::Value(slot),
                    _ => floor.with(Op::Max, Formula::Value(slot)),
                };
            }
        }
        for slot in slots {
            self.apply_rules(slot, &chain.rules)?;
            nodes.push(Node::Number(slot));
        }
        Ok(())
    }

    fn field(&mut self, field: &'a Field, nodes: &mut Vec<Node>) -> Compiled<()> {
        self.span = field.span.clone();
        let extent = self.extent(field, nodes)?;
        let node = match &field.domain {
            Domain::Letters { alphabet, singles } => {
                self.letters(field, extent, alphabet, singles)?
            }
            Domain::Brackets(pairs) => self.brackets(field, extent, pairs)?,
            Domain::Digits => self.digits(field, extent),
            Domain::Word { parts, distinct } => {
                let mut body = Vec::new();
                let ((), repetition) =
                    self.repeated(|it| it.word(parts, &field.span, &mut body))?;
                Node::Repeat(Repeat {
                    distinct: *distinct,
                    ..array(field, extent, body, repetition)
                })
            }
            Domain::Range { low, high, rules } => {
                self.numeric(field, extent, rules, |compiler| {
                    let (low, high) = (compiler.formula(low)?, compiler.formula(high)?);
                    compiler.number(&field.name, &field.span, low, high)
                })?
            }
            Domain::Permutation { from_zero, rules } => {
                let mut labels = labels(field, *from_zero, extent.cells());
                labels.distinct = true;
                self.numeric(field, extent, rules, |compiler| Ok(compiler.add(labels)))?
            }
            Domain::Parents { from_zero, rules } => {
                let labels = labels(field, *from_zero, Formula::Turn);
                self.numeric(field, extent, rules, |compiler| Ok(compiler.add(labels)))?
            }
        };
        nodes.push(node);
        Ok(())
    }

    fn extent(&mut self, field: &Field, nodes: &mut Vec<Node>) -> Compiled<Extent> {
        let across = match &field.domain {
            Domain::Letters { alphabet, singles } => {
                Unit::Letters(ByteSet::of(alphabet).union(ByteSet::of(singles)))
            }
            Domain::Brackets(pairs) => Unit::Letters(ByteSet::of(pairs)),
            Domain::Digits => Unit::Letters(ByteSet::of(DIGITS)),
            _ => Unit::TokensOnLine,
        };
        let mut length = |length, counted, unit| {
            let (formula, unstated) = self.length(length, Some(&field.name), counted)?;
            nodes.extend(unstated.map(|slot| Node::Unstated(slot, unit)));
            Ok(formula)
        };
        let (rows, width) = match &field.lengths[..] {
            [rows, width] => (
                Some(length(rows, Counted::Lines, Unit::LinesLeft)?),
                length(width, Counted::AcrossRows, across)?,
            ),
            [width] => (None, length(width, Counted::AcrossLine, across)?),
            _ => (None, 1.into()),
        };
        Ok(Extent { rows, width })
    }

    /// The number that `add` adds, by itself or as the element of an array.
    fn numeric(
        &mut self,
        field: &'a Field,
        extent: Extent,
        rules: &Rules,
        add: impl FnOnce(&mut Self) -> Compiled<Slot>,
    ) -> Compiled<Node> {
        if field.lengths.is_empty() {
            let slot = add(self)?;
            self.apply_rules(slot, rules)?;
            self.names.push((&field.name, slot));
            return Ok(Node::Number(slot));
        }
        let (slot, repetition) = self.repeated(|compiler| {
            let slot = add(compiler)?;
            compiler.apply_rules(slot, rules)?;
            Ok(slot)
        })?;
        self.local.push(slot);
        self.declare(field, slot, &extent);
        Ok(Node::Repeat(Repeat {
            element: Some(slot),
            ..array(field, extent, vec![Node::Number(slot)], repetition)
        }))
    }

    /// An array or a string.
    fn declare(&mut self, field: &'a Field, slot: Slot, extent: &Extent) {
        self.numbers[slot].has_rows = extent.rows.is_some();
        self.extents.insert(slot, extent.clone());
        self.names.push((&field.name, slot));
    }

    fn apply_rules(&mut self, slot: Slot, rules: &Rules) -> Compiled<()> {
        let sum = rules
            .sum
            .as_ref()
            .map(|sum| self.formula(sum))
            .transpose()?;
        if self.numbers[slot].decimals > 0 && (rules.prime || rules.padding > 0) {
            return Err(self.error(msg!("format.rule_needs_integer")));
        }
        let needs_last_bit = self.numbers[slot].is_unsigned && rules.parity.is_none();
        let last_bit = needs_last_bit.then(|| {
            self.add(Number {
                high: 1.into(),
                ..Number::default()
            })
        });
        let number = &mut self.numbers[slot];
        number.order = rules.order;
        number.distinct |= rules.distinct;
        number.parity = rules.parity;
        number.sum = sum;
        number.prime = rules.prime;
        number.padding = rules.padding;
        number.last_bit = last_bit;
        Ok(())
    }

    fn letters(
        &mut self,
        field: &'a Field,
        extent: Extent,
        alphabet: &[u8],
        singles: &[u8],
    ) -> Compiled<Node> {
        let singles = plainest_first(singles);
        let mut alphabet = plainest_first(alphabet);
        alphabet.retain(|letter| !singles.contains(letter));
        if alphabet.is_empty() {
            return Err(SyntaxError::new(&field.span, msg!("format.bad_alphabet")));
        }
        alphabet.extend(&singles);
        Ok(Node::Letters(Letters {
            singles: singles.len(),
            ..self.string(field, extent, alphabet)
        }))
    }

    fn brackets(&mut self, field: &'a Field, extent: Extent, pairs: &[u8]) -> Compiled<Node> {
        let all_differ = plainest_first(pairs).len() == pairs.len();
        if !all_differ || !pairs.len().is_multiple_of(2) || extent.rows.is_some() {
            return Err(SyntaxError::new(&field.span, msg!("format.bad_brackets")));
        }
        Ok(Node::Letters(Letters {
            brackets: true,
            ..self.string(field, extent, pairs.to_vec())
        }))
    }

    fn digits(&mut self, field: &'a Field, extent: Extent) -> Node {
        let string = self.string(field, extent, DIGITS.to_vec());
        if string.rows.is_none() {
            self.integers.insert(string.slot);
        }
        Node::Letters(Letters {
            is_integer: true,
            ..string
        })
    }

    fn string(&mut self, field: &'a Field, extent: Extent, alphabet: Vec<u8>) -> Letters {
        let slot = self.add(Number {
            name: field.name.clone(),
            span: field.span.clone(),
            is_string: true,
            ..Number::default()
        });
        self.declare(field, slot, &extent);
        Letters {
            slot,
            rows: extent.rows,
            width: extent.width,
            alphabet,
            singles: 0,
            brackets: false,
            is_integer: false,
        }
    }
}

pub fn words(phrase: &str) -> Vec<Node> {
    let words = phrase.split_ascii_whitespace();
    words.map(|word| Node::Word(word.to_owned())).collect()
}

fn array(field: &Field, extent: Extent, body: Vec<Node>, repetition: Repeat) -> Repeat {
    Repeat {
        span: field.span.clone(),
        times: extent.cells(),
        body,
        width: extent.rows.is_some().then_some(extent.width),
        ..repetition
    }
}

/// A number that names one of `count` things.
fn labels(field: &Field, from_zero: bool, count: Formula) -> Number {
    let first = first_label(from_zero);
    Number {
        name: field.name.clone(),
        span: field.span.clone(),
        low: first.into(),
        high: count.with(Op::Add, first - 1),
        ..Number::default()
    }
}

/// Each letter once, so that lowering a draw makes a letter plainer.
fn plainest_first(letters: &[u8]) -> Vec<u8> {
    let mut letters = letters.to_vec();
    letters.sort_by_key(|&letter| text::letter_weight(letter));
    letters.dedup();
    letters
}
