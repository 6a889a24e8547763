//! Turns a syntax tree into a [`Schema`], and checks what only the values of bounds can tell.

mod condition;
mod edges;
mod expression;
mod item;
mod steering;
mod unstated;
mod word;

use std::collections::{HashMap, HashSet};

use self::item::Extent;
use super::fixed::{self, ONE};
use super::formula::{Formula, apply};
use super::schema::{Check, Ending, Lane, Node, Number, Repeat, Schema, SizeCap, Slot};
use super::syntax::{self, Aggregate, Block, Expr, Item, Length, Op, Span, Statement, SyntaxError};
use crate::model::{Message, msg};

type Compiled<T> = Result<T, SyntaxError>;

pub fn compile(block: &Block) -> Compiled<Schema> {
    let mut compiler = Compiler::default();
    let nodes = compiler.block(block)?;
    compiler.mark_floors_of_counts();
    let Compiler {
        numbers, checks, ..
    } = compiler;
    if let Some(slot) = unstated::uncountable(&nodes, &numbers, true) {
        return Err(SyntaxError::new(
            &numbers[slot].span,
            msg!("format.unstated_last"),
        ));
    }
    Ok(Schema {
        nodes,
        numbers,
        checks,
    })
}

/// What a length counts.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Lines,
    AcrossLine,
    /// Across each row of a matrix or a grid.
    AcrossRows,
}

#[derive(Default)]
struct Compiler<'a> {
    numbers: Vec<Number>,
    /// By slot: see [`Compiler::least`].
    leasts: Vec<Option<i128>>,
    /// Of the arrays and strings.
    extents: HashMap<Slot, Extent>,
    /// The strings of `digits`.
    integers: HashSet<Slot>,
    checks: Vec<Check>,
    /// Those in scope, the latest last.
    names: Vec<(&'a str, Slot)>,
    /// The slots declared directly in the innermost repetition.
    owned: Vec<Slot>,
    /// Those of its present alternative, and the elements of the arrays there.
    local: Vec<Slot>,
    is_repeated: bool,
    has_alternatives: bool,
    /// The array or string whose elements the present condition is about.
    for_each: Option<Slot>,
    /// Of what is being compiled, for errors in its expressions.
    span: Span,
}

impl<'a> Compiler<'a> {
    fn error(&self, problem: Message) -> SyntaxError {
        SyntaxError::new(&self.span, problem)
    }

    fn block(&mut self, block: &'a Block) -> Compiled<Vec<Node>> {
        let outer_names = self.names.len();
        self.has_alternatives = block.alternatives.len() > 1;
        let mut options = Vec::new();
        for statements in &block.alternatives {
            let mut nodes = Vec::new();
            for statement in statements {
                match statement {
                    Statement::Line(items) => self.line(items, &mut nodes)?,
                    Statement::Repeat(repeat) => self.repeat(repeat, &mut nodes)?,
                    Statement::Edges(edges) => nodes.push(self.edges(edges)?),
                }
            }
            options.push(nodes);
            self.names.truncate(outer_names);
            self.local.clear();
        }
        Ok(self.choice(options))
    }

    /// Conditions alone make no line of the input.
    fn line(&mut self, items: &'a [Item], nodes: &mut Vec<Node>) -> Compiled<()> {
        for item in items {
            self.item(item, nodes)?;
        }
        if !items.iter().all(|item| matches!(item, Item::Condition(..))) {
            nodes.push(Node::LineEnd);
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a syntax::Repeat, nodes: &mut Vec<Node>) -> Compiled<()> {
        self.span = repeat.span.clone();
        let (times, unstated) = self.length(&repeat.times, None, Counted::Lines)?;
        let closer = repeat.closer.clone();
        let (body, repetition) = self.repeated(|compiler| compiler.block(&repeat.body))?;
        let is_line_a_turn = unstated::is_one_line(&body);
        nodes.push(Node::Repeat(Repeat {
            span: repeat.span.clone(),
            times,
            body,
            distinct: repeat.distinct,
            ending: unstated.map(|slot| Ending {
                slot,
                closer,
                is_line_a_turn,
            }),
            ..repetition
        }));
        if let Some(closer) = &repeat.closer {
            nodes.extend(item::words(closer));
            nodes.push(Node::LineEnd);
        }
        Ok(())
    }

    /// Compiles the body of a repetition, and returns with it what that says of the repetition.
    fn repeated<T>(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<(T, Repeat)> {
        let (names, checks) = (self.names.len(), self.checks.len());
        let (owned, local) = (
            std::mem::take(&mut self.owned),
            std::mem::take(&mut self.local),
        );
        let outer = (self.is_repeated, self.has_alternatives);
        (self.is_repeated, self.has_alternatives) = (true, false);
        let body = compile(self)?;
        (self.is_repeated, self.has_alternatives) = outer;
        self.names.truncate(names);
        self.local = local;
        let repetition = Repeat {
            owns: std::mem::replace(&mut self.owned, owned),
            has_conditions: self.checks.len() > checks,
            ..Repeat::default()
        };
        Ok((body, repetition))
    }

    fn choice(&mut self, mut options: Vec<Vec<Node>>) -> Vec<Node> {
        if options.len() == 1 {
            return options.remove(0);
        }
        let slot = self.add(Number {
            lane: Lane::Choice(options.len() as i64),
            ..Number::default()
        });
        vec![Node::Choice(slot, options)]
    }

    /// The length of `field`, or of a `repeat`. One that is unstated gets a slot.
    fn length(
        &mut self,
        length: &Length,
        field: Option<&str>,
        counted: Counted,
    ) -> Compiled<(Formula, Option<Slot>)> {
        let (formula, slot) = match length {
            Length::Stated(length) => (self.formula(length)?, None),
            Length::Unstated { low, high, span } => {
                let low = self.least_unstated(low, counted, span)?;
                let high = self.formula(high)?;
                let name = format!("len({})", field.unwrap_or_default());
                let slot = self.number(&name, span, low, high)?;
                // Whatever its bounds are made of, a length is a small whole number.
                let number = &mut self.numbers[slot];
                (number.decimals, number.is_unsigned) = (0, false);
                number.lane = match field {
                    Some(_) => Lane::UnstatedLength,
                    None => Lane::UnstatedTurns,
                };
                (Formula::Value(slot), Some(slot))
            }
        };
        self.mark_counts(&formula);
        Ok((formula, slot))
    }

    /// Reading skips empty lines, unless a line's length is written to start from 0.
    fn least_unstated(&mut self, low: &Expr, counted: Counted, span: &Span) -> Compiled<Formula> {
        let low = self.formula(low)?;
        let least = i64::from(counted == Counted::AcrossRows);
        match low.constant() {
            Some(value) if value < i128::from(least) * ONE => {
                Err(SyntaxError::new(span, msg!("format.unstated_least", least)))
            }
            Some(_) => Ok(low),
            None => Ok(low.with(Op::Max, i64::from(counted != Counted::Lines))),
        }
    }

    fn mark_counts(&mut self, length: &Formula) {
        let mut pending = length.slots();
        while let Some(slot) = pending.pop() {
            let number = &mut self.numbers[slot];
            if number.lane == Lane::Value {
                number.lane = Lane::Count;
            }
            if number.size_cap.is_none() {
                number.size_cap = Some(SizeCap::Count);
                // Whatever forces it up has to stay small too.
                pending.extend(number.low.slots());
            }
        }
    }

    /// Adds a number whose bounds the user wrote, after checking them.
    fn number(&mut self, name: &str, span: &Span, low: Formula, high: Formula) -> Compiled<Slot> {
        let decimals = self.decimals(&low).max(self.decimals(&high));
        let constants = [low.constant(), high.constant()];
        if matches!(constants, [Some(low), Some(high)] if low > high) {
            return Err(SyntaxError::new(span, msg!("format.empty_range")));
        }
        let number = Number {
            name: name.to_owned(),
            span: span.clone(),
            is_unsigned: decimals == 0 && self.passes_signed(&high) && !is_written_negative(&low),
            low: low.simplified(),
            high: high.simplified(),
            decimals,
            ..Number::default()
        };
        let fits = |bound: i128| {
            let steps = bound / fixed::unit(decimals);
            number.within_64_bits((steps, steps)) == (steps, steps)
        };
        if !constants.into_iter().flatten().all(fits) {
            return Err(SyntaxError::new(span, msg!("format.bad_number")));
        }
        Ok(self.add(number))
    }

    /// Whether an upper bound is past the signed integers, or follows a number that may be.
    fn passes_signed(&self, high: &Formula) -> bool {
        let passes = |term: &&Formula| match term.constant() {
            Some(value) => value / ONE > i64::MAX.into(),
            None => (term.slots().iter()).any(|&slot| self.numbers[slot].is_unsigned),
        };
        high.simplified().operands_of(Op::Min).iter().all(passes)
    }

    fn decimals(&self, bound: &Formula) -> u32 {
        let of_leaf = |leaf: &Formula| match *leaf {
            Formula::Constant(_, decimals) => decimals,
            Formula::Aggregate(Aggregate::Len, _) => 0,
            Formula::Value(slot) | Formula::Element(slot, _) | Formula::Aggregate(_, slot) => {
                self.numbers[slot].decimals
            }
            _ => 0,
        };
        bound.leaves().into_iter().map(of_leaf).max().unwrap_or(0)
    }

    /// A floor for a formula that is surely a whole number and not negative.
    fn least(&self, formula: &Formula) -> Option<i128> {
        match formula {
            Formula::Value(slot) => self.leasts[*slot],
            Formula::Binary(op @ (Op::Add | Op::Multiply | Op::Max), sides) => {
                Some(apply(*op, self.least(&sides[0])?, self.least(&sides[1])?))
            }
            _ => formula
                .constant()
                .filter(|&value| value >= 0 && value % ONE == 0),
        }
    }

    fn add(&mut self, number: Number) -> Slot {
        let slot = self.numbers.len();
        let least = if number.decimals == 0 {
            self.least(&number.low)
        } else {
            None
        };
        self.leasts.push(least);
        self.numbers.push(number);
        self.owned.push(slot);
        self.local.push(slot);
        slot
    }
}

/// As `-5` or `-x`.
fn is_written_negative(low: &Formula) -> bool {
    match (low.constant(), low.simplified()) {
        (Some(value), _) => value < 0,
        (None, Formula::Binary(Op::Subtract, sides)) => sides[0].constant() == Some(0),
        (None, _) => false,
    }
}
