//! JUnit XML: a test case for each solution.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::sections::sections;
use super::table;
use crate::judge::Verdict;
use crate::model::Result;
use crate::report::summary::{Row, Summary};
use crate::text;

/// Per solution.
const MAX_FAILURES: usize = 20;

pub fn render(summary: &Summary) -> Result<String> {
    let mut suite = TestSuite::new("duipai");
    suite.set_time(Duration::try_from_secs_f64(summary.seconds).unwrap_or_default());
    suite.set_system_out(
        [table::basis(summary).to_string()]
            .iter()
            .chain(&summary.warnings)
            .map(|line| visible(line) + "\n")
            .collect::<String>(),
    );
    for row in &summary.solutions {
        let mut case = TestCase::new(visible(&row.name), status(summary, row));
        case.set_classname(visible(row.problem.as_deref().unwrap_or("duipai")));
        suite.add_test_case(case);
    }
    // A run that could not test must not read as one with nothing wrong.
    if let Some(error) = summary.error.as_ref().filter(|&error| {
        summary
            .solutions
            .iter()
            .all(|row| row.error.as_ref() != Some(error))
    }) {
        suite.add_test_case(TestCase::new(
            "duipai",
            unsuccessful(NonSuccessKind::Error, "error", &visible(error)),
        ));
    }
    let mut report = Report::new("duipai");
    report.add_test_suite(suite);
    Ok(report.to_string().map_err(std::io::Error::other)?)
}

fn visible(text: &str) -> String {
    text::visible(text.as_bytes())
}

fn status(summary: &Summary, row: &Row) -> TestCaseStatus {
    match (row.verdict, &row.error) {
        (Some(Verdict::Ac), _) => TestCaseStatus::success(),
        (Some(verdict), _) => {
            // A replay has a row for each file.
            let replayed = summary
                .failures
                .iter()
                .filter(|entry| entry.path.as_ref() == Some(&row.name));
            let shown = summary
                .failures_of(row)
                .chain(replayed)
                .take(MAX_FAILURES)
                .flat_map(sections);
            let details: String = shown
                .map(|(title, window)| format!("{title}\n{}\n", window.to_text()))
                .collect();
            unsuccessful(NonSuccessKind::Failure, &verdict.to_string(), &details)
        }
        (None, Some(error)) => unsuccessful(NonSuccessKind::Error, "CE", &visible(error)),
        (None, None) => TestCaseStatus::skipped(),
    }
}

fn unsuccessful(kind: NonSuccessKind, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(message)
        .set_message(message)
        .set_description(details);
    status
}
