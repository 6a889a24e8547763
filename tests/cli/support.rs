//! A folder to work in, and what came of running duipai there.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{fmt, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const DUIPAI: &str = env!("CARGO_BIN_EXE_duipai");
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// The flags for each way to run a program. Verdicts must not depend on it.
pub const WAYS: [&str; 3] = ["", "--no-warm", "--no-fork-server"];

/// Skips the test, and says so, unless all these tools are installed.
macro_rules! needs {
    ($($tool:expr),+) => {
        if ![$($tool),+].into_iter().all($crate::support::is_installed) {
            return;
        }
    };
}
pub(crate) use needs;

pub fn is_installed(tool: &str) -> bool {
    // pyenv leaves a stub for a version that is not in use.
    let works = || {
        Command::new(tool)
            .arg("-V")
            .output()
            .is_ok_and(|it| it.status.success())
    };
    let found = which::which(tool).is_ok() && (tool != "python2" || works());
    if !found {
        assert!(
            std::env::var_os("DUIPAI_TEST_NO_SKIPS").is_none(),
            "{tool} is not installed"
        );
        // Not `eprintln!`, which the test harness hides for a test that passes.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {tool} is not installed");
    }
    found
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Clone)]
pub struct Folder {
    /// Holds `work` and the run's temporary folder.
    root: Rc<TempDir>,
}

impl Folder {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        ["work", "tmp"]
            .iter()
            .for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self {
            root: Rc::new(root),
        }
    }

    /// A copy of the files in a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let copy = Self::new();
        for path in files_under(&in_repository(folder))
            .into_iter()
            .filter(|path| !path.contains("failures/"))
        {
            copy.write(&path, fs::read(in_repository(folder).join(&path)).unwrap());
        }
        copy
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_dir_all(self.path(name))
            .or_else(|_| fs::remove_file(self.path(name)))
            .unwrap();
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }

    /// Any program, with this folder's environment and duipai on its `PATH`.
    pub fn program(&self, program: &str) -> Command {
        let paths = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let path = std::env::join_paths(
            [Path::new(DUIPAI).parent().unwrap().to_owned()]
                .into_iter()
                .chain(paths),
        );
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("PATH", path.unwrap())
            .env("LC_ALL", "C.UTF-8");
        command.env(
            "DUIPAI_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.temporary())));
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(DUIPAI);
        command.args(shlex::split(&line.replace('\\', "/")).unwrap());
        command
    }

    pub fn start(&self, command: &mut Command, stdin: &[u8]) -> Running {
        let [mut input, stdout, stderr] = [(); 3].map(|()| tempfile::NamedTempFile::new().unwrap());
        input
            .write_all(stdin)
            .and_then(|()| input.rewind())
            .unwrap();
        let stream = |file: &tempfile::NamedTempFile| Stdio::from(file.reopen().unwrap());
        let child = command
            .stdin(stream(&input))
            .stdout(stream(&stdout))
            .stderr(stream(&stderr))
            .spawn()
            .unwrap();
        Running {
            child,
            streams: [stdout, stderr],
            folder: self.clone(),
        }
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        self.start(command, b"").wait()
    }

    pub fn pipe(&self, line: &str, stdin: impl AsRef<[u8]>) -> Run {
        self.start(&mut self.command(line), stdin.as_ref()).wait()
    }

    /// Runs duipai with `--json`.
    pub fn run(&self, line: &str) -> Run {
        self.pipe(&format!("{line} --json"), "")
    }

    /// Runs duipai from seed 1 with no saved failures, in each way, and gives each run to `check`.
    pub fn every_way(&self, line: &str, check: impl Fn(Run)) {
        for way in WAYS {
            check(self.run(&format!("{line} --seed 1 --no-retry {way}")));
        }
    }

    /// Builds `NAME.c` into an executable, which duipai then cannot see into.
    pub fn compile(&self, name: &str) {
        self.finish(self.program("gcc").args([&format!("{name}.c"), "-o", name]))
            .exits(0);
        self.remove(&format!("{name}.c"));
    }
}

fn files_under(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(Result::unwrap)
    {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                files_under(&entry.path())
                    .iter()
                    .map(|inner| format!("{name}/{inner}")),
            );
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

/// Waits for something that is sure to happen. The deadline only turns a hang into a failure.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(300),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Running {
    pub child: Child,
    streams: [tempfile::NamedTempFile; 2],
    folder: Folder,
}

impl Running {
    fn so_far(&self) -> [String; 2] {
        self.streams.each_ref().map(|stream| {
            let mut bytes = Vec::new();
            stream.reopen().unwrap().read_to_end(&mut bytes).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }

    #[cfg(unix)]
    #[track_caller]
    pub fn await_words(&mut self, words: &str, times: usize) {
        eventually(|| {
            let (ended, said) = (
                self.child.try_wait().unwrap().is_some(),
                self.so_far().concat(),
            );
            assert!(
                !ended || said.matches(words).count() >= times,
                "it ended without saying {words}:\n{said}"
            );
            said.matches(words).count() >= times
        });
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    pub fn wait(mut self) -> Run {
        eventually(|| self.child.try_wait().unwrap().is_some());
        let [stdout, stderr] = self.so_far();
        let json = serde_json::from_str(&stdout).unwrap_or_default();
        Run {
            code: self.child.wait().unwrap().code(),
            json,
            stdout,
            stderr,
            folder: self.folder.clone(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub struct Run {
    pub code: Option<i32>,
    pub json: Value,
    pub stdout: String,
    pub stderr: String,
    folder: Folder,
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "exit {:?}\n{}\n{}",
            self.code, self.stderr, self.stdout
        )
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "wanted {words:?}: {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.stdout.contains(words) && !self.stderr.contains(words),
            "unwanted {words:?}: {self}"
        );
        self
    }

    /// The file of the one failure that it reported, which must have this verdict.
    #[track_caller]
    pub fn fails(&self, verdict: &str) -> Value {
        let verdicts: Vec<_> = self.json["failures"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| &it["verdict"])
            .collect();
        assert!(
            self.code == Some(1) && verdicts == [verdict],
            "wanted {verdict}: {self}"
        );
        self.failure(0)
    }

    pub fn saved_path(&self, at: usize) -> &str {
        self.json["failures"][at]["path"].as_str().unwrap()
    }

    pub fn failure(&self, at: usize) -> Value {
        serde_json::from_str(&self.folder.read(self.saved_path(at))).unwrap()
    }

    pub fn count(&self, field: &str) -> u64 {
        self.json[field]
            .as_u64()
            .unwrap_or_else(|| panic!("no {field}: {self}"))
    }
}
