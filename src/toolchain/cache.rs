//! The per-user cache of builds. An entry is made elsewhere and renamed into place, so it is whole
//! or absent. Its manifest shows if a cleaner or a power cut has damaged it since.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use crate::exec::{HOST, Host, Scratch};
use crate::files::files_in;
use crate::model::{values, verbose};
use crate::text::{self, MIB};

const DEFAULT_LIMIT: u64 = 1024 * MIB;
/// Share-locked by each run that uses the entry, and touched so that eviction knows when that was.
const IN_USE: &str = "in-use.lock";
const KEY_LEN: usize = 32;
const MANIFEST: &str = "manifest.txt";
/// Of a larger file, such as a precompiled header, only the length is checked.
const MAX_HASHED: u64 = 16 * MIB;
/// Java's packages are folders.
const ENTRY_DEPTH: usize = 16;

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
    pub fn staging_folder(&self) -> io::Result<TempDir> {
        self.scratch.folder()
    }

    pub fn get(&self, key: &str) -> Option<Entry> {
        let folder = self.root.join(key);
        let marker = folder.join(IN_USE);
        let in_use = File::options().read(true).write(true).open(&marker).ok();
        // Locked before it is checked, since an eviction under way looks like damage.
        if let Some(in_use) = &in_use {
            // Without locks or times the entry still works; it is only evicted less wisely.
            let _ = in_use.lock_shared();
            let _ = in_use.set_modified(SystemTime::now());
        }
        if folder.exists() && !is_whole(&folder) {
            verbose!("log.damaged_entry", folder);
            drop(in_use);
            let _ = self.discard(&folder);
            return None;
        }
        // It may have been evicted while the lock was waited for.
        marker.exists().then_some(Entry {
            folder,
            _in_use: in_use?,
        })
    }

    pub fn put(&self, key: &str, built: TempDir) -> io::Result<Entry> {
        let in_use = File::create(built.path().join(IN_USE))?;
        fs::write(built.path().join(MANIFEST), manifest(built.path())?)?;
        // So that no other run evicts it as soon as it is in place. Windows cannot move a folder
        // that holds an open file.
        let _ = in_use.lock_shared();
        let _held = (HOST != Host::Windows).then_some(in_use);
        let place = || {
            let renamed = fs::rename(built.path(), self.root.join(key));
            // If the rename failed because another run got there first, its entry is as good.
            self.get(key)
                .ok_or_else(|| renamed.err().unwrap_or(io::ErrorKind::NotFound.into()))
        };
        // That entry may have been evicted since, which leaves room for this one.
        let entry = place().or_else(|_| place())?;
        self.evict();
        Ok(entry)
    }

    /// A small text kept under `key`, which unlike an entry can be replaced.
    pub fn memo(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.root.join(key).with_extension("memo")).ok()
    }

    pub fn set_memo(&self, key: &str, text: &str) -> io::Result<()> {
        let staging = self.staging_folder()?;
        let mut file = tempfile::NamedTempFile::new_in(staging.path())?;
        file.write_all(text.as_bytes())?;
        file.persist(self.root.join(key).with_extension("memo"))
            .map(drop)
            .map_err(|failed| failed.error)
    }

    /// Removes the least recently used entries that no run is using, until the cache fits its
    /// limit.
    fn evict(&self) {
        let limit = match std::env::var("DUIPAI_CACHE_SIZE") {
            Ok(size) => values::parse_size(&size).unwrap_or(DEFAULT_LIMIT),
            Err(_) => DEFAULT_LIMIT,
        };
        let mut items: Vec<Stored> = paths_in(&self.root).filter_map(Stored::at).collect();
        items.sort_by_key(|item| item.last_used);
        let mut total: u64 = items.iter().map(|item| item.size).sum();
        for item in items {
            if total <= limit {
                break;
            }
            if self.remove_unless_in_use(&item).is_ok() {
                total -= item.size;
            }
        }
    }

    fn remove_unless_in_use(&self, item: &Stored) -> io::Result<()> {
        let lock = File::open(&item.marker)?;
        lock.try_lock()?;
        if HOST == Host::Windows {
            // Windows cannot move a folder that holds an open file, which also protects an entry in
            // use.
            drop(lock);
        }
        self.discard(&item.path)
    }

    /// Moved first, so that a kill cannot leave half an entry under a valid name.
    fn discard(&self, path: &Path) -> io::Result<()> {
        let bin = self.staging_folder()?;
        fs::rename(path, bin.path().join("discarded"))
    }
}

/// A line for each of an entry's files.
fn manifest(folder: &Path) -> io::Result<String> {
    let mut manifest = String::new();
    for path in files_in(folder, ENTRY_DEPTH)? {
        let name = path.strip_prefix(folder).unwrap_or(&path);
        if name == Path::new(MANIFEST) {
            continue;
        }
        let len = fs::metadata(&path)?.len();
        let hash = match len {
            1..=MAX_HASHED => text::hash(&fs::read(&path)?),
            _ => 0,
        };
        manifest += &format!("{len} {hash} {}\n", name.display());
    }
    Ok(manifest)
}

fn is_whole(folder: &Path) -> bool {
    let saved = fs::read_to_string(folder.join(MANIFEST));
    matches!((saved, manifest(folder)), (Ok(saved), Ok(now)) if saved == now)
}

/// An entry or a memo.
struct Stored {
    path: PathBuf,
    /// The file that is locked and touched when it is used.
    marker: PathBuf,
    last_used: SystemTime,
    size: u64,
}

impl Stored {
    /// `None` for whatever else is in the cache's folder.
    fn at(path: PathBuf) -> Option<Self> {
        let stem = path.file_stem()?.as_encoded_bytes();
        if stem.len() != KEY_LEN || !stem.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        let marker = if path.is_dir() {
            path.join(IN_USE)
        } else {
            path.clone()
        };
        Some(Self {
            last_used: fs::metadata(&marker).ok()?.modified().ok()?,
            size: size_of_tree(&path),
            marker,
            path,
        })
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
