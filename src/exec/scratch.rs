//! A folder for one run's temporary files. If the run is killed, the next one removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::model::{Error, Result};

const PREFIX: &str = "duipai-scratch-";
/// Locked for as long as the folder's owner lives.
const LOCK: &str = "owner.lock";

pub struct Scratch {
    // Closed before the folder is removed, which Windows insists on.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn in_temporary_folder() -> Result<Self> {
        let mut temporary = std::env::temp_dir();
        // An empty `TMPDIR` means the same as none.
        if temporary.as_os_str().is_empty() {
            temporary = "/tmp".into();
        }
        Self::new(&std::path::absolute(&temporary)?).map_err(Error::writing(&temporary))
    }

    pub fn new(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        loop {
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
            let path = folder.path().join(LOCK);
            // Another run's sweep can take the folder before it is locked.
            match File::create(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
                Ok(lock) => {
                    // Where files cannot be locked, no sweep can lock this one either.
                    let _ = lock.lock();
                    if path.exists() {
                        return Ok(Self {
                            _lock: lock,
                            folder,
                        });
                    }
                }
            }
        }
    }

    /// A new, empty folder inside this one.
    pub fn folder(&self) -> io::Result<TempDir> {
        tempfile::Builder::new()
            .prefix("")
            .tempdir_in(self.folder.path())
    }
}

fn sweep(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| {
        entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|it| it.is_dir())
    });
    for folder in folders.map(|entry| entry.path()).collect::<Vec<PathBuf>>() {
        // A run that was killed while it removed a folder may have removed the lock first.
        let path = folder.join(LOCK);
        let lock = File::open(&path).or_else(|_| File::create_new(&path));
        if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Best effort: what cannot be removed belongs to someone else.
            let _ = fs::remove_dir_all(&folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_folders_are_swept() {
        let parent = tempfile::tempdir().unwrap();
        let abandoned = parent.path().join(format!("{PREFIX}old"));
        fs::create_dir(&abandoned).unwrap();
        fs::write(abandoned.join(LOCK), "").unwrap();
        let half_removed = parent.path().join(format!("{PREFIX}half"));
        fs::create_dir_all(half_removed.join("case")).unwrap();
        let living = Scratch::new(parent.path()).unwrap();
        drop(Scratch::new(parent.path()).unwrap());
        assert!(!abandoned.exists() && !half_removed.exists());
        assert!(living.folder.path().join(LOCK).exists());
    }
}
