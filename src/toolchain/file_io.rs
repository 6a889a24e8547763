//! Programs that read and write named files. The input is laid out under each name that a program
//! mentions, and the answer is taken from what it wrote.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Regex, bytes};

use super::Language;
use super::job::Job;
use crate::model::Outcome;
use crate::{files, text};

/// More names than this are not a program's input files, and each costs a write a case.
const MAX_NAMES: usize = 24;
const INPUT_EXTENSIONS: [&str; 4] = [".in", ".inp", ".txt", ".dat"];

pub(super) struct InputNames {
    pub inside: Vec<String>,
    /// Paths that lead out of the private folder, where no input can be laid.
    pub outside: Vec<String>,
}

pub(super) fn input_names(job: &Job, binary: Option<&[u8]>) -> InputNames {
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
    let name = name.to_lowercase();
    let is_output = ["out", "ans"].iter().any(|word| name.contains(word)) || is_log(&name);
    name.ends_with(".in")
        || (INPUT_EXTENSIONS
            .iter()
            .any(|extension| name.ends_with(extension))
            && !is_output)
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
        } else if looks_like_input(name) || (is_opened && !name.contains("out")) {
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
    (literal.starts_with(['.', '{', '%']) && INPUT_EXTENSIONS.contains(&extension))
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
    static EXTENSION: LazyLock<bytes::Regex> =
        LazyLock::new(|| bytes::Regex::new(r"\.(?:in|inp|txt|dat)\x00").expect("a fixed pattern"));
    let names = EXTENSION.find_iter(binary).filter_map(|extension| {
        let before = &binary[..extension.end() - 1];
        let name = std::str::from_utf8(before.rsplit(|&byte| byte <= b' ').next()?).ok()?;
        let is_name = name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._-/\\:".contains(letter));
        (is_name && name.len() < 200 && !INPUT_EXTENSIONS.contains(&name) && looks_like_input(name))
            .then(|| name.to_owned())
    });
    names.collect()
}

/// Makes the file that holds a program's answer its output, if it did not answer on stdout.
pub(super) fn take_output(outcome: &mut Outcome, input_names: &[String]) {
    if outcome.files.is_empty() {
        return;
    }
    let pairs_with_input = |name: &str| {
        name.ends_with(".out")
            && input_names
                .iter()
                .any(|input| Path::new(input).with_extension("out") == Path::new(name))
    };
    let is_silent = text::is_blank(&outcome.output);
    let may_be_answer = |name: &str, content: &[u8]| {
        let is_own = !text::is_blank(content) && !is_log(name) && !name.starts_with(".duipai");
        is_own && (is_silent || pairs_with_input(name))
    };
    // A generator writes `.in`, and a solver `.out` or `.ans`. Any other name comes after those.
    let rank = |name: &str| {
        let mut likeliest_first = [".in", ".out", ".ans", ""].iter();
        likeliest_first.position(|extension| name.ends_with(extension))
    };
    let answer = outcome
        .files
        .iter_mut()
        .filter(|(name, content)| may_be_answer(name, content))
        .min_by_key(|(name, _)| rank(name));
    if let Some((_, content)) = answer {
        outcome.output = std::mem::take(content).into();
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
