//! Turns a syntax tree into a [`Schema`], and checks what only the values of bounds can tell.

mod edges;
mod item;
mod unstated;

use super::fixed::{self, ONE};
use super::formula::Formula;
use super::schema::{Lane, Node, Number, Repeat, Schema, SizeCap, Slot, Unit};
use super::syntax::{self, Block, Expr, Item, Length, Op, Span, Statement, SyntaxError, TURN};
use crate::model::msg;

type Compiled<T> = Result<T, SyntaxError>;

pub fn compile(block: &Block) -> Compiled<Schema> {
    let mut compiler = Compiler::default();
    let nodes = compiler.block(block)?;
    let numbers = compiler.numbers;
    if let Some(slot) = unstated::uncountable(&nodes, true) {
        return Err(SyntaxError::new(
            &numbers[slot].span,
            msg!("format.unstated_last"),
        ));
    }
    Ok(Schema { nodes, numbers })
}

#[derive(Default)]
struct Compiler<'a> {
    numbers: Vec<Number>,
    /// The numbers and strings in scope, the latest last.
    names: Vec<(&'a str, Slot)>,
    /// The slots declared directly in the innermost repetition.
    owned: Vec<Slot>,
}

impl<'a> Compiler<'a> {
    fn block(&mut self, block: &'a Block) -> Compiled<Vec<Node>> {
        let outer_names = self.names.len();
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
        }
        Ok(self.choice(options))
    }

    fn line(&mut self, items: &'a [Item], nodes: &mut Vec<Node>) -> Compiled<()> {
        for item in items {
            self.item(item, nodes)?;
        }
        nodes.push(Node::LineEnd);
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a syntax::Repeat, nodes: &mut Vec<Node>) -> Compiled<()> {
        let times = self.length(&repeat.times, None, Unit::LinesLeft, nodes)?;
        let (body, owns) = self.repeated(|compiler| compiler.block(&repeat.body))?;
        nodes.push(Node::Repeat(Repeat {
            span: repeat.span.clone(),
            times,
            body,
            owns,
            distinct: repeat.distinct,
            ..Repeat::default()
        }));
        Ok(())
    }

    /// Compiles the body of a repetition, and returns with it the slots that it owns.
    fn repeated<T>(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<(T, Vec<Slot>)> {
        let outer_names = self.names.len();
        let outer_owned = std::mem::take(&mut self.owned);
        let body = compile(self)?;
        self.names.truncate(outer_names);
        Ok((body, std::mem::replace(&mut self.owned, outer_owned)))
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

    /// The length of `field`, or of a `repeat`. One that is unstated gets a node of its own.
    fn length(
        &mut self,
        length: &Length,
        field: Option<&str>,
        unit: Unit,
        nodes: &mut Vec<Node>,
    ) -> Compiled<Formula> {
        let formula = match length {
            Length::Stated(length) => self.formula(length)?,
            Length::Unstated { low, high, span } => {
                let low = self.least_unstated(low, unit, span)?;
                let name = format!("len({})", field.unwrap_or_default());
                let slot = self.number(&name, span, low, self.formula(high)?)?;
                self.numbers[slot].lane = match field {
                    Some(_) => Lane::UnstatedLength,
                    None => Lane::UnstatedTurns,
                };
                nodes.push(Node::Unstated(slot, unit));
                Formula::Value(slot)
            }
        };
        self.mark_counts(&formula);
        Ok(formula)
    }

    /// Blank lines mean nothing, so an empty string or array could not be told from the next one.
    fn least_unstated(&self, low: &Expr, unit: Unit, span: &Span) -> Compiled<Formula> {
        let least = if unit == Unit::LinesLeft { 0 } else { 1 };
        let low = self.formula(low)?;
        match low.constant() {
            Some(value) if value < i128::from(least) * ONE => {
                Err(SyntaxError::new(span, msg!("format.unstated_empty")))
            }
            Some(_) => Ok(low),
            None => Ok(low.with(Op::Max, least)),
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

    fn formula(&self, expr: &Expr) -> Compiled<Formula> {
        Ok(match expr {
            Expr::Number(value, decimals) => Formula::Constant(*value, *decimals),
            Expr::Name(name) | Expr::Len(name) => {
                match self.names.iter().rfind(|(known, _)| known == name) {
                    Some(&(_, slot)) => Formula::Value(slot),
                    None if name == TURN => Formula::Turn,
                    None => {
                        return Err(SyntaxError::new(
                            &Span::default(),
                            msg!("format.unknown_name", name),
                        ));
                    }
                }
            }
            Expr::Negate(inner) => Formula::from(0).with(Op::Subtract, self.formula(inner)?),
            Expr::Binary(op, sides) => self.formula(&sides[0])?.with(*op, self.formula(&sides[1])?),
        })
    }

    /// Adds a number whose bounds the user wrote, after checking them.
    fn number(&mut self, name: &str, span: &Span, low: Formula, high: Formula) -> Compiled<Slot> {
        let decimals = self.decimals(&low).max(self.decimals(&high));
        let constants = [low.constant(), high.constant()];
        if matches!(constants, [Some(low), Some(high)] if low > high) {
            return Err(SyntaxError::new(span, msg!("format.empty_range")));
        }
        let fits = |bound: i128| i64::try_from(bound / fixed::unit(decimals)).is_ok();
        if !constants.into_iter().flatten().all(fits) {
            return Err(SyntaxError::new(span, msg!("format.bad_number")));
        }
        Ok(self.add(Number {
            name: name.to_owned(),
            span: span.clone(),
            low,
            high,
            decimals,
            ..Number::default()
        }))
    }

    fn decimals(&self, bound: &Formula) -> u32 {
        let of_leaf = |leaf: &Formula| match *leaf {
            Formula::Constant(_, decimals) => decimals,
            Formula::Value(slot) => self.numbers[slot].decimals,
            _ => 0,
        };
        bound.leaves().into_iter().map(of_leaf).max().unwrap_or(0)
    }

    fn add(&mut self, number: Number) -> Slot {
        let slot = self.numbers.len();
        self.numbers.push(number);
        self.owned.push(slot);
        slot
    }
}
