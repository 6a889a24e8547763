//! The built-in problems, which need nothing but Rust.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Folder, in_repository};

const PROBLEMS: [&str; 3] = ["p3208", "p8050", "p3956"];

fn total(counts: &Value) -> u64 {
    counts
        .as_object()
        .unwrap()
        .values()
        .map(|count| count.as_u64().unwrap())
        .sum()
}

#[test]
fn every_right_solver_passes_and_every_case_is_accounted_for() {
    for (line, shapes) in [
        ("P3208", 9),
        ("p8050", 10),
        ("p8050 --solver enumerate", 10),
        ("p3956", 11),
    ] {
        let run = Folder::new()
            .run(&format!("{line} --iters 2000 --seed 5"))
            .exits(0);
        assert_eq!(
            (run.count("cases"), total(&run.json["shapes"])),
            (2000, 2000)
        );
        assert_eq!(run.json["shapes"].as_object().unwrap().len(), shapes);
        assert_eq!(total(&run.json["oracles"]) + run.count("repeats"), 2000);
        assert!(
            run.count("distinct_inputs") > 1500 && run.json["seed"] == "5",
            "{run}"
        );
    }
}

#[test]
fn statement_style_inputs_get_their_answers() {
    let folder = Folder::new();
    for (problem, input, answer) in [
        ("p3208", "2 3 3\n0 0 0\n0 4 7\n", "0 1 2\n1 2 2\n"),
        ("p8050", "1 1 1 2 5\n7\n8 999999\n", "6\n"),
        ("p3956", "3 3\n1 1 0\n1 2 1\n2 3 1\n", "5\n"),
        ("p3956", "3 1\n1 1 0\n", "-1\n"),
    ] {
        for solver in ["fast", "brute"] {
            assert_eq!(
                folder
                    .pipe(&format!("solve {problem} --solver {solver}"), input)
                    .exits(0)
                    .stdout,
                answer
            );
        }
    }
}

/// Each planted bug, with its verdict and an input of the least size and values that shows it.
const MINIMA: [(&str, &str, &str); 9] = [
    ("p3208 --solver not-least", "WA", "2 1 2\n0\n0\n"),
    ("p3208 --solver stale-bounds", "WA", "3 1 2\n0\n0\n0\n"),
    ("p3208 --solver allows-p", "WA", "2 2 2\n0 0\n0 2\n"),
    ("p8050 --solver ignores-k", "WA", "0 0 1 1 1\n999999\n"),
    (
        "p8050 --solver restarts-colours",
        "WA",
        "1 1 1 2 0\n1\n999999 0\n",
    ),
    (
        "p8050 --solver misses-1000",
        "RE",
        "0 0 1 2 0\n1000 999999\n",
    ),
    (
        "p3956 --solver right-down",
        "WA",
        "4 6\n1 1 0\n1 2 0\n1 4 0\n2 4 0\n3 3 0\n4 3 0\n",
    ),
    (
        "p3956 --solver straight-spells",
        "WA",
        "2 2\n1 1 0\n2 2 0\n",
    ),
    (
        "p3956 --solver coloured-target",
        "WA",
        "2 2\n1 1 0\n1 2 0\n",
    ),
];

#[test]
fn each_planted_bug_shrinks_to_its_minimum_from_many_seeds() {
    let listing = Folder::new().pipe("list", "").exits(0).stdout;
    assert_eq!(listing.matches("planted bug").count(), MINIMA.len());
    for (line, verdict, minimum) in MINIMA {
        for seed in 1..=8 {
            let failure = Folder::new()
                .run(&format!("{line} --seed {seed} --jobs 1"))
                .fails(verdict);
            assert_eq!(
                [&failure["input"], &failure["validity"]],
                [minimum, "generator"],
                "{line} --seed {seed}"
            );
        }
    }
}

#[test]
fn an_exponential_solver_gets_a_tle_that_shrinks() {
    let folder = Folder::new();
    let failure = folder
        .run("p3208 --solver dfs --seed 1 --time-limit 10ms")
        .fails("TLE");
    let [input, original] =
        ["input", "original_input"].map(|field| failure[field].as_str().unwrap());
    assert!(
        input.len() < original.len() && input.split_whitespace().count() < 40,
        "{input}"
    );
    folder.pipe("validate p3208", input).exits(0);
    folder.run("replay failures").fails("TLE");
    folder.run("replay failures --solver fast").exits(0);
}

#[test]
fn a_seed_means_the_same_failure_at_any_number_of_jobs() {
    let files = [1, 2, 5].map(|jobs| {
        Folder::new()
            .run(&format!("p3956 --solver right-down --seed 3 --jobs {jobs}"))
            .fails("WA")
    });
    assert!(files.iter().all(|file| *file == files[0]));
    let (folder, case) = (Folder::new(), &files[0]["case"]);
    assert_eq!(
        files[0]["original_input"],
        folder
            .pipe(&format!("gen p3956 --seed 3 --index {case}"), "")
            .stdout
    );
}

#[test]
fn a_failure_is_shown_with_its_board_and_a_replay_command_that_works() {
    let folder = Folder::new();
    let run = folder
        .pipe("p3956 --solver coloured-target", "")
        .exits(1)
        .says("board\n    R R\n    . .")
        .says("^^");
    let command = run
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("Replay: duipai "))
        .unwrap();
    folder.run(command).fails("WA");
}

#[test]
fn keeping_going_saves_equal_failures_once() {
    let folder = Folder::new();
    let run = folder.run("p8050 --solver ignores-k --seed 1 --iters 40 --keep-going");
    run.fails("WA");
    assert_eq!(
        (run.count("cases"), folder.files("failures").len()),
        (40, 2)
    );
}

#[test]
fn shards_are_disjoint_and_together_equal_one_run() {
    let failing = |shard: &str| {
        let run = Folder::new().run(&format!(
            "p3956 --solver right-down --seed 4 --iters 901 --keep-going --no-shrink {shard}"
        ));
        let failures = run.json["failures"].as_array().unwrap().iter();
        (
            run.count("cases"),
            failures
                .map(|failure| failure["case"].as_u64().unwrap())
                .collect::<BTreeSet<_>>(),
        )
    };
    let (whole, parts) = (
        failing(""),
        ["--shard 1/3", "--shard 2/3", "--shard 3/3"].map(failing),
    );
    assert_eq!(parts.each_ref().map(|part| part.0), [301, 300, 300]);
    let mut together: Vec<u64> = parts.into_iter().flat_map(|part| part.1).collect();
    together.sort_unstable();
    assert!(together.len() > 10 && together.into_iter().eq(whole.1));
    Folder::new().run("all --shard 1/3").exits(2).says("--seed");
}

#[test]
fn all_shares_its_time_among_the_problems() {
    let run = Folder::new()
        .run("all --time 1s --seed 1 --shard 2/4")
        .exits(0);
    let parts = run.json["problems"].as_array().unwrap();
    assert!(
        parts.iter().map(|part| &part["problem"]).eq(PROBLEMS)
            && parts.iter().all(|part| part["cases"] != 0)
    );
}

#[test]
fn a_run_with_no_seed_picks_one_and_prints_it() {
    let seeds = [(); 2].map(|()| {
        let run = Folder::new().run("p8050 --iters 5").exits(0);
        let seed = run.json["seed"].as_str().unwrap().to_owned();
        run.says(&format!("seed {seed}"));
        seed
    });
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn the_committed_failures_still_fail_and_the_fast_solvers_pass_them() {
    let folder = Folder::new();
    let line = format!(
        "replay '{}'",
        in_repository("failures/regressions").display()
    );
    for (flags, code, result) in [("", 1, "still_fails"), ("--solver fast", 0, "fixed")] {
        let run = folder.run(&format!("{line} {flags}")).exits(code);
        let replays = run.json["replays"].as_array().unwrap();
        assert!(
            replays.len() >= 4 && replays.iter().all(|replay| replay["result"] == result),
            "{run}"
        );
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_summary() {
    let folder = Folder::new();
    let mut running = folder.start(
        &mut folder.command("p8050 --time 10m --seed 9 --jobs 1"),
        b"",
    );
    running.await_words("p8050 fast: seed 9", 1);
    running.signal(rustix::process::Signal::INT);
    running
        .wait()
        .exits(130)
        .says("INTERRUPTED")
        .says("distinct inputs");
}
