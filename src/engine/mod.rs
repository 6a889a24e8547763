//! Finds failures and shrinks them.

pub mod progress;
pub mod sampling;
pub mod search;
pub mod shrink;
