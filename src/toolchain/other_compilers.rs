//! Builds Rust, Java and Go.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::Overhead;
use super::builder::{Builder, Built, Job, Tool, executable, prerequisites, require_success};
use super::cpp::{SERVER, SERVES};
use crate::exec::{HOST, Host, Launch};
use crate::model::{Result, msg};
use crate::text::{self, MIB};

pub(super) fn rust(builder: &Builder, job: &Job) -> Result<Built> {
    let rustc = Tool::find(&["rustc"], msg!("install.rust"))?;
    // rustup's proxy stays the same file from one toolchain to the next.
    let version = text::decode(
        &builder
            .run_tool(rustc.command(["-V"]), job.spec.folder())?
            .output,
    );
    let linker = Tool::find(&["cc"], msg!("install.cpp"))
        .ok()
        .filter(|_| HOST == Host::Linux);
    let server = linker
        .and_then(|linker| SERVER.object(builder, &linker).ok())
        .map(|(_, entry)| entry);
    let object = server
        .as_ref()
        .map(|entry| entry.folder.join("shim.o").display().to_string());
    let checks = if job.sanitize { "on" } else { "off" };
    let mut flags = format!(
        "--crate-name=main --cfg=online_judge -Copt-level=2 -Cdebug-assertions={checks} -Cstrip=debuginfo"
    );
    if HOST == Host::Windows {
        let syntax = if cfg!(target_env = "msvc") {
            "/STACK:"
        } else {
            "-Wl,--stack,"
        };
        flags.push_str(&format!(" -Clink-arg={syntax}{}", job.stack()));
    }

    let entry = builder.compiled(
        job,
        &[version, flags.clone(), object.clone().unwrap_or_default()],
        |folder| {
            let copy = folder.join(job.spec.file_name());
            let source = if std::str::from_utf8(&job.bytes).is_ok() {
                &job.spec.path
            } else {
                fs::write(&copy, &job.text).map(|()| &copy)?
            };
            let attempt = |edition: &str, extra: &[String]| {
                let outputs = [
                    format!("--emit=link={}", executable(folder).display()),
                    format!("--emit=dep-info={}", folder.join("d").display()),
                ];
                let args = flags
                    .split(' ')
                    .map(String::from)
                    .chain([format!("--edition={edition}")])
                    .chain(outputs)
                    .chain(extra.to_vec());
                let name = Path::new(".")
                    .join(job.spec.file_name())
                    .display()
                    .to_string();
                builder.run_tool(
                    rustc.command(args.chain([format!("--out-dir={}", folder.display()), name])),
                    source.parent().unwrap_or(folder),
                )
            };
            let serving = object.iter().flat_map(|object| {
                [
                    "-Ctarget-feature=+crt-static".to_owned(),
                    format!("-Clink-arg={object}"),
                ]
            });
            if object.is_some()
                && attempt("2021", &serving.collect::<Vec<_>>())?
                    .termination
                    .is_clean()
            {
                fs::write(folder.join(SERVES), "")?;
            } else {
                let outcome = attempt("2021", &[])?;
                if !outcome.termination.is_clean() && !attempt("2024", &[])?.termination.is_clean()
                {
                    require_success(job, &outcome)?;
                }
            }
            Ok(prerequisites(&folder.join("d")))
        },
    )?;
    let command = vec![OsString::from(executable(&entry.folder))];
    let launch = Launch {
        server: entry.folder.join(SERVES).exists().then(|| command.clone()),
        command,
        ..Launch::default()
    };
    Ok(Built {
        launch,
        entries: vec![entry],
        ..Built::default()
    })
}

pub(super) fn java(builder: &Builder, job: &Job) -> Result<Built> {
    let (javac, java) = (
        Tool::find(&["javac"], msg!("install.java"))?,
        Tool::find(&["java"], msg!("install.java"))?,
    );
    let layout = JavaLayout::of(&job.text);
    let entry = builder.compiled(job, std::slice::from_ref(&javac.version), |folder| {
        // javac wants the file named after its public class, in UTF-8 with no byte order mark.
        let name = format!("{}.java", layout.public.as_deref().unwrap_or("Main"));
        fs::write(folder.join(&name), &job.text)?;
        let command = javac.command([
            "-J-XX:TieredStopAtLevel=1",
            "-encoding",
            "UTF-8",
            "-cp",
            ".",
            "-d",
            ".",
            &name,
        ]);
        require_success(job, &builder.run_tool(command, folder)?).map(|()| Vec::new())
    })?;
    let sizes = [
        format!("-Xmx{}m", (job.limits.memory / MIB).max(16)),
        format!("-Xss{}m", job.stack() / MIB),
    ];
    let fixed = [
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-DONLINE_JUDGE=true",
        "-cp",
    ];
    let mut command = java.command(
        sizes
            .into_iter()
            .chain(job.sanitize.then(|| "-ea".to_owned()))
            .chain(fixed.map(String::from)),
    );
    command.extend([entry.folder.clone().into(), layout.main.into()]);
    // The heap is held to the limit by -Xmx. The rest is the stack and the virtual machine.
    let overhead = Overhead {
        time: Duration::from_millis(200),
        memory: job.stack() + 128 * MIB,
    };
    Ok(Built {
        launch: Launch {
            command,
            ..Launch::default()
        },
        overhead,
        binary: None,
        entries: vec![entry],
    })
}

pub(super) fn go(builder: &Builder, job: &Job) -> Result<Built> {
    let go = Tool::find(&["go"], msg!("install.go"))?;
    let entry = builder.compiled(job, std::slice::from_ref(&go.version), |folder| {
        fs::write(folder.join("main.go"), &job.text)?;
        let command = go.command([
            "build".into(),
            "-o".into(),
            executable(folder).into_os_string(),
            "main.go".into(),
        ]);
        require_success(job, &builder.run_tool(command, folder)?).map(|()| Vec::new())
    })?;
    // Told of the limit, the collector works harder near it instead of letting garbage cause an MLE.
    let environment = vec![(
        "GOMEMLIMIT",
        (job.limits.memory / 10 * 9).to_string().into(),
    )];
    let launch = Launch {
        command: vec![executable(&entry.folder).into()],
        environment,
        ..Launch::default()
    };
    Ok(Built {
        launch,
        entries: vec![entry],
        ..Built::default()
    })
}

#[derive(Debug, PartialEq)]
struct JavaLayout {
    public: Option<String>,
    /// The full name of the top-level class that holds `main`.
    main: String,
}

impl JavaLayout {
    fn of(source: &str) -> Self {
        static PIECE: LazyLock<Regex> = LazyLock::new(|| {
            let ignored = r#"//.*|/\*(?s:.)*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#;
            let class = r"\b(?<public>public\s+(?:(?:final|abstract)\s+)*)?(?:class|record|enum)\s+(?<class>\w+)";
            Regex::new(&format!(
                r"{ignored}|\bpackage\s+(?<package>[\w.]+)\s*;|{class}|(?<main>\bvoid\s+main\s*\()|[{{}}]"
            ))
            .expect("a fixed pattern")
        });
        let (mut package, mut current, mut public, mut main) = (String::new(), "Main", None, None);
        let mut depth = 0;
        for piece in PIECE.captures_iter(source) {
            depth += i32::from(&piece[0] == "{") - i32::from(&piece[0] == "}");
            if let Some(name) = piece.name("package") {
                package = format!("{}.", name.as_str());
            } else if let Some(name) = piece.name("class").filter(|_| depth == 0) {
                current = name.as_str();
                public = public.or(piece.name("public").map(|_| current));
            } else if piece.name("main").is_some() && (main.is_none() || public == Some(current)) {
                main = Some(current);
            }
        }
        Self {
            public: public.map(String::from),
            main: package + main.or(public).unwrap_or(current),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_and_inner_classes() {
        let source = "package a.b; // public class No\nclass Io { char c = '{'; }\nclass Run { public class In {} static void main(String[] a) {} }";
        assert_eq!(
            JavaLayout::of(source),
            JavaLayout {
                public: None,
                main: "a.b.Run".into()
            }
        );
        assert_eq!(
            JavaLayout::of("public final class Main {}")
                .public
                .as_deref(),
            Some("Main")
        );
    }
}
