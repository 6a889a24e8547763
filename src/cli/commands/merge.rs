//! `duipai report`: the failures and summaries of several shards, as one result.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::failure::{self, Failure};
use crate::files::{self, files_in, write_new};
use crate::model::{Error, Message, Result, Shard, msg};
use crate::problem::Settings;
use crate::report::{self, Entry, Reporter, Results, Row, Status, json};
use crate::text;

/// Downloaded artifacts arrive a folder or two down.
const DEPTH: usize = 4;
/// Not `json`, so that every JSON file in a folder of failures is a failure.
const SUMMARY_EXTENSION: &str = "summary";
/// How many of a seed's missing shards are named.
const MAX_NAMED: usize = 10;

/// Leaves a shard's summary beside its failures, so that one folder is all that has to be
/// collected.
pub fn save_shard_summary(settings: &Settings, results: &Results) -> Result<()> {
    let (Some(Shard { number, count }), Some(seed)) = (settings.search.shard, settings.search.seed)
    else {
        return Ok(());
    };
    let json = json::render(results);
    let digest = &text::digest([&json])[..6];
    let folder = settings.failures_folder();
    let path = folder.join(format!(
        "seed-{seed}-shard-{number}-of-{count}-{digest}.{SUMMARY_EXTENSION}"
    ));
    std::fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
    write_new(&path, json.as_bytes()).map_err(Error::writing(&folder))?;
    Ok(())
}

pub fn run(folders: &[PathBuf], out: &Path, reporter: &mut Reporter) -> Result<()> {
    report::check_page(out)?;
    let runs = read_runs(folders)?;
    add_runs(&mut reporter.results, &runs);
    let entries = read_failures(folders, reporter)?;
    if runs.is_empty() && entries.is_empty() {
        return Err(msg!("merge.nothing").into());
    }
    add_failures(&mut reporter.results, entries);
    for complaint in missing_shards(&runs) {
        reporter.error(complaint);
    }

    let Reporter { console, results } = reporter;
    report::write_page(out, results)?;
    let surprises = results
        .solutions
        .iter()
        .filter_map(|it| it.surprise.as_ref());
    console.summary(
        results,
        &Vec::from_iter(surprises.map(|text| msg!("common.verbatim", text))),
    );
    console.say(&msg!(
        "merge.wrote",
        runs = runs.len(),
        failures = results.failures.len(),
        path = out
    ));
    results.written.push(out.to_owned());
    Ok(())
}

/// From the summaries that shards left, and any that `--json` printed into a file. Of a shard that
/// ran twice, the longer run.
fn read_runs(folders: &[PathBuf]) -> Result<Vec<Results>> {
    let mut paths = Vec::new();
    for folder in folders {
        if folder.is_dir() {
            paths.extend(files_in(folder, DEPTH).map_err(Error::reading(folder))?);
        } else {
            paths.push(folder.clone());
        }
    }
    let mut runs: BTreeMap<_, Results> = BTreeMap::new();
    for path in paths {
        let Some(run) = read_run(&path)? else {
            continue;
        };
        let titles: Vec<String> = run.solutions.iter().map(Row::title).collect();
        let key = (
            run.seed.clone(),
            run.shard.map(|shard| (shard.count, shard.number)),
            titles,
        );
        if runs
            .get(&key)
            .is_none_or(|known| known.counts.cases < run.counts.cases)
        {
            runs.insert(key, run);
        }
    }
    Ok(runs.into_values().collect())
}

fn read_run(path: &Path) -> Result<Option<Results>> {
    let is_summary = files::has_extension(path, SUMMARY_EXTENSION);
    if !is_summary && !files::has_extension(path, "json") {
        return Ok(None);
    }
    match json::read_search(&files::read(path, files::MAX_DATA)?) {
        Ok(run) => Ok(run),
        Err(error) if is_summary => Err(Error::reading(path)(error.into())),
        Err(_) => Ok(None),
    }
}

fn add_runs(results: &mut Results, runs: &[Results]) {
    for run in runs {
        results.absorb(run);
    }
    // Shards may share inputs.
    results.counts.distinct_exact &= runs.len() == 1;
    let seeds: BTreeSet<&str> = runs.iter().filter_map(|run| run.seed.as_deref()).collect();
    if !seeds.is_empty() {
        results.seed = Some(Vec::from_iter(seeds).join(", "));
    }
}

/// Each once. The lowest case comes first, which is the one that a single run would have stopped
/// at.
fn read_failures(folders: &[PathBuf], reporter: &mut Reporter) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut paths = Vec::new();
    for path in failure::files_among(folders, DEPTH)? {
        if files::has_extension(&path, SUMMARY_EXTENSION) || read_run(&path)?.is_some() {
            // Those that it lists may have been left on another machine.
            let listed = json::failure_paths(&files::read(&path, files::MAX_DATA)?);
            paths.extend(
                listed
                    .into_iter()
                    .map(PathBuf::from)
                    .filter(|it| it.is_file()),
            );
        } else {
            paths.push(path);
        }
    }
    for path in paths {
        match Failure::load(&path) {
            Ok(failure) => entries.push(Entry {
                failure,
                path: Some(path),
                retried: false,
            }),
            Err(error) => reporter.error(error),
        }
    }
    entries.sort_by_key(|Entry { failure, .. }| {
        (failure.problem.clone(), failure.case, !failure.shrunk)
    });
    let mut seen = HashSet::new();
    entries.retain(|Entry { failure, .. }| {
        seen.insert((
            Row::of(failure).title(),
            failure.verdict,
            failure.input.0.clone(),
        ))
    });
    Ok(entries)
}

fn add_failures(results: &mut Results, entries: Vec<Entry>) {
    // Nothing is run here, so only solutions with the very same counterexample can be grouped.
    let mut groups = HashMap::new();
    for entry in entries {
        let row = Row::of(&entry.failure);
        if results.failures_of(&row).next().is_none() {
            let at = results.position_of(&row).unwrap_or(results.solutions.len());
            if at == results.solutions.len() {
                results.solutions.push(row);
            }
            let next = groups.len() + 1;
            results.solutions[at].group =
                Some(*groups.entry(entry.failure.input.0.clone()).or_insert(next));
            results.solutions[at].verdict = Some(entry.failure.verdict);
        }
        results.failures.push(entry);
    }
    if results.solutions.iter().any(Row::is_at_fault) {
        results.worsen(Status::Failed);
    }
}

/// A complaint for each seed that lacks some of its shards.
fn missing_shards(runs: &[Results]) -> Vec<Message> {
    let mut present: BTreeMap<(&str, u32), BTreeSet<u32>> = BTreeMap::new();
    for run in runs {
        if let (Some(seed), Some(shard)) = (&run.seed, run.shard) {
            present
                .entry((seed, shard.count))
                .or_default()
                .insert(shard.number);
        }
    }
    let mut complaints = Vec::new();
    for ((seed, count), numbers) in present {
        let absent = (1..=count)
            .filter(|number| !numbers.contains(number))
            .take(MAX_NAMED);
        let shards: Vec<String> = absent
            .map(|number| Shard { number, count }.to_string())
            .collect();
        if !shards.is_empty() {
            complaints.push(msg!(
                "merge.missing_shards",
                seed,
                shards = Message::list_of(shards)
            ));
        }
    }
    complaints
}
