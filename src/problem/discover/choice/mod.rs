//! Chooses among a folder's candidates for each role.

mod doubts;
mod helpers;
mod solvers;

use std::collections::BTreeSet;

pub use self::doubts::MAX_AUDITIONS;
use super::folder::{Folder, Kind, Source, is_solver};
use super::names::{Hint, Name};
use super::topic;
use crate::problem::Roles;

pub struct Choice {
    pub roles: Roles,
    pub reference_is_a_guess: bool,
    pub folder: Folder,
    /// The folder's own name, which is often its problem's.
    title: Name,
    wants_brute: bool,
    /// The solvers have been seen to solve one problem, so any two can be compared.
    solvers_agree: bool,
    /// The stem of the problem that is being tested, if one stands out.
    topic: Option<String>,
    /// No role is named, and a driver runs a generator and two solvers, which are then the test.
    follows_a_driver: bool,
    /// The stems that have both a solver and a helper.
    problems: BTreeSet<String>,
    /// The flags that could not be filled, each with its candidates.
    pub open: Vec<(&'static str, Vec<String>)>,
}

type Preference<'a> = &'a dyn Fn(&Source) -> bool;

/// Applies in turn each preference that leaves someone.
fn narrow<'s>(mut sources: Vec<&'s Source>, preferences: &[Preference]) -> Vec<&'s Source> {
    for prefers in preferences {
        if sources.iter().any(|it| prefers(it)) {
            sources.retain(|it| prefers(it));
        }
    }
    sources
}

pub fn paths(sources: &[&Source]) -> Vec<String> {
    sources.iter().map(|it| it.path.clone()).collect()
}

fn is_safe_to_try(source: &Source) -> bool {
    source.mentions.launches == 0 && !source.mentions.reaches_out
}

fn hinted(hint: Hint) -> impl Fn(&Source) -> bool {
    move |source| source.name.hint == Some(hint)
}

impl Choice {
    pub fn new(roles: Roles, folder: Folder, title: Name, wants_brute: bool) -> Self {
        let problems = topic::problems(&folder);
        let follows_a_driver = topic::follows_a_driver(&roles, &folder);
        Self {
            topic: topic::stem(&roles, &folder, &problems),
            follows_a_driver,
            problems,
            roles,
            reference_is_a_guess: false,
            folder,
            title,
            wants_brute,
            solvers_agree: false,
            open: Vec::new(),
        }
    }

    /// Chooses again from the `named` roles, now that the kinds of some sources have been `seen`.
    pub fn again(mut self, named: Roles, seen: &[(String, Kind)], solvers_agree: bool) -> Self {
        for source in &mut self.folder.sources {
            if let Some(&(_, kind)) = seen.iter().find(|it| it.0 == source.path) {
                source.kind = kind;
            }
        }
        let mut again = Self::new(named, self.folder, self.title, self.wants_brute);
        again.solvers_agree = solvers_agree;
        again.choose();
        again
    }

    pub fn choose(&mut self) {
        if self.awaits_a_problem() {
            let is_subject = |it: &Source| {
                self.problems.contains(&it.name.stem) && it.name.hint != Some(Hint::Brute)
            };
            let subjects = paths(&self.free(|it| is_solver(it) && is_subject(it)));
            self.roles.solutions = Vec::from_iter(self.settle("--sol", subjects));
            return;
        }
        self.choose_helpers();
        self.choose_solvers();
    }

    /// Whether the folder holds several problems, and nothing says which is meant.
    pub fn awaits_a_problem(&self) -> bool {
        !self.has_a_lead() && self.problems.len() > 1 && self.roles.solutions.is_empty()
    }

    fn has_a_lead(&self) -> bool {
        self.topic.is_some() || self.follows_a_driver
    }

    /// Those that have no role yet.
    pub fn unused(&self) -> Vec<&Source> {
        let is_unused = |source: &&Source| {
            let mut words = self.roles.programs().flat_map(|(_, name)| {
                let name = name.trim_start_matches("./");
                name.split(' ').chain([name])
            });
            words.all(|it| it != source.path)
        };
        self.folder.sources.iter().filter(is_unused).collect()
    }

    /// Those of them that are not about another problem. An empty file is nobody's rival.
    fn free(&self, suits: impl Fn(&Source) -> bool) -> Vec<&Source> {
        let mut free = self.unused();
        free.retain(|it| !self.is_off_topic(&it.name) && suits(it));
        narrow(free, &[&|it| !it.text.trim().is_empty()])
    }

    fn is_off_topic(&self, name: &Name) -> bool {
        self.has_a_lead()
            && self.topic.as_ref() != Some(&name.stem)
            && self.problems.contains(&name.stem)
    }

    fn is_on_topic(&self, source: &Source) -> bool {
        self.topic.as_ref() == Some(&source.name.stem)
    }

    /// The likeliest for a helper's role.
    fn likeliest<'s>(&self, candidates: Vec<&'s Source>) -> Vec<&'s Source> {
        let has_plain_name =
            |it: &Source| it.name.stem.is_empty() && !it.name.whole.ends_with(char::is_numeric);
        narrow(
            candidates,
            &[
                &|it| self.is_on_topic(it),
                &|it| self.folder.is_driven(it),
                &|it| it.name.hint.is_some(),
                &has_plain_name,
            ],
        )
    }

    /// The one candidate, if there is just one.
    fn settle(&mut self, flag: &'static str, mut candidates: Vec<String>) -> Option<String> {
        if candidates.len() > 1 {
            self.open.push((flag, candidates));
            return None;
        }
        candidates.pop()
    }
}
