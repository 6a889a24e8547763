//! `--watch`: starts over whenever a source is saved.
//!
//! Files are polled by name. That sees a save by rename like any other, and also works on the
//! network and WSL drives where change notifications do not arrive.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use super::stress;
use crate::files::{self, files_in};
use crate::model::{Result, interrupt, msg};
use crate::problem::{Roles, Settings};
use crate::report::{Reporter, Status};
use crate::toolchain::{Language, Spec};

const POLL: Duration = Duration::from_millis(100);
/// Watched besides those of sources.
const EXTENSIONS: [&str; 4] = ["h", "hpp", "toml", "format"];

/// Each file with its length and its time.
type Snapshot = Vec<(PathBuf, u64, SystemTime)>;

/// The settings are read anew for each round, since `duipai.toml` may be what was saved.
pub fn run(
    name: Option<&str>,
    read_settings: impl Fn() -> Result<Settings>,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut named = BTreeSet::new();
    while !interrupt::signalled() {
        let settings = read_settings();
        if let Ok(settings) = &settings {
            named = named_paths(settings);
        }
        let before = snapshot(&named);
        let has_changed = || snapshot(&named) != before;
        let mut round = Reporter::new(reporter.console);
        let searches_on = interrupting_when(has_changed, || run_round(name, settings, &mut round));
        reporter.results = round.results;
        if !interrupt::signalled() && (!searches_on || has_changed()) {
            // Some editors save in several steps.
            thread::sleep(POLL);
            reporter.console.clear();
            reporter.console.heading(&msg!("watch.changed"));
        }
    }
    interrupt::check()
}

/// Does `work`, and asks it to wind down once `condition` holds.
fn interrupting_when<T>(condition: impl Fn() -> bool + Sync, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    let result = thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) && !condition() {
                thread::sleep(POLL);
            }
            interrupt::request();
        });
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    });
    interrupt::withdraw_request();
    result
}

/// Says whether more cases are worth trying at once. If not, it has waited for a change.
fn run_round(name: Option<&str>, settings: Result<Settings>, round: &mut Reporter) -> bool {
    let is_open_ended = settings.as_ref().is_ok_and(|Settings { search, .. }| {
        search.iters.is_none() && search.time.is_none() && search.seed.is_none()
    });
    let result = settings.and_then(|settings| stress::run(name, &settings, round));
    round.settle(result);

    let counts = &round.results.counts;
    let finds_new_inputs = counts.repeats < counts.cases / 10 * 9;
    if is_open_ended && round.results.status == Status::Passed && finds_new_inputs {
        return true;
    }
    if !interrupt::requested() {
        round.console.note(&msg!("watch.waiting"));
    }
    while !interrupt::requested() {
        thread::sleep(POLL / 2);
    }
    false
}

/// The files and folders that the settings name, and the folders that those files are in.
fn named_paths(settings: &Settings) -> BTreeSet<PathBuf> {
    let roles = Roles::new(None, settings);
    let helpers = roles.helpers().map(|(_, name)| name);
    let mut paths = BTreeSet::new();
    for name in helpers.chain(&settings.sol).chain(&roles.format) {
        let mut words = Spec::split(name).unwrap_or_default();
        words.push(name.clone());
        for path in words
            .into_iter()
            .map(PathBuf::from)
            .filter(|path| path.exists())
        {
            paths.extend(path.parent().map(Path::to_owned));
            paths.insert(path);
        }
    }
    paths
}

fn snapshot(named: &BTreeSet<PathBuf>) -> Snapshot {
    let mut paths = Vec::from_iter(named.iter().cloned());
    for folder in named.iter().map(PathBuf::as_path).chain([Path::new(".")]) {
        paths.extend(
            files_in(folder, 0)
                .unwrap_or_default()
                .into_iter()
                .filter(|file| is_watched(file)),
        );
    }
    let mut snapshot = Vec::new();
    for path in paths {
        if let Ok(about) = path.metadata()
            && about.is_file()
            && let Ok(time) = about.modified()
        {
            snapshot.push((path, about.len(), time));
        }
    }
    snapshot
}

fn is_watched(file: &Path) -> bool {
    let has_extension = EXTENSIONS
        .iter()
        .any(|extension| files::has_extension(file, extension));
    !files::name(file).starts_with('.') && (has_extension || Language::of(file).is_some())
}
