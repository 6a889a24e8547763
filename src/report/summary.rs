//! What a command came to. This is the object that `--json` prints, and what every report is made from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::failure::{Blob, Failure};
use crate::judge::Verdict;

/// In order of precedence when several runs are taken together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Passed,
    Interrupted,
    Error,
    Failed,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Error => 2,
            Self::Interrupted => 130,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub status: Status,
    pub problem: Option<String>,
    /// A string, since JSON readers round large numbers.
    pub seed: Option<String>,
    /// Such as `2/8`.
    pub shard: Option<String>,
    pub cases: u64,
    pub distinct_inputs: u64,
    /// False for an estimate, and for a sum over shards, which may share inputs.
    pub distinct_exact: bool,
    pub distinct_answers: u64,
    pub repeats: u64,
    pub retried: u64,
    pub samples: u64,
    /// Spent searching.
    pub seconds: f64,
    pub shapes: BTreeMap<String, u64>,
    pub oracles: BTreeMap<String, u64>,
    pub solutions: Vec<Row>,
    pub failures: Vec<Entry>,
    pub warnings: Vec<String>,
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultDetails>,
    /// The parts of `duipai all`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Self>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replays: Vec<Replayed>,
    /// The files that `export`, `init` or `report` wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<String>,
    /// What `gen`, `solve`, `infer` or `list` would have printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Blob>,
}

/// Where a helper misbehaved.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FaultDetails {
    pub case: Option<u64>,
    pub generator_seed: Option<u32>,
    pub input: Option<Blob>,
    pub stderr: Blob,
}

/// One solution.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub problem: Option<String>,
    /// `None` if it could not be built, or no case was run.
    pub verdict: Option<Verdict>,
    pub cases: u64,
    pub slowest_ms: f64,
    pub peak_memory_bytes: u64,
    /// Solutions that fail on each other's counterexamples share a number.
    pub group: Option<usize>,
    pub error: Option<String>,
}

/// One failure.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// `None` if it could not be saved.
    pub path: Option<String>,
    pub verdict: Verdict,
    pub solution: String,
    pub case: Option<u64>,
    pub flaky: bool,
    /// It was saved by an earlier run, and still fails.
    pub retried: bool,
    #[serde(skip)]
    pub failure: Option<Box<Failure>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replay {
    Fixed,
    StillFails,
    ReferenceChanged,
    /// It passes, but was not built as it was when it failed.
    OtherFlags,
    Error,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Replayed {
    pub path: String,
    pub result: Replay,
}

impl Entry {
    pub fn new(failure: Failure, path: Option<PathBuf>, retried: bool) -> Self {
        let (path, solution) = (
            path.map(|path| path.display().to_string()),
            failure.solution_name().to_owned(),
        );
        Self {
            path,
            verdict: failure.verdict,
            solution,
            case: failure.case,
            flaky: failure.flaky,
            retried,
            failure: Some(Box::new(failure)),
        }
    }

    pub fn replay_command(&self) -> Option<String> {
        Some(
            self.failure
                .as_ref()?
                .replay_command(self.path.as_ref()?.as_ref()),
        )
    }
}

impl Row {
    /// Its name, with the problem if it has one.
    pub fn title(&self) -> String {
        self.problem.as_ref().map_or(self.name.clone(), |problem| {
            format!("{problem} {}", self.name)
        })
    }
}

impl Summary {
    pub fn worsen(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// The failures of one solution, in the order found.
    pub fn failures_of<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Entry> {
        let same_problem = |entry: &Entry| {
            entry
                .failure
                .as_ref()
                .is_none_or(|failure| failure.problem == row.problem)
        };
        self.failures
            .iter()
            .filter(move |entry| entry.solution == row.name && same_problem(entry))
    }

    /// Adds the counts and solutions of another problem or shard, but not its failures.
    pub fn absorb(&mut self, other: &Self) {
        self.worsen(other.status);
        let counts = [
            (&mut self.cases, other.cases),
            (&mut self.distinct_inputs, other.distinct_inputs),
            (&mut self.distinct_answers, other.distinct_answers),
            (&mut self.repeats, other.repeats),
            (&mut self.retried, other.retried),
            (&mut self.samples, other.samples),
        ];
        counts
            .into_iter()
            .for_each(|(total, more)| *total = total.saturating_add(more));
        self.seconds += other.seconds;
        self.error = self.error.take().or(other.error.clone());
        self.fault = self.fault.take().or(other.fault.clone());
        self.warnings.extend(
            other
                .warnings
                .iter()
                .filter(|warning| !self.warnings.contains(warning))
                .cloned()
                .collect::<Vec<_>>(),
        );
        for row in &other.solutions {
            let Some(known) = self
                .solutions
                .iter_mut()
                .find(|known| known.title() == row.title())
            else {
                self.solutions.push(row.clone());
                continue;
            };
            known.verdict = known
                .verdict
                .filter(|&verdict| verdict != Verdict::Ac)
                .or(row.verdict)
                .or(known.verdict);
            known.cases = known.cases.saturating_add(row.cases);
            known.slowest_ms = known.slowest_ms.max(row.slowest_ms);
            known.peak_memory_bytes = known.peak_memory_bytes.max(row.peak_memory_bytes);
            // Each run numbers its own groups.
            known.group = None;
        }
    }
}
