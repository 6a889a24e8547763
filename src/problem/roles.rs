//! Who plays each role, as the user named them.

use std::path::Path;
use std::sync::Arc;

use super::Settings;
use super::builtin::Builtin;
use super::package::Package;
use crate::files::{self, files_in};
use crate::model::{Error, Result, Role, msg};
use crate::toolchain::Language;

/// How far below a folder of solutions sources are looked for.
const FOLDER_DEPTH: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub struct Roles {
    pub builtin: Option<&'static dyn Builtin>,
    pub generators: Vec<String>,
    pub format: Option<String>,
    pub brute: Option<String>,
    pub checker: Option<String>,
    pub validator: Option<String>,
    /// A package may have several.
    pub more_validators: Vec<String>,
    pub interactor: Option<String>,
    pub solutions: Vec<String>,
    /// A solver of the built-in problem.
    pub solver: Option<String>,
    /// Those that are skipped if their compiler is missing, as nobody has asked for them by name.
    pub optional: Vec<String>,
    /// The one that the programs belong to.
    pub package: Option<Arc<Package>>,
}

impl Roles {
    /// Everyone but the solutions.
    pub fn new(builtin: Option<&'static dyn Builtin>, settings: &Settings) -> Self {
        let Settings {
            inputs,
            judging,
            solver,
            ..
        } = settings.clone();
        Self {
            builtin,
            generators: inputs.generators,
            format: inputs.format,
            brute: judging.brute,
            checker: judging.checker,
            validator: judging.validator,
            interactor: judging.interactor,
            solver,
            ..Self::default()
        }
    }

    /// A folder stands for the sources in it and below it, other than the helpers'. Returns those
    /// in languages that duipai lacks.
    pub fn add_solutions(&mut self, names: &[String]) -> Result<Vec<String>> {
        let mut unknown = Vec::new();
        for name in names {
            let path = Path::new(name);
            let found = if path.is_dir() {
                self.sources_in(path, &mut unknown)?
            } else {
                vec![name.clone()]
            };
            for solution in found {
                if !self.solutions.contains(&solution) {
                    self.solutions.push(solution);
                }
            }
        }
        Ok(unknown)
    }

    fn sources_in(&self, folder: &Path, unknown: &mut Vec<String>) -> Result<Vec<String>> {
        let is_helper = |source: &Path| {
            self.helpers()
                .any(|(_, helper)| Path::new(helper.trim_start_matches("./")) == source)
        };
        let mut sources = Vec::new();
        for file in files_in(folder, FOLDER_DEPTH).map_err(Error::reading(folder))? {
            if Language::of(&file).is_some() && !is_helper(&file) {
                sources.push(files::as_text(&file));
            } else if Language::is_unknown(&file) {
                unknown.push(files::as_text(&file));
            }
        }
        if sources.is_empty() {
            return Err(msg!("plan.empty_folder", path = folder).into());
        }
        Ok(sources)
    }

    pub fn has_inputs(&self) -> bool {
        !self.generators.is_empty() || self.format.is_some()
    }

    pub fn helpers(&self) -> impl Iterator<Item = (Role, &String)> {
        let roles = [
            (Role::Brute, &self.brute),
            (Role::Checker, &self.checker),
            (Role::Validator, &self.validator),
            (Role::Interactor, &self.interactor),
        ];
        let generators = self.generators.iter().map(|name| (Role::Generator, name));
        generators
            .chain((roles.into_iter()).filter_map(|(role, name)| Some((role, name.as_ref()?))))
            .chain(
                self.more_validators
                    .iter()
                    .map(|name| (Role::Validator, name)),
            )
    }

    /// The helpers, then the solutions.
    pub fn programs(&self) -> impl Iterator<Item = (Role, &String)> {
        self.helpers()
            .chain(self.solutions.iter().map(|name| (Role::Solution, name)))
    }
}
