//! Who plays each role in a package.

use std::path::Path;
use std::sync::Arc;

use super::{Layout, Package};
use crate::model::{Result, Role, msg};
use crate::problem::discover::{Folder, Hint, Kind, Name, is_solver};
use crate::problem::expectation::Expectation;
use crate::problem::{Roles, Settings};

impl Package {
    /// The one in the current folder, unless a run has programs of its own: named, or lying at the top.
    pub fn for_a_run(settings: &Settings) -> Result<Option<Self>> {
        let roles = Roles::new(None, settings);
        let has_a_reference = roles.brute.is_some() || settings.judging.no_brute;
        if roles.has_inputs() && has_a_reference && !settings.sol.is_empty() {
            return Ok(None);
        }
        let here = Folder::read(Path::new("."))?;
        let has_inputs = roles.has_inputs() || here.has_inputs();
        let solvers = Vec::from_iter(here.sources.iter().filter(|it| is_solver(it)));
        let described = Self::described_in(Path::new("."));
        if matches!(described, Ok(None)) {
            let is_set_up = has_inputs && solvers.len() > 1 && !settings.search.expect;
            if is_set_up || !settings.sol.is_empty() {
                return Ok(None);
            }
            // What is wrong with a folder's tests must not stop a run that never needed them.
            return Ok(Self::plain(&[])
                .ok()
                .filter(|it| it.is_a_setters(has_inputs)));
        }
        let is_named = |path: &str| settings.sol.iter().any(|it| Path::new(it).ends_with(path));
        let mut others = solvers.iter().filter(|it| !is_named(&it.path));
        if has_inputs && others.any(|it| it.name.hint != Some(Hint::Brute)) {
            return Ok(None);
        }
        described
    }

    /// Whether a plain folder is one problem's package: its folders declare verdicts, or it has a
    /// validator and no other way to new inputs.
    fn is_a_setters(&self, has_inputs: bool) -> bool {
        let mut solutions = self.solutions.iter();
        let declares = solutions.any(|it| Expectation::of_folder(&it.path).is_some());
        let is_one_problems = self.tests.iter().all(|it| it.only_for.is_none());
        let has_tests = self.tests.iter().any(|it| it.answer.is_some());
        has_tests && is_one_problems && (declares || (!has_inputs && !self.validators.is_empty()))
    }

    /// In a plain folder only a name can vouch for one.
    fn author_of_answers(&self) -> Option<String> {
        if self.layout != Layout::Plain {
            return self.main_solution(&[]);
        }
        let is_trusted =
            |path: &&String| matches!(Name::of(path).hint, Some(Hint::Standard | Hint::Brute));
        self.solutions
            .iter()
            .map(|it| &it.path)
            .find(is_trusted)
            .cloned()
    }
}

impl Roles {
    /// The judging programs and the format, with the solutions that are `named` or else the package's.
    fn in_package(package: &Package, named: Vec<String>, settings: &Settings) -> Result<Self> {
        let mut roles = Self::new(None, settings);
        roles.take_validators(package);
        if let (None, [only]) = (&roles.format, &Folder::read(Path::new("."))?.formats[..]) {
            roles.format = Some(only.clone());
        }
        let paths = package.solutions.iter().map(|it| it.path.clone());
        roles.optional.extend(paths.filter(|path| {
            named
                .iter()
                .all(|it| package.solution(it) != package.solution(path))
        }));
        roles.solutions = named;
        if roles.solutions.is_empty() {
            let judges = |path: &String| {
                let mut helpers = roles.helpers();
                helpers.any(|(role, name)| role != Role::Brute && name == path)
            };
            let paths = package.solutions.iter().map(|it| it.path.clone());
            roles.solutions = paths.filter(|it| !judges(it)).collect();
        }
        Ok(roles)
    }

    /// For its stored tests.
    pub fn to_test(package: &Package, named: Vec<String>, settings: &Settings) -> Result<Self> {
        let mut roles = Self::in_package(package, named, settings)?;
        roles.generators.clear();
        // A brute could not answer a package's large tests.
        let author = package.author_of_answers();
        roles.brute = match package.layout {
            _ if package.tests.iter().all(|it| it.answer.is_some()) => None,
            Layout::Plain => roles.brute.or(author),
            // Its interactor does without the answers that are missing.
            Layout::Kattis => None,
            _ => Some((author.or(roles.brute)).ok_or_else(|| msg!("package.no_main"))?),
        };
        if package.timing.is_some() {
            for solution in package.solutions.iter().filter(|it| it.sets_time_limit) {
                let is_it = |name: &String| package.solution(name) == Some(solution);
                if !roles.solutions.iter().any(is_it) {
                    roles.solutions.push(solution.path.clone());
                }
            }
        }
        Ok(roles)
    }

    /// For its tests and validators alone.
    pub fn to_validate(package: Arc<Package>) -> Self {
        let mut roles = Self::default();
        roles.take_validators(&package);
        roles.package = Some(package);
        roles
    }

    fn take_validators(&mut self, package: &Package) {
        if let Some((first, rest)) = package.validators.split_first() {
            self.validator = Some(first.clone());
            self.more_validators = rest.to_vec();
        }
        self.optional = package.validators.clone();
    }

    /// For a search. The main solution is the reference, unless there is a brute.
    pub fn to_stress(package: &Package, named: Vec<String>, settings: &Settings) -> Result<Self> {
        let main = package.main_solution(&named);
        let mut roles = Self::in_package(package, named, settings)?;
        let sources = Folder::read(Path::new("."))?.sources;
        if !roles.has_inputs() {
            let generators = sources
                .iter()
                .filter(|it| it.kind == Kind::Plays(Role::Generator));
            roles.generators = generators.map(|it| it.path.clone()).collect();
        }
        if roles.brute.is_none() && !settings.judging.no_brute {
            let mut solvers = sources.iter().filter(|it| is_solver(it));
            let brute = solvers.find(|it| it.name.hint == Some(Hint::Brute));
            roles.brute = brute.map(|it| it.path.clone()).or(main);
        }
        roles
            .solutions
            .retain(|it| Some(it) != roles.brute.as_ref());
        if roles.solutions.is_empty() && roles.brute.is_none() {
            return Err(msg!("plan.no_solution").into());
        }
        Ok(roles)
    }
}
