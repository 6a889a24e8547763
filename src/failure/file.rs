//! The fields of a failure file, and what is checked when one is opened.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::check::SavedCheck;
use super::resume::{Resume, setup_digest};
use super::{Blob, Programs};
use crate::engine::{Check, Counterexample, ShrinkState, Test};
use crate::judge::{Comparison, Protocol};
use crate::model::values::{MAX_SIZE, MAX_TIME, is_standard, parse_file_name};
use crate::model::{CaseId, Lang, Limits, Message, Result, Termination, Validity, Verdict, msg};
use crate::problem::Problem;
use crate::{files, text};

/// A file is version 1 unless it has a `check`, ignores case or lacks `original_input`, which a release that knows
/// only that version would misread.
const VERSION: u64 = 2;
/// Beside a longer input, an original is left out if it is the same, or came from a recipe.
const MAX_STORED_TWICE: usize = 1 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub version: u64,
    pub verdict: Verdict,
    pub input: Blob,
    /// Empty if there was no reference.
    pub expected: Blob,
    pub actual: Blob,
    pub validity: Validity,
    /// The flag that stands for the generator's sizes, if they were a guess that nothing has checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed_sizes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_input: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_expected: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed_input: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed_expected: Option<Blob>,
    /// `None` if `input` is large, and this is the same or was made by a recipe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_input: Option<Blob>,
    pub original_verdict: Verdict,
    /// In English, the recipes that made `input` and the original, if any did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original_recipe: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<SavedCheck>,
    /// Whether `expected` is an answer to compare with.
    pub has_reference: bool,
    /// False until shrinking has run to its end.
    pub shrunk: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resume>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_file: Option<String>,
    /// The interpreter that the user chose, if the solution is in Python.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<String>,
    /// The version that saved it.
    pub duipai: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SavedLimits {
    time_ms: u64,
    memory_bytes: u64,
    output_bytes: u64,
}

impl From<Limits> for SavedLimits {
    fn from(limits: Limits) -> Self {
        Self {
            time_ms: limits.time.as_millis() as u64,
            memory_bytes: limits.memory,
            output_bytes: limits.output,
        }
    }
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

impl SavedLimits {
    fn are_allowed(self) -> bool {
        let sizes = 1..=MAX_SIZE;
        (1..=MAX_TIME.as_millis() as u64).contains(&self.time_ms)
            && sizes.contains(&self.memory_bytes)
            && sizes.contains(&self.output_bytes)
    }
}

impl Failure {
    pub fn new(problem: &Problem, counterexample: &Counterexample) -> Self {
        let Counterexample {
            best,
            certain,
            guess,
            original,
            state,
            ..
        } = counterexample;
        let (judge, building) = (&problem.judge, &problem.settings.building);
        let solution = &problem.solutions[best.solution];
        let programs = Programs::of(problem, solution, original.id);
        let test = Test::of(best);
        let outcome = &best.judgement.outcome;
        let (exit_code, signal) = match outcome.termination {
            Termination::Exited(code) => (Some(code), None),
            Termination::Signalled { number, .. } => (None, Some(number)),
            _ => (None, None),
        };
        let generator_seed = match (&programs.generator, original.id) {
            (Some(_), Some(id)) if problem.full_size.is_none() => Some(id.argument()),
            _ => None,
        };
        let detected_protocol = judge
            .checker
            .as_ref()
            .and_then(|checker| checker.helper.protocol());
        let check = SavedCheck::of(best);
        let is_stored_once = test.input.len() > MAX_STORED_TWICE
            && (original.about.is_some() || original.input == test.input);
        let compares_otherwise =
            judge.comparison.ignore_case || judge.comparison.tolerance.is_some();
        let input_of = |test: &Test| Blob(test.input.clone());
        let answer_of = |test: &Test| Blob(test.answer.clone().unwrap_or_default());
        let in_english = |about: &Message| about.render(Lang::En);
        Self {
            version: if check.is_some() || is_stored_once || compares_otherwise {
                VERSION
            } else {
                1
            },
            verdict: best.verdict(),
            input: Blob(test.input),
            expected: Blob(test.answer.unwrap_or_default()),
            actual: Blob(outcome.output.clone()),
            validity: match best.candidate.validity {
                // Every input of such a format has gone through the validator.
                Validity::Format if problem.format_is_inferred => Validity::Validator,
                validity => validity,
            },
            guessed_sizes: (problem.guessed_sizes.clone()).filter(|_| {
                judge.validity().is_none() && best.candidate.validity != Validity::Given
            }),
            certain_input: certain.as_ref().map(input_of),
            certain_expected: certain.as_ref().map(answer_of),
            guessed_input: guess.as_ref().map(input_of),
            guessed_expected: guess.as_ref().map(answer_of),
            original_input: (!is_stored_once).then(|| Blob(original.input.clone())),
            recipe: best.candidate.case.about.as_ref().map(in_english),
            original_recipe: original.about.as_ref().map(in_english),
            check,
            original_verdict: original.verdict,
            has_reference: best.expected.is_some(),
            shrunk: matches!(state, ShrinkState::Finished),
            resume: Resume::of(state, setup_digest(problem, &programs)),
            flaky: best.flaky,
            ending: outcome.termination.describe(&judge.limits).render(Lang::En),
            exit_code,
            signal,
            stderr: outcome.stderr.clone().into(),
            remark: best.judgement.remark.clone(),
            transcript: best.judgement.transcript.clone().map(Blob::from),
            seed: original.id.map(|id| id.seed.to_string()),
            case: original.id.map(|id| id.index),
            generator_seed,
            problem: problem.builtin_name().map(str::to_owned),
            solver: programs
                .solution
                .is_none()
                .then(|| solution.name().to_owned()),
            programs,
            limits: judge.limits.into(),
            comparison: judge.comparison,
            protocol: detected_protocol.or(problem.settings.judging.protocol),
            standard: building.std.clone(),
            sanitize: building.sanitize,
            input_file: building.input_file.clone(),
            python: building.interpreter().filter(|_| {
                solution
                    .path()
                    .is_some_and(|it| files::has_extension(it, "py"))
            }),
            duipai: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let parsed = Self::parse(&files::read(path, files::MAX_DATA)?);
        Ok(parsed.map_err(|why| msg!("failure.unreadable", path, why))?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Message> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let damaged = |error: serde_json::Error| msg!("failure.damaged", cause = error.to_string());
        let json = text::without_bom(bytes);
        let Versioned { version } = serde_json::from_slice(&json).map_err(damaged)?;
        if version > VERSION {
            return Err(msg!("failure.newer", version, known = VERSION));
        }
        if version == 0 {
            return Err(msg!("failure.bad_field", field = "version"));
        }
        let failure: Self = serde_json::from_slice(&json).map_err(damaged)?;
        let checks = [
            ("verdict", failure.verdict != Verdict::Ac),
            (
                "original_input",
                version > 1 || failure.original_input.is_some(),
            ),
            (
                "check",
                failure
                    .check
                    .as_ref()
                    .is_none_or(|it| it.to_check(0).is_ok()),
            ),
            ("limits", failure.limits.are_allowed()),
            (
                "comparison",
                failure.comparison.float.is_none_or(|float| float >= 0.0),
            ),
            (
                "standard",
                failure.standard.as_deref().is_none_or(is_standard),
            ),
            (
                "input_file",
                failure
                    .input_file
                    .as_deref()
                    .is_none_or(|it| parse_file_name(it).is_ok()),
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
    /// Whether it has no input but one from an inferred format.
    pub fn rests_on_a_guess(&self) -> bool {
        self.validity == Validity::Inferred && self.certain().is_none()
    }

    pub fn solution_name(&self) -> &str {
        match &self.programs.solution {
            Some(solution) => &solution.path,
            None => self.solver.as_deref().unwrap_or_default(),
        }
    }

    /// The case that it was found at.
    pub fn id(&self) -> Option<CaseId> {
        Some(CaseId {
            seed: self.seed.as_ref()?.parse().ok()?,
            index: self.case?,
        })
    }

    /// How to check the solution with this index again.
    pub fn check(&self, solution: usize) -> Check {
        let check = self
            .check
            .as_ref()
            .and_then(|it| it.to_check(solution).ok());
        check.unwrap_or_default()
    }

    pub fn best(&self) -> Test {
        self.test(&self.input, &self.expected)
    }

    /// The smallest test that rests on no guess, if the best one does.
    pub fn certain(&self) -> Option<Test> {
        Some(self.test(
            self.certain_input.as_ref()?,
            self.certain_expected.as_ref()?,
        ))
    }

    /// A smaller test that may well be invalid.
    pub fn guess(&self) -> Option<Test> {
        Some(self.test(
            self.guessed_input.as_ref()?,
            self.guessed_expected.as_ref()?,
        ))
    }

    fn test(&self, input: &Blob, expected: &Blob) -> Test {
        Test {
            input: input.0.clone(),
            answer: self.has_reference.then(|| expected.0.clone()),
        }
    }

    /// Equal for two files that show the same failure, whichever run found it. Files are named
    /// after it, so the `Debug` text of these types must stay as it is.
    pub fn identity(&self) -> String {
        let Self {
            verdict,
            problem,
            limits,
            comparison,
            sanitize,
            shrunk,
            ..
        } = self;
        let rules = (
            verdict,
            problem,
            self.solution_name(),
            limits,
            comparison,
            sanitize,
            shrunk,
        );
        let flags = self
            .programs
            .solution
            .as_ref()
            .map(|solution| solution.flags.join(" "));
        let mut rules = format!("{rules:?}");
        if let Some(check) = &self.check {
            rules += &format!("{check:?}");
        }
        text::digest([
            rules.as_bytes(),
            flags.unwrap_or_default().as_bytes(),
            self.standard.as_deref().unwrap_or_default().as_bytes(),
            &self.input,
            &self.expected,
        ])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn released_files_open_whole_and_keep_their_names() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
        let mut paths = files::files_in(&folder, 3).unwrap();
        paths.retain(|path| files::has_extension(path, "json"));
        assert!(paths.len() >= 10, "{paths:?}");
        for path in paths {
            let failure = Failure::load(&path).unwrap();
            let saved: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            assert_eq!(serde_json::to_value(&failure).unwrap(), saved, "{path:?}");
            assert!(
                files::name(&path).contains(&failure.identity()[..6]),
                "{path:?}"
            );
        }
    }
}
