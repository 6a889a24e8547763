//! Luogu P3208: rebuild the least matrix that has the given sums of 2×2 blocks.
//!
//! The sums are taken from a planted matrix, so a solution always exists.

use std::fmt;
use std::time::Duration;

use crate::{Dice, Draws, Generated, InputError, Matrix, Phrase, Problem, Reader};

const MAX_SIDE: i64 = 200;
const MAX_BOUND: i64 = 10;

/// An input of P3208.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sums {
    /// P: every cell of the answer is below it.
    pub bound: i32,
    /// At `(i, j)`, the sum of the block whose lower right cell is `(i, j)`; 0 in the first row and
    /// column.
    pub sums: Matrix,
}

impl Sums {
    /// The input that `matrix` is a solution of.
    pub fn of(matrix: &Matrix, bound: i32) -> Self {
        let sums = Matrix::from_fn(matrix.rows(), matrix.columns(), |i, j| match i.min(j) {
            0 => 0,
            _ => matrix[(i, j)] + matrix[(i - 1, j)] + matrix[(i, j - 1)] + matrix[(i - 1, j - 1)],
        });
        Self { bound, sums }
    }
}

impl Problem for Sums {
    const NAME: &str = "p3208";
    const TITLE: Phrase = Phrase {
        en: "the least matrix with given 2×2 sums",
        zh: "[HNOI2010] 矩阵",
    };
    const TIME_LIMIT: Duration = Duration::from_secs(1);
    const MEMORY_LIMIT_MIB: u64 = 256;
    type Answer = Matrix;

    fn generate(draws: &mut Draws) -> Generated<Self> {
        let plan = draws.dice().map(Plan::roll).unwrap_or_default();
        let rows = draws.draw(1..=MAX_SIDE, |_| plan.rows) as usize;
        let columns = draws.draw(1..=MAX_SIDE, |_| plan.columns) as usize;
        let bound = draws.draw(2..=MAX_BOUND, |_| plan.bound);
        let planted = Matrix::from_fn(rows, columns, |i, j| {
            draws.draw(0..=bound - 1, |dice| plan.cell(dice, i, j)) as i32
        });
        Generated {
            input: Self::of(&planted, bound as i32),
            shape: plan.shape,
            witness: Some(planted),
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, InputError> {
        let rows = reader.int("N", 1..=MAX_SIDE)? as usize;
        let columns = reader.int("M", 1..=MAX_SIDE)? as usize;
        let bound = reader.int("P", 2..=MAX_BOUND)?;
        let mut sums = Matrix::filled(rows, columns, 0);
        for i in 0..rows {
            for j in 0..columns {
                let most = if i.min(j) == 0 { 0 } else { 4 * (bound - 1) };
                sums[(i, j)] = reader.int("sum", 0..=most)? as i32;
            }
        }
        Ok(Self {
            bound: bound as i32,
            sums,
        })
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{} {} {}\n{}",
            self.sums.rows(),
            self.sums.columns(),
            self.bound,
            self.sums
        )
    }
}

const SHAPES: [(&str, i64); 9] = [
    ("tiny", 330),
    ("small", 390),
    ("one-line", 30),
    ("thin", 170),
    ("long-thin", 30),
    ("medium", 45),
    ("large", 2),
    ("boundary-size", 2),
    ("maximal", 1),
];

#[derive(Debug, Clone, Copy, Default)]
enum Fill {
    #[default]
    Uniform,
    /// Only 0 and P-1, which pins most cells.
    Extremes,
    /// Neither 0 nor P-1, which leaves the most freedom.
    Middling,
    /// Free at first and pinned by the last columns, so that an early choice is refuted late.
    LateTrap,
    /// One value, with a few others.
    Mostly(i64),
    Checkered,
}

#[derive(Debug, Default)]
struct Plan {
    shape: &'static str,
    rows: i64,
    columns: i64,
    bound: i64,
    fill: Fill,
}

impl Plan {
    fn roll(dice: &mut Dice) -> Self {
        let shape = dice.shape(&SHAPES);
        let mut side = |low: i64, high: i64| {
            let high = dice.grown(high);
            dice.roll(low.min(high)..=high)
        };
        let (short, long) = match shape {
            "tiny" => (side(2, 3), side(2, 5)),
            "small" => (side(3, 8), side(3, 8)),
            "one-line" => (1, side(1, MAX_SIDE)),
            "thin" => (side(2, 4), side(6, 24)),
            "long-thin" => (dice.roll(2..=5), dice.edgy(25..=MAX_SIDE)),
            "medium" => (side(9, 25), side(9, 25)),
            "large" => (dice.roll(26..=MAX_SIDE), dice.roll(26..=MAX_SIDE)),
            "boundary-size" => (dice.edgy(6..=40), dice.roll(MAX_SIDE - 1..=MAX_SIDE)),
            _ => (MAX_SIDE, MAX_SIDE),
        };
        let (rows, columns) = if dice.percent(60) {
            (short, long)
        } else {
            (long, short)
        };
        let bound = if dice.percent(20) {
            MAX_BOUND
        } else {
            dice.edgy(2..=MAX_BOUND)
        };
        let fill = match dice.roll(0..=19) {
            0..=2 => Fill::Extremes,
            3..=4 => Fill::Middling,
            5..=6 => Fill::LateTrap,
            7..=8 => Fill::Mostly(dice.edgy(0..=bound - 1)),
            9 => Fill::Checkered,
            _ => Fill::Uniform,
        };
        Self {
            shape,
            rows,
            columns,
            bound,
            fill,
        }
    }

    fn cell(&self, dice: &mut Dice, i: usize, j: usize) -> i64 {
        let top = self.bound - 1;
        match self.fill {
            Fill::Extremes => dice.pick(&[0, top]),
            Fill::LateTrap if j as i64 + 2 >= self.columns => dice.pick(&[0, top, top]),
            Fill::Middling | Fill::LateTrap if top > 1 => dice.roll(1..=top - 1),
            Fill::Mostly(value) if dice.percent(85) => value,
            Fill::Checkered if dice.percent(90) => top * ((i + j) % 2) as i64,
            _ => dice.roll(0..=top),
        }
    }
}
