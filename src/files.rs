//! Listing folders, and writing files without ever replacing one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TEMPORARY: &str = ".duipai-saving-";

/// Removes those of `paths` that a run left when it was killed inside [`write_new`].
pub fn remove_half_written(paths: &[PathBuf]) {
    let is_temporary = |path: &&PathBuf| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY))
    };
    for path in paths.iter().filter(is_temporary) {
        // A young one may belong to a run that is still going.
        let age = fs::metadata(path)
            .and_then(|about| about.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age > Some(Duration::from_secs(60)) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Writes a file in one step, unless there is one already. Says whether it did.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<bool> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Opened the ordinary way, so that it gets the usual permissions and not those of a secret.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY)
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(content)?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        persisted => persisted.map(|_| true).map_err(|failed| failed.error),
    }
}

/// The files in `folder` and up to `depth` levels below it, in order of their paths.
pub fn files_in(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if path.is_file() {
            files.push(path.strip_prefix(".").map_or(path.clone(), Path::to_owned));
        } else if path.is_dir() && depth > 0 && !name.to_string_lossy().starts_with('.') {
            files.extend(files_in(&path, depth - 1)?);
        }
    }
    files.sort();
    Ok(files)
}
