//! A solution may look for a file only to tell its author's machine from the judge.

use std::time::Duration;

use super::{Judge, Judgement};
use crate::model::{Case, Result, Verdict};
use crate::toolchain::{FileUse, Program};

/// A solution that misses its input file may loop, so it gets only this much more than twice its time
/// with the file.
const GRACE: Duration = Duration::from_millis(100);

impl Judge {
    /// Replaces the `wrong` answer if the solution is right when it finds no file.
    pub(super) fn unless_misled_by_a_file(
        &self,
        case: &Case,
        answer: Option<&[u8]>,
        solution: &Program,
        wrong: Judgement,
    ) -> Result<Judgement> {
        let Some(file) = solution.optional_file(&wrong.outcome) else {
            return Ok(wrong);
        };
        let time = (wrong.outcome.time * 2 + GRACE).min(self.limits.time);
        let limits = self.limits.with_time(time);
        let again = self.judge_passes(case, answer, &solution.with_stdin_only(), limits)?;
        if again.verdict == Verdict::Ac && again.outcome.read_stdin {
            solution.learn(FileUse::MisledBy(file));
            return Ok(again);
        }
        if !again.outcome.read_stdin && !wrong.outcome.read_stdin {
            solution.learn(FileUse::Needed);
        }
        Ok(wrong)
    }
}
