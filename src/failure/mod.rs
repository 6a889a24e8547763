//! The one failure file. It is data: nothing in it is ever run as a command, flag or source text.

mod blob;
mod command;
mod store;

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::blob::Blob;
pub use self::store::{Saved, Store};
use crate::cli::options::{MAX_SIZE, MAX_TIME, is_standard};
use crate::judge::{Comparison, Finding, Protocol, Verdict};
use crate::model::{Lang, Limits, Message, Result, Solver, Termination, Validity, msg};
use crate::problem::Plan;
use crate::text;
use crate::toolchain::{Program, Role};

const VERSION: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub version: u64,
    pub verdict: Verdict,
    pub input: Blob,
    /// Empty if there was no reference.
    pub expected: Blob,
    pub actual: Blob,
    pub validity: Validity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_input: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_expected: Option<Blob>,
    pub original_input: Blob,
    pub original_verdict: Verdict,
    /// Whether `expected` is an answer to compare with.
    pub has_reference: bool,
    /// False until shrinking has been done.
    pub shrunk: bool,
    pub flaky: bool,

    /// How the solution ended, in English.
    pub ending: String,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub stderr: Blob,
    /// From the checker or interactor.
    pub remark: Option<String>,
    pub transcript: Option<Blob>,

    pub seed: Option<String>,
    pub case: Option<u64>,
    /// What the user's generator was given.
    pub generator_seed: Option<u32>,
    pub problem: Option<String>,
    /// A built-in one; otherwise see `programs`.
    pub solver: Option<String>,
    pub programs: Programs,
    pub limits: SavedLimits,
    pub comparison: Comparison,
    pub protocol: Option<Protocol>,
    pub standard: Option<String>,
    pub sanitize: bool,
    /// The version that saved it.
    pub duipai: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Programs {
    pub solution: Option<Recorded>,
    pub brute: Option<Recorded>,
    pub generator: Option<Recorded>,
    pub checker: Option<Recorded>,
    pub validator: Option<Recorded>,
    pub interactor: Option<Recorded>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// As the user named it.
    pub path: String,
    pub hash: Option<String>,
    pub flags: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SavedLimits {
    pub time_ms: u64,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl From<SavedLimits> for Limits {
    fn from(saved: SavedLimits) -> Self {
        Self {
            time: Duration::from_millis(saved.time_ms),
            memory: saved.memory_bytes,
            output: saved.output_bytes,
        }
    }
}

impl From<&Program> for Recorded {
    fn from(program: &Program) -> Self {
        Self {
            path: program.spec.text.clone(),
            hash: program.hash.clone(),
            flags: program.flags.clone(),
        }
    }
}

impl Programs {
    pub fn of(plan: &Plan, solution: &dyn Solver) -> Self {
        let judging = |role| {
            plan.judge
                .programs()
                .find(|program| program.role == role)
                .map(Recorded::from)
        };
        Self {
            solution: solution.program().map(Recorded::from),
            brute: judging(Role::Brute),
            generator: plan
                .generator
                .as_ref()
                .and_then(|generator| generator.program())
                .map(Recorded::from),
            checker: judging(Role::Checker),
            validator: judging(Role::Validator),
            interactor: judging(Role::Interactor),
        }
    }
}

impl Failure {
    /// The file for `finding` before it has been shrunk.
    pub fn new(plan: &Plan, solution: &dyn Solver, finding: &Finding) -> Self {
        let Finding {
            id,
            case,
            validity,
            expected,
            judgement,
            flaky,
        } = finding;
        let (limits, programs, end) = (
            plan.judge.terms.solution,
            Programs::of(plan, solution),
            judgement.outcome.termination,
        );
        Self {
            version: VERSION,
            verdict: judgement.verdict,
            input: Blob(case.input.clone()),
            expected: Blob(
                expected
                    .as_ref()
                    .map(|expected| expected.output.clone())
                    .unwrap_or_default(),
            ),
            actual: Blob(judgement.outcome.output.clone()),
            validity: *validity,
            certain_input: None,
            certain_expected: None,
            original_input: Blob(case.input.clone()),
            original_verdict: judgement.verdict,
            has_reference: expected.is_some(),
            shrunk: false,
            flaky: *flaky,
            ending: end.describe(&limits).render(Lang::En),
            exit_code: if let Termination::Exited(code) = end {
                Some(code)
            } else {
                None
            },
            signal: if let Termination::Signalled(signal) = end {
                Some(signal)
            } else {
                None
            },
            stderr: Blob(judgement.outcome.stderr.clone()),
            remark: judgement.remark.clone(),
            transcript: judgement.transcript.clone().map(Blob),
            seed: id.map(|id| id.seed.to_string()),
            case: id.map(|id| id.index),
            generator_seed: id
                .filter(|_| programs.generator.is_some())
                .map(|id| id.argument()),
            problem: plan.problem.map(|problem| problem.name().to_owned()),
            solver: solution
                .program()
                .is_none()
                .then(|| solution.name().to_owned()),
            programs,
            limits: SavedLimits {
                time_ms: limits.time.as_millis() as u64,
                memory_bytes: limits.memory,
                output_bytes: limits.output,
            },
            comparison: plan.judge.comparison,
            protocol: plan
                .judge
                .checker
                .as_ref()
                .and_then(|checker| checker.protocol())
                .or(plan.rules.protocol),
            standard: plan.rules.build.standard.clone(),
            sanitize: plan.rules.build.sanitize,
            duipai: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    /// Marks this as what `original` was shrunk to.
    pub fn shrunk_from(self, original: &Self, certain: Option<&Finding>) -> Self {
        let expected = |finding: &Finding| {
            Blob(
                finding
                    .expected
                    .as_ref()
                    .map(|expected| expected.output.clone())
                    .unwrap_or_default(),
            )
        };
        Self {
            certain_input: certain.map(|finding| Blob(finding.case.input.clone())),
            certain_expected: certain.map(expected),
            original_input: original.original_input.clone(),
            original_verdict: original.original_verdict,
            shrunk: true,
            ..self
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&crate::files::read(path, crate::files::MAX_DATA)?)
            .map_err(|why| msg!("failure.unreadable", path, why).into())
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Message> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let damaged = |error: serde_json::Error| msg!("failure.damaged", cause = error.to_string());
        let json = text::without_bom(bytes);
        let Versioned { version } = serde_json::from_slice(&json).map_err(damaged)?;
        if version != VERSION {
            return Err(if version > VERSION {
                msg!("failure.newer", version, known = VERSION)
            } else {
                msg!("failure.bad_field", field = "version")
            });
        }
        let failure: Self = serde_json::from_slice(&json).map_err(damaged)?;
        let SavedLimits {
            time_ms,
            memory_bytes,
            output_bytes,
        } = failure.limits;
        let checks = [
            ("verdict", failure.verdict != Verdict::Ac),
            (
                "limits",
                (1..=MAX_TIME.as_millis() as u64).contains(&time_ms)
                    && [memory_bytes, output_bytes]
                        .iter()
                        .all(|size| (1..=MAX_SIZE).contains(size)),
            ),
            (
                "comparison",
                failure.comparison.float.is_none_or(|float| float >= 0.0),
            ),
            (
                "standard",
                failure.standard.as_deref().is_none_or(is_standard),
            ),
            (
                "programs",
                failure.solver.is_some() || failure.programs.solution.is_some(),
            ),
        ];
        match checks.into_iter().find(|&(_, holds)| !holds) {
            Some((field, _)) => Err(msg!("failure.bad_field", field)),
            None => Ok(failure),
        }
    }

    /// The solution or built-in solver, as the user named it.
    pub fn solution_name(&self) -> &str {
        self.programs
            .solution
            .as_ref()
            .map(|solution| solution.path.as_str())
            .or(self.solver.as_deref())
            .unwrap_or_default()
    }

    /// The smallest input that rests on no guess, and its answer.
    pub fn certain(&self) -> (&[u8], Option<&[u8]>) {
        let (input, expected) = self
            .certain_input
            .as_ref()
            .zip(self.certain_expected.as_ref())
            .unwrap_or((&self.input, &self.expected));
        (input, self.has_reference.then_some(expected))
    }

    /// Equal for two files that show the same failure, whichever run found it.
    pub fn identity(&self) -> String {
        let rules = format!(
            "{:?}",
            (
                self.verdict,
                &self.problem,
                self.solution_name(),
                self.limits,
                self.comparison,
                self.sanitize,
                self.shrunk
            )
        );
        let flags = self
            .programs
            .solution
            .as_ref()
            .map(|solution| solution.flags.join(" "))
            .unwrap_or_default();
        text::digest([
            rules.as_bytes(),
            flags.as_bytes(),
            self.standard.as_deref().unwrap_or_default().as_bytes(),
            &self.input,
            &self.expected,
        ])
    }
}
