//! Times, sizes and other values, as people write them.

use std::time::Duration;

use super::{Message, Shard, msg};
use crate::text::MIB;

/// The longest time limit.
pub const MAX_TIME: Duration = Duration::from_secs(24 * 3600);
/// The largest memory or output limit.
pub const MAX_SIZE: u64 = 1 << 40;
/// Ten years, which can still be added to any moment.
const LONGEST_RUN: Duration = Duration::from_secs(3650 * 24 * 3600);
const MAX_JOBS: usize = 1024;

/// `10m`, `500ms`, `1.5s`, or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, Message> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    match time {
        Some(time) if time <= LONGEST_RUN => Ok(time),
        _ => Err(msg!("value.time")),
    }
}

pub fn parse_limit(text: &str) -> Result<Duration, Message> {
    let limit = parse_time(text)?;
    if limit < Duration::from_millis(1) || limit > MAX_TIME {
        return Err(msg!("value.limit"));
    }
    Ok(limit)
}

/// `256M`, `1G`, `512KiB`, or a bare number of MiB. As on judges, every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, Message> {
    let upper = text.trim().to_ascii_uppercase();
    let unit_start = upper.find(|letter: char| letter.is_ascii_alphabetic());
    let (number, unit) = upper.split_at(unit_start.unwrap_or(upper.len()));
    let scale = match unit.trim_end_matches('B').trim_end_matches('I') {
        "" if unit == "B" => 1,
        "K" => 1024,
        "" | "M" => MIB,
        "G" => 1024 * MIB,
        _ => return Err(msg!("value.size")),
    };
    match number
        .trim()
        .parse()
        .map(|number: f64| (number * scale as f64) as u64)
    {
        Ok(bytes @ 1..=MAX_SIZE) => Ok(bytes),
        _ => Err(msg!("value.size")),
    }
}

/// `100000`, `100_000` or `1e5`.
pub fn parse_count(text: &str) -> Result<u64, Message> {
    let digits = text.replace('_', "");
    if let Ok(count) = digits.parse() {
        return Ok(count);
    }
    match digits.parse::<f64>() {
        Ok(count @ 0.0..1e19) if count.fract() == 0.0 => Ok(count as u64),
        _ => Err(msg!("value.count")),
    }
}

pub fn parse_seed(text: &str) -> Result<u64, Message> {
    text.parse().map_err(|_| msg!("value.seed"))
}

pub fn parse_jobs(text: &str) -> Result<usize, Message> {
    match text.parse() {
        Ok(jobs @ 1..=MAX_JOBS) => Ok(jobs),
        _ => Err(msg!("value.jobs", most = MAX_JOBS)),
    }
}

pub fn parse_shard(text: &str) -> Result<Shard, Message> {
    let (number, count) = text.split_once('/').unwrap_or_default();
    match (number.parse(), count.parse()) {
        (Ok(number @ 1..), Ok(count)) if number <= count => Ok(Shard { number, count }),
        _ => Err(msg!("value.shard")),
    }
}

pub fn parse_float(text: &str) -> Result<f64, Message> {
    match text.parse() {
        Ok(tolerance @ 0.0..f64::INFINITY) => Ok(tolerance),
        _ => Err(msg!("value.float")),
    }
}

/// Whether `text` names a C or C++ standard, and so is safe after `-std=`.
pub fn is_standard(text: &str) -> bool {
    let year = ["gnu++", "c++", "gnu", "c"]
        .iter()
        .find_map(|family| text.strip_prefix(family));
    year.is_some_and(|year| matches!(year.as_bytes(), [b'0'..=b'9', b'0'..=b'9' | b'a'..=b'z']))
}

/// `c++14`, or just `14`.
pub fn parse_standard(text: &str) -> Result<String, Message> {
    let spellings = [text.to_ascii_lowercase(), format!("c++{text}")];
    spellings
        .into_iter()
        .find(|standard| is_standard(standard))
        .ok_or_else(|| msg!("value.standard"))
}

pub fn parse_file_name(text: &str) -> Result<String, Message> {
    if text.contains(['/', '\\', ':']) || text.trim_matches('.').is_empty() {
        return Err(msg!("value.file_name"));
    }
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        for size in ["256M", "256", "256 MB", "256MiB", "0.25g"] {
            assert_eq!(parse_size(size), Ok(256 * MIB));
        }
        for time in ["1.5", "1.5s", "1500ms"] {
            assert_eq!(parse_time(time), Ok(Duration::from_millis(1500)));
        }
        assert_eq!(
            ["1e5", "100_000"].map(parse_count),
            [Ok(100_000), Ok(100_000)]
        );
        assert!(parse_size("-1M").is_err() && parse_limit("0").is_err());
        assert!(parse_time("1e30").is_err() && parse_float("inf").is_err());
        assert!(is_standard("gnu++2a") && !is_standard("c++17 -fplugin=x"));
    }
}
