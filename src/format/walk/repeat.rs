//! Arrays, repeated lines and lists of edges.

use std::collections::HashSet;

use super::{Walk, Walked};
use crate::format::fixed;
use crate::format::graph::{self, Edge};
use crate::format::schema::{Edges, Repeat, first_label};
use crate::format::source::Source;
use crate::model::msg;

/// How often a turn that repeats an earlier one is drawn again.
const REDRAWS: usize = 50;

impl Walk<'_, '_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Walked {
        let turns = self.length(&repeat.times);
        let width = repeat.width.as_ref().map(|width| self.length(width));
        let vertices = repeat
            .edges
            .as_ref()
            .map_or(0, |edges| self.length(&edges.vertices));
        self.spend(turns / 2 + vertices)?;
        for &slot in &repeat.owns {
            self.columns.clear(slot);
        }
        self.plan(repeat, turns, width, vertices);

        let outer = (self.turn, self.turns);
        self.turns = turns;
        let walked = self.each_turn(repeat, width);
        (self.turn, self.turns) = outer;

        let ends = walked?;
        if let Some(edges) = &repeat.edges
            && let Err(violation) = graph::validate(edges, vertices, &ends)
        {
            return self.violate(&repeat.span, violation);
        }
        Ok(())
    }

    /// Has the sampler forget the last run of this repetition, and work out any edges ahead.
    fn plan(&mut self, repeat: &Repeat, turns: usize, width: Option<usize>, vertices: usize) {
        let Source::Draws(draws, Some(sampler)) = &mut self.source else {
            return;
        };
        for &slot in &repeat.owns {
            sampler.plan(slot, Vec::new());
            if let Some(width) = width {
                sampler.start_rows(slot, width);
            }
        }
        let (Some(edges), Some(dice)) = (&repeat.edges, draws.dice()) else {
            return;
        };
        let planned = sampler.edges(dice, edges, vertices, turns);
        let first = first_label(edges.rules.from_zero);
        for (side, slot) in edges.ends.into_iter().enumerate() {
            sampler.plan(
                slot,
                planned
                    .iter()
                    .map(|edge| edge[side] as i64 + first)
                    .collect(),
            );
        }
    }

    /// Returns the edges, if that is what the turns are.
    fn each_turn(&mut self, repeat: &Repeat, width: Option<usize>) -> Walked<Vec<Edge>> {
        let mut seen = HashSet::new();
        let mut ends = Vec::new();
        // Taken, so that the repetitions inside this one add nothing to it.
        let mut starts = self.turn_starts.take();
        for turn in 0..self.turns {
            self.turn = turn;
            if let Some(starts) = &mut starts {
                starts.push(self.out.len());
            }
            if repeat.distinct {
                self.distinct_turn(repeat, &mut seen)?;
            } else {
                self.nodes(&repeat.body)?;
            }
            let ends_row = width.is_some_and(|width| (turn + 1).is_multiple_of(width));
            if ends_row && turn + 1 < self.turns {
                self.end_line()?;
            }
            if let Some(edges) = &repeat.edges {
                ends.push(self.latest_edge(edges));
            }
        }
        self.turn_starts = starts;
        Ok(ends)
    }

    fn distinct_turn(&mut self, repeat: &Repeat, seen: &mut HashSet<Vec<u8>>) -> Walked {
        let is_fresh = matches!(self.source, Source::Draws(_, Some(_)));
        let mut redraws = if is_fresh { REDRAWS } else { 0 };
        let start = self.out.len();
        let savepoint = self.columns.savepoint();
        let walked = loop {
            if let Err(stop) = self.nodes(&repeat.body) {
                break Err(stop);
            }
            if seen.insert(self.out[start..].to_vec()) {
                break Ok(());
            }
            if redraws == 0 {
                break self.violate(&repeat.span, msg!("input.repeated_line"));
            }
            redraws -= 1;
            self.out.truncate(start);
            self.columns.roll_back(&savepoint);
        };
        self.columns.release(savepoint);
        walked
    }

    fn latest_edge(&self, edges: &Edges) -> Edge {
        let first = i128::from(first_label(edges.rules.from_zero));
        edges
            .ends
            .map(|slot| (fixed::steps(self.values[slot], 0) - first) as usize)
    }
}
