//! The sampler that follows a recipe.

use duipai_generators::Dice;

use super::numbers::{self, Column, Place};
use super::shape::Shape;
use super::{Recipe, edges, letters};
use crate::format::Format;
use crate::format::graph::Edge;
use crate::format::part::Kind;
use crate::format::sampler::{Request, Sampler};
use crate::format::schema::{Edges, Letters, SizeCap, Slot};
use crate::format::syntax::Order;

/// A graph gets this many times the size in edges, as statements mostly allow.
const EDGES_PER_VERTEX: i64 = 2;
/// "Few" is up to this many more than the least.
const FEW: i64 = 7;
/// "Mostly" leaves the others this share.
const RARE_PERCENT: i64 = 3;

pub struct RecipeSampler<'a> {
    format: &'a Format,
    recipe: &'a Recipe,
    most_value: Option<i64>,
    slots: Vec<SlotState>,
    is_varied: bool,
}

struct SlotState {
    column: Column,
    /// Its values so far in this repetition, and the turns that were left at the last.
    taken: usize,
    left: usize,
    /// Values worked out ahead, the next one last.
    plan: Vec<i64>,
}

impl<'a> RecipeSampler<'a> {
    pub fn new(format: &'a Format, recipe: &'a Recipe, most_value: Option<i64>) -> Self {
        let mut dice = recipe.dice(1);
        let state = |_| SlotState {
            column: Column::new(&mut dice, recipe.size),
            taken: 0,
            left: 0,
            plan: Vec::new(),
        };
        Self {
            format,
            recipe,
            most_value,
            slots: format.parts.iter().map(state).collect(),
            is_varied: false,
        }
    }

    fn shape(&self, slot: Slot) -> Shape {
        if self.is_varied {
            Shape::Random
        } else {
            self.recipe.shapes[slot]
        }
    }

    fn size(&self, dice: &mut Dice, request: &Request) -> i64 {
        let Request { slot, low, .. } = *request;
        let (shape, step) = (self.shape(slot), request.number.step());
        let left = request.left as i64;
        let mut most = match request.number.size_cap {
            Some(SizeCap::EdgeCount) => self.recipe.size.saturating_mul(EDGES_PER_VERTEX),
            Some(SizeCap::Count) => self.recipe.size,
            None => self.recipe.size.min(self.most_value.unwrap_or(i64::MAX)),
        };
        if let Some((bound, total)) = request.sum {
            let room = bound.min(most).saturating_sub(total);
            most = match shape {
                Shape::Falling => room / 2,
                Shape::Random if left > 1 => (room / left).saturating_mul(2),
                _ => room / left,
            };
        }
        let most = request.high.min(most / step).max(low);
        // Outside a repetition, chance must not depend on the size, or shrinking that would be
        // erratic.
        let chance = match request.turns {
            1 => self.slots[slot].column.chances[0],
            _ => numbers::chance(dice),
        };
        match shape {
            Shape::Least => low,
            Shape::Few => low.saturating_add(numbers::between(1, FEW, chance)),
            Shape::Root => most.max(0).isqrt(),
            Shape::Dense => self.vertices_for_most_edges(),
            Shape::Half => most / 2,
            Shape::Random => numbers::between(low, most, chance),
            _ => most,
        }
        .clamp(low, most)
    }

    /// About the fewest that a simple graph needs.
    fn vertices_for_most_edges(&self) -> i64 {
        let slots = self.format.schema.numbers.iter().zip(&self.format.parts);
        let counts = slots.filter(|(number, _)| number.size_cap == Some(SizeCap::EdgeCount));
        let limit = counts.map(|(_, part)| part.limit).max().unwrap_or(i64::MAX);
        let edges = limit.clamp(0, self.recipe.size.saturating_mul(EDGES_PER_VERTEX));
        // Only half of all pairs cross between two equal sides.
        let is_bipartite = self.format.parts.iter().any(|part| part.is_bipartite);
        edges
            .saturating_mul(if is_bipartite { 4 } else { 2 })
            .isqrt()
            + 2
    }

    fn value(&mut self, dice: &mut Dice, request: &Request) -> i64 {
        let Request { slot, number, .. } = *request;
        let (low, mut high) = request.capped(self.most_value);
        let mut shape = self.shape(slot);
        if let Some((bound, total)) = request.sum {
            // An even share each, or the first few would take it all.
            let share = bound.saturating_sub(total) / request.left as i64 / number.step();
            let share = if shape == Shape::Greatest {
                share
            } else {
                share.saturating_mul(2)
            };
            high = high.min(share).max(low);
        }
        let state = &mut self.slots[slot];
        // A turn that broke a rule is being drawn again.
        if std::mem::replace(&mut state.left, request.left) == request.left {
            shape = Shape::Random;
        }
        let place = |at| Place {
            at,
            len: request.turns,
            low,
            high,
        };
        if state.plan.is_empty() && (number.order.is_some() || number.distinct) {
            let ats = state.taken..state.taken + request.left;
            let values = ats.map(|at| state.column.value(shape, place(at), dice));
            state.plan = values.collect();
            if number.distinct {
                numbers::spread_apart(&mut state.plan, high);
            }
            match number.order {
                Some(Order::Ascending) => state.plan.sort_unstable_by(|a, b| b.cmp(a)),
                Some(Order::Descending) => state.plan.sort_unstable(),
                None => state.plan.reverse(),
            }
        }
        let place = place(state.taken);
        state.taken += 1;
        match state.plan.pop() {
            Some(planned) => planned,
            None if self.format.parts[slot].kind == Kind::Parents => {
                let child = request.turns - request.left + 1;
                low.saturating_add(edges::parent(shape, child, request.turns + 1, dice) as i64)
            }
            None => state.column.value(shape, place, dice),
        }
    }
}

impl Sampler for RecipeSampler<'_> {
    fn plan(&mut self, slot: Slot, mut values: Vec<i64>) {
        values.reverse();
        let state = &mut self.slots[slot];
        (state.plan, state.taken, state.left) = (values, 0, 0);
    }

    fn vary(&mut self, is_varied: bool) -> bool {
        std::mem::replace(&mut self.is_varied, is_varied)
    }

    fn start_rows(&mut self, slot: Slot, width: usize) {
        self.slots[slot].column.row = width.max(1);
    }

    fn number(&mut self, dice: &mut Dice, request: &Request) -> i64 {
        if self.format.parts[request.slot].is_size() {
            self.size(dice, request)
        } else {
            self.value(dice, request)
        }
    }

    fn one_of(
        &self,
        dice: &mut Dice,
        slot: Slot,
        options: usize,
        turn: usize,
        turns: usize,
    ) -> i64 {
        let last = options - 1;
        let block = turn * options / turns;
        let option = match self.shape(slot) {
            Shape::FirstKind => 0,
            Shape::MiddleKind => options / 2,
            Shape::LastKind => last,
            Shape::Blocks => block,
            Shape::BlocksReversed => last - block,
            Shape::InTurn => turn % options,
            Shape::MostlyFirst if !dice.percent(RARE_PERCENT) => 0,
            Shape::MostlyLast if !dice.percent(RARE_PERCENT) => last,
            _ => dice.index(options),
        };
        option as i64
    }

    fn letters(&mut self, dice: &mut Dice, of: &Letters, rows: usize, width: usize) -> Vec<usize> {
        let shape = self.shape(of.slot);
        letters::make(shape, of, rows, width, self.recipe.seed as usize, dice)
    }

    fn edges(&self, dice: &mut Dice, of: &Edges, vertices: usize, count: usize) -> Vec<Edge> {
        let shapes = of.ends.map(|slot| self.recipe.shapes[slot]);
        edges::make(shapes, of, vertices, count, self.recipe.seed as usize, dice)
    }
}
