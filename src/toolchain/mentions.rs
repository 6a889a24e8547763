//! What a source's code could do, read from its text. This is for programs that must not be run to
//! find out, and for ruling out: code that never mentions input reads none.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::files;
use crate::model::Role;

#[derive(Debug, Clone, Default)]
pub struct Mentions {
    pub main: bool,
    pub input: bool,
    pub arguments: bool,
    pub randomness: bool,
    pub files: bool,
    /// Other than the `pause` and `cls` of a console window.
    pub other_programs: bool,
    /// A header or module of the user's, in which anything may happen.
    pub own_library: bool,
    /// The one that it registers with testlib for.
    pub role: Option<Role>,
    /// Its string literals, one a line.
    pub literals: String,
    /// Of its code, without comments or blanks.
    pub length: usize,
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static C_PIECE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"//.*|/\*(?s:.)*?\*/|#\s*include.*|(?<literal>"(?:\\.|[^"\\\n])*")|'(?:\\.|[^'\\\n])'"#,
    )
});
static PYTHON_PIECE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"#.*|"""(?s:.)*?"""|'''(?s:.)*?'''|(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#,
    )
});
static CONSOLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)\bsystem\s*\(\s*["'](?:pause[^"']*|cls)["']"#));
static INPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)scan|\bw?cin\b|\bf?get(?:c|s|line)|read|stdin|input|System\.in|ifstream|mmap|\bopen\s*\(\s*0",
    )
});
static ARGUMENTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"argv|\bargs\b|Args|argparse|main\s*\([^)]*char"));
static RANDOMNESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)rand|mt19937|\brnd\b|\brng\b|seed|cyaron"));
static FILES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"open\b|fstream|File|(?:read|write)_(?:text|bytes)"));
static OTHER_PROGRAMS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:system|_?popen|execv?[lpe]+|execv|CreateProcess\w?|WinExec|ShellExecute\w?)\s*\(|\bsubprocess\b|ProcessBuilder|getRuntime\(\)\s*\.exec|process::Command|Command::new|exec\.Command|boost::process",
    )
});
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\s*(?:#\s*include\s*"([^"]+)"|(?:import|from|mod)\s+(\w+))"#));

impl Mentions {
    pub fn of(path: &Path, source: &str) -> Self {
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
        let words: BTreeSet<&str> = code.split(|it: char| !it.is_alphanumeric()).collect();
        let registrations = [
            ("registerInteraction", Role::Interactor),
            ("registerTestlibCmd", Role::Checker),
            ("registerLemonChecker", Role::Checker),
            ("registerValidation", Role::Validator),
            ("registerGen", Role::Generator),
        ];
        let is_own = |import: Captures| {
            let name = import.extract::<1>().1[0];
            let module = Path::new(name).with_extension(path.extension().unwrap_or_default());
            path.with_file_name(name).is_file() && name.contains('.')
                || path.with_file_name(module).is_file() && !path.ends_with(format!("{name}.py"))
        };
        Self {
            main: is_python || words.contains("main"),
            input: INPUT.is_match(&code),
            arguments: ARGUMENTS.is_match(&code),
            randomness: RANDOMNESS.is_match(&code),
            files: FILES.is_match(&code),
            other_programs: OTHER_PROGRAMS.is_match(&code),
            own_library: IMPORT.captures_iter(&source).any(is_own),
            role: (registrations.into_iter())
                .find_map(|(call, role)| words.contains(call).then_some(role)),
            length: code.split_whitespace().map(str::len).sum(),
            literals,
        }
    }

    /// Whether it may be a loop that writes a random input to a file and then runs the solvers.
    pub fn generates_and_drives(&self) -> bool {
        self.other_programs && self.randomness && self.files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_pause_are_not_code() {
        let of = |name: &str, source| Mentions::of(Path::new(name), source);
        let solver = of(
            "a.cpp",
            "int main() { puts(\"rand\"); system(\"pause\"); } // system(x)",
        );
        assert!(solver.main && !solver.randomness && !solver.other_programs && !solver.input);
        let driver = of("a.py", "import os # input()\nos.system('./gen > in')");
        assert!(driver.other_programs && !driver.input && driver.literals.contains("gen"));
        let interactor = of("checker.cpp", "int main() { registerInteraction(c, v); }");
        assert_eq!(interactor.role, Some(Role::Interactor));
    }
}
