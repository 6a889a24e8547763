//! What the user is asked or told about a choice of roles.

use std::path::Path;

use super::choice::{Choice, paths};
use super::folder::{Kind, Source};
use super::names::Hint;
use crate::model::{Message, Role, msg};
use crate::toolchain::command_line;

/// So many files are named in one list.
const MAX_NAMED: usize = 8;

impl Choice {
    /// Every open role at once, and a command that fills them with the first candidates.
    pub fn question(&self) -> Option<Message> {
        // With nothing to test, no answer would help.
        if self.roles.solutions.is_empty() && self.open.iter().all(|it| it.0 == "--gen") {
            return None;
        }
        let mut lines = Vec::new();
        let mut words = vec!["duipai".to_owned()];
        for (flag, candidates) in &self.open {
            lines.push(msg!("plan.candidates", flag, files = some_of(candidates)));
            words.extend([(*flag).to_owned(), candidates[0].clone()]);
        }
        let candidates = lines
            .into_iter()
            .reduce(|first, next| msg!("common.lines", first, next))?;
        let is_open = |flag| self.open.iter().any(|it| it.0 == flag);
        if !is_open("--sol") {
            for solution in &self.roles.solutions {
                words.extend(["--sol".to_owned(), solution.clone()]);
            }
        }
        let has_inputs = self.roles.has_inputs() || is_open("--gen") || is_open("--format");
        // With both of those named, nothing more is taken from the folder.
        for (role, name) in self.roles.helpers() {
            words.extend([role.flag().to_owned(), name.clone()]);
        }
        words.extend(
            self.roles
                .format
                .iter()
                .flat_map(|it| ["--format".to_owned(), it.clone()]),
        );
        let mut question = msg!("plan.ambiguous", candidates, command = command_line(&words));
        if !has_inputs && !self.awaits_a_problem() {
            question = msg!(
                "common.lines",
                first = question,
                next = msg!("plan.also_no_inputs")
            );
        }
        if is_open("--brute") {
            question = msg!(
                "common.lines",
                first = question,
                next = msg!("plan.or_no_brute")
            );
        }
        Some(question)
    }

    /// The sources that were passed over, and why.
    pub fn notes(&self) -> Vec<Message> {
        let mut unused = self.unused();
        let mut used = Vec::from_iter(&self.folder.sources);
        used.retain(|it| unused.iter().all(|other| other.path != it.path));
        let is_included = |path: &str| {
            used.iter()
                .any(|it| it.mentions.libraries.contains(Path::new(path)))
        };
        unused.retain(|it| !is_included(&it.path));
        let (drivers, others): (Vec<_>, Vec<_>) =
            unused.into_iter().partition(|it| it.kind == Kind::Driver);
        let mut notes = Vec::new();
        if !drivers.is_empty() {
            notes.push(msg!("plan.drivers", files = some_of(&paths(&drivers))));
        }
        if !self.roles.has_inputs()
            && let Some(driver) = drivers.iter().find(|it| it.mentions.randomness)
        {
            notes.push(msg!("plan.driver_may_generate", name = driver.path));
        }
        if !others.is_empty() {
            notes.push(msg!("plan.passed_over", files = some_of(&paths(&others))));
        }
        if let Some(solver) = self.another_solution(&others) {
            let command = command_line(&["duipai".to_owned(), solver.path.clone()]);
            notes.push(msg!("plan.to_test_another", command));
        }
        if !self.folder.unknown.is_empty() {
            notes.push(msg!(
                "plan.other_languages",
                files = some_of(&self.folder.unknown)
            ));
        }
        notes
    }

    /// Beside `D.cpp`, `A.cpp` is another problem's, and would be blamed by this one's brute.
    fn another_solution<'s>(&self, unused: &[&'s Source]) -> Option<&'s Source> {
        let tested = self.folder.name_of(self.roles.solutions.first()?);
        let is_kin = |it: &Source| it.name.starts_with_words(&tested.stem);
        let solvers = unused.iter().copied().filter(|it| {
            it.kind == Kind::Plays(Role::Solution)
                && it.name.hint != Some(Hint::Brute)
                && (is_kin(it) || !it.name.is_numbered_like(&tested))
        });
        solvers.min_by_key(|it| !is_kin(it))
    }
}

fn some_of(files: &[String]) -> Message {
    let list = Message::list_of(files.iter().take(MAX_NAMED));
    match files.len().saturating_sub(MAX_NAMED) {
        0 => list,
        count => msg!("covered.and_more", list, count),
    }
}
