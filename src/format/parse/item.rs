//! What stands between two commas on a line of a format.

use super::statement::KEYWORDS;
use super::{Parsed, Parser, misspelt};
use crate::format::lex::Kind;
use crate::format::syntax::{Item, SyntaxError};
use crate::model::msg;
use crate::text;

/// A way to read what comes next as items.
type Reading<'a> = fn(&mut Parser<'a>) -> Parsed<Vec<Item>>;

impl<'a> Parser<'a> {
    pub(super) fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            if self.sees_where() {
                self.advance();
                items.push(self.condition()?);
            } else {
                items.extend(self.item()?);
            }
            if !self.eat(",") && !self.sees_where() {
                return Ok(items);
            }
        }
    }

    pub(super) fn sees_where(&self) -> bool {
        self.sees(0, &["where"]) && !self.sees(1, &[":", "["]) && self.look_up("where").is_none()
    }

    /// Some ways of writing stand for several.
    fn item(&mut self) -> Parsed<Vec<Item>> {
        let token = self.peek();
        let stands_alone =
            self.sees(1, &[",", ";", "|", "}", ")", "or"]) || self.ahead(1).kind == Kind::End;
        let is_known = self.look_up(token.text).is_some();
        match token.kind {
            Kind::Name if self.sees_field() => self.field(),
            Kind::Name if self.sees_word() => {
                let start = self.next;
                Ok(vec![Item::Word(self.parts()?, self.since(start))])
            }
            Kind::Name if !is_known && KEYWORDS.contains(&token.text) => {
                Err(self.unexpected(msg!("format.must_start_line", word = token.text)))
            }
            Kind::Name
                if !is_known
                    && !self.sees(1, &["("])
                    && (stands_alone || !self.is_implied(token.text)) =>
            {
                let otherwise = msg!("format.want_range", name = token.text);
                Err(misspelt(token, &KEYWORDS, otherwise))
            }
            Kind::Quoted if self.comparison_at(1).is_some() => Ok(vec![self.condition()?]),
            Kind::Quoted if token.text.is_empty() && !self.sees(1, &["or"]) => {
                self.advance();
                Ok(vec![Item::Words(vec![String::new()])])
            }
            Kind::Quoted => Ok(vec![self.words()?]),
            Kind::Number if stands_alone => Ok(vec![self.words()?]),
            _ => self.first_that_fits([
                |parser| Ok(vec![Item::Chain(parser.chain()?)]),
                Self::bounded_arrays,
                |parser| Ok(vec![parser.condition()?]),
                Self::bracketed,
            ]),
        }
    }

    /// If none does, the one that got furthest has the most useful complaint.
    fn first_that_fits(&mut self, readings: [Reading<'a>; 4]) -> Parsed<Vec<Item>> {
        let before = (self.next, self.names.len(), self.depth, self.is_repeated);
        let mut errors = Vec::new();
        for reading in readings {
            match reading(self) {
                Ok(items) => return Ok(items),
                Err(error) => errors.push(error),
            }
            (self.next, _, self.depth, self.is_repeated) = before;
            self.names.truncate(before.1);
        }
        let furthest = errors
            .into_iter()
            .rev()
            .max_by_key(|error| error.span.start);
        Err(furthest.expect("there are readings"))
    }

    /// Statements put bounds in brackets: `(1 <= n <= 100)`.
    fn bracketed(&mut self) -> Parsed<Vec<Item>> {
        self.expect("(")?;
        let items = self.nested(Self::items)?;
        self.expect(")")?;
        Ok(items)
    }

    /// `a[n]: 1..9` declares an array, and `a[1] < 9` asks about one.
    fn sees_field(&self) -> bool {
        if !self.sees(1, &["["]) || self.look_up(self.peek().text).is_none() {
            return self.sees(1, &[":", "["]);
        }
        let (mut steps, mut open) = (1, 0);
        while (open > 0 || self.sees(steps, &["["])) && self.ahead(steps).kind != Kind::End {
            open += i32::from(self.sees(steps, &["["])) - i32::from(self.sees(steps, &["]"]));
            steps += 1;
        }
        open > 0 || self.sees(steps, &[":"])
    }

    pub(super) fn sees_word(&self) -> bool {
        self.sees(0, &["word"]) && self.sees(1, &["("])
    }

    /// Of `word(...)`.
    pub(super) fn parts(&mut self) -> Parsed<Vec<Item>> {
        self.advance();
        self.bracketed()
    }

    pub(super) fn words(&mut self) -> Parsed<Item> {
        let mut words = vec![self.fixed_word()?];
        while self.eat("or") {
            words.push(self.fixed_word()?);
        }
        Ok(Item::Words(words))
    }

    pub(super) fn fixed_word(&mut self) -> Parsed<String> {
        let word = self.advance();
        if !matches!(word.kind, Kind::Quoted | Kind::Number) || text::is_blank(word.text.as_bytes())
        {
            return Err(SyntaxError::new(&word.span, msg!("format.want_word")));
        }
        Ok(word.text.to_owned())
    }
}
