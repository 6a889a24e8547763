//! The terminal. Results go to stdout and progress to stderr; with `--json`, all but the one object go to stderr.

use std::io::{self, IsTerminal, Write};

use console::Style;

use super::excerpt::{self, Window};
use super::failure::{self, Shown};
use super::meter::Meter;
use super::table;
use crate::engine::progress::Progress;
use crate::engine::search::Budget;
use crate::judge::Finding;
use crate::model::{Error, Message, msg};
use crate::problem::{Plan, Roles};
use crate::report::summary::{Entry, Summary};
use crate::text;
use crate::toolchain::Role;

pub const BAD: Style = Style::new().red().bold();
pub const GOOD: Style = Style::new().green().bold();
pub const DOUBT: Style = Style::new().yellow().bold();
pub const FAINT: Style = Style::new().dim();
pub const STRONG: Style = Style::new().bold();

/// Lines for a terminal. Whatever is added is made visible first, so only duipai's own escapes get through.
pub struct Page {
    text: String,
    coloured: bool,
}

impl Page {
    pub fn add(&mut self, style: Style, text: impl ToString) -> &mut Self {
        let visible = text::visible(text.to_string().as_bytes());
        self.text.push_str(
            &style
                .force_styling(self.coloured)
                .apply_to(visible)
                .to_string(),
        );
        self
    }

    pub fn plain(&mut self, text: impl ToString) -> &mut Self {
        self.add(Style::new(), text)
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.plain("\n")
    }

    pub fn line(&mut self, text: impl ToString) -> &mut Self {
        self.plain(text).end_line()
    }

    /// A heading, and some text indented under it.
    pub fn block(&mut self, heading: Message, window: &Window) {
        self.add(STRONG, heading).end_line();
        for line in &window.lines {
            self.plain("    ")
                .add(
                    if line.is_note { FAINT } else { Style::new() },
                    &line.before,
                )
                .add(BAD.underlined(), &line.marked)
                .line(&line.after);
            if let Some(carets) = line.carets() {
                self.plain("    ").add(BAD, carets).end_line();
            }
        }
    }
}

pub struct Console {
    json: bool,
    meter: Meter,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            meter: Meter::new(),
        }
    }

    fn print(&self, is_result: bool, fill: impl FnOnce(&mut Page)) {
        let to_stdout = is_result && !self.json;
        let allowed = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let coloured = allowed
            && if to_stdout {
                console::colors_enabled()
            } else {
                console::colors_enabled_stderr()
            };
        let mut page = Page {
            text: String::new(),
            coloured,
        };
        fill(&mut page);
        // If nobody is reading any more, the exit code still tells.
        let _ = self.meter.aside(|| {
            if to_stdout {
                io::stdout().write_all(page.text.as_bytes())
            } else {
                io::stderr().write_all(page.text.as_bytes())
            }
        });
    }

    pub fn say(&self, message: &Message) {
        self.print(true, |page| _ = page.line(message));
    }

    pub fn note(&self, message: &Message) {
        self.print(false, |page| _ = page.line(message));
    }

    pub fn heading(&self, message: &Message) {
        self.print(false, |page| {
            _ = page.end_line().add(STRONG, message).end_line()
        });
    }

    pub fn warn(&self, message: &Message) {
        self.print(false, |page| {
            _ = page.add(DOUBT, msg!("common.warning")).line(message)
        });
    }

    pub fn error(&self, error: &Error) {
        self.print(false, |page| {
            page.add(BAD, msg!("common.error")).line(error.message());
            let Error::Fault(fault) = error else { return };
            if let Some(id) = fault.case {
                page.line(msg!(
                    "fault.case",
                    seed = id.seed,
                    case = id.index,
                    argument = id.argument()
                ));
            }
            if let Some(input) = &fault.input {
                page.block(msg!("failure.input"), &excerpt::head(input));
            }
            if !text::is_blank(&fault.stderr) {
                page.block(msg!("failure.stderr"), &excerpt::head(&fault.stderr));
            }
        });
    }

    pub fn while_building<T>(&self, build: impl FnOnce() -> T) -> T {
        self.meter.during(msg!("run.building"), build)
    }

    /// The roles that were filled from file names.
    pub fn roles(&self, roles: &Roles) {
        let solutions = roles.solutions.iter().map(|name| (Role::Solution, name));
        let programs = roles
            .helpers()
            .chain(solutions)
            .map(|(role, name)| role.title(name));
        let roles: Vec<String> = roles
            .format
            .iter()
            .map(|name| msg!("role.format", name))
            .chain(programs)
            .map(|role| role.to_string())
            .collect();
        self.note(&msg!("run.roles", roles = roles.join(", ")));
    }

    pub fn start(&self, plan: &Plan, scope: &Budget, jobs: usize) {
        let names: Vec<&str> = plan
            .problem
            .map(|problem| problem.name())
            .into_iter()
            .chain(plan.solutions.iter().map(|it| it.name()))
            .collect();
        let what = if names.len() > 3 {
            msg!("run.many", count = plan.solutions.len()).to_string()
        } else {
            names.join(" ")
        };
        let extent = match (scope.cases(), scope.time) {
            (Some(cases), Some(time)) => msg!("run.cases_or_time", cases, time),
            (Some(cases), None) => msg!("run.cases", cases),
            (None, time) => msg!("common.verbatim", text = time.unwrap_or_default()),
        };
        self.note(&msg!("run.start", what, seed = scope.seed, extent, jobs));
        self.meter.start(scope);
    }

    pub fn stop(&self) {
        self.meter.stop();
    }

    /// A failure has been found and is about to be shrunk.
    pub fn found(&self, solution: &str, finding: &Finding) {
        self.meter.set_subject(msg!(
            "run.shrinking",
            solution,
            verdict = finding.judgement.verdict.to_string()
        ));
    }

    pub fn failure(&self, plan: &Plan, finding: &Finding, entry: &Entry, shown: &Shown) {
        self.meter.clear_subject();
        self.print(true, |page| {
            if plan.solutions.len() > 1 {
                failure::headline(page, finding, entry)
            } else {
                failure::describe(page, plan, finding, entry, shown)
            }
        });
    }

    pub fn replayed(&self, fixed: bool, message: &Message) {
        self.print(true, |page| {
            _ = page.add(if fixed { GOOD } else { BAD }, message).end_line()
        });
    }

    pub fn summary(&self, summary: &Summary) {
        self.print(true, |page| table::summarize(page, summary));
    }

    /// Prints the JSON object, or else the data that the command made.
    pub fn finish(&self, summary: &Summary) {
        self.meter.stop();
        let data = match &summary.output {
            _ if self.json => serde_json::to_string_pretty(summary)
                .map(|json| json + "\n")
                .unwrap_or_default()
                .into_bytes(),
            Some(data) if io::stdout().is_terminal() => text::visible(data).into_bytes(),
            data => data.clone().unwrap_or_default().0,
        };
        let _ = io::stdout()
            .write_all(&data)
            .and_then(|()| io::stdout().flush());
    }
}

impl Progress for Console {
    fn searching(&self, cases: u64) {
        self.meter.searching(cases);
    }

    fn shrinking(&self, size: usize, evaluations: u64) {
        self.meter.shrinking(size, evaluations);
    }
}
