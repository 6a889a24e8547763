//! Finds and shrinks each bug of `benches/corpus` from several seeds, and prints the table in
//! `docs/shrinking.md`. Needs g++ and Python, on Unix.
//!
//! Words after `--` choose among the modes and problems, as in `-- source tree`. `SEEDS` sets the
//! number of seeds, and `DUIPAI` names another binary to measure.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/corpus");
const DEFAULT_SEEDS: u64 = 5;

/// What duipai is given besides the brute and the solution.
struct Mode {
    name: &'static str,
    title: &'static str,
    has_source: bool,
    has_validator: bool,
}

const MODES: [Mode; 3] = [
    Mode {
        name: "source",
        title: "The generator's source",
        has_source: true,
        has_validator: false,
    },
    Mode {
        name: "validator",
        title: "An executable generator and the validator",
        has_source: false,
        has_validator: true,
    },
    Mode {
        name: "opaque",
        title: "An executable generator alone",
        has_source: false,
        has_validator: false,
    },
];

/// A copy of one problem, with plain builds to check duipai's result by.
struct Problem {
    name: String,
    folder: TempDir,
    generator_source: &'static str,
    /// A command line in which duipai sees no source.
    opaque_generator: String,
}

struct Measurement {
    is_valid: bool,
    /// Size over the smallest known. An invalid result is scored by its `certain_input`.
    ratio: f64,
    seconds: f64,
}

impl Problem {
    fn prepare(name: &str, python: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let shared = Path::new(CORPUS).join("strict.py");
        for file in entries(&Path::new(CORPUS).join(name))
            .into_iter()
            .chain([shared])
        {
            fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        let mut problem = Self {
            name: name.to_owned(),
            folder,
            generator_source: "gen.py",
            opaque_generator: format!("'{python}' -S gen.py"),
        };
        problem.compile("brute");
        problem.compile("sol");
        if problem.path("gen.cpp").exists() {
            problem.compile("gen");
            problem.generator_source = "gen.cpp";
            problem.opaque_generator = "./gen".to_owned();
        }
        problem
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder.path());
        command
    }

    fn compile(&self, name: &str) {
        let args = [
            "-std=c++17",
            "-O2",
            "-w",
            &format!("{name}.cpp"),
            "-o",
            name,
        ];
        assert!(self.command("g++").args(args).status().unwrap().success());
    }

    fn feed(&self, mut command: Command, input: &str) -> Output {
        fs::write(self.path("input"), input).unwrap();
        command
            .stdin(File::open(self.path("input")).unwrap())
            .output()
            .unwrap()
    }

    fn is_counterexample(&self, input: &str) -> bool {
        let mut validator = self.command("python3");
        validator.arg("validator.py");
        if !self.feed(validator, input).status.success() {
            return false;
        }
        let [expected, actual] =
            ["brute", "sol"].map(|name| self.feed(self.command(self.path(name)), input));
        !actual.status.success() || expected.stdout.trim_ascii() != actual.stdout.trim_ascii()
    }

    /// The failure file that duipai saves.
    fn stress(&self, mode: &Mode, seed: u64) -> Value {
        let duipai = std::env::var("DUIPAI").unwrap_or(env!("CARGO_BIN_EXE_duipai").to_owned());
        let generator = if mode.has_source {
            self.generator_source
        } else {
            &self.opaque_generator
        };
        let failures = tempfile::tempdir().unwrap();
        let mut command = self.command(duipai);
        command.env(
            "DUIPAI_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command.args([
            "--gen",
            generator,
            "--brute",
            "brute.cpp",
            "--sol",
            "sol.cpp",
        ]);
        command.args(["--iters", "50000", "--json", "--seed", &seed.to_string()]);
        command.arg("--failures").arg(failures.path());
        if mode.has_validator {
            command.args(["--validator", "validator.py"]);
        }
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{}: {said}", self.name);
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        let saved = fs::read(summary["failures"][0]["path"].as_str().unwrap()).unwrap();
        serde_json::from_slice(&saved).unwrap()
    }

    fn measure(&self, mode: &Mode, seed: u64) -> Measurement {
        let started = Instant::now();
        let failure = self.stress(mode, seed);
        let seconds = started.elapsed().as_secs_f64();

        let shown = failure["input"].as_str().unwrap();
        let certain = failure["certain_input"].as_str().unwrap_or(shown);
        assert!(self.is_counterexample(certain), "{}: {certain}", self.name);
        let is_valid = self.is_counterexample(shown);
        let reached = size(if is_valid { shown } else { certain });
        let known = size(&fs::read_to_string(self.path("smallest.txt")).unwrap());
        eprintln!(
            "{} {} seed {seed}: size {reached}, known {known}, {seconds:.1} s{}",
            mode.name,
            self.name,
            if is_valid { "" } else { ", INVALID" }
        );
        Measurement {
            is_valid,
            ratio: (reached as f64 / known as f64).max(1.0),
            seconds,
        }
    }
}

/// As `docs/shrinking.md` defines it.
fn size(input: &str) -> usize {
    let size_of_word = |word: &str| word.parse::<i64>().map_or(word.len(), |_| 1);
    input.split_whitespace().map(size_of_word).sum()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
}

/// The interpreter itself, since a launcher on `PATH` can cost more than a generator does.
fn python() -> String {
    let asked = Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output();
    String::from_utf8(asked.unwrap().stdout)
        .unwrap()
        .trim()
        .to_owned()
}

/// Those of `names` that the command line mentions, or all of them if it mentions none.
fn chosen(mut names: Vec<String>) -> Vec<String> {
    let is_mentioned = |name: &String| std::env::args().any(|arg| arg == *name);
    if names.iter().any(is_mentioned) {
        names.retain(is_mentioned);
    }
    names
}

fn print_row(mode: &Mode, mut measurements: Vec<Measurement>) {
    let runs = measurements.len();
    let invalid = measurements.iter().filter(|run| !run.is_valid).count();
    let smallest = measurements.iter().filter(|run| run.ratio == 1.0).count();
    let mean_log = measurements.iter().map(|run| run.ratio.ln()).sum::<f64>() / runs as f64;
    measurements.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    println!(
        "| {} | {invalid} | {smallest} of {runs} | {:.2} | {:.1} s |",
        mode.title,
        mean_log.exp(),
        measurements[runs / 2].seconds
    );
}

fn main() {
    let seeds = std::env::var("SEEDS").map_or(DEFAULT_SEEDS, |count| count.parse().unwrap());
    let folders = entries(Path::new(CORPUS))
        .into_iter()
        .filter(|path| path.join("sol.cpp").exists());
    let names = folders.map(|path| path.file_name().unwrap().to_string_lossy().into_owned());
    let python = python();
    let problems: Vec<Problem> = chosen(names.collect())
        .iter()
        .map(|name| Problem::prepare(name, &python))
        .collect();

    println!(
        "| duipai is given | Invalid results | At the smallest known size \
         | Geometric mean of size ÷ smallest known | Median time |\n|---|---|---|---|---|"
    );
    let wanted = chosen(MODES.iter().map(|mode| mode.name.to_owned()).collect());
    for mode in MODES
        .iter()
        .filter(|mode| wanted.iter().any(|name| name == mode.name))
    {
        let mut measurements = Vec::new();
        for problem in &problems {
            // Fills the cache, so that no compiler is timed.
            problem.stress(mode, 1);
            measurements.extend((1..=seeds).map(|seed| problem.measure(mode, seed)));
        }
        print_row(mode, measurements);
    }
}
