//! Times, sizes and other values, as people write them.

use std::time::Duration;

use crate::model::msg;
use crate::text::MIB;

/// The longest time limit.
pub const MAX_TIME: Duration = Duration::from_secs(24 * 3600);
/// The largest memory or output limit.
pub const MAX_SIZE: u64 = 1 << 40;

/// `10m`, `500ms`, `1.5s`, or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let bare = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = bare
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|&time| time <= MAX_TIME * 3650);
    time.ok_or_else(|| msg!("value.time").to_string())
}

pub fn parse_limit(text: &str) -> Result<Duration, String> {
    let limit = Some(parse_time(text)?)
        .filter(|limit| (Duration::from_millis(1)..=MAX_TIME).contains(limit));
    limit.ok_or_else(|| msg!("value.limit").to_string())
}

/// `256M`, `1G`, `512KiB`, or a bare number of MiB. As on judges, every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_ascii_uppercase();
    let (number, unit) = upper.split_at(
        upper
            .find(|letter: char| letter.is_ascii_alphabetic())
            .unwrap_or(upper.len()),
    );
    let scale = match unit.trim_end_matches('B').trim_end_matches('I') {
        "" if unit == "B" => Some(1),
        "K" => Some(1024),
        "" | "M" => Some(MIB),
        "G" => Some(1024 * MIB),
        _ => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(scale)
        .map(|(number, scale)| (number * scale as f64) as u64);
    bytes
        .filter(|bytes| (1..=MAX_SIZE).contains(bytes))
        .ok_or_else(|| msg!("value.size").to_string())
}

/// `100000`, `100_000` or `1e5`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let scientific = || {
        digits
            .parse::<f64>()
            .ok()
            .filter(|count| count.fract() == 0.0 && (0.0..1e19).contains(count))
            .map(|count| count as u64)
    };
    digits
        .parse()
        .ok()
        .or_else(scientific)
        .ok_or_else(|| msg!("value.count").to_string())
}

pub fn parse_float(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0)
        .ok_or_else(|| msg!("value.float").to_string())
}

/// Whether `text` names a C or C++ standard, and so is safe after `-std=`.
pub fn is_standard(text: &str) -> bool {
    let year = ["gnu++", "c++", "gnu", "c"]
        .iter()
        .find_map(|family| text.strip_prefix(family));
    year.is_some_and(|year| matches!(year.as_bytes(), [b'0'..=b'9', b'0'..=b'9' | b'a'..=b'z']))
}

/// `c++14`, or just `14`.
pub fn parse_standard(text: &str) -> Result<String, String> {
    let spellings = [text.to_ascii_lowercase(), format!("c++{text}")];
    spellings
        .into_iter()
        .find(|standard| is_standard(standard))
        .ok_or_else(|| msg!("value.standard").to_string())
}

pub fn parse_file_name(text: &str) -> Result<String, String> {
    let is_name = !text.contains(['/', '\\', ':']) && !text.trim_matches('.').is_empty();
    is_name
        .then(|| text.to_owned())
        .ok_or_else(|| msg!("value.file_name").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        assert_eq!(
            ["256M", "256", "256 MB", "256MiB", "0.25g"].map(parse_size),
            [(); 5].map(|()| Ok(256 * MIB))
        );
        assert_eq!(
            ["1.5", "1.5s", "1500ms"].map(parse_time),
            [(); 3].map(|()| Ok(Duration::from_millis(1500)))
        );
        assert_eq!(
            ["1e5", "100_000"].map(parse_count),
            [Ok(100_000), Ok(100_000)]
        );
        assert!(
            parse_size("-1M").is_err() && parse_limit("0").is_err() && parse_time("1e30").is_err()
        );
        assert!(is_standard("gnu++2a") && !is_standard("c++17 -fplugin=x"));
    }
}
