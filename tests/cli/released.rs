//! The files that earlier releases saved still open and replay.

use serde_json::Value;

use crate::programs::LEAST;
use crate::support::{Folder, needs};

/// Each folder of one failure, with its verdict and validity.
const SAVED: [(&str, &str, &str); 13] = [
    ("wa", "WA", "generator"),
    ("re", "RE", "generator"),
    ("tle", "TLE", "generator"),
    ("mle", "MLE", "generator"),
    ("ole", "OLE", "generator"),
    ("inferred", "WA", "inferred"),
    ("validator", "WA", "validator"),
    ("format", "WA", "format"),
    ("given", "WA", "given"),
    ("checker", "WA", "generator"),
    ("interactor", "WA", "generator"),
    ("bytes", "WA", "generator"),
    ("unshrunk", "WA", "generator"),
];

fn version_1() -> Folder {
    Folder::copy_of("tests/released/version-1")
}

fn only_failure(folder: &Folder, name: &str) -> Value {
    let files = folder.files(&format!("saved/{name}"));
    let file = files.iter().find(|file| file.ends_with(".json")).unwrap();
    serde_json::from_str(&folder.read(&format!("saved/{name}/{file}"))).unwrap()
}

#[test]
fn each_failure_still_fails_and_a_mended_solution_passes_it() {
    needs!("gcc");
    let folder = version_1();
    for (name, verdict, validity) in SAVED {
        let saved = only_failure(&folder, name);
        assert_eq!([&saved["verdict"], &saved["validity"]], [verdict, validity]);
        let solution = saved["programs"]["solution"]["path"].as_str().unwrap();
        let replay = format!("replay saved/{name}");
        folder
            .run(&format!("{replay} --sol '{solution}'"))
            .fails(verdict);
        folder
            .run(&format!("{replay} --sol 'sol.c right'"))
            .exits(0)
            .says("fixed");
    }
}

#[test]
fn a_replay_takes_the_judge_and_the_bytes_from_the_file() {
    needs!("gcc");
    let folder = version_1();
    folder
        .run("replay saved/checker")
        .exits(1)
        .says("not the sum");
    folder
        .run("replay saved/interactor")
        .exits(1)
        .says("> 91")
        .says("not the sum");
    folder
        .run("replay saved/inferred")
        .exits(1)
        .says("probably valid")
        .says("(size 21)");
    folder
        .run("replay saved/bytes --sol 'sol.c garble'")
        .exits(1)
        .says("\\xb6\\xd4\\xc5\\xc4");
}

#[test]
fn a_run_retries_a_saved_failure_and_shrinks_an_unshrunk_one() {
    needs!("gcc");
    let folder = version_1();
    for name in ["wa", "unshrunk"] {
        let run = folder.run(&format!(
            "--gen gen.c --brute brute.c --sol sol.c --failures saved/{name}"
        ));
        assert_eq!((run.count("retried"), run.count("cases")), (1, 0));
        assert_eq!(run.fails("WA")["input"], LEAST);
        assert_eq!(folder.files(&format!("saved/{name}")).len(), 2);
    }
}

#[test]
fn shard_summaries_merge_and_a_failure_keeps_its_name() {
    let folder = version_1();
    let run = folder.run("report saved/shards");
    assert_eq!(run.fails("WA")["input"], "0 0 1 1 1\n999999\n");
    assert_eq!((run.count("cases"), &run.json["seed"]), (4, &"1".into()));
    let before = folder.files("saved/shards");
    folder
        .run("p8050 --solver ignores-k --seed 9 --no-retry --failures saved/shards")
        .exits(1);
    assert_eq!(folder.files("saved/shards"), before);

    let second = before
        .iter()
        .find(|name| name.contains("shard-2-of-2"))
        .unwrap();
    folder.remove(&format!("saved/shards/{second}"));
    folder.run("report saved/shards").says("shard 2/2");
}
