//! Reading an input whose white space has to be exact, as a testlib validator wants it.

use super::source::excerpt;
use super::{Format, Read};
use crate::model::{Message, msg};

const BOM: &[u8] = b"\xef\xbb\xbf";

impl Format {
    /// As [`Format::read`], but the input must be laid out just as the format would write it.
    pub fn read_strictly(&self, input: &[u8]) -> Result<Read, Message> {
        let at_line = |(line, violation): (usize, Message)| msg!("input.at_line", line, violation);
        check_characters(input).map_err(at_line)?;
        let read = self.read(input)?;
        check_layout(input, &read.input).map_err(at_line)?;
        Ok(read)
    }
}

/// A line's number, and what is wrong there.
type Fault = (usize, Message);

fn lines(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split_inclusive(|&byte| byte == b'\n')
}

/// These come first, because they can make a lenient reading fail for a reason that is hard to see.
fn check_characters(input: &[u8]) -> Result<(), Fault> {
    if input.starts_with(BOM) {
        return Err((1, msg!("strict.bom")));
    }
    for (line, number) in lines(input).zip(1..) {
        for &byte in line {
            let fault = match byte {
                b'\r' => msg!("strict.carriage_return"),
                b'\t' => msg!("strict.tab"),
                b'\x0c' => msg!("strict.form_feed"),
                _ => continue,
            };
            return Err((number, fault));
        }
    }
    Ok(())
}

/// `tidy` has the same tokens on the same lines, blank lines aside.
fn check_layout(input: &[u8], tidy: &[u8]) -> Result<(), Fault> {
    let mut wanted = lines(tidy);
    let mut number = 1;
    for line in lines(input) {
        check_line(line, wanted.next()).map_err(|fault| (number, fault))?;
        number += 1;
    }
    match wanted.next() {
        Some(_) => Err((number, msg!("strict.missing_blank_line"))),
        None => Ok(()),
    }
}

fn check_line(line: &[u8], wanted: Option<&[u8]>) -> Result<(), Message> {
    if Some(line) == wanted {
        return Ok(());
    }
    let text = line.strip_suffix(b"\n").unwrap_or(line);
    if text.ends_with(b" ") {
        return Err(msg!("strict.trailing_space"));
    }
    if text.starts_with(b" ") {
        return Err(msg!("strict.leading_space"));
    }
    let Some(wanted) = wanted.filter(|_| !text.is_empty()) else {
        return Err(msg!("strict.blank_line"));
    };
    if wanted == b"\n" {
        return Err(msg!("strict.missing_blank_line"));
    }
    let is_space = |byte: &u8| *byte == b' ';
    for (token, tidy) in text
        .split(is_space)
        .zip(wanted.trim_ascii().split(is_space))
    {
        if token.is_empty() {
            return Err(msg!("strict.two_spaces"));
        }
        if !is_written_as(token, tidy) {
            let (token, tidy) = (excerpt(token), excerpt(tidy));
            return Err(msg!("strict.spelling", token, tidy));
        }
    }
    if !line.ends_with(b"\n") {
        return Err(msg!("strict.no_line_end"));
    }
    Ok(())
}

/// A decimal may leave off its last zeros.
fn is_written_as(token: &[u8], tidy: &[u8]) -> bool {
    token == tidy || (tidy.starts_with(token) && !token.ends_with(b"."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Lang;

    #[test]
    fn a_grid_with_no_columns_has_an_empty_line_for_each_row() {
        let format = Format::parse("n: 0..3, m: 0..3; g[n][m]: \"01\"; k: 1..1").unwrap();
        assert!(format.read_strictly(b"3 0\n\n\n\n1\n").is_ok());
        assert!(format.read_strictly(b"3 0\n\n1\n").is_err());
    }

    #[test]
    fn each_fault_is_named_with_its_line() {
        let format = Format::parse("n: 0..5; a[n]: -9..9; x: 0.00..1.00").unwrap();
        let read = |input: &str| format.read_strictly(input.as_bytes());
        for exact in ["2\n1 -2\n0.50\n", "0\n\n0.5\n", "1\n0\n1\n"] {
            assert!(read(exact).is_ok(), "{exact:?}");
        }
        for (input, line, words) in [
            ("\u{feff}1\n1\n1\n", 1, "byte order mark"),
            ("1\n1\r\n1\n", 2, "carriage return"),
            ("2\n1\t2\n1\n", 2, "tab"),
            ("2\n1  2\n1\n", 2, "more than one space"),
            ("2\n1 2 \n1\n", 2, "ends with a space"),
            ("2\n 1 2\n1\n", 2, "starts with a space"),
            ("1\n\n1\n1\n", 2, "does not have"),
            ("1\n1\n1\n\n", 4, "does not have"),
            ("0\n1\n", 2, "should be empty"),
            ("1\n1\n1", 3, "line break"),
            ("1\n01\n1\n", 2, "\"01\""),
            ("1\n+1\n1\n", 2, "\"+1\""),
            ("1\n1\n+0.5\n", 3, "\"0.50\""),
            ("1\n1\n00.5\n", 3, "\"0.50\""),
            ("1\n1\n1.\n", 3, "\"1.00\""),
        ] {
            let said = read(input).unwrap_err().render(Lang::En);
            let is_right = said.starts_with(&format!("line {line}:")) && said.contains(words);
            assert!(is_right, "{input:?}: {said}");
        }
    }
}
