//! Numbers, words, strings, arrays and grids.

use std::collections::BTreeSet;

use super::{Describer, Row, Scopes, column};
use crate::format::infer::Trust;
use crate::format::infer::field::{self, Numbers, Seen};
use crate::format::infer::layout::Length;
use crate::format::syntax::{self, Domain, Expr, Field, Item, Order, Rules, Span, Statement};
use crate::text;

/// More different words than this are strings.
const MAX_WORDS: usize = 6;
/// So are words that were seen less often than this, on average.
const WORD_EVIDENCE: usize = 5;
/// Digits whose length was announced are a string, unless they are so few that it may be chance.
const LEAST_DIGIT_STRING: i64 = 1000;
/// Likewise if there are fewer tokens than this, among samples that are too large to be many.
const WIDTH_EVIDENCE: usize = 50;
/// A wider word is a string, though the generator always makes it as long, or even the same.
const MAX_CODE_WIDTH: usize = 64;

fn item(name: String, lengths: Vec<syntax::Length>, domain: Domain) -> Item {
    Item::Field(Field {
        name,
        lengths,
        domain,
        span: Span::default(),
    })
}

/// Words with digits that are all as wide, such as `0042`.
fn are_codes(seen: &[Seen]) -> bool {
    let width = seen.first().map_or(0, |seen| seen.token.len());
    width <= MAX_CODE_WIDTH
        && seen.iter().all(|it| it.token.len() == width)
        && seen
            .iter()
            .any(|it| it.token.iter().any(u8::is_ascii_digit))
}

impl Describer {
    /// Describes one value on a line, and brings it into scope.
    pub(super) fn single(&mut self, seen: &[Seen], is_last: bool) -> Option<Item> {
        // After t = 5, every n = 20000 has five digits, and so may a few positions.
        let is_constant = seen.len() > 1 && seen.iter().all(|it| it.token == seen[0].token);
        let may_be_chance =
            is_constant || (self.trust == Trust::ScaledDown && seen.len() < WIDTH_EVIDENCE);
        let width = self.stated_length(seen);
        if let Some(numbers) = Numbers::of(seen)
            && (width.is_none() || may_be_chance || numbers.most < LEAST_DIGIT_STRING)
        {
            return Some(self.number(&numbers));
        }
        let words: BTreeSet<&[u8]> = seen.iter().map(|seen| seen.token).collect();
        // One that leads a line, as in `p cnf 9 5`, needs no more evidence.
        let are_words = seen.len() >= WORD_EVIDENCE * words.len()
            || (words.len() == 1 && !is_last && width.is_none());
        if are_words
            && words.len() <= MAX_WORDS
            && words.iter().all(|it| it.len() <= MAX_CODE_WIDTH)
        {
            self.declare(None);
            return Some(Item::Words(
                words.into_iter().map(field::word).collect::<Option<_>>()?,
            ));
        }
        let own_width = match self.trust != Trust::Validated && are_codes(seen) {
            true => Length::Fixed(seen[0].token.len()),
            false => Length::Unstated,
        };
        self.string(seen, width.unwrap_or(own_width))
    }

    fn number(&mut self, numbers: &Numbers) -> Item {
        let floor = self.counts.get(&self.fields).copied();
        let name = self.new_name(match floor {
            Some(_) => "nmqtk",
            None if self.depth == 0 => "kxyz",
            None => "xyzwv",
        });
        let twin = self.twin(numbers);
        let domain = match &twin {
            Some((_, value)) => Domain::Range {
                low: value.clone(),
                high: value.clone(),
                rules: numbers.rules(),
            },
            None => self.range(&name, numbers, floor, true),
        };
        self.declare((numbers.decimals == 0).then(|| Expr::Name(name.clone())));
        if let Some(known) = self.scope.last_mut() {
            known.twin = twin.map(|(twin, _)| twin);
        }
        item(name, Vec::new(), domain)
    }

    fn string(&mut self, seen: &[Seen], width: Length) -> Option<Item> {
        let name = self.new_name("st");
        let width = self.length(width, &name, seen.iter().map(|seen| seen.token.len()))?;
        let strings: Vec<Vec<u8>> = seen.iter().map(|seen| seen.token.to_vec()).collect();
        let domain = field::letters(&strings, false)?;
        // A string of digits is in scope as a number, not as its length.
        let has_length = seen.iter().all(|seen| text::integer(seen.token).is_none());
        self.declare(has_length.then(|| Expr::Aggregate(syntax::Aggregate::Len, name.clone())));
        Some(item(name, vec![width], domain))
    }

    /// The latest earlier value that gives the length of every token, if one does.
    fn stated_length(&self, seen: &[Seen]) -> Option<Length> {
        // After t = 5, words of four digits are not t - 1 wide.
        let forms = if self.depth > 0 && are_codes(seen) {
            1
        } else {
            3
        };
        for (times, plus) in [(1, 0), (2, 0), (1, -1)].into_iter().take(forms) {
            for (of, known) in self.scope.iter().enumerate().rev() {
                let length = Length::Stated { of, times, plus };
                let fits = |seen: &Seen| length.given(seen.scope, 0) == Some(seen.token.len());
                if known.expr.is_some() && seen.iter().all(fits) {
                    return Some(length);
                }
            }
        }
        None
    }

    /// The array that follows so many single `fields` on each row's next line.
    pub(super) fn array(&mut self, rows: &[Row], fields: usize, length: Length) -> Option<Item> {
        let (mut seen, scopes) = (Vec::new(), Scopes::new(rows, fields));
        for (group, row) in rows.iter().enumerate() {
            let scope = scopes.of(group);
            if length.given(scope, 1) == Some(0) {
                continue;
            }
            for (turn, &token) in row.cursor.lines[0][fields..].iter().enumerate() {
                seen.push(Seen {
                    token,
                    group,
                    turn,
                    scope,
                });
            }
        }
        let name = self.new_name("abcd");
        let length = self.length(length, &name, field::groups(&seen).map(<[_]>::len))?;
        let numbers = Numbers::of(&seen)?;
        let domain =
            if numbers.are_permutations() && numbers.rules().order != Some(Order::Ascending) {
                Domain::Permutation {
                    from_zero: numbers.least == 0,
                    rules: Rules::default(),
                }
            } else {
                self.range(&name, &numbers, None, false)
            };
        Some(item(name, vec![length], domain))
    }

    /// A grid, if each turn is one string of a stated length.
    pub(super) fn grid(&mut self, rows: &[Row], times: &syntax::Length) -> Option<Statement> {
        let scopes = Scopes::new(rows, 1);
        let seen = column(rows, &scopes, 0);
        let width = self.stated_length(&seen)?;
        if Numbers::of(&seen).is_some_and(|numbers| numbers.most < LEAST_DIGIT_STRING) {
            return None;
        }
        let cells = |grid: &[Seen]| grid.iter().flat_map(|row| row.token).copied().collect();
        let grids: Vec<Vec<u8>> = field::groups(&seen).map(cells).collect();
        let domain = field::letters(&grids, true)?;
        let name = self.new_name("g");
        let width = self.length(width, &name, std::iter::empty())?;
        Some(Statement::Line(vec![item(
            name,
            vec![times.clone(), width],
            domain,
        )]))
    }
}
