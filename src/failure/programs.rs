//! The programs that a failure was found with.

use serde::{Deserialize, Serialize};

use crate::model::{CaseId, Role};
use crate::problem::Problem;
use crate::toolchain::Program;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Programs {
    pub solution: Option<Recorded>,
    pub brute: Option<Recorded>,
    pub generator: Option<Recorded>,
    pub checker: Option<Recorded>,
    pub validator: Option<Recorded>,
    pub interactor: Option<Recorded>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// As the user named it.
    pub path: String,
    pub hash: Option<String>,
    pub flags: Vec<String>,
}

impl Recorded {
    /// `None` for a built-in solver.
    fn of(program: &Program) -> Option<Self> {
        program.path()?;
        Some(Self {
            path: program.name().to_owned(),
            hash: program.hash().map(str::to_owned),
            flags: program.flags().unwrap_or_default().to_vec(),
        })
    }
}

impl Programs {
    /// `id` is the case that it was found at.
    pub fn of(problem: &Problem, solution: &Program, id: Option<CaseId>) -> Self {
        let helper = |role| problem.helper(role).and_then(Recorded::of);
        Self {
            solution: Recorded::of(solution),
            brute: helper(Role::Brute),
            generator: problem.generator_of(id).and_then(Recorded::of),
            checker: helper(Role::Checker),
            validator: helper(Role::Validator),
            interactor: helper(Role::Interactor),
        }
    }

    /// People reuse a folder and its file names for the next problem. So besides the names, the
    /// generator or the brute has to be unchanged.
    pub fn are_of_same_problem(&self, other: &Self) -> bool {
        let has_same_name = |own: &Option<Recorded>, other: &Option<Recorded>| {
            own.as_ref().map(|own| &own.path) == other.as_ref().map(|other| &other.path)
        };
        has_same_name(&self.brute, &other.brute)
            && has_same_name(&self.generator, &other.generator)
            && has_same_name(&self.interactor, &other.interactor)
            && (self.generator == other.generator
                || (self.brute.is_some() && self.brute == other.brute))
    }
}
