//! Finds programs by the names that people usually give them.

use std::path::Path;

use super::Roles;
use crate::files::files_in;
use crate::model::{Error, Message, Result, Role, msg};
use crate::toolchain::Language;

const GENERATORS: &[&str] = &[
    "gen",
    "generator",
    "data",
    "rand",
    "random",
    "dm",
    "dmk",
    "maker",
    "mkdata",
    "datamaker",
    "生成器",
];
const BRUTES: &[&str] = &[
    "brute",
    "bf",
    "baoli",
    "暴力",
    "naive",
    "correct",
    "good",
    "slow",
    "bruteforce",
    "force",
];
/// Names that say "this is the one in doubt".
const SOLUTIONS: &[&str] = &["sol", "solve", "solution", "main", "my", "wa", "fast"];
const CHECKERS: &[&str] = &["checker", "spj", "chk"];
const VALIDATORS: &[&str] = &["validator", "val"];
const INTERACTORS: &[&str] = &["interactor"];
/// Under test beside a brute, and otherwise the reference.
const STANDARDS: &[&str] = &["std", "正解"];

impl Roles {
    /// Fills the open roles from the files in the current folder. Says whether it filled any.
    pub fn discover(&mut self) -> Result<bool> {
        let here = Path::new(".");
        let files: Vec<String> = files_in(here, 0)
            .map_err(Error::reading(here))?
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        self.choose_among(&files)
    }

    fn choose_among(&mut self, files: &[String]) -> Result<bool> {
        let filled_before = self.filled();
        let is_taken = |file: &str| {
            self.programs()
                .any(|(_, name)| name.trim_start_matches("./") == file)
        };
        let sources: Vec<&String> = files
            .iter()
            .filter(|file| Language::of(Path::new(file)).is_some() && !is_taken(file))
            .collect();
        let named = |names: &[&str]| {
            let mut found = sources.clone();
            found.retain(|file| names.contains(&role_name(file).as_str()));
            found
        };
        let known = [
            GENERATORS,
            BRUTES,
            SOLUTIONS,
            CHECKERS,
            VALIDATORS,
            INTERACTORS,
            STANDARDS,
        ]
        .concat();
        let mut others = sources.clone();
        others.retain(|file| !known.contains(&role_name(file).as_str()));

        if self.format.is_none() {
            fill(&mut self.generator, "--gen", named(GENERATORS))?;
        }
        if self.generator.is_none() {
            let is_format = |file: &&String| file.ends_with(".format") || *file == "format.txt";
            fill(
                &mut self.format,
                "--format",
                files.iter().filter(is_format).collect(),
            )?;
        }
        fill(&mut self.brute, "--brute", named(BRUTES))?;
        fill(&mut self.checker, "--checker", named(CHECKERS))?;
        fill(&mut self.validator, "--validator", named(VALIDATORS))?;
        fill(&mut self.interactor, "--interactor", named(INTERACTORS))?;

        let mut suspects = named(SOLUTIONS);
        let has_another_to_test =
            !suspects.is_empty() || !others.is_empty() || !self.solutions.is_empty();
        if self.brute.is_none() && has_another_to_test {
            fill(&mut self.brute, "--brute", named(STANDARDS))?;
        } else {
            suspects.extend(named(STANDARDS));
        }
        if self.solutions.is_empty() {
            let mut solution = None;
            fill(
                &mut solution,
                "--sol",
                if suspects.is_empty() {
                    others
                } else {
                    suspects
                },
            )?;
            self.solutions.extend(solution);
        }
        Ok(self.filled() > filled_before)
    }

    fn filled(&self) -> usize {
        self.programs().count() + self.format.iter().count()
    }

    /// The judging programs in the current folder that have been given no role.
    pub fn left_unused(&self) -> Vec<Message> {
        let mut fuller = self.clone();
        if fuller.discover().is_err() {
            return Vec::new();
        }
        let mut unused = Vec::new();
        for (role, name) in fuller.helpers() {
            let judges = matches!(role, Role::Brute | Role::Checker | Role::Interactor);
            if judges && self.helpers().all(|(_, used)| used != name) {
                unused.push(role.title(name));
            }
        }
        unused
    }
}

/// Gives an open role to its one candidate, if it has one.
fn fill(role: &mut Option<String>, flag: &str, candidates: Vec<&String>) -> Result<()> {
    if role.is_some() {
        return Ok(());
    }
    let mut candidates: Vec<String> = candidates.into_iter().cloned().collect();
    if candidates.len() > 1 {
        return Err(msg!("plan.ambiguous", flag, files = candidates.join(", ")).into());
    }
    *role = candidates.pop();
    Ok(())
}

/// `A__Generator.cpp` and `a_gen.py` are named for their last part.
fn role_name(file: &str) -> String {
    let stem = Path::new(file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let joined = stem.replace(['_', '-'], "");
    if [GENERATORS, BRUTES].concat().contains(&joined.as_str()) {
        joined
    } else {
        stem.rsplit(['_', '-'])
            .next()
            .unwrap_or_default()
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(files: &str) -> Result<String> {
        let mut roles = Roles::default();
        roles.choose_among(&files.split(' ').map(String::from).collect::<Vec<_>>())?;
        Ok([
            roles.generator.or(roles.format),
            roles.brute,
            roles.solutions.pop(),
        ]
        .map(Option::unwrap_or_default)
        .join(" "))
    }

    #[test]
    fn usual_names_get_their_roles() {
        assert_eq!(
            chosen("A.cpp A__Generator.cpp A__Good.cpp A").unwrap(),
            "A__Generator.cpp A__Good.cpp A.cpp"
        );
        assert_eq!(
            chosen("data.py 暴力.cpp std.cpp").unwrap(),
            "data.py 暴力.cpp std.cpp"
        );
        assert_eq!(
            chosen("input.format my.cpp std.cpp notes.cpp").unwrap(),
            "input.format std.cpp my.cpp"
        );
    }

    #[test]
    fn a_tie_asks_for_the_flag() {
        for (files, flag) in [
            ("gen.cpp gen.py bf.cpp a.cpp", "--gen"),
            ("gen.cpp bf.cpp a.cpp b.cpp", "--sol"),
            ("gen.cpp bf.cpp my.cpp std.cpp", "--sol"),
        ] {
            assert!(
                chosen(files)
                    .unwrap_err()
                    .message()
                    .to_string()
                    .contains(flag),
                "{files}"
            );
        }
    }
}
