//! `duipai test DIR` works in that folder, as if it had been started there.

use std::path::{Path, PathBuf};

use super::TestArgs;
use crate::model::{Error, Result};
use crate::toolchain::{Spec, command_line};

impl TestArgs {
    /// Goes there. What the flags name from here is still found.
    pub fn enter_folder(&mut self) -> Result<()> {
        let Some(folder) = self.folder.take() else {
            return Ok(());
        };
        let inside =
            path_clean::clean(std::path::absolute(&folder).map_err(Error::reading(&folder))?);
        let judging = &mut self.judging;
        let helpers = [
            &mut self.format,
            &mut judging.brute,
            &mut judging.checker,
            &mut judging.validator,
            &mut judging.interactor,
        ];
        for name in helpers.into_iter().flatten().chain(&mut self.sol) {
            *name = as_seen_from(&inside, name);
        }
        let reports = &mut self.reports;
        for path in [&mut reports.junit, &mut reports.markdown, &mut reports.html]
            .into_iter()
            .flatten()
        {
            *path = std::path::absolute(&path).map_err(Error::writing(path))?;
        }
        std::env::set_current_dir(&folder).map_err(Error::reading(&folder))
    }
}

/// A path or a command line. What names nothing here is left to be looked for in `folder`.
fn as_seen_from(folder: &Path, name: &str) -> String {
    let moved = |word: &str| {
        let path: PathBuf = path_clean::clean(std::path::absolute(word).ok()?);
        let below = path
            .strip_prefix(folder)
            .ok()
            .filter(|it| *it != Path::new(""));
        let is_a_path = path.exists() && word.parse::<f64>().is_err();
        is_a_path.then(|| below.unwrap_or(&path).display().to_string())
    };
    if let Some(path) = moved(name) {
        return path;
    }
    let words = Spec::split(name).unwrap_or_default();
    if words.iter().all(|it| moved(it).is_none()) {
        return name.to_owned();
    }
    command_line(&Vec::from_iter(
        words.into_iter().map(|it| moved(&it).unwrap_or(it)),
    ))
}
