//! Strings, grids and bracket strings. Each letter is one draw: its index in the alphabet.

use std::ops::Range;

use duipai_generators::{Draw, Draws};

use super::repair::Repair;
use super::{Stop, Walk, Walked};
use crate::format::fixed::ONE;
use crate::format::schema::Letters;
use crate::format::source::{Source, Tokens, excerpt};
use crate::model::{Message, msg};

impl Walk<'_, '_> {
    pub(super) fn letters(&mut self, letters: &Letters) -> Walked {
        let number = &self.schema.numbers[letters.slot];
        let rows = letters.rows.as_ref().map_or(1, |rows| self.length(rows));
        let width = self.length(&letters.width);
        self.check_indices(&number.span)?;
        self.count_values(rows * width)?;
        self.spend(rows * width.max(1))?;
        self.spend_draws(rows * width)?;
        self.note(letters.slot, 0);
        self.has_no_rows |= rows == 0;
        self.values.latest[letters.slot] = width as i128 * ONE;
        let mut codes = match &mut self.source {
            Source::Draws(draws, sampler) => {
                let planned = match (draws.dice(), sampler) {
                    (Some(dice), Some(sampler)) => sampler.letters(dice, letters, rows, width),
                    _ => Vec::new(),
                };
                draw(draws, letters, &planned, rows, width)
            }
            Source::Every(odometer) => {
                let last = letters.alphabet.len() as i64 - 1;
                let choose = |at| {
                    let least = letters.least_code(at, width) as i64;
                    Some(odometer.choose(letters.slot, least, last)? as usize)
                };
                let codes: Option<_> = (0..rows * width).map(choose).collect();
                codes.ok_or(Stop::DeadEnd)?
            }
            Source::Text(_) if width == 0 => Vec::new(),
            Source::Text(tokens) => read(tokens, letters, &number.name, rows, width)?,
        };
        if number.is_kept {
            self.values
                .start_collection(letters.slot, width, rows * width);
            let is_drawn = matches!(self.source, Source::Draws(..));
            let mut repair = Repair {
                letters,
                conditions: if is_drawn { &number.conditions } else { &[] },
                values: &mut self.values,
                codes: &mut codes,
                tries: 0,
            };
            repair.run();
            self.effort += repair.tries;
        }
        if let Err(violation) = validate(&codes, letters, &number.name) {
            self.violate(&number.span, violation)?;
        }
        if width == 0 {
            self.out
                .resize(self.out.len() + rows.saturating_sub(1), b'\n');
        }
        for (row, codes) in codes.chunks(width.max(1)).enumerate() {
            if row > 0 {
                self.out.push(b'\n');
            }
            let token: Vec<u8> = codes.iter().map(|&code| letters.alphabet[code]).collect();
            self.print(&token);
        }
        Ok(())
    }
}

fn draw(
    draws: &mut Draws,
    letters: &Letters,
    planned: &[usize],
    rows: usize,
    width: usize,
) -> Vec<usize> {
    let (len, last) = (rows * width, letters.alphabet.len() as i64 - 1);
    let mut codes = Vec::with_capacity(len);
    for at in 0..len {
        let wanted = planned.get(at).map_or(0, |&code| code as i64);
        let range = letters.least_code(at, width) as i64..=last;
        codes.push(draws.draw_in(letters.slot as u64, range, |_| wanted) as usize);
    }
    if letters.brackets {
        balance(&mut codes);
    } else {
        place_singles(&mut codes, letters);
    }
    codes
}

fn read(
    tokens: &mut Tokens,
    letters: &Letters,
    name: &str,
    rows: usize,
    width: usize,
) -> Walked<Vec<usize>> {
    let mut codes = Vec::new();
    for row in 0..rows {
        if row > 0 {
            tokens.end_line()?;
        }
        let token = tokens.take_part(name, |_| width)?;
        if token.len() != width {
            return Err(tokens.invalid(msg!(
                "input.wrong_length",
                name,
                found = token.len(),
                width
            )));
        }
        if letters.is_integer && width > 1 && token[0] == b'0' {
            return Err(tokens.invalid(msg!("input.leading_zero", name)));
        }
        for letter in token {
            match letters.alphabet.iter().position(|known| known == letter) {
                Some(code) => codes.push(code),
                None if !tokens.checks_ranges => codes.push(0),
                None => {
                    return Err(tokens.invalid(msg!(
                        "input.wrong_letter",
                        name,
                        letter = excerpt(&[*letter])
                    )));
                }
            }
        }
    }
    tokens
        .tape
        .extend(codes.iter().enumerate().map(|(at, &code)| Draw {
            lane: letters.slot as u64,
            value: code as i64,
            low: letters.least_code(at, width) as i64,
            high: letters.alphabet.len() as i64 - 1,
        }));
    Ok(codes)
}

fn singles(letters: &Letters) -> Range<usize> {
    letters.alphabet.len() - letters.singles..letters.alphabet.len()
}

fn validate(codes: &[usize], letters: &Letters, name: &str) -> Result<(), Message> {
    if letters.brackets && !is_balanced(codes) {
        return Err(msg!("input.unbalanced", name));
    }
    for single in singles(letters) {
        if codes.iter().filter(|&&code| code == single).count() != 1 {
            return Err(msg!(
                "input.not_once",
                name,
                letter = excerpt(&[letters.alphabet[single]])
            ));
        }
    }
    Ok(())
}

/// Each even code is an opener, and the next one is its closer.
pub fn is_balanced(codes: &[usize]) -> bool {
    let mut open = Vec::new();
    for &code in codes {
        if code.is_multiple_of(2) {
            open.push(code);
        } else if open.pop() != Some(code - 1) {
            return false;
        }
    }
    open.is_empty()
}

/// Opens where nothing is open, and closes where only just enough letters are left.
fn balance(codes: &mut [usize]) {
    let len = codes.len();
    let mut open = Vec::new();
    for (at, code) in codes.iter_mut().enumerate() {
        let closes = !code.is_multiple_of(2) || open.len() >= len - at;
        if closes && let Some(opener) = open.pop() {
            *code = opener + 1;
        } else {
            *code -= *code % 2;
            open.push(*code);
        }
    }
}

/// Keeps the first of each single letter, and puts a missing one in the last plain cell.
fn place_singles(codes: &mut [usize], letters: &Letters) {
    let singles = singles(letters);
    for single in singles.clone() {
        for extra in codes.iter_mut().filter(|code| **code == single).skip(1) {
            *extra = 0;
        }
    }
    for single in singles.clone() {
        if !codes.contains(&single)
            && let Some(code) = codes.iter_mut().rfind(|code| !singles.contains(code))
        {
            *code = single;
        }
    }
}
