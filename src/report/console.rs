//! The terminal. Results go to stdout and progress to stderr; with `--json`, all but the one object
//! go to stderr.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::meter::Meter;
use super::page::{BAD, DOUBT, FAINT, GOOD, PLAIN, Page, STRONG};
use super::results::{Entry, Results};
use super::{excerpt, failure, json, table};
use crate::engine::{Budget, Counterexample, Explanation, Progress};
use crate::model::{Error, Fault, Message, PhaseName, Result, msg};
use crate::problem::{Problem, Roles};
use crate::text;

/// With more names than this, the first line of a run only counts the solutions.
const MAX_NAMES: usize = 3;
const LINES_AT_EACH_END: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Out,
    Err,
}

pub struct Console {
    json: bool,
    pub(super) meter: Meter,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            meter: Meter::new(),
        }
    }

    fn print(&self, stream: Stream, fill: impl FnOnce(&mut Page)) {
        let (has_colours, mut writer): (bool, Box<dyn Write>) =
            if stream == Stream::Out && !self.json {
                (console::colors_enabled(), Box::new(io::stdout()))
            } else {
                (console::colors_enabled_stderr(), Box::new(io::stderr()))
            };
        let wants_colours = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut page = Page::new(has_colours && wants_colours);
        fill(&mut page);
        // If nobody is reading any more, the exit code still tells.
        let _ = self.meter.aside(|| writer.write_all(page.text.as_bytes()));
    }

    pub fn say(&self, message: &Message) {
        self.print(Stream::Out, |page| page.line(PLAIN, message));
    }

    pub fn note(&self, message: &Message) {
        self.print(Stream::Err, |page| page.line(PLAIN, message));
    }

    pub fn heading(&self, message: &Message) {
        self.print(Stream::Err, |page| {
            page.end_line();
            page.line(STRONG, message);
        });
    }

    pub(super) fn log(&self, at: Duration, line: &str) {
        self.print(Stream::Err, |page| {
            page.line(
                FAINT,
                format!("[{:7.2}] {}", at.as_secs_f64(), line.trim_end()),
            )
        });
    }

    pub(super) fn warn(&self, message: &Message) {
        self.print(Stream::Err, |page| {
            page.add(DOUBT, msg!("common.warning")).line(PLAIN, message)
        });
    }

    pub(super) fn error(&self, error: &Error) {
        self.print(Stream::Err, |page| {
            page.add(BAD, msg!("common.error"))
                .line(PLAIN, error.message());
            if let Error::Fault(fault) = error {
                describe_fault(page, fault);
            }
        });
    }

    pub fn while_building<T>(&self, build: impl FnOnce() -> T) -> T {
        self.meter.building();
        let built = build();
        self.meter.hide();
        built
    }

    /// Shows what `work` says that it is doing.
    pub fn while_busy<T>(&self, work: impl FnOnce(Progress) -> T) -> T {
        self.meter.hide();
        let done = work(&|status| self.meter.busy(status));
        self.meter.hide();
        done
    }

    /// For roles that the user has not named.
    pub fn roles(&self, roles: &Roles) {
        let formats = roles.format.iter().map(|name| msg!("role.format", name));
        let programs = roles.programs().map(|(role, name)| role.title(name));
        self.note(&msg!(
            "run.roles",
            roles = Message::list(formats.chain(programs))
        ));
    }

    pub(super) fn start(
        &self,
        problem: &Problem,
        mut budget: Budget,
        jobs: usize,
        phases: &[PhaseName],
    ) {
        let mut names = Vec::from_iter(problem.builtin_name());
        names.extend(problem.solutions.iter().map(|solution| solution.name()));
        let what = if names.len() > MAX_NAMES {
            msg!("run.many", count = problem.solutions.len()).to_string()
        } else {
            names.join(" ")
        };
        // The other phases go by time, whatever the count of random cases.
        if phases != [PhaseName::Random] && budget.time.is_some() {
            budget.iters = None;
        }
        let extent = match (budget.cases(), budget.time) {
            (_, Some(time)) if phases.len() > 1 => msg!("run.phases", count = phases.len(), time),
            (Some(cases), Some(time)) => msg!("run.cases_or_time", cases, time),
            (Some(cases), None) => msg!("run.cases", cases),
            (None, time) => msg!("common.verbatim", text = time.unwrap_or_default()),
        };
        self.note(&msg!("run.start", what, seed = budget.seed, extent, jobs));
        self.meter.begin_search(budget);
    }

    /// In full, unless it is one of many solutions'.
    pub fn failure(
        &self,
        problem: &Problem,
        counterexample: &Counterexample,
        entry: &Entry,
        explanation: &Explanation,
    ) {
        self.print(Stream::Out, |page| {
            if problem.solutions.len() > 1 {
                failure::headline(page, entry);
                if let Some(why) = &explanation.why_stopped {
                    page.line(FAINT, why);
                }
            } else {
                failure::describe(page, problem, counterexample, entry, explanation);
            }
        });
    }

    pub fn fixed(&self, message: &Message) {
        self.print(Stream::Out, |page| page.line(GOOD, message));
    }

    pub fn still_fails(&self, message: &Message) {
        self.print(Stream::Out, |page| page.line(BAD, message));
    }

    pub fn summary(&self, results: &Results, complaints: &[Message]) {
        self.print(Stream::Out, |page| {
            table::summarize(page, results, complaints)
        });
    }

    /// Makes room for a new round of `--watch`.
    pub fn clear(&self) {
        let terminal = console::Term::stderr();
        if terminal.is_term() && io::stdout().is_terminal() {
            let _ = terminal.clear_screen();
        }
    }

    /// Prints the JSON object, or else the data that the command made.
    pub fn finish(&self, results: &Results) -> Result<()> {
        self.meter.hide();
        let mut stdout = io::stdout();
        let output = results.output.as_deref().unwrap_or_default();
        let written = if self.json {
            writeln!(stdout, "{}", json::render(results))
        } else if stdout.is_terminal() {
            stdout.write_all(text::visible(output).as_bytes())
        } else {
            stdout.write_all(output)
        };
        match written.and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(msg!("error.stdout", cause).into())
            }
            _ => Ok(()),
        }
    }
}

fn describe_fault(page: &mut Page, fault: &Fault) {
    if let Some(id) = fault.case {
        page.line(
            PLAIN,
            msg!(
                "fault.case",
                seed = id.seed,
                case = id.index,
                argument = id.argument()
            ),
        );
    }
    if let Some(input) = &fault.input {
        page.block(msg!("failure.input"), &excerpt::head(input));
    }
    if let Some(output) = &fault.output {
        page.block(msg!("failure.output"), &excerpt::head(output));
    }
    if !text::is_blank(&fault.stderr) {
        page.block(
            msg!("failure.stderr"),
            &excerpt::head(&both_ends(&fault.stderr)),
        );
    }
}

/// A sanitizer says what went wrong first, and Python last, after any amount of debugging.
fn both_ends(stderr: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = stderr.split_inclusive(|&byte| byte == b'\n').collect();
    if lines.len() <= 2 * LINES_AT_EACH_END {
        return stderr.to_vec();
    }
    let (first, last) = (
        &lines[..LINES_AT_EACH_END],
        &lines[lines.len() - LINES_AT_EACH_END..],
    );
    [first, &[b"[...]\n"], last].concat().concat()
}
