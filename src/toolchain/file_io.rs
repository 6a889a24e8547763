//! Programs that read and write named files.
//!
//! `shims/io.c` and `shims/duipai_io.py` see each open. A path that would leave the private folder,
//! or whose folder is not there, is cut down to its last part. An absolute path into a folder that
//! exists may be a table or a log, and is left alone, unless it is to become a standard stream or is
//! named like an input or an output. When a program that takes input opens a file that is not there,
//! the shim makes it a copy of stdin, unless it is named like `.local` or [`STDIN_ONLY`] is there.
//! Each such open is a line of [`LOG`]: a letter, then the name.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{Outcome, Role};
use crate::text;

const LOG: &str = ".duipai-opened";
pub(super) const STDIN_ONLY: &str = ".duipai-stdin-only";
const LOG_WORDS: [&str; 5] = ["err", "error", "stderr", "log", "debug"];

/// One line such as `n = 5, seed = 1`, which is no input.
static REMARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\p{L}.*?(?:=|: |：) ?[0-9].*$").expect("a fixed pattern"));

/// What an input file means to a solution.
#[derive(PartialEq)]
pub enum FileUse {
    /// It reads no stdin, or the user has said that the judge gives it a file.
    Needed,
    /// It has been wrong with this file, and right without.
    MisledBy(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// To be read, and it was not there.
    Missing,
    /// To be read, by an absolute path.
    Outside,
    Written,
    AsStdout,
    AsStderr,
}

fn opens(outcome: &Outcome) -> Vec<(Open, String)> {
    let log = String::from_utf8_lossy(outcome.file(LOG).unwrap_or_default());
    let open = |line: &str| {
        let (letter, name) = line.split_once(' ')?;
        let open = match letter {
            "r" => Open::Missing,
            "x" => Open::Outside,
            "o" => Open::AsStdout,
            "e" => Open::AsStderr,
            _ => Open::Written,
        };
        Some((open, name.trim_start_matches("./").to_owned()))
    };
    log.lines().filter_map(open).collect()
}

fn opened(outcome: &Outcome, wanted: Open) -> Vec<String> {
    let opens = opens(outcome)
        .into_iter()
        .filter(|(open, _)| *open == wanted);
    opens.map(|(_, name)| name).collect()
}

/// The files that a program tried to read, and had not been given.
pub fn missing_files(outcome: &Outcome) -> Vec<String> {
    opened(outcome, Open::Missing)
}

/// The user's file that a solver has read in place of its input, if it has read nothing else.
pub(super) fn stale_input(outcome: &Outcome) -> Option<String> {
    if outcome.read_stdin || !missing_files(outcome).is_empty() {
        return None;
    }
    opened(outcome, Open::Outside).into_iter().next()
}

/// `logic.ans` has `ans` for a word, and not `log`.
fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split(|it: char| !it.is_alphabetic())
        .any(|word| words.contains(&word))
}

pub fn is_output(name: &str) -> bool {
    has_word(
        name,
        &["out", "output", "ans", "answer", "result", "stdout"],
    )
}

pub fn is_input(name: &str) -> bool {
    has_word(name, &["in", "inp", "input"])
}

pub(super) fn is_log(name: &str) -> bool {
    let is_data = ["in", "out", "ans"].iter().any(|it| name.ends_with(it));
    !is_data && has_word(name, &LOG_WORDS)
}

/// Makes the file that holds a solver's answer, or a generator's input, its output. `given` are the
/// names that the input was laid out under.
pub(super) fn take_output(outcome: &mut Outcome, role: Role, drives: bool, given: &[String]) {
    let opens = opens(outcome);
    let has_input_file = !given.is_empty() || !missing_files(outcome).is_empty();
    let is_silent = text::is_blank(&outcome.output);
    let line = outcome.output.trim_ascii();
    let only_remarks = role == Role::Generator && REMARK.is_match(line);
    let mut candidates = Vec::new();
    for (at, (name, content)) in outcome.files.iter().enumerate() {
        // The last open counts, since a program may look for a file and then write it.
        let order = opens.iter().rposition(|it| it.1 == *name);
        let open = order.map_or(Open::Written, |order| opens[order].0);
        let (has_the_name, outranks_stdout) = match role {
            Role::Generator => {
                let is_announced = only_remarks && content.len() > line.len() && !is_output(name);
                (is_input(name), drives || is_input(name) || is_announced)
            }
            _ => (
                is_output(name),
                has_input_file && is_output(name) && !has_word(name, &LOG_WORDS),
            ),
        };
        // A generator may keep its next seed in a file, which it first reads.
        let is_state = role == Role::Generator
            && !has_the_name
            && opens.contains(&(Open::Missing, name.clone()));
        let may_be_it = match open {
            _ if is_state && !is_silent => false,
            Open::AsStdout => is_silent || !is_log(name),
            Open::Written => !is_log(name) && (is_silent || outranks_stdout),
            Open::Missing | Open::Outside | Open::AsStderr => false,
        };
        if may_be_it && !text::is_blank(content) && !name.starts_with(".duipai") {
            candidates.push(((!has_the_name, open != Open::AsStdout, order), at));
        }
    }
    if let Some(((lacks_the_name, is_not_stdout, _), at)) = candidates.into_iter().min() {
        outcome.output_is_a_guess = lacks_the_name && is_not_stdout && !has_input_file;
        outcome.output = std::mem::take(&mut outcome.files[at].1).into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file holds its own name.
    fn taken(role: Role, log: &str, stdout: &'static str) -> String {
        let mut outcome = Outcome::of_answer(stdout);
        outcome.files = vec![(LOG.to_owned(), log.replace(", ", "\n").into())];
        for (_, name) in opens(&outcome) {
            outcome.files.push((name.clone(), name.into()));
        }
        take_output(&mut outcome, role, false, &[]);
        String::from_utf8(outcome.output.into()).unwrap()
    }

    #[test]
    fn the_answer_is_where_the_program_put_it() {
        for (log, stdout, expected) in [
            ("r route.inp, o logic.ans", "", "logic.ans"),
            ("r input.txt, w output.txt", "done", "output.txt"),
            ("r x.in, w result.txt", "Done", "result.txt"),
            ("r a.in, w debug.out", "5", "5"),
            ("r a.in, e trace, w result", "", "result"),
            ("r a.in, o a.out, o CON", "", "a.out"),
            ("r a.in", "", ""),
        ] {
            assert_eq!(taken(Role::Solution, log, stdout), expected, "{log}");
        }
        assert_eq!(taken(Role::Generator, "r seed, o seed", "5"), "5");
        assert_eq!(taken(Role::Generator, "w test.txt", "n = 5"), "test.txt");
        assert_eq!(taken(Role::Generator, "w test.txt", "16:12"), "16:12");
        assert_eq!(taken(Role::Generator, "r a.in, w a.in", "done"), "a.in");
        let log = "w 2.ans, w 9.in, w 10.in";
        assert_eq!(taken(Role::Generator, log, "wrote them"), "9.in");
    }
}
