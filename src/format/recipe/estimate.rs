//! How large a recipe's input will be, worked out from the middle turn of each repetition.

use duipai_generators::Dice;

use super::Recipe;
use super::sampler::RecipeSampler;
use crate::format::Format;
use crate::format::fixed::{self, ONE};
use crate::format::formula::Formula;
use crate::format::sampler::{Request, Sampler};
use crate::format::schema::{Node, Repeat, Slot};
use crate::format::solve::Unknown;
use crate::format::values::Values;
use crate::model::Extent;

pub struct Estimate {
    pub extent: Extent,
    /// Numbers, letters and words.
    pub values: u64,
}

impl Recipe {
    pub fn estimate(&self, format: &Format, most_value: Option<i64>) -> Estimate {
        let slots = format.parts.len();
        let mut sketch = Sketch {
            format,
            sampler: RecipeSampler::new(format, self, most_value),
            dice: self.dice(0),
            values: Values::new(slots),
            ranges: vec![None; slots],
        };
        Estimate {
            values: sketch.nodes(&format.schema.nodes, 1),
            extent: format.extent(&sketch.ranges),
        }
    }

    /// At the greatest size, up to its own, at which it has no more than `most` values.
    pub fn fitted(&self, format: &Format, most: u64) -> Self {
        let fits = |size| self.at(size).estimate(format, None).values <= most;
        if fits(self.size) {
            return self.clone();
        }
        let (mut low, mut high) = (1, self.size);
        while high - low > 1 {
            let middle = low.midpoint(high);
            if fits(middle) {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.at(low)
    }
}

struct Sketch<'a> {
    format: &'a Format,
    sampler: RecipeSampler<'a>,
    dice: Dice,
    values: Values,
    ranges: Vec<Option<(i128, i128)>>,
}

impl Sketch<'_> {
    /// The values in one of so many `turns` of `nodes`.
    fn nodes(&mut self, nodes: &[Node], turns: u64) -> u64 {
        let mut total: u64 = 0;
        for node in nodes {
            self.go_to_middle_of(turns);
            total = total.saturating_add(match node {
                Node::Number(slot) | Node::Unstated(slot, _) => {
                    self.number(*slot, turns);
                    1
                }
                Node::Letters(letters) => {
                    let rows = letters.rows.as_ref().map_or(1, |rows| self.length(rows));
                    let width = self.length(&letters.width);
                    self.values.latest[letters.slot] = i128::from(width) * ONE;
                    self.assume(letters.slot, width, rows * width);
                    rows * width
                }
                Node::Repeat(repeat) => self.repeat(repeat, turns),
                Node::Choice(_, options) => {
                    let each = options.iter().map(|option| self.nodes(option, turns));
                    each.max().unwrap_or(0)
                }
                Node::Word(_) => 1,
                Node::StartWord | Node::EndWord(_) | Node::Check(_) | Node::LineEnd => 0,
            });
        }
        total
    }

    fn go_to_middle_of(&mut self, turns: u64) {
        self.values.turn = turns as usize / 2;
        self.values.alike_turns = Some(turns as usize);
    }

    fn repeat(&mut self, repeat: &Repeat, outer_turns: u64) -> u64 {
        if let Some(ending) = &repeat.ending {
            self.number(ending.slot, outer_turns);
        }
        let times = self.length(&repeat.times);
        let width = repeat.width.as_ref().map_or(times, |it| self.length(it));
        let vertices = repeat.edges.as_ref().map(|it| self.length(&it.vertices));
        let values = times.saturating_mul(self.nodes(&repeat.body, times.max(1)));
        if let Some(slot) = repeat.element {
            self.assume(slot, width, times);
        }
        values.max(vertices.unwrap_or(0))
    }

    fn assume(&mut self, slot: Slot, width: u64, cells: u64) {
        if self.format.schema.numbers[slot].is_kept {
            let cells = cells as usize;
            self.values
                .assume_collection(slot, width as usize, cells, cells);
        }
    }

    fn length(&self, formula: &Formula) -> u64 {
        (formula.evaluate(&self.values) / ONE).clamp(0, u32::MAX.into()) as u64
    }

    fn number(&mut self, slot: Slot, turns: u64) {
        let number = &self.format.schema.numbers[slot];
        let unit = fixed::unit(number.decimals);
        let steps = |bound: &Formula| bound.evaluate(&self.values) / unit;
        let mut bounds = number.within_64_bits((steps(&number.low), steps(&number.high)));
        // The conditions on an array's elements ask about the other elements, which a sketch lacks.
        let unknown = (!number.is_kept).then_some(Unknown { slot, number });
        if let Some(unknown) = unknown {
            bounds = unknown.narrow(bounds, &self.values);
        }
        let (low, high) = number.drawn_range(bounds);
        // Asked as for many turns, the sampler would plan a whole sorted column.
        let turns = if self.format.parts[slot].is_size() {
            turns as usize
        } else {
            1
        };
        let request = Request {
            slot,
            number,
            low,
            high: high.max(low),
            left: turns,
            turns,
            sum: (number.sum.as_ref()).map(|sum| (fixed::saturate(steps(sum)), 0)),
        };
        let mut value = number.value_of(self.sampler.number(&mut self.dice, &request));
        if let Some(unknown) = unknown {
            value = (unknown.nearest(value, bounds, 0, &mut self.values).0).unwrap_or(value);
        }
        self.values.latest[slot] = value * unit;
        self.ranges[slot] = Some((value, value));
    }
}
