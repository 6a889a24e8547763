//! `name[rows][width]: domain`: numbers, arrays and strings.

use super::{Named, Parsed, Parser, not_one_of};
use crate::format::lex::Kind;
use crate::format::syntax::{
    Aggregate, Domain, Expr, Field, Item, Length, Op, Order, Rules, Span, SyntaxError,
};
use crate::model::msg;

/// They hold over the turns of a repetition.
const COLUMN_RULES: [&str; 4] = ["sorted", "descending", "distinct", "sum"];
const OTHER_RULES: [&str; 4] = ["even", "odd", "prime", "pad"];
const MAX_PADDING: usize = 64;

impl Parser<'_> {
    /// The field, and the condition that a string's `sum` stands for.
    pub(super) fn field(&mut self) -> Parsed<Vec<Item>> {
        let start = self.next;
        let name = self.advance().text;
        let lengths = self.lengths()?;
        self.expect(":")?;

        let is_quoted = self.peek().kind == Kind::Quoted;
        let is_digits = self.sees(0, &["digits"]) && self.look_up("digits").is_none();
        let is_string = is_quoted || is_digits || self.sees(0, &["brackets"]);
        let is_word = (is_quoted && self.sees(1, &["or"])) || self.sees_word();
        let (named, (domain, span)) = match (is_word, lengths.len()) {
            (true, 0) if is_quoted => return Ok(vec![self.words()?]),
            (true, 0) => return Ok(vec![Item::Word(self.parts()?, self.since(start))]),
            (true, _) => (
                Named::Words,
                (self.repeated(Self::each_word)?, self.since(start)),
            ),
            (_, dimensions) if is_string => (
                Named::String(dimensions.max(1)),
                (self.letters()?, self.since(start)),
            ),
            (_, 0) => (Named::Number, self.range(start)?),
            (_, dimensions) => (
                Named::Array(dimensions),
                self.repeated(|parser| parser.element(start))?,
            ),
        };
        let total = match named {
            Named::String(_) => self.total_length(name, &lengths)?,
            _ => None,
        };
        self.names.push((name, named));
        let field = Item::Field(Field {
            name: name.to_owned(),
            lengths,
            domain,
            span,
        });
        Ok([field].into_iter().chain(total).collect())
    }

    pub(super) fn lengths(&mut self) -> Parsed<Vec<Length>> {
        let mut lengths = Vec::new();
        while lengths.len() < 2 && self.eat("[") {
            lengths.push(self.length()?);
            self.expect("]")?;
        }
        Ok(lengths)
    }

    /// `s[n]: "a-z" sum 1e5` is short for `s[n]: "a-z", sum(len(s)) <= 1e5`.
    fn total_length(&mut self, name: &str, lengths: &[Length]) -> Parsed<Option<Item>> {
        let start = self.next;
        if !self.sees(0, &["sum"]) {
            return Ok(None);
        }
        if !self.is_repeated {
            return Err(self.unexpected(msg!("format.rule_needs_many", rule = "sum")));
        }
        self.advance();
        self.eat("<=");
        let mut letters = Expr::Aggregate(Aggregate::Len, name.to_owned());
        if let [Length::Stated(rows), _] = lengths {
            letters = rows.clone().with(Op::Multiply, letters);
        }
        let condition = Expr::Total(Box::new(letters)).with(Op::AtMost, self.expression()?);
        Ok(Some(Item::Condition(condition, self.since(start))))
    }

    fn each_word(&mut self) -> Parsed<Domain> {
        let parts = if self.sees_word() {
            self.parts()?
        } else {
            vec![self.words()?]
        };
        let distinct = self.eat("distinct");
        Ok(Domain::Word { parts, distinct })
    }

    /// The domain of an array, and the span of the field from `start` up to its rules.
    fn element(&mut self, start: usize) -> Parsed<(Domain, Span)> {
        if !self.sees(0, &["permutation", "parents"]) {
            return self.range(start);
        }
        let is_permutation = self.advance().text == "permutation";
        let from_zero = self.counts_from_zero()?;
        let span = self.since(start);
        let rules = self.rules()?;
        let domain = if is_permutation {
            Domain::Permutation { from_zero, rules }
        } else {
            Domain::Parents { from_zero, rules }
        };
        Ok((domain, span))
    }

    fn range(&mut self, start: usize) -> Parsed<(Domain, Span)> {
        let low = self.expression()?;
        self.expect("..")?;
        let high = self.expression()?;
        let span = self.since(start);
        let rules = self.rules()?;
        Ok((Domain::Range { low, high, rules }, span))
    }

    pub(super) fn rules(&mut self) -> Parsed<Rules> {
        let mut rules = Rules::default();
        while self.peek().kind == Kind::Name && !self.sees_where() {
            let word = self.advance();
            let error = |problem| Err(SyntaxError::new(&word.span, problem));
            match word.text {
                "even" => rules.parity = Some(0),
                "odd" => rules.parity = Some(1),
                "prime" => rules.prime = true,
                "pad" => rules.padding = self.padding()?,
                rule if !self.is_repeated && COLUMN_RULES.contains(&rule) => {
                    return error(msg!("format.rule_needs_many", rule));
                }
                "sorted" => rules.order = Some(Order::Ascending),
                "descending" => rules.order = Some(Order::Descending),
                "distinct" => rules.distinct = true,
                "sum" => {
                    self.eat("<=");
                    rules.sum = Some(self.expression()?);
                }
                _ if self.sees(0, &[":", "["]) => return error(msg!("format.want_separator")),
                _ => return Err(not_one_of(&word, &[COLUMN_RULES, OTHER_RULES].concat())),
            }
        }
        Ok(rules)
    }

    fn padding(&mut self) -> Parsed<usize> {
        let token = self.advance();
        match (token.kind, token.text.parse()) {
            (Kind::Number, Ok(width @ 1..=MAX_PADDING)) => Ok(width),
            _ => Err(SyntaxError::new(
                &token.span,
                msg!("format.bad_padding", limit = MAX_PADDING),
            )),
        }
    }

    /// `"a-z"`, `".#" one "S"`, `brackets "()[]"` or `digits`.
    fn letters(&mut self) -> Parsed<Domain> {
        if self.eat("digits") {
            return Ok(Domain::Digits);
        }
        if self.eat("brackets") {
            let pairs = if self.peek().kind == Kind::Quoted {
                self.quoted_letters()?
            } else {
                b"()".to_vec()
            };
            return Ok(Domain::Brackets(pairs));
        }
        let alphabet = self.alphabet()?;
        let mut singles = Vec::new();
        while self.eat("one") {
            singles.extend(self.alphabet()?);
        }
        Ok(Domain::Letters { alphabet, singles })
    }

    pub(super) fn alphabet(&mut self) -> Parsed<Vec<u8>> {
        Ok(expand_ranges(&self.quoted_letters()?))
    }

    fn quoted_letters(&mut self) -> Parsed<Vec<u8>> {
        let token = self.advance();
        let letters = token.text.as_bytes();
        if token.kind != Kind::Quoted
            || letters.is_empty()
            || !letters.iter().all(u8::is_ascii_graphic)
        {
            return Err(SyntaxError::new(&token.span, msg!("format.bad_alphabet")));
        }
        Ok(letters.to_vec())
    }
}

/// Turns `a-d` into `abcd`. Any other `-` is a letter.
fn expand_ranges(mut written: &[u8]) -> Vec<u8> {
    let is_range = |first: &u8, last: &u8| {
        first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() && first < last
    };
    let mut letters = Vec::new();
    loop {
        match written {
            [first, b'-', last, rest @ ..] if is_range(first, last) => {
                letters.extend(*first..=*last);
                written = rest;
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                written = rest;
            }
            [] => return letters,
        }
    }
}
