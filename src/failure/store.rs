//! The folder of failures. Files appear whole or not at all, and none is ever written over.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Failure;
use crate::files::{self, files_in, remove_half_written, write_new, write_new_with};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::text;

/// A name takes this many digits of the digest, and more only if another file has it.
const NAME_DIGITS: usize = 6;
const MAX_LABEL: usize = 32;

pub struct Store {
    folder: PathBuf,
}

pub struct Saved {
    pub path: PathBuf,
    /// The files that go when it is withdrawn.
    owned: Vec<PathBuf>,
    /// `None` if an earlier run saved it.
    digest: Option<String>,
}

impl Saved {
    /// The file in which an earlier run left `input` with its shrinking unfinished.
    pub fn earlier(path: &Path, input: &[u8]) -> Self {
        let mut owned = vec![path.to_owned()];
        let beside = path.with_extension("in");
        if holds(&beside, input) {
            owned.push(beside);
        }
        Self {
            path: path.to_owned(),
            owned,
            digest: None,
        }
    }

    /// Whether saving `failure` would give this very file.
    pub fn is_of(&self, failure: &Failure) -> bool {
        self.digest == Some(digest(failure))
    }

    /// Removes its files, once a better one stands in their place.
    pub fn withdraw(self) {
        for path in self.owned {
            // At worst a larger reproduction stays beside the small one.
            let _ = fs::remove_file(path);
        }
    }
}

impl Store {
    pub fn of(problem: &Problem) -> Self {
        Self {
            folder: problem.settings.failures_folder(),
        }
    }

    /// Saves the JSON under a name made from its content, with the input beside it as a `.in` file.
    pub fn save(&self, failure: &Failure) -> Result<Saved> {
        self.write(failure).map_err(Error::writing(&self.folder))
    }

    fn write(&self, failure: &Failure) -> io::Result<Saved> {
        fs::create_dir_all(&self.folder)?;
        let json = |file: &mut dyn io::Write| {
            serde_json::to_writer_pretty(&mut *file, failure)?;
            file.write_all(b"\n")
        };
        let digest = digest(failure);
        for digits in NAME_DIGITS..=digest.len() {
            let name = format!(
                "{}-{}-{}.json",
                label(failure),
                failure.verdict,
                &digest[..digits]
            );
            let path = self.folder.join(name.to_lowercase());
            let beside = path.with_extension("in");
            if beside.exists() && !holds(&beside, &failure.input) {
                continue;
            }
            if write_new_with(&path, json)? {
                let mut owned = vec![path.clone()];
                if write_new(&beside, &failure.input)? {
                    owned.push(beside);
                }
                return Ok(Saved {
                    path,
                    owned,
                    digest: Some(digest),
                });
            }
            if Failure::load(&path).is_ok_and(|there| self::digest(&there) == digest) {
                return Ok(Saved {
                    path,
                    owned: Vec::new(),
                    digest: Some(digest),
                });
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    /// The failures directly in the folder. Other files there are left alone.
    pub fn saved(&self) -> Vec<(PathBuf, Failure)> {
        let paths = files_in(&self.folder, 0).unwrap_or_default();
        remove_half_written(&paths);
        let mut saved = Vec::new();
        for path in paths {
            if files::has_extension(&path, "json")
                && let Ok(failure) = Failure::load(&path)
            {
                saved.push((path, failure));
            }
        }
        saved
    }
}

fn holds(path: &Path, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == content)
}

/// Shrinking may have got further while the input is still the same, and that is worth a new file.
fn digest(failure: &Failure) -> String {
    match &failure.resume {
        Some(resume) => text::digest([failure.identity(), format!("{resume:?}")]),
        None => failure.identity(),
    }
}

/// The built-in problem, or else the stem of the solution's name.
fn label(failure: &Failure) -> String {
    if let Some(problem) = &failure.problem {
        return problem.clone();
    }
    let file = failure
        .solution_name()
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let stem = Path::new(file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let safe = |letter: char| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '_'
        }
    };
    stem.chars().map(safe).take(MAX_LABEL).collect()
}
