//! Which recipes to try: a setter's usual tests first, then random ones, and neighbours of those.

use duipai_generators::Dice;

use super::Recipe;
use super::shape::{self, Shape};
use crate::format::Format;
use crate::format::part::{Kind, Part};
use crate::model::CaseId;

/// Shapes that go together in one test. Each slot takes the first that suits its kind, or else is
/// random.
#[rustfmt::skip]
const THEMES: [&[Shape]; 9] = {
    use Shape::*;
    [
        &[Shuffled],
        &[Greatest, Chain, InOrder, FirstLetter],
        &[Deep, InOrder, Sparse, Snake],
        &[Ascending, Middle, Star, InOrder, Periodic, Blocks],
        &[Descending, Greatest, Chain, Reversed, ThueMorse, Snake, Blocks],
        &[Least, Binary, Reversed, LastLetter, InTurn],
        &[FewDistinct, Small, Broom, Shuffled, LastDiffers, Sparse],
        &[NearGreatest, Lattice, Caterpillar, Shuffled, Fibonacci, MostlyFirst],
        &[Multiples, Primes, Hub, Binary, InOrder, TwoLetters, BlocksReversed],
    ]
};
const RANDOM_THEME: usize = 0;
/// In this one each range `l <= r` is whole, too.
const GREATEST_THEME: usize = 1;
/// Random values on a deep structure.
const DEEP_THEME: usize = 2;
/// So many sizes each get tests in which they stand out.
const MAX_SINGLED_OUT: usize = 4;

/// Another shape for one slot.
#[derive(Clone, Copy)]
pub struct Change {
    slot: usize,
    shape: Shape,
}

impl Recipe {
    /// The recipe for a case. The first few are the same for every seed, but for their dice.
    pub fn nth(format: &Format, size: i64, id: CaseId) -> Self {
        let mut dice = id.dice();
        let mut recipe = Self::random(format, size, &mut dice);
        if let Some(shapes) = usual(format).into_iter().nth(id.index as usize) {
            recipe.shapes = shapes;
        }
        recipe
    }

    /// The one for the least input.
    pub fn plainest(format: &Format) -> Self {
        let shapes = format.parts.iter().map(|it| shape::for_kind(it.kind)[0].0);
        Self {
            size: 1,
            seed: 0,
            shapes: shapes.collect(),
        }
    }

    pub fn random(format: &Format, size: i64, dice: &mut Dice) -> Self {
        Self {
            size,
            seed: dice.roll(0..=999) as u32,
            shapes: (format.parts.iter())
                .map(|part| weighted(part.kind, dice))
                .collect(),
        }
    }

    /// With a slot or two in other shapes.
    pub fn mutated(&self, format: &Format, dice: &mut Dice) -> Self {
        let mut recipe = self.clone();
        for _ in 0..dice.roll(1..=2).min(self.shapes.len() as i64) {
            let slot = dice.index(self.shapes.len());
            recipe.shapes[slot] = dice.pick(shape::for_kind(format.parts[slot].kind)).0;
        }
        if dice.percent(20) {
            recipe.seed = dice.roll(0..=999) as u32;
        }
        recipe
    }

    /// For each slot, the plainer shapes that it could have, the plainest first.
    pub fn plainer(&self, format: &Format) -> Vec<Vec<Change>> {
        let changes = |(slot, part): (usize, &Part)| {
            let shapes = shape::for_kind(part.kind).iter().map(|&(shape, _)| shape);
            let plainer = shapes.take_while(|&shape| shape != self.shapes[slot]);
            // Only the shapes of a size come in any order.
            let most = if part.is_size() { usize::MAX } else { 1 };
            plainer
                .take(most)
                .map(|shape| Change { slot, shape })
                .collect()
        };
        format.parts.iter().enumerate().map(changes).collect()
    }

    /// As [`Recipe::plainer`], for the sizes alone.
    pub fn lower_counts(&self, format: &Format) -> Vec<Vec<Change>> {
        let slots = self.plainer(format).into_iter().zip(&format.parts);
        let sizes = slots.filter(|(_, part)| part.is_size());
        sizes.map(|(changes, _)| changes).collect()
    }

    pub fn changed(&self, change: Change) -> Self {
        let mut recipe = self.clone();
        recipe.shapes[change.slot] = change.shape;
        recipe
    }
}

fn weighted(kind: Kind, dice: &mut Dice) -> Shape {
    let shapes = shape::for_kind(kind);
    let mut ticket = dice.roll(1..=shapes.iter().map(|&(_, weight)| weight).sum());
    for &(shape, weight) in shapes {
        ticket -= weight;
        if ticket <= 0 {
            return shape;
        }
    }
    shapes[0].0
}

/// Every theme in one huge test, then many tests, then each size standing out from the others.
fn usual(format: &Format) -> Vec<Vec<Shape>> {
    let mut recipes: Vec<_> = (0..THEMES.len()).map(|at| themed(format, at)).collect();
    let slots = |wanted: fn(Kind) -> bool| {
        let slots = 0..format.parts.len();
        slots.filter(move |&slot| wanted(format.parts[slot].kind))
    };
    for tests in slots(|kind| kind == Kind::Tests) {
        for (at, shape) in [(1, Shape::Most), (3, Shape::Few)] {
            let mut shapes = themed(format, RANDOM_THEME);
            shapes[tests] = shape;
            recipes.insert(at, shapes);
        }
    }

    let sizes: Vec<usize> = slots(|kind| kind == Kind::Size)
        .take(MAX_SINGLED_OUT)
        .collect();
    if sizes.len() < 2 {
        return recipes;
    }
    // A square root of the vertices would leave no room for the most edges.
    let small = match slots(|kind| kind == Kind::Graph).next() {
        Some(_) => Shape::Dense,
        None => Shape::Root,
    };
    for (theme, others) in [
        (GREATEST_THEME, small),
        (DEEP_THEME, small),
        (RANDOM_THEME, Shape::Least),
        (GREATEST_THEME, Shape::Half),
    ] {
        for &large in &sizes {
            let mut shapes = themed(format, theme);
            for &slot in sizes.iter().filter(|&&slot| slot != large) {
                shapes[slot] = others;
            }
            recipes.push(shapes);
        }
    }
    recipes
}

fn themed(format: &Format, theme: usize) -> Vec<Shape> {
    let slots = format.parts.iter().zip(&format.schema.numbers);
    let shapes = slots.map(|(part, number)| match part.kind {
        Kind::Size | Kind::SharedSize => Shape::Most,
        Kind::Tests => Shape::Least,
        Kind::Floor => Shape::Half,
        _ if theme == GREATEST_THEME && number.followers > 0 => Shape::Least,
        kind => {
            let suits = |shape: &Shape| shape::for_kind(kind).iter().any(|(it, _)| it == shape);
            let first = THEMES[theme].iter().copied().find(suits);
            first.unwrap_or(Shape::Random)
        }
    });
    shapes.collect()
}
