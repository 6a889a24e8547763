//! The examples, and the commands that the manual gives.

use crate::support::{Folder, PYTHON, needs};

fn example(name: &str, least: &str) {
    let failure = Folder::copy_of(&format!("examples/{name}"))
        .run("--seed 1")
        .fails("WA");
    assert_eq!(failure["input"], least);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn examples_with_cpp_generators() {
    needs!("g++");
    example("cpp", "2 2\n1 1\n2 2\n");
    example("file-io", "4\n");
}

#[test]
fn examples_with_formats() {
    needs!("g++");
    example("checker", "2 2\n1 2\n");
    example("interactive", "2 2\n");
}

#[test]
fn the_python_example() {
    needs!(PYTHON);
    example("python", "2\n1 1\n");
}

/// Runs a page's `sh` blocks as one script. A line must succeed unless its comment says how it
/// ends.
#[cfg(target_os = "linux")]
fn follow(page: &str, folder: &Folder) {
    let text = std::fs::read_to_string(crate::support::in_repository(page)).unwrap();
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let checked = |line: &str| match line.split_once("  # ") {
        Some((command, "until Ctrl-C")) => format!("timeout -s INT 2 {command} || [ $? = 124 ]\n"),
        Some((command, note)) if note.starts_with("exits ") => {
            format!("{command} && exit 9; [ $? = {} ]\n", &note[6..7])
        }
        _ => format!("{line}\n"),
    };
    let script: String = blocks.flat_map(str::lines).map(checked).collect();
    assert!(script.matches("duipai").count() >= 3, "{script}");
    folder
        .finish(folder.program("bash").args(["-exc", &script]))
        .exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_contestants_page() {
    needs!("g++", PYTHON);
    follow("docs/contestant.md", &Folder::new());
}

#[test]
#[cfg(target_os = "linux")]
fn the_setters_page() {
    needs!("g++", PYTHON);
    let folder = Folder::copy_of("examples/class");
    follow("docs/setter.md", &folder);
    assert!(folder.path("tests/1.out").exists() && folder.path("data.zip").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn the_page_on_packages() {
    needs!("gcc");
    follow("docs/packages.md", &Folder::copy_of("examples/package"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_coachs_page_and_its_shards_equal_one_run() {
    needs!("g++", "parallel");
    let folder = Folder::copy_of("examples/class");
    // Every shard would shrink it anew, which is slow. The setter's page runs it.
    folder.remove("solutions/sum_all.py");
    follow("docs/coach.md", &folder);
    let result = |run: crate::support::Run| {
        let rows = run.json["solutions"].as_array().unwrap().iter().map(|row| {
            let first = run.json["failures"]
                .as_array()
                .unwrap()
                .iter()
                .position(|it| it["solution"] == row["name"]);
            let failure = first.map(|at| run.failure(at)).unwrap_or_default();
            format!(
                "{} {} {} {}",
                row["name"], row["verdict"], failure["case"], failure["input"]
            )
        });
        (run.count("cases"), rows.collect::<Vec<_>>())
    };
    let whole = result(
        folder
            .run("--seed 7 --iters 1000 --failures whole")
            .exits(1),
    );
    assert_eq!(result(folder.run("report shards").exits(1)), whole);
    assert_eq!((whole.0, whole.1.len()), (1000, 3));
}

#[test]
fn the_reference_names_every_flag() {
    let reference =
        std::fs::read_to_string(crate::support::in_repository("docs/reference.md")).unwrap();
    for command in [
        "run", "test", "validate", "replay", "shrink", "gen", "init", "export", "report",
    ] {
        let help = Folder::new()
            .pipe(&format!("{command} --help"), "")
            .exits(0)
            .stdout;
        for flag in help
            .split_whitespace()
            .filter(|word| word.starts_with("--") && !word.contains(']'))
        {
            assert!(reference.contains(flag), "{command} {flag}");
        }
    }
}
