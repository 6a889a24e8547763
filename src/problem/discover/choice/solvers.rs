//! Chooses the solution and its reference.

use super::{Choice, hinted, is_safe_to_try, narrow, paths};
use crate::problem::discover::folder::{Kind, Source, is_solver};
use crate::problem::discover::names::{Hint, Name};

/// Among more unrelated solvers than this, none is likely to be the brute.
const MAX_LIKELY: usize = 3;

impl Choice {
    pub(super) fn choose_solvers(&mut self) {
        if self.wants_brute && self.roles.brute.is_none() {
            self.choose_named_brute();
        }
        let needs_reference = self.wants_brute
            && !self.is_judged_by_the_checker_alone()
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

    /// Whether a driver runs only one solver, and a checker that wants no answer.
    fn is_judged_by_the_checker_alone(&self) -> bool {
        let sources = self.folder.sources.iter();
        let driven = Vec::from_iter(sources.filter(|it| self.folder.is_driven(it)));
        let is_the_checker = |it: &&&Source| self.roles.checker.as_ref() == Some(&it.path);
        let checker = driven.iter().find(is_the_checker);
        checker.is_some_and(|it| !it.mentions.answer)
            && driven.iter().filter(|it| is_solver(it)).count() == 1
    }

    /// Whether no name speaks against swapping the solution and its guessed reference.
    pub fn may_be_reversed(&self) -> bool {
        let ([solution], Some(brute)) = (&self.roles.solutions[..], &self.roles.brute) else {
            return false;
        };
        let claim = |path| self.claim_to_be_tested(&self.folder.name_of(path));
        self.reference_is_a_guess && claim(solution) <= claim(brute)
    }

    /// The strongest sign comes first.
    fn claim_to_be_tested(&self, name: &Name) -> [bool; 4] {
        [
            name.casts_doubt(),
            name.hint == Some(Hint::Solution),
            name.whole == self.title.whole,
            name.has_a_problems_number(),
        ]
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
            likeliest.sort_by_key(|it| (self.claim_to_be_tested(&it.name), it.mentions.length));
            likeliest.remove(0);
        }
        if self.solvers_agree {
            self.roles.solutions = paths(&likeliest);
        } else {
            // The command that a question offers compares the first two.
            let is_alone = |it: &Source| {
                let mut others = solvers.iter().filter(|other| other.path != it.path);
                let is_kin = |a: &Name, b: &Name| a.stem == b.stem || a.is_variant_of(b);
                !others.any(|other| is_kin(&it.name, &other.name) || is_kin(&other.name, &it.name))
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
