//! The summary of a run: what was tried, and the table of solutions that every kind of report
//! shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::page::{BAD, DOUBT, FAINT, GOOD, PLAIN, Page, STRONG};
use super::results::{Counts, Entry, Results, Row, Status};
use super::{coverage, grid, visible};
use crate::model::{Message, Verdict, msg};
use crate::text;

const WRAP_AT: usize = 100;
const COLUMN_GAP: usize = 2;
/// A counterexample's cell shows so many letters, taken from so many bytes.
const INPUT_LETTERS: usize = 32;
const INPUT_BYTES: usize = 200;

pub fn status_word(status: Status) -> Message {
    match status {
        Status::Passed => msg!("status.passed"),
        Status::Failed => msg!("status.failed"),
        Status::Error => msg!("status.error"),
        Status::Interrupted => msg!("status.interrupted"),
    }
}

/// What the result rests on, in a sentence.
pub fn basis(results: &Results) -> Message {
    let Some(seed) = &results.seed else {
        return match &results.test_limits {
            Some(limits) => grid::basis(results, limits),
            None => msg!("summary.no_search"),
        };
    };
    let Counts {
        cases,
        repeats,
        seconds,
        distinct_inputs,
        distinct_answers,
        distinct_exact,
        ..
    } = results.counts;
    let about = if distinct_exact { "" } else { "~" };
    let (inputs, answers) = (
        format!("{about}{distinct_inputs}"),
        format!("{about}{distinct_answers}"),
    );
    let time = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let rate = (cases as f64 / seconds.max(1e-6)) as u64;
    msg!(
        "summary.basis",
        cases,
        time,
        rate,
        seed,
        inputs,
        repeats,
        answers
    )
}

pub fn time(ms: f64) -> String {
    text::duration(Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default())
}

fn slowest(row: &Row) -> String {
    time(row.slowest_ms)
}

/// The heading, then a row for each solution, with those of one group together.
pub fn cells(results: &Results) -> Vec<[String; 8]> {
    let heading = [
        msg!("table.solution"),
        msg!("table.verdict"),
        msg!("table.cases"),
        msg!("table.slowest"),
        msg!("table.memory"),
        msg!("table.group"),
        msg!("table.counterexample"),
        msg!("table.file"),
    ];
    let mut rows: Vec<&Row> = results.solutions.iter().collect();
    rows.sort_by_key(|row| (row.error.is_some(), row.group));
    let mut cells = vec![heading.map(visible)];
    for row in rows {
        cells.push(cells_of(row, results.failures_of(row).next()).map(visible));
    }
    cells
}

pub fn cells_of(row: &Row, first_failure: Option<&Entry>) -> [String; 8] {
    let verdict = match (row.verdict, &row.error) {
        (Some(verdict), _) => verdict.to_string(),
        (None, Some(_)) => "CE".to_owned(),
        (None, None) => "-".to_owned(),
    };
    let cells = [
        Some(row.title().replace(['\n', '\t'], " ")),
        Some(verdict),
        (row.cases > 0).then(|| row.cases.to_string()),
        (row.slowest_ms > 0.0).then(|| slowest(row)),
        (row.peak_memory_bytes > 0).then(|| text::size(row.peak_memory_bytes)),
        row.group.map(|group| group.to_string()),
        first_failure.map(|entry| on_one_line(&entry.failure.input)),
        first_failure.and_then(Entry::path_text),
    ];
    cells.map(Option::unwrap_or_default)
}

fn on_one_line(input: &[u8]) -> String {
    let start = text::visible(input[..input.len().min(INPUT_BYTES)].trim_ascii());
    text::clip(
        &start.replace('\n', " / ").replace('\t', " "),
        INPUT_LETTERS,
    )
}

/// Pads each cell to its column's width on a terminal, where a Chinese letter takes two places.
pub fn aligned<R: AsRef<[String]> + AsMut<[String]> + Clone>(rows: &[R]) -> Vec<R> {
    let mut padded = rows.to_vec();
    for column in 0..rows.first().map_or(0, |row| row.as_ref().len()) {
        let width = rows
            .iter()
            .map(|row| row.as_ref()[column].width())
            .max()
            .unwrap_or(0);
        for row in padded.iter_mut().map(R::as_mut) {
            let is_last = row[column + 1..].iter().all(String::is_empty);
            if !is_last {
                let padding = width + COLUMN_GAP - row[column].width();
                row[column] += &" ".repeat(padding);
            }
        }
    }
    padded
}

/// `complaints` are what differs from the declared verdicts.
pub fn summarize(page: &mut Page, results: &Results, complaints: &[Message]) {
    if !results.tests.is_empty() {
        grid::show(page, results);
    } else if results.solutions.len() > 1 {
        show_table(page, results);
    }
    for complaint in complaints {
        page.line(BAD, complaint);
    }
    let style = match results.status {
        Status::Passed => GOOD,
        Status::Interrupted => DOUBT,
        Status::Failed | Status::Error => BAD,
    };
    let Counts {
        cases,
        samples,
        retried,
        audited,
        dropped,
        ref oracles,
        ref shapes,
        ..
    } = results.counts;
    page.add(style, status_word(results.status));
    let is_held_to_verdicts =
        !results.solutions.is_empty() && results.solutions.iter().all(|it| it.expected.is_some());
    if cases > 0 || (results.status != Status::Failed && !is_held_to_verdicts) {
        page.add(PLAIN, format!("  {}", basis(results)));
    }
    page.end_line();
    if results.status == Status::Passed && is_held_to_verdicts {
        page.line(PLAIN, format!("  {}", msg!("expect.as_declared")));
    }
    if dropped > 0 {
        page.line(PLAIN, format!("  {}", msg!("summary.dropped", dropped)));
    }
    if samples > 0 || retried > 0 {
        page.line(
            PLAIN,
            format!("  {}", msg!("summary.before_search", samples, retried)),
        );
    }
    if audited > 0 && results.status == Status::Passed {
        page.line(PLAIN, format!("  {}", msg!("summary.audited", audited)));
    }
    if let [row] = results.solutions.as_slice()
        && row.cases > 0
    {
        let cost = match row.peak_memory_bytes {
            0 => msg!("summary.slowest", time = slowest(row)),
            peak => msg!(
                "summary.slowest_and_peak",
                time = slowest(row),
                memory = text::size(peak)
            ),
        };
        page.line(PLAIN, format!("  {cost}"));
    }
    for line in coverage::lines(results) {
        page.line(PLAIN, format!("  {line}"));
    }
    show_counts(page, msg!("summary.oracles"), oracles);
    show_counts(page, msg!("summary.shapes"), shapes);
}

fn show_table(page: &mut Page, results: &Results) {
    page.end_line();
    for (at, [name, verdict, rest @ ..]) in aligned(&cells(results)).into_iter().enumerate() {
        let (style, verdict_style) = match at {
            0 => (STRONG, STRONG),
            _ if verdict.trim() == Verdict::Ac.to_string() => (PLAIN, GOOD),
            _ => (PLAIN, BAD),
        };
        page.add(style.clone(), name)
            .add(verdict_style, verdict)
            .line(style, rest.concat());
    }
    page.end_line();
}

/// The greatest first.
fn show_counts(page: &mut Page, title: Message, counts: &BTreeMap<String, u64>) {
    if counts.is_empty() {
        return;
    }
    let mut items: Vec<_> = counts.iter().collect();
    items.sort_by_key(|&(_, &count)| Reverse(count));
    let mut line = format!("  {title}");
    for (at, (name, count)) in items.iter().enumerate() {
        let comma = if at + 1 < items.len() { "," } else { "" };
        let item = format!(" {name} {count}{comma}");
        if line.width() + item.width() > WRAP_AT {
            page.line(FAINT, &line);
            line = "   ".to_owned();
        }
        line += &item;
    }
    page.line(FAINT, line);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_line_up() {
        let rows = aligned(&[["张三.cpp", "WA"], ["a.cpp", "AC"]].map(|row| row.map(String::from)));
        assert_eq!(
            rows.iter().map(|row| row.concat()).collect::<Vec<_>>(),
            ["张三.cpp  WA", "a.cpp     AC"]
        );
    }
}
