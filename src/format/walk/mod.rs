//! One walk over a format serves for generating, replaying, enumerating and reading, so they
//! cannot disagree.

mod columns;
mod letters;
mod number;
mod repeat;

use duipai_generators::Draw;

use self::columns::Columns;
pub use self::letters::is_balanced;
pub use self::number::{drawn_range, narrow, value_of};
use super::fixed::ONE;
use super::formula::Formula;
use super::reached::Bounds;
use super::sampler::Caps;
use super::schema::{Node, Schema, Slot};
use super::source::{Source, excerpt};
use super::syntax::{Span, SyntaxError};
use crate::model::{Message, msg};

/// The most numbers, letters and turns in one input.
pub const MAX_VALUES: usize = 20_000_000;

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
    /// The latest value of each slot.
    values: Vec<i128>,
    /// The least and the greatest value of each slot that has had any.
    pub ranges: Vec<Option<(i64, i64)>>,
    columns: Columns,
    /// Of the innermost repetition.
    turn: usize,
    turns: usize,
    /// Work done, on alternatives that did not fit too, so that no input can keep it going for
    /// ever.
    steps: usize,
    draws_left: usize,
    /// They narrow the ranges of its draws.
    pub caps: Option<Caps>,
    /// Where each turn of the first repetition starts in the input, if that is wanted.
    pub turn_starts: Option<Vec<usize>>,
    /// They are shown each number.
    pub watched: Option<&'a mut Bounds>,
    /// A replay broke a rule. It goes on all the same, because the shrinker learns from its draws.
    spoiled: bool,
}

impl<'a, 'input> Walk<'a, 'input> {
    pub fn new(schema: &'a Schema, source: Source<'a, 'input>) -> Self {
        let slots = schema.numbers.len();
        Self {
            schema,
            source,
            out: Vec::new(),
            values: vec![0; slots],
            ranges: vec![None; slots],
            columns: Columns::new(slots),
            turn: 0,
            turns: 1,
            steps: 0,
            draws_left: usize::MAX,
            caps: None,
            turn_starts: None,
            watched: None,
            spoiled: false,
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

    /// Whether starting over many times is affordable.
    pub fn is_quick(&self) -> bool {
        self.steps < MAX_VALUES / 100
    }

    fn note(&mut self, slot: Slot, value: i64) {
        let (least, most) = self.ranges[slot].unwrap_or((value, value));
        self.ranges[slot] = Some((least.min(value), most.max(value)));
    }

    fn spend(&mut self, steps: usize) -> Walked {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_VALUES {
            return Err(Stop::TooLarge);
        }
        Ok(())
    }

    fn spend_draws(&mut self, draws: usize) -> Walked {
        self.draws_left = self.draws_left.checked_sub(draws).ok_or(Stop::TooLarge)?;
        Ok(())
    }

    fn evaluate(&self, formula: &Formula) -> i128 {
        formula.evaluate(&self.values, self.turn)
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

    fn print(&mut self, token: &[u8]) {
        if self.out.last().is_some_and(|&last| last != b'\n') && !token.is_empty() {
            self.out.push(b' ');
        }
        self.out.extend(token);
    }

    fn end_line(&mut self) -> Walked {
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
                Node::Number(slot) => self.number(*slot, None)?,
                Node::Unstated(slot, unit) => self.number(*slot, Some(*unit))?,
                Node::Word(word) => self.word(word)?,
                Node::Letters(letters) => self.letters(letters)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(slot, options) => self.choice(*slot, options)?,
                Node::LineEnd => self.end_line()?,
            }
        }
        Ok(())
    }

    fn word(&mut self, word: &str) -> Walked {
        if let Source::Text(tokens) = &mut self.source {
            let token = tokens.take(word)?;
            if token != word.as_bytes() {
                return Err(tokens.invalid(msg!("input.wrong_word", word, token = excerpt(token))));
            }
        }
        self.print(word.as_bytes());
        Ok(())
    }

    fn choice(&mut self, slot: Slot, options: &[Vec<Node>]) -> Walked {
        self.spend_draws(1)?;
        let last = options.len() as i64 - 1;
        let chosen = match &mut self.source {
            Source::Text(_) => return self.read_first_that_fits(slot, options),
            Source::Every(odometer) => odometer.choose(slot, 0, last).ok_or(Stop::DeadEnd)?,
            Source::Draws(draws, sampler) => draws.draw_in(slot as u64, 0..=last, |dice| {
                sampler.as_mut().map_or(0, |sampler| {
                    sampler.one_of(dice, slot, options.len(), self.turn, self.turns)
                })
            }),
        };
        self.note(slot, chosen);
        self.nodes(&options[chosen as usize])
    }

    fn read_first_that_fits(&mut self, slot: Slot, options: &[Vec<Node>]) -> Walked {
        // If none fits, the option that got furthest has the most useful complaint.
        let mut furthest: Option<(usize, Stop)> = None;
        for (option, value) in options.iter().zip(0..) {
            let draw = Draw {
                lane: slot as u64,
                value,
                low: 0,
                high: options.len() as i64 - 1,
            };
            let Some((reached, stop)) = self.try_reading(option, draw)? else {
                return Ok(());
            };
            if furthest.as_ref().is_none_or(|&(best, _)| reached > best) {
                furthest = Some((reached, stop));
            }
        }
        furthest.map_or(Ok(()), |(_, stop)| Err(stop))
    }

    /// Reads one alternative. If it does not fit, undoes that, and returns how far it got and why.
    fn try_reading(&mut self, option: &[Node], draw: Draw) -> Walked<Option<(usize, Stop)>> {
        let Source::Text(tokens) = &mut self.source else {
            return Ok(None);
        };
        let start = tokens.position();
        tokens.tape.push(draw);
        let printed = self.out.len();
        let savepoint = self.columns.savepoint();
        let misfit = match (self.nodes(option), &mut self.source) {
            (Err(stop @ Stop::Invalid { .. }), Source::Text(tokens)) => {
                let reached = tokens.position().next;
                tokens.go_back_to(start);
                self.out.truncate(printed);
                self.columns.roll_back(&savepoint);
                Ok(Some((reached, stop)))
            }
            (walked, _) => walked.map(|()| None),
        };
        self.columns.release(savepoint);
        misfit
    }
}
