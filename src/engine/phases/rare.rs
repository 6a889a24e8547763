//! What the phases that look for rare bugs have in common.

use crate::engine::Session;
use crate::model::{Message, msg};
use crate::problem::Problem;

pub fn obstacle(problem: &Problem) -> Option<Message> {
    let is_builtin = problem.solutions.iter().all(|it| it.path().is_none());
    is_builtin.then(|| msg!("covered.builtin"))
}

pub fn unless_untaped(session: &Session, summary: Message) -> Message {
    match session.rare.why_no_tapes() {
        Some(why) => msg!("covered.not_tried", why = msg!("covered.no_tapes", why)),
        None => summary,
    }
}
