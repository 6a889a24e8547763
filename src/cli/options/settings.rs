//! Each command's [`Settings`]: its flags, over the part of `duipai.toml` that concerns it.

use super::Command;
use crate::model::Result;
use crate::problem::Settings;
use crate::problem::settings::{Inputs, Search, file};

impl Command {
    /// What `duipai.toml` says, if this command reads it.
    pub fn load_file(&self) -> Result<Settings> {
        match self {
            Self::Run(_)
            | Self::Export { .. }
            | Self::Test(_)
            | Self::Replay(_)
            | Self::Shrink(_)
            | Self::Gen(_)
            | Self::Validate { .. }
            | Self::Infer(_) => file::load(),
            _ => Ok(Settings::default()),
        }
    }

    pub fn settings(&self, file: &Settings) -> Result<Settings> {
        let settings = self.given().or(self.relevant(file));
        settings.check()?;
        Ok(settings)
    }

    /// What the command line says.
    fn given(&self) -> Settings {
        let mut given = Settings::default();
        match self {
            Self::Run(run) | Self::Export { run, .. } => given = run.settings.clone(),
            Self::Test(test) => {
                given.sol = test.sol.clone();
                given.inputs.format = test.format.clone();
                given.work.jobs = test.jobs;
                given.judging = test.judging.clone();
                given.building = test.building.clone();
                given.reports = test.reports.clone();
            }
            Self::Replay(replay) => {
                given.sol.extend(replay.sol.clone());
                given.solver = replay.solver.clone();
                given.judging = replay.judging.clone();
                given.building = replay.building.clone();
                given.reports = replay.reports.clone();
            }
            Self::Shrink(shrink) => {
                given.sol.extend(shrink.sol.clone());
                given.inputs = shrink.inputs.clone();
                given.judging = shrink.judging.clone();
                given.work = shrink.work.clone();
                given.building = shrink.building.clone();
            }
            Self::Gen(generate) => {
                given.search.seed = generate.seed;
                given.inputs = generate.inputs.clone();
                given.building = generate.building.clone();
            }
            Self::Infer(infer) => {
                given.inputs.generators = infer.generators.clone();
                given.inputs.gen_stdin = infer.gen_stdin.clone();
                given.search.seed = infer.seed;
                given.building = infer.building.clone();
            }
            Self::Validate { format, .. } => given.inputs.format = format.clone(),
            Self::Report { reports, .. } => given.reports = reports.clone(),
            Self::Solve { .. }
            | Self::List
            | Self::Init(_)
            | Self::Completions { .. }
            | Self::Man => {}
        }
        given
    }

    fn relevant(&self, file: &Settings) -> Settings {
        if self.names_a_builtin() {
            return file.for_any_problem();
        }
        let mut file = file.clone();
        match self {
            // A failure file brings its own limits and rules.
            Self::Replay(_) => {
                let mut relevant = file.for_any_problem();
                relevant.building.flags = file.building.flags;
                relevant.building.input_file = file.building.input_file;
                relevant
            }
            Self::Shrink(_) => {
                if file.sol.len() > 1 {
                    file.sol.clear();
                }
                Settings {
                    search: Search::default(),
                    reports: Default::default(),
                    ..file
                }
            }
            Self::Gen(generate) => {
                // Either one says where the input is to come from.
                if !generate.inputs.generators.is_empty() || generate.inputs.format.is_some() {
                    file.inputs.generators.clear();
                    file.inputs.format = None;
                }
                for_inputs_only(file)
            }
            Self::Infer(_) => {
                file.inputs = Inputs {
                    generators: file.inputs.generators,
                    gen_stdin: file.inputs.gen_stdin,
                    ..Inputs::default()
                };
                for_inputs_only(file)
            }
            Self::Validate { .. } => for_inputs_only(file),
            _ => file,
        }
    }

    fn names_a_builtin(&self) -> bool {
        match self {
            Self::Run(run) | Self::Export { run, .. } => run.problem.is_some(),
            Self::Gen(generate) => generate.problem.is_some(),
            Self::Validate { problem, .. } => problem.is_some(),
            _ => false,
        }
    }
}

fn for_inputs_only(file: Settings) -> Settings {
    Settings {
        inputs: file.inputs,
        search: Search {
            seed: file.search.seed,
            ..Search::default()
        },
        building: file.building,
        ..Settings::default()
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use super::*;
    use crate::cli::options::{self, Options};

    fn settings(line: &str, toml: &str) -> Settings {
        let args: Vec<OsString> = line.split(' ').map(OsString::from).collect();
        let Ok(options) = Options::read(&args) else {
            panic!("refused: {line}");
        };
        options
            .command
            .settings(&file::parse(toml).unwrap())
            .unwrap()
    }

    #[test]
    fn every_flag_of_a_run_is_a_key_with_the_same_meaning() {
        let for_one_run = ["solver", "shard", "watch", "help"];
        let command = options::command();
        for flag in command.find_subcommand("run").unwrap().get_arguments() {
            let Some(name) = flag.get_long() else {
                continue;
            };
            if for_one_run.contains(&name) {
                assert!(file::parse(&format!("{name} = true")).is_err());
                continue;
            }
            let value = match name {
                "compare" => "lines",
                "protocol" => "lemon",
                "phases" => "limits,slowest",
                _ => "14",
            };
            let (line, toml) = if flag.get_action().takes_values() {
                (
                    format!("duipai --{name}={value}"),
                    format!("{name} = '{value}'"),
                )
            } else {
                (format!("duipai --{name}"), format!("{name} = true"))
            };
            assert_ne!(settings(&line, ""), Settings::default(), "{name}");
            assert_eq!(settings(&line, ""), settings("duipai", &toml), "{name}");
        }
    }

    #[test]
    fn each_command_takes_only_what_concerns_it_from_the_file() {
        let toml = "sol = ['a', 'b']\ngen = 'g'\nbrute = 'f'\nflags = '-DX'\njobs = 3\ntime = 9";
        let same = |line: &str, spelt_out: &str| {
            assert_eq!(settings(line, toml), settings(spelt_out, ""), "{line}")
        };
        same(
            "duipai --iters 5 --sol c",
            "duipai --iters 5 --sol c --gen g --brute f --flags -DX -j3",
        );
        same("duipai p3208", "duipai p3208 -j3");
        same(
            "duipai shrink in",
            "duipai --gen g --brute f --flags -DX -j3",
        );
        same("duipai replay saved", "duipai --flags -DX -j3");
        same("duipai gen --format x", "duipai --format x --flags -DX");
        same("duipai infer", "duipai --gen g --flags -DX");
    }
}
