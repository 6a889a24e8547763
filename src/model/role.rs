//! The parts that programs play.

use super::{Message, msg};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Generator,
    Brute,
    Solution,
    Checker,
    Validator,
    Interactor,
}

impl Role {
    /// "the brute bf.cpp"
    pub fn title(self, name: &str) -> Message {
        match self {
            Self::Generator => msg!("role.generator", name),
            Self::Brute => msg!("role.brute", name),
            Self::Solution => msg!("role.solution", name),
            Self::Checker => msg!("role.checker", name),
            Self::Validator => msg!("role.validator", name),
            Self::Interactor => msg!("role.interactor", name),
        }
    }

    pub fn flag(self) -> &'static str {
        match self {
            Self::Generator => "--gen",
            Self::Brute => "--brute",
            Self::Solution => "--sol",
            Self::Checker => "--checker",
            Self::Validator => "--validator",
            Self::Interactor => "--interactor",
        }
    }

    /// Whether it reads a case and answers it.
    pub fn is_solver(self) -> bool {
        matches!(self, Self::Solution | Self::Brute)
    }
}
