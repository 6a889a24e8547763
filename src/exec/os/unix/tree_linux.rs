//! The process tree, from `/proc`.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::exec::os::Usage;

/// Makes this process the parent of its orphaned descendants, so that not even a daemon slips away.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// The children of a process's main thread, at the price of one system call, since this is asked
/// after each case.
pub struct Children {
    parent: i32,
    list: Option<File>,
}

impl Children {
    pub fn of(parent: i32) -> Self {
        Self {
            parent,
            list: File::open(format!("/proc/{parent}/task/{parent}/children")).ok(),
        }
    }

    pub fn list(&self) -> Vec<i32> {
        let mut text = [0; 256];
        match self.list.as_ref().map(|list| list.read_at(&mut text, 0)) {
            Some(Ok(len)) if len < text.len() => ids(&String::from_utf8_lossy(&text[..len])),
            _ => children(self.parent),
        }
    }
}

fn ids(text: &str) -> Vec<i32> {
    text.split_whitespace()
        .filter_map(|id| id.parse().ok())
        .collect()
}

pub fn children(parent: i32) -> Vec<i32> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let entries = |folder: &str| fs::read_dir(folder).into_iter().flatten().flatten();
    if *LISTED {
        let lists = entries(&format!("/proc/{parent}/task"))
            .filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
        return lists.flat_map(|list| ids(&list)).collect();
    }
    let everyone = entries("/proc").filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    everyone
        .filter(|&id| status(id).is_some_and(|field| field(4) == parent as u64))
        .collect()
}

/// The fields of `/proc/ID/stat`, numbered as in proc(5).
fn status(id: i32) -> Option<impl Fn(usize) -> u64> {
    let text = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The second field is the program's name, which may hold anything.
    let rest = String::from_utf8_lossy(text.rsplit(|&byte| byte == b')').next()?).into_owned();
    Some(move |field: usize| {
        rest.split_whitespace()
            .nth(field - 3)
            .and_then(|value| value.parse().ok())
            .unwrap_or(0)
    })
}

pub fn usage(id: i32) -> Option<Usage> {
    let field = status(id)?;
    let ticks: u64 = (14..=17).map(&field).sum();
    let time = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Some(Usage {
        time,
        memory: field(24) * rustix::param::page_size() as u64,
    })
}
