//! A program in a Kattis package is a file, or a folder of sources.

use std::fs;
use std::path::{Path, PathBuf};

use super::Reader;
use crate::files::{self, files_in};
use crate::model::{Error, Result, msg};
use crate::problem::package::below;
use crate::problem::package::field::complaint;
use crate::toolchain::{Language, Mentions};

/// What lies among programs, and is none.
const NOT_SOURCES: [&str; 9] = ["", "h", "hpp", "txt", "md", "yaml", "class", "exe", "pyc"];

/// The files and folders in `folder`, in order. There are none if it is missing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
        paths.push(entry?.path());
    }
    paths.retain(|path| {
        let (name, extension) = (files::name(path), path.extension().unwrap_or_default());
        let is_a_program = path.is_dir() || !NOT_SOURCES.iter().any(|it| extension == *it);
        is_a_program
            && !name.starts_with('.')
            && !name.ends_with('~')
            && !name.ends_with(".disabled")
            && name != "__pycache__"
    });
    paths.sort();
    Ok(paths)
}

impl Reader<'_> {
    /// The source that it starts from. `None` if duipai cannot build it.
    pub(super) fn main_source(&mut self, program: &Path) -> Result<Option<String>> {
        if !program.is_dir() {
            return Ok(Language::of(program).map(|_| files::as_text(program)));
        }
        if ["build", "run"].iter().any(|it| program.join(it).is_file()) {
            (self.package.skipped).push(msg!("package.scripts_ignored", path = program));
        }
        let mut sources = files_in(program, 0).map_err(Error::reading(program))?;
        sources.retain(|it| Language::of(it).is_some());
        let is_named_main = |path: &&PathBuf| {
            let stem = path.file_stem().unwrap_or_default();
            stem.eq_ignore_ascii_case("main") || stem == "__main__"
        };
        let has_main =
            |path: &&PathBuf| Mentions::of(path, &files::read_text(path).unwrap_or_default()).main;
        let main = match (&sources[..], sources.iter().find(is_named_main)) {
            ([only], _) | (_, Some(only)) => only,
            _ => match Vec::from_iter(sources.iter().filter(has_main))[..] {
                [only] => only,
                _ => return Ok(None),
            },
        };
        for other in &sources {
            if other != main && other.extension() == main.extension() {
                self.package.extras.add_companion(main, other)?;
            }
        }
        Ok(Some(files::as_text(main)))
    }

    /// As [`Reader::main_source`], with a note if it is skipped.
    pub(super) fn optional_program(&mut self, path: &Path) -> Result<Option<String>> {
        let source = self.main_source(path)?;
        if source.is_none() {
            (self.package.skipped).push(msg!("package.other_language", path));
        }
        Ok(source)
    }

    pub(super) fn input_validators(&mut self) -> Result<()> {
        for folder in ["input_format_validators", "input_validators"] {
            for program in entries(&below(self.root, folder))? {
                let source = self.optional_program(&program)?;
                self.package.validators.extend(source);
            }
        }
        Ok(())
    }

    pub(super) fn find_output_validator(&mut self) -> Result<Option<String>> {
        // The later formats have one, which is that folder itself.
        let folder = below(self.root, "output_validator");
        let mut programs = entries(&folder)?;
        if programs.iter().any(|it| it.is_file()) {
            programs = vec![folder];
        }
        programs.extend(entries(&below(self.root, "output_validators"))?);
        let (path, problem) = match &programs[..] {
            [] => return Ok(None),
            [path] => match self.main_source(path)? {
                Some(source) => return Ok(Some(source)),
                None => (path, msg!("package.cannot_build", path)),
            },
            [_, second, ..] => (second, msg!("package.second_output_validator")),
        };
        Err(complaint(&files::as_text(path), "", problem))
    }
}
