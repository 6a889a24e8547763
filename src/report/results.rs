//! What a command came to. Every report is made from this.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use crate::failure::{Blob, Failure};
use crate::model::{Error, Lang, Message, PhaseName, Shard, Verdict, interrupt, msg};

#[derive(Debug, Clone, Default)]
pub struct Results {
    pub status: Status,
    pub problem: Option<String>,
    /// Of a merged report, all of them.
    pub seed: Option<String>,
    pub shard: Option<Shard>,
    pub counts: Counts,
    /// What each phase covered, if a solution passed.
    pub phases: Vec<PhaseRow>,
    pub solutions: Vec<Row>,
    pub failures: Vec<Entry>,
    /// Of `duipai test`.
    pub tests: Vec<TestRow>,
    pub test_limits: Option<TestLimits>,
    /// In English, as is the error.
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub fault: Option<FaultDetails>,
    /// Of `duipai all`, one for each problem.
    pub parts: Vec<Self>,
    pub replays: Vec<Replayed>,
    /// The files that `export`, `init` or `report` wrote.
    pub written: Vec<PathBuf>,
    /// The data that `gen`, `solve`, `infer` or `list` exists to print.
    pub output: Option<Vec<u8>>,
}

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

/// What was tried.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counts {
    pub cases: u64,
    pub distinct_inputs: u64,
    /// False for an estimate, and for a sum over shards, which may share inputs.
    pub distinct_exact: bool,
    pub distinct_answers: u64,
    pub repeats: u64,
    pub retried: u64,
    /// Random cases that a validator kept out.
    #[serde(default)]
    pub dropped: u64,
    pub samples: u64,
    #[serde(default)]
    pub audited: u64,
    /// Spent searching.
    pub seconds: f64,
    pub shapes: BTreeMap<String, u64>,
    pub oracles: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PhaseRow {
    pub name: PhaseName,
    pub cases: u64,
    pub seconds: f64,
    #[serde(serialize_with = "in_english")]
    pub summary: Message,
}

/// The slowest input that a recipe made for a solution which passed.
#[derive(Debug, Clone, Serialize)]
pub struct SlowestInput {
    #[serde(serialize_with = "in_english")]
    pub about: Message,
    pub ms: f64,
    pub limit_ms: f64,
    pub recipe: String,
    /// It prints the input.
    pub command: String,
}

fn in_english<S: Serializer>(message: &Message, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&message.render(Lang::En))
}

/// Where a helper misbehaved.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FaultDetails {
    pub case: Option<u64>,
    pub generator_seed: Option<u32>,
    pub input: Option<Blob>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Blob>,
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
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub slowest_input: Option<SlowestInput>,
    /// Of a solution which passed, the lines that no traced input reached.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines_never_run: Vec<u32>,
    /// Solutions that fail on each other's counterexamples share a number.
    pub group: Option<usize>,
    pub error: Option<String>,
    /// Its declared verdict, if it was held to that, and how it differed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surprise: Option<String>,
}

/// One stored test.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestRow {
    pub name: String,
    /// Why, if it is. Then nothing was run on it.
    pub invalid: Option<String>,
    pub results: Vec<CellRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CellRow {
    pub solution: String,
    pub verdict: Verdict,
    pub ms: f64,
    pub memory_bytes: u64,
    pub remark: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TestLimits {
    pub time_limit_ms: f64,
    pub memory_limit_bytes: u64,
    pub validated: bool,
}

/// One failure.
#[derive(Debug, Clone)]
pub struct Entry {
    pub failure: Failure,
    /// `None` if it could not be saved.
    pub path: Option<PathBuf>,
    /// It was saved by an earlier run, and still fails.
    pub retried: bool,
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

impl Status {
    pub fn after(error: &Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            Error::Refused(_) | Error::Fault(_) => Self::Error,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Error => 2,
            Self::Interrupted => interrupt::EXIT_CODE,
        }
    }
}

impl Default for Counts {
    fn default() -> Self {
        Self {
            cases: 0,
            distinct_inputs: 0,
            distinct_exact: true,
            distinct_answers: 0,
            repeats: 0,
            retried: 0,
            dropped: 0,
            samples: 0,
            audited: 0,
            seconds: 0.0,
            shapes: BTreeMap::new(),
            oracles: BTreeMap::new(),
        }
    }
}

impl Counts {
    /// Shapes and oracles are each problem's own, and are not added.
    fn add(&mut self, other: &Self) {
        // They may come from a file.
        self.cases = self.cases.saturating_add(other.cases);
        self.distinct_inputs = self.distinct_inputs.saturating_add(other.distinct_inputs);
        self.distinct_answers = self.distinct_answers.saturating_add(other.distinct_answers);
        self.repeats = self.repeats.saturating_add(other.repeats);
        self.retried = self.retried.saturating_add(other.retried);
        self.dropped = self.dropped.saturating_add(other.dropped);
        self.samples = self.samples.saturating_add(other.samples);
        self.audited = self.audited.saturating_add(other.audited);
        self.distinct_exact &= other.distinct_exact;
        self.seconds += other.seconds;
    }
}

impl Entry {
    pub fn path_text(&self) -> Option<String> {
        Some(self.path.as_ref()?.display().to_string())
    }

    pub fn replay_command(&self) -> Option<String> {
        Some(self.failure.replay_command(self.path.as_ref()?))
    }
}

impl Row {
    /// An empty one for the solution that failed.
    pub fn of(failure: &Failure) -> Self {
        Self {
            name: failure.solution_name().to_owned(),
            problem: failure.problem.clone(),
            ..Self::default()
        }
    }

    /// Its name, with the problem if it has one.
    pub fn title(&self) -> String {
        match &self.problem {
            Some(problem) => format!("{problem} {}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }

    /// Whether it makes the run fail.
    pub fn is_at_fault(&self) -> bool {
        match self.expected {
            Some(_) => self.surprise.is_some(),
            None => self.has_failed(),
        }
    }

    fn add(&mut self, other: &Self) {
        self.surprise = self.surprise.take().or_else(|| other.surprise.clone());
        if !self.has_failed() && other.verdict.is_some() {
            self.verdict = other.verdict;
        }
        self.cases = self.cases.saturating_add(other.cases);
        self.slowest_ms = self.slowest_ms.max(other.slowest_ms);
        self.peak_memory_bytes = self.peak_memory_bytes.max(other.peak_memory_bytes);
        // Another shard may have reached them.
        self.lines_never_run
            .retain(|line| other.lines_never_run.contains(line));
        // Each run numbers its own groups.
        self.group = None;
    }
}

impl Results {
    pub fn worsen(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// The error, the invalid tests, the surprises and the warnings.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::from_iter(self.error.clone());
        for TestRow { name, invalid, .. } in &self.tests {
            let in_words = |why: &String| msg!("stored.invalid", name, why).render(Lang::En);
            remarks.extend(invalid.as_ref().map(in_words));
        }
        remarks.extend(self.solutions.iter().filter_map(|it| it.surprise.clone()));
        remarks.extend_from_slice(&self.warnings);
        remarks
    }

    /// The failures of one solution, in the order found.
    pub fn failures_of<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Entry> {
        self.failures.iter().filter(|Entry { failure, .. }| {
            failure.solution_name() == row.name && failure.problem == row.problem
        })
    }

    /// The index of the row with the same title as `row`.
    pub fn position_of(&self, row: &Row) -> Option<usize> {
        self.solutions
            .iter()
            .position(|known| known.title() == row.title())
    }

    /// Adds what another problem or shard came to.
    pub fn absorb(&mut self, other: &Self) {
        self.worsen(other.status);
        self.counts.add(&other.counts);
        self.failures.extend_from_slice(&other.failures);
        self.tests.extend_from_slice(&other.tests);
        self.test_limits = self.test_limits.or(other.test_limits);
        self.error = self.error.take().or_else(|| other.error.clone());
        self.fault = self.fault.take().or_else(|| other.fault.clone());
        for warning in &other.warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
        for row in &other.solutions {
            match self.position_of(row) {
                Some(at) => self.solutions[at].add(row),
                None => self.solutions.push(row.clone()),
            }
        }
    }
}
