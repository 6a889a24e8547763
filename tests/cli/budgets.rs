//! What a shrink comes to does not depend on time, and one that is stopped is resumed.

use crate::programs::{LEAST, solved_by, summing, wrong};
use crate::support::{Folder, needs};

const STOPPED: &str = "stopped at its deadline";

#[test]
#[cfg(unix)]
fn a_slower_solution_gives_the_same_input_in_the_same_tries() {
    needs!("gcc");
    let bug = "sum += n > 2 && sum % 7 == 3;";
    let result = |first: &str, options: &str| {
        let folder = solved_by(summing(first, bug));
        folder.compile("sol");
        let run = folder.run(&format!(
            "--format 'n: 1..8; a[n]: 0..99' --brute brute.c --seed 1 {options}"
        ));
        let run = run.never_says(STOPPED);
        let shrunk = run.stderr.lines().find(|line| line.starts_with("Shrunk"));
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
