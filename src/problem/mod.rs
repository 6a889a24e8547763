//! Everything that a run needs: who plays each role, built and ready, and by what rules.

pub mod builtin;
mod discover;
pub mod expectation;
mod in_turn;
pub mod package;
mod roles;
pub mod samples;
pub mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use self::builtin::Builtin;
pub use self::discover::Discovery;
use self::expectation::Expectation;
use self::in_turn::InTurn;
use self::package::{Input, Package, StoredResults, StoredTest};
pub use self::roles::Roles;
pub use self::settings::Settings;
use crate::exec::Workers;
use crate::files;
use crate::format::{Caps, Format, FormatGenerator};
use crate::judge::{Checker, Interactor, Judge, Validator};
use crate::model::{CaseId, Error, Generator, Limits, Message, Result, Role, msg, verbose};
use crate::toolchain::{Adapting, Builder, Program, ProgramGenerator, Spec, lacks_a_tool};

pub struct Problem {
    pub builtin: Option<&'static dyn Builtin>,
    pub generator: Option<Arc<dyn Generator>>,
    /// The user's format, whether or not it is the generator.
    pub format: Option<FormatGenerator>,
    /// As the user gave it: a file's name, or the format itself.
    pub format_name: Option<String>,
    pub judge: Judge,
    pub solutions: Vec<Program>,
    /// The user's programs in the other roles.
    pub helpers: Vec<Program>,
    /// Solutions among several that could not be built, each with the reason.
    pub unbuilt: Vec<(String, Message)>,
    /// What the user should know about the builds.
    pub warnings: Vec<Message>,
    /// A likely brute that has been given no role, so that a pass without one is no pass.
    pub unused_reference: Option<String>,
    /// Nothing told the brute from the solution.
    pub reference_is_a_guess: bool,
    /// The flag that stands for sizes which the generator wanted, and nobody gave.
    pub guessed_sizes: Option<String>,
    /// Set if the generator's own inputs are too large for the brute, and `generator` makes smaller
    /// ones.
    pub full_size: Option<FullSize>,
    pub package: Option<Arc<Package>>,
    /// Set in a run on a package.
    pub stored: Option<StoredResults>,
    /// The format comes from the stored tests, and only the validator's word counts.
    pub format_is_inferred: bool,
    /// Whether the generator may make inputs that the validator rejects.
    pub drops_invalid_inputs: bool,
    pub settings: Settings,
}

pub struct FullSize {
    pub generator: Arc<dyn Generator>,
    /// Whether the brute can answer its inputs, however slowly.
    pub can_be_answered: bool,
}

/// The user's programs, once they have been built.
#[derive(Default)]
struct Programs {
    solutions: Vec<Program>,
    helpers: Vec<Program>,
    unbuilt: Vec<(String, Message)>,
    warnings: Vec<Message>,
}

impl Problem {
    pub fn load(roles: &Roles, settings: &Settings, workers: &Workers) -> Result<Self> {
        let builtin = roles.builtin;
        let comparison = settings.comparison()?;
        let limits = settings.limits(builtin.map_or(Limits::SOLUTION, Builtin::limits));
        let reference_limits = settings.reference_limits(limits);
        let format = roles.format.as_deref().map(read_format).transpose()?;
        let questions = Vec::from_iter(format.iter().flat_map(|it| it.questions()).cloned());
        if let Some(name) = &roles.format {
            verbose!("log.role", who = msg!("role.format", name));
        }
        let Programs {
            mut solutions,
            helpers,
            unbuilt,
            mut warnings,
        } = build(roles, settings, workers, |role| match role {
            Role::Solution => limits,
            Role::Brute => reference_limits,
            _ => Limits::HELPER,
        })?;
        if roles.solutions.is_empty()
            && let Some(builtin) = builtin
        {
            solutions
                .push(builtin.solver(roles.solver.as_deref().unwrap_or(builtin::USUAL_SOLVER))?);
        }
        let helper = |role| {
            helpers
                .iter()
                .find(|program| program.role() == role)
                .cloned()
        };

        let format_generator = || Some(FormatGenerator::new(format.clone()?, settings.caps()));
        let mut generators = Vec::new();
        let mut adapting = Adapting {
            // `--iters` asks for so many cases of the generator as it is.
            may_guess: settings.search.iters.is_none(),
            ..Adapting::default()
        };
        for program in helpers.iter().filter(|it| it.role() == Role::Generator) {
            let stdin = settings.inputs.gen_stdin.clone();
            generators.push(ProgramGenerator::new(
                program.clone(),
                stdin,
                &mut adapting,
            )?);
        }
        warnings.extend(questions);
        warnings.extend(adapting.warnings);
        let generator: Option<Arc<dyn Generator>> = match format_generator() {
            _ if !generators.is_empty() => Some(Arc::new(InTurn(generators))),
            Some(format) => Some(Arc::new(format)),
            None => builtin.map(|it| it.generator().into()),
        };

        let protocol = settings.judging.protocol;
        let mut validators: Vec<Validator> =
            format.iter().cloned().map(Validator::Format).collect();
        // A built-in problem's own inputs are valid by construction, and its reference checks that.
        if roles.has_inputs()
            && let Some(builtin) = builtin
        {
            validators.push(Validator::Builtin(builtin.validator()));
        }
        for program in helpers.iter().filter(|it| it.role() == Role::Validator) {
            validators.push(Validator::of_program(program.clone(), protocol));
        }
        let mut judge = Judge {
            reference: helper(Role::Brute).or_else(|| builtin.map(Builtin::reference)),
            had_reference: false,
            comparison,
            checker: helper(Role::Checker).map(|program| Checker::new(program, protocol)),
            interactor: helper(Role::Interactor).map(|program| Interactor::new(program, protocol)),
            validators,
            limits,
            reference_limits,
        };
        if let Some(test) = roles.package.as_deref().and_then(Package::usual_test) {
            judge = test.judge(&judge);
        }
        Ok(Self {
            builtin,
            generator,
            format: format_generator(),
            format_name: roles.format.clone(),
            judge,
            solutions,
            helpers,
            unbuilt,
            warnings,
            unused_reference: None,
            reference_is_a_guess: false,
            guessed_sizes: adapting.guessed_sizes,
            package: roles.package.clone(),
            stored: None,
            format_is_inferred: false,
            drops_invalid_inputs: false,
            full_size: None,
            settings: settings.clone(),
        })
    }

    /// What its package declares for a solution, or else its folder.
    pub fn expectation(&self, solution: &str) -> Expectation {
        match self.package.as_ref().and_then(|it| it.solution(solution)) {
            Some(declared) => declared.expectation.clone(),
            None => Expectation::by_folder(solution),
        }
    }

    /// Builds the programs that make these tests, and gives each by its path.
    pub fn generators_of(
        &self,
        tests: &[StoredTest],
        workers: &Workers,
    ) -> Result<BTreeMap<String, Program>> {
        let mut paths = BTreeSet::new();
        for test in tests {
            if let Input::Command { generator, .. } = &test.input {
                paths.insert(generator.clone());
            }
        }
        if paths.is_empty() {
            return Ok(BTreeMap::new());
        }
        let builder = builder(self.package.as_deref(), &self.settings)?;
        let build = |path: &String| Program::build_unseeded(&builder, &Spec::parse(path)?);
        let programs = workers.all(paths.iter(), build)?;
        Ok(paths.into_iter().zip(programs).collect())
    }

    pub fn helper(&self, role: Role) -> Option<&Program> {
        self.helpers.iter().find(|program| program.role() == role)
    }

    /// The user's generator that makes this case, or with none the first.
    pub fn generator_of(&self, id: Option<CaseId>) -> Option<&Program> {
        let is_generator = |program: &&Program| program.role() == Role::Generator;
        let generators: Vec<&Program> = self.helpers.iter().filter(is_generator).collect();
        let turn = id.map_or(0, |id| in_turn::turn(id, generators.len().max(1)));
        generators.get(turn).copied()
    }

    /// The solutions and helpers that are the user's own.
    pub fn users_programs(&self) -> impl Iterator<Item = &Program> {
        self.solutions
            .iter()
            .chain(&self.helpers)
            .filter(|program| program.path().is_some())
    }

    pub fn builtin_name(&self) -> Option<&'static str> {
        self.builtin.map(Builtin::name)
    }

    /// Keeps a format's random cases small, for a run in which other phases make the larger ones.
    pub fn keep_random_cases_small(&mut self) {
        if let (true, Some(generator)) = (self.generates_from_format(), &self.format) {
            let size = generator.caps.size.min(Caps::DEFAULT_SIZE);
            let caps = Caps {
                size,
                ..generator.caps
            };
            self.generator = Some(Arc::new(FormatGenerator::new(
                generator.format.clone(),
                caps,
            )));
        }
    }

    /// Whether the inputs are drawn from the user's format, whose sizes `--max-size` caps.
    pub fn generates_from_format(&self) -> bool {
        self.format.is_some() && self.helper(Role::Generator).is_none()
    }
}

fn builder(package: Option<&Package>, settings: &Settings) -> Result<Arc<Builder>> {
    let mut options = settings.build_options()?;
    if let Some(package) = package {
        options.extras = package.extras.clone();
    }
    Ok(Arc::new(Builder::new(options)?))
}

/// Builds every program, in parallel.
fn build(
    roles: &Roles,
    settings: &Settings,
    workers: &Workers,
    limits: impl Fn(Role) -> Limits + Sync,
) -> Result<Programs> {
    let mut named = Vec::new();
    for (role, name) in roles.programs() {
        named.push((role, Spec::parse(name)?));
    }
    let mut programs = Programs::default();
    if named.is_empty() {
        return Ok(programs);
    }
    let builder = builder(roles.package.as_deref(), settings)?;
    let build_one =
        |(role, spec): &(Role, Spec)| Program::build(&builder, spec, *role, limits(*role));
    let built = workers.until(named.iter(), build_one, |_| false);
    for ((role, spec), built) in named.into_iter().zip(built) {
        match (role, built) {
            (_, Err(Error::Refused(why)))
                if roles.optional.contains(&spec.text) && lacks_a_tool(&why) =>
            {
                let path = spec.text;
                programs.warnings.push(msg!("package.no_tool", path));
            }
            (Role::Solution, Ok(program)) => programs.solutions.push(program),
            (Role::Solution, Err(Error::Refused(why))) if roles.solutions.len() > 1 => {
                programs.unbuilt.push((spec.text, why))
            }
            (_, built) => programs.helpers.push(built?),
        }
    }
    programs.warnings.extend(builder.take_warnings());
    Ok(programs)
}

/// A format from a file, or written out in place.
pub fn read_format(given: &str) -> Result<Arc<Format>> {
    let path = Path::new(given);
    let looks_written_out = given.contains([' ', '<', '[', '"']) || given.contains("..");
    let parse = |text: &str| Format::parse(&text.replace("\r\n", "\n").replace('\r', "\n"));
    let format = if path.is_file() || (path.extension().is_some() && !looks_written_out) {
        parse(&files::read_text(path)?)
            .map_err(|problem| msg!("config.problem", file = given, problem))?
    } else {
        parse(given)?
    };
    Ok(Arc::new(format))
}
