//! The passes that edit a tape, and the order in which they run.

mod explore;
mod lower;
mod reorder;
mod shorten;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::descent::{Descent, Goal};
use super::targets::Targets;
use super::trials::Flow;
use crate::model::Tape;

#[derive(Clone, Copy)]
pub struct Pass {
    name: &'static str,
    goal: Goal,
    run: fn(&mut Descent) -> Flow<()>,
}

impl Pass {
    const fn new(name: &'static str, goal: Goal, run: fn(&mut Descent) -> Flow<()>) -> Self {
        Self { name, goal, run }
    }
}

/// Tries the empty tape, which makes the generator's simplest input.
const CLEAR_TAPE: Pass = Pass::new("clear-tape", Goal::Simpler, |descent| {
    descent.attempt(Vec::new()).map(drop)
});

/// Each runs only when those before it have got nowhere.
const SHORTENING: [Pass; 2] = [
    Pass::new("cut-counted", Goal::Shorter, shorten::cut_counted),
    Pass::new("cut-uncounted", Goal::Shorter, shorten::cut_uncounted),
];

/// These change many values in one edit.
const COARSE_LOWERING: [Pass; 2] = [
    Pass::new("clear-chunks", Goal::Simpler, lower::clear_chunks),
    Pass::new("compress", Goal::Simpler, lower::compress),
];

/// These take several evaluations for each value.
const FINE_LOWERING: [Pass; 5] = [
    Pass::new("slide-equals", Goal::Simpler, lower::slide_equals),
    Pass::new("slide-each", Goal::Simpler, lower::slide_each),
    Pass::new("slide-lanes", Goal::Simpler, lower::slide_lanes),
    Pass::new("rearrange", Goal::Simpler, lower::rearrange),
    Pass::new("swap-turns", Goal::Simpler, reorder::swap_turns),
];

/// These are for a small input on which all the others have got nowhere.
const SCAN_LOW_VALUES: Pass = Pass::new("scan-low-values", Goal::Simpler, lower::scan_low_values);
const EXPLORE: Pass = Pass::new("explore", Goal::Simpler, explore::explore);

/// A longer tape has too many neighbours for a walk to get anywhere.
const MAX_EXPLORED_TAPE: usize = 400;

/// For a solution and a local minimum, the tape that exploring from there led to. With
/// `--keep-going`, most failures descend to where an earlier one did.
pub type Explored = HashMap<(usize, Tape), Tape>;

impl Descent<'_, '_> {
    pub fn shrink(&mut self, explored: &mut Explored) -> Flow<()> {
        self.run(CLEAR_TAPE)?;
        self.settle()?;
        if self.here.tape.len() > MAX_EXPLORED_TAPE || self.trials.is_tle() {
            return Ok(());
        }
        if self.run(SCAN_LOW_VALUES)? {
            self.settle()?;
        }
        let minimum = (self.trials.tester.solution, self.here.tape.to_vec());
        if let Some(known) = explored.get(&minimum) {
            self.attempt(known.clone())?;
        } else {
            self.run(EXPLORE)?;
            explored.insert(minimum, self.here.tape.to_vec());
        }
        Ok(())
    }

    /// Says whether the pass got anywhere.
    fn run(&mut self, pass: Pass) -> Flow<bool> {
        let before = self.tape();
        let outer_goal = std::mem::replace(&mut self.goal, pass.goal);
        self.trials.begin_pass(pass.name);
        let ended = (pass.run)(self);
        self.trials.end_pass();
        self.goal = outer_goal;
        ended.map(|()| self.here.tape != before)
    }

    /// Shortens and lowers in turn, until neither gets anywhere.
    fn settle(&mut self) -> Flow<()> {
        loop {
            let before = self.tape();
            self.shorten()?;
            self.lower()?;
            if self.here.tape == before {
                return Ok(());
            }
        }
    }

    fn shorten(&mut self) -> Flow<()> {
        let mut next = 0;
        while let Some(&pass) = SHORTENING.get(next) {
            next = if self.run(pass)? { 0 } else { next + 1 };
        }
        Ok(())
    }

    fn lower(&mut self) -> Flow<()> {
        self.targets = Targets::find(&self.space, &self.here)?;
        let size = self.size();
        for pass in COARSE_LOWERING {
            self.run(pass)?;
        }
        for pass in FINE_LOWERING {
            // If the size has fallen, there may be more to cut, and that is cheaper.
            if self.size() < size || self.trials.is_tle() {
                break;
            }
            self.run(pass)?;
        }
        Ok(())
    }
}
