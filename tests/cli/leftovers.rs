//! However a run ends, it leaves no process, scratch folder or half a file behind.

use std::fs;
use std::time::Duration;

use duipai_generators::Dice;
use rustix::process::Signal;

use crate::programs::{LEAST, c, right, solved_by, summing, wrong};
use crate::support::{Folder, WAYS, eventually, needs};

/// How many processes have inherited this folder's own `TMPDIR`, which only those started from it
/// can have.
fn living(folder: &Folder) -> usize {
    let mark = format!("={}", folder.temporary().display());
    let environments = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|it| fs::read(it.path().join("environ")).ok());
    environments
        .filter(|environment| String::from_utf8_lossy(environment).contains(&mark))
        .count()
}

fn scratch_folders(folder: &Folder) -> usize {
    fs::read_dir(folder.temporary()).unwrap().count()
}

#[test]
fn a_sleeper_that_holds_stdout_dies_with_its_case() {
    needs!("gcc");
    let folder = solved_by(summing(
        "if (!fork()) { setsid(); if (!fork()) sleep(1000); _exit(0); }",
        "",
    ))
    .with("right.c", right())
    .with("wrapper.sh", "sleep 1000 &\nexec ./right\n");
    folder.compile("right");
    let wrapped = format!(
        "sh -c 'sleep 1000 & exec {}'",
        folder.path("right").display()
    );
    for solution in ["sol.c", &wrapped] {
        folder.every_way(&format!("--iters 20 --sol \"{solution}\""), |run| {
            run.exits(0);
            assert_eq!((living(&folder), scratch_folders(&folder)), (0, 0));
        });
    }
}

#[test]
fn a_signal_during_an_endless_loop_leaves_nothing() {
    needs!("gcc");
    let folder = solved_by(String::new());
    let started = folder.path("started");
    folder.write(
        "sol.c",
        c(&format!(
            r#"fclose(fopen("{}", "w")); fork(); for (volatile int on = 1; on;) usleep(99);"#,
            started.display()
        )),
    );
    for way in WAYS {
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let running = folder.start(
                &mut folder.command(&format!("--seed 77 --time-limit 100s --json {way}")),
                b"",
            );
            eventually(|| started.exists());
            assert!(living(&folder) > 2);
            running.signal(signal);
            let run = running.wait();
            if signal != Signal::KILL {
                let run = run.exits(130).says("INTERRUPTED").says("seed 77");
                assert!(
                    run.json["status"] == "interrupted"
                        && run.json["failures"] == serde_json::json!([]),
                    "{run}"
                );
            }
            eventually(|| living(&folder) == 0);
            assert_eq!(folder.files("failures"), [""; 0]);
            folder.remove("started");
        }
    }
}

#[test]
fn an_interrupt_while_shrinking_keeps_the_failure() {
    needs!("gcc");
    let folder = solved_by(summing("usleep(100000);", "sum++;"));
    let running = folder.start(&mut folder.command("--seed 1 --json"), b"");
    eventually(|| {
        folder
            .files("failures")
            .iter()
            .any(|name| name.ends_with(".json"))
    });
    running.signal(Signal::INT);
    running.wait().fails("WA");
    folder.run("replay failures").exits(1);
}

#[test]
fn kills_at_a_hundred_moments_leave_only_whole_files() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let line = "--keep-going --time 100s --no-retry --jobs 2";
    assert_eq!(folder.run("--seed 1").fails("WA")["input"], LEAST);
    let mut dice = Dice::new(1, 0);
    for seed in 0..100 {
        let running = folder.start(&mut folder.command(&format!("{line} --seed {seed}")), b"");
        std::thread::sleep(Duration::from_micros(dice.roll(0..=200_000) as u64));
        running.signal(Signal::KILL);
        assert_eq!(running.wait().code, None);
    }
    eventually(|| living(&folder) == 0);
    let replay = folder.run("replay failures").exits(1);
    let saved = folder
        .files("failures")
        .iter()
        .filter(|name| name.ends_with(".json"))
        .count();
    assert_eq!(replay.json["failures"].as_array().unwrap().len(), saved);
    assert_eq!((living(&folder), scratch_folders(&folder)), (0, 0));
}
