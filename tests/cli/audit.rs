//! Bugs that a fork server hides, and failures that come and go.

use std::os::unix::fs::PermissionsExt;

use crate::programs::{IS_FORKED, problem, right, solved_by, summing};
use crate::support::needs;

#[test]
fn a_pass_is_audited_in_fresh_processes_of_a_dynamic_build() {
    needs!("gcc");
    let run = solved_by(right())
        .run("--iters 40")
        .exits(0)
        .says("in fresh processes");
    assert!(run.count("audited") > 0);

    let only_when_fresh = format!("int right = sum; {IS_FORKED} sum = right + (sum == right);");
    let only_when_dynamic = "unsigned long getauxval(unsigned long); sum += getauxval(7) != 0;";
    for bug in [only_when_fresh.as_str(), only_when_dynamic] {
        let failure = solved_by(summing("", bug))
            .run("--iters 40 --seed 1")
            .fails("WA");
        assert_eq!(
            [&failure["input"], &failure["flaky"]],
            [&"1\n1\n".into(), &serde_json::Value::from(false)]
        );
    }
}

#[test]
fn a_hang_that_does_not_recur_is_a_flaky_tle() {
    needs!("gcc");
    let folder = problem().with("mark", "");
    let hang = format!(
        "for (volatile int on = !remove({:?}); on;) {{}}",
        folder.path("mark")
    );
    folder.write("sol.c", summing(&hang, ""));
    let run = folder
        .run("--iters 20 --time-limit 200ms")
        .says("ran out of CPU time");
    assert_eq!(run.fails("TLE")["flaky"], true);
}

#[test]
fn launches_that_stall_twice_are_not_blamed() {
    needs!("gcc");
    let folder = problem().with("real.c", right());
    folder.compile("real");
    let here = folder.path("").display().to_string();
    let launch = format!(
        "#!/bin/sh\necho >> {here}count\n[ $(wc -l < {here}count) -le 2 ] && sleep 9\nexec {here}real\n"
    );
    folder.write("launch", launch);
    std::fs::set_permissions(
        folder.path("launch"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    folder
        .run("--sol ./launch --iters 3 --jobs 1 --time-limit 100ms")
        .exits(0);
}

#[test]
fn a_pass_that_the_clock_cut_short_names_the_slow_program() {
    needs!("gcc");
    let folder = solved_by(right()).with(
        "brute.c",
        summing("while (clock() < CLOCKS_PER_SEC / 4) {}", ""),
    );
    let run = folder.run("--iters 300 --time 300ms --jobs 1").exits(0);
    run.says("so a pass says little: the brute brute.c takes");
}

#[test]
fn shrinking_one_solution_does_not_take_anothers_time() {
    needs!("gcc");
    let folder = problem()
        .with("class/early.c", summing("", "usleep(300000); sum++;"))
        .with("class/late.c", summing("", "sum += sum % 5 == 2;"));
    let run = folder.run("--sol class --seed 1 --phases random --time 2s --shrink-time 2s");
    assert_eq!(run.exits(1).json["solutions"][1]["verdict"], "WA");
}
