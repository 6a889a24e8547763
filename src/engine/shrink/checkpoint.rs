//! Where shrinking stopped, so that a later run can go on from there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Origin;

#[derive(Debug, Clone, Default)]
pub struct Checkpoint {
    /// The methods that are done, by name, and whether each worked.
    pub finished: BTreeMap<String, bool>,
    /// How the generator makes the certain input.
    pub origin: Origin,
    /// Of the method that was stopped.
    pub exploration: Exploration,
    /// Hashes of the inputs tried in vain since the last improvement. The passes start over, and
    /// without these a sweep that outlasts the deadline would never end.
    pub misses: Vec<u64>,
}

/// How far a method has got through its rounds: of steps out of a local minimum, or of seeds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    /// The next one, which seeds its dice.
    pub round: u32,
    /// Spent since the input last got shorter.
    pub evaluations: u32,
    pub proposals: u32,
}
