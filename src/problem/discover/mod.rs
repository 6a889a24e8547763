//! Fills the open roles from a folder: by what each program does, then by which problem it is about,
//! with its name as a hint.

mod audition;
mod choice;
mod commands;
mod folder;
mod names;
mod question;
#[cfg(test)]
mod tests;
mod topic;

use std::path::Path;

use self::choice::{Choice, MAX_AUDITIONS};
pub(super) use self::folder::{Folder, Kind, is_solver};
pub(super) use self::names::{Hint, Name};
use super::{Problem, Roles, Settings};
use crate::exec::Workers;
use crate::files;
use crate::model::{Message, Result, Role, msg};
use crate::toolchain::command_line;

/// Gives a problem smaller inputs, from this seed, if its brute needs them. It is passed in because
/// `problem` may not use `engine`.
type ScaleDown = fn(&mut Problem, u64) -> Result<Option<Message>>;

/// What there is to say about the roles.
#[derive(Default)]
pub struct Discovery {
    pub filled_any: bool,
    /// Nothing told the brute from the solution, so they may be the other way round.
    pub reference_is_a_guess: bool,
    /// Nor has the user or a name singled out the solution, so a run of each may decide.
    pub may_be_reversed: bool,
    /// Neither its name nor testlib makes the checker one.
    pub checker_is_a_guess: bool,
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
    /// A likely brute that has been given no role.
    pub unused_reference: Option<String>,
}

impl Roles {
    /// With the inputs and the solution both named, it only looks for what has been left out.
    pub fn discover(
        &mut self,
        settings: &Settings,
        workers: &Workers,
        scale_down: ScaleDown,
    ) -> Result<Discovery> {
        let is_complete = self.has_inputs() && !self.solutions.is_empty();
        let (path, folder) = self.folder_to_search(is_complete)?;
        let title = Name::of(&files::name(&std::path::absolute(path)?));
        let mut choice = Choice::new(self.clone(), folder, title, !settings.judging.no_brute);
        choice.choose();
        if is_complete {
            return Ok(self.left_out(&choice));
        }

        let unsure = choice.possible_checkers();
        if !unsure.is_empty() {
            let seen = audition::checkers(&choice.roles, unsure, settings, workers)?;
            choice = choice.again(self.clone(), &seen, false);
        }
        let unsure = choice.worth_running();
        if !unsure.is_empty() {
            let seen = audition::kinds(unsure, settings, workers)?;
            choice = choice.again(self.clone(), &seen, false);
        }
        let (mut generators, mut warnings) = (choice.rival_generators(), Vec::new());
        let fitting = audition::fitting_generators(&choice.roles, &generators, settings, workers)?;
        if !fitting.is_empty() {
            generators.retain(|it| !fitting.contains(it));
            if !generators.is_empty() {
                let files = Message::list_of(&generators);
                warnings.push(msg!("plan.unfit_generators", files));
            }
            choice.settle_generators(fitting);
        }
        let rivals = choice.rivals();
        if (2..=MAX_AUDITIONS).contains(&rivals.len())
            && let Some(strangers) =
                audition::strangers(&choice.roles, &rivals, settings, workers, scale_down)?
        {
            if let Some(first) = strangers.first() {
                let command = command_line(&["duipai".to_owned(), first.clone()]);
                warnings.push(msg!(
                    "plan.strangers",
                    files = Message::list_of(&strangers),
                    command
                ));
            }
            let seen = Vec::from_iter(strangers.into_iter().map(|path| (path, Kind::Idle)));
            choice = choice.again(self.clone(), &seen, true);
        } else if choice.rivals_share_the_brutes_stem() {
            choice = choice.again(self.clone(), &[], true);
        }
        if let Some(question) = choice.question() {
            return Err(question.into());
        }
        // `duipai A.cpp` is how a contest folder is used, and there `B.cpp` is another problem.
        if let ([solution], Some(brute)) = (&self.solutions[..], &choice.roles.brute)
            && choice.reference_is_a_guess
            && choice.roles.checker.is_none()
            && Name::of(brute).is_numbered_like(&Name::of(solution))
            && audition::solve_two_problems(&choice.roles, settings, workers)?
        {
            return Err(msg!("plan.another_problems", brute, solution).into());
        }
        if let Some(name) = choice.checker_left_out() {
            warnings.push(msg!("plan.checker_left_out", name));
        }
        let discovery = Discovery {
            filled_any: choice.roles.filled() > self.filled(),
            reference_is_a_guess: choice.reference_is_a_guess,
            may_be_reversed: self.solutions.is_empty() && choice.may_be_reversed(),
            checker_is_a_guess: choice.checker_is_a_guess(),
            notes: choice.notes(),
            warnings,
            unused_reference: choice.unused_reference(),
        };
        *self = choice.roles;
        Ok(discovery)
    }

    /// The solution's own, if that is where its generator or format is.
    fn folder_to_search(&self, is_complete: bool) -> Result<(&Path, Folder)> {
        if let ([solution], false) = (&self.solutions[..], is_complete)
            && let Some(beside) = Path::new(solution).parent().filter(|it| it.is_dir())
        {
            let folder = Folder::read(beside)?;
            if folder.has_inputs() {
                return Ok((beside, folder));
            }
        }
        Ok((Path::new("."), Folder::read(Path::new("."))?))
    }

    fn filled(&self) -> usize {
        self.programs().count() + self.format.iter().count()
    }

    /// The judging programs that `fuller` has, and these roles lack.
    fn left_out(&self, fuller: &Choice) -> Discovery {
        let mut discovery = Discovery::default();
        for (role, name) in fuller.roles.helpers() {
            let judges = matches!(role, Role::Brute | Role::Checker | Role::Interactor);
            if judges && self.helpers().all(|(_, used)| used != name) {
                let who = role.title(name);
                discovery.warnings.push(msg!("plan.unused", who));
            }
        }
        if self.brute.is_none() {
            discovery.unused_reference = fuller
                .roles
                .brute
                .clone()
                .or_else(|| fuller.unused_reference());
        }
        discovery
    }
}
