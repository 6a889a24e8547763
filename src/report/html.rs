//! One page with everything in it: no script, and nothing to fetch.

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::drawing::Drawing;
use super::failure::why_valid;
use super::results::{Entry, Results, Row};
use super::sections::sections;
use super::{grid, table, visible};
use crate::model::{Lang, Result, msg};

/// Near the start of every page, so that a later report knows that it may replace it.
pub const SIGN: &str = r#"<meta name="generator" content="duipai">"#;
const MAX_FAILURES: usize = 1000;

pub fn render(results: &Results) -> Result<String> {
    let more = results.failures.len().saturating_sub(MAX_FAILURES);
    let values = context! {
        lang => if Lang::current() == Lang::Zh { "zh-CN" } else { "en" },
        status => Serde(results.status),
        status_word => table::status_word(results.status).to_string(),
        basis => visible(table::basis(results)),
        table => Serde(table::cells(results)),
        grids => Serde(grids(results)),
        remarks => results.remarks().iter().map(visible).collect::<Vec<_>>(),
        failures => results.failures.iter().take(MAX_FAILURES).map(article).collect::<Vec<_>>(),
        more => (more > 0).then(|| msg!("report.more_failures", count = more).to_string()),
    };
    // The name's extension is what turns escaping on.
    let page = Environment::new().render_named_str("page.html", include_str!("page.html"), values);
    Ok(page.map_err(std::io::Error::other)?)
}

/// Each cell with the verdict that it starts with.
type Cells = Vec<(String, Option<String>)>;

/// The tables of `duipai test`.
fn grids(results: &Results) -> Vec<Vec<Cells>> {
    if results.tests.is_empty() {
        return Vec::new();
    }
    let cell = |text: &String| (text.clone(), grid::verdict_in(text).map(String::from));
    let row = |cells: &Vec<String>| cells.iter().map(cell).collect();
    let tables = grid::tables(results).into_iter().rev();
    tables
        .map(|table| table.iter().map(row).collect())
        .collect()
}

fn article(entry: &Entry) -> Value {
    let failure = &entry.failure;
    let sections: Vec<_> = sections(entry)
        .into_iter()
        .map(|(title, window)| (title.to_string(), window.lines))
        .collect();
    let origin = failure
        .id()
        .map(|id| msg!("report.origin", seed = id.seed, case = id.index));
    context! {
        verdict => failure.verdict.to_string(),
        solution => visible(Row::of(failure).title()),
        path => entry.path_text().map(visible),
        origin => origin.map(visible),
        validity => why_valid(failure).to_string(),
        sections => Serde(sections),
        drawing => Serde(Drawing::of(failure)),
    }
}
