//! Luogu P3956: the cheapest walk across a partly coloured board, with a spell that colours one
//! cell at a time.
//!
//! Most uniform boards have no route at all, so most shapes here lay routes on purpose.

use std::fmt;
use std::time::Duration;

use crate::matrix::write_lines;
use crate::{Dice, Draws, Generated, InputError, Phrase, Problem, Reader};

const MAX_SIDE: i64 = 100;
const MAX_CELLS: i64 = 1000;

/// A coloured cell. Rows and columns count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// x - 1.
    pub row: usize,
    /// y - 1.
    pub column: usize,
    /// 0 for red, 1 for yellow.
    pub colour: u8,
}

/// An input of P3956.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    /// m: the board's height and width.
    pub side: usize,
    /// The coloured cells in input order. They are distinct, and the top left one is among them.
    pub cells: Vec<Cell>,
}

impl Board {
    /// The colour of every cell, row by row.
    pub fn colours(&self) -> Vec<Option<u8>> {
        let mut colours = vec![None; self.side * self.side];
        for cell in &self.cells {
            colours[cell.row * self.side + cell.column] = Some(cell.colour);
        }
        colours
    }
}

impl Problem for Board {
    const NAME: &str = "p3956";
    const TITLE: Phrase = Phrase {
        en: "the cheapest walk across a coloured board",
        zh: "[NOIP2017 普及组] 棋盘",
    };
    const TIME_LIMIT: Duration = Duration::from_secs(1);
    const MEMORY_LIMIT_MIB: u64 = 256;
    type Answer = i32;

    fn generate(draws: &mut Draws) -> Generated<Self> {
        let plan = draws.dice().map(Plan::roll).unwrap_or_default();
        let side = draws.draw(1..=MAX_SIDE, |_| plan.side);
        let start = Cell {
            row: 0,
            column: 0,
            colour: draws.draw(0..=1, |dice| plan.colour(dice, (0, 0))) as u8,
        };
        let mut taken = vec![false; (side * side) as usize];
        taken[0] = true;
        let mut cells = Vec::new();
        for at in 0..draws.draw(0..=MAX_CELLS - 1, |_| plan.places.len() as i64) as usize {
            let row = draws.draw(0..=side - 1, |_| plan.places[at].0) as usize;
            let column = draws.draw(0..=side - 1, |_| plan.places[at].1) as usize;
            let colour = draws.draw(0..=1, |dice| plan.colour(dice, plan.places[at])) as u8;
            if !std::mem::replace(&mut taken[row * side as usize + column], true) {
                cells.push(Cell {
                    row,
                    column,
                    colour,
                });
            }
        }
        let last = cells.len() as i64;
        let place = draws.draw(0..=last, |dice| {
            if plan.shuffled {
                dice.edgy(0..=last)
            } else {
                0
            }
        });
        cells.insert(place as usize, start);
        Generated {
            input: Self {
                side: side as usize,
                cells,
            },
            shape: plan.shape,
            witness: None,
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, InputError> {
        let side = reader.int("m", 1..=MAX_SIDE)?;
        let count = reader.int("n", 1..=MAX_CELLS)?;
        let mut taken = vec![false; (side * side) as usize];
        let mut cells = Vec::with_capacity(count as usize);
        for _ in 0..count {
            let row = reader.int("x", 1..=side)? as usize - 1;
            let column = reader.int("y", 1..=side)? as usize - 1;
            let repeated = std::mem::replace(&mut taken[row * side as usize + column], true);
            reader.require(
                !repeated,
                Phrase {
                    en: "this cell is listed twice",
                    zh: "这个格子重复出现",
                },
            )?;
            cells.push(Cell {
                row,
                column,
                colour: reader.int("c", 0..=1)? as u8,
            });
        }
        reader.require(
            taken[0],
            Phrase {
                en: "the cell (1,1) must be coloured",
                zh: "格子 (1,1) 必须有颜色",
            },
        )?;
        Ok(Self {
            side: side as usize,
            cells,
        })
    }

    fn drawing(&self) -> Option<Vec<String>> {
        let letter =
            |colour: &Option<u8>| colour.map_or('.', |colour| if colour == 0 { 'R' } else { 'Y' });
        Some(
            self.colours()
                .chunks(self.side)
                .map(|row| row.iter().map(letter).collect())
                .collect(),
        )
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} {}", self.side, self.cells.len())?;
        write_lines(
            out,
            self.cells.iter().map(|cell| {
                [
                    cell.row as i32 + 1,
                    cell.column as i32 + 1,
                    cell.colour.into(),
                ]
            }),
        )?;
        writeln!(out)
    }
}

const SHAPES: [(&str, i64); 11] = [
    ("tiny", 170),
    ("sparse", 90),
    ("competing-routes", 290),
    ("wide-competing-routes", 30),
    ("long-detour", 200),
    ("uncoloured-target", 90),
    ("unreachable-target", 70),
    ("staircase", 25),
    ("checkerboard", 15),
    ("fully-coloured", 15),
    ("maximal", 5),
];

type Place = (i64, i64);

/// The steps between two coloured cells: four plain ones, and eight over a conjured cell.
const HOPS: [Place; 12] = [
    (0, 1),
    (1, 0),
    (0, -1),
    (-1, 0),
    (0, 2),
    (2, 0),
    (0, -2),
    (-2, 0),
    (1, 1),
    (1, -1),
    (-1, 1),
    (-1, -1),
];

#[derive(Debug, Default)]
struct Plan {
    shape: &'static str,
    side: i64,
    /// The coloured cells other than the start.
    places: Vec<Place>,
    /// How many cells in a hundred are yellow; `None` for a checkerboard.
    yellow: Option<i64>,
    shuffled: bool,
}

impl Plan {
    fn roll(dice: &mut Dice) -> Self {
        let shape = dice.shape(&SHAPES);
        let mut between = |low: i64, high: i64| {
            let high = dice.grown(high);
            dice.edgy(low.min(high)..=high)
        };
        let side = match shape {
            "tiny" => between(1, 4),
            "wide-competing-routes" => between(20, 45),
            "long-detour" => between(5, 16),
            "staircase" => between(2, MAX_SIDE),
            "checkerboard" | "fully-coloured" => between(3, 31),
            "maximal" => MAX_SIDE,
            _ => between(4, 11),
        };
        let mut places = match shape {
            "tiny" => scatter(dice, side, 20..=90),
            "sparse" => scatter(dice, side, 3..=25),
            "long-detour" => detour(dice, side),
            "staircase" => staircase(dice, side),
            "checkerboard" | "fully-coloured" => scatter(dice, side, 100..=100),
            "maximal" if dice.percent(50) => {
                [detour(dice, side), scatter(dice, side, 12..=12)].concat()
            }
            "maximal" => [staircase(dice, side), scatter(dice, side, 12..=12)].concat(),
            _ => scatter(dice, side, 38..=62),
        };
        let cleared = match shape {
            "uncoloured-target" => 1,
            "unreachable-target" => dice.roll(2..=3),
            _ => 0,
        };
        let mut taken = vec![false; (side * side) as usize];
        taken[0] = true;
        places.retain(|&(x, y)| {
            2 * (side - 1) - x - y >= cleared
                && !std::mem::replace(&mut taken[(x * side + y) as usize], true)
        });
        while places.len() >= MAX_CELLS as usize {
            // A route comes first in the list and has to survive; a scattered board is thinned
            // evenly.
            places.swap_remove(if shape == "maximal" {
                places.len() - 1
            } else {
                dice.index(places.len())
            });
        }
        let shuffled = dice.percent(60);
        if shuffled {
            dice.shuffle(&mut places);
        }
        let yellow =
            (shape != "checkerboard").then(|| dice.pick(&[50, 50, 50, 50, 15, 85, 0, 100]));
        Self {
            shape,
            side,
            places,
            yellow,
            shuffled,
        }
    }

    fn colour(&self, dice: &mut Dice, (x, y): Place) -> i64 {
        self.yellow
            .map_or((x + y) % 2, |percent| dice.percent(percent).into())
    }
}

fn scatter(dice: &mut Dice, side: i64, density: std::ops::RangeInclusive<i64>) -> Vec<Place> {
    let density = dice.roll(density);
    (0..side)
        .flat_map(|x| (0..side).map(move |y| (x, y)))
        .filter(|_| dice.percent(density))
        .collect()
}

/// A route that only goes right and down, with a few kinds of hop.
fn staircase(dice: &mut Dice, side: i64) -> Vec<Place> {
    let hops = dice.pick::<&[Place]>(&[
        &[(1, 1)],
        &[(0, 1), (1, 0)],
        &[(0, 2), (2, 0), (1, 1), (0, 1), (1, 0)],
    ]);
    let mut route = vec![(0, 0)];
    while let Some(&(x, y)) = route.last().filter(|&&place| place != (side - 1, side - 1)) {
        let (down, right) = dice.pick(hops);
        route.push(((x + down).min(side - 1), (y + right).min(side - 1)));
    }
    route
}

/// A winding route with no short cut, so that every hop on it is needed, also those that lead back.
fn detour(dice: &mut Dice, side: i64) -> Vec<Place> {
    let inside = |&(x, y): &Place| (0..side).contains(&x) && (0..side).contains(&y);
    let around = |(x, y): Place| {
        HOPS.into_iter()
            .map(move |(down, right)| (x + down, y + right))
            .filter(inside)
    };
    let at = |(x, y): Place| (x * side + y) as usize;
    // How many cells of the route are one hop from each cell.
    let mut reached = vec![0; (side * side) as usize];
    let mut tried = vec![false; reached.len()];
    let mut route = vec![(0, 0)];
    let mut longest = Vec::new();
    tried[0] = true;
    around((0, 0)).for_each(|place| reached[at(place)] += 1);
    while let Some(&here) = route.last() {
        if here.0 + here.1 >= 2 * side - 3 {
            return route;
        }
        let open: Vec<Place> = around(here)
            .filter(|&place| !tried[at(place)] && reached[at(place)] == 1)
            .collect();
        if open.is_empty() {
            if route.len() > longest.len() {
                longest.clone_from(&route);
            }
            route.pop();
            around(here).for_each(|place| reached[at(place)] -= 1);
        } else {
            let next = dice.pick(&open);
            tried[at(next)] = true;
            around(next).for_each(|place| reached[at(place)] += 1);
            route.push(next);
        }
    }
    longest
}
