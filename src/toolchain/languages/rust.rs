//! Rust.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::Language;
use super::cpp::shim::{SERVER, SERVES};
use crate::exec::{HOST, Host};
use crate::model::{Outcome, Result, msg, verbose};
use crate::text;
use crate::toolchain::Builder;
use crate::toolchain::cache::Entry;
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::{Tool, executable, prerequisites, require_success};

pub const RUST: Language = Language {
    extensions: &["rs"],
    build,
    variants: &[],
    takes_flags: false,
};

const DEPENDENCIES: &str = "program.d";

struct Rustc<'a> {
    builder: &'a Builder,
    job: &'a Job<'a>,
    tool: Tool,
    flags: Vec<String>,
}

fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let tool = Tool::find(&["rustc"], msg!("install.rust"))?;
    // rustup's proxy stays the same file from one toolchain to the next.
    let version = text::decode(
        &builder
            .run_tool(tool.command(["-V"]), job.spec.folder())?
            .output,
    );
    let server = server_entry(builder);
    let object = server
        .as_ref()
        .map(|entry| SERVER.object_in(entry).display().to_string());
    let rustc = Rustc {
        builder,
        job,
        tool,
        flags: flags(job),
    };

    let recipe = [
        version,
        rustc.flags.join(" "),
        object.clone().unwrap_or_default(),
    ];
    let entry = builder.compiled(job, &recipe, |folder| {
        rustc.compile(folder, object.as_deref())?;
        Ok(prerequisites(&folder.join(DEPENDENCIES)))
    })?;
    let command = vec![OsString::from(executable(&entry.folder))];
    Ok(Built {
        fork_server: entry.folder.join(SERVES).exists().then(|| command.clone()),
        command,
        recipe: rustc.tool.command(&rustc.flags),
        entries: vec![entry],
        ..Built::default()
    })
}

/// The fork server's object file, where it can be used and a C compiler builds it.
fn server_entry(builder: &Builder) -> Option<Entry> {
    if HOST != Host::Linux {
        return None;
    }
    let linker = Tool::find(&["cc"], msg!("install.cpp")).ok()?;
    SERVER.compile(builder, &linker).ok()
}

fn flags(job: &Job) -> Vec<String> {
    let checks = if job.is_sanitized() { "on" } else { "off" };
    let mut flags = vec![
        "--crate-name=main".to_owned(),
        "--cfg=online_judge".to_owned(),
        "-Copt-level=2".to_owned(),
        format!("-Cdebug-assertions={checks}"),
        "-Cstrip=debuginfo".to_owned(),
    ];
    if HOST == Host::Windows {
        let syntax = if cfg!(target_env = "msvc") {
            "/STACK:"
        } else {
            "-Wl,--stack,"
        };
        flags.push(format!("-Clink-arg={syntax}{}", job.stack()));
    }
    flags
}

impl Rustc<'_> {
    /// Tries a static build with the fork server, then a plain one, then the newer edition.
    fn compile(&self, folder: &Path, server_object: Option<&str>) -> Result<()> {
        let source = self.readable_source(folder)?;
        let attempt = |extra: &[&str]| self.invoke(&source, folder, extra);
        if let Some(object) = server_object {
            let link = format!("-Clink-arg={object}");
            let outcome = attempt(&["--edition=2021", "-Ctarget-feature=+crt-static", &link])?;
            if outcome.termination.is_clean() {
                return Ok(fs::write(folder.join(SERVES), "")?);
            }
            verbose!("log.no_shims", name = self.job.spec.text);
        }
        let outcome = attempt(&["--edition=2021"])?;
        if !outcome.termination.is_clean() && attempt(&["--edition=2024"])?.termination.is_clean() {
            return Ok(());
        }
        require_success(self.job, &outcome)
    }

    /// The source itself, or a copy in `folder` if it is not UTF-8.
    fn readable_source(&self, folder: &Path) -> Result<PathBuf> {
        if std::str::from_utf8(&self.job.bytes).is_ok() {
            return Ok(self.job.spec.path.clone());
        }
        let copy = folder.join(self.job.spec.file_name());
        fs::write(&copy, &self.job.text)?;
        Ok(copy)
    }

    fn invoke(&self, source: &Path, folder: &Path, extra: &[&str]) -> Result<Outcome> {
        let mut command = self.tool.command(&self.flags);
        command.extend(extra.iter().map(OsString::from));
        command.extend([
            format!("--emit=link={}", executable(folder).display()).into(),
            format!("--emit=dep-info={}", folder.join(DEPENDENCIES).display()).into(),
            format!("--out-dir={}", folder.display()).into(),
            Path::new(".").join(self.job.spec.file_name()).into(),
        ]);
        self.builder
            .run_tool(command, source.parent().unwrap_or(folder))
    }
}
