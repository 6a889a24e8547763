//! The command that replays a failure, safe to paste into a shell.

use std::path::Path;

use super::{Failure, Programs, Recorded};
use crate::exec::{HOST, Host};
use crate::files;
use crate::toolchain::Language;

impl Recorded {
    /// Whether it reads as a source below the current folder, which is all that a replay builds
    /// unasked.
    fn is_plain_source(&self) -> bool {
        let path = Path::new(&self.path);
        let is_one_word = !self.path.contains(' ') || path.is_file();
        files::stays_inside(path) && Language::of(path).is_some() && is_one_word
    }
}

impl Failure {
    /// The command that runs it again, naming whatever a replay would not build unasked.
    pub fn replay_command(&self, path: &Path) -> String {
        let Programs {
            solution,
            checker,
            interactor,
            ..
        } = &self.programs;
        let mut words = vec![
            "duipai".to_owned(),
            "replay".to_owned(),
            path.display().to_string(),
        ];
        for (flag, program) in [
            ("--sol", solution),
            ("--checker", checker),
            ("--interactor", interactor),
        ] {
            if let Some(program) = program
                && !program.is_plain_source()
            {
                words.extend([flag.to_owned(), program.path.clone()]);
            }
        }
        if let Some(solution) = solution
            && !solution.flags.is_empty()
        {
            words.push(format!("--flags={}", command_line(&solution.flags)));
        }
        command_line(&words)
    }
}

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
