//! The command line and `duipai.toml`, checked once. Help texts are in the catalogues, under each flag's name.

mod config;
mod help;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser};

pub use self::config::FILE as CONFIG_FILE;
pub use self::help::command;
pub use self::values::{MAX_SIZE, MAX_TIME, is_standard, parse_size};
use self::values::{parse_count, parse_float, parse_limit, parse_standard, parse_time};
use crate::engine::search::Shard;
use crate::judge::{Mode, Protocol};
use crate::model::{Error, Lang};

#[derive(Debug, Parser)]
#[command(name = "duipai", version, args_override_self = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Command,
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(long, global = true, value_name = "en|zh", hide_possible_values = true)]
    pub lang: Option<Lang>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Run(Box<RunArgs>),
    Replay(Box<ReplayArgs>),
    Shrink(Box<ShrinkArgs>),
    Gen(Box<GenArgs>),
    Solve {
        problem: String,
        #[arg(
            long,
            value_name = "NAME",
            default_value = "fast",
            hide_default_value = true
        )]
        solver: String,
    },
    Validate {
        #[arg(required_unless_present = "format")]
        problem: Option<String>,
        #[arg(long, conflicts_with = "problem", allow_hyphen_values = true)]
        format: Option<String>,
    },
    Infer {
        #[arg(long = "gen", id = "gen", value_name = "PROGRAM")]
        generator: String,
        #[arg(long, value_name = "S", default_value = "1", hide_default_value = true)]
        seed: u64,
        #[command(flatten)]
        build: BuildArgs,
    },
    List,
    Init {
        #[arg(value_name = "DIR", default_value = ".", hide_default_value = true)]
        folder: PathBuf,
        #[arg(long)]
        python: bool,
        #[arg(long = "gen", id = "gen")]
        generator: bool,
    },
    Export {
        #[command(flatten)]
        run: Box<RunArgs>,
        #[arg(
            long,
            value_name = "PATH",
            default_value = "tests",
            hide_default_value = true
        )]
        out: PathBuf,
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
        reports: ReportArgs,
    },
    Completions {
        shell: clap_complete::Shell,
    },
    Man,
}

#[derive(Debug, Clone, Args)]
pub struct RunArgs {
    pub problem: Option<String>,
    #[arg(long, value_name = "PROGRAM", num_args = 1.., help_heading = "programs")]
    pub sol: Vec<String>,
    #[arg(
        long,
        value_name = "NAME",
        requires = "problem",
        conflicts_with = "sol",
        help_heading = "programs"
    )]
    pub solver: Option<String>,
    #[command(flatten)]
    pub inputs: InputArgs,
    #[command(flatten)]
    pub judging: JudgeArgs,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub work: WorkArgs,
    #[command(flatten)]
    pub build: BuildArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Debug, Args)]
pub struct ReplayArgs {
    #[arg(value_name = "FILE|DIR", required = true)]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub sol: Option<String>,
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with = "sol",
        help_heading = "programs"
    )]
    pub solver: Option<String>,
    #[command(flatten)]
    pub judging: JudgeArgs,
    #[command(flatten)]
    pub build: BuildArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
    /// The programs that `duipai.toml` names, which a replay may run if a failure file names them too.
    #[arg(skip)]
    pub configured: Vec<String>,
}

#[derive(Debug, Args)]
pub struct ShrinkArgs {
    pub input: PathBuf,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub sol: Option<String>,
    #[command(flatten)]
    pub inputs: InputArgs,
    #[command(flatten)]
    pub judging: JudgeArgs,
    #[command(flatten)]
    pub work: WorkArgs,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Debug, Args)]
pub struct GenArgs {
    pub problem: Option<String>,
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[arg(long, value_name = "I", default_value = "0", hide_default_value = true)]
    pub index: u64,
    #[command(flatten)]
    pub inputs: InputArgs,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "programs")]
pub struct InputArgs {
    #[arg(long = "gen", id = "gen", value_name = "PROGRAM")]
    pub generator: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    pub format: Option<String>,
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_size: Option<u64>,
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_value: Option<u64>,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "judging")]
pub struct JudgeArgs {
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub brute: Option<String>,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub checker: Option<String>,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub validator: Option<String>,
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub interactor: Option<String>,
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub time_limit: Option<Duration>,
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub brute_time_limit: Option<Duration>,
    #[arg(long, value_name = "RULE", hide_possible_values = true)]
    pub compare: Option<Mode>,
    #[arg(long, value_name = "ERROR", value_parser = parse_float)]
    pub float: Option<f64>,
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    pub protocol: Option<Protocol>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "search")]
pub struct SearchArgs {
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub iters: Option<u64>,
    #[arg(long, value_parser = parse_time)]
    pub time: Option<Duration>,
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[arg(long, value_name = "K/N", requires = "seed")]
    pub shard: Option<Shard>,
    #[arg(long)]
    pub keep_going: bool,
    #[arg(long)]
    pub no_shrink: bool,
    #[arg(long)]
    pub no_retry: bool,
    #[arg(long)]
    pub no_samples: bool,
    #[arg(long)]
    pub watch: bool,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "search")]
pub struct WorkArgs {
    #[arg(long, short, value_name = "J", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "60s", hide_default_value = true)]
    pub shrink_time: Duration,
    #[arg(
        long,
        value_name = "DIR",
        default_value = "failures",
        hide_default_value = true,
        help_heading = "output"
    )]
    pub failures: PathBuf,
    #[arg(long, help_heading = "output")]
    pub save_test: bool,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "building")]
pub struct BuildArgs {
    #[arg(long)]
    pub sanitize: bool,
    #[arg(long, value_name = "STANDARD", value_parser = parse_standard)]
    pub std: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    pub flags: Option<String>,
    #[arg(long, value_name = "COMPILER")]
    pub cxx: Option<String>,
    #[arg(long, value_name = "INTERPRETER")]
    pub python: Option<String>,
    #[arg(long, conflicts_with = "python")]
    pub pypy: bool,
    #[arg(long, value_name = "NAME", value_parser = values::parse_file_name)]
    pub input_file: Option<String>,
    #[arg(long)]
    pub no_fork_server: bool,
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "output")]
pub struct ReportArgs {
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

/// Why there are no options to act on.
pub enum NoOptions {
    /// Help or the version was asked for, and here it is.
    Answered(String),
    Refused(Error),
}

impl Options {
    pub fn read(args: &[OsString]) -> Result<Self, NoOptions> {
        let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
        let language = |at: usize| {
            if words[at] == "--lang" {
                words.get(at + 1).map(AsRef::as_ref)
            } else {
                words[at].strip_prefix("--lang=")
            }
        };
        // Before parsing, because help and errors are in that language too.
        if let Some(lang) = (0..words.len())
            .filter_map(language)
            .find_map(|name| Lang::from_str(name, true).ok())
        {
            lang.choose();
        }

        // `duipai p3208` and a bare `duipai` mean `duipai run ...`.
        let command = command();
        let is_global = |at: usize| {
            words[at] == "--json" || words[at].starts_with("--lang") || words[at - 1] == "--lang"
        };
        let first = (1..words.len())
            .find(|&at| !is_global(at))
            .map(|at| words[at].as_ref());
        let mut args = args.to_vec();
        if let Some(at) = words
            .iter()
            .position(|word| word == "help")
            .filter(|_| first == Some("help"))
        {
            args.remove(at);
            args.push("--help".into());
        } else if !first.is_some_and(|word| {
            command.find_subcommand(word).is_some()
                || ["--help", "-h", "--version", "-V"].contains(&word)
        }) {
            args.insert(1.min(args.len()), "run".into());
        }
        let config = config::Config::load(&command, &args).map_err(NoOptions::Refused)?;
        args.extend(config.args);
        let parsed = command
            .try_get_matches_from(args)
            .and_then(|matches| Self::from_arg_matches(&matches));
        let mut options = parsed.map_err(|error| match error.use_stderr() {
            true => NoOptions::Refused(help::explain(&error).into()),
            false => NoOptions::Answered(format!("{}\n", error.to_string().trim_end())),
        })?;
        if let Command::Replay(replay) = &mut options.command {
            replay.configured = config.programs;
        }
        Ok(options)
    }
}
