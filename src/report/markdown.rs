//! A summary in Markdown, for GitHub's step summary.

use super::failure::why_valid;
use super::results::{Entry, Results};
use super::sections::sections;
use super::{coverage, grid, table, visible};
use crate::model::msg;
use crate::text;

pub const SIGN: &str = "## duipai:";
/// GitHub drops a summary above 1 MiB.
const MAX_LEN: usize = 500 << 10;
const MAX_ROWS: usize = 1000;
const MAX_REMARK: usize = 4000;

pub fn render(results: &Results) -> String {
    let (status, basis) = (table::status_word(results.status), table::basis(results));
    let mut page = format!("\n{SIGN} {status}\n\n{}\n\n", inline(basis));
    if results.tests.is_empty() {
        page += &tabled(&table::cells(results));
    } else {
        let [verdicts, solutions] = grid::tables(results);
        page += &(tabled(&solutions) + &tabled(&verdicts));
    }
    for line in coverage::lines(results).iter().take(MAX_ROWS) {
        page += &format!("{}\n\n", inline(line));
    }
    for remark in results.remarks().iter().take(MAX_ROWS) {
        page += &fenced(&text::clip(&visible(remark), MAX_REMARK));
    }
    for (at, entry) in results.failures.iter().enumerate() {
        if page.len() > MAX_LEN {
            page += &msg!("report.more_failures", count = results.failures.len() - at).to_string();
            break;
        }
        page += &describe(entry);
    }
    page
}

/// The first row is the heading.
fn tabled(rows: &[impl AsRef<[String]>]) -> String {
    let mut text = String::new();
    for (at, row) in rows.iter().enumerate().take(MAX_ROWS) {
        if text.len() > MAX_LEN / 2 {
            break;
        }
        let cells = Vec::from_iter(row.as_ref().iter().map(inline));
        text += &format!("| {} |\n", cells.join(" | "));
        if at == 0 {
            text += &format!("{}|\n", "|---".repeat(cells.len()));
        }
    }
    text + "\n"
}

fn describe(entry: &Entry) -> String {
    let failure = &entry.failure;
    let mut text = format!(
        "### {} {}\n\n",
        failure.verdict,
        inline(failure.solution_name())
    );
    text += &format!("{}\n\n", inline(why_valid(failure)));
    for (title, window) in sections(entry) {
        text += &format!("{title}\n\n{}", fenced(&window.to_text()));
    }
    text
}

/// Every mark is escaped, so a file's name cannot become a link, a tag or a new cell.
fn inline(text: impl ToString) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '\n' => " ".to_owned(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    visible(text).chars().map(escaped).collect()
}

/// The fence is longer than any run of backticks inside.
fn fenced(text: &str) -> String {
    let longest_run = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!("{fence}text\n{}\n{fence}\n\n", text.trim_end())
}
