//! Encodings and line ends.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Sources, settings and compilers' messages, which Chinese Windows writes in GBK.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    let encoding = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

/// As much of what a program said as a message can quote.
pub fn decode_start(bytes: &[u8]) -> String {
    const QUOTED_BYTES: usize = 2000;
    let bytes = bytes.trim_ascii();
    decode(&bytes[..bytes.len().min(QUOTED_BYTES)])
}

/// For data, whose other bytes have to reach the programs unchanged.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, len)) if encoding == UTF_8 => Cow::Borrowed(&bytes[len..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// An input as a judge would hold it: no BOM, plain spaces, LF line ends, and one at the end.
pub fn clean_input(bytes: &[u8]) -> Vec<u8> {
    let bytes = without_bom(bytes);
    let is_utf8 = std::str::from_utf8(&bytes).is_ok();
    let mut clean = Vec::with_capacity(bytes.len() + 1);
    // Ctrl-Z ends a file that was typed into a Windows console.
    let mut rest = bytes.strip_suffix(b"\x1a").unwrap_or(&bytes);
    while let Some(&first) = rest.first() {
        let (byte, width) = match rest {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            // The full-width space, the no-break space, and GBK's full-width space.
            [0xe3, 0x80, 0x80, ..] => (b' ', 3),
            [0xc2, 0xa0, ..] => (b' ', 2),
            [0xa1, 0xa1, ..] if !is_utf8 => (b' ', 2),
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
    let mut kept = Vec::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        if !bytes[at..].starts_with(b"\r\n") {
            kept.push(byte);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> Vec<u8> {
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn saved_variants_clean_to_the_same_input() {
        for variant in [
            b"1 2\n3",
            "\u{feff}1\u{3000}2\r\n3\r\n".as_bytes(),
            b"1\xa1\xa12\r3\x1a",
            &utf16("1 2\r\n3\r\n"),
        ] {
            assert_eq!(clean_input(variant), b"1 2\n3\n");
        }
    }

    #[test]
    fn chinese_is_read_in_each_encoding_that_it_is_saved_in() {
        for text in [
            "错误: x",
            "sol = \"暴力.cpp\"",
            "n：1..9，1 ≤ k ≤ n",
            "// 数據\n",
        ] {
            let gbk = encoding_rs::GBK.encode(text).0.into_owned();
            for saved in [
                text.into(),
                format!("\u{feff}{text}").into(),
                utf16(text),
                gbk,
            ] {
                assert_eq!(decode(&saved), text);
            }
        }
    }

    #[test]
    fn a_quotation_cut_inside_a_letter_is_still_read() {
        assert!(decode_start("答案错误".repeat(999).as_bytes()).starts_with("答案错误"));
    }
}
