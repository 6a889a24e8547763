//! What the phases that look for rare bugs have in common.

use crate::engine::Session;
use crate::model::{Message, msg};
use crate::problem::Problem;

pub fn obstacle(problem: &Problem) -> Option<Message> {
    let has_users = problem.solutions.iter().any(|it| it.path().is_some());
    (problem.builtin.is_some() && !has_users).then(|| msg!("covered.builtin"))
}

pub fn unless_untaped(session: &Session, summary: Message) -> Message {
    match session.rare.why_no_tapes() {
        Some(why) => msg!("covered.not_tried", why = msg!("covered.no_tapes", why)),
        None => summary,
    }
}
