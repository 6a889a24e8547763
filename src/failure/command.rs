//! The command that replays a failure, safe to paste into a shell.

use std::path::{Component, Path};

use super::{Failure, Programs, Recorded};
use crate::exec::{HOST, Host};
use crate::toolchain::Language;

impl Recorded {
    /// Whether it reads as a source file below the current folder, which is all that a replay builds unasked.
    fn is_plain_source(&self) -> bool {
        let path = Path::new(&self.path);
        let stays_inside = path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        stays_inside && Language::of(path).is_some() && (!self.path.contains(' ') || path.is_file())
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
            words.extend(
                program
                    .iter()
                    .filter(|program| !program.is_plain_source())
                    .flat_map(|program| [flag.to_owned(), program.path.clone()]),
            );
        }
        let flags = solution
            .as_ref()
            .filter(|solution| !solution.flags.is_empty());
        words.extend(flags.map(|solution| {
            format!(
                "--flags={}",
                solution
                    .flags
                    .iter()
                    .map(|flag| quote(flag))
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        }));
        words
            .iter()
            .map(|word| quote(word))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// One word of a command that the user may paste into a shell.
fn quote(word: &str) -> String {
    let is_plain = |letter: char| {
        letter.is_alphanumeric()
            || "-_./=+:".contains(letter)
            || (HOST == Host::Windows && letter == '\\')
    };
    match HOST {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        // Neither cmd nor PowerShell can be stopped from expanding these inside double quotes.
        Host::Windows => format!(
            "\"{}\"",
            word.replace('"', "'").replace(['$', '`', '%'], "?")
        ),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
