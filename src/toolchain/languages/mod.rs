//! The languages that duipai builds. Each has a file here, and a line in [`LANGUAGES`].

pub mod cpp;
mod go;
mod java;
pub mod python;
mod python2;
mod rust;

use std::path::Path;

use super::job::{Built, Job};
use super::{Builder, Variant};
use crate::model::Result;

const LANGUAGES: [&Language; 6] = [
    &cpp::CPP,
    &cpp::C,
    &python::PYTHON,
    &rust::RUST,
    &java::JAVA,
    &go::GO,
];

/// The extensions of other languages that judges take.
const UNKNOWN: [&str; 24] = [
    "pas", "pp", "dpr", "kt", "kts", "scala", "cs", "fs", "js", "mjs", "ts", "rb", "php", "pl",
    "lua", "hs", "ml", "d", "nim", "zig", "swift", "jl", "dart", "cr",
];

pub struct Language {
    /// In lower case.
    extensions: &'static [&'static str],
    build: fn(&Builder, &Job) -> Result<Built>,
    /// The builds that duipai may make of its own accord, beside the one that the user asks for.
    variants: &'static [Variant],
    /// Whether `--flags` go into its builds.
    pub(super) takes_flags: bool,
}

impl Language {
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        LANGUAGES
            .into_iter()
            .find(|language| language.extensions.contains(&extension.as_str()))
    }

    /// Whether duipai's shims get into its programs on this system.
    pub fn has_shims(&self) -> bool {
        self.has(Variant::Taped)
    }

    /// Whether it is a source that duipai cannot build.
    pub fn is_unknown(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        UNKNOWN.iter().any(|it| extension.eq_ignore_ascii_case(it))
    }

    pub(super) fn build(&self, builder: &Builder, job: &Job) -> Result<Built> {
        (self.build)(builder, job)
    }

    pub(super) fn has(&self, variant: Variant) -> bool {
        self.variants.contains(&variant)
    }
}
