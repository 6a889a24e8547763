use std::fmt;
use std::ops::{Index, IndexMut};

/// A rectangle of integers, indexed by `(row, column)` from 0. Its order is lexicographic, row by
/// row.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    cells: Vec<i32>,
}

impl Matrix {
    /// A matrix with `value` in every cell.
    pub fn filled(rows: usize, columns: usize, value: i32) -> Self {
        Self {
            rows,
            columns,
            cells: vec![value; rows * columns],
        }
    }

    /// A matrix whose cells come from `cell`, which is called row by row.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> i32) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            cells.extend((0..columns).map(|column| cell(row, column)));
        }
        Self {
            rows,
            columns,
            cells,
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(&self) -> &[i32] {
        &self.cells
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[i32] {
        &self.cells[row * self.columns..][..self.columns]
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = i32;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &i32 {
        &self.cells[row * self.columns + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut i32 {
        &mut self.cells[row * self.columns + column]
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_lines(out, (0..self.rows).map(|row| self.row(row)))
    }
}

/// Writes lines of integers with no final newline. `write!` for each number would take most of a
/// case's time.
pub(crate) fn write_lines<L: AsRef<[i32]>>(
    out: &mut fmt::Formatter,
    lines: impl Iterator<Item = L>,
) -> fmt::Result {
    let mut text = String::with_capacity(256);
    let mut digits = itoa::Buffer::new();
    for line in lines {
        for &value in line.as_ref() {
            match u8::try_from(value) {
                Ok(digit @ 0..=9) => text.push(char::from(b'0' + digit)),
                _ => text.push_str(digits.format(value)),
            }
            text.push(' ');
        }
        text.pop();
        text.push('\n');
    }
    text.pop();
    out.write_str(&text)
}
