//! `duipai.toml`: reading it into [`Settings`], and merging those with the command line's.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use toml::Value;

use super::{Building, Settings, Work};
use crate::model::values::{
    parse_count, parse_file_name, parse_float, parse_jobs, parse_limit, parse_seed, parse_size,
    parse_standard, parse_time,
};
use crate::model::{Message, Result, msg, verbose};
use crate::{files, text};

pub const NAME: &str = "duipai.toml";

struct Key {
    name: &'static str,
    read: fn(&mut Settings, &Entry) -> Result<(), Message>,
    /// Copies the second's value to the first, unless that has one.
    fill: fn(&mut Settings, &Settings),
}

/// A [`Key`] from its name, its field, and the method of [`Entry`] that reads it.
macro_rules! key {
    ($name:literal, $($field:ident).+, $read:ident($($parse:expr)?)) => {
        Key {
            name: $name,
            read: |settings, entry| {
                settings.$($field).+ = entry.$read($($parse)?)?;
                Ok(())
            },
            fill: |own, other| fill(&mut own.$($field).+, &other.$($field).+),
        }
    };
}

/// The flags of `duipai run`, apart from the choices for one run only.
const KEYS: &[Key] = &[
    key!("sol", sol, one_or_many()),
    key!("gen", inputs.generators, one_or_many()),
    key!("gen-stdin", inputs.gen_stdin, text()),
    key!("format", inputs.format, text()),
    key!("max-size", inputs.max_size, parsed(parse_count)),
    key!("max-value", inputs.max_value, parsed(parse_count)),
    key!("brute", judging.brute, text()),
    key!("no-brute", judging.no_brute, switch()),
    key!("checker", judging.checker, text()),
    key!("validator", judging.validator, text()),
    key!("interactor", judging.interactor, text()),
    key!("time-limit", judging.time_limit, parsed(parse_limit)),
    key!("memory-limit", judging.memory_limit, parsed(parse_size)),
    key!("output-limit", judging.output_limit, parsed(parse_size)),
    key!(
        "brute-time-limit",
        judging.brute_time_limit,
        parsed(parse_limit)
    ),
    key!("compare", judging.compare, choice()),
    key!("float", judging.float, parsed(parse_float)),
    key!("ignore-case", judging.ignore_case, switch()),
    key!("protocol", judging.protocol, choice()),
    key!("iters", search.iters, parsed(parse_count)),
    key!("time", search.time, parsed(parse_time)),
    key!("phases", search.phases, choices()),
    key!("no-undefined", search.no_undefined, switch()),
    key!("seed", search.seed, parsed(parse_seed)),
    key!("keep-going", search.keep_going, switch()),
    key!("expect", search.expect, switch()),
    key!("no-shrink", search.no_shrink, switch()),
    key!("no-retry", search.no_retry, switch()),
    key!("no-samples", search.no_samples, switch()),
    key!("jobs", work.jobs, parsed(parse_jobs)),
    key!("shrink-time", work.shrink_time, parsed(parse_time)),
    key!("failures", work.failures, path()),
    key!("save-test", work.save_test, switch()),
    key!("sanitize", building.sanitize, switch()),
    key!("std", building.std, parsed(parse_standard)),
    key!("flags", building.flags, flags()),
    key!("cxx", building.cxx, text()),
    key!("python", building.python, text()),
    key!("pypy", building.pypy, switch()),
    key!("input-file", building.input_file, parsed(parse_file_name)),
    key!("no-warm", building.no_warm, switch()),
    key!("no-fork-server", building.no_fork_server, switch()),
    key!("junit", reports.junit, path()),
    key!("markdown", reports.markdown, path()),
    key!("html", reports.html, path()),
];

fn fill<T: Clone + Default + PartialEq>(own: &mut T, other: &T) {
    if *own == T::default() {
        own.clone_from(other);
    }
}

/// The settings of the current folder, which are empty if it has no such file.
pub fn load() -> Result<Settings> {
    let path = Path::new(NAME);
    if !path.is_file() {
        return Ok(Settings::default());
    }
    verbose!("log.settings", file = NAME);
    let settings = parse(&files::read_text(path)?);
    Ok(settings.map_err(|problem| msg!("config.problem", file = NAME, problem))?)
}

pub fn parse(text: &str) -> Result<Settings, Message> {
    let table: toml::Table =
        text.replace(['\u{3000}', '\u{a0}'], " ")
            .parse()
            .map_err(|error: toml::de::Error| {
                msg!("common.verbatim", text = error.to_string().trim_end())
            })?;
    let mut settings = Settings::default();
    for (written, value) in &table {
        let name = written.replace('_', "-");
        let Some(key) = KEYS.iter().find(|key| key.name == name) else {
            return Err(
                match text::nearest(&name, KEYS.iter().map(|key| key.name)) {
                    Some(meant) => msg!("config.misspelt_key", key = written, meant),
                    None => msg!("config.unknown_key", key = written),
                },
            );
        };
        (key.read)(
            &mut settings,
            &Entry {
                key: written,
                value,
            },
        )?;
    }
    Ok(settings)
}

impl Settings {
    /// These, with whatever they leave open taken from `file`.
    pub fn or(mut self, mut file: Self) -> Self {
        // Each of these pairs is one choice, in two spellings.
        if self.search.iters.is_some() || self.search.time.is_some() {
            file.search.iters = None;
            file.search.time = None;
        }
        if self.judging.brute.is_some() || self.judging.no_brute {
            file.judging.brute = None;
            file.judging.no_brute = false;
        }
        if self.building.python.is_some() || self.building.pypy {
            file.building.python = None;
            file.building.pypy = false;
        }
        for key in KEYS {
            (key.fill)(&mut self, &file);
        }
        fill(&mut self.judging.tolerance, &file.judging.tolerance);
        self
    }

    /// The part that is about this machine, and not about the folder's own problem.
    pub fn for_any_problem(&self) -> Self {
        let Self { work, building, .. } = self.clone();
        Self {
            work: Work {
                jobs: work.jobs,
                failures: work.failures,
                ..Work::default()
            },
            building: Building {
                cxx: building.cxx,
                python: building.python,
                pypy: building.pypy,
                no_warm: building.no_warm,
                no_fork_server: building.no_fork_server,
                ..Building::default()
            },
            ..Self::default()
        }
    }
}

/// One line of the file.
struct Entry<'a> {
    key: &'a str,
    value: &'a Value,
}

impl Entry<'_> {
    fn wrong_type(&self) -> Message {
        msg!("config.wrong_type", key = self.key)
    }

    /// As it would be typed on the command line.
    fn written(&self) -> Result<String, Message> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Integer(_) | Value::Float(_) => Ok(self.value.to_string()),
            _ => Err(self.wrong_type()),
        }
    }

    fn switch(&self) -> Result<bool, Message> {
        self.value.as_bool().ok_or_else(|| self.wrong_type())
    }

    fn text(&self) -> Result<Option<String>, Message> {
        self.written().map(Some)
    }

    fn path(&self) -> Result<Option<PathBuf>, Message> {
        match self.written()?.as_str() {
            "" => Err(msg!("usage.needs_value", flag = self.key)),
            path => Ok(Some(path.into())),
        }
    }

    fn parsed<T>(&self, parse: fn(&str) -> Result<T, Message>) -> Result<Option<T>, Message> {
        let value = self.written()?;
        match parse(&value) {
            Ok(parsed) => Ok(Some(parsed)),
            Err(why) => Err(msg!("usage.bad_value", flag = self.key, value, why)),
        }
    }

    fn choice<T: ValueEnum>(&self) -> Result<Option<T>, Message> {
        self.chosen(&self.written()?).map(Some)
    }

    /// A list, or one string with commas.
    fn choices<T: ValueEnum>(&self) -> Result<Vec<T>, Message> {
        let names = self.one_or_many()?.join(",");
        names
            .split(',')
            .map(|name| self.chosen(name.trim()))
            .collect()
    }

    fn chosen<T: ValueEnum>(&self, value: &str) -> Result<T, Message> {
        T::from_str(value, false).map_err(|_| {
            let possible = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<String> = possible
                .map(|choice| choice.get_name().to_owned())
                .collect();
            msg!(
                "usage.bad_choice",
                flag = self.key,
                value,
                choices = Message::list_of(names)
            )
        })
    }

    fn one_or_many(&self) -> Result<Vec<String>, Message> {
        match self.value {
            Value::Array(items) => self.strings(items),
            _ => Ok(vec![self.written()?]),
        }
    }

    /// A command line, or a list of its words.
    fn flags(&self) -> Result<Option<String>, Message> {
        let Value::Array(items) = self.value else {
            return self.text();
        };
        let line = shlex::try_join(self.strings(items)?.iter().map(String::as_str));
        line.map(Some).map_err(|_| self.wrong_type())
    }

    fn strings(&self, items: &[Value]) -> Result<Vec<String>, Message> {
        let strings: Option<_> = items
            .iter()
            .map(|item| item.as_str().map(String::from))
            .collect();
        strings.ok_or_else(|| self.wrong_type())
    }
}
