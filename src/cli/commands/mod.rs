//! One file for each command. Each fills in a [`Summary`], which gives the exit code and the JSON.

mod casework;
mod caveats;
mod crosscheck;
mod export;
mod init;
mod inputs;
mod merge;
mod replay;
mod shrink;
mod stress;
mod watch;

use std::ffi::OsString;

use crate::cli::options::{self, Command, NoOptions, Options};
use crate::failure::Blob;
use crate::model::{Error, Lang, Message, Result, interrupt};
use crate::report::summary::{FaultDetails, Status, Summary};
use crate::report::{self, Console};
use crate::toolchain;

/// Where a command's results go: to the user as they come, and into the summary.
struct Results<'a> {
    console: &'a Console,
    summary: Summary,
}

impl<'a> Results<'a> {
    fn new(console: &'a Console) -> Self {
        Self {
            console,
            summary: Summary {
                distinct_exact: true,
                ..Summary::default()
            },
        }
    }

    fn warn(&mut self, warning: Message) {
        let english = warning.render(Lang::En);
        if !self.summary.warnings.contains(&english) {
            self.console.warn(&warning);
            self.summary.warnings.push(english);
        }
    }

    /// Takes note of how a piece of work ended.
    fn settle(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        if let Error::Interrupted = error {
            return self.summary.worsen(Status::Interrupted);
        }
        self.console.error(&error);
        self.summary.worsen(Status::Error);
        self.summary
            .error
            .get_or_insert_with(|| error.message().render(Lang::En));
        if let Error::Fault(fault) = error {
            let (case, generator_seed) = (
                fault.case.map(|id| id.index),
                fault.case.map(|id| id.argument()),
            );
            self.summary.fault = Some(FaultDetails {
                case,
                generator_seed,
                input: fault.input.map(Blob),
                stderr: Blob(fault.stderr),
            });
        }
    }

    /// The data that a command exists to print.
    fn output(&mut self, data: impl Into<Vec<u8>>) -> Result<()> {
        self.summary.output = Some(Blob(data.into()));
        Ok(())
    }
}

pub fn run(args: &[OsString]) -> Status {
    let options = Options::read(args);
    let console = Console::new(args.iter().any(|arg| arg == "--json"));
    let mut results = Results::new(&console);
    let result = match options {
        Ok(options) => dispatch(options.command, args, &mut results),
        Err(NoOptions::Answered(text)) => results.output(text),
        Err(NoOptions::Refused(error)) => Err(error),
    };
    results.settle(result);
    if !interrupt::signalled() {
        toolchain::finish_in_background();
    }
    console.finish(&results.summary);
    results.summary.status
}

fn dispatch(command: Command, args: &[OsString], results: &mut Results) -> Result<()> {
    // The others may be waiting for a terminal, where Ctrl-C should simply end them.
    if matches!(
        command,
        Command::Run(_)
            | Command::Export { .. }
            | Command::Replay(_)
            | Command::Gen(_)
            | Command::Infer { .. }
    ) {
        interrupt::listen();
    }
    let reports = match &command {
        Command::Run(run) | Command::Export { run, .. } => run.reports.clone(),
        Command::Replay(replay) => replay.reports.clone(),
        Command::Report { reports, .. } => reports.clone(),
        _ => options::ReportArgs::default(),
    };
    report::check_destinations(&reports)?;
    let result = match command {
        Command::Run(run) if run.search.watch => watch::run(args, results),
        Command::Run(run) => stress::run(&run, results),
        Command::Replay(replay) => replay::run(&replay, results),
        Command::Shrink(shrink) => shrink::run(&shrink, results),
        Command::Gen(generate) => inputs::generate(&generate, results),
        Command::Solve { problem, solver } => inputs::solve(&problem, &solver, results),
        Command::Validate { problem, format } => {
            inputs::validate(problem.as_deref(), format.as_deref(), results)
        }
        Command::Infer {
            generator,
            seed,
            build,
        } => inputs::infer(generator, seed, &build, results),
        Command::List => results.output(report::listing()),
        Command::Init {
            folder,
            python,
            generator,
        } => init::run(&folder, python, generator, results),
        Command::Export { run, out } => export::run(&run, &out, results),
        Command::Report { folders, out, .. } => merge::run(&folders, &out, results),
        Command::Completions { shell } => {
            results.output(report::completions(options::command(), shell))
        }
        Command::Man => results.output(report::manual(options::command())?),
    };
    results.settle(result);
    report::write_reports(&reports, &results.summary)
}
