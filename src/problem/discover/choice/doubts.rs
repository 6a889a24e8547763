//! What a choice has left open that running the candidates may settle.

use super::{Choice, is_safe_to_try, paths};
use crate::model::Role;
use crate::problem::discover::folder::{Kind, Source, is_solver};
use crate::problem::discover::names::Hint;

/// Building more sources than this to see what they do would take longer than asking.
pub const MAX_AUDITIONS: usize = 8;

impl Choice {
    /// After a choice that has left something open, the sources that only a run can place.
    pub fn worth_running(&self) -> Vec<String> {
        let lacks_a_solution = self.roles.solutions.is_empty();
        if self.open.is_empty() && self.roles.has_inputs() && !lacks_a_solution {
            return Vec::new();
        }
        // `random.cpp` may solve a problem of that name.
        let doubts_generators = self.open.iter().any(|it| it.0 == "--gen")
            || (lacks_a_solution && self.open.is_empty());
        let is_unsure = |it: &&Source| match it.kind {
            Kind::GeneratorOrSolver => true,
            Kind::Plays(Role::Generator) => {
                doubts_generators && it.mentions.input && it.mentions.role.is_none()
            }
            _ => false,
        };
        self.those_to_run(self.folder.sources.iter().filter(is_unsure).collect())
    }

    /// The sources that may read an output, and have another role or none.
    /// A checker is often called `check`, `judge` or `validator`, and so are other things.
    pub fn possible_checkers(&self) -> Vec<String> {
        let may_be_tested = |it: &&Source| is_solver(it) && it.name.hint != Some(Hint::Brute);
        let has_one_to_spare = self.folder.sources.iter().filter(may_be_tested).count() > 1;
        let has_its_role = |it: &Source| {
            let mut named = self.roles.solutions.iter().chain(&self.roles.brute);
            it.name.hint.is_some() && named.any(|path| *path == it.path)
        };
        let is_unsure = |it: &&Source| {
            let may_be_another =
                (is_solver(it) && has_one_to_spare) || it.kind == Kind::Plays(Role::Validator);
            let may_read_one =
                (it.mentions.arguments && it.mentions.files) || it.mentions.files_read > 1;
            let is_known = it.mentions.role.is_some() || has_its_role(it);
            // The shims let a C program write by a full path.
            may_be_another && may_read_one && !is_known && !it.mentions.full_paths
        };
        if self.roles.checker.is_some() {
            return Vec::new();
        }
        self.those_to_run(self.folder.sources.iter().filter(is_unsure).collect())
    }

    /// No script that might change the user's files is among them.
    fn those_to_run(&self, mut unsure: Vec<&Source>) -> Vec<String> {
        unsure.retain(|it| is_safe_to_try(it) && !self.is_off_topic(&it.name));
        if unsure.len() > MAX_AUDITIONS {
            unsure.retain(|it| self.folder.is_driven(it) || self.is_on_topic(it));
        }
        unsure.truncate(MAX_AUDITIONS);
        paths(&unsure)
    }

    /// The solvers among which it could not choose, if they can all be tried on known inputs.
    pub fn rivals(&self) -> Vec<String> {
        let is_about_solvers = |(flag, _): &(&str, _)| ["--sol", "--brute"].contains(flag);
        let rivals = self.free(is_solver);
        let can_be_tried = self.roles.has_inputs() && rivals.iter().all(|it| is_safe_to_try(it));
        if self.open.is_empty() || !self.open.iter().all(is_about_solvers) || !can_be_tried {
            return Vec::new();
        }
        paths(&rivals)
    }

    /// Whether only the solution is open, and its candidates are all named after the brute's problem.
    pub fn rivals_share_the_brutes_stem(&self) -> bool {
        let ([("--sol", rivals)], Some(brute)) = (&self.open[..], &self.roles.brute) else {
            return false;
        };
        let is_on_topic = |path| self.topic == Some(self.folder.name_of(path).stem);
        is_on_topic(brute) && rivals.iter().all(|it| is_on_topic(it))
    }

    /// The generators among which it could not choose, if nothing else is open and they can be tried.
    pub fn rival_generators(&self) -> Vec<String> {
        let [("--gen", rivals)] = &self.open[..] else {
            return Vec::new();
        };
        let mut sources = self.unused();
        sources.retain(|it| rivals.contains(&it.path));
        let can_be_tried = self.roles.brute.is_some()
            && !self.roles.solutions.is_empty()
            && sources.len() <= MAX_AUDITIONS
            && sources.iter().all(|it| is_safe_to_try(it));
        if can_be_tried {
            paths(&sources)
        } else {
            Vec::new()
        }
    }

    pub fn settle_generators(&mut self, generators: Vec<String>) {
        self.roles.generators = generators;
        self.open.retain(|it| it.0 != "--gen");
    }
}
