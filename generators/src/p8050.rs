//! Luogu P8050: recover the hidden cell of an L-shaped board on which each move changed two
//! adjacent cells alike.
//!
//! Boards are made by playing such moves, so the value that was hidden is the answer.

use std::fmt;
use std::time::Duration;

use crate::matrix::write_lines;
use crate::{Dice, Draws, Generated, InputError, Phrase, Problem, Reader};

/// The marker that stands in the hidden cell.
pub const HIDDEN: i32 = 999_999;
/// No cell is further from zero than this.
pub const MAX_VALUE: i32 = 1000;
const MAX_SIDE: i64 = 100;
const MAX_MOVES: i64 = 40_000;

/// An input of P8050.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    /// n1: how many of the rows belong to the narrower rectangle on top.
    pub upper_rows: usize,
    /// k: the value of every cell before the first move.
    pub start: i32,
    /// All rows from the top. Exactly one cell is [`HIDDEN`].
    pub rows: Vec<Vec<i32>>,
}

impl Problem for Board {
    const NAME: &str = "p8050";
    const TITLE: Phrase = Phrase {
        en: "the hidden cell of an L-shaped board",
        zh: "[ZYOI Round1] Chessboard game",
    };
    const TIME_LIMIT: Duration = Duration::from_secs(1);
    const MEMORY_LIMIT_MIB: u64 = 256;
    type Answer = i32;

    fn generate(draws: &mut Draws) -> Generated<Self> {
        let plan = draws.dice().map(Plan::roll).unwrap_or_default();
        let upper_rows = draws.draw(0..=MAX_SIDE, |_| plan.upper.0) as usize;
        let lower_rows = draws.draw(1..=MAX_SIDE, |_| plan.lower.0) as usize;
        let lower_width = draws.draw(1 + i64::from(upper_rows > 0)..=MAX_SIDE, |_| plan.lower.1);
        let upper_width = draws.draw(1..=(lower_width - 1).max(1), |_| plan.upper.1);
        let start = draws.draw(0..=100, |_| plan.start) as i32;
        let mut rows = vec![vec![start; upper_width as usize]; upper_rows];
        rows.resize(upper_rows + lower_rows, vec![start; lower_width as usize]);

        for _ in 0..draws.draw(0..=MAX_MOVES, |_| plan.moves) {
            play_run_of_moves(&mut rows, draws, plan.pace);
        }
        let last_row = rows.len() as i64 - 1;
        let row = &mut rows[draws.draw(0..=last_row, |dice| dice.edgy(0..=last_row)) as usize];
        let last_column = row.len() as i64 - 1;
        let cell =
            &mut row[draws.draw(0..=last_column, |dice| dice.edgy(0..=last_column)) as usize];
        let witness = Some(std::mem::replace(cell, HIDDEN));
        Generated {
            input: Self {
                upper_rows,
                start,
                rows,
            },
            shape: plan.shape,
            witness,
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, InputError> {
        let upper_rows = reader.int("n1", 0..=MAX_SIDE)? as usize;
        let upper_width = reader.int(
            "m1",
            if upper_rows == 0 {
                0..=0
            } else {
                1..=MAX_SIDE - 1
            },
        )?;
        let lower_rows = reader.int("n2", 1..=MAX_SIDE)? as usize;
        let lower_width = reader.int("m2", upper_width + 1..=MAX_SIDE)?;
        let start = reader.int("k", 0..=100)? as i32;
        let one_hidden = Phrase {
            en: "exactly one cell must be 999999",
            zh: "必须恰有一个格子是 999999",
        };
        let in_range = Phrase {
            en: "a cell must be 999999 or in -1000..1000",
            zh: "格子必须是 999999 或在 -1000..1000 内",
        };
        let mut hidden = 0;
        let mut rows = Vec::with_capacity(upper_rows + lower_rows);
        for row in 0..upper_rows + lower_rows {
            let width = if row < upper_rows {
                upper_width
            } else {
                lower_width
            };
            let mut cells = Vec::with_capacity(width as usize);
            for _ in 0..width {
                let cell = reader.int("cell", i64::MIN..=i64::MAX)?;
                hidden += usize::from(cell == HIDDEN.into());
                reader.require(
                    cell == HIDDEN.into() || cell.abs() <= MAX_VALUE.into(),
                    in_range,
                )?;
                reader.require(hidden <= 1, one_hidden)?;
                cells.push(cell as i32);
            }
            rows.push(cells);
        }
        reader.require(hidden == 1, one_hidden)?;
        Ok(Self {
            upper_rows,
            start,
            rows,
        })
    }
}

/// Plays one move several times over, stopping where a cell would leave its range.
fn play_run_of_moves(rows: &mut [Vec<i32>], draws: &mut Draws, pace: Pace) {
    let last_row = rows.len() as i64 - 1;
    let i = draws.draw(0..=last_row, |dice| dice.roll(0..=last_row)) as usize;
    let last_column = rows[i].len() as i64 - 1;
    let j = draws.draw(0..=last_column, |dice| dice.roll(0..=last_column)) as usize;
    let down = draws.draw(0..=1, |dice| dice.roll(0..=1)) == 1;
    let span = 2 * i64::from(MAX_VALUE);
    let times = draws.draw(-span..=span, |dice| pace.times(dice, span)) as i32;
    let (right, below) = ((i, j + 1), (i + 1, j));
    let on_board = |&(i, j): &(usize, usize)| rows.get(i).is_some_and(|row| j < row.len());
    let Some((x, y)) = (if down { [below, right] } else { [right, below] })
        .into_iter()
        .find(on_board)
    else {
        return;
    };
    let (first, second) = (rows[i][j], rows[x][y]);
    let change = times.clamp(
        -MAX_VALUE - first.min(second),
        MAX_VALUE - first.max(second),
    );
    rows[i][j] += change;
    rows[x][y] += change;
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (upper, lower) = self.rows.split_at(self.upper_rows);
        let width = |part: &[Vec<i32>]| part.first().map_or(0, Vec::len);
        writeln!(
            out,
            "{} {} {} {} {}",
            upper.len(),
            width(upper),
            lower.len(),
            width(lower),
            self.start
        )?;
        write_lines(out, self.rows.iter())?;
        writeln!(out)
    }
}

const SHAPES: [(&str, i64); 10] = [
    ("tiny", 250),
    ("small", 320),
    ("rectangle", 200),
    ("at-the-limits", 150),
    ("tall", 20),
    ("wide", 20),
    ("medium", 34),
    ("large", 3),
    ("maximal-rectangle", 1),
    ("maximal", 2),
];

/// How long the runs of one move are.
#[derive(Debug, Clone, Copy, Default)]
enum Pace {
    #[default]
    Single,
    Any,
    ToEitherLimit,
    ToOneLimit(i64),
}

impl Pace {
    fn times(self, dice: &mut Dice, span: i64) -> i64 {
        match self {
            Self::Single => dice.pick(&[-1, 1]),
            Self::Any => dice.roll(-span / 4..=span / 4),
            Self::ToEitherLimit => dice.pick(&[-span, span]),
            Self::ToOneLimit(sign) => sign * span,
        }
    }
}

#[derive(Debug, Default)]
struct Plan {
    shape: &'static str,
    upper: (i64, i64),
    lower: (i64, i64),
    start: i64,
    moves: i64,
    pace: Pace,
}

impl Plan {
    fn roll(dice: &mut Dice) -> Self {
        let shape = dice.shape(&SHAPES);
        let (most_rows, most_columns) = match shape {
            "tiny" => (2, 3),
            "small" | "at-the-limits" => (dice.grown(5), dice.grown(7)),
            "rectangle" => (dice.grown(8), dice.grown(8)),
            "tall" => (MAX_SIDE, 3),
            "wide" => (2, MAX_SIDE),
            "medium" => (dice.grown(20), dice.grown(25)),
            _ => (MAX_SIDE, MAX_SIDE),
        };
        let maximal = shape.starts_with("maximal");
        let mut side = |most: i64| if maximal { most } else { dice.edgy(1..=most) };
        let lower = (side(most_rows), side(most_columns));
        let mut upper = (side(most_rows), side(lower.1 - 1));
        if shape.ends_with("rectangle") || (!maximal && dice.percent(15)) {
            upper = (0, 0);
        }
        let pace = match dice.roll(if shape == "at-the-limits" {
            6..=8
        } else {
            0..=7
        }) {
            0..=2 => Pace::Single,
            3..=5 => Pace::Any,
            7 => Pace::ToOneLimit(dice.pick(&[-1, 1])),
            _ => Pace::ToEitherLimit,
        };
        let cells = upper.0 * upper.1 + lower.0 * lower.1;
        let moves = dice.edgy(0..=if cells < 100 { 2 * cells + 2 } else { cells });
        Self {
            shape,
            upper,
            lower,
            start: dice.edgy(0..=100),
            moves,
            pace,
        }
    }
}
