//! One walk over a format serves for generating, replaying, enumerating and reading, so they
//! cannot disagree.

mod check;
mod choice;
mod letters;
mod number;
mod repair;
mod repeat;
mod turn;

pub use self::letters::is_balanced;
use self::number::Given;
use super::columns::Savepoint;
use super::fixed::ONE;
use super::formula::Formula;
use super::reached::Bounds;
use super::sampler::Caps;
use super::schema::{Node, Schema, Slot, Unit};
use super::source::{Position, Source, excerpt};
use super::syntax::{Span, SyntaxError};
use super::values::Values;
use crate::model::{Message, msg};

/// The most numbers, letters and fixed words in one input.
pub const MAX_VALUES: usize = 20_000_000;
/// Enough for that many values, each on a line of its own and read twice.
const MAX_STEPS: usize = 5 * MAX_VALUES;
/// Redraws and long searches end at this effort, and so much more for each value that has been
/// made. Nested repetitions would otherwise multiply them.
const EFFORT: usize = 10_000;
const EFFORT_A_VALUE: usize = 100;

pub enum Stop {
    /// While reading.
    Invalid {
        line: usize,
        violation: Message,
    },
    /// While generating: the values so far leave none for this part of the format.
    NoRoom(SyntaxError),
    /// While enumerating: no valid input starts like this.
    DeadEnd,
    TooLarge,
}

type Walked<T = ()> = Result<T, Stop>;

pub struct Walk<'a, 'input> {
    schema: &'a Schema,
    source: Source<'a, 'input>,
    out: Vec<u8>,
    /// Where in `out` the word starts whose parts are being walked.
    word_start: Option<usize>,
    /// The line is that of a matrix with no rows, so it is left out unless something else is on it.
    has_no_rows: bool,
    values: Values,
    /// The least and the greatest value of each slot that has had any.
    pub ranges: Vec<Option<(i128, i128)>>,
    /// The values in `out`.
    made: usize,
    /// Work done, on alternatives that did not fit too, so that no input can keep it going for
    /// ever.
    steps: usize,
    /// Those, and the values that were tried to meet conditions.
    effort: usize,
    draws_left: usize,
    /// They narrow the ranges of its draws.
    pub caps: Option<Caps>,
    /// Where each turn of the first repetition starts in the input, if that is wanted.
    pub turn_starts: Option<Vec<usize>>,
    /// They are shown each number and condition.
    pub watched: Option<&'a mut Bounds>,
    /// A replay broke a rule. It goes on all the same, because the shrinker learns from its draws.
    spoiled: bool,
    /// No value met a condition, so a check is going to fail and further searches would be wasted.
    is_stuck: bool,
}

/// A point that a walk can return to, until it is released.
struct Mark {
    printed: usize,
    word_start: Option<usize>,
    has_no_rows: bool,
    made: usize,
    position: Option<Position>,
    savepoint: Savepoint,
}

impl<'a, 'input> Walk<'a, 'input> {
    pub fn new(schema: &'a Schema, source: Source<'a, 'input>) -> Self {
        let slots = schema.numbers.len();
        Self {
            schema,
            source,
            out: Vec::new(),
            word_start: None,
            has_no_rows: false,
            values: Values::new(slots),
            ranges: vec![None; slots],
            made: 0,
            steps: 0,
            effort: 0,
            draws_left: usize::MAX,
            caps: None,
            turn_starts: None,
            watched: None,
            spoiled: false,
            is_stuck: false,
        }
    }

    /// It stops with [`Stop::TooLarge`] rather than draw more often than this.
    pub fn with_max_draws(self, draws_left: usize) -> Self {
        Self { draws_left, ..self }
    }

    pub fn run(&mut self) -> Walked {
        self.nodes(&self.schema.nodes)?;
        match &self.source {
            Source::Text(tokens) => tokens.end_input(),
            Source::Draws(..) | Source::Every(_) => Ok(()),
        }
    }

    pub fn into_input(self) -> Vec<u8> {
        self.out
    }

    pub fn is_spoiled(&self) -> bool {
        self.spoiled
    }

    pub fn effort(&self) -> usize {
        self.effort
    }

    fn spare_effort(&self) -> usize {
        (EFFORT + EFFORT_A_VALUE * self.made).saturating_sub(self.effort)
    }

    fn note(&mut self, slot: Slot, value: i128) {
        let (least, most) = self.ranges[slot].unwrap_or((value, value));
        self.ranges[slot] = Some((least.min(value), most.max(value)));
    }

    fn spend(&mut self, steps: usize) -> Walked {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return Err(Stop::TooLarge);
        }
        self.effort += steps;
        Ok(())
    }

    fn spend_draws(&mut self, draws: usize) -> Walked {
        self.draws_left = self.draws_left.checked_sub(draws).ok_or(Stop::TooLarge)?;
        Ok(())
    }

    fn check_room_for(&self, values: usize) -> Walked {
        if values > MAX_VALUES - self.made {
            return Err(Stop::TooLarge);
        }
        Ok(())
    }

    fn count_values(&mut self, values: usize) -> Walked {
        self.check_room_for(values)?;
        self.made += values;
        Ok(())
    }

    fn evaluate(&self, formula: &Formula) -> i128 {
        formula.evaluate(&self.values)
    }

    fn length(&self, formula: &Formula) -> usize {
        (self.evaluate(formula) / ONE).clamp(0, MAX_VALUES as i128 + 1) as usize
    }

    /// A rule is broken: an error in an input, a dead end in fresh draws, a spoiled replay.
    fn violate(&mut self, span: &Span, violation: Message) -> Walked {
        match &self.source {
            Source::Text(tokens) => Err(tokens.invalid(violation)),
            Source::Draws(_, Some(_)) => Err(Stop::NoRoom(SyntaxError::new(
                span,
                msg!("format.no_room", violation),
            ))),
            Source::Draws(_, None) => {
                self.spoiled = true;
                Ok(())
            }
            Source::Every(_) => Err(Stop::DeadEnd),
        }
    }

    fn mark(&mut self) -> Mark {
        Mark {
            printed: self.out.len(),
            word_start: self.word_start,
            has_no_rows: self.has_no_rows,
            made: self.made,
            position: match &self.source {
                Source::Text(tokens) => Some(tokens.position()),
                Source::Draws(..) | Source::Every(_) => None,
            },
            savepoint: self.values.columns.savepoint(),
        }
    }

    fn go_back_to(&mut self, mark: &Mark) {
        self.out.truncate(mark.printed);
        self.word_start = mark.word_start;
        self.has_no_rows = mark.has_no_rows;
        self.made = mark.made;
        self.is_stuck = false;
        if let (Source::Text(tokens), Some(position)) = (&mut self.source, mark.position) {
            tokens.go_back_to(position);
        }
        self.values.columns.roll_back(&mark.savepoint);
    }

    fn release(&mut self, mark: Mark) {
        self.values.columns.release(mark.savepoint);
    }

    fn is_mid_line(&self) -> bool {
        self.out.last().is_some_and(|&last| last != b'\n')
    }

    fn print(&mut self, token: &[u8]) {
        if self.is_mid_line() && self.word_start.is_none() && !token.is_empty() {
            self.out.push(b' ');
        }
        self.out.extend(token);
    }

    fn end_line(&mut self) -> Walked {
        if std::mem::take(&mut self.has_no_rows) && !self.is_mid_line() {
            return Ok(());
        }
        self.out.push(b'\n');
        match &mut self.source {
            Source::Text(tokens) => tokens.end_line(),
            Source::Draws(..) | Source::Every(_) => Ok(()),
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Walked {
        self.spend(nodes.len())?;
        for node in nodes {
            match node {
                Node::Number(slot) => self.number(*slot, Given::Printed)?,
                Node::Unstated(slot, unit) => self.unstated(*slot, *unit)?,
                Node::Word(word) => self.word(word)?,
                Node::StartWord => self.start_word()?,
                Node::EndWord(span) => self.end_word(span)?,
                Node::Letters(letters) => self.letters(letters)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(slot, options) => self.choice(*slot, options)?,
                Node::Check(index) => self.check(*index)?,
                Node::LineEnd => self.end_line()?,
            }
        }
        Ok(())
    }

    fn unstated(&mut self, slot: Slot, unit: Unit) -> Walked {
        // If the length is 0, the empty line is what says so.
        self.has_no_rows = false;
        let length = match &self.source {
            Source::Text(tokens) => tokens.count(unit, self.schema.numbers[slot].may_be_empty()),
            Source::Draws(..) | Source::Every(_) => 0,
        };
        self.number(slot, Given::Unstated(length))
    }

    fn word(&mut self, word: &str) -> Walked {
        if let Source::Text(tokens) = &mut self.source {
            let token = tokens.take_part(word, |_| word.len())?;
            if token != word.as_bytes() {
                return Err(tokens.invalid(msg!("input.wrong_word", word, token = excerpt(token))));
            }
        }
        self.print(word.as_bytes());
        self.count_values(1)
    }

    fn start_word(&mut self) -> Walked {
        if self.is_mid_line() {
            self.out.push(b' ');
        }
        self.word_start = Some(self.out.len());
        if let Source::Text(tokens) = &mut self.source {
            tokens.start_word();
        }
        Ok(())
    }

    fn end_word(&mut self, span: &Span) -> Walked {
        if let Source::Text(tokens) = &mut self.source {
            tokens.end_word()?;
        }
        if self.word_start.take() == Some(self.out.len()) {
            return self.violate(span, msg!("input.empty_word"));
        }
        Ok(())
    }
}
