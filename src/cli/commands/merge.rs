//! `duipai report`: the failures and summaries of several shards, as one result.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Results;
use super::replay::failure_files;
use crate::cli::options::RunArgs;
use crate::engine::search::Shard;
use crate::failure::Failure;
use crate::files::{files_in, write_new};
use crate::judge::Verdict;
use crate::model::{Error, Result, msg};
use crate::report::summary::{Entry, Row, Status, Summary};
use crate::{report, text};

/// Downloaded artifacts arrive a folder or two down.
const DEPTH: usize = 4;
/// Not `json`, so that every JSON file in a folder of failures is a failure.
const SUMMARY_ENDING: &str = "summary";

/// Leaves a shard's summary beside its failures, so that one folder is all that has to be collected.
pub fn save_shard_summary(args: &RunArgs, summary: &Summary) -> Result<()> {
    let Some((Shard { number, count }, seed)) = args.search.shard.zip(args.search.seed) else {
        return Ok(());
    };
    let folder = &args.work.failures;
    let save = || {
        let json = serde_json::to_vec_pretty(summary)?;
        std::fs::create_dir_all(folder)?;
        write_new(
            &folder.join(format!(
                "seed-{seed}-shard-{number}-of-{count}-{}.{SUMMARY_ENDING}",
                &text::digest([&json])[..6]
            )),
            &json,
        )
    };
    save().map(drop).map_err(Error::writing(folder))
}

pub fn run(folders: &[PathBuf], out: &Path, results: &mut Results) -> Result<()> {
    report::check_page(out)?;
    let runs = summaries(folders)?;
    for run in &runs {
        results.summary.absorb(run);
    }
    let seeds: BTreeSet<_> = runs.iter().filter_map(|run| run.seed.clone()).collect();
    results.summary.seed =
        Some(seeds.into_iter().collect::<Vec<_>>().join(", ")).filter(|seeds| !seeds.is_empty());
    results.summary.distinct_exact = runs.len() == 1 && runs[0].distinct_exact;

    let mut failures: Vec<(Failure, PathBuf)> = Vec::new();
    for path in failure_files(folders, DEPTH)?.into_iter().filter(|path| {
        path.extension()
            .is_none_or(|ending| ending != SUMMARY_ENDING)
    }) {
        let loaded = Failure::load(&path).map(|failure| failures.push((failure, path)));
        results.settle(loaded);
    }
    if runs.is_empty() && failures.is_empty() {
        return Err(msg!("merge.nothing").into());
    }
    // The lowest case first, which is the one that a single run would have stopped at.
    failures.sort_by_key(|(failure, _)| (failure.problem.clone(), failure.case, !failure.shrunk));
    let mut seen = HashSet::new();
    failures.retain(|(failure, _)| {
        seen.insert((
            failure.problem.clone(),
            failure.solution_name().to_owned(),
            failure.verdict,
            failure.input.0.clone(),
        ))
    });
    let summary = &mut results.summary;
    // Nothing is run here, so only solutions with the very same counterexample can be grouped.
    let mut groups = HashMap::new();
    for (failure, path) in failures {
        let row = Row {
            name: failure.solution_name().to_owned(),
            problem: failure.problem.clone(),
            ..Row::default()
        };
        let is_first = summary.failures_of(&row).next().is_none();
        let at = summary
            .solutions
            .iter()
            .position(|known| known.title() == row.title())
            .unwrap_or_else(|| {
                summary.solutions.push(row);
                summary.solutions.len() - 1
            });
        if is_first {
            let next = groups.len() + 1;
            summary.solutions[at].group =
                Some(*groups.entry(failure.input.0.clone()).or_insert(next));
            summary.solutions[at].verdict = Some(failure.verdict);
        }
        summary
            .failures
            .push(Entry::new(failure, Some(path), false));
    }
    if summary
        .solutions
        .iter()
        .any(|row| row.verdict.is_some_and(|verdict| verdict != Verdict::Ac))
    {
        summary.worsen(Status::Failed);
    }
    for (seed, shards) in missing_shards(&runs) {
        results.settle(Err(msg!("merge.missing_shards", seed, shards).into()));
    }
    report::write_page(out, &results.summary)?;
    results.console.summary(&results.summary);
    results.console.say(&msg!(
        "merge.wrote",
        runs = runs.len(),
        failures = results.summary.failures.len(),
        path = out
    ));
    results.summary.written.push(out.display().to_string());
    Ok(())
}

/// Those that shards left, and any that `--json` printed into a file. Of a shard that ran twice, the longer run.
fn summaries(folders: &[PathBuf]) -> Result<Vec<Summary>> {
    let mut runs: BTreeMap<_, Summary> = BTreeMap::new();
    for folder in folders {
        for path in if folder.is_dir() {
            files_in(folder, DEPTH).map_err(Error::reading(folder))?
        } else {
            vec![folder.clone()]
        } {
            let ending = path.extension().unwrap_or_default();
            if ending != SUMMARY_ENDING && ending != "json" {
                continue;
            }
            match serde_json::from_slice::<Summary>(&text::without_bom(&crate::files::read(
                &path,
                crate::files::MAX_DATA,
            )?)) {
                // One that wrote files is a report or an export, not a run.
                Ok(run) if run.seed.is_some() && run.written.is_empty() => {
                    let key = (
                        run.seed.clone(),
                        run.shard.clone(),
                        run.solutions.iter().map(Row::title).collect::<Vec<_>>(),
                    );
                    if runs.get(&key).is_none_or(|known| known.cases < run.cases) {
                        runs.insert(key, run);
                    }
                }
                Err(error) if ending == SUMMARY_ENDING => {
                    return Err(Error::reading(&path)(error.into()));
                }
                _ => {}
            }
        }
    }
    Ok(runs.into_values().collect())
}

/// For each seed that lacks some of its shards, the first few of them.
fn missing_shards(runs: &[Summary]) -> Vec<(String, String)> {
    let mut present: BTreeMap<(String, u32), BTreeSet<u32>> = BTreeMap::new();
    for (seed, shard) in runs.iter().filter_map(|run| {
        run.seed
            .clone()
            .zip(run.shard.as_ref()?.parse::<Shard>().ok())
    }) {
        present
            .entry((seed, shard.count))
            .or_default()
            .insert(shard.number);
    }
    let lacking = present.into_iter().map(|((seed, count), numbers)| {
        let absent = (1..=count)
            .filter(|number| !numbers.contains(number))
            .take(10);
        (
            seed,
            absent
                .map(|number| format!("{number}/{count}"))
                .collect::<Vec<_>>()
                .join(", "),
        )
    });
    lacking.filter(|(_, shards)| !shards.is_empty()).collect()
}
