//! What `duipai test` came to: its rows in the results, and its two tables.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::page::{BAD, FAINT, GOOD, PLAIN, Page, STRONG};
use super::results::{CellRow, Results, Row, Status, TestLimits, TestRow};
use super::{Reporter, table, visible};
use crate::engine::{Cell, Grid, Suite};
use crate::model::{Lang, Message, Verdict, msg};
use crate::problem::Problem;
use crate::problem::expectation::Surprise;
use crate::text;

/// A terminal shows so many solutions side by side, under names that take this much room in all.
const COLUMNS: usize = 8;
const NAMES_WIDTH: usize = 80;

pub type Table = Vec<Vec<String>>;

/// Fills in the results, and shows them.
pub fn report(problem: &Problem, suite: &Suite, mut grid: Grid, reporter: &mut Reporter) {
    let results = &mut reporter.results;
    results.tests = test_rows(problem, suite, &grid);
    results.test_limits = Some(TestLimits {
        time_limit_ms: milliseconds(grid.time_limit),
        memory_limit_bytes: problem.judge.limits.memory,
        validated: !problem.judge.validators.is_empty(),
    });
    results.counts.cases = suite.valid().count() as u64;
    let mut complaints = Vec::new();
    for test in &suite.tests {
        if let Some(why) = &test.violation {
            complaints.push(msg!("stored.invalid", name = test.stored.name, why));
        }
    }
    for solution in 0..problem.solutions.len() {
        let surprise = grid.surprise(problem, suite, solution);
        let surprise = surprise.map(|it| describe(problem, suite, &grid, solution, it));
        results.solutions.push(Row {
            surprise: surprise.as_ref().map(|it| it.render(Lang::En)),
            ..row(problem, &grid, solution)
        });
        complaints.extend(surprise);
    }
    for (name, why) in &problem.unbuilt {
        results.solutions.push(Row {
            name: name.clone(),
            error: Some(why.render(Lang::En)),
            expected: Some(problem.expectation(name).label().render(Lang::En)),
            ..Row::default()
        });
    }
    if !complaints.is_empty() {
        results.worsen(Status::Failed);
    }
    let is_a_surprise_in_python = |row: &Row| row.surprise.is_some() && row.name.ends_with(".py");
    if results.solutions.iter().any(is_a_surprise_in_python)
        && problem
            .package
            .as_ref()
            .is_some_and(|it| it.extras.prefers_pypy)
        && problem.settings.building.interpreter().is_none()
    {
        reporter.warn(&msg!("stored.pypy"));
    }
    let results = &reporter.results;
    let mut cells = results.tests.iter().flat_map(|it| &it.results);
    let has_to_fail = |row: &Row| problem.expectation(&row.name).required_failures().is_some();
    if results.status == Status::Passed
        && grid.faults.iter().all(Option::is_none)
        && cells.all(|it| it.verdict != Verdict::Ac)
        && !results.solutions.iter().any(has_to_fail)
    {
        reporter.error(msg!("stored.nothing_passed"));
    }
    for fault in grid.faults.drain(..).flatten() {
        reporter.error(fault);
    }
    reporter.console.summary(&reporter.results, &complaints);
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn test_rows(problem: &Problem, suite: &Suite, grid: &Grid) -> Vec<TestRow> {
    let in_english = |message: &Option<Message>| Some(message.as_ref()?.render(Lang::En));
    let mut rows = Vec::from_iter(suite.tests.iter().map(|test| TestRow {
        name: test.stored.name.clone(),
        invalid: in_english(&test.violation),
        results: Vec::new(),
    }));
    for (solution, program) in problem.solutions.iter().enumerate() {
        for (test, cell) in grid.row(solution) {
            rows[test].results.push(CellRow {
                solution: program.name().to_owned(),
                verdict: cell.verdict,
                ms: milliseconds(cell.time),
                memory_bytes: cell.memory,
                remark: in_english(&cell.remark),
            });
        }
    }
    rows
}

fn row(problem: &Problem, grid: &Grid, solution: usize) -> Row {
    let name = problem.solutions[solution].name();
    let cells: Vec<&Cell> = grid.row(solution).map(|it| it.1).collect();
    let (slowest, peak_memory_bytes) = grid.cost(solution);
    // Of several kinds of failure, the one that the declaration is about.
    let expectation = problem.expectation(name);
    let required = expectation.required_failures().unwrap_or_default();
    let failures = cells
        .iter()
        .map(|it| it.verdict)
        .filter(|&it| it != Verdict::Ac);
    let failure = failures.min_by_key(|it| (!expectation.forbids(*it), !required.contains(it)));
    Row {
        name: name.to_owned(),
        verdict: failure.or(grid.has_passed(solution).then_some(Verdict::Ac)),
        cases: cells.len() as u64,
        slowest_ms: milliseconds(slowest),
        peak_memory_bytes,
        expected: Some(expectation.label().render(Lang::En)),
        ..Row::default()
    }
}

fn describe(
    problem: &Problem,
    suite: &Suite,
    grid: &Grid,
    solution: usize,
    surprise: Surprise,
) -> Message {
    let name = problem.solutions[solution].name();
    let test = match surprise {
        Surprise::Got(test) => test,
        Surprise::Lacks(verdicts) => {
            let declared = crate::problem::expectation::label(&verdicts);
            return match grid.has_passed(solution) {
                true => msg!("expect.passes_every_test", name, declared),
                false => msg!("expect.lacks", name, declared),
            };
        }
    };
    let cell = grid.cells[solution][test].as_ref();
    not_permitted(
        problem,
        name,
        &suite.tests[test].stored.name,
        cell.expect("it has a verdict"),
    )
}

/// "a.cpp is declared AC, but gets WA on secret/1: ..."
pub fn not_permitted(problem: &Problem, name: &str, test: &str, cell: &Cell) -> Message {
    let (declared, verdict) = (
        problem.expectation(name).label_against(test, cell.verdict),
        cell.verdict,
    );
    let got = msg!("expect.got", name, declared, verdict);
    let got = msg!("expect.on_test", got, test);
    match &cell.remark {
        Some(remark) => msg!("expect.with_remark", got, remark),
        None => got,
    }
}

/// What the result rests on, in a sentence.
pub(super) fn basis(results: &Results, limits: &TestLimits) -> Message {
    let solutions = results.solutions.iter().filter(|it| it.cases > 0).count();
    let validated = match limits.validated {
        true => msg!("stored.validated"),
        false => msg!("stored.not_validated"),
    };
    msg!(
        "stored.basis",
        solutions,
        tests = results.counts.cases,
        limit = table::time(limits.time_limit_ms),
        memory = text::size(limits.memory_limit_bytes),
        validated
    )
}

/// The grid, then the solutions. Each starts with its heading.
pub(super) fn tables(results: &Results) -> [Table; 2] {
    [verdicts(results), solutions(results)]
}

/// Their files' names, or their numbers if those would be wide or alike.
fn headings(results: &Results) -> Vec<String> {
    let name = |row: &Row| crate::files::name(row.name.as_ref()).replace(['\n', '\t'], " ");
    let names = Vec::from_iter(results.solutions.iter().map(name));
    let are_distinct = (1..names.len()).all(|at| !names[..at].contains(&names[at]));
    if names.iter().map(|it| it.width()).sum::<usize>() <= NAMES_WIDTH && are_distinct {
        return names;
    }
    (1..=names.len())
        .map(|number| format!("#{number}"))
        .collect()
}

fn verdicts(results: &Results) -> Table {
    let mut table = vec![[vec![msg!("stored.test").to_string()], headings(results)].concat()];
    for test in &results.tests {
        let mut cells = vec![test.name.replace(['\n', '\t'], " ")];
        for row in &results.solutions {
            let cell = test.results.iter().find(|it| it.solution == row.name);
            cells.push(match cell {
                Some(cell) => format!("{} {:.0} ms", cell.verdict, cell.ms),
                None => "-".to_owned(),
            });
        }
        table.push(cells);
    }
    made_visible(table)
}

fn solutions(results: &Results) -> Table {
    let heading = [
        msg!("common.verbatim", text = "#"),
        msg!("table.solution"),
        msg!("stored.declared"),
        msg!("table.verdict"),
        msg!("stored.passed"),
        msg!("table.slowest"),
        msg!("table.memory"),
    ];
    let mut table = vec![heading.map(|it| it.to_string()).to_vec()];
    for (row, number) in results.solutions.iter().zip(1..) {
        let cells = results.tests.iter().flat_map(|it| &it.results);
        let passed = cells.filter(|it| it.solution == row.name && it.verdict == Verdict::Ac);
        let [name, verdict, _, slowest, memory, ..] = table::cells_of(row, None);
        let declared = row.expected.clone().unwrap_or_default();
        let passed = format!("{}/{}", passed.count(), row.cases);
        table.push(vec![
            number.to_string(),
            name,
            declared,
            verdict,
            passed,
            slowest,
            memory,
        ]);
    }
    made_visible(table)
}

fn made_visible(table: Table) -> Table {
    let row = |cells: Vec<String>| cells.into_iter().map(visible).collect();
    table.into_iter().map(row).collect()
}

/// The verdict that a cell starts with, if any.
pub(super) fn verdict_in(cell: &str) -> Option<&str> {
    let word = cell.split(' ').next()?;
    ["AC", "WA", "RE", "TLE", "MLE", "OLE", "CE"]
        .contains(&word)
        .then_some(word)
}

pub(super) fn show(page: &mut Page, results: &Results) {
    let [verdicts, solutions] = tables(results);
    for start in (1..verdicts[0].len()).step_by(COLUMNS) {
        let part =
            |row: &Vec<String>| [&row[..1], &row[start..row.len().min(start + COLUMNS)]].concat();
        show_table(page, &Vec::from_iter(verdicts.iter().map(part)));
    }
    show_table(page, &solutions);
    page.end_line();
}

fn show_table(page: &mut Page, table: &[Vec<String>]) {
    page.end_line();
    for (at, row) in table::aligned(table).into_iter().enumerate() {
        for (column, cell) in row.into_iter().enumerate() {
            let style = match verdict_in(&cell) {
                _ if at == 0 => STRONG,
                _ if column == 0 => PLAIN,
                Some("AC") => GOOD,
                Some(_) => BAD,
                None if cell.trim() == "-" => FAINT,
                None => PLAIN,
            };
            page.add(style, cell);
        }
        page.end_line();
    }
}
