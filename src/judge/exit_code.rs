//! Home-made checkers that notice a wrong output, or were meant to, and still exit with 0.

use super::checker::{Checker, Question};
use super::detect::damaged;
use super::protocol::{Decision, Protocol, testlib};
use crate::model::{Message, Result, msg};
use crate::text;

/// What a checker said as it accepted, without its numbers or the words that it may be echoing.
type Words = Vec<String>;

impl Checker {
    /// An error if it tells right outputs from altered ones by its words alone, and a warning if it
    /// does not tell them apart at all.
    pub fn check_exit_code(&self, rights: &[Question]) -> Result<Option<Message>> {
        let Some(protocol @ (Protocol::Testlib | Protocol::Hustoj)) = self.helper.protocol() else {
            return Ok(None);
        };
        let (mut for_right, mut for_altered) = (Vec::new(), Vec::new());
        for &right in rights {
            for_right.push(self.acceptance(protocol, right)?);
            let length = text::tokens(right.output).count();
            for output in &damaged(right.output) {
                if text::tokens(output).count() == length {
                    for_altered.push(self.acceptance(protocol, Question { output, ..right })?);
                }
            }
        }
        let Some(for_right) = for_right.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        // One that does reject may have its reasons to vary the rest of its words.
        let never_rejects = for_altered.iter().all(Option::is_some);
        let compared = if never_rejects { usize::MAX } else { 1 };
        let is_like =
            |one: &Words, other: &Words| one.iter().take(compared).eq(other.iter().take(compared));
        let (who, mut altered) = (self.helper.program.title(), for_altered.iter().flatten());
        if let Some(usual) = for_right.first()
            && for_right.iter().all(|it| is_like(it, usual))
            && (never_rejects || !usual.is_empty())
            && let Some(other) = altered.find(|it| !is_like(it, usual))
        {
            let (right, wrong) = (usual.join(" "), other.join(" "));
            return Err(msg!("fault.verdict_in_words", who, right, wrong).into());
        }
        let is_telling = never_rejects && !for_altered.is_empty();
        Ok(is_telling.then(|| msg!("caveat.accepts_altered", who)))
    }

    /// `None` unless it accepts, and in other words than testlib's.
    fn acceptance(&self, protocol: Protocol, question: Question) -> Result<Option<Words>> {
        let (program, convention) = (&self.helper.program, protocol.convention());
        let outcome = question.put_to(program, convention)?;
        let decision = (convention.decide)(&outcome, program.title());
        if !matches!(decision, Ok(Decision::Accepted)) || testlib::says_ok(&outcome) {
            return Ok(None);
        }
        let echoed = words(&[question.output, b" ", question.answer].concat());
        let mut said = words(&[&outcome.output[..], b" ", &outcome.stderr].concat());
        said.retain(|word| !echoed.contains(word));
        Ok(Some(said))
    }
}

fn words(said: &[u8]) -> Words {
    let said = text::decode_start(said);
    let words = said.split(|it: char| !it.is_alphabetic());
    // The `e` of `1e-9` is part of a number.
    let words = words.filter(|it| !it.is_empty() && *it != "e");
    words.map(String::from).collect()
}
