//! JUnit, Markdown and the HTML page.

use crate::programs::{c, right, solved_by};
use crate::support::{Folder, PYTHON, needs};

const MARKUP: &str = "</pre><script>document.title='taken'</script>]]>&```|";

fn with_markup_for_output() -> Folder {
    let folder = solved_by(c(&format!(
        r#"puts("{MARKUP}\x01"); fputs("{MARKUP}", stderr);"#
    )))
    .with("right.c", right());
    let reports = "--junit out/junit.xml --markdown out/summary.md";
    folder
        .run(&format!(
            "--sol sol.c right.c --seed 1 --iters 30 --shard 1/1 {reports}"
        ))
        .fails("WA");
    folder
}

#[test]
fn output_stays_text_in_junit_and_markdown() {
    needs!("gcc", PYTHON);
    let folder = with_markup_for_output();
    let script =
        "import xml.etree.ElementTree as E\nfor case in E.parse('out/junit.xml').iter('testcase'):
        print(case.get('name'), [part.tag + part.text for part in case])";
    folder
        .finish(folder.program(PYTHON).args(["-c", script]))
        .exits(0)
        .says("right.c []")
        .says("failure")
        .says(MARKUP);
    let markdown = folder.read("out/summary.md");
    assert!(
        markdown.contains(&format!("````text\n{MARKUP}"))
            && markdown.contains("| right\\.c | AC |"),
        "{markdown}"
    );
}

#[test]
#[cfg(unix)]
fn the_page_works_in_a_browser() {
    needs!("gcc", "chromium");
    let folder = with_markup_for_output();
    folder
        .run("p3956 --solver straight-spells --seed 1 --failures boards")
        .exits(1);
    folder.run("report failures boards").exits(1);
    let mut browser = folder.program("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    browser
        .args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        )
        .arg(folder.path("report.html"));
    let page = folder
        .finish(&mut browser)
        .exits(0)
        .never_says("<script")
        .says("<title>duipai: FAILED</title>");
    page.says("&lt;script&gt;")
        .says("<rect")
        .says("<mark>")
        .says("duipai replay");
}

#[test]
fn a_report_drops_duplicates_and_misses_no_shard() {
    let folder = Folder::new();
    for shard in 1..=2 {
        folder
            .run(&format!(
                "p8050 --solver ignores-k --seed 1 --shard {shard}/2 --failures shards/{shard}"
            ))
            .exits(1);
        folder
            .run(&format!(
                "p8050 --seed 1 --iters 90 --shard {shard}/3 --failures partial"
            ))
            .exits(0);
    }
    folder.run("report shards").fails("WA");
    folder.run("report partial").exits(2).says("shard 3/3");
    folder
        .run("p8050 --seed 1 --iters 90 --shard 3/3 --failures partial")
        .exits(0);
    assert_eq!(folder.run("report partial").exits(0).count("cases"), 90);
}

#[test]
fn a_report_replaces_only_a_report() {
    let folder = Folder::new().with("mine", "my work");
    folder
        .run("p8050 --iters 9 --junit mine")
        .exits(2)
        .says("left alone");
    folder
        .run("report . --out mine")
        .exits(2)
        .says("left alone");
    assert_eq!(folder.read("mine"), "my work");
}

#[test]
fn a_run_that_could_not_test_is_an_error_in_junit() {
    let folder = Folder::new();
    folder.run("p8050 --iters 0 --junit junit.xml").exits(2);
    assert!(folder.read("junit.xml").contains("errors=\"1\""));
}

#[test]
fn a_report_takes_what_a_run_printed() {
    let folder = Folder::new();
    folder.write(
        "run.json",
        folder
            .run("p8050 --solver ignores-k --seed 1")
            .exits(1)
            .stdout,
    );
    folder.run("report run.json").fails("WA");
    let report = folder.run("report failures run.json");
    report.fails("WA");
    assert!(
        report.json["error"].is_null() && report.count("cases") > 0,
        "{report}"
    );
}

#[test]
fn markdown_is_never_appended_to_a_source() {
    let folder = Folder::new()
        .with("sol.c", "mine")
        .with("notes.txt", "mine");
    folder.run("p8050 --iters 5 --markdown sol.c").exits(2);
    folder.run("p8050 --iters 5 --markdown notes.txt").exits(0);
    assert!(
        folder.read("sol.c") == "mine" && folder.read("notes.txt").starts_with("mine\n## duipai")
    );
}
