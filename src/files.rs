//! Reading files up to a limit, listing folders, and writing files without ever replacing one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use crate::model::{Error, Result, msg};
use crate::text::{self, MIB};

/// The most that an input, a sample or a failure file may hold.
pub const MAX_DATA: u64 = 1024 * MIB;
/// The most that a source, a format or `duipai.toml` may hold.
pub const MAX_SOURCE: u64 = 16 * MIB;

const SCRIPT_EXTENSIONS: [&str; 4] = ["sh", "bat", "cmd", "ps1"];
const TEMPORARY: &str = ".duipai-saving-";
/// A younger temporary file may belong to a run that is still going.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Reads a whole file, or standard input for `-`, refusing more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || msg!("error.too_large", path, limit = text::size(limit)).into();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(Error::reading(path))?;
        if file.metadata().is_ok_and(|about| about.len() > limit) {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// A source, a format or a file of settings.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&read(path, MAX_SOURCE)?))
}

/// An input or an answer, as a judge would hold it.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    Ok(text::clean_input(&read(path, MAX_DATA)?))
}

/// Removes those of `paths` that a run left when it was killed inside [`write_new`].
pub fn remove_half_written(paths: &[PathBuf]) {
    for path in paths {
        if !name(path).starts_with(TEMPORARY) {
            continue;
        }
        let modified = fs::metadata(path).and_then(|about| about.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Writes a file in one step, unless there is one already. Says whether it did.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<bool> {
    write_new_with(path, |file| file.write_all(content))
}

/// As [`write_new`], for content that is too large to hold in memory once more.
pub fn write_new_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<bool> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    // Opened the ordinary way, so that it gets the usual permissions and not those of a secret.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY)
        .make_in(folder, |path| File::create_new(path))?;
    let mut buffered = BufWriter::new(&mut file);
    write(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    match file.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(failed.error),
    }
}

/// The files in `folder` and up to `depth` levels below it, in order of their paths.
pub fn files_in(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() {
            files.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
        } else if path.is_dir() && depth > 0 && !name(&path).starts_with('.') {
            files.extend(files_in(&path, depth - 1)?);
        }
    }
    files.sort();
    Ok(files)
}

/// A path as text. A zip from Windows may leave names in GBK, which [`find`] finds again.
pub fn as_text(path: &Path) -> String {
    match path.to_str() {
        Some(text) => text.to_owned(),
        None => {
            let parts = path
                .iter()
                .map(|part| text::decode(part.as_encoded_bytes()));
            PathBuf::from_iter(parts).display().to_string()
        }
    }
}

/// The file whose path is `text` by [`as_text`].
pub fn find(text: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(text) {
        if text.is_ascii() || path.join(part).exists() {
            path.push(part);
            continue;
        }
        let entries = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten();
        let mut names = entries.map(|entry| entry.file_name());
        path.push(names.find(|name| *part == *as_text(Path::new(name)))?);
    }
    path.is_file().then_some(path)
}

/// The way to `path` from the folder `from`, which are both absolute. Between two drives there is none,
/// and it is `path` itself.
pub fn relative(path: &Path, from: &Path) -> PathBuf {
    let mut up = PathBuf::new();
    for folder in from.ancestors() {
        if let Ok(rest) = path.strip_prefix(folder) {
            return up.join(rest);
        }
        up.push("..");
    }
    path.to_owned()
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// Whether it is named as a shell's script.
pub fn is_script(path: &Path) -> bool {
    SCRIPT_EXTENSIONS.iter().any(|it| has_extension(path, it))
}

/// Whether a path, by its text alone, leads to the folder that it starts from or below it.
pub fn stays_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
