//! A failure as the engine hands it over, and as it takes it back from an earlier run.

use std::path::PathBuf;

use bytes::Bytes;

use super::{Check, Checkpoint, Finding, Oracle, Origin};
use crate::model::{CaseId, Message, Validity, Verdict};

#[derive(Debug, Clone)]
pub struct Counterexample {
    /// The smallest so far.
    pub best: Finding,
    /// The smallest that rests on no guess, if `best` does.
    pub certain: Option<Test>,
    /// A smaller input that rests on a guess too doubtful to lead.
    pub guess: Option<Test>,
    pub original: Original,
    pub state: ShrinkState,
    /// The file in which an earlier run left it.
    pub saved_as: Option<PathBuf>,
}

/// An input and its right answer, if there is one to compare with.
#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub input: Bytes,
    pub answer: Option<Bytes>,
}

/// A failure as it was found.
#[derive(Debug, Clone)]
pub struct Original {
    pub id: Option<CaseId>,
    pub input: Bytes,
    pub verdict: Verdict,
    /// The recipe that made it, in words.
    pub about: Option<Message>,
}

#[derive(Debug, Clone)]
pub enum ShrinkState {
    NotStarted,
    Stopped(Checkpoint),
    Finished,
}

/// What is said about a counterexample besides what is saved.
#[derive(Default)]
pub struct Explanation {
    pub shrinking: Option<ShrinkStats>,
    pub notes: Vec<Message>,
    /// Why its shrinking did not run to the end.
    pub why_stopped: Option<Message>,
    /// The stderr of a build with the sanitizers, which failed.
    pub sanitizer: Option<Vec<u8>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ShrinkStats {
    pub from_size: usize,
    /// Whether the input is another than before, if only by its values.
    pub has_changed: bool,
    pub evaluations: u64,
}

/// A counterexample that an earlier run saved for one of this run's solutions.
pub struct PastFailure {
    pub path: PathBuf,
    pub solution: usize,
    pub best: Test,
    pub validity: Validity,
    pub check: Check,
    pub certain: Option<Test>,
    pub guess: Option<Test>,
    pub original: Original,
    pub state: ShrinkState,
    pub flaky: bool,
    pub generator_has_changed: bool,
}

impl Counterexample {
    pub fn new(finding: Finding) -> Self {
        let original = Original {
            // An edited tape's parent is another input.
            id: match finding.candidate.origin {
                Origin::Seed(id) => Some(id),
                _ => None,
            },
            input: finding.candidate.case.input.clone(),
            verdict: finding.verdict(),
            about: finding.candidate.case.about.clone(),
        };
        Self {
            best: finding,
            certain: None,
            guess: None,
            original,
            state: ShrinkState::NotStarted,
            saved_as: None,
        }
    }

    /// The smallest that rests on no guess. It has an answer only if that is the reference's.
    pub fn test(&self) -> Test {
        let mut test = self.certain.clone().unwrap_or_else(|| Test::of(&self.best));
        if !matches!(
            self.best.check.oracle,
            Oracle::Reference | Oracle::Stretched
        ) {
            test.answer = None;
        }
        test
    }
}

impl Test {
    pub fn of(finding: &Finding) -> Self {
        Self {
            input: finding.candidate.case.input.clone(),
            answer: finding.expected.as_ref().map(|it| it.output.clone()),
        }
    }
}
