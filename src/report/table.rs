//! The summary of a run: what was tried, and the table of solutions that every kind of report shows.

use std::collections::BTreeMap;
use std::time::Duration;

use console::Style;
use unicode_width::UnicodeWidthStr;

use super::console::{BAD, DOUBT, FAINT, GOOD, Page, STRONG};
use crate::judge::Verdict;
use crate::model::{Message, msg};
use crate::report::summary::{Row, Status, Summary};
use crate::text;

const WRAP_AT: usize = 100;

pub fn status_word(status: Status) -> Message {
    match status {
        Status::Passed => msg!("status.passed"),
        Status::Failed => msg!("status.failed"),
        Status::Error => msg!("status.error"),
        Status::Interrupted => msg!("status.interrupted"),
    }
}

/// What the result rests on, in a sentence.
pub fn basis(summary: &Summary) -> Message {
    let about = |count: u64| format!("{}{count}", if summary.distinct_exact { "" } else { "~" });
    let Summary {
        cases,
        repeats,
        seconds,
        ..
    } = *summary;
    let (time, rate) = (
        Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        (cases as f64 / seconds.max(1e-6)) as u64,
    );
    let Some(seed) = &summary.seed else {
        return msg!("summary.no_search");
    };
    msg!(
        "summary.basis",
        cases,
        time,
        rate,
        seed,
        inputs = about(summary.distinct_inputs),
        repeats,
        answers = about(summary.distinct_answers)
    )
}

fn slowest(row: &Row) -> String {
    text::duration(Duration::try_from_secs_f64(row.slowest_ms / 1e3).unwrap_or_default())
}

pub fn verdict_word(row: &Row) -> String {
    row.verdict.map_or(
        if row.error.is_some() { "CE" } else { "-" }.to_owned(),
        |verdict| verdict.to_string(),
    )
}

/// The heading, then a row for each solution, with those of one group together.
pub fn cells(summary: &Summary) -> Vec<[String; 8]> {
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
    let mut rows: Vec<&Row> = summary.solutions.iter().collect();
    rows.sort_by_key(|row| (row.error.is_some(), row.group));
    let cells = |row: &Row| {
        let first = summary.failures_of(row).next();
        let input = first
            .and_then(|entry| entry.failure.as_ref())
            .map(|failure| &failure.input[..failure.input.len().min(200)]);
        let input = text::clip(
            &text::visible(input.unwrap_or_default().trim_ascii())
                .replace('\n', " / ")
                .replace('\t', " "),
            32,
        );
        let measured = |shown: bool, value: String| if shown { value } else { String::new() };
        [
            row.title().replace(['\n', '\t'], " "),
            verdict_word(row),
            measured(row.cases > 0, row.cases.to_string()),
            measured(row.slowest_ms > 0.0, slowest(row)),
            measured(row.peak_memory_bytes > 0, text::size(row.peak_memory_bytes)),
            row.group.map(|group| group.to_string()).unwrap_or_default(),
            input,
            first
                .and_then(|entry| entry.path.clone())
                .unwrap_or_default(),
        ]
        .map(|cell| text::visible(cell.as_bytes()))
    };
    [heading.map(|title| title.to_string())]
        .into_iter()
        .chain(rows.into_iter().map(cells))
        .collect()
}

/// Pads each cell to its column's width on a terminal, where a Chinese letter takes two places.
pub fn aligned<const N: usize>(rows: &[[String; N]]) -> Vec<[String; N]> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    });
    let padded = |row: &[String; N], column: usize| {
        let is_last = row[column + 1..].iter().all(String::is_empty);
        format!(
            "{}{}",
            row[column],
            " ".repeat(if is_last {
                0
            } else {
                widths[column] + 2 - row[column].width()
            })
        )
    };
    rows.iter()
        .map(|row| std::array::from_fn(|column| padded(row, column)))
        .collect()
}

pub fn summarize(page: &mut Page, summary: &Summary) {
    if summary.solutions.len() > 1 {
        page.end_line();
        for (at, [name, verdict, rest @ ..]) in aligned(&cells(summary)).into_iter().enumerate() {
            let style = if at == 0 { STRONG } else { Style::new() };
            let mood = if verdict.trim() == Verdict::Ac.to_string() {
                GOOD
            } else {
                BAD
            };
            page.add(style.clone(), name)
                .add(if at == 0 { STRONG } else { mood }, verdict)
                .add(style, rest.concat())
                .end_line();
        }
        page.end_line();
    }
    let style = match summary.status {
        Status::Passed => GOOD,
        Status::Interrupted => DOUBT,
        Status::Failed | Status::Error => BAD,
    };
    page.add(style, status_word(summary.status));
    if summary.cases > 0 || summary.status != Status::Failed {
        page.plain("  ").plain(basis(summary));
    }
    page.end_line();
    if summary.samples + summary.retried > 0 {
        page.plain("  ").line(msg!(
            "summary.before_search",
            samples = summary.samples,
            retried = summary.retried
        ));
    }
    if let [row @ Row { cases: 1.., .. }] = &summary.solutions[..] {
        page.plain("  ").line(match row.peak_memory_bytes {
            0 => msg!("summary.slowest", time = slowest(row)),
            peak => msg!(
                "summary.slowest_and_peak",
                time = slowest(row),
                memory = text::size(peak)
            ),
        });
    }
    counts(page, msg!("summary.oracles"), &summary.oracles);
    counts(page, msg!("summary.shapes"), &summary.shapes);
}

fn counts(page: &mut Page, title: Message, counts: &BTreeMap<String, u64>) {
    let mut items: Vec<_> = counts.iter().collect();
    items.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let mut line = format!("  {title}");
    for (at, (name, count)) in items.iter().enumerate() {
        let item = format!(
            " {name} {count}{}",
            if at + 1 < items.len() { "," } else { "" }
        );
        if line.width() + item.width() > WRAP_AT {
            page.add(FAINT, std::mem::replace(&mut line, "   ".to_owned()))
                .end_line();
        }
        line.push_str(&item);
    }
    if !items.is_empty() {
        page.add(FAINT, line).end_line();
    }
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
