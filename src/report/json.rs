//! The object that `--json` prints, and that a shard leaves for `duipai report`.

use serde::{Deserialize, Serialize};

use super::results::{
    Counts, Entry, FaultDetails, PhaseRow, Replayed, Results, Row, Status, TestLimits, TestRow,
};
use crate::failure::Blob;
use crate::model::Verdict;
use crate::model::values::parse_shard;
use crate::text;

#[derive(Serialize, Deserialize)]
struct Summary {
    status: Status,
    problem: Option<String>,
    /// A string, since JSON readers round large numbers.
    seed: Option<String>,
    /// Such as `2/8`.
    shard: Option<String>,
    #[serde(flatten)]
    counts: Counts,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    phases: Vec<PhaseRow>,
    solutions: Vec<Row>,
    failures: Vec<Listed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tests: Vec<TestRow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    test_limits: Option<TestLimits>,
    warnings: Vec<String>,
    error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fault: Option<FaultDetails>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Self>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replays: Vec<Replayed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    written: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output: Option<Blob>,
}

/// A failure. The rest of it is in its own file.
#[derive(Serialize, Deserialize)]
struct Listed {
    path: Option<String>,
    verdict: Verdict,
    solution: String,
    case: Option<u64>,
    flaky: bool,
    retried: bool,
}

impl Summary {
    fn of(results: &Results) -> Self {
        Self {
            status: results.status,
            problem: results.problem.clone(),
            seed: results.seed.clone(),
            shard: results.shard.map(|shard| shard.to_string()),
            counts: results.counts.clone(),
            phases: results.phases.clone(),
            solutions: results.solutions.clone(),
            failures: results.failures.iter().map(Listed::of).collect(),
            tests: results.tests.clone(),
            test_limits: results.test_limits,
            warnings: results.warnings.clone(),
            error: results.error.clone(),
            fault: results.fault.clone(),
            problems: results.parts.iter().map(Self::of).collect(),
            replays: results.replays.clone(),
            written: results
                .written
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
            output: results.output.clone().map(Blob::from),
        }
    }
}

impl Listed {
    fn of(entry: &Entry) -> Self {
        let failure = &entry.failure;
        Self {
            path: entry.path_text(),
            verdict: failure.verdict,
            solution: failure.solution_name().to_owned(),
            case: failure.case,
            flaky: failure.flaky,
            retried: entry.retried,
        }
    }
}

pub fn render(results: &Results) -> String {
    serde_json::to_string_pretty(&Summary::of(results)).expect("it holds only plain data")
}

/// The files of the failures that a summary lists.
pub fn failure_paths(json: &[u8]) -> Vec<String> {
    let summary = serde_json::from_slice::<Summary>(&text::without_bom(json));
    let failures = summary.map(|it| it.failures).unwrap_or_default();
    failures.into_iter().filter_map(|it| it.path).collect()
}

/// What a search or `duipai test` came to, apart from its failures. `None` for the summary of any other command.
pub fn read_search(json: &[u8]) -> serde_json::Result<Option<Results>> {
    let summary: Summary = serde_json::from_slice(&text::without_bom(json))?;
    // One that wrote files is a report or an export.
    let has_run = summary.seed.is_some() || !summary.tests.is_empty();
    if !has_run || !summary.written.is_empty() {
        return Ok(None);
    }
    let Summary {
        status,
        problem,
        seed,
        shard,
        counts,
        solutions,
        tests,
        test_limits,
        warnings,
        error,
        fault,
        ..
    } = summary;
    let shard = shard.and_then(|shard| parse_shard(&shard).ok());
    Ok(Some(Results {
        status,
        problem,
        seed,
        shard,
        counts,
        solutions,
        tests,
        test_limits,
        warnings,
        error,
        fault,
        ..Results::default()
    }))
}
