//! Dijkstra over the coloured cells alone. A spell is best cast in the colour underfoot, so it is a
//! hop of two cells that costs 2 more than a plain step. O(m² + n log n).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use duipai_generators::Phrase;
use duipai_generators::p3956::Board;

use crate::{Solved, Solver};

impl Solved for Board {
    const SOLVERS: &[Solver<Self>] = &[
        Solver {
            name: "fast",
            about: Phrase {
                en: "Dijkstra over the coloured cells",
                zh: "在有色格子上跑 Dijkstra",
            },
            planted_bug: false,
            solve: |board, _| Ok(arrive(board, &cheapest(board, &HOPS))),
        },
        Solver {
            name: "right-down",
            about: Phrase {
                en: "a DP that only moves right and down",
                zh: "只向右、向下走的 DP",
            },
            planted_bug: true,
            solve: |board, _| Ok(arrive(board, &right_and_down(board))),
        },
        Solver {
            name: "straight-spells",
            about: Phrase {
                en: "never turns on a conjured cell",
                zh: "在施法的格子上不会转弯",
            },
            planted_bug: true,
            solve: |board, _| Ok(arrive(board, &cheapest(board, &HOPS[..8]))),
        },
        Solver {
            name: "coloured-target",
            about: Phrase {
                en: "forgets that the target may be uncoloured",
                zh: "忘了终点可能没有颜色",
            },
            planted_bug: true,
            solve: |board, _| Ok(answer(cheapest(board, &HOPS)[board.side * board.side - 1])),
        },
    ];
}

const UNREACHED: u16 = u16::MAX;

/// Rows down, columns right, and the price of the spell.
type Hop = (isize, isize, u16);

#[rustfmt::skip]
const HOPS: [Hop; 12] = [
    (0, 1, 0), (1, 0, 0), (0, -1, 0), (-1, 0, 0),
    (0, 2, 2), (2, 0, 2), (0, -2, 2), (-2, 0, 2),
    (1, 1, 2), (1, -1, 2), (-1, 1, 2), (-1, -1, 2),
];

/// Where `hop` lands and what it costs, if it joins two coloured cells.
fn land(
    colours: &[Option<u8>],
    side: usize,
    (i, j): (usize, usize),
    (down, right, spell): Hop,
) -> Option<(usize, u16)> {
    let (x, y) = (i.wrapping_add_signed(down), j.wrapping_add_signed(right));
    let to = (x < side && y < side).then(|| x * side + y)?;
    Some((
        to,
        spell + u16::from(colours[to]? != colours[i * side + j]?),
    ))
}

fn cheapest(board: &Board, hops: &[Hop]) -> Vec<u16> {
    let (side, colours) = (board.side, board.colours());
    let mut costs = vec![UNREACHED; colours.len()];
    costs[0] = 0;
    let mut frontier = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((cost, from))) = frontier.pop() {
        if cost > costs[from] {
            continue;
        }
        let place = (from / side, from % side);
        for (to, price) in hops
            .iter()
            .filter_map(|&hop| land(&colours, side, place, hop))
        {
            if cost + price < costs[to] {
                costs[to] = cost + price;
                frontier.push(Reverse((cost + price, to)));
            }
        }
    }
    costs
}

fn right_and_down(board: &Board) -> Vec<u16> {
    let (side, colours) = (board.side, board.colours());
    let mut costs = vec![UNREACHED; colours.len()];
    costs[0] = 0;
    for from in 0..costs.len() {
        let forward = HOPS
            .into_iter()
            .filter(|&(down, right, _)| down >= 0 && right >= 0);
        for (to, price) in
            forward.filter_map(|hop| land(&colours, side, (from / side, from % side), hop))
        {
            costs[to] = costs[to].min(costs[from].saturating_add(price));
        }
    }
    costs
}

/// An uncoloured target is conjured from a neighbour. For a coloured one that is never cheaper than
/// a step.
fn arrive(board: &Board, costs: &[u16]) -> i32 {
    let target = costs.len() - 1;
    let neighbours = [1, board.side]
        .into_iter()
        .filter_map(|back| target.checked_sub(back));
    answer(
        neighbours
            .map(|from| costs[from].saturating_add(2))
            .fold(costs[target], u16::min),
    )
}

fn answer(cost: u16) -> i32 {
    if cost == UNREACHED { -1 } else { cost.into() }
}
