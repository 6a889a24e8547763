//! One number: its bounds, given the values before it, and its rules.

use duipai_generators::Draw;

use super::{Stop, Walk, Walked};
use crate::format::fixed;
use crate::format::sampler::Request;
use crate::format::schema::{Number, Slot};
use crate::format::solve::{self, Bounds, Unknown};
use crate::format::source::{Source, Tokens, excerpt};
use crate::format::syntax::Order;
use crate::model::msg;

/// How the input gives a number.
#[derive(Clone, Copy)]
pub enum Given {
    Printed,
    /// As the length of what follows. When reading, that was found to be so long.
    Unstated(usize),
}

impl Walk<'_, '_> {
    pub(super) fn number(&mut self, slot: Slot, given: Given) -> Walked {
        self.spend_draws(1)?;
        let number = &self.schema.numbers[slot];
        let mut bounds = self.bounds(slot);
        self.check_indices(&number.span)?;
        // An input is better told which condition it breaks than what range that leaves.
        if !number.conditions.is_empty() && !matches!(self.source, Source::Text(_)) {
            bounds = Unknown { slot, number }.narrow(bounds, &self.values);
        }
        let value = match &mut self.source {
            Source::Text(tokens) => read(tokens, slot, number, bounds, given)?,
            Source::Draws(..) => self.draw(slot, bounds)?,
            Source::Every(odometer) => {
                let mut choose = |slot, (least, most)| {
                    let chosen = (least <= most).then(|| odometer.choose(slot, least, most));
                    chosen.flatten().ok_or(Stop::DeadEnd)
                };
                let mut value = number.value_of(choose(slot, number.drawn_range(bounds))?);
                if let Some(last_bit) = number.last_bit {
                    value += i128::from(choose(last_bit, range_of_last_bit(value, bounds))?);
                }
                value
            }
        };
        self.record(slot, value)?;
        match given {
            Given::Printed => self.print_number(number, value),
            Given::Unstated(_) => Ok(()),
        }
    }

    fn record(&mut self, slot: Slot, value: i128) -> Walked {
        let number = &self.schema.numbers[slot];
        let name = &number.name;
        // In an ordered column the bounds already keep values apart.
        let must_differ = number.distinct && number.order.is_none();
        if !self.values.columns.add(slot, value, must_differ) {
            let token = number.show(value);
            self.violate(&number.span, msg!("input.repeated", name, token))?;
        }
        if number.prime && !solve::is_prime(value) {
            let token = number.show(value);
            self.violate(&number.span, msg!("input.not_prime", name, token))?;
        }
        self.note(slot, value);
        if let Some(bounds) = &mut self.watched {
            bounds.see_number(slot, number, value, &self.values);
        }
        let value = value * fixed::unit(number.decimals);
        self.values.latest[slot] = value;
        if number.is_kept {
            self.values.collection_mut(slot).push_number(value);
        }
        Ok(())
    }

    fn print_number(&mut self, number: &Number, value: i128) -> Walked {
        match i64::try_from(value) {
            Ok(short) if number.decimals == 0 && number.padding == 0 => {
                self.print(itoa::Buffer::new().format(short).as_bytes());
            }
            _ => self.print(number.show(value).as_bytes()),
        }
        self.count_values(1)
    }

    /// With order and sum taken into account.
    fn bounds(&self, slot: Slot) -> Bounds {
        let number = &self.schema.numbers[slot];
        let column = self.values.columns.get(slot);
        let unit = fixed::unit(number.decimals);
        let low = self.evaluate(&number.low).saturating_add(unit - 1);
        let mut low = fixed::steps(low, number.decimals);
        let mut high = fixed::steps(self.evaluate(&number.high), number.decimals);
        if matches!(&self.source, Source::Text(tokens) if !tokens.checks_ranges) {
            (low, high) = (i128::MIN, i128::MAX);
        } else if let Some(sum) = &number.sum {
            let reserved = low.max(0).saturating_mul(self.values.turns_left() as i128);
            let left = self
                .evaluate(sum)
                .div_euclid(unit)
                .saturating_sub(column.total);
            high = high.min(left.saturating_sub(reserved));
        }
        if let (Some(order), Some(previous)) = (number.order, column.previous) {
            let gap = i128::from(number.distinct);
            match order {
                Order::Ascending => low = low.max(previous + gap),
                Order::Descending => high = high.min(previous - gap),
            }
        }
        number.within_64_bits((low, high))
    }

    fn draw(&mut self, slot: Slot, bounds: Bounds) -> Walked<i128> {
        let number = &self.schema.numbers[slot];
        let range = number.drawn_range(bounds);
        if range.0 > range.1 || bounds.0 > bounds.1 {
            let [low, high] = [bounds.0, bounds.1].map(|bound| number.show(bound));
            self.violate(
                &number.span,
                msg!("format.empty_now", name = number.name, low, high),
            )?;
        }
        let (drawn, (least, most)) = self.draw_in(slot, range);
        let mut wanted = number.value_of(drawn);
        if let Some(last_bit) = number.last_bit {
            wanted += i128::from(self.draw_in(last_bit, range_of_last_bit(wanted, bounds)).0);
        }
        let must_move = number.prime
            || !number.conditions.is_empty()
            || self.values.columns.get(slot).has_used(wanted);
        if !must_move || self.spoiled || self.is_stuck {
            return Ok(wanted);
        }

        let greatest = number.value_of(most) + i128::from(number.last_bit.is_some());
        let capped = (bounds.0.max(number.value_of(least)), bounds.1.min(greatest));
        let spare = self.spare_effort();
        let (nearest, tries) =
            Unknown { slot, number }.nearest(wanted, capped, spare, &mut self.values);
        self.effort += tries;
        self.is_stuck = nearest.is_none();
        let value = nearest.unwrap_or(wanted);
        if let (Source::Draws(draws, _), None) = (&mut self.source, number.last_bit) {
            draws.revise(number.drawn(value));
        }
        Ok(value)
    }

    /// Also returns the range that the caps left.
    fn draw_in(&mut self, slot: Slot, (low, high): (i64, i64)) -> (i64, (i64, i64)) {
        let number = &self.schema.numbers[slot];
        let sum = number.sum.as_ref().map(|sum| {
            let bound = self.evaluate(sum).div_euclid(fixed::unit(number.decimals));
            let total = self.values.columns.get(slot).total;
            (fixed::saturate(bound), fixed::saturate(total))
        });
        let Source::Draws(draws, sampler) = &mut self.source else {
            return (low, (low, high));
        };
        let request = Request {
            slot,
            number,
            low,
            high,
            left: self.values.turns_left() + 1,
            turns: self.values.turns,
            sum,
        };
        let (least, most) = match self.caps {
            Some(caps) => request.within(caps),
            None => (low, high),
        };
        let drawn = draws.draw_in(slot as u64, least..=most, |dice| {
            sampler
                .as_mut()
                .map_or(0, |sampler| sampler.number(dice, &request))
        });
        (drawn, (least, most))
    }
}

/// What may be added to an `even` value.
fn range_of_last_bit(even: i128, (low, high): Bounds) -> (i64, i64) {
    (i64::from(even < low), i64::from(even < high))
}

fn read(
    tokens: &mut Tokens,
    slot: Slot,
    number: &Number,
    bounds @ (low, high): Bounds,
    given: Given,
) -> Walked<i128> {
    let name = &number.name;
    let value = match given {
        Given::Unstated(length) => length as i128,
        Given::Printed => {
            let token = tokens.take_part(name, |rest| length_in_word(number, rest))?;
            parse(number, token).ok_or_else(|| {
                let (token, example) = (excerpt(token), number.show(low.max(0).min(high)));
                tokens.invalid(msg!("input.not_like", name, token, example))
            })?
        }
    };
    if !(low..=high).contains(&value) {
        let [token, low, high] = [value, low, high].map(|it| number.show(it));
        let violation = if number.order.is_some() || number.sum.is_some() {
            msg!("input.out_of_order", name, token, low, high)
        } else {
            msg!("input.out_of_range", name, token, low, high)
        };
        return Err(tokens.invalid(violation));
    }
    if !number.has_parity_of(value) {
        return Err(tokens.invalid(msg!("input.parity", name, token = number.show(value))));
    }
    let mut record = |slot: Slot, value, (low, high)| {
        tokens.tape.push(Draw {
            lane: slot as u64,
            value,
            low,
            high,
        });
    };
    record(slot, number.drawn(value), number.drawn_range(bounds));
    if let Some(last_bit) = number.last_bit {
        let bit = value % 2;
        record(last_bit, bit as i64, range_of_last_bit(value - bit, bounds));
    }
    Ok(value)
}

fn parse(number: &Number, token: &[u8]) -> Option<i128> {
    if number.padding == 0 && !number.is_unsigned {
        return fixed::parse_steps(token, number.decimals).map(|(steps, _)| steps.into());
    }
    let value = std::str::from_utf8(token).ok()?.parse().ok()?;
    (number.show(value).as_bytes() == token).then_some(value)
}

/// How much of the `rest` of a word the number takes.
fn length_in_word(number: &Number, rest: &[u8]) -> usize {
    if let Some(width) = number.fixed_width() {
        return width;
    }
    let digits_from = |at: usize| {
        at + rest[at..]
            .iter()
            .take_while(|it| it.is_ascii_digit())
            .count()
    };
    let whole = digits_from(usize::from(rest.starts_with(b"-")));
    match rest.get(whole) {
        Some(b'.') if number.decimals > 0 => digits_from(whole + 1),
        _ => whole,
    }
}
