use duipai_generators::p8050::{Board, HIDDEN, MAX_VALUE};
use duipai_generators::{Steps, Stop};

use crate::{Oracle, Reference};

impl Reference for Board {
    const ORACLES: &[Oracle<Self>] = &[Oracle {
        name: "brute",
        steps: u64::MAX,
        solve: undo_moves,
    }];

    fn agrees(&self, answer: &i32, witness: &i32) -> bool {
        answer == witness
    }
}

/// Plays real moves until every visible cell is back at k, the furthest from the hidden cell first.
/// The hidden cell must then be at k too, so its value was k less what those moves added to it.
/// O(cells).
fn undo_moves(board: &Board, steps: &mut Steps) -> Result<i32, Stop> {
    let mut rows = board.rows.clone();
    let find =
        |(i, row): (usize, &Vec<i32>)| Some((i, row.iter().position(|&cell| cell == HIDDEN)?));
    let hidden = rows
        .iter()
        .enumerate()
        .find_map(find)
        .ok_or(Stop::NoSolution)?;
    rows[hidden.0][hidden.1] = 0;

    let width = rows.last().map_or(0, Vec::len);
    let mut reached = vec![false; rows.len() * width];
    reached[hidden.0 * width + hidden.1] = true;
    // Each cell with the neighbour from which it was reached.
    let mut tree = vec![(hidden, hidden)];
    let mut next = 0;
    while let Some(&((i, j), _)) = tree.get(next) {
        next += 1;
        steps.spend(1)?;
        for (x, y) in [
            (i + 1, j),
            (i, j + 1),
            (i.wrapping_sub(1), j),
            (i, j.wrapping_sub(1)),
        ] {
            if rows.get(x).is_some_and(|row| y < row.len())
                && !std::mem::replace(&mut reached[x * width + y], true)
            {
                tree.push(((x, y), (i, j)));
            }
        }
    }
    for &((i, j), (x, y)) in tree[1..].iter().rev() {
        let change = board.start - rows[i][j];
        rows[i][j] += change;
        rows[x][y] += change;
    }
    Some(board.start - rows[hidden.0][hidden.1])
        .filter(|value| value.abs() <= MAX_VALUE)
        .ok_or(Stop::NoSolution)
}
