//! One number: its bounds, given the values before it, and its rules.

use duipai_generators::Draw;

use super::{Stop, Walk, Walked};
use crate::format::fixed;
use crate::format::sampler::Request;
use crate::format::schema::{Number, Slot, Unit};
use crate::format::source::{Source, Tokens, excerpt};
use crate::format::syntax::Order;
use crate::model::msg;

/// How far to look for an unused value when a distinct one is taken.
const MAX_PROBES: i64 = 500;

/// The least and greatest value, in steps of the last decimal. They cross if there is no room.
type Bounds = (i64, i64);

impl Walk<'_, '_> {
    /// With `unstated`, the number is a length that is not printed.
    pub(super) fn number(&mut self, slot: Slot, unstated: Option<Unit>) -> Walked {
        self.spend_draws(1)?;
        let number = &self.schema.numbers[slot];
        let bounds = self.bounds(slot);
        let value = match &mut self.source {
            Source::Text(tokens) => read(tokens, slot, number, bounds, unstated)?,
            Source::Draws(..) => self.draw(slot, bounds)?,
            Source::Every(odometer) => {
                let (least, most) = drawn_range(number, bounds);
                if least > most {
                    return Err(Stop::DeadEnd);
                }
                let drawn = odometer.choose(slot, least, most).ok_or(Stop::DeadEnd)?;
                value_of(number, drawn)
            }
        };
        let shown = || fixed::show(value, number.decimals);
        // In an ordered column the bounds already keep values apart.
        let must_differ = number.distinct && number.order.is_none();
        if !self.columns.add(slot, value, must_differ) {
            self.violate(
                &number.span,
                msg!("input.repeated", name = number.name, token = shown()),
            )?;
        }
        self.note(slot, value);
        if let Some(bounds) = &mut self.watched {
            let seen = (value.into(), self.columns.get(slot).total);
            bounds.see(slot, number, seen, |it| {
                it.evaluate(&self.values, self.turn)
            });
        }
        self.values[slot] = i128::from(value) * fixed::unit(number.decimals);
        match (unstated, number.decimals) {
            (Some(_), _) => {}
            (None, 0) => self.print(itoa::Buffer::new().format(value).as_bytes()),
            (None, _) => self.print(shown().as_bytes()),
        }
        Ok(())
    }

    /// With order and sum taken into account.
    fn bounds(&self, slot: Slot) -> Bounds {
        let number = &self.schema.numbers[slot];
        let column = self.columns.get(slot);
        let unit = fixed::unit(number.decimals);
        let low = self.evaluate(&number.low).saturating_add(unit - 1);
        let mut low = fixed::steps(low, number.decimals);
        let mut high = fixed::steps(self.evaluate(&number.high), number.decimals);
        if matches!(&self.source, Source::Text(tokens) if !tokens.checks_ranges) {
            (low, high) = (i128::MIN, i128::MAX);
        } else if let Some(sum) = &number.sum {
            let later_turns = (self.turns - self.turn - 1) as i128;
            let reserved = low.max(0).saturating_mul(later_turns);
            let left = self
                .evaluate(sum)
                .div_euclid(unit)
                .saturating_sub(column.total);
            high = high.min(left.saturating_sub(reserved));
        }
        if let (Some(order), Some(previous)) = (number.order, column.previous) {
            let gap = i128::from(number.distinct);
            match order {
                Order::Ascending => low = low.max(i128::from(previous) + gap),
                Order::Descending => high = high.min(i128::from(previous) - gap),
            }
        }
        narrow(low, high)
    }

    fn draw(&mut self, slot: Slot, (low, high): Bounds) -> Walked<i64> {
        let number = &self.schema.numbers[slot];
        let (least, most) = drawn_range(number, (low, high));
        if least > most {
            let [low, high] = [low, high].map(|bound| fixed::show(bound, number.decimals));
            self.violate(
                &number.span,
                msg!("format.empty_now", name = number.name, low, high),
            )?;
        }
        let sum = number.sum.as_ref().map(|sum| {
            let bound = self.evaluate(sum).div_euclid(fixed::unit(number.decimals));
            let (total, _) = narrow(self.columns.get(slot).total, i128::MAX);
            (narrow(bound, i128::MAX).0, total)
        });
        let Source::Draws(draws, sampler) = &mut self.source else {
            return Ok(low);
        };
        let request = Request {
            slot,
            number,
            low: least,
            high: most,
            left: self.turns - self.turn,
            turns: self.turns,
            sum,
        };
        let (least, most) = match self.caps {
            Some(caps) => request.within(caps),
            None => (least, most),
        };
        let wanted = draws.draw_in(slot as u64, least..=most, |dice| {
            sampler
                .as_mut()
                .map_or(0, |sampler| sampler.number(dice, &request))
        });
        let used = &self.columns.get(slot).used;
        let is_free = |drawn: i64| !used.contains(&value_of(number, drawn));
        if self.spoiled || used.is_empty() || is_free(wanted) {
            return Ok(value_of(number, wanted));
        }
        // Taking the nearest free value makes lowering one item of a permutation a swap.
        let nearest = (1..=MAX_PROBES)
            .flat_map(|step| [wanted.saturating_add(step), wanted.saturating_sub(step)])
            .find(|&drawn| (least..=most).contains(&drawn) && is_free(drawn))
            .unwrap_or(wanted);
        draws.revise(nearest);
        Ok(value_of(number, nearest))
    }
}

fn read(
    tokens: &mut Tokens,
    slot: Slot,
    number: &Number,
    (low, high): Bounds,
    unstated: Option<Unit>,
) -> Walked<i64> {
    let name = &number.name;
    let show = |value: i64| fixed::show(value, number.decimals);
    let value = match unstated {
        Some(unit) => tokens.count(unit) as i64,
        None => {
            let token = tokens.take(name)?;
            let steps = fixed::parse_steps(token, number.decimals).map(|(steps, _)| steps);
            steps.ok_or_else(|| {
                let example = show(low.max(0).min(high));
                tokens.invalid(msg!(
                    "input.not_like",
                    name,
                    token = excerpt(token),
                    example
                ))
            })?
        }
    };
    if !(low..=high).contains(&value) {
        let [token, low, high] = [value, low, high].map(show);
        let violation = if number.order.is_some() || number.sum.is_some() {
            msg!("input.out_of_order", name, token, low, high)
        } else {
            msg!("input.out_of_range", name, token, low, high)
        };
        return Err(tokens.invalid(violation));
    }
    if number
        .parity
        .is_some_and(|parity| value.rem_euclid(2) != parity)
    {
        return Err(tokens.invalid(msg!("input.parity", name, token = show(value))));
    }
    let (low, high) = drawn_range(number, (low, high));
    tokens.tape.push(Draw {
        lane: slot as u64,
        value: drawn(number, value),
        low,
        high,
    });
    Ok(value)
}

/// Clamps to 64 bits, and keeps an empty range empty.
pub fn narrow(low: i128, high: i128) -> Bounds {
    let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    if low <= high {
        return (clamp(low), clamp(high));
    }
    let low = clamp(low).max(i64::MIN + 1);
    (low, clamp(high).min(low - 1))
}

/// A number of fixed parity is drawn as its half, so that every draw is valid.
fn drawn(number: &Number, value: i64) -> i64 {
    match number.parity {
        Some(_) => value.div_euclid(2),
        None => value,
    }
}

pub fn value_of(number: &Number, drawn: i64) -> i64 {
    match number.parity {
        Some(parity) => drawn.saturating_mul(2).saturating_add(parity),
        None => drawn,
    }
}

pub fn drawn_range(number: &Number, (low, high): Bounds) -> Bounds {
    match number.parity {
        Some(parity) => (
            drawn(number, low.saturating_add(1 - parity)),
            drawn(number, high.saturating_sub(parity)),
        ),
        None => (low, high),
    }
}
