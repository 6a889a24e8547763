//! Strings, grids and bracket strings. Each letter is one draw: its span in the alphabet.

use duipai_generators::Draw;

use super::{Walk, Walked};
use crate::format::expr;
use crate::format::source::{Source, excerpt};
use crate::format::syntax::Letters;
use crate::model::{Message, msg};

impl Walk<'_> {
    pub(super) fn letters(&mut self, letters: &Letters) -> Walked {
        let number = &self.format.numbers[letters.slot];
        let (rows, width) = (
            letters.rows.as_ref().map_or(1, |rows| self.length(rows)),
            self.length(&letters.width),
        );
        self.spend(rows.saturating_mul(width.max(1)))?;
        self.values[letters.slot] = width as i128 * expr::ONE;
        let (lane, high) = (letters.slot as u64, letters.alphabet.len() as i64 - 1);
        let mut codes = Vec::with_capacity(rows * width);
        match &mut self.source {
            Source::Draws(draws, sampler) => {
                let planned = sampler
                    .as_mut()
                    .zip(draws.dice())
                    .map(|(sampler, dice)| sampler.letters(dice, letters, rows * width));
                let planned = planned.unwrap_or_default();
                codes.extend(
                    (0..rows * width)
                        .map(|at| draws.draw_in(lane, 0..=high, |_| planned[at] as i64) as usize),
                );
                if letters.brackets {
                    balance(&mut codes)
                } else {
                    place_singles(&mut codes, letters)
                }
            }
            Source::Text(tokens) => {
                for row in (0..rows).filter(|_| width > 0) {
                    if row > 0 {
                        tokens.end_line()?;
                    }
                    let token = tokens.take(&number.name)?;
                    if token.len() != width {
                        return Err(tokens.invalid(msg!(
                            "input.wrong_length",
                            name = number.name,
                            found = token.len(),
                            width
                        )));
                    }
                    for letter in token {
                        let code = letters
                            .alphabet
                            .iter()
                            .position(|known| known == letter)
                            .or((!tokens.checks_ranges).then_some(0));
                        codes.push(code.ok_or_else(|| {
                            tokens.invalid(msg!(
                                "input.wrong_letter",
                                name = number.name,
                                letter = excerpt(&[*letter])
                            ))
                        })?);
                    }
                }
                tokens.tape.extend(codes.iter().map(|&code| Draw {
                    lane,
                    value: code as i64,
                    low: 0,
                    high,
                }));
            }
        }
        if let Some(flaw) = flaw(&codes, letters, &number.name) {
            self.broken(&number.span, || flaw)?;
        }
        for (row, codes) in codes.chunks(width.max(1)).enumerate() {
            self.out.extend((row > 0).then_some(b'\n'));
            self.print(
                &codes
                    .iter()
                    .map(|&code| letters.alphabet[code])
                    .collect::<Vec<u8>>(),
            );
        }
        Ok(())
    }
}

fn singles(letters: &Letters) -> std::ops::Range<usize> {
    letters.alphabet.len() - letters.singles..letters.alphabet.len()
}

fn flaw(codes: &[usize], letters: &Letters, name: &str) -> Option<Message> {
    if letters.brackets {
        let mut open = Vec::new();
        let matched = codes.iter().all(|&code| {
            if code.is_multiple_of(2) {
                open.push(code);
            }
            code.is_multiple_of(2) || open.pop() == Some(code - 1)
        });
        return (!matched || !open.is_empty()).then(|| msg!("input.unbalanced", name));
    }
    let wrong =
        singles(letters).find(|single| codes.iter().filter(|&code| code == single).count() != 1)?;
    Some(msg!(
        "input.not_once",
        name,
        letter = excerpt(&letters.alphabet[wrong..=wrong])
    ))
}

/// Opens where nothing is open, and closes where time is running out.
fn balance(codes: &mut [usize]) {
    let (len, mut open) = (codes.len(), Vec::new());
    for (at, code) in codes.iter_mut().enumerate() {
        let closes = !code.is_multiple_of(2) || open.len() >= len - at;
        match open.pop_if(|_| closes) {
            Some(opener) => *code = opener + 1,
            None => {
                *code -= *code % 2;
                open.push(*code);
            }
        }
    }
}

/// Keeps the first of each single letter, and puts a missing one in the last plain cell.
fn place_singles(codes: &mut [usize], letters: &Letters) {
    let singles = singles(letters);
    for single in singles.clone() {
        codes
            .iter_mut()
            .filter(|code| **code == single)
            .skip(1)
            .for_each(|code| *code = 0);
    }
    for single in singles.clone() {
        if !codes.contains(&single)
            && let Some(code) = codes.iter_mut().rfind(|code| !singles.contains(code))
        {
            *code = single;
        }
    }
}
