//! One number: its bounds, given the values before it, and its rules.

use duipai_generators::Draw;

use super::{Walk, Walked};
use crate::format::expr;
use crate::format::sampler::Request;
use crate::format::source::{Source, excerpt};
use crate::format::syntax::{Number, Order, Slot, Unit};
use crate::model::msg;
use crate::text;

/// How far to look for an unused value when a distinct one is taken.
const MAX_PROBES: i64 = 500;

impl Walk<'_> {
    /// In steps of the last decimal, with order and sum taken into account.
    fn bounds(&self, slot: Slot) -> (i64, i64) {
        let (number, column) = (&self.format.numbers[slot], &self.columns[slot]);
        let unit = expr::unit(number.decimals);
        let mut low = self
            .evaluate(&number.low)
            .saturating_add(unit - 1)
            .div_euclid(unit);
        let mut high = self.evaluate(&number.high).div_euclid(unit);
        if matches!(&self.source, Source::Text(tokens) if !tokens.checks_ranges) {
            (low, high) = (i128::MIN, i128::MAX);
        } else if let Some(sum) = &number.sum {
            let reserved = low
                .max(0)
                .saturating_mul((self.turns - self.turn - 1) as i128);
            high = high.min(
                self.evaluate(sum)
                    .div_euclid(unit)
                    .saturating_sub(column.total)
                    .saturating_sub(reserved),
            );
        }
        match (number.order, column.previous.map(i128::from)) {
            (Some(Order::Ascending), Some(previous)) => {
                low = low.max(previous + i128::from(number.distinct))
            }
            (Some(Order::Descending), Some(previous)) => {
                high = high.min(previous - i128::from(number.distinct))
            }
            _ => {}
        }
        let narrow = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        if low > high {
            (
                narrow(low).max(i64::MIN + 1),
                narrow(high).min(narrow(low).max(i64::MIN + 1) - 1),
            )
        } else {
            (narrow(low), narrow(high))
        }
    }

    /// With `unstated`, the number is a length that is not printed.
    pub(super) fn number(&mut self, slot: Slot, unstated: Option<Unit>) -> Walked {
        let number = &self.format.numbers[slot];
        let (low, high) = self.bounds(slot);
        let value = if matches!(self.source, Source::Text(_)) {
            self.read(slot, low, high, unstated)?
        } else {
            self.draw(slot, low, high)?
        };
        let column = &mut self.columns[slot];
        (column.previous, column.total) = (Some(value), column.total + i128::from(value));
        if number.distinct && number.order.is_none() && !column.used.insert(value) {
            self.broken(&number.span, || {
                msg!(
                    "input.repeated",
                    name = number.name,
                    token = expr::show(value, number.decimals)
                )
            })?;
        }
        self.values[slot] = i128::from(value) * expr::unit(number.decimals);
        if unstated.is_none() {
            self.print(expr::show(value, number.decimals).as_bytes());
        }
        Ok(())
    }

    fn read(&mut self, slot: Slot, low: i64, high: i64, unstated: Option<Unit>) -> Walked<i64> {
        let number @ Number { name, decimals, .. } = &self.format.numbers[slot];
        let Source::Text(tokens) = &mut self.source else {
            return Ok(low);
        };
        let value = match unstated {
            Some(unit) => tokens.count(unit) as i64,
            None => {
                let token = tokens.take(name)?;
                let decimal = || {
                    let (value, digits) = expr::number(std::str::from_utf8(token).ok()?)?;
                    i64::try_from(value / expr::unit(*decimals))
                        .ok()
                        .filter(|_| digits <= *decimals)
                };
                let value = if *decimals == 0 {
                    text::integer(token)
                } else {
                    decimal()
                };
                let example = || expr::show(low.max(0).min(high), *decimals);
                value.ok_or_else(|| {
                    tokens.invalid(msg!(
                        "input.not_like",
                        name,
                        token = excerpt(token),
                        example = example()
                    ))
                })?
            }
        };
        let show = |value| expr::show(value, *decimals);
        if !(low..=high).contains(&value) {
            let (token, low, high) = (show(value), show(low), show(high));
            let narrowed = number.order.is_some() || number.sum.is_some();
            let flaw = if narrowed {
                msg!("input.out_of_order", name, token, low, high)
            } else {
                msg!("input.out_of_range", name, token, low, high)
            };
            return Err(tokens.invalid(flaw));
        }
        if number
            .parity
            .is_some_and(|parity| value.rem_euclid(2) != parity)
        {
            return Err(tokens.invalid(msg!("input.parity", name, token = show(value))));
        }
        let (low, high) = drawn_range(number, low, high);
        tokens.tape.push(Draw {
            lane: slot as u64,
            value: drawn(number, value),
            low,
            high,
        });
        Ok(value)
    }

    fn draw(&mut self, slot: Slot, low: i64, high: i64) -> Walked<i64> {
        let number = &self.format.numbers[slot];
        let (least, most) = drawn_range(number, low, high);
        if least > most {
            let show = |value| expr::show(value, number.decimals);
            self.broken(&number.span, || {
                msg!(
                    "format.empty_now",
                    name = number.name,
                    low = show(low),
                    high = show(high)
                )
            })?;
        }
        let Source::Draws(draws, sampler) = &mut self.source else {
            return Ok(low);
        };
        let request = Request {
            slot,
            number,
            low: least,
            high: most,
            left: self.turns - self.turn,
            first: self.turn == 0,
        };
        let wanted = draws.draw_in(slot as u64, least..=most, |dice| {
            sampler.as_mut().map_or(0, |it| it.number(dice, &request))
        });
        let value_of = |drawn: i64| {
            number.parity.map_or(drawn, |parity| {
                drawn.saturating_mul(2).saturating_add(parity)
            })
        };
        let used = &self.columns[slot].used;
        if self.spoiled || !used.contains(&value_of(wanted)) {
            return Ok(value_of(wanted));
        }
        // Taking the nearest free value makes lowering one item of a permutation a swap.
        let nearby = (1..=MAX_PROBES)
            .flat_map(|step| [wanted.saturating_add(step), wanted.saturating_sub(step)]);
        let free = nearby
            .filter(|drawn| (least..=most).contains(drawn))
            .find(|&drawn| !used.contains(&value_of(drawn)));
        draws.revise(free.unwrap_or(wanted));
        Ok(value_of(free.unwrap_or(wanted)))
    }
}

/// A number of fixed parity is drawn as its half, so that every draw is valid.
fn drawn(number: &Number, value: i64) -> i64 {
    if number.parity.is_some() {
        value.div_euclid(2)
    } else {
        value
    }
}

fn drawn_range(number: &Number, low: i64, high: i64) -> (i64, i64) {
    let halve = |parity: i64| {
        (
            drawn(number, low.saturating_add(1 - parity)),
            drawn(number, high.saturating_sub(parity)),
        )
    };
    number.parity.map_or((low, high), halve)
}
