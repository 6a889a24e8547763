//! What came of a package's stored tests, for the search that follows them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::StoredTest;
use crate::judge::Judgement;
use crate::model::{Message, Verdict};
use crate::problem::samples::Sample;

/// Solutions go by their names.
#[derive(Default)]
pub struct StoredResults {
    pub count: usize,
    /// Why each invalid test is.
    pub invalid: Vec<Message>,
    /// Those that passed them all, with their greatest time and memory.
    pub passed: BTreeMap<String, (Duration, u64)>,
    pub failed: BTreeMap<String, StoredFailure>,
    /// Those that are too slow or too large, as declared. They are not searched.
    pub over_a_limit: BTreeMap<String, Verdict>,
    /// The failures that are not permitted, in words.
    pub surprises: BTreeMap<String, Message>,
    /// A few small tests, to check a brute on.
    pub samples: Vec<Sample>,
}

/// The first test that a solution failed.
pub struct StoredFailure {
    pub test: StoredTest,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub judgement: Judgement,
}
