//! What a source's code could do, read from its text. This is for programs that must not be run to
//! find out, and for ruling out: code that never mentions input reads none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Language;
use crate::files;
use crate::model::Role;

#[derive(Debug, Clone, Default)]
pub struct Mentions {
    pub main: bool,
    pub input: bool,
    pub arguments: bool,
    pub randomness: bool,
    pub files: bool,
    /// How many calls open a file to read it.
    pub files_read: usize,
    /// As a checker, it may read the reference's answer.
    pub answer: bool,
    pub full_paths: bool,
    /// It may change files outside its working folder.
    pub reaches_out: bool,
    /// How many calls start another program, other than for a console's `pause` and the like.
    pub launches: usize,
    /// Some of those are not ones that the shims can hold back.
    launches_unchecked: bool,
    /// How many of its literals look like a program's name.
    program_names: usize,
    /// The headers and modules beside it that it names.
    pub libraries: BTreeSet<PathBuf>,
    /// The source beside it that has the `main` which it lacks, and calls it, as at the IOI.
    pub grader: Option<PathBuf>,
    /// The one that it registers with testlib for.
    pub role: Option<Role>,
    /// Its string literals, one a line.
    pub literals: String,
    /// Of its code, without comments or blanks.
    pub length: usize,
}

macro_rules! patterns {
    ($($name:ident = $pattern:expr;)+) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a fixed pattern"));
    )+};
}

patterns! {
    C_PIECE = r#"//.*|/\*(?s:.)*?\*/|#\s*include.*|(?<literal>"(?:\\.|[^"\\\n])*")|'(?:\\.|[^'\\\n])'"#;
    PYTHON_PIECE = r#"#.*|"""(?s:.)*?"""|'''(?s:.)*?'''|(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#;
    IMPORT = r#"(?m)^\s*(?:#\s*include\s*["<]([^">]+\.\w+)[">]|(?:import|from|mod)\s+(\w+))"#;
    CONSOLE = r#"(?i)\bsystem\s*\(\s*["'](?:pause|cls|clear|color|chcp)\b[^"';&|]*["']"#;
    INPUT = r"(?i)scan|\bw?cin\b|\bf?get(?:c|s|line)|read|stdin|input|System\.in|ifstream|mmap|loadtxt|\bopen\s*\(\s*0";
    LAST_PARAMETER = r"\bmain\s*\([^)]*?(\w+)\s*(?:\[\s*\])?\s*\)";
    ARGUMENTS = r"sys\.argv|import\s+argv|argv\s*\[\s*\w|argparse|os\.Args|env::args";
    RANDOMNESS = r"(?i)rand|mt19937|\brnd\b|\brng\b|seed|cyaron";
    FILES = r"open\b|fstream|File|fileinput|txt\(|(?:read|write)_(?:text|bytes)";
    READS_A_FILE = r#"open\s*\([^;\n]*?["']r[bt]?["']|ifstream|ios(?:_base)?::in\b|\bopen\s*\([^,()]*\)"#;
    ANSWER = r"(?:argv|args)\s*\[\s*(?:3|\w*\s*:)|=\s*(?:sys\.)?argv\s*\n|argparse|\bans\s*[.)]|\(\s*ans\b";
    REACHES_OUT = r"__file__|\(\s*sys\.argv\[0\]\s*\)|expanduser|\bhome\(|\b(?:chdir|shutil|unlink|rmdir|remove_all|socket|urllib|requests)\b|os\.(?:remove|rename|replace)";
    ABSOLUTE_PATH = r#"(?m)^["'](?:~?/\w+/|[A-Za-z]:[/\\])"#;
    CHECKED_LAUNCH = r"\b(?:system|_?popen)\s*\(|\bsubprocess\s*\.\s*\w+\s*\(|\bfrom\s+subprocess\b";
    UNCHECKED_LAUNCH = r"\b(?:exec[lv][pe]*|posix_spawnp?|CreateProcess\w?|WinExec|ShellExecute\w?)\s*\(|new\s+ProcessBuilder|getRuntime\(\)\s*\.exec|Command::new|exec\.Command|boost::process";
    PROGRAM_NAME = r"\.exe\b|\./\w|\.py\b";
}

impl Mentions {
    pub fn of(path: &Path, source: &str) -> Self {
        let mut mentions = Self::of_one_file(path, source);
        for library in own_libraries(path, source) {
            mentions.add_library(path, library);
        }
        if !mentions.main
            && mentions.length > 0
            && let Some(grader) = grader_beside(path)
        {
            mentions.add_library(path, grader.clone());
            mentions.grader = Some(grader);
        }
        mentions
    }

    fn add_library(&mut self, user: &Path, path: PathBuf) {
        let text = files::read_text(&path).unwrap_or_default();
        let library = Self::of_one_file(user, &text);
        self.main |= library.main;
        self.input |= library.input;
        self.randomness |= library.randomness;
        self.files |= library.files;
        self.reaches_out |= library.reaches_out || library.launches > 0;
        self.libraries.insert(path);
    }

    fn of_one_file(path: &Path, source: &str) -> Self {
        let is_python = files::has_extension(path, "py");
        let pieces = if is_python { &PYTHON_PIECE } else { &C_PIECE };
        let mut literals = String::new();
        let source = CONSOLE.replace_all(source, "(");
        let code = pieces.replace_all(&source, |piece: &Captures| {
            if let Some(literal) = piece.name("literal") {
                literals += &format!("{}\n", literal.as_str());
            }
            " "
        });
        let uncommented = pieces.replace_all(&source, "$literal");
        let files_read = READS_A_FILE.find_iter(&uncommented).count();
        let full_paths = ABSOLUTE_PATH.is_match(&literals);
        let words: Vec<&str> = code
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .collect();
        let is_used =
            |parameter: Captures| words.iter().filter(|it| **it == &parameter[1]).count() > 1;
        let registrations = [
            ("registerInteraction", Role::Interactor),
            ("registerTestlibCmd", Role::Checker),
            ("registerLemonChecker", Role::Checker),
            ("registerValidation", Role::Validator),
            ("registerGen", Role::Generator),
        ];
        let unchecked = UNCHECKED_LAUNCH.find_iter(&code).count();
        Self {
            main: is_python || words.contains(&"main"),
            input: INPUT.is_match(&code),
            arguments: ARGUMENTS.is_match(&code)
                || LAST_PARAMETER.captures(&code).is_some_and(is_used),
            randomness: RANDOMNESS.is_match(&code),
            files: FILES.is_match(&code),
            files_read,
            answer: ANSWER.is_match(&code) || files_read > 2,
            full_paths,
            // The shims of C and C++ keep a full path in the private folder, when it is for an input
            // or an answer.
            reaches_out: REACHES_OUT.is_match(&code) || (is_python && full_paths),
            launches: CHECKED_LAUNCH.find_iter(&code).count() + unchecked,
            launches_unchecked: unchecked > 0,
            program_names: PROGRAM_NAME.find_iter(&literals).count(),
            role: (registrations.into_iter())
                .find_map(|(call, role)| words.contains(&call).then_some(role)),
            length: code.split_whitespace().map(str::len).sum(),
            literals,
            libraries: BTreeSet::new(),
            grader: None,
        }
    }

    /// Whether it looks like a loop that writes a random input to a file and then runs two solvers,
    /// by calls that the shims can hold back.
    pub fn generates_and_drives(&self) -> bool {
        self.launches > 0
            && self.launches.max(self.program_names) >= 2
            && !self.launches_unchecked
            && self.randomness
            && self.files
    }
}

/// By the names that CMS gives one. A C++ compiler builds a grader in C too.
fn grader_beside(path: &Path) -> Option<PathBuf> {
    let names: &[&str] = match path.extension()?.to_str()? {
        "cpp" | "cc" | "cxx" => &["grader.cpp", "grader.cc", "grader.c", "stub.cpp"],
        "c" => &["grader.c", "stub.c"],
        _ => &[],
    };
    let mut graders = names.iter().map(|name| path.with_file_name(name));
    let grader = graders.find(|it| it != path && it.is_file())?;
    // One that includes a solver is a whole program.
    let included = own_libraries(&grader, &files::read_text(&grader).ok()?);
    let is_whole = included.iter().any(|it| Language::of(it).is_some());
    (!is_whole).then_some(grader)
}

/// testlib could do anything, and is left out.
fn own_libraries(path: &Path, source: &str) -> BTreeSet<PathBuf> {
    let mut libraries = BTreeSet::new();
    for import in IMPORT.captures_iter(source) {
        let mut library = path.with_file_name(import.extract::<1>().1[0]);
        if library.extension().is_none() {
            library.set_extension(path.extension().unwrap_or_default());
        }
        if library != path && !library.ends_with("testlib.h") && library.is_file() {
            libraries.insert(library);
        }
    }
    libraries
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(name: &str, source: &str) -> Mentions {
        Mentions::of(Path::new(name), source)
    }

    #[test]
    fn comments_literals_and_pause_are_not_code() {
        let solver = of(
            "a.cpp",
            "int main(int argc, char *argv[]) { puts(\"rand\"); system(\"pause\"); } // system(x)",
        );
        assert!(solver.main && !solver.randomness && !solver.input && !solver.arguments);
        assert_eq!(solver.launches, 0);
        let interactor = of(
            "checker.cpp",
            "int main(int c, char **v) { registerInteraction(c, v); }",
        );
        assert!(interactor.role == Some(Role::Interactor) && interactor.arguments);
    }

    #[test]
    fn a_generator_that_only_calls_a_helper_is_no_driver() {
        let writes = "import os, random, subprocess\nopen('in', 'w')\n";
        let drives = |calls: &str| of("a.py", &format!("{writes}{calls}")).generates_and_drives();
        assert!(
            drives("os.system(a); os.system(b)")
                && drives("for p in './a', './b': subprocess.run(p)")
        );
        assert!(
            !drives("")
                && !drives("subprocess.run('./tree')")
                && !drives("os.system(a); os.execv(b)")
        );
    }
}
