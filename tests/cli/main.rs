//! duipai as its users meet it: the real binary, run in a fresh folder.

mod bad_input;
mod blame;
mod budgets;
mod building;
mod builtin;
mod docs;
mod empty_passes;
mod interactive;
mod judging;
mod large;
#[cfg(target_os = "linux")]
mod leftovers;
mod many_solutions;
mod programs;
mod rare;
mod released;
mod replay;
mod reports;
mod shrinking;
mod support;
mod tapes;
#[cfg(target_os = "linux")]
mod undefined;
mod verbose;
mod working_day;
