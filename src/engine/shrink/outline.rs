//! Finds the structure of a flat tape by experiment: move one draw by one, and see what else
//! changes.
//!
//! Take a graph with 3 vertices and 2 edges. Its tape, written as lane and value, is
//!
//! ```text
//! n 3 | m 2 | u 1  v 2 | u 3  v 1
//! ```
//!
//! Replayed with `m` lowered to 1, it has one draw less in `u` and in `v`. So `m` is a *count* with
//! one *loop*, whose *turns* start at each `u`. Replayed with `n` lowered to 2, no lane is shorter,
//! but the upper bounds of `u` and `v` fall by one. So `n` is a count too, and those lanes hold its
//! *labels*: their values name the things that it counts.

use std::collections::BTreeMap;
use std::ops::Range;

use duipai_generators::Draw;

use super::descent::{Space, lanes, with_values};
use super::trials::Flow;

/// A draw that says how many of something there are.
#[derive(Debug, Clone)]
pub struct Count {
    pub at: usize,
    /// The draws that it can affect: those before the next one of its lane.
    pub scope: Range<usize>,
    pub loops: Vec<Loop>,
    pub labels: Vec<Labels>,
    /// How many things its labels tell apart.
    pub labelled: usize,
}

/// A stretch of tape that grows with a count.
#[derive(Debug, Clone)]
pub struct Loop {
    /// Where each turn starts, and last where the loop ends.
    bounds: Vec<usize>,
    /// How many turns one more of the count adds. For the rows of a matrix, that is its width.
    pub stride: usize,
}

/// A lane whose values name the things counted: indices, vertices, coordinates.
#[derive(Debug, Clone, Copy)]
pub struct Labels {
    pub lane: u64,
    /// The value that names the first thing.
    pub base: i64,
    /// Each draw names one of the things before its own, as in a list of parents.
    pub backward: bool,
}

/// Which turns of a loop make one element.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Rows,
    Columns,
    /// One turn each, for a loop that sometimes rejects a turn and tries again.
    Turns,
}

impl Labels {
    /// The index of the thing that `value` names.
    pub fn label(&self, value: i64) -> i64 {
        value.saturating_sub(self.base)
    }
}

impl Loop {
    pub fn turns(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn turn(&self, turn: usize) -> Range<usize> {
        self.bounds[turn]..self.bounds[turn + 1]
    }

    pub fn span(&self) -> Range<usize> {
        self.bounds[0]..self.bounds[self.turns()]
    }

    fn turns_per_element(&self, layout: Layout) -> usize {
        if layout == Layout::Turns {
            1
        } else {
            self.stride
        }
    }

    /// In elements.
    pub fn len(&self, layout: Layout) -> usize {
        self.turns() / self.turns_per_element(layout)
    }

    /// The positions of an element's draws; none if there is no such element. Elements count from
    /// the end, where loops of n and of n-1 line up.
    pub fn element(&self, layout: Layout, from_end: usize) -> impl Iterator<Item = usize> + '_ {
        let len = self.len(layout);
        let parts = if from_end < len {
            self.turns_per_element(layout)
        } else {
            0
        };
        (0..parts).rev().flat_map(move |part| {
            let turn_from_end = match layout {
                Layout::Columns => part * len + from_end,
                Layout::Rows | Layout::Turns => from_end * parts + part,
            };
            self.turn(self.turns() - 1 - turn_from_end)
        })
    }
}

/// A tape beside its replay with one draw moved.
struct Experiment<'a> {
    tape: &'a [Draw],
    /// The replay's draws after the one that was moved.
    later: &'a [Draw],
    /// -1 or 1.
    step: i64,
    /// For each lane, the draws that it gains when the moved one rises by one.
    growth: BTreeMap<u64, i64>,
    /// The positions of each lane's draws, within the scope of the moved one.
    lanes: Vec<Vec<usize>>,
}

impl Count {
    /// How far it can be lowered.
    pub fn spare(&self, tape: &[Draw]) -> usize {
        tape[self.at].value.abs_diff(tape[self.at].low) as usize
    }

    /// The most elements that it has in any loop.
    pub fn len(&self) -> usize {
        let lengths = self.loops.iter().map(|within| within.len(Layout::Rows));
        lengths.max().unwrap_or(self.labelled)
    }

    /// How many draws its loops hold.
    pub fn draws(&self) -> usize {
        self.loops.iter().map(|within| within.span().len()).sum()
    }

    pub fn labels_of(&self, draw: &Draw) -> Option<&Labels> {
        self.labels.iter().find(|labels| labels.lane == draw.lane)
    }

    /// The count at this position, if that is what it holds.
    pub fn probe(space: &Space, tape: &[Draw], at: usize) -> Flow<Option<Self>> {
        let (draw, step) = match tape.get(at) {
            Some(draw) if draw.value > draw.low => (draw, -1),
            Some(draw) if draw.value < draw.high => (draw, 1),
            _ => return Ok(None),
        };
        let replayed = space
            .replay(&with_values(tape, [(at, draw.value + step)]))?
            .tape;
        let Some(later) = replayed.get(at + 1..) else {
            return Ok(None);
        };
        let scope = scope_of(tape, at);
        let mut lanes = lanes(&tape[scope.clone()]);
        for position in lanes.iter_mut().flatten() {
            *position += scope.start;
        }
        let experiment = Experiment {
            tape,
            later,
            step,
            growth: growth(tape, &replayed, step),
            lanes,
        };

        let loops = experiment.loops();
        let (labels, labelled) = experiment.labels();
        if loops.is_empty() && labels.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            at,
            scope,
            loops,
            labels,
            labelled,
        }))
    }
}

fn scope_of(tape: &[Draw], at: usize) -> Range<usize> {
    let next_in_lane = (at + 1..tape.len()).find(|&next| tape[next].lane == tape[at].lane);
    at + 1..next_in_lane.unwrap_or(tape.len())
}

fn growth(tape: &[Draw], replayed: &[Draw], step: i64) -> BTreeMap<u64, i64> {
    let mut growth = BTreeMap::new();
    for draw in replayed {
        *growth.entry(draw.lane).or_default() += step;
    }
    for draw in tape {
        *growth.entry(draw.lane).or_default() -= step;
    }
    growth
}

impl Experiment<'_> {
    fn growth_of(&self, lane: &[usize]) -> usize {
        self.growth[&self.tape[lane[0]].lane].max(0) as usize
    }

    /// A loop starts at a lane that grew, and takes in every lane that is drawn before it is over.
    fn loops(&self) -> Vec<Loop> {
        let mut loops: Vec<Loop> = Vec::new();
        for lane in &self.lanes {
            let (first, end) = (lane[0], lane[lane.len() - 1] + 1);
            let growth = self.growth_of(lane);
            if let Some(open) = loops.last_mut() {
                // With one turn nothing interleaves, so a lane that follows on and grew too is
                // taken in.
                let follows_on = first == open.span().end && open.turns() == 1 && growth > 0;
                if first < open.span().end || follows_on {
                    let last = open.turns();
                    open.bounds[last] = open.bounds[last].max(end);
                    continue;
                }
            }
            if growth > 0 {
                loops.push(Loop {
                    bounds: [lane.as_slice(), &[end]].concat(),
                    stride: growth.min(lane.len()),
                });
            }
        }
        loops
    }

    /// The lanes of labels, and how many things they tell apart.
    fn labels(&self) -> (Vec<Labels>, usize) {
        let tape = self.tape;
        let mut labels: Vec<Labels> = Vec::new();
        let mut labelled = 0;
        for lane in &self.lanes {
            let backward = self.growth_of(lane) > 0 && self.bound_climbs(lane);
            if !backward && !self.bound_moved(&tape[lane[0]]) {
                continue;
            }
            // In `l..n` the lower bound is itself a label, so it is no base.
            let lows = lane.iter().map(|&at| tape[at].low);
            let base = lows
                .chain(labels.last().map(|earlier| earlier.base))
                .min()
                .unwrap_or_default();
            let last = tape[lane[lane.len() - 1]];
            labels.push(Labels {
                lane: last.lane,
                base,
                backward,
            });
            // In a list of parents, nothing names the last thing.
            let unnamed = usize::from(backward);
            labelled =
                labelled.max((last.high.abs_diff(base) as usize).saturating_add(1 + unnamed));
        }
        // A bound of a billion is a value that others stay under, not a number of things.
        if labelled > 16 * tape.len() + 1000 {
            return (Vec::new(), 0);
        }
        (labels, labelled)
    }

    /// Whether the upper bound of a lane's first draw moved along with the moved draw.
    fn bound_moved(&self, first: &Draw) -> bool {
        let again = self.later.iter().find(|draw| draw.lane == first.lane);
        again.is_some_and(|draw| draw.high.checked_sub(first.high) == Some(self.step))
    }

    /// Whether the upper bound rises by one with each draw of the lane.
    fn bound_climbs(&self, lane: &[usize]) -> bool {
        let climbs = |pair: &[usize]| {
            self.tape[pair[1]].high.checked_sub(self.tape[pair[0]].high) == Some(1)
        };
        lane.len() > 1 && lane.windows(2).all(climbs)
    }
}

/// Walks a tape from count to count.
#[derive(Default)]
pub struct Survey {
    /// For each lane, how many of its draws in a row have counted nothing.
    misses: BTreeMap<u64, usize>,
    next: usize,
    /// A draw with fewer than so many in its scope is passed over.
    least_scope: usize,
}

impl Survey {
    /// After so many misses a lane is taken to hold values, which saves a replay for each of them.
    const MAX_MISSES: usize = 2;

    pub fn with_least_scope(least_scope: usize) -> Self {
        Self {
            least_scope,
            ..Self::default()
        }
    }

    pub fn next(&mut self, space: &Space, tape: &[Draw]) -> Flow<Option<Count>> {
        while let Some(draw) = tape.get(self.next) {
            let at = self.next;
            self.next += 1;
            let misses = self.misses.entry(draw.lane).or_default();
            if *misses >= Self::MAX_MISSES || draw.low >= draw.high {
                continue;
            }
            if scope_of(tape, at).len() < self.least_scope {
                continue;
            }
            if let Some(count) = Count::probe(space, tape, at)? {
                *misses = 0;
                return Ok(Some(count));
            }
            *misses += 1;
        }
        Ok(None)
    }

    /// The first `limit` counts of a tape.
    pub fn counts(space: &Space, tape: &[Draw], limit: usize) -> Flow<Vec<Count>> {
        let mut survey = Self::default();
        let mut counts = Vec::new();
        while counts.len() < limit
            && let Some(count) = survey.next(space, tape)?
        {
            counts.push(count);
        }
        Ok(counts)
    }
}
