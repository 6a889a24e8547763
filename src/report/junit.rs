//! JUnit XML: a test case for each solution.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::results::{Entry, Results, Row};
use super::sections::sections;
use super::{table, visible};
use crate::model::Result;

/// Near the start of every such file.
pub const SIGN: &str = "<testsuites";
/// Per solution.
const MAX_FAILURES: usize = 20;

pub fn render(results: &Results) -> Result<String> {
    let mut suite = TestSuite::new("duipai");
    suite.set_time(Duration::try_from_secs_f64(results.counts.seconds).unwrap_or_default());
    let mut remarks = visible(table::basis(results)) + "\n";
    for warning in &results.warnings {
        remarks += &(visible(warning) + "\n");
    }
    suite.set_system_out(remarks);
    for row in &results.solutions {
        let mut case = TestCase::new(visible(&row.name), status(results, row));
        case.set_classname(visible(row.problem.as_deref().unwrap_or("duipai")));
        suite.add_test_case(case);
    }
    for test in &results.tests {
        if let Some(why) = &test.invalid {
            let status = unsuccessful(NonSuccessKind::Failure, "invalid", &visible(why));
            let mut case = TestCase::new(visible(&test.name), status);
            case.set_classname("tests");
            suite.add_test_case(case);
        }
    }
    // A run that could not test must not read as one with nothing wrong.
    if let Some(error) = &results.error
        && results
            .solutions
            .iter()
            .all(|row| row.error != results.error)
    {
        let status = unsuccessful(NonSuccessKind::Error, "error", &visible(error));
        suite.add_test_case(TestCase::new("duipai", status));
    }
    let mut report = Report::new("duipai");
    report.add_test_suite(suite);
    Ok(report.to_string().map_err(std::io::Error::other)?)
}

fn status(results: &Results, row: &Row) -> TestCaseStatus {
    match (row.verdict, &row.error) {
        (Some(_), _) if !row.is_at_fault() => TestCaseStatus::success(),
        (Some(verdict), _) => unsuccessful(
            NonSuccessKind::Failure,
            &verdict.to_string(),
            &details(results, row),
        ),
        (None, Some(error)) => unsuccessful(NonSuccessKind::Error, "CE", &visible(error)),
        (None, None) => TestCaseStatus::skipped(),
    }
}

fn details(results: &Results, row: &Row) -> String {
    // A replay has a row for each file.
    let is_replayed = |entry: &&Entry| entry.path_text().as_ref() == Some(&row.name);
    let entries = results
        .failures_of(row)
        .chain(results.failures.iter().filter(is_replayed));
    let mut details = (row.surprise.as_ref()).map_or(String::new(), |it| visible(it) + "\n");
    for (title, window) in entries.take(MAX_FAILURES).flat_map(sections) {
        details += &format!("{title}\n{}\n", window.to_text());
    }
    details
}

fn unsuccessful(kind: NonSuccessKind, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(message)
        .set_message(message)
        .set_description(details);
    status
}
