//! Numbers, arrays, strings and words.

use super::{Compiled, Compiler};
use crate::format::fixed;
use crate::format::formula::Formula;
use crate::format::schema::{Letters, Node, Number, Repeat, Slot, Unit, first_label};
use crate::format::syntax::{Chain, Domain, Field, Item, Op, Rules, SyntaxError};
use crate::model::msg;
use crate::text;

/// The sampler draws once more for each follower, so a long chain counts as this many.
const MAX_FOLLOWERS: usize = 8;

/// The lengths of a field. Only a matrix or a grid has rows.
struct Extent {
    rows: Option<Formula>,
    width: Formula,
}

impl Extent {
    fn cells(&self) -> Formula {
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
                let words = |phrase: &String| {
                    phrase
                        .split_ascii_whitespace()
                        .map(|word| Node::Word(word.to_owned()))
                        .collect()
                };
                nodes.extend(self.choice(phrases.iter().map(words).collect()));
                Ok(())
            }
            Item::Chain(chain) => self.chain(chain, nodes),
            Item::Field(field) => self.field(field, nodes),
        }
    }

    /// `1 <= l < r <= n` becomes `l: 1..n-1, r: l+1..n`.
    fn chain(&mut self, chain: &'a Chain, nodes: &mut Vec<Node>) -> Compiled<()> {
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
        let extent = self.extent(field, nodes)?;
        let node = match &field.domain {
            Domain::Letters { alphabet, singles } => {
                self.letters(field, extent, alphabet, singles)?
            }
            Domain::Brackets(pairs) => self.brackets(field, extent, pairs)?,
            Domain::Range { low, high, rules } => {
                let (low, high) = (self.formula(low)?, self.formula(high)?);
                self.numeric(field, extent, rules, |compiler| {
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
        let across = match field.domain {
            Domain::Letters { .. } | Domain::Brackets(_) => Unit::LettersOfNextToken,
            _ => Unit::TokensOnLine,
        };
        let name = Some(field.name.as_str());
        let mut extent = Extent {
            rows: None,
            width: 1.into(),
        };
        if let [rows, _] = &field.lengths[..] {
            extent.rows = Some(self.length(rows, name, Unit::LinesLeft, nodes)?);
        }
        if let Some(width) = field.lengths.last() {
            extent.width = self.length(width, name, across, nodes)?;
        }
        Ok(extent)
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
        let (slot, owns) = self.repeated(add)?;
        self.apply_rules(slot, rules)?;
        Ok(Node::Repeat(Repeat {
            span: field.span.clone(),
            times: extent.cells(),
            body: vec![Node::Number(slot)],
            owns,
            width: extent.rows.is_some().then_some(extent.width),
            ..Repeat::default()
        }))
    }

    fn apply_rules(&mut self, slot: Slot, rules: &Rules) -> Compiled<()> {
        let sum = rules
            .sum
            .as_ref()
            .map(|sum| self.formula(sum))
            .transpose()?;
        let number = &mut self.numbers[slot];
        number.order = rules.order;
        number.distinct |= rules.distinct;
        number.parity = rules.parity;
        number.sum = sum;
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

    fn string(&mut self, field: &'a Field, extent: Extent, alphabet: Vec<u8>) -> Letters {
        let slot = self.add(Number {
            name: field.name.clone(),
            span: field.span.clone(),
            ..Number::default()
        });
        self.names.push((&field.name, slot));
        Letters {
            slot,
            rows: extent.rows,
            width: extent.width,
            alphabet,
            singles: 0,
            brackets: false,
        }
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
