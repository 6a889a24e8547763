use std::collections::VecDeque;

use duipai_generators::p3956::Board;
use duipai_generators::{Steps, Stop};

use crate::{Oracle, Reference};

impl Reference for Board {
    const ORACLES: &[Oracle<Self>] = &[Oracle {
        name: "brute",
        steps: u64::MAX,
        solve: follow_the_rules,
    }];

    fn agrees(&self, answer: &i32, witness: &i32) -> bool {
        answer == witness
    }
}

/// Tries every legal step from every state (cell, colour underfoot), conjuring either colour, until
/// no cost improves. Standing on an uncoloured cell means that it was conjured. O(states²) at
/// worst.
fn follow_the_rules(board: &Board, steps: &mut Steps) -> Result<i32, Stop> {
    let (side, colours) = (board.side, board.colours());
    let mut costs = vec![[u16::MAX; 2]; colours.len()];
    let first = colours[0].ok_or(Stop::NoSolution)?;
    costs[0][usize::from(first)] = 0;
    let mut improved = VecDeque::from([(0_usize, 0_usize, first, 0)]);
    while let Some((i, j, underfoot, cost)) = improved.pop_front() {
        steps.spend(1)?;
        if cost > costs[i * side + j][usize::from(underfoot)] {
            continue;
        }
        let conjured = colours[i * side + j].is_none();
        for (x, y) in [
            (i + 1, j),
            (i, j + 1),
            (i.wrapping_sub(1), j),
            (i, j.wrapping_sub(1)),
        ] {
            if x >= side || y >= side {
                continue;
            }
            let (choices, spell) = match colours[x * side + y] {
                Some(colour) => (colour..colour + 1, 0),
                None if conjured => continue,
                None => (0..2, 2),
            };
            for colour in choices {
                let cost = cost + spell + u16::from(colour != underfoot);
                let best = &mut costs[x * side + y][usize::from(colour)];
                if cost < *best {
                    *best = cost;
                    improved.push_back((x, y, colour, cost));
                }
            }
        }
    }
    let [red, yellow] = costs[side * side - 1];
    Ok(if red.min(yellow) == u16::MAX {
        -1
    } else {
        red.min(yellow).into()
    })
}
