//! Whether a checker's or an interactor's word can be taken.

use super::{Decision, Judge, Judgement, NONSENSE, Question};
use crate::model::{Case, Error, Message, Outcome, Result, msg};
use crate::toolchain::Program;

impl Judge {
    /// Tries the checker on outputs that are right, before anything rests on its word. Returns the
    /// warnings. `has_answers` says whether it is going to be given any.
    pub fn try_checker(&self, rights: &[Question], has_answers: bool) -> Result<Vec<Message>> {
        let (Some(checker), Some(first)) = (&self.checker, rights.first()) else {
            return Ok(Vec::new());
        };
        let who = checker.helper.program.title();
        let mut warnings = Vec::from_iter(checker.settle_protocol(rights)?);
        if has_answers {
            if checker.is_given_no_answer() {
                warnings.push(msg!("caveat.ignores_the_answer", who));
            }
            self.check_checker(
                first.input,
                Some(&Outcome::of_answer(first.answer.to_vec())),
            )?;
        }
        let warning = checker.check_exit_code(rights)?;
        // After an interactor, the checker may have nothing left to do.
        if self.interactor.is_some() {
            return Ok(warnings);
        }
        let accepts_nonsense = |right: &Question| {
            let answer = if has_answers { right.answer } else { &[] };
            NONSENSE.into_iter().all(|output| {
                let decision = checker.check(Question::new(right.input, output, answer));
                matches!(decision, Ok(Decision::Accepted))
            })
        };
        if rights.iter().all(accepts_nonsense) {
            return Err(match has_answers {
                true => msg!("fault.lax_checker", who),
                false => msg!("fault.lax_without_answer", who),
            }
            .into());
        }
        warnings.extend(warning);
        Ok(warnings)
    }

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
