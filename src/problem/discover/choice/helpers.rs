//! Chooses where the inputs come from, and the programs that judge.

use std::path::Path;

use super::{Choice, paths};
use crate::model::Role;
use crate::problem::discover::folder::{Kind, Source, is_solver};
use crate::problem::discover::names::{Hint, Name};
use crate::toolchain::Language;

fn is_a_guessed_checker(source: &Source) -> bool {
    source.name.hint != Some(Hint::Checker) && source.mentions.role.is_none()
}

impl Choice {
    pub(super) fn choose_helpers(&mut self) {
        self.choose_inputs();
        self.roles.checker = self.helper(Role::Checker, "--checker", self.roles.checker.clone());
        self.roles.validator =
            self.helper(Role::Validator, "--validator", self.roles.validator.clone());
        self.roles.interactor = self.helper(
            Role::Interactor,
            "--interactor",
            self.roles.interactor.clone(),
        );
    }

    /// A checker that would have been chosen, had a driver run it.
    pub fn checker_left_out(&self) -> Option<String> {
        let left_out = self.free(|it| self.is_left_out(it));
        let first = left_out.first().filter(|_| self.roles.checker.is_none());
        first.map(|it| it.path.clone())
    }

    /// Whether only a run has shown the chosen checker to be one.
    pub fn checker_is_a_guess(&self) -> bool {
        let is_chosen = |it: &&Source| self.roles.checker.as_ref() == Some(&it.path);
        (self.folder.sources.iter().find(is_chosen)).is_some_and(is_a_guessed_checker)
    }

    /// A driver that compares the outputs itself has no use for another problem's checker. And what
    /// nobody calls a checker may check less than a comparison with another solver does.
    fn is_left_out(&self, source: &Source) -> bool {
        let solvers = self.folder.sources.iter().filter(|it| is_solver(it));
        let is_doubtful = (self.follows_a_driver && !self.is_on_topic(source))
            || (is_a_guessed_checker(source) && solvers.count() > 1);
        source.kind == Kind::Plays(Role::Checker) && !self.folder.is_driven(source) && is_doubtful
    }

    fn helper(&mut self, role: Role, flag: &'static str, named: Option<String>) -> Option<String> {
        let candidates = self.free(|it| it.kind == Kind::Plays(role) && !self.is_left_out(it));
        let candidates = paths(&self.likeliest(candidates));
        named.or_else(|| self.settle(flag, candidates))
    }

    fn choose_inputs(&mut self) {
        if self.roles.has_inputs() {
            return;
        }
        let formats = self.formats();
        let mut generators =
            self.likeliest(self.free(|it| it.kind == Kind::Plays(Role::Generator)));
        if generators.is_empty() && formats.is_empty() {
            let has_shims =
                |it: &Source| Language::of(Path::new(&it.path)).is_some_and(Language::has_shims);
            let drivers = self.free(|it| {
                it.mentions.generates_and_drives() && has_shims(it) && !it.mentions.reaches_out
            });
            generators = self.likeliest(drivers);
        }
        let format_is_closer = formats.first().is_some_and(|format| {
            let is_closer = |it: &&Source| {
                !self.is_on_topic(it)
                    && (it.name.hint.is_none() || self.topic == Some(Name::of(format).stem))
            };
            generators.iter().all(is_closer)
        });
        if format_is_closer {
            self.roles.format = self.settle("--format", formats);
        } else {
            let generator = self.settle("--gen", paths(&generators));
            self.roles.generators.extend(generator);
        }
    }

    fn formats(&self) -> Vec<String> {
        let mut formats = self.folder.formats.clone();
        formats.retain(|it| !self.is_off_topic(&Name::of(it)));
        let is_on_topic = |it: &String| self.topic == Some(Name::of(it).stem);
        if formats.iter().any(is_on_topic) {
            formats.retain(is_on_topic);
        }
        formats
    }
}
