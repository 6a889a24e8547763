//! From options to everything that a search needs: who plays which role, built and ready, and by what rules.

pub mod builtin;
mod discover;
pub mod samples;

use std::path::Path;
use std::sync::Arc;

use crate::cli::options::{BuildArgs, InputArgs, JudgeArgs};
use crate::exec::Workers;
use crate::files::files_in;
use crate::format::{Caps, Format, FormatGenerator};
use crate::judge::{Checker, Comparison, Interactor, Judge, Mode, Protocol, Terms, Validator};
use crate::model::{CaseId, Error, Generator, Limits, Message, Result, Solver, Start, msg};
use crate::problem::builtin::Builtin;
use crate::text;
use crate::toolchain::{BuildOptions, Builder, Language, Program, ProgramGenerator, Role, Spec};

/// Who plays each role, as the user named them.
#[derive(Clone, Default)]
pub struct Roles {
    pub problem: Option<&'static dyn Builtin>,
    pub generator: Option<String>,
    pub format: Option<String>,
    pub brute: Option<String>,
    pub checker: Option<String>,
    pub validator: Option<String>,
    pub interactor: Option<String>,
    pub solutions: Vec<String>,
    /// A built-in solver of `problem`.
    pub solver: Option<String>,
}

impl Roles {
    pub fn new(
        problem: Option<&'static dyn Builtin>,
        inputs: &InputArgs,
        judging: &JudgeArgs,
    ) -> Self {
        let (
            InputArgs {
                generator, format, ..
            },
            JudgeArgs {
                brute,
                checker,
                validator,
                interactor,
                ..
            },
        ) = (inputs.clone(), judging.clone());
        Self {
            problem,
            generator,
            format,
            brute,
            checker,
            validator,
            interactor,
            ..Self::default()
        }
    }

    /// Adds solutions. A folder stands for the sources in it and below it, other than the helpers'.
    pub fn add_solutions(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            let path = Path::new(name);
            let found = if path.is_dir() {
                let is_helper = |source: &Path| {
                    self.helpers()
                        .any(|(_, helper)| Path::new(helper.trim_start_matches("./")) == source)
                };
                let sources = files_in(path, 3)
                    .map_err(Error::reading(path))?
                    .into_iter()
                    .filter(|file| Language::of(file).is_some() && !is_helper(file));
                Some(
                    sources
                        .map(|source| source.display().to_string())
                        .collect::<Vec<_>>(),
                )
                .filter(|sources| !sources.is_empty())
            } else {
                Some(vec![name.clone()])
            };
            for solution in found.ok_or_else(|| msg!("plan.empty_folder", path))? {
                if !self.solutions.contains(&solution) {
                    self.solutions.push(solution);
                }
            }
        }
        Ok(())
    }

    pub fn helpers(&self) -> impl Iterator<Item = (Role, &String)> {
        let roles = [
            Role::Generator,
            Role::Brute,
            Role::Checker,
            Role::Validator,
            Role::Interactor,
        ];
        let names = [
            &self.generator,
            &self.brute,
            &self.checker,
            &self.validator,
            &self.interactor,
        ];
        roles
            .into_iter()
            .zip(names)
            .filter_map(|(role, name)| Some((role, name.as_ref()?)))
    }
}

#[derive(Debug, Clone)]
pub struct Rules {
    pub limits: Limits,
    pub brute_limits: Limits,
    pub comparison: Comparison,
    pub protocol: Option<Protocol>,
    pub build: BuildOptions,
    pub caps: Caps,
}

impl Rules {
    /// `limits` and `comparison` hold where the user says nothing.
    pub fn new(
        limits: Limits,
        comparison: Comparison,
        inputs: &InputArgs,
        judging: &JudgeArgs,
        build: &BuildArgs,
    ) -> Result<Self> {
        let limits = Limits {
            time: judging.time_limit.unwrap_or(limits.time),
            memory: judging.memory_limit.unwrap_or(limits.memory),
            output: judging.output_limit.unwrap_or(limits.output),
        };
        let brute_limits = Limits {
            time: judging
                .brute_time_limit
                .unwrap_or(Limits::HELPER.time.max(limits.time * 5)),
            memory: Limits::HELPER.memory.max(limits.memory),
            output: Limits::HELPER.output.max(limits.output),
        };
        let comparison = Comparison {
            mode: judging.compare.unwrap_or(comparison.mode),
            float: judging.float.or(comparison.float),
        };
        if comparison.mode == Mode::Exact && comparison.float.is_some() {
            return Err(msg!(
                "usage.conflict",
                flag = "--float",
                other = "--compare exact"
            )
            .into());
        }
        let build = BuildOptions {
            standard: build.std.clone(),
            flags: build.flags.as_deref().map_or(Ok(Vec::new()), Spec::split)?,
            sanitize: build.sanitize,
            cxx: build.cxx.clone(),
            python: build
                .python
                .clone()
                .or(build.pypy.then(|| "pypy3".to_owned())),
            plain: build.no_fork_server,
            input_file: build.input_file.clone(),
        };
        let cap = |most: u64| most.clamp(1, i64::MAX as u64) as i64;
        let caps = Caps {
            size: inputs
                .max_size
                .map_or(Caps::DEFAULT_SIZE, |size| cap(size.min(1 << 40))),
            value: inputs.max_value.map(cap),
        };
        Ok(Self {
            limits,
            brute_limits,
            comparison,
            protocol: judging.protocol,
            build,
            caps,
        })
    }
}

pub struct Plan {
    pub problem: Option<&'static dyn Builtin>,
    pub generator: Option<Box<dyn Generator>>,
    /// The user's format, whether or not it is the generator.
    pub format: Option<FormatGenerator>,
    pub judge: Judge,
    pub solutions: Vec<Box<dyn Solver>>,
    /// Solutions among several that could not be built, each with the reason.
    pub unbuilt: Vec<(String, Message)>,
    pub rules: Rules,
    /// `None` if no program is involved.
    pub builder: Option<Arc<Builder>>,
}

impl Plan {
    /// Builds every program, in parallel.
    pub fn new(roles: &Roles, rules: Rules, workers: &Workers) -> Result<Self> {
        let format = roles.format.as_deref().map(read_format).transpose()?;
        let named = roles
            .helpers()
            .chain(roles.solutions.iter().map(|name| (Role::Solution, name)));
        let named: Vec<(Role, Spec)> = named
            .map(|(role, name)| Ok((role, Spec::parse(name)?)))
            .collect::<Result<_>>()?;
        let builder = (!named.is_empty())
            .then(|| Builder::new(rules.build.clone()).map(Arc::new))
            .transpose()?;
        let limits = |role| match role {
            Role::Solution => rules.limits,
            Role::Brute => rules.brute_limits,
            _ => Limits::HELPER,
        };
        let build = |builder: &Arc<Builder>| {
            workers.until(
                named.iter(),
                |(role, spec)| builder.build(spec, *role, limits(*role)),
                |_| false,
            )
        };

        let (mut helpers, mut unbuilt) = (Vec::<Program>::new(), Vec::new());
        let mut solutions: Vec<Box<dyn Solver>> = Vec::new();
        for ((role, spec), built) in named
            .iter()
            .zip(builder.as_ref().map(build).unwrap_or_default())
        {
            match (role, built) {
                (Role::Solution, Ok(program)) => solutions.push(Box::new(program)),
                (Role::Solution, Err(Error::Refused(why))) if roles.solutions.len() > 1 => {
                    unbuilt.push((spec.text.clone(), why))
                }
                (_, built) => helpers.push(built?),
            }
        }
        if let Some(problem) = roles.problem.filter(|_| roles.solutions.is_empty()) {
            solutions.push(problem.solver(roles.solver.as_deref().unwrap_or("fast"))?);
        }
        let mut take = |role| {
            helpers
                .iter()
                .position(|program| program.role == role)
                .map(|at| helpers.swap_remove(at))
        };

        let as_generator = || {
            format
                .clone()
                .map(|format| FormatGenerator::new(format, rules.caps))
        };
        let generator: Option<Box<dyn Generator>> = match take(Role::Generator).zip(builder.clone())
        {
            Some((program, builder)) => Some(Box::new(ProgramGenerator::new(
                program,
                builder,
                CaseId { seed: 0, index: 0 },
            )?)),
            None => as_generator()
                .map(|format| Box::new(format) as _)
                .or(roles.problem.map(Builtin::generator)),
        };
        let mut validators = Vec::new();
        validators.extend(format.clone().map(Validator::Format));
        validators.extend(
            roles
                .problem
                .filter(|_| roles.generator.is_some() || format.is_some())
                .map(Validator::Problem),
        );
        validators.extend(
            take(Role::Validator).map(|program| Validator::of_program(program, rules.protocol)),
        );
        let judge = Judge {
            reference: take(Role::Brute)
                .map(|program| Box::new(program) as _)
                .or(roles.problem.map(Builtin::reference)),
            comparison: rules.comparison,
            checker: take(Role::Checker).map(|program| Checker::new(program, rules.protocol)),
            interactor: take(Role::Interactor)
                .map(|program| Interactor::new(program, rules.protocol)),
            validators,
            terms: Terms {
                solution: rules.limits,
                reference: rules.brute_limits,
                start: Start::Warm,
            },
        };
        Ok(Self {
            problem: roles.problem,
            generator,
            format: as_generator(),
            judge,
            solutions,
            unbuilt,
            rules,
            builder,
        })
    }

    /// What the user should know about the builds.
    pub fn take_notes(&self) -> Vec<Message> {
        self.builder
            .as_ref()
            .map(|builder| builder.take_notes())
            .unwrap_or_default()
    }

    /// Whether the inputs are drawn from the user's format, whose sizes `--max-size` caps.
    pub fn generates_from_format(&self) -> bool {
        self.format.is_some()
            && self
                .generator
                .as_ref()
                .is_some_and(|generator| generator.program().is_none())
    }
}

/// A format from a file, or written out in place.
pub fn read_format(given: &str) -> Result<Arc<Format>> {
    let path = Path::new(given);
    let names_a_file = path.is_file()
        || (path.extension().is_some()
            && !given.contains([' ', '<', '[', '"'])
            && !given.contains(".."));
    let source = if names_a_file {
        text::decode(&crate::files::read(path, crate::files::MAX_SOURCE)?)
    } else {
        given.to_owned()
    };
    let parsed = Format::parse(&source.replace("\r\n", "\n").replace('\r', "\n"));
    Ok(Arc::new(parsed.map_err(|problem| {
        if names_a_file {
            msg!("config.problem", file = given, problem)
        } else {
            problem
        }
    })?))
}
