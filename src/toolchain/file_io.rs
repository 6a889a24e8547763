//! Programs that read and write named files. The input is laid out under each name that a program mentions, and
//! the answer is taken from what it wrote.

use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::sync::LazyLock;

use regex::{Regex, bytes};

use super::Language;
use super::builder::Job;
use crate::model::Outcome;
use crate::text;

/// More names than this are not a program's input files, and each costs a write a case.
const MAX_NAMES: usize = 24;
const INPUT_ENDINGS: [&str; 4] = [".in", ".inp", ".txt", ".dat"];

pub(super) struct InputNames {
    pub inside: Vec<String>,
    /// Paths that lead out of the private folder, where no input can be laid.
    pub outside: Vec<String>,
}

pub(super) fn input_names(job: &Job, binary: Option<&[u8]>) -> InputNames {
    let scripts = job
        .spec
        .args
        .iter()
        .map(Path::new)
        .filter(|arg| Language::of(arg).is_some());
    let scripts = scripts
        .filter_map(|path| crate::files::read(path, crate::files::MAX_SOURCE).ok())
        .map(|bytes| text::decode(&bytes));
    let script = binary
        .filter(|binary| binary.starts_with(b"#!"))
        .map(text::decode);
    let written: BTreeSet<String> = scripts
        .chain(script)
        .chain([job.text.clone()])
        .flat_map(|source| in_source(&source))
        .collect();
    let compiled = binary.map(in_binary);
    let is_inside = |name: &String| {
        !name.contains([':', '\\'])
            && Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    // The binary tells which names survived `#ifndef ONLINE_JUDGE`.
    let live = compiled.as_ref().unwrap_or(&written);
    let outside = live
        .iter()
        .filter(|name| !is_inside(name) && !name.starts_with("/dev/") && written.contains(*name))
        .cloned()
        .collect();
    let all: BTreeSet<String> = compiled
        .into_iter()
        .flatten()
        .chain(written)
        .filter(is_inside)
        .collect();
    InputNames {
        inside: all
            .iter()
            .take(MAX_NAMES)
            .map(|name| name.trim_start_matches("./").to_owned())
            .collect(),
        outside,
    }
}

fn looks_like_input(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_output = ["out", "ans"].iter().any(|word| name.contains(word)) || is_log(&name);
    name.ends_with(".in")
        || (INPUT_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !is_output)
}

fn is_log(name: &str) -> bool {
    ["err", "log", "debug"]
        .iter()
        .any(|word| name.contains(word))
        && !name.ends_with(".out")
        && !name.ends_with(".in")
}

fn in_source(source: &str) -> BTreeSet<String> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        let opener = r"(?<opener>(?:fopen|freopen|\bopen|ifstream\s+\w+|FileReader|FileInputStream)\s*[({]\s*)?";
        let pattern = format!(
            r#"(?m)//.*|^\s*# .*|{opener}["'](?<name>[\w./\\:{{}}%-]+)["'](?<writes>\s*,\s*["'][wa]b?["'])?"#
        );
        Regex::new(&pattern).expect("a fixed pattern")
    });
    let (mut names, mut stems, mut endings) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for literal in LITERAL
        .captures_iter(source)
        .filter(|literal| literal.name("writes").is_none())
    {
        let Some(name) = literal.name("name").map(|name| name.as_str()) else {
            continue;
        };
        let ending = name
            .rsplit(['}', 's'])
            .next()
            .filter(|_| name.starts_with(['.', '{', '%']));
        if let Some(ending) = ending.filter(|ending| INPUT_ENDINGS.contains(ending)) {
            endings.insert(ending);
        } else if looks_like_input(name)
            || (literal.name("opener").is_some() && !name.contains("out"))
        {
            names.insert(name.replace(r"\\", r"\"));
        } else if name.len() > 1
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
            || name.chars().all(char::is_alphabetic)
        {
            stems.insert(name);
        }
    }
    // `setIO("cow")` opens `name + ".in"`.
    names.extend(
        endings
            .iter()
            .flat_map(|ending| stems.iter().map(move |stem| format!("{stem}{ending}"))),
    );
    names
}

/// Finds names that macros have pasted together, and those of a program whose source is not at hand.
fn in_binary(binary: &[u8]) -> BTreeSet<String> {
    static ENDING: LazyLock<bytes::Regex> =
        LazyLock::new(|| bytes::Regex::new(r"\.(?:in|inp|txt|dat)\x00").expect("a fixed pattern"));
    let names = ENDING.find_iter(binary).filter_map(|ending| {
        let before = &binary[..ending.end() - 1];
        let name = std::str::from_utf8(before.rsplit(|&byte| byte <= b' ').next()?).ok()?;
        let is_name = name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._-/\\:".contains(letter));
        (is_name && name.len() < 200 && !INPUT_ENDINGS.contains(&name) && looks_like_input(name))
            .then(|| name.to_owned())
    });
    names.collect()
}

/// Makes the file that holds a program's answer its output, if it did not answer on stdout.
pub(super) fn take_output(outcome: &mut Outcome, input_names: &[String]) {
    let pairs_with_input = |name: &str| {
        name.ends_with(".out")
            && input_names
                .iter()
                .any(|input| Path::new(input).with_extension("out") == Path::new(name))
    };
    let silent = text::is_blank(&outcome.output);
    let candidates = outcome.files.iter_mut().filter(|(name, content)| {
        !text::is_blank(content)
            && !is_log(name)
            && !name.starts_with(".duipai")
            && (silent || pairs_with_input(name))
    });
    let rank = |name: &str| {
        [".in", ".out", ".ans"]
            .iter()
            .position(|ending| name.ends_with(ending))
            .unwrap_or(usize::MAX)
    };
    if let Some((_, content)) = candidates.min_by_key(|(name, _)| rank(name)) {
        outcome.output = std::mem::take(content);
    }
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
            in_binary(b"\x01\0chess.in\0chess.out\0.in\0")
                .into_iter()
                .eq(["chess.in"])
        );
    }
}
