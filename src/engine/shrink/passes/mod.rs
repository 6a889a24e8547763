//! The passes that edit a tape, and the order in which they run.

mod explore;
mod lower;
mod reorder;
mod scan;
mod shorten;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::descent::{Descent, Goal};
use super::effort::Spending;
use super::targets::Targets;
use super::trials::Flow;
use crate::model::Tape;

#[derive(Clone, Copy)]
pub struct Pass {
    name: &'static str,
    goal: Goal,
    spending: Spending,
    run: fn(&mut Descent) -> Flow<()>,
}

impl Pass {
    const fn cutting(name: &'static str, run: fn(&mut Descent) -> Flow<()>) -> Self {
        Self {
            name,
            goal: Goal::Shorter,
            spending: Spending::Bounded,
            run,
        }
    }

    const fn lowering(name: &'static str, run: fn(&mut Descent) -> Flow<()>) -> Self {
        Self {
            name,
            goal: Goal::Simpler,
            spending: Spending::Rationed,
            run,
        }
    }
}

/// Tries the empty tape, which makes the generator's simplest input.
const CLEAR_TAPE: Pass = Pass::lowering("clear-tape", |descent| {
    descent.attempt(Vec::new()).map(drop)
});

/// Each runs only when those before it have got nowhere.
const SHORTENING: [Pass; 2] = [
    Pass::cutting("cut-counted", shorten::cut_counted),
    Pass::cutting("cut-uncounted", shorten::cut_uncounted),
];

const RAISE_AND_CUT: Pass = Pass::cutting("raise-and-cut", shorten::raise_and_cut);

/// These change many values in one edit.
const COARSE_LOWERING: [Pass; 2] = [
    Pass::lowering("clear-chunks", lower::clear_chunks),
    Pass::lowering("compress", lower::compress),
];

/// These take several evaluations for each value.
const FINE_LOWERING: [Pass; 5] = [
    Pass::lowering("slide-equals", lower::slide_equals),
    Pass::lowering("slide-each", lower::slide_each),
    Pass::lowering("slide-lanes", lower::slide_lanes),
    Pass::lowering("rearrange", lower::rearrange),
    Pass::lowering("swap-turns", reorder::swap_turns),
];

/// These are for a small input on which all the others have got nowhere.
const SCANNING: [Pass; 2] = [
    Pass::lowering("scan-low-values", scan::scan_low_values),
    Pass::lowering("scan-low-together", scan::scan_low_together),
];
const EXPLORE: Pass = Pass {
    spending: Spending::Bounded,
    ..Pass::lowering("explore", explore::explore)
};

/// A longer tape has too many neighbours for a walk to get anywhere.
const MAX_EXPLORED_TAPE: usize = 400;

/// For a solution and a local minimum, the tape that exploring from there led to. With
/// `--keep-going`, most failures descend to where an earlier one did.
pub type Explored = HashMap<(usize, Tape), Tape>;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Values that are lowered as far as they go leave no element to spare for another method's cuts.
    Cuts,
    Everything,
}

impl Descent<'_, '_> {
    pub fn shrink(&mut self, extent: Extent, explored: &mut Explored) -> Flow<()> {
        if extent == Extent::Everything {
            self.run(CLEAR_TAPE)?;
        }
        self.shorten()?;
        self.run(RAISE_AND_CUT)?;
        if extent == Extent::Cuts {
            return Ok(());
        }
        self.settle()?;
        if self.here.tape.len() > MAX_EXPLORED_TAPE || self.trials.is_tle() {
            return Ok(());
        }
        for pass in SCANNING {
            if self.run(pass)? {
                self.settle()?;
            }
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
        self.trials.begin_pass(pass.name, pass.spending);
        let ended = (pass.run)(self);
        let ended = self.trials.end_pass(ended);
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

    /// In their own order, unless tries are costly. Then those that have brought the most for their
    /// cost come first.
    fn ranked<const N: usize>(&self, mut passes: [Pass; N]) -> [Pass; N] {
        if self.trials.cost() > 1 {
            let stats = &self.trials.passes;
            let rate = |pass: &Pass| stats.get(pass.name).copied().unwrap_or_default().rate();
            passes.sort_by(|one, other| rate(other).total_cmp(&rate(one)));
        }
        passes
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
        for pass in self.ranked(COARSE_LOWERING) {
            self.run(pass)?;
        }
        for pass in self.ranked(FINE_LOWERING) {
            // If the size has fallen, there may be more to cut, and that is cheaper.
            if self.size() < size || self.trials.is_tle() {
                break;
            }
            self.run(pass)?;
        }
        Ok(())
    }
}
