//! A program that judges answers.

use std::time::Duration;

use super::detect::{self, Detected, NONSENSE};
use super::helper::{self, Helper};
use super::own_files;
use super::protocol::{Convention, Decision, Protocol, testlib};
use crate::exec::Call;
use crate::model::{Limits, Message, Outcome, Result, unless_fault};
use crate::text;
use crate::toolchain::Program;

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

    /// The files that it opens by name, which the first `right` question shows. From then on they stand
    /// for its arguments, so that their order is a protocol's.
    pub fn learn_its_files(&self, right: Question) -> Result<&[String]> {
        let program = &self.helper.program;
        if let Some(known) = program.argument_files.get() {
            return Ok(known);
        }
        let mut names = Vec::new();
        if program.mentions().files && program.mentions().role.is_none() {
            names = own_files(&self.helper.for_probing(), right)?;
        }
        Ok(program.argument_files.get_or_init(|| names))
    }

    /// Finds out its protocol, unless that is known, from questions whose outputs are right. Returns
    /// a warning if that was not plain.
    pub fn settle_protocol(&self, rights: &[Question]) -> Result<Option<Message>> {
        self.learn_its_files(rights[0])?;
        let mut warning = None;
        self.helper.convention(|program| {
            let Detected { protocol, doubt } = detect::protocol(program, rights)?;
            warning = doubt;
            Ok(protocol)
        })?;
        Ok(warning)
    }

    pub fn is_given_no_answer(&self) -> bool {
        self.helper.protocol() == Some(Protocol::Pair)
            || self
                .helper
                .program
                .argument_files
                .get()
                .is_some_and(|it| it.len() == 2)
    }

    /// Whether it accepts a `right` output, and not nonsense. Its protocol is left open.
    pub fn tells_right_from_wrong(&self, right: Question) -> Result<bool> {
        let helper = Helper::new(self.helper.program.clone(), self.helper.protocol());
        let trial = Self { helper };
        let decision = |output| unless_fault(trial.check(Question { output, ..right }));
        Ok(decision(right.output)? == Some(Decision::Accepted)
            && decision(NONSENSE[1])? != Some(Decision::Accepted))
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
        let right = if text::is_blank(question.answer) {
            question.output
        } else {
            question.answer
        };
        let right = Question::new(question.input, right, right);
        self.learn_its_files(right)?;
        let convention = (self.helper)
            .convention(|program| Ok(detect::protocol(program, &[right])?.protocol))?;
        let program = &self.helper.program;
        let outcome = question.put_to(program, convention)?;
        // Nonsense shows whether that is how it rejects, or how it gives up.
        if self
            .helper
            .protocol()
            .is_some_and(Protocol::goes_by_exit_code)
            && let Some(remark) = testlib::rejection_or_fault(&outcome)
        {
            let output = NONSENSE[1];
            let nonsense = Question { output, ..question }.put_to(program, convention)?;
            if nonsense.termination == outcome.termination
                && testlib::rejection_or_fault(&nonsense).is_some()
            {
                return Ok(Decision::Rejected(remark));
            }
        }
        (convention.decide)(&outcome, program.title())
    }
}
