//! Inputs and answers as lines of tokens.

use std::borrow::Borrow;

pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    bytes
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The tokens of each line that has any.
pub fn lines_of_tokens(bytes: &[u8]) -> Vec<Vec<&[u8]>> {
    bytes
        .split(|&byte| byte == b'\n')
        .map(|line| tokens(line).collect::<Vec<_>>())
        .filter(|line| !line.is_empty())
        .collect()
}

/// Lines of tokens as text, with single spaces.
pub fn join_lines<T: Borrow<[u8]>>(lines: &[Vec<T>]) -> Vec<u8> {
    let mut text = Vec::new();
    for line in lines.iter().filter(|line| !line.is_empty()) {
        text.extend(line.join(&b' '));
        text.push(b'\n');
    }
    text
}

/// The value of a token that is written just as a program prints an integer.
pub fn integer(token: &[u8]) -> Option<i64> {
    match token {
        [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..] => None,
        _ => std::str::from_utf8(token).ok()?.parse().ok(),
    }
}

/// Orders letters from the plainest: by code, except that `.` is an empty cell.
pub fn letter_weight(letter: u8) -> u8 {
    if letter == b'.' { 0 } else { letter }
}

pub fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_whitespace)
}

/// The one token that differs, before and after, if it is an integer.
pub fn only_change(before: &[u8], after: &[u8]) -> Option<(i64, i64)> {
    let mut changes = tokens(before)
        .zip(tokens(after))
        .filter(|(old, new)| old != new);
    match (changes.next(), changes.next()) {
        (Some((old, new)), None) => Some((integer(old)?, integer(new)?)),
        _ => None,
    }
}
