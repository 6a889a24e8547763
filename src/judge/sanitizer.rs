//! Reads what the sanitizers and the library's assertions print.

use std::sync::LazyLock;

use regex::Regex;

use crate::files;
use crate::toolchain::Program;

const RUNTIME_ERROR: &str = "runtime error: ";

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"runtime error: .*|Assertion '.*|AddressSanitizer: [\w-]+")
        .expect("a fixed pattern")
});

/// An overflow, a bad shift or the like, after which the program went on.
#[derive(Debug, Clone)]
pub struct Overflow {
    /// The text of its line, which stays the same when lines are added above it. For a line in a
    /// header, its file and number.
    pub place: String,
    /// The line that the sanitizer printed.
    pub report: String,
}

/// Those of a run that ended normally.
pub fn overflows(stderr: &[u8], program: &Program) -> Vec<Overflow> {
    let stderr = String::from_utf8_lossy(stderr);
    let overflow = |report: &str| {
        let (location, _) = report.split_once(RUNTIME_ERROR)?;
        let place = match source_line(location, program) {
            Some((_, line)) => line,
            None => location.rsplit(['/', '\\', ' ']).nth(1)?.to_owned(),
        };
        let report = report.to_owned();
        Some(Overflow { place, report })
    };
    stderr.lines().filter_map(overflow).collect()
}

/// What was found last, which is what ended the program if anything did, and the line of the
/// user's source where.
pub fn gist(stderr: &[u8], program: &Program) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    // ASan repeats itself, and reports the abort that follows an assertion.
    let complaint = COMPLAINT
        .find_iter(&stderr)
        .find(|found| !found.as_str().starts_with(RUNTIME_ERROR))
        .or_else(|| COMPLAINT.find_iter(&stderr).last())?;
    let line_start = stderr[..complaint.start()]
        .rfind('\n')
        .map_or(0, |end| end + 1);
    let complaint = complaint.as_str();
    // A plain `abort`, which the program's own stderr explains better.
    if complaint.ends_with("ABRT") {
        return None;
    }
    Some(match source_line(&stderr[line_start..], program) {
        Some((number, line)) => format!("{complaint}\n{}:{number}: {line}", program.name()),
        None => complaint.to_owned(),
    })
}

/// The first line of the program's source that `report` names, with its number.
fn source_line(report: &str, program: &Program) -> Option<(usize, String)> {
    let source = program.path()?;
    let name = format!("{}:", files::name(source));
    let number = report.match_indices(&name).find_map(|(at, _)| {
        let before = report[..at].chars().next_back();
        let is_whole = before.is_none_or(|it| it.is_whitespace() || "/\\".contains(it));
        if !is_whole {
            return None;
        }
        let mut digits = report[at + name.len()..].split(|it: char| !it.is_ascii_digit());
        digits.next()?.parse::<usize>().ok()
    })?;
    let text = files::read_text(source).ok()?;
    let line = text
        .lines()
        .nth(number.saturating_sub(1))
        .unwrap_or_default();
    Some((number, line.trim().to_owned()))
}
