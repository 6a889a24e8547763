//! What a shrink comes to does not depend on time, and one that is stopped is resumed.

use crate::programs::{FORMAT, LEAST, solved_by, wrong};
use crate::support::{Folder, needs};

const STOPPED: &str = "stopped at its deadline";

#[test]
#[cfg(unix)]
fn a_slower_solution_gives_the_same_input_in_the_same_tries() {
    use crate::programs::summing;

    needs!("gcc");
    let bug = "sum += n > 2 && sum % 7 == 3;";
    let result = |first: &str, options: &str| {
        let folder = solved_by(summing(first, bug));
        folder.compile("sol");
        let run = folder.run(&format!(
            "--format 'n: 1..8; a[n]: 0..99' --brute brute.c --seed 1 {options}"
        ));
        let run = run.never_says(STOPPED);
        let shrunk = run.stderr.lines().find(|line| line.contains(" tries."));
        (run.fails("WA")["input"].clone(), shrunk.unwrap().to_owned())
    };
    let fast = result("", "--sol ./sol --jobs 1 --shrink-time 1h");
    let slow = result(
        "usleep(2000);",
        r#"--sol "sh -c ./sol" --jobs 3 --shrink-time 10m"#,
    );
    assert_eq!(fast.0, "3\n0 0 3\n");
    assert_eq!(fast, slow);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_shrink_that_reaches_the_deadline_says_so_and_the_next_run_finishes_it() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let stopped = folder
        .run("--seed 1 --shrink-time 0s")
        .says(STOPPED)
        .fails("WA");
    assert_eq!(stopped["shrunk"], false);
    assert_ne!(stopped["input"], LEAST);

    let finished = folder.run("--seed 2").never_says(STOPPED).fails("WA");
    assert_eq!(
        [&finished["input"], &finished["validity"]],
        [LEAST, "generator"]
    );
    assert_eq!(finished["shrunk"], true);
    for field in ["seed", "case", "original_input"] {
        assert_eq!(finished[field], stopped[field]);
    }
    assert_eq!(folder.files("failures").len(), 2, "the file and its input");
}

#[test]
fn a_finished_failure_is_not_shrunk_again() {
    let folder = Folder::new();
    let line = "p3208 --solver not-least --seed 1";
    let first = folder.run(line).says("Shrunk from").fails("WA");
    assert_eq!(
        folder.run(line).never_says("Shrunk from").fails("WA"),
        first
    );
}

#[test]
fn a_sample_and_a_given_input_are_resumed_too() {
    needs!("gcc");
    let roles = format!("{FORMAT} --brute brute.c --sol sol.c");
    for line in [roles.clone(), format!("shrink 1.in {roles}")] {
        let folder = solved_by(wrong())
            .with("1.in", "3\n5 95 7\n")
            .with("1.out", "107\n");
        folder
            .run(&format!("{line} --shrink-time 0s"))
            .says(STOPPED)
            .fails("WA");
        let finished = folder.run(&line).says("its shrinking goes on").fails("WA");
        assert_eq!(finished["input"], LEAST);
        assert_eq!(folder.files("failures").len(), 2, "{line}");
    }
}

#[test]
fn a_saved_tape_that_no_longer_fits_gives_way_to_the_seed() {
    let folder = Folder::new();
    let line = "p3956 --solver straight-spells --seed 1";
    let run = folder.run(&format!("{line} --shrink-time 0s"));
    let mut stopped = run.fails("WA");
    stopped["resume"]["tape"] = "1:2 3:4".into();
    folder.write(run.saved_path(0), stopped.to_string());
    let finished = folder.run(line).says("its shrinking goes on").fails("WA");
    assert_eq!(finished["input"], "2 2\n1 1 0\n2 2 0\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_generator_too_slow_to_sample_still_leaves_time_to_shrink() {
    use crate::programs::{FIXED, c};

    needs!("gcc");
    // The samples alone would take 15 s at the least.
    let folder = solved_by(wrong()).with("gen.c", c(&format!("usleep(200000); {FIXED}")));
    folder.compile("gen");
    let failure = folder
        .run("--gen ./gen --brute brute.c --sol sol.c --seed 1 --jobs 4 --shrink-time 12s")
        .says("deadline")
        .fails("WA");
    assert_eq!(failure["shrunk"], false);
    assert_ne!(failure["input"], failure["original_input"]);
}

#[test]
fn a_saved_input_that_is_given_to_shrink_is_left_in_place() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let roles = format!("{FORMAT} --brute brute.c --sol sol.c");
    let found = folder.run(&format!("{roles} --seed 1 --no-shrink"));
    let (saved, given) = (
        found.fails("WA"),
        found.saved_path(0).replace(".json", ".in"),
    );
    let shrunk = folder.run(&format!("shrink {given} {roles}")).fails("WA");
    assert_eq!(shrunk["input"], LEAST);
    assert_eq!(saved["input"], folder.read(&given));
    assert_eq!(found.failure(0), saved);
}

#[test]
fn an_input_that_was_flaky_once_is_shrunk_when_it_fails_every_time() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let roles = format!("{FORMAT} --brute brute.c --sol sol.c");
    let found = folder.run(&format!("{roles} --seed 1 --no-shrink"));
    let mut saved = found.fails("WA");
    saved["flaky"] = true.into();
    folder.write(found.saved_path(0), saved.to_string());
    folder.write("given.txt", saved["input"].as_str().unwrap());
    let shrunk = folder.run(&format!("shrink given.txt {roles}")).fails("WA");
    assert_eq!(shrunk["input"], LEAST);
    assert_eq!(shrunk["flaky"], false);
}

#[test]
fn work_that_was_done_is_only_skipped_under_the_same_programs_and_rules() {
    needs!("gcc");
    let resumed = |solution: String, options: &str| {
        let folder = solved_by(wrong());
        let line = format!("{FORMAT} --brute brute.c --sol sol.c --seed 1");
        let run = folder.run(&format!("{line} --shrink-time 0s"));
        let mut stopped = run.fails("WA");
        stopped["resume"]["finished"]["tape"] = true.into();
        folder.write(run.saved_path(0), stopped.to_string());
        folder.write("sol.c", solution);
        folder.run(&format!("{line} {options}")).fails("WA")["input"].clone()
    };
    assert_ne!(resumed(wrong(), ""), LEAST);
    assert_eq!(resumed(wrong() + "// edited\n", ""), LEAST);
    assert_eq!(resumed(wrong(), "--time-limit 7s"), LEAST);
}

#[test]
#[cfg(unix)]
fn a_sample_is_shrunk_though_the_brute_is_slow() {
    needs!("gcc");
    let slow = crate::programs::summing(
        "",
        "while (sum == 90 && most == 90 && clock() < 0.7 * CLOCKS_PER_SEC) {}",
    );
    let folder = solved_by(wrong())
        .with("brute.c", slow)
        .with("1.in", "2\n90 0\n")
        .with("1.out", "90\n");
    let run = folder.run(&format!("{FORMAT} --brute brute.c --sol sol.c"));
    assert_eq!(run.fails("WA")["input"], LEAST);
}

#[test]
fn the_deadline_is_reported_for_one_of_many_solutions_too() {
    needs!("gcc");
    let folder = solved_by(wrong()).with("right.c", crate::programs::right());
    let line = "--gen gen.c --brute brute.c --sol sol.c --sol right.c --seed 1 --iters 50";
    let stopped = folder.run(&format!("{line} --shrink-time 0s"));
    assert_eq!(stopped.says(STOPPED).fails("WA")["shrunk"], false);
    assert_eq!(
        folder.run(line).never_says(STOPPED).fails("WA")["input"],
        LEAST
    );
}
