//! Makes a copy of a source that builds and runs here as it did on its author's machine. The user's
//! file is only read, and the copy keeps its line numbers.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::Dialect;
use crate::exec::{HOST, Host};
use crate::model::{Message, Role, msg};
use crate::toolchain::generator;
use crate::toolchain::job::Job;

const WINDOWS: &str = include_str!("../../../../shims/windows.h");
const RESEED: &str = include_str!("../../../../shims/reseed.hpp");
/// Everything that decides a ported copy, for the cache.
pub const RECIPE: [&str; 2] = [WINDOWS, RESEED];

/// What it took to get a source built.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub standard: String,
    /// It has `shims/windows.h` for its Windows headers.
    pub windows: bool,
    /// It has every standard header, of which its author's library brought some in unasked.
    pub all_headers: bool,
    /// It leaves out a return type, which MinGW allows.
    #[serde(default)]
    pub ms_extensions: bool,
    /// Its own names that this library has too.
    pub renamed: Vec<String>,
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("a fixed pattern")
}

static WINDOWS_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)#[ \t]*include[ \t]*[<"](?:windows|windef|winbase|mmsystem|conio|io|direct|process|dos|tchar|stdafx|sys[/\\]timeb)\.h[>"]"#,
    )
});
static LONG_FORMAT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(%[-+0-9.*]*|")I64([diuxXo]|")"#));

static VOID_MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^([ \t]*void\s+)main(\s*\(([^()]*)\))"));

/// Whether the compiler has complained of something that Windows has.
pub fn misses_windows(complaints: &[u8]) -> bool {
    static DEFINED: LazyLock<Regex> = LazyLock::new(|| {
        let definition =
            pattern(r"(?m)^#define (\w+)|^static inline [^(]*?(\w+)\(|\b([A-Z_]{4,})[,;]");
        let names = definition.captures_iter(WINDOWS.as_bytes());
        let names: Vec<_> = names
            .map(|it| String::from_utf8_lossy(it.extract::<1>().1[0]))
            .collect();
        pattern(&format!(r"\b(?:{})\b", names.join("|")))
    });
    HOST != Host::Windows && (WINDOWS_HEADER.is_match(complaints) || DEFINED.is_match(complaints))
}

pub fn misses_windows_header(complaints: &[u8]) -> bool {
    HOST != Host::Windows && WINDOWS_HEADER.is_match(complaints)
}

/// The names that the compiler says the library has already.
pub fn clashes(complaints: &[u8]) -> Vec<String> {
    static CLASH: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = [
            r"reference to \W+(\w+)\W+ is ambiguous",
            r"(\w+)(?: ?\[\d*\])*[^\w\s]+ redeclared as different kind",
            r"(?:ambiguating new declaration|redefinition) of [^(\n]*?(\w+)\(",
            r"conflicting types for \W+(\w+)",
        ];
        pattern(&kinds.join("|"))
    });
    let name = |found: Captures| String::from_utf8_lossy(found.extract::<1>().1[0]).into_owned();
    let mut names: Vec<String> = CLASH.captures_iter(complaints).map(name).collect();
    names.sort();
    names.dedup();
    names
}

/// What has to come before the ported source.
pub fn prelude(job: &Job, dialect: Dialect, setup: &Setup) -> String {
    let parts = [
        (setup.all_headers, "#include <bits/stdc++.h>\n"),
        (setup.windows, WINDOWS),
        (job.adaptations.reseeds && dialect == Dialect::Cpp, RESEED),
    ];
    parts.iter().filter(|it| it.0).map(|it| it.1).collect()
}

/// `source` is the job's, in any encoding that keeps ASCII.
pub fn ported(source: &[u8], job: &Job, dialect: Dialect, setup: &Setup) -> Vec<u8> {
    static ENGINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:mt19937(?:_64)?|default_random_engine|minstd_rand0?)\b"));
    static REGISTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\bregisterGen\s*\(\s*([A-Za-z_]\w*)\s*,\s*(\w+)([^()]*)\)"));
    static PREPARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bprepareOpts\s*\(\s*(\w+)\s*,"));
    static LAST_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\s*argc\s*-\s*1\s*\]"));
    static RAND_MAX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bRAND_MAX\b"));

    let mut text = source.to_vec();
    if let Some(parameters) = void_main(source) {
        text = VOID_MAIN.replace_all(source, b"${1}duipai_main$2").into();
        text.extend(main_that_returns_zero(parameters));
    }
    let mut replace =
        |what: &Regex, with: &str| text = what.replace_all(&text, with.as_bytes()).into();
    if HOST != Host::Windows {
        replace(&LONG_FORMAT, "${1}ll$2");
    }
    if setup.windows {
        replace(&WINDOWS_HEADER, "");
    }
    if job.adaptations.short_rand {
        replace(&RAND_MAX, "32767");
    }
    if job.adaptations.reseeds && dialect == Dialect::Cpp {
        replace(&ENGINE, "duipai_reseeded<std::$0>");
    }
    // testlib would take the seed for one more option. It still goes into the hash.
    let gets_a_seed = job.role == Role::Generator && !job.adaptations.omits_seed;
    if gets_a_seed && !generator::has_seed_marker(&job.spec.args) {
        if REGISTER.is_match(source) {
            let hashed = "registerGen($1 - 1, $2$3), rnd.setSeed($1, $2)";
            // Nor may the generator count it, unless it reads its last argument itself.
            if LAST_ARGUMENT.is_match(source) {
                replace(&REGISTER, &format!("({hashed})"));
            } else {
                replace(&REGISTER, &format!("({hashed}, --const_cast<int &>($1))"));
            }
        } else {
            replace(&PREPARE, "prepareOpts($1 - 1,");
        }
    }
    if !setup.renamed.is_empty() {
        text = renamed(&text, &setup.renamed);
    }
    text
}

/// Its parameters. Beside a proper `main`, it is only a function in a namespace or a class.
fn void_main(source: &[u8]) -> Option<&[u8]> {
    static PROPER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)(?:^|[;}])[ \t]*(?:(?:(?:int|signed|auto|ll|\w+_t)\s+)+main\s*\(|main\s*\([^()]*\)\s*\{)",
        )
    });
    let definition = VOID_MAIN.captures_iter(source).last()?;
    (!PROPER.is_match(source)).then(|| definition.extract::<3>().1[2])
}

/// In C a `void main` would exit with whatever its last call returned.
fn main_that_returns_zero(parameters: &[u8]) -> Vec<u8> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w[\s*]+(\w+)[\s\[\]]*(?:,|$)"));
    let names = NAME.captures_iter(parameters);
    let names: Vec<&[u8]> = names.map(|it| it.extract::<1>().1[0]).collect();
    let arguments = names.join(&b',');
    let parts: [&[u8]; 5] = [
        b"\n\nint main(",
        parameters,
        b") { duipai_main(",
        &arguments,
        b"); return 0; }\n",
    ];
    parts.concat()
}

fn renamed(source: &[u8], names: &[String]) -> Vec<u8> {
    /// Literals, comments, `#include` lines and the library's own names are passed over whole.
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"//.*|/\*(?s:.)*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#\s*include.*|std::\w+|\w+"#,
        )
    });
    let rename = |piece: &Captures| {
        let clashes = names.iter().any(|name| name.as_bytes() == &piece[0]);
        [&piece[0], if clashes { b"_duipai" } else { b"" }].concat()
    };
    PIECE.replace_all(source, rename).into()
}

/// What a solution's author should know, since the judge will not port it.
pub fn warnings(job: &Job, setup: &Setup) -> Vec<Message> {
    let name = &job.spec.text;
    let mut warnings = Vec::new();
    // One that has both chooses between them by a macro.
    if HOST != Host::Windows
        && LONG_FORMAT.is_match(job.text.as_bytes())
        && !job.text.contains("WIN32")
    {
        warnings.push(msg!("port.long_format", name));
    }
    if void_main(job.text.as_bytes()).is_some() {
        warnings.push(msg!("port.void_main", name));
    }
    if setup.ms_extensions {
        warnings.push(msg!("port.ms_extensions", name));
    }
    if setup.windows {
        warnings.push(msg!("port.windows", name));
    }
    if setup.all_headers {
        warnings.push(msg!("port.all_headers", name));
    }
    if !setup.renamed.is_empty() {
        let names = Message::list_of(&setup.renamed);
        warnings.push(msg!("port.renamed", name, names));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clashing_names_are_read_from_the_complaints_and_renamed_in_code_only() {
        let complaints = "a.cpp:3:5: error: ‘int index [10]’ redeclared as different kind of entity
            a.cpp:4:11: error: ambiguating new declaration of ‘long long int random()’
            a.cpp:9:1: error: reference to 'next' is ambiguous";
        let names = clashes(complaints.as_bytes());
        assert_eq!(names, ["index", "next", "random"]);
        let source = b"#include <random>\nnext[random()] = *std::next(it); puts(\"index\");";
        let expected =
            "#include <random>\nnext_duipai[random_duipai()] = *std::next(it); puts(\"index\");";
        assert_eq!(renamed(source, &names), expected.as_bytes());
    }

    #[test]
    fn only_a_void_main_that_is_the_programs_own_is_called_from_another() {
        for (source, call) in [
            ("void main() {}", "duipai_main()"),
            ("void main(void);\nvoid main(void) {}", "duipai_main()"),
            (
                "// int main() {}\nvoid main(int n, const char *all[]) {}",
                "duipai_main(n,all)",
            ),
            (
                "void main(int a, char** b, char **c)\n{}",
                "duipai_main(a,b,c)",
            ),
        ] {
            let main = main_that_returns_zero(void_main(source.as_bytes()).unwrap());
            assert!(String::from_utf8(main).unwrap().contains(call), "{source}");
        }
        for proper in ["int main()", "signed\nmain()", "main()", "int32_t main()"] {
            let source = format!("namespace small {{\nvoid main() {{}}\n}}\n{proper} {{}}");
            assert_eq!(void_main(source.as_bytes()), None, "{proper}");
        }
    }
}
