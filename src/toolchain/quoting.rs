//! Command lines that are safe to paste into a shell.

use crate::exec::{HOST, Host};

pub fn command_line(words: &[String]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| quote(word)).collect();
    quoted.join(" ")
}

fn quote(word: &str) -> String {
    let is_windows = HOST == Host::Windows;
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "-_./=+:".contains(letter) || (is_windows && letter == '\\')
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if is_windows {
        // Neither cmd nor PowerShell can be stopped from expanding these inside double quotes.
        format!(
            "\"{}\"",
            word.replace('"', "'").replace(['$', '`', '%'], "?")
        )
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
