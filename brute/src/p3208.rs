use duipai_generators::p3208::Sums;
use duipai_generators::{Matrix, Steps, Stop};

use crate::{Oracle, Reference};

impl Reference for Sums {
    const ORACLES: &[Oracle<Self>] = &[
        Oracle {
            name: "brute",
            steps: 1500,
            solve: fill,
        },
        Oracle {
            name: "descent",
            steps: u64::MAX,
            solve: descend,
        },
    ];

    fn agrees(&self, answer: &Matrix, witness: &Matrix) -> bool {
        answer
            .cells()
            .iter()
            .all(|cell| (0..self.bound).contains(cell))
            && Sums::of(answer, self.bound) == *self
            && answer <= witness
    }
}

/// The value that completes the block whose lower right cell is `(i, j)`.
fn forced(input: &Sums, matrix: &Matrix, (i, j): (usize, usize)) -> i32 {
    input.sums[(i, j)] - matrix[(i - 1, j)] - matrix[(i, j - 1)] - matrix[(i - 1, j - 1)]
}

/// Backtracking in output order, least value first, so the first full matrix is the least.
/// O(P^(N+M) N M).
fn fill(input: &Sums, steps: &mut Steps) -> Result<Matrix, Stop> {
    let (rows, columns) = (input.sums.rows(), input.sums.columns());
    let mut matrix = Matrix::filled(rows, columns, -1);
    let mut at = 0;
    while at < rows * columns {
        steps.spend(1)?;
        let (i, j) = (at / columns, at % columns);
        let next = if i.min(j) == 0 {
            matrix[(i, j)] + 1
        } else {
            forced(input, &matrix, (i, j))
        };
        if matrix[(i, j)] < next && next < input.bound {
            matrix[(i, j)] = next;
            at += 1;
        } else {
            matrix[(i, j)] = -1;
            at = at.checked_sub(1).ok_or(Stop::NoSolution)?;
        }
    }
    Ok(matrix)
}

/// Local search, for inputs beyond the brute. O(P N M (N+M)).
///
/// Adding +1, -1, +1, ... along one row or column keeps every block's sum. Such *pushes* first
/// bring every cell into range. Then each cell of the first row and column is lowered for as long
/// as the pushes that this sets off leave the earlier cells alone.
fn descend(input: &Sums, steps: &mut Steps) -> Result<Matrix, Stop> {
    let mut lines = Lines::new(input);
    lines.bring_into_range(steps)?;
    let (rows, columns) = (input.sums.rows(), input.sums.columns());
    let mut settled = vec![false; rows + columns];
    settled[0] = true;
    for line in (rows..rows + columns).chain(1..rows) {
        let (cell, change) = lines.crossing(line, if line < rows { rows } else { 0 });
        while lines.matrix[cell] > 0 {
            let Some(moved) = lines.set_off(line, -change, &settled, steps)? else {
                break;
            };
            moved.into_iter().for_each(|line| lines.push(line, -change));
        }
        settled[line] = true;
    }
    Ok(lines.matrix)
}

/// A matrix with the right sums. Its lines are numbered rows first, then columns.
struct Lines {
    matrix: Matrix,
    bound: i32,
}

impl Lines {
    fn new(input: &Sums) -> Self {
        let mut matrix = Matrix::filled(input.sums.rows(), input.sums.columns(), 0);
        for i in 1..matrix.rows() {
            for j in 1..matrix.columns() {
                matrix[(i, j)] = forced(input, &matrix, (i, j));
            }
        }
        Self {
            matrix,
            bound: input.bound,
        }
    }

    fn across(&self, line: usize) -> std::ops::Range<usize> {
        let rows = self.matrix.rows();
        if line < rows {
            rows..rows + self.matrix.columns()
        } else {
            0..rows
        }
    }

    /// The cell where two lines meet, and what one push of `line` adds to it. A push of `other`
    /// undoes that.
    fn crossing(&self, line: usize, other: usize) -> ((usize, usize), i32) {
        let (i, j) = (line.min(other), line.max(other) - self.matrix.rows());
        (
            (i, j),
            if ((i + j) % 2 == 0) == (line < other) {
                1
            } else {
                -1
            },
        )
    }

    fn push(&mut self, line: usize, times: i32) {
        for other in self.across(line) {
            let (cell, change) = self.crossing(line, other);
            self.matrix[cell] += change * times;
        }
    }

    /// Only pushes forward, and only as far as some cell demands, so it ends within one round a
    /// line or never.
    fn bring_into_range(&mut self, steps: &mut Steps) -> Result<(), Stop> {
        let lines = self.matrix.rows() + self.matrix.columns();
        for _ in 0..=lines {
            steps.spend(self.matrix.cells().len())?;
            let mut quiet = true;
            for line in 0..lines {
                let shortfall = |other| match self.crossing(line, other) {
                    (cell, 1) => -self.matrix[cell],
                    (cell, _) => self.matrix[cell] - (self.bound - 1),
                };
                if let Some(times @ 1..) = self.across(line).map(shortfall).max() {
                    self.push(line, times);
                    quiet = false;
                }
            }
            if quiet {
                return Ok(());
            }
        }
        Err(Stop::NoSolution)
    }

    /// The lines that must move along with `first` to keep all cells in range, unless one of them
    /// is settled.
    fn set_off(
        &self,
        first: usize,
        times: i32,
        settled: &[bool],
        steps: &mut Steps,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let mut moved = vec![first];
        let mut moving = vec![false; settled.len()];
        moving[first] = true;
        let mut next = 0;
        while let Some(&line) = moved.get(next) {
            next += 1;
            steps.spend(self.across(line).len())?;
            for other in self.across(line) {
                let (cell, change) = self.crossing(line, other);
                if moving[other] || (0..self.bound).contains(&(self.matrix[cell] + change * times))
                {
                    continue;
                }
                if settled[other] {
                    return Ok(None);
                }
                moving[other] = true;
                moved.push(other);
            }
        }
        Ok(Some(moved))
    }
}

#[cfg(test)]
mod tests {
    use duipai_generators::{Dice, Problem};

    use super::*;

    #[test]
    fn the_two_oracles_agree_also_on_what_has_no_solution() {
        let mut solved = 0;
        for index in 0..3000 {
            let mut dice = Dice::new(3, index);
            let (rows, columns, bound) = (dice.index(4) + 1, dice.index(4) + 1, dice.roll(2..=4));
            let sums = Matrix::from_fn(rows, columns, |i, j| {
                dice.roll(0..=4 * (bound - 1)) as i32 * i32::from(i * j > 0)
            });
            let input = Sums {
                bound: bound as i32,
                sums,
            };
            let expected = fill(&input, &mut Steps::new(u64::MAX));
            assert_eq!(
                descend(&input, &mut Steps::new(u64::MAX)),
                expected,
                "{input}"
            );
            solved += usize::from(expected.is_ok());
        }
        assert!((1000..2900).contains(&solved), "{solved}");
    }

    #[test]
    fn the_witness_refutes_a_greater_or_unfitting_answer() {
        let input = Sums::parse(b"2 2 2  0 0  0 1").unwrap();
        let with_one_at = |at| Matrix::from_fn(2, 2, |i, j| i32::from((i, j) == at));
        assert!(input.agrees(&with_one_at((1, 1)), &with_one_at((0, 1))));
        assert!(!input.agrees(&with_one_at((0, 0)), &with_one_at((0, 1))));
        assert!(!input.agrees(&Matrix::filled(2, 2, 0), &with_one_at((0, 1))));
    }
}
