//! One page with everything in it: no script, and nothing to fetch.

use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::drawing::Drawing;
use super::failure::why_valid;
use super::sections::sections;
use super::table;
use crate::model::{Lang, Result, msg};
use crate::report::summary::{Entry, Summary};
use crate::text;

/// Near the start of every page, so that a later report knows that it may replace it.
pub const SIGN: &str = r#"<meta name="generator" content="duipai">"#;
const MAX_FAILURES: usize = 1000;

pub fn render(summary: &Summary) -> Result<String> {
    let visible = |text: &String| text::visible(text.as_bytes());
    let failure = |entry: &Entry| {
        let failure = entry.failure.as_deref();
        let sections: Vec<_> = sections(entry)
            .into_iter()
            .map(|(title, window)| (title.to_string(), window.lines))
            .collect();
        let origin = failure.and_then(|failure| {
            Some(
                msg!(
                    "report.origin",
                    seed = failure.seed.as_ref()?,
                    case = failure.case?
                )
                .to_string(),
            )
        });
        context! {
            verdict => entry.verdict.to_string(),
            solution => visible(&failure.and_then(|failure| failure.problem.as_ref()).map_or(entry.solution.clone(), |problem| format!("{problem} {}", entry.solution))),
            path => entry.path.as_ref().map(visible),
            origin => origin.as_ref().map(visible),
            validity => failure.map(|failure| why_valid(failure.validity).to_string()),
            sections => Serde(sections),
            drawing => Serde(failure.and_then(Drawing::of)),
        }
    };
    let more = summary.failures.len().saturating_sub(MAX_FAILURES);
    let values = context! {
        lang => if Lang::current() == Lang::Zh { "zh-CN" } else { "en" },
        status => Serde(summary.status),
        status_word => table::status_word(summary.status).to_string(),
        basis => visible(&table::basis(summary).to_string()),
        table => Serde(table::cells(summary)),
        remarks => summary.error.iter().chain(&summary.warnings).map(visible).collect::<Vec<_>>(),
        failures => summary.failures.iter().take(MAX_FAILURES).map(failure).collect::<Vec<_>>(),
        more => (more > 0).then(|| msg!("report.more_failures", count = more).to_string()),
    };
    // The name's ending is what turns escaping on.
    Ok(Environment::new()
        .render_named_str("page.html", include_str!("page.html"), values)
        .map_err(std::io::Error::other)?)
}
