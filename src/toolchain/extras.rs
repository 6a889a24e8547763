//! What a problem package adds to its programs' builds.

use std::path::{Path, PathBuf};

use crate::model::Result;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extras {
    /// Absolute. For C and C++.
    pub include_folders: Vec<PathBuf>,
    /// Each a name and a text, which the package's own tools would write into its top folder.
    pub headers: Vec<(String, String)>,
    /// Whether solutions in Python are run with PyPy, if that is installed.
    pub prefers_pypy: bool,
    /// Each a program's source, and another source that is built with it.
    companions: Vec<(PathBuf, PathBuf)>,
}

impl Extras {
    pub fn add_companion(&mut self, main: &Path, other: &Path) -> Result<()> {
        let pair = (std::path::absolute(main)?, std::path::absolute(other)?);
        self.companions.push(pair);
        Ok(())
    }

    pub(super) fn companions_of(&self, main: &Path) -> impl Iterator<Item = &PathBuf> {
        let pairs = self.companions.iter().filter(move |it| it.0 == main);
        pairs.map(|it| &it.1)
    }
}
