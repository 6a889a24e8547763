//! Finds the structure of a flat tape by experiment: move one draw by one, and see what else changes.

use std::collections::BTreeMap;
use std::ops::Range;

use duipai_generators::Draw;

use super::descent::{Space, lanes};
use super::gate::Flow;

/// A draw that says how many of something there are.
#[derive(Debug, Clone)]
pub struct Count {
    pub at: usize,
    /// The draws that it can affect: those before the next one from the same place.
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
    /// How many turns one more of the count adds.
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

    pub fn len(&self, layout: Layout) -> usize {
        self.turns()
            / if layout == Layout::Turns {
                1
            } else {
                self.stride
            }
    }

    /// The positions of an element's draws. Elements count from the end, where loops of n and of n-1 line up.
    pub fn element(&self, layout: Layout, from_end: usize) -> impl Iterator<Item = usize> + '_ {
        let (len, each) = (
            self.len(layout),
            if layout == Layout::Turns {
                1
            } else {
                self.stride
            },
        );
        let turn = move |part| {
            if layout == Layout::Columns {
                part * len + from_end
            } else {
                from_end * each + part
            }
        };
        let parts = if from_end < len { 0..each } else { 0..0 };
        parts
            .rev()
            .flat_map(move |part| self.turn(self.turns() - 1 - turn(part)))
    }
}

impl Count {
    /// How far it can be lowered.
    pub fn spare(&self, tape: &[Draw]) -> usize {
        tape[self.at].value.abs_diff(tape[self.at].low) as usize
    }

    /// The most elements that it has in any layout.
    pub fn len(&self) -> usize {
        self.loops
            .iter()
            .map(|it| it.len(Layout::Rows))
            .max()
            .unwrap_or(self.labelled)
    }

    pub fn labels_of(&self, draw: &Draw) -> Option<&Labels> {
        self.labels.iter().find(|labels| labels.lane == draw.lane)
    }

    pub fn probe(space: &Space, tape: &[Draw], at: usize) -> Flow<Option<Self>> {
        let draw = tape[at];
        let step = match draw {
            _ if draw.value > draw.low => -1,
            _ if draw.value < draw.high => 1,
            _ => return Ok(None),
        };
        let mut edited = tape.to_vec();
        edited[at].value += step;
        let probed = space.replay(&edited)?.tape;
        if probed.len() <= at {
            return Ok(None);
        }
        let scope = at + 1
            ..(at + 1..tape.len())
                .find(|&next| tape[next].lane == draw.lane)
                .unwrap_or(tape.len());
        let mut growth: BTreeMap<u64, i64> = BTreeMap::new();
        probed
            .iter()
            .for_each(|draw| *growth.entry(draw.lane).or_default() += step);
        tape.iter()
            .for_each(|draw| *growth.entry(draw.lane).or_default() -= step);
        let inside = &tape[scope.clone()];
        let lanes: Vec<Vec<usize>> = lanes(inside)
            .into_iter()
            .map(|lane| lane.into_iter().map(|at| at + scope.start).collect())
            .collect();

        let loops = find_loops(tape, &lanes, &growth);
        let mut labels = Vec::new();
        let mut labelled = 0;
        for lane in &lanes {
            let (first, last) = (tape[lane[0]], tape[lane[lane.len() - 1]]);
            let moved = probed[at + 1..]
                .iter()
                .find(|draw| draw.lane == first.lane)
                .is_some_and(|draw| draw.high.checked_sub(first.high) == Some(step));
            let climbs =
                |pair: &[usize]| tape[pair[1]].high.checked_sub(tape[pair[0]].high) == Some(1);
            let backward = growth[&first.lane] > 0 && lane.len() > 1 && lane.windows(2).all(climbs);
            if moved || backward {
                // In `l..n` the lower bound is itself a label, so it is no base.
                let floor = lane
                    .iter()
                    .map(|&at| tape[at].low)
                    .min()
                    .unwrap_or_default();
                let base = labels
                    .last()
                    .map_or(floor, |earlier: &Labels| earlier.base.min(floor));
                labels.push(Labels {
                    lane: first.lane,
                    base,
                    backward,
                });
                labelled = labelled.max(
                    (last.high.abs_diff(base) as usize).saturating_add(1 + usize::from(backward)),
                );
            }
        }
        // A bound of a billion is a value that others stay under, not a number of things.
        if labelled > 16 * tape.len() + 1000 {
            (labels, labelled) = (Vec::new(), 0);
        }
        Ok((!loops.is_empty() || !labels.is_empty()).then_some(Self {
            at,
            scope,
            loops,
            labels,
            labelled,
        }))
    }
}

/// A loop starts at a lane that grew, and takes in every lane that is drawn before it is over.
fn find_loops(tape: &[Draw], lanes: &[Vec<usize>], growth: &BTreeMap<u64, i64>) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    for lane in lanes {
        let (first, end) = (lane[0], lane[lane.len() - 1] + 1);
        let grew = growth[&tape[first].lane].max(0) as usize;
        match loops.last_mut() {
            // With one turn nothing interleaves, so lanes that follow on and grew alike are taken for one loop.
            Some(open)
                if first < open.span().end
                    || (first == open.span().end && open.turns() == 1 && grew > 0) =>
            {
                let turns = open.turns();
                open.bounds[turns] = open.bounds[turns].max(end);
            }
            _ if grew > 0 => loops.push(Loop {
                bounds: [lane.as_slice(), &[end]].concat(),
                stride: grew.min(lane.len()),
            }),
            _ => {}
        }
    }
    loops
}

/// Walks a tape from count to count. A lane whose first few draws count nothing is taken to hold values.
#[derive(Default)]
pub struct Survey {
    misses: BTreeMap<u64, usize>,
    next: usize,
}

impl Survey {
    const PATIENCE: usize = 2;

    pub fn next(&mut self, space: &Space, tape: &[Draw]) -> Flow<Option<Count>> {
        while let Some(draw) = tape.get(self.next) {
            self.next += 1;
            let misses = self.misses.entry(draw.lane).or_default();
            if *misses < Self::PATIENCE && draw.low < draw.high {
                let count = Count::probe(space, tape, self.next - 1)?;
                *misses = if count.is_some() { 0 } else { *misses + 1 };
                if count.is_some() {
                    return Ok(count);
                }
            }
        }
        Ok(None)
    }

    /// The first `limit` counts of a tape.
    pub fn counts(space: &Space, tape: &[Draw], limit: usize) -> Flow<Vec<Count>> {
        let mut survey = Self::default();
        std::iter::from_fn(|| survey.next(space, tape).transpose())
            .take(limit)
            .collect()
    }
}
