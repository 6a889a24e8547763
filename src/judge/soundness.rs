//! Whether a checker's or an interactor's word can be taken.

use super::{Decision, Judge, Judgement, NONSENSE, Question};
use crate::model::{Case, Error, Outcome, Result, msg};
use crate::toolchain::Program;

impl Judge {
    /// A checker that rejects the reference's own answer is at fault, or is being called the wrong
    /// way.
    pub fn check_checker(&self, input: &[u8], expected: Option<&Outcome>) -> Result<()> {
        if let (Some(checker), Some(Outcome { output, .. })) = (&self.checker, expected)
            && let Decision::Rejected(remark) =
                checker.check(Question::new(input, output, output))?
        {
            let who = checker.helper.program.title();
            return Err(Error::fault(
                msg!("fault.checker_rejects_brute", who, remark),
                &[],
            ));
        }
        Ok(())
    }

    /// With no reference the answer file is empty. A helper whose `rejection` changes with what that
    /// file holds has had nothing to go by.
    pub fn check_it_needs_no_answer(
        &self,
        case: &Case,
        solution: &Program,
        rejection: &Judgement,
    ) -> Result<()> {
        if !self.needs_no_answer() {
            return Ok(());
        }
        let fault = |helper: &Program| {
            Err(Error::fault(
                msg!("fault.needs_answer", who = helper.title()),
                &[],
            ))
        };
        let output = &rejection.outcome.output;
        if let (Some(checker), None) = (&self.checker, &self.interactor) {
            let decision = checker.ask(Question::new(&case.input, output, output));
            if decision.is_ok_and(|it| it.unscored() == Decision::Accepted) {
                return fault(&checker.helper.program);
            }
        }
        if let (Some(interactor), Some(transcript)) = (&self.interactor, &rejection.transcript) {
            let is_the_same = |answer: &[u8]| {
                let again = self.judge(case, Some(answer), solution);
                again.is_ok_and(|it| {
                    (it.verdict, &it.remark) == (rejection.verdict, &rejection.remark)
                })
            };
            let mut lines = transcript.rsplit(|&byte| byte == b'\n');
            let last_said = lines.find_map(|line| line.strip_prefix(b"> "));
            // The empty answer is the control, for programs that draw on chance.
            let differs = |answer| !is_the_same(answer) && !is_the_same(answer) && is_the_same(b"");
            if last_said.into_iter().chain([NONSENSE[1]]).any(differs) {
                return fault(&interactor.helper.program);
            }
        }
        Ok(())
    }
}
