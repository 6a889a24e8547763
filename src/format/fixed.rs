//! Fixed-point numbers, so that `1e18` and `0.001` are both exact.

use crate::text;

const MAX_DECIMALS: u32 = 9;
pub const ONE: i128 = 10_i128.pow(MAX_DECIMALS);

/// What one step is worth with `decimals` digits after the point.
pub fn unit(decimals: u32) -> i128 {
    10_i64.pow(MAX_DECIMALS - decimals).into()
}

/// The whole steps in `value`, rounded down.
pub fn steps(value: i128, decimals: u32) -> i128 {
    // Each number of an input comes through here twice, and dividing 128 bits is slow.
    match i64::try_from(value) {
        Ok(short) if decimals == 0 => short.div_euclid(ONE as i64).into(),
        _ => value.div_euclid(unit(decimals)),
    }
}

/// The nearest value that has 64 bits.
pub fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// Writes a fixed-point value with the digits that it needs.
pub fn show_exactly(value: i128) -> String {
    let decimals = decimals_of(value);
    show(steps(value, decimals), decimals)
}

/// The fewest digits after the point that show `value` exactly.
pub fn decimals_of(value: i128) -> u32 {
    let is_exact = |&decimals: &u32| value % unit(decimals) == 0;
    (0..MAX_DECIMALS).find(is_exact).unwrap_or(MAX_DECIMALS)
}

/// Reads `12`, `-0.50` or `2e5`: the value, and how many digits it needs after the point.
pub fn parse(text: &str) -> Option<(i128, u32)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let decimals = i64::try_from(fraction.len())
        .ok()?
        .checked_sub(exponent.parse().ok()?)?;
    let shift = u32::try_from(i64::from(MAX_DECIMALS).checked_sub(decimals)?).ok()?;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let value = digits.checked_mul(10_i128.checked_pow(shift)?)?;
    Some((value, decimals.max(0) as u32))
}

/// Reads a token with at most so many `decimals`: its value in steps of the last one, and how many
/// it has.
pub fn parse_steps(token: &[u8], decimals: u32) -> Option<(i64, u32)> {
    if decimals == 0 {
        return Some((text::integer(token)?, 0));
    }
    let (value, digits) = parse(std::str::from_utf8(token).ok()?)?;
    if digits > decimals || decimals > MAX_DECIMALS {
        return None;
    }
    Some((i64::try_from(value / unit(decimals)).ok()?, digits))
}

/// Writes `steps` units with `decimals` digits after the point.
pub fn show(steps: impl Into<i128>, decimals: u32) -> String {
    let steps = steps.into();
    if decimals == 0 {
        return steps.to_string();
    }
    let sign = if steps < 0 { "-" } else { "" };
    let (size, scale) = (steps.unsigned_abs(), 10_u128.pow(decimals));
    format!(
        "{sign}{}.{:02$}",
        size / scale,
        size % scale,
        decimals as usize
    )
}
