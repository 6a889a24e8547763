//! Runs a bare duipai on each bug of `benches/hard` and on its mended solution, and prints the
//! figures in `docs/phases.md`. Needs g++, on Linux.
//!
//! Words after `--` keep the problems whose paths hold one of them, as in `-- held-out/slow`.
//! With the word `phases` too, each phase for small inputs is run alone on the bugs, to show what it
//! adds. `SEED` sets the seed, and `DUIPAI` names another binary to measure.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

const SETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/hard");
/// As a judge would run a program: 2 s, and a stack of 256 MiB.
const AS_A_JUDGE: &str = "ulimit -s 262144 -t 2; exec ./program";
const UNDER_SANITIZERS: &str = "ulimit -s 262144 -t 60; exec ./program";
const SANITIZERS: [&str; 4] = [
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];

/// Each gets the same time when it is run alone.
const SMALL_PHASES: [&str; 5] = ["random", "exhaustive", "special", "answers", "code"];
const TIME_ALONE: &str = "5s";

#[derive(Default)]
struct Figures {
    bugs: usize,
    caught: usize,
    wrong_verdicts: usize,
    pass_seconds: Vec<f64>,
}

/// One run of duipai, in a folder of its own.
struct Run {
    folder: tempfile::TempDir,
    summary: Value,
    seconds: f64,
}

fn duipai() -> Command {
    let named = std::env::var_os("DUIPAI").map(|path| fs::canonicalize(path).unwrap());
    Command::new(named.unwrap_or(env!("CARGO_BIN_EXE_duipai").into()))
}

fn stress(problem: &Path, solution: &str, flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [
        ("input.format", "input.format"),
        ("brute.cpp", "brute.cpp"),
        (solution, "sol.cpp"),
    ] {
        fs::copy(problem.join(from), folder.path().join(to)).unwrap();
    }
    let seed = std::env::var("SEED").unwrap_or("1".to_owned());
    let started = Instant::now();
    let output = duipai()
        .args(["--json", "--shrink-time", "10s", "--seed", &seed])
        .args(flags)
        .current_dir(folder.path())
        .output()
        .unwrap();
    Run {
        folder,
        summary: serde_json::from_slice(&output.stdout).unwrap(),
        seconds: started.elapsed().as_secs_f64(),
    }
}

fn build_and_run(source: &Path, flags: &[&str], script: &str, input: &Path) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let mut compiler = Command::new("g++");
    compiler
        .args(["-std=c++17", "-w", "-o", "program"])
        .args(flags)
        .arg(source);
    assert!(
        compiler
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    );
    Command::new("bash")
        .args(["-c", script])
        .current_dir(folder.path())
        .env("ASAN_OPTIONS", "detect_leaks=0")
        .stdin(File::open(input).unwrap())
        .output()
        .unwrap()
}

/// Whether the input is valid, and builds that duipai had no hand in tell the two solutions apart.
fn is_a_counterexample(problem: &Path, input: &Path) -> bool {
    let mut validate = duipai();
    validate
        .args(["validate", "--format"])
        .arg(problem.join("input.format"));
    let is_valid = validate
        .stdin(File::open(input).unwrap())
        .output()
        .unwrap()
        .status
        .success();
    let answer = |source: &str| {
        let output = build_and_run(&problem.join(source), &["-O2"], AS_A_JUDGE, input);
        let text = String::from_utf8_lossy(&output.stdout);
        let words: Vec<String> = text.split_whitespace().map(String::from).collect();
        output.status.success().then_some(words)
    };
    let is_undefined = || {
        let output = build_and_run(
            &problem.join("sol.cpp"),
            &SANITIZERS,
            UNDER_SANITIZERS,
            input,
        );
        let said = String::from_utf8_lossy(&output.stderr);
        ["runtime error", "AddressSanitizer", "Assertion"]
            .iter()
            .any(|sign| said.contains(sign))
    };
    let right = answer("fixed.cpp");
    is_valid && right.is_some() && (answer("sol.cpp") != right || is_undefined())
}

fn measure(problem: &Path, figures: &mut Figures) -> String {
    let wrong = stress(problem, "sol.cpp", &[]);
    let failure = &wrong.summary["failures"][0];
    let result = match failure["path"].as_str() {
        None => wrong.summary["status"].as_str().unwrap(),
        Some(path)
            if is_a_counterexample(
                problem,
                &wrong.folder.path().join(path).with_extension("in"),
            ) =>
        {
            figures.caught += 1;
            failure["verdict"].as_str().unwrap()
        }
        Some(_) => {
            figures.wrong_verdicts += 1;
            "unconfirmed"
        }
    };
    let mended = stress(problem, "fixed.cpp", &[]);
    let status = mended.summary["status"].as_str().unwrap();
    figures.bugs += 1;
    figures.wrong_verdicts += usize::from(status != "passed");
    figures.pass_seconds.push(mended.seconds);
    format!(
        "{result} in {:.0} s; mended: {status} in {:.0} s",
        wrong.seconds, mended.seconds
    )
}

fn folders(parent: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).unwrap().map(|it| it.unwrap().path());
    let mut folders: Vec<PathBuf> = entries.filter(|path| path.is_dir()).collect();
    folders.sort();
    folders
}

/// Those of the phases that catch the bug by themselves, each with the cases that it took.
fn catchers(problem: &Path) -> BTreeMap<&'static str, u64> {
    let mut catchers = BTreeMap::new();
    for phase in SMALL_PHASES {
        let flags = ["--phases", phase, "--time", TIME_ALONE, "--no-shrink"];
        let run = stress(problem, "sol.cpp", &flags);
        if let Some(path) = run.summary["failures"][0]["path"].as_str()
            && is_a_counterexample(problem, &run.folder.path().join(path).with_extension("in"))
        {
            catchers.insert(phase, run.summary["cases"].as_u64().unwrap());
        }
    }
    catchers
}

fn compare_phases(problems: &[(String, PathBuf)]) {
    let mut bugs = Vec::new();
    for (name, problem) in problems {
        let catchers = catchers(problem);
        println!("{name}: {catchers:?}");
        bugs.push(catchers);
    }
    println!(
        "\n| Phase | Caught, of {} | By no other | By no other but `code` | In the fewest cases |",
        bugs.len()
    );
    println!("|---|---|---|---|---|");
    for phase in SMALL_PHASES {
        let caught: Vec<_> = bugs.iter().filter(|it| it.contains_key(phase)).collect();
        let only_by = |allowed: [&str; 2]| {
            let bugs = caught.iter();
            bugs.filter(|it| it.keys().all(|other| allowed.contains(other)))
                .count()
        };
        let fewest = caught
            .iter()
            .filter(|it| it.values().min() == it.get(phase));
        let (alone, untraced) = (only_by([phase; 2]), only_by([phase, "code"]));
        println!(
            "| {phase} | {} | {alone} | {untraced} | {} |",
            caught.len(),
            fewest.count()
        );
    }
}

fn main() {
    let (modes, words): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with('-'))
        .partition(|word| word == "phases");
    let mut problems = Vec::new();
    for problem in folders(Path::new(SETS)).iter().flat_map(|set| folders(set)) {
        let name = problem.strip_prefix(SETS).unwrap().display().to_string();
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            problems.push((name, problem));
        }
    }
    if modes.is_empty() {
        run_bare(&problems);
    } else {
        compare_phases(&problems);
    }
}

fn run_bare(problems: &[(String, PathBuf)]) {
    let mut table: BTreeMap<String, Figures> = BTreeMap::new();
    for (name, problem) in problems {
        let (set, bug) = name.split_once('/').unwrap();
        let kind = bug.split('-').next().unwrap();
        let figures = table.entry(format!("{set} | {kind}")).or_default();
        println!("{name}: {}", measure(problem, figures));
    }
    println!("\n| Set | Kind | Caught | Wrong verdicts | Longest pass |\n|---|---|---|---|---|");
    for (row, figures) in table {
        let Figures {
            bugs,
            caught,
            wrong_verdicts,
            pass_seconds,
        } = figures;
        let longest = pass_seconds.into_iter().fold(0.0, f64::max);
        println!("| {row} | {caught} of {bugs} | {wrong_verdicts} | {longest:.0} s |");
    }
}
