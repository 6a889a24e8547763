//! A program that judges answers.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::time::Duration;

use super::detect::{self, Detected};
use super::helper::{self, Helper};
use super::protocol::{Convention, Decision, Protocol};
use crate::exec::Call;
use crate::model::{Limits, Message, Outcome, Result};
use crate::text;
use crate::toolchain::{Program, missing_files};

/// It may well loop on files that are not there.
pub(super) const PROBE_TIME: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Checker {
    pub helper: Helper,
}

/// What a checker is asked about.
#[derive(Clone, Copy, Default)]
pub struct Question<'a> {
    pub input: &'a [u8],
    pub output: &'a [u8],
    pub answer: &'a [u8],
    /// What it left for itself in earlier passes.
    pub files: &'a [(&'a str, &'a [u8])],
}

impl<'a> Question<'a> {
    pub fn new(input: &'a [u8], output: &'a [u8], answer: &'a [u8]) -> Self {
        Self {
            input,
            output,
            answer,
            files: &[],
        }
    }

    pub(super) fn put_to(self, program: &Program, convention: &Convention) -> Result<Outcome> {
        let contents = [self.input, self.output, self.answer];
        let mut files: Vec<_> = convention.checker_files.into_iter().zip(contents).collect();
        files.extend(self.files);
        let call = Call {
            stdin: if convention.output_on_stdin {
                self.output
            } else {
                &[]
            },
            files: &files,
            ..Call::new(Limits::HELPER)
        };
        helper::run(program, convention, convention.checker_args, call)
    }
}

impl Checker {
    pub fn new(program: Program, protocol: Option<Protocol>) -> Self {
        Self {
            helper: Helper::new(program, protocol),
        }
    }

    /// Finds out its protocol, unless that is known, from questions whose outputs are right. Returns
    /// a warning if that was not plain.
    pub fn settle_protocol(&self, rights: &[Question]) -> Result<Option<Message>> {
        let mut warning = None;
        self.helper.convention(|program| {
            let Detected { protocol, doubt } = detect::protocol(program, rights)?;
            warning = doubt;
            Ok(protocol)
        })?;
        Ok(warning)
    }

    /// Never a score: full marks are whatever the answer itself gets.
    pub fn check(&self, question: Question) -> Result<Decision> {
        let Question { output, answer, .. } = question;
        let score = match self.ask(question)? {
            Decision::Scored(score) if !text::is_blank(answer) => score,
            decision => return Ok(decision.unscored()),
        };
        let is_full = if output == answer {
            score.points > 0.0
        } else if let Decision::Scored(full) = self.ask(Question {
            output: answer,
            ..question
        })? {
            score.points >= full.points
        } else {
            score.may_be_full
        };
        Ok(score.decided(is_full))
    }

    pub(super) fn ask(&self, question: Question) -> Result<Decision> {
        let convention = self.helper.convention(|program| {
            let right = if text::is_blank(question.answer) {
                question.output
            } else {
                question.answer
            };
            Ok(detect::protocol(program, &[Question::new(question.input, right, right)])?.protocol)
        })?;
        let program = &self.helper.program;
        (convention.decide)(&question.put_to(program, convention)?, program.title())
    }

    /// The files that it tries to read, if none of them is one that a judge gives a checker.
    pub fn files_of_its_own(&self) -> Result<BTreeSet<String>> {
        // None of these is there, so each try at one is seen.
        const GIVEN: [&str; 3] = ["first-argument", "second-argument", "third-argument"];
        let args = GIVEN.map(OsString::from);
        let call = Call {
            args: &args,
            ..Call::new(Limits::HELPER.with_time(PROBE_TIME))
        };
        let missing = missing_files(&self.helper.for_probing().run(call)?);
        let by_name = Protocol::Syzoj.convention().checker_files;
        let is_a_judges = |name: &String| GIVEN.iter().chain(&by_name).any(|given| name == given);
        if missing.iter().any(is_a_judges) {
            return Ok(BTreeSet::new());
        }
        // One that wants more arguments reads on into the environment.
        Ok(missing
            .into_iter()
            .filter(|name| !name.contains('='))
            .collect())
    }
}
