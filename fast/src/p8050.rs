//! Colour the board like a chessboard. A move changes one cell of each colour alike, so the
//! differences from k, added on one colour and subtracted on the other, always total zero.
//! O(cells).

use duipai_generators::p8050::{Board, HIDDEN, MAX_VALUE};
use duipai_generators::{Phrase, Stop};

use crate::{Solved, Solver};

impl Solved for Board {
    const SOLVERS: &[Solver<Self>] = &[
        Solver {
            name: "fast",
            about: Phrase {
                en: "solves the chessboard invariant",
                zh: "黑白染色，由不变量直接求解",
            },
            planted_bug: false,
            solve: |board, _| {
                Some(balance(board, board.start, |row| row))
                    .filter(|value| value.abs() <= MAX_VALUE)
                    .ok_or(Stop::NoSolution)
            },
        },
        Solver {
            name: "enumerate",
            about: Phrase {
                en: "the well-known trial of every value against the invariant",
                zh: "常见做法：枚举每个值并检验不变量",
            },
            planted_bug: false,
            solve: |board, _| enumerate(board, -MAX_VALUE..=MAX_VALUE).ok_or(Stop::NoSolution),
        },
        Solver {
            name: "ignores-k",
            about: Phrase {
                en: "assumes that the board starts at 0",
                zh: "以为棋盘初始全为 0",
            },
            planted_bug: true,
            solve: |board, _| Ok(balance(board, 0, |row| row)),
        },
        Solver {
            name: "restarts-colours",
            about: Phrase {
                en: "colours the lower rectangle from its own first row",
                zh: "下方矩形从自己的第一行重新染色",
            },
            planted_bug: true,
            solve: |board, _| {
                Ok(balance(board, board.start, |row| {
                    row.checked_sub(board.upper_rows).unwrap_or(row)
                }))
            },
        },
        Solver {
            name: "misses-1000",
            about: Phrase {
                en: "stops trying at 999, and panics",
                zh: "只枚举到 999，然后崩溃",
            },
            planted_bug: true,
            solve: |board, _| Ok(enumerate(board, -MAX_VALUE..MAX_VALUE).expect("some value fits")),
        },
    ];
}

/// The signed total of the visible cells, and the sign of the hidden one.
fn signed_total(board: &Board, start: i32, row_number: impl Fn(usize) -> usize) -> (i32, i32) {
    let (mut total, mut hidden_sign) = (0, 0);
    for (i, row) in board.rows.iter().enumerate() {
        for (j, &cell) in row.iter().enumerate() {
            let sign = if (row_number(i) + j).is_multiple_of(2) {
                1
            } else {
                -1
            };
            match cell {
                HIDDEN => hidden_sign = sign,
                _ => total += sign * (cell - start),
            }
        }
    }
    (total, hidden_sign)
}

fn balance(board: &Board, start: i32, row_number: impl Fn(usize) -> usize) -> i32 {
    let (total, hidden_sign) = signed_total(board, start, row_number);
    start - hidden_sign * total
}

fn enumerate(board: &Board, mut values: impl Iterator<Item = i32>) -> Option<i32> {
    let (total, hidden_sign) = signed_total(board, board.start, |row| row);
    values.find(|value| total + hidden_sign * (value - board.start) == 0)
}
