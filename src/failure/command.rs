//! The command that replays a failure, safe to paste into a shell.

use std::path::Path;

use super::{Failure, Programs, Recorded};
use crate::files;
use crate::toolchain::{Language, command_line};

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
        if let (Some(python), None) = (&self.python, self.usual_python()) {
            words.push(format!("--python={python}"));
        }
        command_line(&words)
    }

    /// Its interpreter, if that is a name such as `pypy3` or `python3.8`, which is all that a replay
    /// runs unasked.
    pub fn usual_python(&self) -> Option<&str> {
        let name = self.python.as_deref()?;
        let family = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        ["python", "pypy"].contains(&family).then_some(name)
    }
}
