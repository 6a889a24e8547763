//! The per-user cache of builds. An entry is made elsewhere and renamed into place, so it is whole or absent.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use crate::exec::Scratch;
use crate::text::MIB;

const DEFAULT_LIMIT: u64 = 1024 * MIB;
/// Share-locked by each run that uses the entry, and touched so that eviction knows when that was.
const IN_USE: &str = "in-use.lock";
const KEY_LEN: usize = 32;

pub struct Cache {
    root: PathBuf,
    scratch: Scratch,
}

pub struct Entry {
    pub folder: PathBuf,
    _in_use: File,
}

impl Cache {
    pub fn usual_root() -> Option<PathBuf> {
        let chosen = std::env::var_os("DUIPAI_CACHE")
            .filter(|root| !root.is_empty())
            .map(PathBuf::from);
        std::path::absolute(chosen.or_else(|| Some(dirs::cache_dir()?.join("duipai")))?).ok()
    }

    pub fn open(root: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&root)?;
        Ok(Self {
            scratch: Scratch::new(&root)?,
            root,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder to build in, on the cache's own file system.
    pub fn workshop(&self) -> io::Result<TempDir> {
        self.scratch.folder()
    }

    pub fn get(&self, key: &str) -> Option<Entry> {
        let folder = self.root.join(key);
        let in_use = File::options()
            .read(true)
            .write(true)
            .open(folder.join(IN_USE))
            .ok()?;
        // Without locks or times the entry still works; it is only evicted less wisely.
        let _ = (in_use.lock_shared(), in_use.set_modified(SystemTime::now()));
        folder.join(IN_USE).exists().then_some(Entry {
            folder,
            _in_use: in_use,
        })
    }

    pub fn put(&self, key: &str, built: TempDir) -> io::Result<Entry> {
        File::create(built.path().join(IN_USE))?;
        let renamed = fs::rename(built.path(), self.root.join(key));
        // If the rename failed because another run got there first, its entry is as good.
        let entry = self
            .get(key)
            .ok_or_else(|| renamed.err().unwrap_or(io::ErrorKind::NotFound.into()))?;
        self.evict();
        Ok(entry)
    }

    /// A small text kept under `key`, which unlike an entry can be replaced.
    pub fn memo(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.root.join(key).with_extension("memo")).ok()
    }

    pub fn set_memo(&self, key: &str, text: &str) -> io::Result<()> {
        let workshop = self.workshop()?;
        let mut file = tempfile::NamedTempFile::new_in(workshop.path())?;
        file.write_all(text.as_bytes())?;
        file.persist(self.root.join(key).with_extension("memo"))
            .map(drop)
            .map_err(|failed| failed.error)
    }

    /// Removes the least recently used entries that no run is using, until the cache fits its limit.
    fn evict(&self) {
        let chosen = std::env::var("DUIPAI_CACHE_SIZE")
            .ok()
            .and_then(|size| crate::cli::options::parse_size(&size).ok());
        let is_ours = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
            stem.len() == KEY_LEN && stem.iter().all(u8::is_ascii_hexdigit)
        };
        let described = |path: PathBuf| {
            let marker = if path.is_dir() {
                path.join(IN_USE)
            } else {
                path.clone()
            };
            Some((
                fs::metadata(&marker).ok()?.modified().ok()?,
                size_of_tree(&path),
                marker,
                path,
            ))
        };
        let mut entries: Vec<_> = paths_in(&self.root)
            .filter(is_ours)
            .filter_map(described)
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, ..)| size).sum();
        for (_, size, marker, path) in entries {
            if total <= chosen.unwrap_or(DEFAULT_LIMIT) {
                break;
            }
            let Some(lock) = File::open(marker)
                .ok()
                .filter(|lock| lock.try_lock().is_ok())
            else {
                continue;
            };
            if crate::exec::HOST == crate::exec::Host::Windows {
                // Windows cannot move a folder that holds an open file, which also protects an entry in use.
                drop(lock);
            }
            // Moved first, so that a kill cannot leave half an entry under a valid name.
            if self
                .workshop()
                .and_then(|bin| fs::rename(&path, bin.path().join("evicted")))
                .is_ok()
            {
                total -= size;
            }
        }
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn size_of_tree(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(about) if about.is_dir() => paths_in(path).map(|inner| size_of_tree(&inner)).sum(),
        about => about.map_or(0, |about| about.len().next_multiple_of(4096)),
    }
}
