//! Chooses among a folder's candidates for each role.

use std::collections::BTreeSet;
use std::path::Path;

use super::folder::{Folder, Kind, Source, is_solver};
use super::names::{Hint, Name};
use super::topic;
use crate::model::Role;
use crate::problem::Roles;
use crate::toolchain::Language;

/// Building more sources than this to see what they do would take longer than asking.
pub const MAX_AUDITIONS: usize = 8;
/// Among more unrelated solvers than this, none is likely to be the brute.
const MAX_LIKELY: usize = 3;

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

    /// After a choice that has left something open, the sources that only a run can place. No script
    /// that might change the user's files is among them.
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
        let mut unsure: Vec<&Source> = self.folder.sources.iter().filter(is_unsure).collect();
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

    /// A file that may be a brute, though nothing ties it to the solution or it cannot be built.
    pub fn unused_reference(&self) -> Option<String> {
        let solution = self.folder.name_of(self.roles.solutions.first()?);
        if !self.wants_brute || self.roles.brute.is_some() {
            return None;
        }
        let mut files = paths(&self.free(|it| it.mentions.input && it.kind == Kind::Driver));
        files.extend_from_slice(&self.folder.unknown);
        files.extend_from_slice(&self.folder.executables);
        let is_its_brute = |file: &String| {
            let name = Name::of(file);
            name.hint == Some(Hint::Brute)
                && (name.stem.is_empty() || name.stem == solution.stem)
                && name.whole != solution.whole
        };
        let others = self.free(|it| is_solver(it) && !it.name.is_numbered_like(&solution));
        let other = others.first().filter(|_| others.len() <= MAX_LIKELY);
        let other = other.copied().or_else(|| self.lone_brute_for(&solution));
        (files.into_iter().find(is_its_brute)).or(other.map(|it| it.path.clone()))
    }

    /// `new.cpp` may be another try at `a.cpp`, but `b.cpp` is the next problem.
    fn lone_brute_for(&self, solution: &Name) -> Option<&Source> {
        let mut brutes = self.unused();
        brutes.retain(|it| is_solver(it) && hinted(Hint::Brute)(it));
        let [brute] = brutes[..] else { return None };
        let is_a_problem = self.problems.contains(&solution.stem)
            || Name::of(&brute.name.stem).is_numbered_like(solution);
        (!is_a_problem).then_some(brute)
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
        self.choose_inputs();
        self.roles.checker = self.helper(Role::Checker, "--checker", self.roles.checker.clone());
        self.roles.validator =
            self.helper(Role::Validator, "--validator", self.roles.validator.clone());
        self.roles.interactor = self.helper(
            Role::Interactor,
            "--interactor",
            self.roles.interactor.clone(),
        );
        if self.wants_brute && self.roles.brute.is_none() {
            self.choose_named_brute();
        }
        let needs_reference = self.wants_brute
            && self.roles.brute.is_none()
            && self.roles.interactor.is_none()
            && self.open.iter().all(|it| it.0 != "--brute");
        if self.roles.solutions.is_empty() {
            self.choose_solutions(needs_reference);
        }
        if needs_reference && self.roles.brute.is_none() {
            self.choose_other_solver();
        }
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

    fn formats(&self) -> Vec<String> {
        let mut formats = self.folder.formats.clone();
        formats.retain(|it| !self.is_off_topic(&Name::of(it)));
        let is_on_topic = |it: &String| self.topic == Some(Name::of(it).stem);
        if formats.iter().any(is_on_topic) {
            formats.retain(is_on_topic);
        }
        formats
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

    fn helper(&mut self, role: Role, flag: &'static str, named: Option<String>) -> Option<String> {
        // A driver that compares the outputs itself has no use for another problem's checker.
        let is_left_out = |it: &Source| {
            role == Role::Checker
                && self.follows_a_driver
                && !self.folder.is_driven(it)
                && !self.is_on_topic(it)
        };
        let candidates = self.free(|it| it.kind == Kind::Plays(role) && !is_left_out(it));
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

    fn choose_named_brute(&mut self) {
        // `f_brute.cpp` belongs to `f.cpp`, even if that reads nothing and so makes no problem.
        let is_anothers = |it: &Source| {
            let mut sources = self.folder.sources.iter();
            self.topic.is_some()
                && !self.is_on_topic(it)
                && sources.any(|other| other.name.hint.is_none() && other.name.stem == it.name.stem)
        };
        let takes_part = |it: &Source| {
            let is_in_the_test = if self.follows_a_driver {
                self.folder.is_driven(it)
            } else {
                !is_anothers(it)
            };
            is_solver(it) && is_in_the_test
        };
        let mut brutes = self.free(|it| takes_part(it) && hinted(Hint::Brute)(it));
        let others = self.free(|it| takes_part(it) && !hinted(Hint::Standard)(it));
        if brutes.is_empty() && (!others.is_empty() || !self.roles.solutions.is_empty()) {
            brutes = self.free(|it| takes_part(it) && hinted(Hint::Standard)(it));
        }
        let mut brutes = self.likeliest(brutes);
        // Any brute for this problem will do.
        if brutes.iter().all(|it| it.name.stem == brutes[0].name.stem) {
            brutes.truncate(1);
        }
        let is_a_guess = matches!(&brutes[..], [only] if only.has_a_doubtful_hint);
        self.roles.brute = self.settle("--brute", paths(&brutes));
        self.reference_is_a_guess = is_a_guess;
    }

    fn choose_solutions(&mut self, needs_reference: bool) {
        // `good_pairs.py` may be a problem's name, but a second `bf.cpp` is only another brute.
        let solvers = self.free(|it| {
            is_solver(it)
                && !(hinted(Hint::Brute)(it) && (it.name.stem.is_empty() || self.is_on_topic(it)))
        });
        let solvers = narrow(
            solvers,
            &[
                &|it| !hinted(Hint::Brute)(it),
                &|it| it.mentions.input,
                &|it| self.folder.is_driven(it),
            ],
        );
        let is_original = |it: &Source| {
            solvers
                .iter()
                .all(|other| other.path == it.path || other.name.is_variant_of(&it.name))
        };
        let mut likeliest = narrow(
            solvers.clone(),
            &[
                &|it| self.is_on_topic(it),
                &hinted(Hint::Solution),
                &|it| it.name.whole == self.title.whole,
                &is_safe_to_try,
                &is_original,
            ],
        );
        if needs_reference && (likeliest.len() == 2 || (self.solvers_agree && likeliest.len() > 2))
        {
            // A brute is usually the shortest.
            likeliest.sort_by_key(|it| (it.name.casts_doubt(), it.mentions.length));
            likeliest.remove(0);
        }
        if self.solvers_agree {
            self.roles.solutions = paths(&likeliest);
        } else {
            // The command that a question offers compares the first two.
            let is_alone = |it: &Source| {
                let mut others = solvers.iter().filter(|other| other.path != it.path);
                others.all(|other| other.name.stem != it.name.stem)
            };
            likeliest.sort_by_key(|it| is_alone(it));
            let solution = self.settle("--sol", paths(&likeliest));
            self.roles.solutions.extend(solution);
        }
    }

    /// For a reference that no name points to.
    fn choose_other_solver(&mut self) {
        let Some(solution) = self.roles.solutions.first() else {
            // Beside a solution that has to be asked for, its rivals are the candidates.
            if let Some((_, rivals)) = self.open.iter().find(|it| it.0 == "--sol") {
                let mut rivals = rivals.clone();
                rivals.rotate_left(1);
                self.open.push(("--brute", rivals));
            }
            return;
        };
        let solution = self.folder.name_of(solution);
        let is_related = |it: &Source| {
            it.name.is_variant_of(&solution)
                || solution.is_variant_of(&it.name)
                || self.is_on_topic(it)
        };
        let mut others = self.free(|it| {
            is_solver(it) && (is_safe_to_try(it) || is_related(it) || self.folder.is_driven(it))
        });
        // Where each problem has inputs under its own name, another name is another problem.
        let mut inputs = self.roles.generators.iter().chain(&self.roles.format);
        if inputs.any(|it| self.topic == Some(self.folder.name_of(it).stem)) {
            others.retain(|it| is_related(it) || self.folder.is_driven(it));
        }
        let mut others = narrow(others, &[&|it| self.folder.is_driven(it), &is_related]);
        if self.solvers_agree {
            others.sort_by_key(|it| it.mentions.length);
            others.truncate(1);
        }
        self.roles.brute = self.settle("--brute", paths(&others));
        self.reference_is_a_guess = self.roles.brute.is_some();
    }
}
