//! From the words of a command line to [`Options`].

use std::ffi::OsString;
use std::path::Path;

use clap::{FromArgMatches, ValueEnum};

use super::{Command, Options, help};
use crate::model::{Lang, Message};
use crate::problem::builtin;
use crate::toolchain::Language;

/// The flags that every command takes, and that take no value.
const GLOBAL_SWITCHES: [&str; 3] = ["--json", "-v", "--verbose"];
/// The flags that need no command.
const QUESTIONS: [&str; 4] = ["--help", "-h", "--version", "-V"];

/// Why there are no options to act on.
pub enum NoOptions {
    /// Help or the version was asked for, and here it is.
    Answered(String),
    Refused(Message),
}

impl Options {
    pub fn read(args: &[OsString]) -> Result<Self, NoOptions> {
        let words: Vec<String> = args
            .iter()
            .map(|arg| arg.to_string_lossy().into_owned())
            .collect();
        // Before parsing, because help and errors are in that language too.
        if let Some(lang) = language(&words) {
            lang.choose();
        }
        let command = help::command();
        let mut args = args.to_vec();
        match first_word(&words) {
            Some((at, "help")) => {
                args.remove(at);
                args.push("--help".into());
            }
            Some((_, word))
                if command.find_subcommand(word).is_some() || QUESTIONS.contains(&word) => {}
            // `duipai p3208` and a bare `duipai` mean `duipai run ...`.
            _ => args.insert(args.len().min(1), "run".into()),
        }
        let matches = command.try_get_matches_from(args)?;
        let mut options = Self::from_arg_matches(&matches)?;
        if let Command::Run(run) | Command::Export { run, .. } = &mut options.command
            && let Some(solution) = run.problem.take_if(|name| names_a_program(name))
        {
            run.settings.sol.insert(0, solution);
        }
        if let Command::Test(test) = &mut options.command
            && let Some(solution) = test
                .folder
                .take_if(|it| Language::of(it).is_some() && !it.is_dir())
        {
            test.sol.insert(0, solution.display().to_string());
        }
        Ok(options)
    }
}

impl From<clap::Error> for NoOptions {
    fn from(error: clap::Error) -> Self {
        if error.use_stderr() {
            return Self::Refused(help::explain(&error));
        }
        Self::Answered(format!("{}\n", error.to_string().trim_end()))
    }
}

/// `p3208` is the built-in problem, even beside a program of that name.
fn names_a_program(word: &str) -> bool {
    let is_builtin = word.eq_ignore_ascii_case("all") || builtin::find(word).is_ok();
    !is_builtin && (Language::of(Path::new(word)).is_some() || Path::new(word).is_file())
}

fn language(words: &[String]) -> Option<Lang> {
    (0..words.len()).find_map(|at| {
        let name = match words[at].as_str() {
            "--lang" => words.get(at + 1)?,
            word => word.strip_prefix("--lang=")?,
        };
        Lang::from_str(name, true).ok()
    })
}

/// After the program's name and the global flags, with its index.
fn first_word(words: &[String]) -> Option<(usize, &str)> {
    let is_global = |at: usize| {
        GLOBAL_SWITCHES.contains(&words[at].as_str())
            || words[at].starts_with("--lang")
            || words[at - 1] == "--lang"
    };
    let at = (1..words.len()).find(|&at| !is_global(at))?;
    Some((at, &words[at]))
}
