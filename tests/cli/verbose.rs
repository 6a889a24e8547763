//! What `-v` tells.

use crate::programs::{c, right, solved_by};
use crate::support::needs;

#[test]
#[cfg(target_os = "linux")]
fn it_names_each_choice_phase_and_pass_and_changes_no_result() {
    use crate::programs::wrong;

    needs!("gcc");
    let quiet = solved_by(wrong())
        .run("--seed 1")
        .never_says("phase random");
    let verbose = solved_by(wrong())
        .run("--seed 1 -v")
        .says("the brute brute.c: ")
        .says("-O2")
        .says("sol.c runs in a warm process")
        .says("phase random ended: evaluations")
        .says("shrink method tape: evaluations")
        .says("pass cut-counted: evaluations");
    assert_eq!(verbose.fails("WA"), quiet.fails("WA"));
}

#[test]
fn it_names_the_protocol_in_either_language() {
    needs!("gcc");
    let folder = solved_by(right()).with("checker.c", c("return 42;"));
    folder
        .run("--iters 5 -v")
        .says("the Kattis protocol, as detected");
    folder
        .run("--iters 5 -v --lang zh")
        .says("Kattis 协议")
        .never_says("phase ");
}

#[test]
#[cfg(target_os = "linux")]
fn it_tells_of_a_fallback() {
    use crate::programs::{IS_FORKED, summing};

    needs!("gcc");
    solved_by(summing("", IS_FORKED))
        .run("--iters 50 -v")
        .exits(0)
        .says("sol.c no longer runs by a fork server, but as a fresh process");
}
