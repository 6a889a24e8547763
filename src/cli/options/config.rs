//! `duipai.toml`. Its keys are the flags of `duipai run`, so it is read by turning it into flags.

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, Command};
use toml::Value;

use super::help;
use crate::model::{Message, Result, msg};
use crate::text;

pub const FILE: &str = "duipai.toml";
const READERS: [&str; 7] = [
    "run", "export", "shrink", "replay", "gen", "validate", "infer",
];
const PROGRAMS: [&str; 4] = ["sol", "brute", "checker", "interactor"];
/// The keys that are about this machine, and not about the folder's own problem.
const ANY_PROBLEM: [&str; 6] = [
    "jobs",
    "failures",
    "cxx",
    "python",
    "pypy",
    "no-fork-server",
];
/// Choices for one run only.
const NOT_KEYS: [&str; 3] = ["solver", "watch", "shard"];

#[derive(Default)]
pub struct Config {
    /// Flags for the keys that the command line leaves open.
    pub args: Vec<OsString>,
    pub programs: Vec<String>,
}

impl Config {
    pub fn load(command: &Command, args: &[OsString]) -> Result<Self> {
        let given = command
            .clone()
            .ignore_errors(true)
            .try_get_matches_from(args)
            .unwrap_or_default();
        let Some((name, given)) = given
            .subcommand()
            .filter(|(name, _)| READERS.contains(name) && Path::new(FILE).is_file())
        else {
            return Ok(Self::default());
        };
        let in_file = |problem: Message| msg!("config.problem", file = FILE, problem);
        let table: toml::Table = text::decode(&crate::files::read(
            Path::new(FILE),
            crate::files::MAX_SOURCE,
        )?)
        .replace(['\u{3000}', '\u{a0}'], " ")
        .parse()
        .map_err(|error: toml::de::Error| {
            in_file(msg!("common.verbatim", text = error.to_string().trim_end()))
        })?;
        let flags_of = |name| {
            command
                .find_subcommand(name)
                .into_iter()
                .flat_map(Command::get_arguments)
                .filter(|flag| flag.get_long().is_some())
        };
        let is_given = |flag: &Arg| {
            given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let is_builtin = given
            .try_get_one::<String>("problem")
            .is_ok_and(|problem| problem.is_some());

        let mut config = Self::default();
        for (written, value) in &table {
            let key = written.replace('_', "-");
            let known = || {
                flags_of("run").filter(|flag| {
                    !flag.is_global_set()
                        && !NOT_KEYS.iter().any(|key| flag.get_long() == Some(key))
                })
            };
            let Some(flag) = known().find(|flag| flag.get_long() == Some(&key)) else {
                let meant = text::nearest(&key, known().filter_map(Arg::get_long));
                return Err(in_file(
                    meant.map_or(msg!("config.unknown_key", key = written), |meant| {
                        msg!("config.misspelt_key", key = written, meant)
                    }),
                )
                .into());
            };
            let values = words(&key, value, flag)
                .ok_or_else(|| in_file(msg!("config.wrong_type", key = written)))?;
            let flags: Vec<OsString> = values
                .iter()
                .map(|value| {
                    value
                        .as_ref()
                        .map_or(format!("--{key}"), |value| format!("--{key}={value}"))
                        .into()
                })
                .collect();
            let alone = ["duipai".into(), "run".into()]
                .into_iter()
                .chain(flags.clone());
            command
                .clone()
                .try_get_matches_from(alone)
                .map_err(|error| in_file(help::explain(&error)))?;

            let applies = match name {
                _ if is_builtin => ANY_PROBLEM.contains(&key.as_str()),
                // A failure file brings its own limits and rules.
                "replay" => {
                    ANY_PROBLEM.contains(&key.as_str())
                        || ["flags", "input-file"].contains(&key.as_str())
                }
                "shrink" if key == "sol" => flags.len() == 1,
                _ => true,
            };
            // Inputs or an interpreter named on the command line replace the file's, in either spelling.
            let rivals = [["python", "pypy"], ["iters", "time"]]
                .into_iter()
                .chain((name == "gen").then_some(["gen", "format"]));
            let rivals: Vec<&str> = rivals
                .filter(|pair| pair.contains(&key.as_str()))
                .flatten()
                .chain([key.as_str()])
                .collect();
            let taken = flags_of(name).any(|flag| {
                flag.get_long().is_some_and(|long| rivals.contains(&long)) && is_given(flag)
            });
            if applies && !taken && flags_of(name).any(|flag| flag.get_long() == Some(&key)) {
                config.args.extend(flags);
            }
            if PROGRAMS.contains(&key.as_str()) {
                config.programs.extend(values.into_iter().flatten());
            }
        }
        Ok(config)
    }
}

/// One item for each time that the flag is to be given, with its value if it takes one.
fn words(key: &str, value: &Value, flag: &Arg) -> Option<Vec<Option<String>>> {
    let strings = |items: &[Value]| {
        items
            .iter()
            .map(|item| item.as_str().map(String::from))
            .collect::<Option<Vec<_>>>()
    };
    Some(match (value, flag.get_action().takes_values()) {
        (Value::Boolean(on), false) => vec![None; usize::from(*on)],
        (Value::String(text), true) => vec![Some(text.clone())],
        (Value::Integer(_) | Value::Float(_), true) => vec![Some(value.to_string())],
        (Value::Array(items), true) if key == "sol" => {
            strings(items)?.into_iter().map(Some).collect()
        }
        (Value::Array(items), true) if key == "flags" => {
            vec![Some(
                shlex::try_join(strings(items)?.iter().map(String::as_str)).ok()?,
            )]
        }
        _ => return None,
    })
}
