//! Which problems a folder holds, and which of them is to be tested. Each is known by its stem.

use std::collections::BTreeSet;

use super::folder::{Folder, Kind, Source, is_solver};
use super::names::{Hint, Name};
use crate::model::Role;
use crate::problem::Roles;

/// The stems that have both a solver and a helper.
pub fn problems(folder: &Folder) -> BTreeSet<String> {
    let is_subject = |it: &&Source| is_solver(it) && it.name.hint != Some(Hint::Brute);
    let (subjects, helpers): (Vec<_>, Vec<_>) = folder.sources.iter().partition(is_subject);
    let helpers = helpers.into_iter().filter(|it| it.name.hint.is_some());
    let mut problems: BTreeSet<String> = helpers.map(|it| it.name.stem.clone()).collect();
    problems.extend(folder.formats.iter().map(|it| Name::of(it).stem));
    problems.retain(|stem| !stem.is_empty() && subjects.iter().any(|it| it.name.stem == *stem));
    problems
}

/// Whether no role is named, and a driver runs a generator and two solvers.
pub fn follows_a_driver(roles: &Roles, folder: &Folder) -> bool {
    named(roles).is_empty()
        && driven(folder).any(is_generator)
        && driven(folder).filter(|it| is_solver(it)).count() > 1
}

/// The problem that is to be tested, if one stands out.
pub fn stem(roles: &Roles, folder: &Folder, problems: &BTreeSet<String>) -> Option<String> {
    if follows_a_driver(roles, folder) {
        let mut stems = driven(folder).map(|it| it.name.stem.clone());
        return stems.find(|it| problems.contains(it));
    }
    let (named, with_inputs) = (named(roles), stems_with_inputs(folder));
    let stem = match &roles.solutions[..] {
        [solution] => Some(problem_of(folder.name_of(solution), problems)),
        [] if problems.len() == 1 => problems.first().cloned(),
        // Only one of them can be tested.
        [] if named.is_empty() && with_inputs.len() == 1 => {
            problems.intersection(&with_inputs).next().cloned()
        }
        _ => {
            let mut stems = named
                .into_iter()
                .map(|it| problem_of(folder.name_of(it), problems));
            stems.find(|it| problems.contains(it))
        }
    };
    stem.filter(|it| !it.is_empty())
}

/// `a_old.cpp` is about problem `a`.
fn problem_of(name: Name, problems: &BTreeSet<String>) -> String {
    if problems.contains(&name.stem) {
        return name.stem;
    }
    let original = problems.iter().find(|it| name.is_variant_of(&Name::of(it)));
    original.cloned().unwrap_or(name.stem)
}

fn stems_with_inputs(folder: &Folder) -> BTreeSet<String> {
    let generators = folder.sources.iter().filter(|it| is_generator(it));
    let inputs = generators.map(|it| &it.path).chain(&folder.formats);
    inputs.map(|it| folder.name_of(it).stem).collect()
}

fn named(roles: &Roles) -> Vec<&String> {
    let programs = roles.programs().map(|it| it.1);
    programs.chain(&roles.format).collect()
}

fn driven(folder: &Folder) -> impl Iterator<Item = &Source> {
    folder.sources.iter().filter(|it| folder.is_driven(it))
}

fn is_generator(source: &Source) -> bool {
    source.kind == Kind::Plays(Role::Generator)
}
