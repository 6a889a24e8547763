//! Java.

use std::ffi::OsString;
use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::Language;
use crate::files;
use crate::model::{Result, interrupt, msg, verbose};
use crate::text::MIB;
use crate::toolchain::Builder;
use crate::toolchain::cache::Entry;
use crate::toolchain::job::{Built, Job, Overhead};
use crate::toolchain::tool::{Tool, require_success};

pub const JAVA: Language = Language {
    extensions: &["java"],
    build,
    variants: &[],
    takes_flags: false,
};

/// What the virtual machine needs for itself.
const START_TIME: Duration = Duration::from_millis(200);
const OWN_MEMORY: u64 = 128 * MIB;
const MIN_HEAP: u64 = 16 * MIB;
const YOUNG_PART: u64 = 8;

const JAVAC_FLAGS: [&str; 7] = [
    "-J-XX:TieredStopAtLevel=1",
    "-encoding",
    "UTF-8",
    "-cp",
    ".",
    "-d",
    ".",
];
const SERVER: [(&str, &str); 2] = [
    (
        "DuipaiServer.java",
        include_str!("../../../shims/DuipaiServer.java"),
    ),
    (
        "DuipaiClasses.java",
        include_str!("../../../shims/DuipaiClasses.java"),
    ),
];
const SERVER_FLAGS: [&str; 4] = [
    // A full heap is left for a new JVM to show. Java 8 has had the flag since update 92.
    "-XX:+ExitOnOutOfMemoryError",
    // Otherwise an exception loses its message once the library has thrown it often.
    "-XX:-OmitStackTraceInFastThrow",
    // The next case needs as much heap as this one did.
    "-XX:MaxHeapFreeRatio=100",
    // Standard output carries the replies.
    "-XX:+DisplayVMOutputToStderr",
];

fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let javac = Tool::find(&["javac"], msg!("install.java"))?;
    let java = Tool::find(&["java"], msg!("install.java"))?;
    let classes = Classes::of(&job.text);
    let entry = builder.compiled(job, std::slice::from_ref(&javac.version), |folder| {
        // javac wants the file named after its public class, in UTF-8 with no BOM.
        let name = format!("{}.java", classes.public.unwrap_or("Main"));
        fs::write(folder.join(&name), &job.text)?;
        let mut others = Vec::new();
        for path in builder.options.extras.companions_of(&job.spec.path) {
            fs::write(folder.join(files::name(path)), files::read_text(path)?)?;
            others.push(files::name(path));
        }
        let command = javac.command([&JAVAC_FLAGS[..], &[&name]].concat());
        require_success(job, &builder.run_tool(command, folder)?)?;
        Ok(others)
    })?;

    // One array has to fit in the old generation, so the young one comes on top of the limit.
    let heap = job.limits.memory.max(MIN_HEAP) / MIB;
    let young = heap / YOUNG_PART;
    let mut recipe = java.command([
        &format!("-Xmx{}m", heap + young),
        &format!("-XX:MaxNewSize={young}m"),
        &format!("-Xss{}m", job.stack() / MIB),
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        "-Dstderr.encoding=UTF-8",
        "-Duser.language=en",
        "-Duser.country=US",
        "-DONLINE_JUDGE=true",
    ]);
    if job.is_sanitized() {
        recipe.push("-ea".into());
    }
    let mut command = recipe.clone();
    command.extend([
        "-cp".into(),
        entry.folder.clone().into(),
        (&classes.main).into(),
    ]);
    let server = server_entry(builder, job, &javac)?;
    let warm = server.as_ref().map(|server| {
        let mut command = recipe.clone();
        command.extend(SERVER_FLAGS.map(OsString::from));
        command.extend([
            "-cp".into(),
            server.folder.clone().into(),
            "DuipaiServer".into(),
        ]);
        command.extend([entry.folder.clone().into(), classes.main.into()]);
        command
    });
    Ok(Built {
        command,
        warm,
        // The heap is held to the limit by -Xmx.
        overhead: Overhead {
            time: START_TIME,
            memory: job.stack() + OWN_MEMORY + young * MIB,
        },
        recipe,
        entries: [entry].into_iter().chain(server).collect(),
        ..Built::default()
    })
}

/// The classes of the warm JVM, if they are wanted and this compiler builds them.
fn server_entry(builder: &Builder, job: &Job, javac: &Tool) -> Result<Option<Entry>> {
    if builder.options.disable_warm {
        return Ok(None);
    }
    let recipe = [&javac.version, SERVER[0].1, SERVER[1].1];
    let entry = builder.cached(&recipe, |folder| {
        for (name, source) in SERVER {
            fs::write(folder.join(name), source)?;
        }
        let command = javac.command([&JAVAC_FLAGS[..], &SERVER.map(|(name, _)| name)].concat());
        require_success(job, &builder.run_tool(command, folder)?)
    });
    interrupt::check()?;
    if entry.is_err() {
        verbose!("log.no_shims", name = job.spec.text);
    }
    Ok(entry.ok())
}

/// The top-level classes that matter.
#[derive(Debug, PartialEq)]
struct Classes<'a> {
    public: Option<&'a str>,
    /// The full name of the one that holds `main`.
    main: String,
}

/// Comments and literals are matched so that they are passed over whole.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let pieces = [
        r#"//.*|/\*(?s:.)*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#,
        r"\bpackage\s+(?<package>[\w.]+)\s*;",
        r"\b(?<public>public\s+(?:(?:final|abstract)\s+)*)?(?:class|record|enum)\s+(?<class>\w+)",
        r"(?<main>\bvoid\s+main\s*\()",
        r"[{}]",
    ];
    Regex::new(&pieces.join("|")).expect("a fixed pattern")
});

impl<'a> Classes<'a> {
    fn of(source: &'a str) -> Self {
        let mut package = String::new();
        let mut current = "Main";
        let (mut public, mut main) = (None, None);
        let mut depth = 0;
        for piece in PIECE.captures_iter(source) {
            if &piece[0] == "{" {
                depth += 1;
            } else if &piece[0] == "}" {
                depth -= 1;
            } else if let Some(name) = piece.name("package") {
                package = format!("{}.", name.as_str());
            } else if depth == 0
                && let Some(name) = piece.name("class")
            {
                current = name.as_str();
                if public.is_none() && piece.name("public").is_some() {
                    public = Some(current);
                }
            } else if piece.name("main").is_some() && (main.is_none() || public == Some(current)) {
                main = Some(current);
            }
        }
        Self {
            public,
            main: package + main.or(public).unwrap_or(current),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_and_inner_classes() {
        let source = "package a.b; // public class No
            class Io { char c = '{'; }
            class Run { public class In {} static void main(String[] a) {} }";
        assert_eq!(
            Classes::of(source),
            Classes {
                public: None,
                main: "a.b.Run".into()
            }
        );
        assert_eq!(
            Classes::of("public final class Main {}").public,
            Some("Main")
        );
    }
}
