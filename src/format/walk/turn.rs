//! One turn of a repetition. A fresh one that breaks a rule is drawn again.

use std::collections::HashSet;

use super::{Stop, Walk, Walked};
use crate::format::schema::Repeat;
use crate::format::source::Source;
use crate::model::msg;

/// How often a turn is drawn again.
const REDRAWS: usize = 50;
/// And how much more often for each turn that it must differ from. The last of n distinct values
/// out of n takes about n tries.
const REDRAWS_A_RIVAL: usize = 20;
/// After so many, the sampler gives up its pattern for the turn.
const REDRAWS_IN_PATTERN: usize = 2;

/// The text of each earlier turn, if they must be distinct.
pub type Seen = HashSet<Vec<u8>>;

impl Walk<'_, '_> {
    pub(super) fn turn(&mut self, repeat: &Repeat, seen: &mut Seen) -> Walked {
        let has_closer = (repeat.ending.as_ref()).is_some_and(|it| it.closer.is_some());
        let may_need_redraws = repeat.distinct || repeat.has_conditions || has_closer;
        if !may_need_redraws && repeat.ending.is_none() {
            return self.nodes(&repeat.body);
        }
        let start = self.out.len();
        // The ends of edges are planned for the whole graph, so they stay.
        let (ends, rest) = (repeat.body).split_at(if repeat.edges.is_some() { 2 } else { 0 });
        self.nodes(ends)?;
        if !may_need_redraws || !matches!(self.source, Source::Draws(_, Some(_))) {
            self.nodes(rest)?;
            return self.check_turn(repeat, start, seen);
        }

        let allowed = REDRAWS + REDRAWS_A_RIVAL * seen.len();
        let mark = self.mark();
        let mut redraws = 0;
        let mut was_varied = None;
        let walked = loop {
            let walked = (self.nodes(rest)).and_then(|()| self.check_turn(repeat, start, seen));
            let is_affordable = self.spare_effort() > 0;
            if !matches!(walked, Err(Stop::NoRoom(_))) || redraws == allowed || !is_affordable {
                break walked;
            }
            self.go_back_to(&mark);
            redraws += 1;
            if redraws == REDRAWS_IN_PATTERN {
                was_varied = Some(self.vary(true));
            }
        };
        if let Some(was_varied) = was_varied {
            self.vary(was_varied);
        }
        self.release(mark);
        walked
    }

    fn vary(&mut self, is_varied: bool) -> bool {
        match &mut self.source {
            Source::Draws(_, Some(sampler)) => sampler.vary(is_varied),
            _ => false,
        }
    }

    /// Of the turn that was printed from `start` on.
    fn check_turn(&mut self, repeat: &Repeat, start: usize, seen: &mut Seen) -> Walked {
        let text = &self.out[start..];
        if let Some(ending) = &repeat.ending {
            let mut lines = text.split(|&byte| byte == b'\n');
            match (lines.find(|line| !line.is_empty()), &ending.closer) {
                (None, _) => return self.violate(&repeat.span, msg!("input.empty_turn")),
                (Some(first), Some(closer)) if first == closer.as_bytes() => {
                    return self.violate(&repeat.span, msg!("input.early_closer", closer));
                }
                _ => {}
            }
        }
        // In an array of words, all but the first of a line follow a space.
        if repeat.distinct && !seen.insert(text.strip_prefix(b" ").unwrap_or(text).to_vec()) {
            return self.violate(&repeat.span, msg!("input.repeated_line"));
        }
        Ok(())
    }
}
