//! One file for each command. Each tells a [`Reporter`] what it came to.

mod export;
mod infer;
mod init;
mod inputs;
mod merge;
mod package;
mod prepare;
mod replay;
mod shrink;
mod stress;
mod test;
mod watch;
mod weak;

use super::options::{self, Command};
use crate::exec::{Workers, listen_for_signals};
use crate::model::{Message, Result, msg};
use crate::problem::{Problem, Roles, Settings};
use crate::report::{self, Reporter};

pub fn run(command: &mut Command, reporter: &mut Reporter) -> Result<()> {
    if let Command::Test(test) = command {
        test.enter_folder()?;
    }
    let file = command.load_file()?;
    let settings = command.settings(&file)?;
    report::check_destinations(&settings.reports)?;
    // The others may be waiting for a terminal, where Ctrl-C should simply end them.
    if matches!(
        command,
        Command::Run(_)
            | Command::Export { .. }
            | Command::Test(_)
            | Command::Replay(_)
            | Command::Gen(_)
            | Command::Infer(_)
    ) {
        listen_for_signals();
    }
    let result = dispatch(command, &settings, &file, reporter);
    reporter.settle(result);
    report::write_reports(&settings.reports, &reporter.results)
}

fn dispatch(
    command: &Command,
    settings: &Settings,
    file: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    match command {
        Command::Run(run) if settings.search.watch => watch::run(
            run.problem.as_deref(),
            || command.settings(&command.load_file()?),
            reporter,
        ),
        Command::Run(run) => stress::run(run.problem.as_deref(), settings, reporter),
        Command::Test(_) => test::run(settings, reporter),
        Command::Replay(replay) => replay::run(&replay.paths, settings, file, reporter),
        Command::Shrink(shrink) => shrink::run(&shrink.input, settings, reporter),
        Command::Gen(generate) => match &generate.recipe {
            Some(recipe) => inputs::generate_by_recipe(recipe, settings, reporter),
            None => inputs::generate(
                generate.problem.as_deref(),
                generate.index,
                settings,
                reporter,
            ),
        },
        Command::Solve { problem, solver } => inputs::solve(problem, solver, reporter),
        Command::Validate {
            problem, strict, ..
        } => inputs::validate(problem.as_deref(), *strict, settings, reporter),
        Command::Infer(infer) => infer::run(infer.folder.as_deref(), settings, reporter),
        Command::List => reporter.output(report::listing()),
        Command::Init(init) => init::run(init, reporter),
        Command::Export { run, out } => {
            export::run(run.problem.as_deref(), out.as_deref(), settings, reporter)
        }
        Command::Report { folders, out, .. } => merge::run(folders, out, reporter),
        Command::Completions { shell } => {
            reporter.output(report::completions(options::command(), *shell))
        }
        Command::Man => reporter.output(report::manual(&options::command())?),
    }
}

/// Those of `--sol`, with each folder's sources in its place.
fn named_solutions(settings: &Settings, reporter: &mut Reporter) -> Result<Vec<String>> {
    let mut roles = Roles::new(None, settings);
    let unknown = roles.add_solutions(&settings.sol)?;
    if !unknown.is_empty() {
        let files = Message::list_of(&unknown);
        reporter.warn(&msg!("plan.other_languages", files));
    }
    Ok(roles.solutions)
}

/// Builds the programs, and reports what there is to say about that.
fn load(
    roles: &Roles,
    settings: &Settings,
    workers: &Workers,
    reporter: &mut Reporter,
) -> Result<Problem> {
    let problem = reporter
        .console
        .while_building(|| Problem::load(roles, settings, workers))?;
    for warning in &problem.warnings {
        reporter.warn(warning);
    }
    for (_, why) in &problem.unbuilt {
        reporter.error(why.clone());
    }
    Ok(problem)
}

/// Short enough to read out and type.
fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}
