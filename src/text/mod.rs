//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use encoding_rs::{Encoding, GB18030};

use crate::model::{Error, Result, msg};

pub const MIB: u64 = 1 << 20;
/// The most that an input, a sample or a failure file may hold.
pub const MAX_DATA: u64 = 1024 * MIB;
/// The most that a source, a format or `duipai.toml` may hold.
pub const MAX_SOURCE: u64 = 16 * MIB;

/// Reads a whole file, or standard input for `-`, refusing more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || msg!("error.too_large", path, limit = size(limit)).into();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(Error::reading(path))?;
        if file.metadata().is_ok_and(|about| about.len() > limit) {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Drops a byte order mark, converting from UTF-16 if the mark says so.
pub fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// Reads UTF-8 or marked UTF-16, and failing those GBK, in which Chinese Windows saves files and prints errors.
pub fn decode(bytes: &[u8]) -> String {
    match String::from_utf8(without_mark(bytes).into_owned()) {
        Ok(text) => text,
        Err(_) => (GB18030.decode_without_bom_handling_and_without_replacement(bytes))
            .unwrap_or_else(|| String::from_utf8_lossy(bytes))
            .into_owned(),
    }
}

/// An input as a judge would hold it: no mark, plain spaces, LF line ends, and one at the end.
pub fn clean_input(bytes: &[u8]) -> Vec<u8> {
    let bytes = without_mark(bytes);
    let gbk_space = std::str::from_utf8(&bytes).is_err();
    let mut clean = Vec::with_capacity(bytes.len() + 1);
    let mut rest = bytes.strip_suffix(b"\x1a").unwrap_or(&bytes);
    while let Some(&first) = rest.first() {
        let (byte, width) = match rest {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            [0xe3, 0x80, 0x80, ..] => (b' ', 3),
            [0xc2, 0xa0, ..] => (b' ', 2),
            [0xa1, 0xa1, ..] if gbk_space => (b' ', 2),
            _ => (first, 1),
        };
        clean.push(byte);
        rest = &rest[width..];
    }
    if clean.last().is_some_and(|&last| last != b'\n') {
        clean.push(b'\n');
    }
    clean
}

/// Undoes what text mode does on Windows.
pub fn without_cr(bytes: &[u8]) -> Vec<u8> {
    let kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes
        .iter()
        .enumerate()
        .filter(kept)
        .map(|(_, &byte)| byte)
        .collect()
}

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
pub fn join_lines<T: std::borrow::Borrow<[u8]>>(lines: &[Vec<T>]) -> Vec<u8> {
    lines
        .iter()
        .filter(|line| !line.is_empty())
        .flat_map(|line| line.join(&b' ').into_iter().chain([b'\n']))
        .collect()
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

pub fn hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// A name for `parts` that no other parts will get by accident.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part.as_ref());
    }
    format!("{:032x}", hasher.digest128())
}

/// Spells out every byte that a terminal or a page would obey, hide or reorder, except line ends and tabs.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\n' | '\t' => text.push(letter),
                '\r' => text.push_str("\\r"),
                _ if letter.is_ascii_control() => {
                    text.push_str(&format!("\\x{:02x}", u32::from(letter)))
                }
                '\u{80}'..='\u{9f}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => {
                    text.extend(letter.escape_unicode());
                }
                _ => text.push(letter),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The first `letters` of `text`, with a mark if there were more.
pub fn clip(text: &str, letters: usize) -> String {
    text.char_indices()
        .nth(letters)
        .map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes)
        .display()
        .iec()
        .to_string()
        .replace(".0 ", " ")
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.2} ms", seconds * 1e3),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.1} s").replace(".0 ", " "),
    }
}

/// The one of `known` that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|candidate| {
        (
            strsim::damerau_levenshtein(&word.to_lowercase(), candidate),
            candidate,
        )
    });
    scored
        .min()
        .filter(|&(slips, _)| slips <= word.len().div_ceil(3))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_variants_clean_to_the_same_input() {
        let utf16: Vec<u8> = "\u{feff}1 2\r\n3\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for variant in [
            b"1 2\n3",
            "\u{feff}1\u{3000}2\r\n3\r\n".as_bytes(),
            b"1\xa1\xa12\r3\x1a",
            &utf16,
        ] {
            assert_eq!(clean_input(variant), b"1 2\n3\n");
        }
    }

    #[test]
    fn gbk_is_read() {
        assert_eq!(decode(b"\xb4\xed\xce\xf3: x"), "错误: x");
    }

    #[test]
    fn nothing_raw_stays_visible() {
        assert_eq!(
            visible(b"a\x1b[2J\0\xff\r\n\xe5\xaf\xb9\xc2\x9b"),
            "a\\x1b[2J\\x00\\xff\\r\n对\\u{9b}"
        );
    }
}
