//! The failure files among the paths that a user names.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files::{self, files_in};
use crate::model::{Error, Result};
use crate::text;

/// JSON with none of these at its top is some other tool's.
const TELLING_KEYS: [&str; 3] = ["verdict", "original_input", "duipai"];

/// The files named, and those down to `depth` in the folders named that are meant to be failures.
/// A damaged one is among them, so that it is reported.
pub fn files_among(paths: &[PathBuf], depth: usize) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let beside = path.with_extension("json");
        if path.is_dir() {
            let inside = files_in(path, depth).map_err(Error::reading(path))?;
            found.extend(inside.into_iter().filter(|file| is_meant_as_failure(file)));
        } else if files::has_extension(path, "in") && beside.is_file() {
            found.push(beside);
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}

fn is_meant_as_failure(path: &Path) -> bool {
    if !files::has_extension(path, "json") {
        return false;
    }
    let bytes = files::read(path, files::MAX_DATA).unwrap_or_default();
    match serde_json::from_slice::<Value>(&text::without_bom(&bytes)) {
        Ok(json) => TELLING_KEYS.iter().any(|key| json.get(key).is_some()),
        Err(_) => true,
    }
}
