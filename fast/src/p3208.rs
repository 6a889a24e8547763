//! With the first row and column at zero the sums force an *offset* in every other cell. Every
//! solution is `offset(i,j) + (-1)^(i+j) (column[j] - row[i])` with `row[0] = 0`, so each cell
//! bounds one difference.

use std::collections::VecDeque;

use duipai_generators::p3208::Sums;
use duipai_generators::{Matrix, Phrase, Steps, Stop};

use crate::{Solved, Solver};

impl Solved for Sums {
    const SOLVERS: &[Solver<Self>] = &[
        Solver {
            name: "fast",
            about: Phrase {
                en: "difference bounds, fixed greedily",
                zh: "差分约束，按输出顺序贪心",
            },
            planted_bug: false,
            solve: |input, _| propagate(input, None),
        },
        Solver {
            name: "dfs",
            about: Phrase {
                en: "the well-known search over the first row; exponential on thin matrices",
                zh: "常见的搜索第一行做法；在扁长矩阵上是指数级的",
            },
            planted_bug: false,
            solve: search_first_row,
        },
        Solver {
            name: "not-least",
            about: Phrase {
                en: "fits the sums, but is not the least matrix",
                zh: "满足所有的和，但字典序不是最小",
            },
            planted_bug: true,
            solve: |input, _| propagate(input, Some(Bug::GreatestFirstColumn)),
        },
        Solver {
            name: "stale-bounds",
            about: Phrase {
                en: "fixes a cell without updating the other bounds",
                zh: "确定一个格子后没有更新其他范围",
            },
            planted_bug: true,
            solve: |input, _| propagate(input, Some(Bug::StaleBounds)),
        },
        Solver {
            name: "allows-p",
            about: Phrase {
                en: "lets a cell equal P",
                zh: "允许格子等于 P",
            },
            planted_bug: true,
            solve: |input, _| {
                propagate(
                    &Sums {
                        bound: input.bound + 1,
                        ..input.clone()
                    },
                    None,
                )
            },
        },
    ];
}

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    GreatestFirstColumn,
    StaleBounds,
}

fn sign(power: usize) -> i32 {
    if power.is_multiple_of(2) { 1 } else { -1 }
}

/// For each cell, the least `column[j] - row[i]` that keeps it in range; P-1 more is the greatest.
fn least_differences(input: &Sums) -> Matrix {
    let mut offsets = input.sums.clone();
    for i in 1..offsets.rows() {
        for j in 1..offsets.columns() {
            offsets[(i, j)] -= offsets[(i - 1, j)] + offsets[(i, j - 1)] + offsets[(i - 1, j - 1)];
        }
    }
    Matrix::from_fn(offsets.rows(), offsets.columns(), |i, j| {
        match sign(i + j) {
            1 => -offsets[(i, j)],
            _ => offsets[(i, j)] - (input.bound - 1),
        }
    })
}

fn assemble(
    input: &Sums,
    least: &Matrix,
    row: impl Fn(usize) -> i32,
    column: impl Fn(usize) -> i32,
) -> Matrix {
    Matrix::from_fn(least.rows(), least.columns(), |i, j| {
        let slack = column(j) - row(i) - least[(i, j)];
        if sign(i + j) == 1 {
            slack
        } else {
            input.bound - 1 - slack
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: i32,
    high: i32,
}

impl Interval {
    const ANY: Self = Self {
        low: i32::MIN / 2,
        high: i32::MAX / 2,
    };

    fn meet(self, low: i32, high: i32) -> Self {
        Self {
            low: self.low.max(low),
            high: self.high.min(high),
        }
    }

    /// The end that makes a cell least, where the cell grows with `direction` times the variable.
    fn best(self, direction: i32) -> i32 {
        if direction > 0 { self.low } else { self.high }
    }
}

/// Keeps an interval for each row and column variable, and fixes them in output order. Once the
/// intervals of a system of differences are consistent, both ends of each are feasible, so nothing
/// is ever undone. An interval narrows at most P times: O(P N M).
fn propagate(input: &Sums, bug: Option<Bug>) -> Result<Matrix, Stop> {
    let least = least_differences(input);
    let (rows, columns, slack) = (least.rows(), least.columns(), input.bound - 1);
    // Rows first, then columns.
    let mut intervals = vec![Interval::ANY; rows + columns];
    let mut changed = VecDeque::new();
    let mut queued = vec![false; rows + columns];
    for variable in [0].into_iter().chain(rows..rows + columns).chain(1..rows) {
        let value = match variable.checked_sub(rows) {
            _ if variable == 0 => 0,
            Some(j) => intervals[variable].best(sign(j)),
            None if bug == Some(Bug::GreatestFirstColumn) => {
                intervals[variable].best(sign(variable))
            }
            None => intervals[variable].best(-sign(variable)),
        };
        let fixed = Interval {
            low: value,
            high: value,
        };
        if std::mem::replace(&mut intervals[variable], fixed) != fixed
            && (variable == 0 || bug != Some(Bug::StaleBounds))
        {
            changed.push_back(variable);
        }
        while let Some(from) = changed.pop_front() {
            queued[from] = false;
            let Interval { low, high } = intervals[from];
            for to in if from < rows {
                rows..rows + columns
            } else {
                0..rows
            } {
                let gap = if from < rows {
                    least[(from, to - rows)]
                } else {
                    -least[(to, from - rows)] - slack
                };
                let narrowed = intervals[to].meet(low + gap, high + gap + slack);
                if narrowed.low > narrowed.high {
                    return Err(Stop::NoSolution);
                }
                if std::mem::replace(&mut intervals[to], narrowed) != narrowed
                    && !std::mem::replace(&mut queued[to], true)
                {
                    changed.push_back(to);
                }
            }
        }
    }
    Ok(assemble(
        input,
        &least,
        |i| intervals[i].low,
        |j| intervals[rows + j].low,
    ))
}

/// Tries the first row depth first, and backs up when some row has no value left. O(P^M N).
fn search_first_row(input: &Sums, steps: &mut Steps) -> Result<Matrix, Stop> {
    let least = least_differences(input);
    let (rows, columns, slack) = (least.rows(), least.columns(), input.bound - 1);
    // What each row allows before column j is chosen.
    let mut allowed = vec![vec![Interval::ANY; rows]; columns + 1];
    let mut first_row = vec![-1; columns];
    let mut j = 0;
    while j < columns {
        first_row[j] += 1;
        if first_row[j] > slack {
            first_row[j] = -1;
            j = j.checked_sub(1).ok_or(Stop::NoSolution)?;
            continue;
        }
        steps.spend(rows)?;
        let fits = (1..rows).all(|i| {
            let high = sign(j) * first_row[j] - least[(i, j)];
            let narrowed = allowed[j][i].meet(high - slack, high);
            allowed[j + 1][i] = narrowed;
            narrowed.low <= narrowed.high
        });
        j += usize::from(fits);
    }
    let row = |i: usize| {
        if i == 0 {
            0
        } else {
            allowed[columns][i].best(-sign(i))
        }
    };
    Ok(assemble(input, &least, row, |j| sign(j) * first_row[j]))
}
