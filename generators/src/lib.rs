//! The source of random draws, and the input of each built-in problem: how to generate, print and
//! parse it.
//!
//! No solving code lives here, so the brute and the fast solvers have no mistake to share.

mod dice;
mod draws;
mod matrix;
mod problem;
mod reader;

pub mod p3208;
pub mod p3956;
pub mod p8050;

pub use dice::Dice;
pub use draws::{Draw, Draws};
pub use matrix::Matrix;
pub use problem::{Generated, Phrase, Problem, Steps, Stop};
pub use reader::{Flaw, InputError, Reader};
