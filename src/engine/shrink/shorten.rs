//! The passes that make an input shorter, large chunks first.

use super::cut::{Cut, paired_cuts};
use super::descent::{Descent, Goal, halving, lanes};
use super::gate::Flow;
use super::outline::{Count, Survey};

/// How many earlier counts are kept in view for the labels that they own.
const MAX_OTHERS: usize = 3;

impl Descent<'_, '_> {
    /// Removes what can be removed, until nothing more can.
    pub fn cut(&mut self) -> Flow<()> {
        loop {
            let before = self.tape();
            // A pass that goes down to single elements on the first count can be very slow while a later one,
            // such as the number of queries, still has thousands to lose.
            for coarseness in [8, usize::MAX]
                .into_iter()
                .skip(usize::from(before.len() < 200))
            {
                self.cut_counts(coarseness)?;
            }
            if before == self.here.tape {
                self.cut_uncounted()?;
            }
            if before == self.here.tape {
                return Ok(());
            }
        }
    }

    /// Cuts each count in turn, into at most `pieces` pieces.
    fn cut_counts(&mut self, pieces: usize) -> Flow<()> {
        let mut survey = Survey::default();
        let mut others: Vec<Count> = Vec::new();
        while let Some(mut count) = survey.next(&self.space, &self.here.tape)? {
            self.gate.check_time()?;
            others.retain(|other| other.scope.contains(&count.at));
            let (mut chunk, mut from) = (usize::MAX, 0);
            loop {
                let tape = self.tape();
                // A count of edges at its floor can still fall, together with the count of vertices.
                let spare = others
                    .iter()
                    .chain([&count])
                    .map(|it| it.spare(&tape))
                    .max()
                    .unwrap_or_default();
                let len = count.len();
                chunk = chunk.min(spare).min(len);
                if chunk == 0 || len / chunk > pieces {
                    break;
                }
                let (this, earlier) = (&count, others.as_slice());
                let starts = (from..len)
                    .step_by(chunk)
                    .map(|start| start.min(len - chunk));
                let cuts = starts.flat_map(|start| {
                    Cut {
                        tape: &tape,
                        count: this,
                        others: earlier,
                        chosen: start..start + chunk,
                    }
                    .ways()
                    .map(move |tape| (start, tape))
                });
                let pairs = paired_cuts(&tape, this)
                    .take(if chunk == 1 { usize::MAX } else { 0 })
                    .map(|tape| (0, tape));
                match self.attempt(Goal::Shorter, cuts.chain(pairs))? {
                    Some(start) => from = start,
                    None if chunk == 1 => break,
                    None => {
                        (chunk, from) = (chunk.div_ceil(2), 0);
                        continue;
                    }
                }
                others = others
                    .iter()
                    .filter_map(|other| self.probe(other.at).transpose())
                    .collect::<Flow<_>>()?;
                let Some(again) = self.probe(count.at)? else {
                    break;
                };
                count = again;
            }
            if !count.labels.is_empty() && others.len() < MAX_OTHERS {
                others.extend(self.probe(count.at)?);
            }
        }
        Ok(())
    }

    fn probe(&self, at: usize) -> Flow<Option<Count>> {
        if at < self.here.tape.len() {
            Count::probe(&self.space, &self.here.tape, at)
        } else {
            Ok(None)
        }
    }

    /// Removes stretches that no count covers: the turns of a loop that flips a coin to go on, and rejected draws.
    fn cut_uncounted(&mut self) -> Flow<()> {
        let mut lane = 0;
        loop {
            let tape = self.tape();
            let Some(starts) = lanes(&tape).into_iter().nth(lane) else {
                return Ok(());
            };
            let without = |first: usize, turns: usize| {
                (
                    (),
                    [&tape[..starts[first]], &tape[starts[first + turns]..]].concat(),
                )
            };
            let inner = starts.len() - 1;
            // Only a replay tells whether a lane has such turns, so look at a few before trying them all.
            let mut shortens = false;
            for first in (0..inner).step_by(inner.div_ceil(6).max(1)) {
                shortens =
                    shortens || self.space.replay(&without(first, 1).1)?.tape.len() < tape.len();
            }
            let edits = halving(inner).flat_map(|turns| {
                (0..=inner - turns)
                    .step_by(turns)
                    .map(move |first| (first, turns))
            });
            if !shortens
                || self
                    .attempt(
                        Goal::Shorter,
                        edits.map(|(first, turns)| without(first, turns)),
                    )?
                    .is_none()
            {
                lane += 1;
            }
        }
    }
}
