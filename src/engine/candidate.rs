//! An input to be tried, and where it came from.

use std::sync::Arc;

use crate::format::{FormatGenerator, Recipe};
use crate::model::{Case, CaseId, Generator, Result, Tape, Validity};

#[derive(Debug, Clone)]
pub struct Candidate {
    pub case: Case,
    pub origin: Origin,
    pub validity: Validity,
}

#[derive(Debug, Clone, Default)]
pub enum Origin {
    Seed(CaseId),
    /// `parent` is the case that the tape was edited from.
    Tape {
        tape: Arc<Tape>,
        parent: CaseId,
    },
    /// The user's format made it by this.
    Recipe(Arc<Recipe>),
    /// Only the input is known.
    #[default]
    Given,
}

impl Origin {
    /// The case that it is, or descends from.
    pub fn id(&self) -> Option<CaseId> {
        match *self {
            Self::Seed(id) | Self::Tape { parent: id, .. } => Some(id),
            Self::Recipe(_) | Self::Given => None,
        }
    }

    pub fn recipe(&self) -> Option<&Arc<Recipe>> {
        match self {
            Self::Recipe(recipe) => Some(recipe),
            _ => None,
        }
    }
}

impl Candidate {
    pub fn from_seed(generator: &dyn Generator, id: CaseId) -> Result<Self> {
        Ok(Self {
            case: generator.generate(id)?,
            origin: Origin::Seed(id),
            validity: generator.validity(),
        })
    }

    /// `None` if the format cannot meet it.
    pub fn from_recipe(format: &FormatGenerator, recipe: Recipe) -> Option<Self> {
        Some(Self {
            case: format.by_recipe(&recipe)?,
            origin: Origin::Recipe(Arc::new(recipe)),
            validity: Validity::Format,
        })
    }

    /// `case` is what `tape` made.
    pub fn from_tape(case: Case, tape: Arc<Tape>, parent: CaseId, validity: Validity) -> Self {
        Self {
            case,
            origin: Origin::Tape { tape, parent },
            validity,
        }
    }

    pub fn given(input: impl Into<Case>, validity: Validity) -> Self {
        Self {
            case: input.into(),
            origin: Origin::Given,
            validity,
        }
    }

    pub fn input(&self) -> &[u8] {
        &self.case.input
    }
}
