//! A problem as its setter keeps it: stored tests, programs, limits and declared verdicts. Each layout
//! has a file here, which only reads.

mod field;
mod judge_config;
mod kattis;
mod library_checker;
mod plain;
mod polygon;
mod results;
mod roles;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::plain::is_among_samples;
pub use self::results::{StoredFailure, StoredResults};
use super::Settings;
use super::expectation::Expectation;
use super::settings::Judging;
use crate::files;
use crate::judge::{Comparison, Judge};
use crate::model::{Message, Result, msg};
use crate::toolchain::{Extras, Language};

/// A package with more is refused.
const MAX_TESTS: usize = 100_000;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Layout {
    #[default]
    Plain,
    Kattis,
    Polygon,
    LibraryChecker,
}

/// Its programs go by their paths.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Package {
    pub layout: Layout,
    pub tests: Vec<StoredTest>,
    /// Whether a test only counts if a manifest names it.
    pub lists_its_tests: bool,
    /// The most trusted first.
    pub solutions: Vec<Solution>,
    pub validators: Vec<String>,
    /// Its checker, interactor, limits and comparison.
    pub judging: Judging,
    pub input_file: Option<String>,
    pub extras: Extras,
    /// Set if the time limit follows from the solutions' times.
    pub timing: Option<Timing>,
    /// What it holds that is not run or not checked, and why.
    pub skipped: Vec<Message>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    pub path: String,
    pub expectation: Expectation,
    /// Whether a time limit that is worked out has to suit it.
    pub sets_time_limit: bool,
}

/// The limit is the slowest time by `factor`, rounded up to a multiple of `step`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    pub factor: f64,
    pub step: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredTest {
    pub name: String,
    pub input: Input,
    /// Whether the last argument of its command line is nothing but a seed.
    pub ends_with_seed: bool,
    /// With none, the main solution answers it.
    pub answer: Option<PathBuf>,
    /// By program, for the validators, the checker and the interactor.
    pub args: BTreeMap<String, Vec<String>>,
    /// Where it has its own.
    pub comparison: Option<Comparison>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// In a contest's folder, the solutions of its own problem. `None` for all.
    pub only_for: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    File(PathBuf),
    Command {
        generator: String,
        args: Vec<String>,
        /// Set if the generator writes several tests, each to a file.
        file: Option<String>,
    },
}

impl StoredTest {
    fn new(name: String, input: Input, answer: Option<PathBuf>) -> Self {
        Self {
            name,
            input,
            ends_with_seed: false,
            answer,
            args: BTreeMap::new(),
            comparison: None,
            time_limit: None,
            memory_limit: None,
            only_for: None,
        }
    }

    /// Named after its input. An extension other than `.in` stays, since it may be all that tells two
    /// tests apart, as in `A.I1` and `A.I2`.
    fn of_files(input: PathBuf, answer: Option<PathBuf>) -> Self {
        let path = files::as_text(&input);
        let name = path.strip_suffix(".in").unwrap_or(&path).replace('\\', "/");
        Self::new(name, Input::File(input), answer)
    }

    /// `usual`, with this test's arguments and comparison.
    pub fn judge(&self, usual: &Judge) -> Judge {
        let mut judge = usual.clone();
        judge.comparison = self.comparison.unwrap_or(judge.comparison);
        for program in judge.programs_mut() {
            if let Some(args) = self.args.get(program.name()) {
                *program = program.with_args(args);
            }
        }
        judge
    }

    /// As [`StoredTest::judge`], with its limits too.
    pub fn judge_within_limits(&self, usual: &Judge) -> Judge {
        let mut judge = self.judge(usual);
        judge.limits.time = self.time_limit.unwrap_or(judge.limits.time);
        judge.limits.memory = self.memory_limit.unwrap_or(judge.limits.memory);
        judge
    }

    pub fn is_for(&self, solution: &str) -> bool {
        (self.only_for.as_ref()).is_none_or(|only| only.iter().any(|it| it == solution))
    }
}

impl Solution {
    fn new(path: String, expectation: Expectation) -> Self {
        Self {
            sets_time_limit: expectation.is_accepted(),
            path,
            expectation,
        }
    }
}

impl Timing {
    pub fn limit_for(self, slowest: Duration) -> Duration {
        let steps = (slowest.mul_f64(self.factor).div_duration_f64(self.step)).ceil();
        self.step.mul_f64(steps.max(1.0))
    }
}

impl Package {
    /// The one that a manifest in `root` describes, if there is such a file.
    pub fn described_in(root: &Path) -> Result<Option<Self>> {
        let readers = [polygon::read, library_checker::read, kattis::read];
        for read in readers {
            if let Some(package) = read(root)? {
                return Ok(Some(package));
            }
        }
        Ok(None)
    }

    /// Of any layout, in the current folder. `solutions` are those that the user has named.
    pub fn here(solutions: &[String]) -> Result<Self> {
        match Self::described_in(Path::new("."))? {
            Some(package) => Ok(package),
            None => Self::plain(solutions),
        }
    }

    /// Whatever tests and programs lie in the current folder.
    pub fn plain(solutions: &[String]) -> Result<Self> {
        plain::read(solutions)
    }

    pub fn title(&self) -> Message {
        match self.layout {
            Layout::Plain => msg!("package.plain"),
            Layout::Kattis => msg!("package.kattis"),
            Layout::Polygon => msg!("package.polygon"),
            Layout::LibraryChecker => msg!("package.library_checker"),
        }
    }

    pub fn solution(&self, name: &str) -> Option<&Solution> {
        let mut solutions = self.solutions.iter();
        solutions.find(|it| Path::new(&it.path) == Path::new(name))
    }

    /// The most trusted of those that are declared right, apart from `others`.
    pub fn main_solution(&self, others: &[String]) -> Option<String> {
        let is_other = |path: &str| others.iter().any(|it| Path::new(it) == Path::new(path));
        let mut solutions = self.solutions.iter();
        let main = solutions.find(|it| it.expectation.is_accepted() && !is_other(&it.path))?;
        Some(main.path.clone())
    }

    /// The one whose rules hold for an input that is not stored. Subtasks end with the widest.
    pub fn usual_test(&self) -> Option<&StoredTest> {
        self.tests.last()
    }

    /// The user's settings, with what they leave open taken from the package. Where they speak, the
    /// tests' own rules give way too.
    pub fn settle(&mut self, user: &Settings) -> Settings {
        let (own, mut theirs) = (&user.judging, self.judging.clone());
        if own.checker.is_some() || own.validator.is_some() || own.interactor.is_some() {
            theirs.protocol = None;
        }
        for test in &mut self.tests {
            if let Some(comparison) = &mut test.comparison {
                comparison.mode = own.compare.unwrap_or(comparison.mode);
                comparison.ignore_case |= own.ignore_case;
                if own.float.is_some() {
                    (comparison.float, comparison.tolerance) = (own.float, None);
                }
            }
            test.time_limit = test.time_limit.filter(|_| own.time_limit.is_none());
            test.memory_limit = test.memory_limit.filter(|_| own.memory_limit.is_none());
        }
        if own.time_limit.is_some() {
            self.timing = None;
        }
        if own.validator.is_some() {
            self.validators.clear();
        }
        let mut package = Settings {
            judging: theirs,
            ..Settings::default()
        };
        package.building.input_file = self.input_file.clone();
        user.clone().or(package)
    }

    /// Whether duipai can build `path`. If not, it is noted as skipped.
    fn keeps(&mut self, path: &Path) -> bool {
        let is_known = Language::of(path).is_some();
        if !is_known {
            self.skipped.push(msg!("package.other_language", path));
        }
        is_known
    }
}

/// `root.join(path)`, with no `./` in front.
fn below(root: &Path, path: impl AsRef<Path>) -> PathBuf {
    let joined = root.join(path);
    joined.strip_prefix(".").unwrap_or(&joined).to_owned()
}

/// The file that a manifest names. A manifest cannot point outside its package.
fn named_file(root: &Path, name: &str) -> Result<PathBuf, Message> {
    let name = name.replace('\\', "/");
    if !files::stays_inside(Path::new(&name)) {
        return Err(msg!("package.outside", name));
    }
    let path = below(root, &name);
    if !path.is_file() {
        return Err(msg!("package.no_file", path));
    }
    Ok(path)
}

/// As [`named_file`], for a program that nothing can be judged without.
fn needed_program(root: &Path, name: &str) -> Result<String, Message> {
    let path = named_file(root, name)?;
    if Language::of(&path).is_none() {
        return Err(msg!("package.cannot_build", path));
    }
    Ok(files::as_text(&path))
}
