//! `--watch`: starts over whenever a source is saved.
//!
//! Files are polled by name. That sees a save by rename like any other, and also works on the network and WSL
//! drives where change notifications do not arrive.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{Results, stress};
use crate::cli::options::{Command, NoOptions, Options, RunArgs};
use crate::files::files_in;
use crate::model::{Result, interrupt, msg};
use crate::problem::Roles;
use crate::report::summary::Status;
use crate::toolchain::{Language, Spec};

const POLL: Duration = Duration::from_millis(100);
const OTHER_ENDINGS: [&str; 4] = ["h", "hpp", "toml", "format"];

type Snapshot = Vec<(PathBuf, u64, SystemTime)>;

pub fn run(args: &[OsString], results: &mut Results) -> Result<()> {
    let mut named = BTreeSet::new();
    while !interrupt::signalled() {
        // Read anew, since `duipai.toml` may be what was saved.
        let options = Options::read(args);
        if let Ok(Options {
            command: Command::Run(run),
            ..
        }) = &options
        {
            named = named_paths(run);
        }
        let (before, finished) = (snapshot(&named), AtomicBool::new(false));
        let mut round = Results::new(results.console);
        let searches_on = thread::scope(|scope| {
            scope.spawn(|| {
                while !finished.load(Ordering::Relaxed) && snapshot(&named) == before {
                    thread::sleep(POLL);
                }
                interrupt::request();
            });
            let searches_on = run_round(options, &mut round);
            while !searches_on && !interrupt::requested() {
                thread::sleep(POLL / 2);
            }
            finished.store(true, Ordering::Relaxed);
            searches_on
        });
        interrupt::withdraw_request();
        results.summary = round.summary;
        if !interrupt::signalled() && (!searches_on || snapshot(&named) != before) {
            // Some editors save in several steps.
            thread::sleep(POLL);
            results.console.heading(&msg!("watch.changed"));
        }
    }
    interrupt::check()
}

/// Says whether more cases would be worth trying without waiting for a change.
fn run_round(options: Result<Options, NoOptions>, round: &mut Results) -> bool {
    let (result, open_ended) = match options {
        Ok(Options {
            command: Command::Run(run),
            ..
        }) => (
            stress::run(&run, round),
            run.search.iters.is_none() && run.search.time.is_none() && run.search.seed.is_none(),
        ),
        Err(NoOptions::Refused(error)) => (Err(error), false),
        _ => (Ok(()), false),
    };
    round.settle(result);
    let summary = &round.summary;
    let searches_on =
        open_ended && summary.status == Status::Passed && summary.repeats < summary.cases / 10 * 9;
    if !searches_on && !interrupt::requested() {
        round.console.note(&msg!("watch.waiting"));
    }
    searches_on
}

/// The files and folders that the options name, and the folders that those files are in.
fn named_paths(run: &RunArgs) -> BTreeSet<PathBuf> {
    let roles = Roles::new(None, &run.inputs, &run.judging);
    let names = roles
        .helpers()
        .map(|(_, name)| name)
        .chain(&run.sol)
        .chain(&roles.format);
    let words = names
        .flat_map(|name| {
            Spec::split(name)
                .unwrap_or_default()
                .into_iter()
                .chain([name.clone()])
        })
        .map(PathBuf::from);
    words
        .filter(|path| path.exists())
        .flat_map(|path| [path.parent().map(Path::to_owned).unwrap_or_default(), path])
        .collect()
}

fn snapshot(named: &BTreeSet<PathBuf>) -> Snapshot {
    let matters = |file: &PathBuf| {
        let hidden = file
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with('.'));
        !hidden
            && (Language::of(file).is_some()
                || file
                    .extension()
                    .is_some_and(|ending| OTHER_ENDINGS.iter().any(|known| ending == *known)))
    };
    let folders = named.iter().map(PathBuf::as_path).chain([Path::new(".")]);
    let files = folders
        .flat_map(|folder| files_in(folder, 0).unwrap_or_default())
        .filter(matters)
        .chain(named.iter().cloned());
    let stamp = |path: PathBuf| {
        let about = path.metadata().ok().filter(|about| about.is_file())?;
        Some((path, about.len(), about.modified().ok()?))
    };
    files.filter_map(stamp).collect()
}
