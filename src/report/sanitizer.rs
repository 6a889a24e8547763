//! The two lines that matter in a sanitizer's report.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::files;
use crate::toolchain::Program;

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"runtime error: .*|Assertion '.*|AddressSanitizer: [\w-]+")
        .expect("a fixed pattern")
});

/// What a sanitizer or a library assertion found, and the line of the user's source where.
pub fn gist(stderr: &[u8], program: &Program) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let complaint = COMPLAINT.find(&stderr)?.as_str();
    // A plain `abort`, which the program's own stderr explains better.
    if complaint.ends_with("ABRT") {
        return None;
    }
    Some(match source_line(&stderr, program.path()?) {
        Some((number, line)) => format!("{complaint}\n{}:{number}: {line}", program.name()),
        None => complaint.to_owned(),
    })
}

/// The first line of `source` that the report names, with its number.
fn source_line(report: &str, source: &Path) -> Option<(usize, String)> {
    let place = format!(
        r"(?:^|[\s/\\]){}:(\d+)",
        regex::escape(&files::name(source))
    );
    let number: usize = Regex::new(&place).ok()?.captures(report)?[1].parse().ok()?;
    let text = files::read_text(source).ok()?;
    let line = text
        .lines()
        .nth(number.saturating_sub(1))
        .unwrap_or_default();
    Some((number, line.trim().to_owned()))
}
