//! Alternatives. Reading takes the first that fits.

use duipai_generators::Draw;

use super::{Stop, Walk, Walked};
use crate::format::schema::{Node, Slot};
use crate::format::source::Source;

impl Walk<'_, '_> {
    pub(super) fn choice(&mut self, slot: Slot, options: &[Vec<Node>]) -> Walked {
        self.spend_draws(1)?;
        let last = options.len() as i64 - 1;
        let chosen = match &mut self.source {
            Source::Text(_) => return self.read_first_that_fits(slot, options),
            Source::Every(odometer) => odometer.choose(slot, 0, last).ok_or(Stop::DeadEnd)?,
            Source::Draws(draws, sampler) => draws.draw_in(slot as u64, 0..=last, |dice| {
                sampler.as_mut().map_or(0, |sampler| {
                    sampler.one_of(
                        dice,
                        slot,
                        options.len(),
                        self.values.turn,
                        self.values.turns,
                    )
                })
            }),
        };
        self.note(slot, chosen.into());
        self.nodes(&options[chosen as usize])
    }

    fn read_first_that_fits(&mut self, slot: Slot, options: &[Vec<Node>]) -> Walked {
        // If none fits, the option that got furthest has the most useful complaint.
        let mut furthest: Option<(usize, Stop)> = None;
        for (option, value) in options.iter().zip(0..) {
            let draw = Draw {
                lane: slot as u64,
                value,
                low: 0,
                high: options.len() as i64 - 1,
            };
            let Some((reached, stop)) = self.try_reading(option, draw)? else {
                return Ok(());
            };
            if furthest.as_ref().is_none_or(|&(best, _)| reached > best) {
                furthest = Some((reached, stop));
            }
        }
        furthest.map_or(Ok(()), |(_, stop)| Err(stop))
    }

    /// Reads one alternative. If it does not fit, undoes that, and returns how far it got and why.
    fn try_reading(&mut self, option: &[Node], draw: Draw) -> Walked<Option<(usize, Stop)>> {
        let mark = self.mark();
        if let Source::Text(tokens) = &mut self.source {
            tokens.tape.push(draw);
        }
        let misfit = match (self.nodes(option), &self.source) {
            (Err(stop @ Stop::Invalid { .. }), Source::Text(tokens)) => {
                let reached = tokens.position().next;
                self.go_back_to(&mark);
                Ok(Some((reached, stop)))
            }
            (walked, _) => walked.map(|()| None),
        };
        self.release(mark);
        misfit
    }
}
