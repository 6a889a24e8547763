//! Starting out, samples, watching, and the language of messages.

use crate::programs::{LEAST, right, solved_by, summing, wrong};
use crate::support::{Folder, PYTHON, needs};

#[test]
fn every_starter_folder_works_and_overwrites_nothing() {
    needs!("g++", PYTHON);
    for flags in [
        "",
        "--gen --checker",
        "--python --checker",
        "--python --gen",
    ] {
        let folder = Folder::new();
        folder.run(&format!("init {flags}")).exits(0);
        assert_eq!(folder.run("--seed 1").fails("WA")["input"], "1\n-1\n");
        folder.write("duipai.toml", "# mine");
        folder
            .run(&format!("init {flags}"))
            .exits(0)
            .says("kept your own duipai.toml");
        assert_eq!(folder.read("duipai.toml"), "# mine");
    }
}

#[test]
fn the_interactive_starter_has_its_bug_and_chinese_comments() {
    needs!("g++", PYTHON);
    for (flag, solution) in [("", "sol.cpp"), ("--python", "sol.py")] {
        let folder = Folder::new();
        folder
            .run(&format!("init --interactor --lang zh {flag}"))
            .exits(0);
        assert!(
            folder.read(solution).contains("猜") && folder.read("duipai.toml").contains("选项")
        );
        assert_eq!(folder.run("--seed 1").fails("WA")["input"], "2 2\n");
    }
}

#[test]
fn samples_expose_a_wrong_brute_wherever_they_are_kept() {
    needs!("gcc");
    let cph = r#"{"name": "sum", "tests": [{"id": 1, "input": "2\n1 2\n", "output": "3\n"}]}"#;
    let stale = cph.replace("3", "4");
    let layouts: [&[(&str, &str)]; 4] = [
        &[("1.in", "2\r\n1 2"), ("1.out", "\u{feff}3\r\n")],
        &[("1.in", "2\n1 2\n"), ("1.ans", "3\n")],
        &[
            ("test/sample-1.in", "2\n1 2\n"),
            ("test/sample-1.out", "3\n"),
        ],
        &[
            (".cph/.sol.c_HASH.prob", cph),
            (".cph/.sol.c_0123.prob", &stale),
        ],
    ];
    for files in layouts {
        let folder = files
            .iter()
            .fold(solved_by(right()), |folder, (name, content)| {
                let source = folder.path("sol.c").display().to_string();
                let (drive, rest) = source.split_at(1);
                let hash = md5::compute(drive.to_lowercase() + rest);
                folder.with(&name.replace("HASH", &format!("{hash:x}")), content)
            });
        assert_eq!(folder.run("--iters 9").exits(0).count("samples"), 1);

        folder.write("sol.c", wrong());
        folder
            .run("--seed 1 --save-test")
            .exits(1)
            .says("Added to the samples");
        let again = folder.run("--no-retry").says("fails on the sample");
        assert_eq!(
            (&again.fails("WA")["input"], again.count("cases")),
            (&LEAST.into(), 0)
        );

        folder.write("brute.c", summing("", "sum++;"));
        folder
            .run("")
            .exits(2)
            .says("the brute brute.c is wrong on the sample");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_wrong_answer_is_explained_by_the_sanitizers() {
    needs!("gcc");
    let folder = solved_by(summing(
        "",
        "static volatile int seen[90];\nsum += seen[most] + (most >= 90);\n",
    ));
    folder
        .run("--seed 1")
        .says("index 90 out of bounds")
        .says("sum += seen[most]")
        .fails("WA");
}

#[test]
#[cfg(unix)]
fn watching_follows_saves_also_by_rename() {
    needs!("gcc");
    let folder = solved_by(wrong());
    let mut running = folder.start(&mut folder.command("--watch --iters 300"), b"");
    running.await_words("Waiting for a file", 1);
    folder.write("sol.c", "int main( {");
    running.await_words("does not compile", 1);
    folder.write(".sol.c.swap", right());
    std::fs::rename(folder.path(".sol.c.swap"), folder.path("sol.c")).unwrap();
    running.await_words("PASSED  Ran 300 cases", 1);
    running.await_words("1 saved failure retried", 1);
    running.signal(rustix::process::Signal::INT);
    running.wait().exits(130);
}

#[test]
#[cfg(target_os = "linux")]
fn watching_clears_a_terminal_for_each_round() {
    needs!("gcc", "script");
    let folder = solved_by(right());
    let mut script = folder.program("script");
    script
        .args(["-qefc", "exec duipai --watch --iters 9", "/dev/null"])
        .env("TERM", "xterm");
    let mut running = folder.start(&mut script, b"");
    running.await_words("Waiting for a file", 1);
    folder.write("sol.c", wrong());
    running.await_words("\x1b[2J", 1);
    running.signal(rustix::process::Signal::TERM);
    running.wait();
}

#[test]
fn chinese_comes_by_flag_or_locale_and_json_stays_english() {
    let folder = Folder::new();
    let run = folder
        .run("p8050 --solver ignores-k --lang zh")
        .says("答案错误");
    assert!(
        run.json["status"] == "failed" && run.stdout.is_ascii(),
        "{run}"
    );
    let in_locale = |line: &str| folder.finish(folder.command(line).env("LC_ALL", "zh_CN.UTF-8"));
    in_locale("run --help")
        .exits(0)
        .says("用法")
        .never_says("Usage");
    in_locale("--iters many").exits(2).says("错误");
    in_locale("--help --lang en").exits(0).says("Usage");
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Folder::new()
            .pipe(&format!("completions {shell}"), "")
            .exits(0)
            .says("shrink-time")
            .says("p3208");
    }
    Folder::new()
        .pipe("man", "")
        .exits(0)
        .says(".TH")
        .says("shrink\\-time");
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_a_bar_and_colour() {
    needs!("script");
    let folder = Folder::new();
    let on_terminal = |variable: &str| {
        let mut script = folder.program("script");
        script.args([
            "-qec",
            "stty cols 100 rows 30; duipai p8050 --time 1s --jobs 1",
            "/dev/null",
        ]);
        folder
            .finish(
                script
                    .env("TERM", "xterm")
                    .env_remove("NO_COLOR")
                    .env(variable, "1"),
            )
            .exits(0)
            .says("░")
    };
    on_terminal("CLICOLOR").says("\x1b[32m");
    on_terminal("NO_COLOR").never_says("\x1b[32m");
    folder
        .pipe("p8050 --iters 9", "")
        .exits(0)
        .never_says("\x1b");
}
