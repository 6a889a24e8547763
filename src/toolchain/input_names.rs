//! Guesses which files a program reads its input from, where its opens cannot be seen.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Regex, bytes};

use super::Language;
use super::file_io::{is_log, is_output};
use super::job::Job;
use crate::{files, text};

/// More names than this are not a program's input files, and each costs a write a case.
const MAX_NAMES: usize = 24;
const INPUT_EXTENSIONS: [&str; 4] = [".in", ".inp", ".txt", ".dat"];

pub(super) struct InputNames {
    pub inside: Vec<String>,
    /// Paths that lead out of the private folder, where no input can be laid.
    pub outside: Vec<String>,
}

pub(super) fn guess(job: &Job, binary: Option<&[u8]>) -> InputNames {
    let mut written = in_source(&job.text);
    for arg in job.spec.args.iter().map(Path::new) {
        if Language::of(arg).is_some()
            && let Ok(script) = files::read_text(arg)
        {
            written.extend(in_source(&script));
        }
    }
    if let Some(script @ [b'#', b'!', ..]) = binary {
        written.extend(in_source(&text::decode(script)));
    }
    let compiled = binary.map(in_binary);

    // The binary tells which names survived `#ifndef ONLINE_JUDGE`.
    let live = written.intersection(compiled.as_ref().unwrap_or(&written));
    let outside = live
        .filter(|name| !is_inside(name) && !name.starts_with("/dev/"))
        .cloned()
        .collect();
    written.extend(compiled.unwrap_or_default());
    let inside = written
        .iter()
        .filter(|name| is_inside(name))
        .take(MAX_NAMES)
        .map(|name| name.trim_start_matches("./").to_owned())
        .collect();
    InputNames { inside, outside }
}

/// A Windows path is outside on every system.
fn is_inside(name: &str) -> bool {
    !name.contains([':', '\\']) && files::stays_inside(Path::new(name))
}

fn looks_like_input(name: &str) -> bool {
    match extension(name).as_deref() {
        Some(".in" | ".inp") => true,
        Some(".txt" | ".dat") => !is_output(name) && !is_log(name),
        _ => false,
    }
}

/// In lower case, with its dot.
fn extension(name: &str) -> Option<String> {
    Some(name[name.rfind('.')?..].to_lowercase())
}

fn in_source(source: &str) -> BTreeSet<String> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        let opener = r"(?<opener>(?:fopen|freopen|\bopen|ifstream\s+\w+|FileReader|FileInputStream)\s*[({]\s*)?";
        let pattern = format!(
            r#"(?m)//.*|^\s*# .*|{opener}["'](?<name>[\w./\\:{{}}%-]+)["'](?<writes>\s*,\s*["'][wa]b?["'])?"#
        );
        Regex::new(&pattern).expect("a fixed pattern")
    });
    let mut names = BTreeSet::new();
    let (mut stems, mut extensions) = (BTreeSet::new(), BTreeSet::new());
    for literal in LITERAL.captures_iter(source) {
        let (Some(name), None) = (literal.name("name"), literal.name("writes")) else {
            continue;
        };
        let name = name.as_str();
        let is_opened = literal.name("opener").is_some();
        if let Some(extension) = bare_extension(name) {
            extensions.insert(extension);
        } else if looks_like_input(name) || (is_opened && !is_output(name)) {
            names.insert(name.replace(r"\\", r"\"));
        } else if may_be_stem(name) {
            stems.insert(name);
        }
    }
    // `setIO("cow")` opens `name + ".in"`.
    for extension in extensions {
        names.extend(stems.iter().map(|stem| format!("{stem}{extension}")));
    }
    names
}

/// The `.in` of `".in"`, `"%s.in"` or `"{name}.in"`.
fn bare_extension(literal: &str) -> Option<&str> {
    let extension = literal.rsplit(['}', 's']).next()?;
    (literal.starts_with(['.', '{', '%'])
        && INPUT_EXTENSIONS.contains(&extension.to_lowercase().as_str()))
    .then_some(extension)
}

fn may_be_stem(literal: &str) -> bool {
    let is_word = literal
        .chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_');
    (is_word && literal.len() > 1) || literal.chars().all(char::is_alphabetic)
}

/// Finds names that macros have pasted together, and those of a program whose source is not at
/// hand.
fn in_binary(binary: &[u8]) -> BTreeSet<String> {
    static EXTENSION: LazyLock<bytes::Regex> = LazyLock::new(|| {
        bytes::Regex::new(r"(?i)\.(?:in|inp|txt|dat)\x00").expect("a fixed pattern")
    });
    let names = EXTENSION.find_iter(binary).filter_map(|extension| {
        let before = &binary[..extension.end() - 1];
        let name = std::str::from_utf8(before.rsplit(|&byte| byte <= b' ').next()?).ok()?;
        let is_name = name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._-/\\:".contains(letter));
        (is_name && name.len() < 200 && name.rfind('.') > Some(0) && looks_like_input(name))
            .then(|| name.to_owned())
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_names_are_told_from_outputs_and_comments() {
        let source = r#"freopen("a.in","r",stdin); freopen("b.txt","w",stdout); // fopen("old.in")
            ifstream fin("data"); ofstream fout("result_out.txt"); new Scanner(System.in);"#;
        assert!(in_source(source).into_iter().eq(["a.in", "data"]));
        assert!(in_source(r#"setIO("cow"); open(name + ".in")"#).contains("cow.in"));
        assert!(in_source("name = 'cow'\nopen(f'{name}.in')").contains("cow.in"));
        assert!(
            in_source(r#"File("route.inp"); File("logic.txt")"#)
                .into_iter()
                .eq(["logic.txt", "route.inp"])
        );
        assert!(in_binary(b"\0SUM.INP\0").contains("SUM.INP"));
        assert!(
            in_binary(b"\x01\0chess.in\0chess.out\0.in\0")
                .into_iter()
                .eq(["chess.in"])
        );
    }
}
