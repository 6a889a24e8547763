//! An input at the format's limits, which a set of tests should have.

use super::Evaluator;
use super::phases::large;
use crate::model::{Case, CaseId, Result};
use crate::problem::Problem;

/// So many recipes are tried, for one that the validator accepts.
const ATTEMPTS: u64 = 16;

pub fn largest_input(problem: &Problem) -> Result<Option<Case>> {
    let Some(format) = &problem.format else {
        return Ok(None);
    };
    let (evaluator, size) = (Evaluator::new(problem), large::full_size(problem));
    for index in 0..ATTEMPTS {
        if let Some(candidate) = large::nth(format, size, CaseId { seed: 0, index })
            && evaluator.validate(&candidate)?.is_ok()
        {
            return Ok(Some(candidate.case));
        }
    }
    Ok(None)
}
