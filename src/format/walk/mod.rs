//! One walk over a format serves for generating, replaying and reading, so the three cannot disagree.

mod letters;
mod number;

use std::collections::HashSet;

use duipai_generators::Draw;

use super::expr::{self, Expr};
use super::source::{Source, excerpt};
use super::syntax::{Node, Repeat, Slot, Span};
use super::{Format, edges};
use crate::model::{Message, msg};

/// The most numbers, letters and turns in one input.
pub const MAX_VALUES: usize = 20_000_000;
/// How often a turn that repeats an earlier one is drawn again.
const REDRAWS: usize = 50;

pub enum Stop {
    /// While reading.
    Invalid {
        line: usize,
        flaw: Message,
    },
    /// While generating: the values so far leave none for this span.
    NoRoom(Span, Message),
    TooLarge,
}

type Walked<T = ()> = Result<T, Stop>;

/// A slot's values within the current repetition.
#[derive(Default)]
struct Column {
    previous: Option<i64>,
    total: i128,
    used: HashSet<i64>,
}

pub struct Walk<'a> {
    format: &'a Format,
    source: Source<'a>,
    out: Vec<u8>,
    /// The latest value of each slot.
    values: Vec<i128>,
    columns: Vec<Column>,
    /// Of the innermost repetition.
    turn: usize,
    turns: usize,
    steps: usize,
    /// A replay broke a rule. It goes on all the same, because the shrinker learns from the draws that it makes.
    spoiled: bool,
}

impl<'a> Walk<'a> {
    pub fn new(format: &'a Format, source: Source<'a>) -> Self {
        let slots = format.numbers.len();
        let columns = std::iter::repeat_with(Column::default)
            .take(slots)
            .collect();
        Self {
            format,
            source,
            out: Vec::new(),
            values: vec![0; slots],
            columns,
            turn: 0,
            turns: 1,
            steps: 0,
            spoiled: false,
        }
    }

    pub fn run(&mut self) -> Walked {
        self.nodes(&self.format.nodes)?;
        if let Source::Text(tokens) = &self.source {
            tokens.end_input()
        } else {
            Ok(())
        }
    }

    /// The input unless it is spoiled, and the tape if it was read.
    pub fn finish(self) -> (Option<Vec<u8>>, Vec<Draw>) {
        let tape = if let Source::Text(tokens) = self.source {
            tokens.tape
        } else {
            Vec::new()
        };
        ((!self.spoiled).then_some(self.out), tape)
    }

    /// Whether starting over many times is affordable.
    pub fn is_quick(&self) -> bool {
        self.steps < MAX_VALUES / 100
    }

    fn spend(&mut self, steps: usize) -> Walked {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_VALUES {
            Err(Stop::TooLarge)
        } else {
            Ok(())
        }
    }

    fn evaluate(&self, expr: &Expr) -> i128 {
        expr.evaluate(&self.values, self.turn)
    }

    fn length(&self, expr: &Expr) -> usize {
        (self.evaluate(expr) / expr::ONE).clamp(0, MAX_VALUES as i128 + 1) as usize
    }

    /// A rule is broken: an error in an input, a dead end in fresh draws, a spoiled replay.
    fn broken(&mut self, span: &Span, flaw: impl FnOnce() -> Message) -> Walked {
        match &self.source {
            Source::Text(tokens) => Err(tokens.invalid(flaw())),
            Source::Draws(_, Some(_)) => Err(Stop::NoRoom(
                span.clone(),
                msg!("format.no_room", flaw = flaw()),
            )),
            Source::Draws(_, None) => {
                self.spoiled = true;
                Ok(())
            }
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
        if let Source::Text(tokens) = &mut self.source {
            tokens.end_line()
        } else {
            Ok(())
        }
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> Walked {
        self.spend(nodes.len())?;
        nodes.iter().try_for_each(|node| match node {
            Node::Number(slot) => self.number(*slot, None),
            Node::Unstated(slot, unit) => self.number(*slot, Some(*unit)),
            Node::Word(word) => self.word(word),
            Node::Letters(letters) => self.letters(letters),
            Node::Repeat(repeat) => self.repeat(repeat),
            Node::Choice(slot, options) => self.choice(*slot, options),
            Node::LineEnd => self.end_line(),
        })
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

    fn choice(&mut self, slot: Slot, options: &'a [Vec<Node>]) -> Walked {
        let high = options.len() as i64 - 1;
        let (start, mid_line, recorded) = match &mut self.source {
            Source::Draws(draws, sampler) => {
                let chosen = draws.draw_in(slot as u64, 0..=high, |dice| {
                    sampler
                        .as_mut()
                        .map_or(0, |it| it.one_of(dice, slot, options.len()))
                });
                return self.nodes(&options[chosen as usize]);
            }
            Source::Text(tokens) => (tokens.next, tokens.mid_line, tokens.tape.len()),
        };
        // If none fits, the option that got furthest has the most useful complaint.
        let mut furthest = (0, Stop::TooLarge);
        let printed = self.out.len();
        for (option, value) in options.iter().zip(0..) {
            if let Source::Text(tokens) = &mut self.source {
                (tokens.next, tokens.mid_line) = (start, mid_line);
                tokens.tape.truncate(recorded);
                tokens.tape.push(Draw {
                    lane: slot as u64,
                    value,
                    low: 0,
                    high,
                });
            }
            self.out.truncate(printed);
            match (self.nodes(option), &self.source) {
                (Err(stop @ Stop::Invalid { .. }), Source::Text(tokens))
                    if tokens.next + 1 > furthest.0 =>
                {
                    furthest = (tokens.next + 1, stop)
                }
                (Err(Stop::Invalid { .. }), _) => {}
                (walked, _) => return walked,
            }
        }
        Err(furthest.1)
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Walked {
        let turns = self.length(&repeat.times);
        let width = repeat.width.as_ref().map(|width| self.length(width));
        let vertices = repeat
            .edges
            .as_ref()
            .map_or(0, |edges| self.length(&edges.vertices));
        self.spend(turns / 2 + vertices)?;
        repeat
            .owns
            .iter()
            .for_each(|&slot| self.columns[slot] = Column::default());
        if let Source::Draws(draws, Some(sampler)) = &mut self.source {
            repeat
                .owns
                .iter()
                .for_each(|&slot| sampler.plan(slot, Vec::new()));
            if let Some((edges, dice)) = repeat.edges.as_ref().zip(draws.dice()) {
                let planned = edges::plan(edges, vertices, turns, dice);
                for (side, slot) in edges.ends.into_iter().enumerate() {
                    sampler.plan(
                        slot,
                        planned
                            .iter()
                            .map(|edge| edge[side] as i64 + edges.base)
                            .collect(),
                    );
                }
            }
        }
        let outer = (self.turn, self.turns);
        let walked = self.turns(repeat, turns, width, vertices);
        (self.turn, self.turns) = outer;
        walked
    }

    fn turns(
        &mut self,
        repeat: &'a Repeat,
        turns: usize,
        width: Option<usize>,
        vertices: usize,
    ) -> Walked {
        let (mut seen, mut ends) = (HashSet::new(), Vec::new());
        for turn in 0..turns {
            (self.turn, self.turns) = (turn, turns);
            let start = self.out.len();
            let mut redraws = if matches!(self.source, Source::Draws(_, Some(_))) {
                REDRAWS
            } else {
                0
            };
            self.nodes(&repeat.body)?;
            while repeat.distinct && !seen.insert(self.out[start..].to_vec()) {
                if redraws == 0 {
                    self.broken(&repeat.span, || msg!("input.repeated_line"))?;
                    break;
                }
                redraws -= 1;
                self.out.truncate(start);
                self.nodes(&repeat.body)?;
            }
            if width.is_some_and(|width| (turn + 1).is_multiple_of(width)) && turn + 1 < turns {
                self.end_line()?;
            }
            ends.extend(repeat.edges.as_ref().map(|edges| {
                edges
                    .ends
                    .map(|slot| (self.values[slot] / expr::ONE - i128::from(edges.base)) as usize)
            }));
        }
        match repeat
            .edges
            .as_ref()
            .and_then(|edges| edges::flaw(edges, vertices, &ends))
        {
            Some(flaw) => self.broken(&repeat.span, || flaw),
            None => Ok(()),
        }
    }
}
