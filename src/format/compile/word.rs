//! Words that are built from parts, and the check that a reader can tell where each part ends.

use super::{Compiled, Compiler};
use crate::format::schema::{ByteSet, Node, Unit};
use crate::format::syntax::{DIGITS, Domain, Item, Span, SyntaxError};
use crate::model::msg;

/// How a part meets its neighbours.
#[derive(Default)]
struct Outline {
    starts_with: ByteSet,
    /// What it would take as more of itself.
    goes_on_with: ByteSet,
    may_be_empty: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn word(
        &mut self,
        parts: &'a [Item],
        span: &Span,
        nodes: &mut Vec<Node>,
    ) -> Compiled<()> {
        if !parts.iter().all(can_be_a_part) {
            return Err(SyntaxError::new(span, msg!("format.bad_part")));
        }
        let mut inner = Vec::new();
        for part in parts {
            self.item(part, &mut inner)?;
        }
        for node in &mut inner {
            if let Node::Choice(_, options) = node {
                longer_first(options);
            }
        }
        let mut taken_before = ByteSet::default();
        for outline in self.outlines(&inner) {
            if taken_before.overlaps(outline.starts_with) {
                return Err(SyntaxError::new(span, msg!("format.parts_run_together")));
            }
            if !outline.may_be_empty {
                taken_before = ByteSet::default();
            }
            taken_before = taken_before.union(outline.goes_on_with);
        }
        nodes.push(Node::StartWord);
        nodes.extend(inner);
        nodes.push(Node::EndWord(span.clone()));
        Ok(())
    }

    fn outlines(&self, nodes: &[Node]) -> Vec<Outline> {
        let mut outlines = Vec::new();
        let mut unstated = ByteSet::default();
        for node in nodes {
            match node {
                Node::Unstated(_, Unit::Letters(letters)) => unstated = *letters,
                Node::Letters(letters) => outlines.push(Outline {
                    starts_with: ByteSet::of(&letters.alphabet),
                    goes_on_with: std::mem::take(&mut unstated),
                    may_be_empty: self.least(&letters.width).is_none_or(|least| least == 0),
                }),
                Node::Number(slot) => {
                    let (number, digits) = (&self.numbers[*slot], ByteSet::of(DIGITS));
                    let is_natural = self.leasts[*slot].is_some();
                    outlines.push(Outline {
                        starts_with: digits.union(ByteSet::of(if is_natural { b"" } else { b"-" })),
                        goes_on_with: number.fixed_width().map_or(digits, |_| ByteSet::default()),
                        may_be_empty: false,
                    });
                }
                Node::Word(word) => outlines.push(outline_of(&[word.as_bytes()])),
                Node::Choice(_, options) => {
                    outlines.push(outline_of(&Vec::from_iter(
                        options.iter().map(|it| text(it)),
                    )));
                }
                _ => {}
            }
        }
        outlines
    }
}

fn can_be_a_part(item: &Item) -> bool {
    match item {
        Item::Words(words) => {
            let is_whole = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
            words.iter().all(is_whole)
        }
        Item::Field(field) => match field.domain {
            Domain::Letters { .. } | Domain::Brackets(_) | Domain::Digits => {
                field.lengths.len() < 2
            }
            _ => field.lengths.is_empty(),
        },
        Item::Chain(_) | Item::Condition(..) => true,
        Item::Word(..) => false,
    }
}

fn text(option: &[Node]) -> &[u8] {
    match option {
        [Node::Word(word)] => word.as_bytes(),
        _ => b"",
    }
}

/// Reading takes the first that fits, and "A" fits the start of "AB".
fn longer_first(options: &mut [Vec<Node>]) {
    let words: Vec<&[u8]> = options.iter().map(|it| text(it)).collect();
    if outline_of(&words).goes_on_with != ByteSet::default() {
        options.sort_by_key(|option| std::cmp::Reverse(text(option).len()));
    }
}

fn outline_of(words: &[&[u8]]) -> Outline {
    let first = |text: &[u8]| ByteSet::of(&text[..text.len().min(1)]);
    let mut outline = Outline::default();
    for word in words {
        outline.starts_with = outline.starts_with.union(first(word));
        for rest in words.iter().filter_map(|longer| longer.strip_prefix(*word)) {
            outline.goes_on_with = outline.goes_on_with.union(first(rest));
        }
    }
    outline
}
