//! The folder of failures. Files appear whole or not at all, and nothing that is already there is touched.

use std::fs;
use std::io::{self};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::files::{files_in, remove_half_written, write_new};
use crate::model::{Error, Result};

pub struct Store {
    pub folder: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Saved {
    pub path: PathBuf,
    /// The files that this save made, as opposed to found.
    created: Vec<PathBuf>,
}

impl Saved {
    /// A file from an earlier run that holds an unshrunk failure, and may give way to the shrunk one.
    pub fn superseding(path: &Path, failure: &Failure) -> Self {
        let input = Some(path.with_extension("in"))
            .filter(|input| fs::read(input).is_ok_and(|bytes| bytes == *failure.input));
        Self {
            path: path.to_owned(),
            created: [path.to_owned()].into_iter().chain(input).collect(),
        }
    }

    /// Removes what this save made, once a better file stands in its place.
    pub fn withdraw(self) {
        for path in self.created {
            // At worst a larger reproduction stays beside the small one.
            let _ = fs::remove_file(path);
        }
    }
}

impl Store {
    /// Saves the JSON under a name made from its content, with the input beside it as a `.in` file.
    pub fn save(&self, failure: &Failure) -> Result<Saved> {
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut json = serde_json::to_vec_pretty(failure)?;
            json.push(b'\n');
            let identity = failure.identity();
            for digits in 6..=identity.len() {
                let name = format!(
                    "{}-{}-{}.json",
                    label(failure),
                    failure.verdict,
                    &identity[..digits]
                )
                .to_lowercase();
                let path = self.folder.join(name);
                let input = path.with_extension("in");
                if input.exists() && fs::read(&input).ok().as_deref() != Some(&failure.input) {
                    continue;
                }
                if write_new(&path, &json)? {
                    let created = [path.clone()]
                        .into_iter()
                        .chain(write_new(&input, &failure.input)?.then_some(input))
                        .collect();
                    return Ok(Saved { path, created });
                }
                if Failure::load(&path).is_ok_and(|there| there.identity() == identity) {
                    return Ok(Saved {
                        path,
                        created: Vec::new(),
                    });
                }
            }
            Err(io::ErrorKind::AlreadyExists.into())
        };
        write().map_err(Error::writing(&self.folder))
    }

    /// The failures directly in the folder. Files that are not failures are none of duipai's business.
    pub fn saved(&self) -> Vec<(PathBuf, Failure)> {
        let paths = files_in(&self.folder, 0).unwrap_or_default();
        remove_half_written(&paths);
        let is_json = |path: &PathBuf| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        };
        paths
            .into_iter()
            .filter(is_json)
            .filter_map(|path| Failure::load(&path).ok().map(|failure| (path, failure)))
            .collect()
    }
}

fn label(failure: &Failure) -> String {
    let last_word = failure
        .solution_name()
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let stem = Path::new(last_word)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let safe: String = stem
        .chars()
        .map(|letter| {
            if letter.is_alphanumeric() {
                letter
            } else {
                '_'
            }
        })
        .take(32)
        .collect();
    failure.problem.clone().unwrap_or(safe)
}
