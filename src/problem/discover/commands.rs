//! What a driver's commands name. A driver is never run, so its text is all that there is to go by.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::names::Name;
use crate::files;
use crate::toolchain::{Language, Mentions};

const MAX_VALUE: usize = 256;

/// A word where a program would stand: at the start of a command, after a folder, or for a letter, as
/// the value of a variable.
static IN_A_PROGRAMS_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:^|[;|&"'`/\\]|-o\b|\b(?:time|do|then|call|make))[\s@]*(\w+)\b(?:[^=+]|$)|=["']?([a-zA-Z])\b(?:[^+]|$)"#;
    Regex::new(pattern).expect("a fixed pattern")
});

static TOOL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)\b(?:g\+\+|gcc|clang|cxx|python|pypy|java|rustc|go (?:run|build))";
    Regex::new(pattern).expect("a fixed pattern")
});

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?i)(?:^|;)[\s@]*(?:set\s+"?|export\s+|\$)?(\w+)\s*[:?]?=\s*["']?([^\s"';]+)"#;
    Regex::new(pattern).expect("a fixed pattern")
});

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(\w+)\}|\$\((\w+)\)|\$(\w+)|%(\w+)%").expect("a fixed pattern")
});

/// The commands of a script, with its variables filled in: after `P=d`, `./${P}2` runs `d2`.
pub fn commands_in(script: &str) -> Vec<String> {
    let (mut commands, mut values) = (Vec::new(), HashMap::<String, String>::new());
    let lines = || script.lines().filter(|it| !runs_nothing(it));
    let used = lines().flat_map(|it| VARIABLE.captures_iter(it));
    let used: BTreeSet<&str> = used.map(|it| it.extract::<1>().1[0]).collect();
    for line in lines() {
        let command = VARIABLE.replace_all(line, |variable: &Captures| {
            let (whole, [name]) = variable.extract();
            values.get(name).map_or(whole, String::as_str).to_owned()
        });
        // A variable names its program where it is used, by when it may have another value.
        let command = ASSIGNMENT.replace_all(&command, |assignment: &Captures| {
            let (whole, [name, value]) = assignment.extract();
            // A number is a count of rounds, and a longer value no program's name.
            let may_name = value.contains(char::is_alphabetic) && value.len() <= MAX_VALUE;
            let is_a_command = value.starts_with("$(") || value.starts_with('`');
            if !may_name || is_a_command || !used.contains(name) {
                return whole.to_owned();
            }
            values.insert(name.to_owned(), value.to_owned());
            String::new()
        });
        commands.push(command.into_owned());
    }
    commands
}

/// The words of a command that may name a program. The `1` of `errorlevel 1` and the `i` of `$i` do not
/// mean `1.cpp` and `i.cpp`.
pub fn programs(command: &str) -> impl Iterator<Item = String> {
    let placed = IN_A_PROGRAMS_PLACE.captures_iter(command);
    let placed: BTreeSet<String> = placed
        .map(|it| it.extract::<1>().1[0].to_lowercase())
        .collect();
    let is_telling = |word: &str| word.len() > 1 && !word.bytes().all(|it| it.is_ascii_digit());
    words(command).filter(move |it| is_telling(it) || placed.contains(it))
}

/// The paths into other folders that a command compiles or runs. What it only copies is a template.
pub fn paths_in(command: &str) -> impl Iterator<Item = PathBuf> {
    let builds = TOOL.is_match(command);
    let words = command.split(|it: char| it.is_whitespace() || "\"'<>|;&=()".contains(it));
    let paths = words.map(|it| PathBuf::from(it.replace('\\', "/").trim_start_matches("./")));
    paths.filter(move |it| builds && it.is_relative() && it.components().count() > 1)
}

/// A line of a script that is only there to be read, or that tidies up.
fn runs_nothing(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '@']).to_lowercase();
    let is_echo = line.starts_with("echo") && !line.contains('|');
    let deletes = ["rm ", "del "].iter().any(|it| line.starts_with(it));
    is_echo
        || (deletes && !line.contains([';', '&', '|']))
        || ["#", "::", "rem "]
            .iter()
            .any(|mark| line.starts_with(mark))
}

/// The names of files, and whatever else stands between marks that no name holds.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"._-%".contains(it));
    words.map(str::to_lowercase)
}

/// Its literals, if it starts programs, apart from prose such as "Test passed".
pub fn commands_of(mentions: &Mentions) -> impl Iterator<Item = &str> {
    let is_command = |it: &&str| !it.contains(' ') || it.contains(['/', '\\', '<', '>', '|', '.']);
    mentions
        .literals
        .lines()
        .filter(move |it| mentions.launches > 0 && is_command(it))
}

/// Whether the `words` of some commands hold a source, or what is built from it.
pub fn is_named(source: &Name, words: &BTreeSet<String>) -> bool {
    let whole = &source.whole;
    let is_a_program = |word: &String| {
        let path = Path::new(word);
        let has_its_stem = path.file_stem().is_some_and(|stem| *stem == **whole);
        has_its_stem && (files::has_extension(path, "exe") || Language::of(path).is_some())
    };
    words.contains(whole) || words.iter().any(is_a_program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scripts_variables_are_filled_in_and_its_tidying_is_left_out() {
        for (script, last) in [
            ("P=d\nmake ${P} ${P}2 $Q", "make d d2 $Q"),
            ("set \"name=a\"\n%name%_bf < %name%.in", "a_bf < a.in"),
            ("A := x\nB=$(A)y\n./$B\n\trm -f a b c", "./xy"),
            ("r=$(./a)\necho $r", "r=$(./a)"),
            ("i=1\n./gen > $i", "./gen > $i"),
        ] {
            assert_eq!(commands_in(script).last().unwrap(), last);
        }
        assert_eq!(commands_in("P=a\nP=b\n./$P").concat(), "./b");
    }

    #[test]
    fn a_letter_or_a_number_names_a_program_only_in_its_place() {
        for (command, short) in [
            ("if not errorlevel 1 goto again", ""),
            ("for i in $(seq 1 100); do ./a $i; done", "a"),
            ("g++ -o b x.cpp && 1 < in", "b 1"),
            ("i=1; name=F", "f"),
            ("g++ E.cpp -std=c++23", ""),
            ("\"c<in>out\"", "c"),
        ] {
            let found = Vec::from_iter(programs(command).filter(|it| it.len() == 1));
            assert_eq!(found.join(" "), short, "{command}");
        }
    }
}
