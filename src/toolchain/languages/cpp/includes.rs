//! The files, besides its source, that a build depends on.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::compiler::Compiler;
use crate::text;
use crate::toolchain::tool::prerequisites;

/// The variables that tell the compiler where to look.
const SEARCH_PATHS: [&str; 4] = [
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "LIBRARY_PATH",
];
/// The flags that do.
const SEARCH_FLAGS: [&str; 5] = ["-I", "-L", "-iquote", "-isystem", "-idirafter"];

pub fn search_paths() -> impl Iterator<Item = String> {
    let values = SEARCH_PATHS.into_iter().map(std::env::var_os);
    values.map(|value| value.unwrap_or_default().display().to_string())
}

impl Compiler<'_> {
    /// The user's files that the build read, by its `makefile`, and the places where a new file
    /// would be read instead. Those beside the source are relative, so that a copy of the folder is
    /// checked against its own.
    pub fn dependencies(&self, makefile: &Path) -> Vec<String> {
        let beside = self.job.spec.folder();
        let mut paths = self.places_searched();
        for name in prerequisites(makefile) {
            if !self.is_the_toolchains(Path::new(&name)) {
                paths.insert(beside.join(name));
            }
        }
        let name = |path: &PathBuf| {
            path.strip_prefix(beside)
                .unwrap_or(path)
                .display()
                .to_string()
        };
        paths.iter().map(name).collect()
    }

    /// Those change only with the compiler.
    fn is_the_toolchains(&self, header: &Path) -> bool {
        // The folder above `bin`, unless that is the root.
        let prefix = match self.tool.path.ancestors().nth(2) {
            Some(prefix) if prefix.parent().is_some() => prefix,
            _ => Path::new("/usr"),
        };
        let roots = [
            Path::new("/usr/include"),
            Path::new("/usr/lib"),
            &prefix.join("include"),
            &prefix.join("lib"),
            self.builder.cache.root(),
        ];
        roots.iter().any(|root| header.starts_with(root))
    }

    /// Every place for each `#include` and library, and the further sources that the flags name.
    fn places_searched(&self) -> BTreeSet<PathBuf> {
        static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?-u)#[ \t]*include[ \t]*[<"]([^>"\n]+)"#).expect("a fixed pattern")
        });
        let folders = self.search_folders();
        let mut places = BTreeSet::from_iter(self.inputs.iter().cloned());
        for library in self.flags.iter().filter_map(|flag| flag.strip_prefix("-l")) {
            places.extend(folders.iter().map(|it| it.join(format!("lib{library}.a"))));
        }
        let mut unread = self.inputs.clone();
        unread.push(self.job.spec.path.clone());
        let mut read = BTreeSet::new();
        while let Some(path) = unread.pop() {
            // By its real name, since `../lib/a.h` may include itself by a longer path each time.
            if !fs::canonicalize(&path).is_ok_and(|real| read.insert(real)) {
                continue;
            }
            for found in INCLUDE.captures_iter(&fs::read(&path).unwrap_or_default()) {
                let name = text::decode(&found[1]);
                for folder in folders.iter().map(PathBuf::as_path).chain(path.parent()) {
                    let place = folder.join(&name);
                    if !self.is_the_toolchains(&place) && places.insert(place.clone()) {
                        unread.push(place);
                    }
                }
            }
        }
        places
    }

    pub fn search_folders(&self) -> Vec<PathBuf> {
        let beside = self.job.spec.folder();
        let mut folders = vec![beside.to_owned()];
        for (at, flag) in self.flags.iter().enumerate() {
            let folder = match SEARCH_FLAGS.iter().find_map(|it| flag.strip_prefix(it)) {
                Some("") => self.flags.get(at + 1).map(String::as_str),
                attached => attached,
            };
            folders.extend(folder.map(|folder| beside.join(folder)));
        }
        for paths in search_paths().filter(|paths| !paths.is_empty()) {
            folders.extend(std::env::split_paths(&paths).map(|folder| beside.join(folder)));
        }
        folders
    }
}
