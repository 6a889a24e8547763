//! What the phases that look for rare bugs have in common.

use std::time::Duration;

use super::large;
use crate::engine::Session;
use crate::format::Caps;
use crate::model::{Message, msg};
use crate::problem::Problem;

pub fn obstacle(problem: &Problem) -> Option<Message> {
    let is_builtin = problem.solutions.iter().all(|it| it.path().is_none());
    is_builtin.then(|| msg!("covered.builtin"))
}

/// So many milliseconds, or more if the format has no large inputs to spend them on.
pub fn share(problem: &Problem, millis: u64) -> Duration {
    let is_all_small = problem.format.is_some() && large::full_size(problem) <= Caps::DEFAULT_SIZE;
    Duration::from_millis(if is_all_small { millis * 7 / 4 } else { millis })
}

pub fn unless_untaped(session: &Session, summary: Message) -> Message {
    match session.rare.why_no_tapes() {
        Some(why) => msg!("covered.not_tried", why = msg!("covered.no_tapes", why)),
        None => summary,
    }
}
