//! duipai beside `stressed` and a shell loop, in one run. Needs Linux, g++, Python, a JDK and
//! `stressed` on `PATH`.
//!
//! `cargo bench` prints every table in `docs/speed.md`; `cargo bench -- builtin` prints one of
//! them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;
const CPP: &str = "duipai --gen gen.cpp --brute brute.cpp --sol sol.cpp";
const FORMAT: &str =
    "duipai --format 'n: 1..1e5; a[n]: -1000..1000' --brute brute.cpp --sol sol.cpp";
/// Native builds and wrappers, since the other two tools only start executables.
const SET_UP: &str = r#"for name in gen brute sol arrays; do g++ -O2 $name.cpp -o $name; done; javac Main.java
    for name in gen sol; do (python3 -c 'import sys; print(chr(35) + "!" + sys.executable)'; cat $name.py) > $name-py; done
    printf '\043!/bin/sh\nexec java -XX:+UseSerialGC -XX:-UsePerfData Main\n' > sol-java; chmod +x ./*-py sol-java"#;

struct Bench {
    folder: PathBuf,
}

/// What one command took.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_mib: f64,
    /// The most that it had open.
    files: usize,
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn memory_mib(process: u32, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix(field))?
        .split_whitespace()
        .next()?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

fn open_files(process: u32) -> usize {
    fs::read_dir(format!("/proc/{process}/fd")).map_or(0, Iterator::count)
}

fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task"));
    let mut all = Vec::new();
    for thread in threads.into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().flat_map(str::parse) {
            all.push(child);
            all.extend(descendants(child));
        }
    }
    all
}

impl Bench {
    fn start(&self, script: &str) -> Child {
        let binaries = Path::new(env!("CARGO_BIN_EXE_duipai"))
            .parent()
            .unwrap()
            .display();
        let mut command = Command::new("bash");
        command
            .args(["-ec", &format!("PATH='{binaries}':$PATH; {script}")])
            .current_dir(&self.folder);
        command
            .env("DUIPAI_CACHE", self.folder.join("cache"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        command.spawn().unwrap()
    }

    fn run(&self, script: &str, code: i32) -> Cost {
        let (started, child, ended) = (Instant::now(), self.start(script), AtomicBool::new(false));
        let process = child.id();
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let (mut peak_mib, mut files) = (0.0, 0);
                while !ended.load(Ordering::Relaxed) {
                    peak_mib = memory_mib(process, "VmHWM:").unwrap_or(peak_mib);
                    files = files.max(open_files(process));
                    std::thread::sleep(Duration::from_millis(50));
                }
                (peak_mib, files)
            });
            let output = child.wait_with_output().unwrap();
            let seconds = started.elapsed().as_secs_f64();
            ended.store(true, Ordering::Relaxed);
            assert_eq!(
                output.status.code(),
                Some(code),
                "{script}\n{}",
                String::from_utf8_lossy(&output.stderr)
            );
            let (peak_mib, files) = watcher.join().unwrap();
            Cost {
                seconds,
                peak_mib,
                files,
            }
        })
    }

    fn duipai(&self, line: &str, cases: u32) -> Cost {
        self.run(&format!("exec {line} --seed 1 --iters {cases}"), 0)
    }

    /// A row: duipai, then the others on the same generator and solution, each in turn in every
    /// round.
    fn compare(
        &self,
        title: &str,
        line: &str,
        cases: u32,
        (generator, solution, their_cases): (&str, &str, u32),
    ) {
        let stressed = format!(
            "stressed ./{solution} -c ./brute -s ./{generator} --no-progress -n {their_cases}"
        );
        let shell = format!(
            "for seed in $(seq {their_cases}); do ./{generator} $seed >in; ./brute <in >a; ./{solution} <in >b; cmp a b; done"
        );
        self.duipai(line, 20);
        let theirs = |script: &str| f64::from(their_cases) / self.run(script, 0).seconds;
        let rounds = [(); ROUNDS].map(|()| {
            [
                f64::from(cases) / self.duipai(line, cases).seconds,
                theirs(&stressed),
                theirs(&shell),
            ]
        });
        let [ours, peer, shell] =
            [0, 1, 2].map(|at| median(rounds.map(|round| round[at]).to_vec()));
        let [over_peer, over_shell] =
            [1, 2].map(|at| median(rounds.map(|round| round[0] / round[at]).to_vec()));
        println!(
            "| {title} | {ours:.0} | {peer:.0} | {shell:.0} | {over_peer:.1} | {over_shell:.1} |"
        );
    }

    fn programs(&self) {
        heading("Programs | duipai | stressed | shell loop | × stressed | × shell loop");
        let arrays = CPP.replace("sol.cpp", "arrays.cpp");
        let python = CPP.replace("gen.cpp", "gen.py");
        let all_python = python.replace("sol.cpp", "sol.py");
        let java = CPP.replace("sol.cpp", "Main.java");
        let native = ("gen", "sol", 1000);
        let with = |line: &str, flags: &str| format!("{line} {flags}");
        for (title, line, cases, theirs) in [
            ("C++", CPP, 50_000, native),
            ("C++, `--jobs 1`", &with(CPP, "--jobs 1"), 30_000, native),
            ("C++, `--no-warm`", &with(CPP, "--no-warm"), 10_000, native),
            (
                "C++, `--no-fork-server`",
                &with(CPP, "--no-fork-server"),
                3000,
                native,
            ),
            (
                "C++, `--format`",
                &with(FORMAT, "--max-size 50"),
                50_000,
                native,
            ),
            (
                "C++, 112 MB of arrays",
                &arrays,
                50_000,
                ("gen", "arrays", 1000),
            ),
            ("Python generator", &python, 10_000, ("gen-py", "sol", 200)),
            (
                "Python generator and solution",
                &all_python,
                5000,
                ("gen-py", "sol-py", 100),
            ),
            ("Java solution", &java, 5000, ("gen", "sol-java", 60)),
        ] {
            self.compare(title, line, cases, theirs);
        }
    }

    /// With no `--iters`, so with every phase that the folder allows.
    fn default_run(&self) {
        heading("Default run | Seconds | Cases | Cases with `--no-warm` | Ratio");
        for (title, line) in [
            ("C++, generator", CPP),
            ("C++, format", FORMAT),
            (
                "Python solution, generator",
                &CPP.replace("sol.cpp", "sol.py"),
            ),
            (
                "Java solution, generator",
                &CPP.replace("sol.cpp", "Main.java"),
            ),
        ] {
            let run = |flags: &str| {
                let cost = self.run(&format!("exec {line} --seed 1 --json {flags} >summary"), 0);
                let summary = fs::read(self.folder.join("summary")).unwrap();
                let summary: serde_json::Value = serde_json::from_slice(&summary).unwrap();
                (cost.seconds, summary["cases"].as_f64().unwrap())
            };
            // The first makes the builds.
            run("");
            let rounds = [(); ROUNDS].map(|()| {
                let ((seconds, warm), (_, cold)) = (run(""), run("--no-warm"));
                [seconds, warm, cold, warm / cold]
            });
            let [seconds, warm, cold, ratio] =
                [0, 1, 2, 3].map(|at| median(rounds.map(|round| round[at]).to_vec()));
            println!("| {title} | {seconds:.1} | {warm:.0} | {cold:.0} | {ratio:.1} |");
        }
    }

    fn builtin(&self) {
        heading("Problem | duipai | stressed, C++ | shell loop, C++ | × stressed | × shell loop");
        for problem in ["p3208", "p8050", "p3956"] {
            self.compare(
                problem,
                &format!("duipai {problem}"),
                100_000,
                ("gen", "sol", 600),
            );
        }
    }

    fn scaling(&self) {
        heading("Run | Change | Time | Peak memory of duipai | Open files");
        let row = |title: &str, change: &str, [before, after]: [Cost; 2]| {
            println!(
                "| {title} | {change} | ×{:.2} | {:.1} → {:.1} MiB | {} → {} |",
                after.seconds / before.seconds,
                before.peak_mib,
                after.peak_mib,
                before.files,
                after.files
            );
        };
        self.duipai(CPP, 20);
        for (title, line, cases) in [("p3956", "duipai p3956", 100_000), ("C++", CPP, 5000)] {
            row(
                title,
                "1 → 2 jobs",
                [1, 2].map(|jobs| self.duipai(&format!("{line} --jobs {jobs}"), cases)),
            );
            row(
                title,
                &format!("{cases} → {} cases", 10 * cases),
                [1, 10].map(|times| self.duipai(line, times * cases)),
            );
        }
        row(
            "p8050",
            "100000 → 10000000 cases",
            [100_000, 10_000_000].map(|cases| self.duipai("duipai p8050", cases)),
        );
        for sizes in [[50, 500], [5000, 50_000]] {
            let costs = sizes.map(|size| {
                self.duipai(&CPP.replace("gen.cpp", &format!("'gen.cpp {size}'")), 1000)
            });
            row(
                "C++",
                &format!("n ≤ {} → n ≤ {}", sizes[0], sizes[1]),
                costs,
            );
        }
    }

    /// From saving a wrong solution to its verdict on a saved failure.
    fn edit(&self) {
        heading("After an edit | Seconds | `g++ -O2` alone | Ratio");
        let line = CPP.replace("sol.cpp", "edited.cpp");
        self.run(
            &format!("sed 's/best = LLONG_MIN/best = 0/' sol.cpp > edited.cpp; {line} --seed 1"),
            1,
        );
        self.run("until ls cache/*/*.gch; do sleep 1; done", 0);
        for (title, command) in [
            ("`duipai`", line.as_str()),
            ("`duipai replay`", "duipai replay failures"),
        ] {
            let round = |()| {
                let ours = self
                    .run(
                        &format!("echo \"// $EPOCHREALTIME\" >> edited.cpp; {command}"),
                        1,
                    )
                    .seconds;
                let plain = self.run("g++ -O2 edited.cpp -o edited", 0).seconds;
                [ours, plain, ours / plain]
            };
            let rounds = [(); ROUNDS].map(round);
            let [ours, plain, ratio] =
                [0, 1, 2].map(|at| median(rounds.map(|round| round[at]).to_vec()));
            println!("| {title} | {ours:.2} | {plain:.2} | {ratio:.2} |");
        }
    }

    /// One run, in which a warm process of each language takes part.
    fn soak(&self) {
        heading(
            "Minute | Memory of duipai | Its open files | Memory of its processes | Their open files",
        );
        let line = "duipai --gen gen.py --brute brute.cpp --sol sol.cpp --sol Main.java";
        self.duipai(line, 20);
        let mut child = self.start(&format!("exec {line} --phases random --time 610s"));
        for minute in 1..=10 {
            std::thread::sleep(Duration::from_secs(60));
            let below = descendants(child.id());
            let mib = |&process: &u32| memory_mib(process, "VmRSS:").unwrap_or_default();
            if [1, 2, 5, 10].contains(&minute) {
                println!(
                    "| {minute} | {:.1} MiB | {} | {:.0} MiB | {} |",
                    mib(&child.id()),
                    open_files(child.id()),
                    below.iter().map(mib).sum::<f64>(),
                    below.into_iter().map(open_files).sum::<usize>(),
                );
            }
        }
        assert!(child.wait().unwrap().success());
    }
}

fn heading(columns: &str) {
    println!(
        "\n| {columns} |\n{}|",
        "|---".repeat(columns.split('|').count())
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    for source in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs"))
        .unwrap()
        .flatten()
    {
        fs::copy(source.path(), folder.path().join(source.file_name())).unwrap();
    }
    let bench = Bench {
        folder: folder.path().to_owned(),
    };
    bench.run(SET_UP, 0);
    let mut wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    if wanted.is_empty() {
        wanted = ["programs", "default", "builtin", "edit", "scaling", "soak"]
            .map(String::from)
            .to_vec();
    }
    for table in wanted {
        match table.as_str() {
            "programs" => bench.programs(),
            "default" => bench.default_run(),
            "builtin" => bench.builtin(),
            "edit" => bench.edit(),
            "scaling" => bench.scaling(),
            "soak" => bench.soak(),
            _ => eprintln!("there is no table named {table}"),
        }
    }
}
