//! What the user has chosen, on the command line or in `duipai.toml`.
//!
//! Each field is a flag, whose help is in the catalogues under its name. `None` and `false` mean
//! that nothing was said.

pub mod file;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::format::Caps;
use crate::judge::{Comparison, Mode, Protocol, Tolerance};
use crate::model::values::{
    parse_count, parse_file_name, parse_float, parse_jobs, parse_limit, parse_seed, parse_shard,
    parse_size, parse_standard, parse_time,
};
use crate::model::{Limits, PhaseName, Result, Shard, msg};
use crate::toolchain::{BuildOptions, Spec};

const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(60);
const DEFAULT_FAILURES: &str = "failures";
/// The brute gets this many of the solution's time limits, if that is more than a helper gets.
const BRUTE_TIME_LIMITS: u32 = 5;
/// A larger size cap could overflow when it is multiplied, and no input is that large.
const MAX_SIZE_CAP: u64 = 1 << 40;

#[derive(Debug, Clone, Default, PartialEq, Args)]
pub struct Settings {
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
    pub inputs: Inputs,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub work: Work,
    #[command(flatten)]
    pub building: Building,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "programs")]
pub struct Inputs {
    #[arg(long = "gen", id = "gen", value_name = "PROGRAM")]
    pub generators: Vec<String>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub gen_stdin: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    pub format: Option<String>,
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_size: Option<u64>,
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_value: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "judging")]
pub struct Judging {
    #[arg(long, value_name = "PROGRAM", help_heading = "programs")]
    pub brute: Option<String>,
    #[arg(long, conflicts_with = "brute", help_heading = "programs")]
    pub no_brute: bool,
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
    #[arg(long)]
    pub ignore_case: bool,
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    pub protocol: Option<Protocol>,
    /// Only a failure file has one.
    #[arg(skip)]
    pub tolerance: Option<Tolerance>,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "search")]
pub struct Search {
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub iters: Option<u64>,
    #[arg(long, value_parser = parse_time)]
    pub time: Option<Duration>,
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub phases: Vec<PhaseName>,
    #[arg(long)]
    pub no_undefined: bool,
    #[arg(long, value_name = "S", value_parser = parse_seed)]
    pub seed: Option<u64>,
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[arg(long)]
    pub keep_going: bool,
    #[arg(long)]
    pub expect: bool,
    #[arg(long)]
    pub no_shrink: bool,
    #[arg(long)]
    pub no_retry: bool,
    #[arg(long)]
    pub no_samples: bool,
    #[arg(long)]
    pub watch: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "search")]
pub struct Work {
    #[arg(long, short, value_name = "J", value_parser = parse_jobs)]
    pub jobs: Option<usize>,
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub shrink_time: Option<Duration>,
    #[arg(long, value_name = "DIR", help_heading = "output")]
    pub failures: Option<PathBuf>,
    #[arg(long, help_heading = "output")]
    pub save_test: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "building")]
pub struct Building {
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
    #[arg(long)]
    pub pypy: bool,
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    #[arg(long)]
    pub no_warm: bool,
    #[arg(long)]
    pub no_fork_server: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "output")]
pub struct Reports {
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl Building {
    pub fn interpreter(&self) -> Option<String> {
        if self.pypy {
            return Some("pypy3".to_owned());
        }
        self.python.clone()
    }
}

impl Settings {
    /// Refuses choices that do not go together, wherever each of them was made.
    pub fn check(&self) -> Result<()> {
        if self.search.shard.is_some() && self.search.seed.is_none() {
            return Err(msg!("usage.missing", flag = "--seed <S>").into());
        }
        if self.building.pypy && self.building.python.is_some() {
            return Err(msg!("usage.conflict", flag = "--pypy", other = "--python").into());
        }
        Ok(())
    }

    /// The solution's, with `usual` where nothing was said.
    pub fn limits(&self, usual: Limits) -> Limits {
        Limits {
            time: self.judging.time_limit.unwrap_or(usual.time),
            memory: self.judging.memory_limit.unwrap_or(usual.memory),
            output: self.judging.output_limit.unwrap_or(usual.output),
        }
    }

    pub fn reference_limits(&self, solution: Limits) -> Limits {
        let usual_time = Limits::HELPER.time.max(solution.time * BRUTE_TIME_LIMITS);
        Limits {
            time: self.judging.brute_time_limit.unwrap_or(usual_time),
            memory: Limits::HELPER.memory.max(solution.memory),
            output: Limits::HELPER.output.max(solution.output),
        }
    }

    pub fn comparison(&self) -> Result<Comparison> {
        let Judging { compare, float, .. } = self.judging;
        if compare == Some(Mode::Exact) && float.is_some() {
            return Err(msg!(
                "usage.conflict",
                flag = "--float",
                other = "--compare exact"
            )
            .into());
        }
        Ok(Comparison {
            mode: compare.unwrap_or_default(),
            float,
            ignore_case: self.judging.ignore_case,
            tolerance: self.judging.tolerance.filter(|_| float.is_none()),
        })
    }

    pub fn build_options(&self) -> Result<BuildOptions> {
        let building = self.building.clone();
        Ok(BuildOptions {
            standard: building.std,
            flags: Spec::split(&building.flags.unwrap_or_default())?,
            sanitize: building.sanitize,
            cxx: building.cxx,
            python: self.building.interpreter(),
            disable_warm: building.no_warm || building.no_fork_server,
            disable_fork_server: building.no_fork_server,
            input_file: building.input_file,
            ..BuildOptions::default()
        })
    }

    pub fn caps(&self) -> Caps {
        let Inputs {
            max_size,
            max_value,
            ..
        } = self.inputs;
        Caps {
            size: max_size.map_or(Caps::DEFAULT_SIZE, |size| {
                size.clamp(1, MAX_SIZE_CAP) as i64
            }),
            value: max_value.map(|value| value.clamp(1, i64::MAX as u64) as i64),
        }
    }

    pub fn phases(&self) -> Vec<PhaseName> {
        let search = &self.search;
        let mut phases = match (search.phases.is_empty(), search.iters) {
            (false, _) => search.phases.clone(),
            (true, Some(_)) => vec![PhaseName::Random],
            (true, None) => PhaseName::value_variants().to_vec(),
        };
        phases.retain(|&phase| phase != PhaseName::Undefined || !search.no_undefined);
        phases
    }

    pub fn shrink_time(&self) -> Duration {
        self.work.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME)
    }

    pub fn failures_folder(&self) -> PathBuf {
        self.work
            .failures
            .clone()
            .unwrap_or(DEFAULT_FAILURES.into())
    }
}
