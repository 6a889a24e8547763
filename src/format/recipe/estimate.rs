//! How large a recipe's input will be, worked out from the middle turn of each repetition.

use duipai_generators::Dice;

use super::Recipe;
use super::sampler::RecipeSampler;
use crate::format::Format;
use crate::format::fixed::{self, ONE};
use crate::format::formula::Formula;
use crate::format::sampler::{Request, Sampler};
use crate::format::schema::{Node, Slot};
use crate::format::walk::{drawn_range, narrow, value_of};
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
            values: vec![0; slots],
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
    values: Vec<i128>,
    ranges: Vec<Option<(i64, i64)>>,
}

impl Sketch<'_> {
    /// The values in one of so many `turns` of `nodes`.
    fn nodes(&mut self, nodes: &[Node], turns: u64) -> u64 {
        let mut total: u64 = 0;
        for node in nodes {
            total = total.saturating_add(match node {
                Node::Number(slot) | Node::Unstated(slot, _) => {
                    self.number(*slot, turns);
                    1
                }
                Node::Letters(letters) => {
                    let rows = letters
                        .rows
                        .as_ref()
                        .map_or(1, |rows| self.length(rows, turns));
                    let width = self.length(&letters.width, turns);
                    self.values[letters.slot] = i128::from(width) * ONE;
                    rows.saturating_mul(width)
                }
                Node::Repeat(repeat) => {
                    let times = self.length(&repeat.times, turns);
                    let vertices = repeat
                        .edges
                        .as_ref()
                        .map(|it| self.length(&it.vertices, turns));
                    let values = times.saturating_mul(self.nodes(&repeat.body, times.max(1)));
                    values.max(vertices.unwrap_or(0))
                }
                Node::Choice(_, options) => {
                    let each = options.iter().map(|option| self.nodes(option, turns));
                    each.max().unwrap_or(0)
                }
                Node::Word(_) => 1,
                Node::LineEnd => 0,
            });
        }
        total
    }

    fn length(&self, formula: &Formula, turns: u64) -> u64 {
        (formula.evaluate(&self.values, turns as usize / 2) / ONE).clamp(0, u32::MAX.into()) as u64
    }

    fn number(&mut self, slot: Slot, turns: u64) {
        let number = &self.format.schema.numbers[slot];
        let unit = fixed::unit(number.decimals);
        let steps = |bound: &Formula| bound.evaluate(&self.values, turns as usize / 2) / unit;
        let (low, high) = drawn_range(number, narrow(steps(&number.low), steps(&number.high)));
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
            sum: (number.sum.as_ref()).map(|sum| (narrow(steps(sum), i128::MAX).0, 0)),
        };
        let value = value_of(number, self.sampler.number(&mut self.dice, &request));
        self.values[slot] = i128::from(value) * unit;
        self.ranges[slot] = Some((value, value));
    }
}
