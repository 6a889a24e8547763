//! Arrays, repeated lines and lists of edges.

use super::number::Given;
use super::turn::Seen;
use super::{MAX_VALUES, Stop, Walk, Walked};
use crate::format::fixed;
use crate::format::graph::{self, Edge};
use crate::format::schema::{Edges, Ending, Repeat, first_label};
use crate::format::source::Source;

impl Walk<'_, '_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Walked {
        if let Some(ending) = &repeat.ending {
            let turns = self.count_turns(repeat, ending)?;
            self.number(ending.slot, Given::Unstated(turns))?;
        }
        let turns = self.length(&repeat.times);
        let width = repeat.width.as_ref().map(|width| self.length(width));
        let vertices = repeat
            .edges
            .as_ref()
            .map_or(0, |edges| self.length(&edges.vertices));
        self.check_indices(&repeat.span)?;
        self.check_room_for(turns)?;
        if vertices > MAX_VALUES {
            return Err(Stop::TooLarge);
        }
        self.spend(turns / 2 + vertices)?;
        self.has_no_rows |= width.is_some() && turns == 0;
        if let Some(slot) = repeat.element
            && self.schema.numbers[slot].is_kept
        {
            self.values
                .start_collection(slot, width.unwrap_or(turns), turns);
        }
        self.plan(repeat, turns, width, vertices);

        let ends = self.within(repeat, |walk| walk.each_turn(repeat, turns, width))?;
        if let Some(edges) = &repeat.edges
            && let Err(violation) = graph::validate(edges, vertices, &ends)
        {
            return self.violate(&repeat.span, violation);
        }
        Ok(())
    }

    /// Starts the repetition's columns afresh, and afterwards returns to the outer one's turn.
    fn within<T>(&mut self, repeat: &Repeat, turns: impl FnOnce(&mut Self) -> T) -> T {
        for &slot in &repeat.owns {
            self.values.columns.clear(slot);
        }
        let outer = (self.values.turn, self.values.turns);
        let walked = turns(self);
        (self.values.turn, self.values.turns) = outer;
        walked
    }

    fn count_turns(&mut self, repeat: &Repeat, ending: &Ending) -> Walked<usize> {
        match &self.source {
            Source::Text(tokens) if ending.is_line_a_turn => {
                Ok(tokens.lines_before(ending.closer.as_deref()))
            }
            Source::Text(_) => self.read_turns_ahead(repeat, ending),
            Source::Draws(..) | Source::Every(_) => Ok(0),
        }
    }

    /// Nothing less can tell the closing line from a like line inside a turn.
    fn read_turns_ahead(&mut self, repeat: &Repeat, ending: &Ending) -> Walked<usize> {
        let has_more = |walk: &Self| match &walk.source {
            Source::Text(tokens) => !tokens.is_at_end(ending.closer.as_deref()),
            Source::Draws(..) | Source::Every(_) => false,
        };
        let mark = self.mark();
        let counted = self.within(repeat, |walk| {
            let (mut turns, mut seen) = (0, Seen::new());
            while has_more(walk) {
                (walk.values.turn, walk.values.turns) = (turns, turns + 1);
                walk.turn(repeat, &mut seen)?;
                turns += 1;
            }
            Ok(turns)
        });
        // After a fault the position stays, since it says how far an alternative got.
        if matches!(counted, Ok(1..)) {
            self.go_back_to(&mark);
        }
        self.release(mark);
        counted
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
    fn each_turn(
        &mut self,
        repeat: &Repeat,
        turns: usize,
        width: Option<usize>,
    ) -> Walked<Vec<Edge>> {
        let mut seen = Seen::new();
        let mut ends = Vec::new();
        // Taken, so that the repetitions inside this one add nothing to it.
        let mut starts = self.turn_starts.take();
        self.values.turns = turns;
        for turn in 0..turns {
            self.values.turn = turn;
            if let Some(starts) = &mut starts {
                starts.push(self.out.len());
            }
            self.turn(repeat, &mut seen)?;
            let ends_row = width.is_some_and(|width| (turn + 1).is_multiple_of(width));
            if ends_row && turn + 1 < turns {
                self.end_line()?;
            }
            if let Some(edges) = &repeat.edges {
                ends.push(self.latest_edge(edges));
            }
        }
        self.turn_starts = starts;
        Ok(ends)
    }

    fn latest_edge(&self, edges: &Edges) -> Edge {
        let first = i128::from(first_label(edges.rules.from_zero));
        edges
            .ends
            .map(|slot| (fixed::steps(self.values.latest[slot], 0) - first) as usize)
    }
}
