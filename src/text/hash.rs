//! Hashes that are the same on every machine and in every release.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub fn hash(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// A name for `parts` that no other parts will get by accident.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part.as_ref());
    }
    format!("{:032x}", hasher.digest128())
}
