//! The shapes of strings and grids.

use duipai_generators::Dice;

use super::shape::Shape;
use crate::format::schema::Letters;

/// A sparse string has other letters in one of these shares of its places. A grid is still mostly
/// connected at the greatest.
const SPARSE_PERCENTS: [i64; 3] = [1, 10, 25];
const PERIODS: [usize; 3] = [2, 3, 7];
/// The share of ones in the Fibonacci word, 2 - φ.
const FIBONACCI_SLOPE: f64 = 0.381_966_011_250_105_15;

/// Indices into the alphabet, row by row. Strings that are given one `seed` have one period, so
/// that each occurs in the other.
pub fn make(
    shape: Shape,
    letters: &Letters,
    rows: usize,
    width: usize,
    seed: usize,
    dice: &mut Dice,
) -> Vec<usize> {
    let (len, plain) = (rows * width, letters.alphabet.len() - letters.singles);
    let period = PERIODS[seed % PERIODS.len()];
    let sparse = SPARSE_PERCENTS[seed % SPARSE_PERCENTS.len()];
    // Which letter is a wall cannot be known, unless one is a dot.
    let is_inverted = letters.rows.is_some() && letters.alphabet[0] != b'.' && seed % 2 == 1;
    let mut codes: Vec<usize> = Vec::with_capacity(len);
    for at in 0..len {
        let (row, column) = (at / width, at % width);
        let ones_before = |at: usize| ((at + 1) as f64 * FIBONACCI_SLOPE) as usize;
        let code = match shape {
            Shape::FirstLetter => 0,
            Shape::LastLetter => plain - 1,
            Shape::Periodic => usize::from(at % period == period - 1),
            Shape::Cycling => at % plain,
            Shape::InTurn => (row + column) % 2,
            Shape::Blocks => at * plain / len,
            Shape::LastDiffers => usize::from(at + 1 == len),
            Shape::FirstDiffers => usize::from(at == 0),
            Shape::Fibonacci => ones_before(at + 1) - ones_before(at),
            Shape::ThueMorse => at.count_ones() as usize % 2,
            Shape::Palindrome if 2 * at >= len => codes[len - 1 - at],
            Shape::Snake => {
                let gap = if row % 4 == 1 { width - 1 } else { 0 };
                let is_wall = row % 2 == 1 && row + 1 < rows && column != gap;
                usize::from(is_wall != is_inverted)
            }
            Shape::Sparse if dice.percent(sparse) != is_inverted => 1 + dice.index(plain - 1),
            Shape::Sparse => 0,
            Shape::TwoLetters => dice.index(2),
            _ => dice.index(plain),
        };
        codes.push(code.min(plain - 1));
    }
    // A start and a goal, as far apart as they can be. The walk places any further ones.
    if len > 1 {
        for (single, at) in (plain..letters.alphabet.len()).zip([0, len - 1]) {
            codes[at] = single;
        }
    }
    codes
}
