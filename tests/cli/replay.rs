//! Saved failures: how they are kept, run again, and never trusted.

use serde_json::{Value, json};

use crate::programs::{BUG, LEAST, c, right, solved_by, summing, wrong};
use crate::support::{Folder, needs};

/// A folder with one saved failure, and that failure's path.
fn failed(solution: String, flags: &str) -> (Folder, String) {
    let folder = solved_by(solution);
    let path = folder
        .run(&format!("--seed 1 --iters 500 {flags}"))
        .exits(1)
        .saved_path(0)
        .to_owned();
    (folder, path)
}

fn edit(folder: &Folder, path: &str, change: impl FnOnce(&mut Value)) {
    let mut failure: Value = serde_json::from_str(&folder.read(path)).unwrap();
    change(&mut failure);
    folder.write("edited.json", failure.to_string());
}

#[test]
fn one_file_and_the_solution_are_enough() {
    needs!("gcc");
    let (folder, path) = failed(wrong(), "");
    assert_eq!(folder.read(&path.replace(".json", ".in")), LEAST);
    assert_eq!(folder.files("failures").len(), 2);
    let student = Folder::new()
        .with("bug.json", folder.read(&path))
        .with("sol.c", wrong())
        .with("mended.c", right());
    student
        .run("replay bug.json")
        .exits(1)
        .says("still fails (WA)");
    student
        .run("replay bug.json --sol mended.c")
        .exits(0)
        .says("fixed");
}

#[test]
fn a_changed_reference_is_neither_fixed_nor_failing() {
    needs!("gcc");
    let (folder, _) = failed(wrong(), "");
    folder
        .with("brute.c", summing("", "sum *= 2;"))
        .run("replay failures")
        .exits(2)
        .says("answer changed");
}

#[test]
fn a_new_run_retries_saved_failures_first() {
    needs!("gcc");
    let (folder, path) = failed(wrong(), "");
    let again = folder.run("--seed 2").says("saved by an earlier run");
    again.fails("WA");
    assert_eq!(
        (
            again.count("retried"),
            again.count("cases"),
            again.saved_path(0)
        ),
        (1, 0, path.as_str())
    );
    folder.write(
        "gen.c",
        crate::programs::generator("srand(atoi(argv[1]) / 2);"),
    );
    folder
        .run("--seed 2")
        .exits(1)
        .says("the generator has changed");
    assert_eq!(
        folder
            .with("other.c", right())
            .run("--sol other.c --iters 9")
            .exits(0)
            .count("retried"),
        0
    );
}

#[test]
fn a_failure_that_was_never_shrunk_is_shrunk_by_the_next_run() {
    needs!("gcc");
    let (folder, _) = failed(wrong(), "--no-shrink");
    assert_eq!(folder.run("--seed 2").fails("WA")["input"], LEAST);
    assert_eq!(folder.files("failures").len(), 2);
}

#[test]
fn limits_and_rules_come_from_the_file() {
    needs!("gcc");
    let (folder, _) = failed(
        summing("", r#"printf(" ");"#),
        "--compare exact --no-shrink",
    );
    folder.run("replay failures").exits(1);
    folder.run("replay failures --compare tokens").exits(0);
    let (folder, _) = failed(
        summing("while (clock() < CLOCKS_PER_SEC / 5);", ""),
        "--time-limit 50ms --no-shrink",
    );
    folder.run("replay failures").fails("TLE");
}

#[test]
fn other_flags_are_named_and_never_called_a_fix() {
    needs!("gcc");
    let (folder, _) = failed(
        summing("", &format!("\n#ifdef BROKEN\n{BUG}\n#endif")),
        "--flags=-DBROKEN",
    );
    folder
        .run("replay failures")
        .exits(2)
        .says("-DBROKEN")
        .never_says("fixed:");
    folder.run("replay failures --flags=-DBROKEN").exits(1);
}

#[test]
fn nothing_in_a_file_is_run() {
    needs!("gcc");
    let (folder, path) = failed(wrong(), "");
    let mark = folder.path("mark").display().to_string().replace('\\', "/");
    let outside = Folder::new().with("outside.c", c(&format!(r#"fopen("{mark}", "w");"#)));
    let elsewhere = outside.path("outside.c").display().to_string();
    for named in [
        format!("touch {mark}"),
        elsewhere,
        "sol.c --some argument".to_owned(),
    ] {
        for (role, code) in [
            ("solution", 2),
            ("checker", 2),
            ("interactor", 2),
            ("brute", 1),
            ("generator", 1),
        ] {
            edit(&folder, &path, |failure| {
                failure["programs"][role] = json!({"path": named, "flags": []})
            });
            folder.run("replay edited.json").exits(code);
        }
    }
    edit(&folder, &path, |failure| {
        failure["programs"]["solution"]["flags"] = json!(["-MF", mark])
    });
    folder.run("replay edited.json").exits(1);
    edit(&folder, &path, |failure| {
        failure["standard"] = json!(format!("c11 -o {mark}"))
    });
    folder.run("replay edited.json").exits(2).says("standard");
    assert!(!folder.path("mark").exists());
}

#[test]
fn saving_overwrites_nothing() {
    let folder = Folder::new();
    let line = "p8050 --solver ignores-k --seed 1 --failures .";
    let path = folder.run(line).exits(1).saved_path(0).to_owned();
    let mine = [
        path.clone(),
        path.replace(".json", ".in"),
        "notes.txt".to_owned(),
    ];
    mine.iter().for_each(|name| folder.write(name, "mine"));
    assert_ne!(folder.run(line).exits(1).saved_path(0), path);
    assert_eq!(mine.map(|name| folder.read(&name)), ["mine"; 3]);
}

#[test]
fn a_folder_that_cannot_be_written_still_shows_the_counterexample() {
    let run = Folder::new()
        .with("failures", "a file")
        .run("p8050 --solver ignores-k --seed 1");
    assert!(
        run.exits(1)
            .says("could not be saved")
            .says("0 0 1 1 1")
            .json["failures"][0]["path"]
            .is_null()
    );
}

#[test]
fn a_replay_keeps_the_input_file_and_the_interpreter() {
    needs!("gcc", "pypy3");
    let script = |bug: u32| {
        format!(
            "import __pypy__, os\nassert os.path.exists('da' + 'ta')\nprint(sum(map(int, open(0).read().split()[1:])) + {bug})\n"
        )
    };
    let folder = crate::programs::problem().with("sol.py", script(1));
    folder
        .run("--iters 1 --no-shrink --input-file data --python pypy3")
        .fails("WA");
    folder.write("sol.py", script(0));
    folder.run("replay").exits(0);

    // A file may not choose just any program.
    let name = format!("failures/{}", folder.files("failures")[1]);
    folder.write(&name, folder.read(&name).replace("\"pypy3\"", "\"./mine\""));
    folder.write("sol.py", script(0).replace("__pypy__, ", ""));
    folder.run("replay").exits(2).says("the interpreter ./mine");
}

#[test]
fn a_pass_of_a_source_that_has_not_changed_is_doubted() {
    needs!("gcc");
    let folder = solved_by(summing("", r#"sum += getenv("UNLUCKY") != NULL;"#));
    let mut unlucky = folder.command("--iters 1 --no-shrink");
    folder.finish(unlucky.env("UNLUCKY", "1")).exits(1);
    let replay = || folder.run("replay failures").exits(0);
    replay().says("sol.c has not changed");
    folder.write("sol.c", right());
    replay().never_says("has not changed");
}
