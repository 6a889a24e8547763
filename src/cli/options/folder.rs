//! `duipai test DIR` works in that folder, as if it had been started there.

use std::fs;
use std::path::Path;

use super::TestArgs;
use crate::files;
use crate::model::{Error, Result};
use crate::toolchain::{Spec, command_line};

impl TestArgs {
    /// Goes there. What the flags name from here is still found.
    pub fn enter_folder(&mut self) -> Result<()> {
        let Some(folder) = self.folder.take() else {
            return Ok(());
        };
        let inside = fs::canonicalize(&folder).map_err(Error::reading(&folder))?;
        if let Some(format) = &mut self.format
            && let Some(path) = path_from(&inside, format)
        {
            *format = path;
        }
        let judging = &mut self.judging;
        let helpers = [
            &mut judging.brute,
            &mut judging.checker,
            &mut judging.validator,
            &mut judging.interactor,
        ];
        for name in helpers.into_iter().flatten().chain(&mut self.sol) {
            *name = program_from(&inside, name);
        }
        let reports = &mut self.reports;
        let paths = [&mut reports.junit, &mut reports.markdown, &mut reports.html];
        for path in paths.into_iter().flatten() {
            *path = std::path::absolute(&path).map_err(Error::writing(path))?;
        }
        std::env::set_current_dir(&folder).map_err(Error::reading(&folder))
    }
}

/// What `word` is called in `folder`, if it names something here.
fn path_from(folder: &Path, word: &str) -> Option<String> {
    let path = Path::new(word);
    if !path.exists() || word.parse::<f64>().is_ok() {
        return None;
    }
    // A link to a file keeps its own name, which gives its language.
    let real = match path.is_dir() {
        true => fs::canonicalize(path).ok()?,
        false => fs::canonicalize(Path::new(".").join(path.parent()?))
            .ok()?
            .join(path.file_name()?),
    };
    let relative = files::as_text(&files::relative(&real, folder));
    Some(if relative.is_empty() {
        ".".to_owned()
    } else {
        relative
    })
}

/// A path or a command line. What names nothing here is left to be looked for in `folder`.
fn program_from(folder: &Path, name: &str) -> String {
    if let Some(path) = path_from(folder, name) {
        return path;
    }
    let words = Spec::split(name).unwrap_or_default();
    if words.iter().all(|it| path_from(folder, it).is_none()) {
        return name.to_owned();
    }
    let moved = |word: String| path_from(folder, &word).unwrap_or(word);
    command_line(&Vec::from_iter(words.into_iter().map(moved)))
}
