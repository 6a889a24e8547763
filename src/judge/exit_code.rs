//! Home-made checkers that notice a wrong output, or were meant to, and still exit with 0.

use super::checker::{Checker, Question};
use super::detect::damaged;
use super::protocol::{Decision, Protocol, testlib};
use crate::model::{Message, Result, msg};
use crate::text;

/// What a checker said as it accepted, without its numbers.
type Words = Vec<String>;

impl Checker {
    /// An error if it tells right outputs from altered ones by its words alone, and a warning if it
    /// does not tell them apart at all.
    pub fn check_exit_code(&self, rights: &[Question]) -> Result<Option<Message>> {
        let Some(protocol) = self.helper.protocol().filter(|it| it.goes_by_exit_code()) else {
            return Ok(None);
        };
        let mut accepted = Vec::new();
        for &right in rights {
            let Some(said) = self.acceptance(protocol, right)? else {
                return Ok(None);
            };
            accepted.push(said);
        }
        // A verdict may be a word of the answer too, such as `YES`. It is said alone, or every time.
        let own_words = |mut said: Words, question: Question| {
            if said.len() == 1 {
                return said;
            }
            let echoed = words(&[question.output, b" ", question.answer].concat());
            said.retain(|it| !echoed.contains(it) || accepted.iter().all(|all| all.contains(it)));
            said
        };
        let (mut for_right, mut for_altered) = (Vec::new(), Vec::new());
        for (&right, said) in rights.iter().zip(&accepted) {
            for_right.push(own_words(said.clone(), right));
            for output in &altered(right.output) {
                let question = Question { output, ..right };
                let said = self.acceptance(protocol, question)?;
                for_altered.push(said.map(|said| own_words(said, question)));
            }
        }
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
        Ok(Some(words(
            &[&outcome.output[..], b" ", &outcome.stderr].concat(),
        )))
    }
}

/// Copies that are wrong, and have as many words.
fn altered(output: &[u8]) -> Vec<Vec<u8>> {
    let length = text::tokens(output).count();
    let mut copies = damaged(output);
    copies.retain(|copy| text::tokens(copy).count() == length);
    // A -1 made of a 0 may be rejected as malformed by a checker that rejects no wrong answer.
    let signs = |text: &[u8]| text.iter().filter(|&&byte| byte == b'-').count();
    copies.retain(|copy| signs(copy) <= signs(output));
    // A large number that is off by one may be within a tolerance.
    let last = text::tokens(output).last().and_then(text::integer);
    if last.is_some_and(|number| number != 0) {
        copies.push([output.trim_ascii_end(), b"0\n"].concat());
    }
    copies
}

fn words(said: &[u8]) -> Words {
    let said = text::decode_start(said);
    let words = said.split(|it: char| !it.is_alphabetic());
    // The `e` of `1e-9` is part of a number.
    let words = words.filter(|it| !it.is_empty() && *it != "e");
    words.map(String::from).collect()
}
