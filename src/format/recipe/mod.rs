//! A recipe describes an input at any size: a [`Shape`] for each slot of a format, and one size.
//!
//! For `n: 1..2e5; a[n]: 1..1e9`, the recipe `500:7:most.ascending` makes n = 500 and
//! a = 1, 2, ..., 500. The 7 seeds whatever the shapes leave to chance.

mod book;
mod edges;
mod estimate;
mod letters;
mod numbers;
mod sampler;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;

use duipai_generators::{Dice, Draws};

use self::sampler::RecipeSampler;
use self::shape::Shape;
use super::part::Kind;
use super::source::Source;
use super::walk::{Stop, Walk};
use super::{Format, fixed};
use crate::model::{Case, Message, msg};

/// When earlier values leave a later one no room, half the size is tried, so often.
const HALVINGS: usize = 2;
/// Words are given for so many slots.
const MAX_DESCRIBED: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// No size of the input is larger, unless its lower bound is.
    pub size: i64,
    seed: u32,
    /// By slot.
    shapes: Vec<Shape>,
}

impl Recipe {
    /// One that is estimated at more values than this makes nothing.
    pub const MAX_VALUES: u64 = 5_100_000;

    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let [size, seed, shapes] = text.split(':').collect::<Vec<_>>().try_into().ok()?;
        let shape = |name| Shape::ALL.iter().copied().find(|it| it.name() == name);
        Some(Self {
            size: size.parse().ok().filter(|&size| size > 0)?,
            seed: seed.parse().ok()?,
            shapes: (shapes.split_terminator('.').map(shape)).collect::<Option<_>>()?,
        })
    }

    pub fn at(&self, size: i64) -> Self {
        Self {
            size,
            ..self.clone()
        }
    }

    /// `None` if the format cannot meet it. `most_value` caps every number that is no size.
    pub fn make(&self, format: &Format, most_value: Option<i64>) -> Option<Case> {
        if !self.suits(format) || self.estimate(format, most_value).values > Self::MAX_VALUES {
            return None;
        }
        for halvings in 0..=HALVINGS {
            let recipe = self.at((self.size >> halvings).max(1));
            let mut sampler = RecipeSampler::new(format, &recipe, most_value);
            let mut draws = Draws::fresh(self.dice(0));
            let source = Source::Draws(&mut draws, Some(&mut sampler));
            let mut walk =
                Walk::new(&format.schema, source).with_max_draws(Self::MAX_VALUES as usize * 5 / 4);
            match walk.run() {
                Ok(()) => {
                    return Some(Case {
                        about: Some(self.in_words(format, &walk.ranges)),
                        ..format.case_of(walk)
                    });
                }
                Err(Stop::NoRoom(_)) => {}
                Err(_) => break,
            }
        }
        None
    }

    fn suits(&self, format: &Format) -> bool {
        let is_allowed = |kind, shape| shape::for_kind(kind).iter().any(|&(it, _)| it == shape);
        self.shapes.len() == format.parts.len()
            && (format.parts.iter().zip(&self.shapes))
                .all(|(part, &shape)| is_allowed(part.kind, shape))
    }

    fn dice(&self, stream: u64) -> Dice {
        Dice::new(self.seed.into(), stream)
    }

    /// "n = 200000, a ascending". `ranges` are the values that each slot came to have.
    fn in_words(&self, format: &Format, ranges: &[Option<(i128, i128)>]) -> Message {
        let mut items = Vec::new();
        for (slot, number) in format.schema.numbers.iter().enumerate() {
            let Some((least, most)) = ranges[slot] else {
                continue;
            };
            let (part, name) = (format.parts[slot], &number.name);
            let (shape, value) = (
                self.shapes[slot].in_words(),
                fixed::show(most, number.decimals),
            );
            items.push(match part.kind {
                Kind::Tree | Kind::Graph => msg!("recipe.edges", shape),
                Kind::Labels => msg!("recipe.labels", shape),
                Kind::Choice => msg!("recipe.kinds", shape),
                Kind::String | Kind::Grid | Kind::Parents => msg!("recipe.shaped", name, shape),
                Kind::Column | Kind::Matrix if least == most => msg!("recipe.all", name, value),
                _ if least == most => msg!("recipe.equals", name, value),
                _ if part.is_size() => msg!("recipe.up_to", name, value),
                _ => msg!("recipe.shaped", name, shape),
            });
        }
        Message::list(items.into_iter().take(MAX_DESCRIBED))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<&str> = self.shapes.iter().map(|shape| shape.name()).collect();
        write!(out, "{}:{}:{}", self.size, self.seed, names.join("."))
    }
}
