//! A summary in Markdown, for GitHub's step summary.

use super::failure::why_valid;
use super::sections::sections;
use super::table;
use crate::model::msg;
use crate::report::summary::Summary;
use crate::text;

/// GitHub drops a summary above 1 MiB.
const MAX_LEN: usize = 500 << 10;

pub fn render(summary: &Summary) -> String {
    let mut page = format!(
        "\n## duipai: {}\n\n{}\n\n",
        table::status_word(summary.status),
        inline(&table::basis(summary).to_string())
    );
    for (at, row) in table::cells(summary).iter().enumerate().take(1000) {
        page += &format!(
            "| {} |\n",
            row.each_ref().map(|cell| inline(cell)).join(" | ")
        );
        page += &if at == 0 {
            format!("{}|\n", "|---".repeat(row.len()))
        } else {
            String::new()
        };
    }
    page += "\n";
    for remark in summary.error.iter().chain(&summary.warnings) {
        page += &fenced(&text::clip(&text::visible(remark.as_bytes()), 4000));
    }
    for (at, entry) in summary.failures.iter().enumerate() {
        if page.len() > MAX_LEN {
            return page
                + &msg!("report.more_failures", count = summary.failures.len() - at).to_string();
        }
        page += &format!("### {} {}\n\n", entry.verdict, inline(&entry.solution));
        page.extend(
            entry
                .failure
                .iter()
                .map(|failure| format!("{}\n\n", inline(&why_valid(failure.validity).to_string()))),
        );
        page.extend(
            sections(entry)
                .into_iter()
                .map(|(title, window)| format!("{title}\n\n{}", fenced(&window.to_text()))),
        );
    }
    page
}

/// Every mark is escaped, so a file's name cannot become a link, a tag or a new cell.
fn inline(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '\n' => " ".to_owned(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text::visible(text.as_bytes())
        .chars()
        .map(escaped)
        .collect()
}

/// The fence is longer than any run of backticks inside.
fn fenced(text: &str) -> String {
    let fence = "`".repeat(
        text.split(|letter| letter != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!("{fence}text\n{}\n{fence}\n\n", text.trim_end())
}
