//! duipai as its users meet it: the real binary, run in a fresh folder.

#[cfg(target_os = "linux")]
mod audit;
mod bad_input;
mod blame;
mod budgets;
mod building;
mod builtin;
mod docs;
mod empty_passes;
#[cfg(target_os = "linux")]
mod file_io;
mod folders;
mod found_checkers;
#[cfg(target_os = "linux")]
mod generators;
mod interactive;
mod judging;
mod large;
#[cfg(target_os = "linux")]
mod leftovers;
mod loose_inputs;
#[cfg(target_os = "linux")]
mod machine;
mod many_solutions;
mod packages;
#[cfg(target_os = "linux")]
mod porting;
mod programs;
mod rare;
mod released;
mod replay;
mod reports;
mod same_bug;
mod shrinking;
mod support;
mod tapes;
#[cfg(target_os = "linux")]
mod undefined;
mod verbose;
mod warm_jvm;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod warm_native;
mod working_day;
