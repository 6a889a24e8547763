//! Text, sizes and times, for people to read.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

/// Spells out every byte that a terminal or a page would obey, hide or reorder, except line ends
/// and tabs.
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

/// An answer, short enough to stand in a sentence.
pub fn quote(answer: &[u8]) -> String {
    clip(&visible(answer.trim_ascii()), 200)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_raw_stays_visible() {
        assert_eq!(
            visible(b"a\x1b[2J\0\xff\r\n\xe5\xaf\xb9\xc2\x9b"),
            "a\\x1b[2J\\x00\\xff\\r\n对\\u{9b}"
        );
    }
}
