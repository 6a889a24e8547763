//! Programs that read and write named files.
//!
//! `shims/io.c` and `shims/duipai_io.py` see each open. A path that would leave the private folder,
//! or whose folder is not there, is cut down to its last part; only an absolute path into a folder
//! that exists is left alone, unless it is to become a standard stream. When a program that takes
//! input opens a file that is not there, the shim makes it a copy of stdin.
//!
//! They write a line to [`LOG`] for each: `r NAME` for a file that was not there to be read,
//! `w NAME` for one that is written, and `o NAME` or `e NAME` if that is in place of stdout or stderr.

use crate::model::{Outcome, Role};
use crate::text;

const LOG: &str = ".duipai-opened";

/// Each with its kind.
fn opens(outcome: &Outcome) -> Vec<(char, String)> {
    let log = String::from_utf8_lossy(outcome.file(LOG).unwrap_or_default());
    let open = |line: &str| {
        let name = line.get(2..)?.trim_start_matches("./");
        Some((line.chars().next()?, name.to_owned()))
    };
    log.lines().filter_map(open).collect()
}

/// The files that a program tried to read, and had not been given.
pub fn missing_files(outcome: &Outcome) -> Vec<String> {
    let reads = opens(outcome).into_iter().filter(|(kind, _)| *kind == 'r');
    reads.map(|(_, name)| name).collect()
}

/// `logic.ans` has `ans` for a word, and not `log`.
fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split(|it: char| !it.is_alphabetic())
        .any(|word| words.contains(&word))
}

pub(super) fn is_output(name: &str) -> bool {
    has_word(name, &["out", "output", "ans", "answer", "stdout"])
}

fn is_input(name: &str) -> bool {
    has_word(name, &["in", "inp", "input"])
}

pub(super) fn is_log(name: &str) -> bool {
    let is_data = ["in", "out", "ans"].iter().any(|it| name.ends_with(it));
    !is_data && has_word(name, &["err", "error", "stderr", "log", "debug"])
}

/// Makes the file that holds a solver's answer, or a generator's input, its output. `given` are the
/// names that the input was laid out under.
pub(super) fn take_output(outcome: &mut Outcome, role: Role, drives: bool, given: &[String]) {
    if outcome.files.is_empty() {
        return;
    }
    let opens = opens(outcome);
    let opened_as = |kinds: &str, name: &str| {
        (opens.iter()).position(|(kind, opened)| kinds.contains(*kind) && opened == name)
    };
    let mut inputs = missing_files(outcome);
    inputs.extend_from_slice(given);
    let is_named_for_it = |name: &str| match role {
        Role::Generator => is_input(name),
        _ => is_output(name),
    };
    // Beside an answer on stdout, `debug.out` is no answer, but `a.out` is if the input was `a.in`.
    let pairs_with_input = |name: &str| {
        let stem = |name: &str| name.rsplit_once('.').map_or(name, |it| it.0).to_lowercase();
        let mut stems = inputs.iter().map(|input| stem(input));
        stems.any(|input| input == stem(name) || input.replace("in", "out") == stem(name))
    };
    let replaces_stdout = |name: &str| match role {
        Role::Generator => drives || is_input(name),
        _ => is_output(name) && pairs_with_input(name),
    };
    let is_silent = text::is_blank(&outcome.output);
    let may_be_taken = |(name, content): &&mut (String, Vec<u8>)| {
        let is_its_own = opened_as("re", name).is_none() || opened_as("ow", name).is_some();
        if !is_its_own || text::is_blank(content) || name.starts_with(".duipai") {
            return false;
        }
        let is_stdout = opened_as("o", name).is_some();
        (is_stdout && is_silent)
            || (!is_log(name) && (is_silent || is_stdout || replaces_stdout(name)))
    };
    let rank = |(name, _): &&mut (String, Vec<u8>)| {
        let order = opened_as("ow", name);
        (
            !is_named_for_it(name),
            is_log(name),
            opened_as("o", name).is_none(),
            order,
        )
    };
    if let Some((_, content)) = outcome
        .files
        .iter_mut()
        .filter(may_be_taken)
        .min_by_key(rank)
    {
        outcome.output = std::mem::take(content).into();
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
            ("r a.in, w debug.out", "5", "5"),
            ("r a.in, e trace, w result", "", "result"),
            ("r a.in, o a.out, o CON", "", "a.out"),
            ("r a.in", "", ""),
        ] {
            assert_eq!(taken(Role::Solution, log, stdout), expected, "{log}");
        }
        let log = "w 2.ans, w 9.in, w 10.in";
        assert_eq!(taken(Role::Generator, log, "wrote them"), "9.in");
    }
}
