//! The command line. Help texts are in the catalogues, under each flag's name.

mod folder;
mod help;
mod read;
mod settings;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub use self::help::command;
pub use self::read::NoOptions;
use crate::model::Lang;
use crate::model::values::{parse_jobs, parse_seed};
use crate::problem::Settings;
use crate::problem::builtin::USUAL_SOLVER;
use crate::problem::settings::{Building, Inputs, Judging, Reports, Work};

#[derive(Debug, Parser)]
#[command(name = "duipai", version, args_override_self = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Command,
    #[arg(long, global = true)]
    json: bool,
    #[arg(long, global = true, value_name = "en|zh", hide_possible_values = true)]
    lang: Option<Lang>,
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Run(Box<RunArgs>),
    Test(Box<TestArgs>),
    Replay(Box<ReplayArgs>),
    Shrink(Box<ShrinkArgs>),
    Gen(Box<GenArgs>),
    Solve {
        problem: String,
        #[arg(long, value_name = "NAME", default_value = USUAL_SOLVER, hide_default_value = true)]
        solver: String,
    },
    Validate {
        problem: Option<String>,
        #[arg(long, conflicts_with = "problem", allow_hyphen_values = true)]
        format: Option<String>,
        #[arg(long, conflicts_with = "problem")]
        strict: bool,
    },
    Infer(Box<InferArgs>),
    List,
    Init(InitArgs),
    Export {
        #[command(flatten)]
        run: Box<RunArgs>,
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
    },
    Report {
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        #[arg(
            long,
            value_name = "FILE",
            default_value = "report.html",
            hide_default_value = true
        )]
        out: PathBuf,
        #[command(flatten)]
        reports: Reports,
    },
    Completions {
        shell: clap_complete::Shell,
    },
    Man,
}

#[derive(Debug, Args)]
pub struct RunArgs {
    pub problem: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Debug, Args)]
pub struct TestArgs {
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM", num_args = 1.., help_heading = "programs")]
    sol: Vec<String>,
    #[arg(long, allow_hyphen_values = true, help_heading = "programs")]
    format: Option<String>,
    #[arg(long, short, value_name = "J", value_parser = parse_jobs)]
    jobs: Option<usize>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    reports: Reports,
}

#[derive(Debug, Args)]
pub struct ReplayArgs {
    #[arg(value_name = "FILE|DIR")]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    sol: Option<String>,
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with = "sol",
        help_heading = "programs"
    )]
    solver: Option<String>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    reports: Reports,
}

#[derive(Debug, Args)]
pub struct ShrinkArgs {
    pub input: PathBuf,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    sol: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    building: Building,
}

#[derive(Debug, Args)]
pub struct GenArgs {
    pub problem: Option<String>,
    #[arg(long, value_name = "S", value_parser = parse_seed)]
    seed: Option<u64>,
    #[arg(long, value_name = "I", default_value = "0", hide_default_value = true)]
    pub index: u64,
    #[arg(long, conflicts_with_all = ["problem", "index", "gen"])]
    pub recipe: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    building: Building,
}

#[derive(Debug, Args)]
pub struct InferArgs {
    #[arg(value_name = "DIR", conflicts_with = "gen")]
    pub folder: Option<PathBuf>,
    #[arg(long = "gen", id = "gen", value_name = "PROGRAM")]
    generators: Vec<String>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    gen_stdin: Option<String>,
    #[arg(long, value_name = "S", value_parser = parse_seed)]
    seed: Option<u64>,
    #[command(flatten)]
    building: Building,
}

#[derive(Debug, Args)]
pub struct InitArgs {
    #[arg(value_name = "DIR", default_value = ".", hide_default_value = true)]
    pub folder: PathBuf,
    #[arg(long)]
    pub python: bool,
    #[arg(long = "gen", id = "gen")]
    pub generator: bool,
    #[arg(long)]
    pub checker: bool,
    #[arg(long, conflicts_with_all = ["gen", "checker"])]
    pub interactor: bool,
}
