//! Python: finds the real interpreter, checks the syntax, and lays out the shims.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::cpp::shim::{CAN_RESTORE, RESTORE};
use super::{Language, python2};
use crate::exec::{HOST, Host};
use crate::model::{Error, Result, Role, msg};
use crate::text;
use crate::toolchain::cache::Entry;
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::{Tool, require_success};
use crate::toolchain::trace::Block;
use crate::toolchain::{Builder, Variant};

pub const PYTHON: Language = Language {
    extensions: &["py"],
    build,
    // A generator's shim turns the tape on when it is given one, so that build is the plain one.
    variants: &[Variant::Taped, Variant::Traced],
    takes_flags: false,
};

const MAIN_SHIM: &str = "duipai_main.py";
const TRACE_SHIM: &str = "duipai_trace.py";
const SHIMS: [(&str, &str); 5] = [
    ("duipai_io.py", include_str!("../../../shims/duipai_io.py")),
    (TRACE_SHIM, include_str!("../../../shims/duipai_trace.py")),
    (MAIN_SHIM, include_str!("../../../shims/duipai_main.py")),
    (
        "duipai_server.py",
        include_str!("../../../shims/duipai_server.py"),
    ),
    (
        "duipai_tape.py",
        include_str!("../../../shims/duipai_tape.py"),
    ),
];

const CHECK_SYNTAX: &str = "import sys, traceback
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError): sys.exit(traceback.format_exc(0))";
const PRINT_OWN_PATH: &str = "import os, sys; os.write(1, sys.executable.encode())";

fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let first_line = job.text.lines().next().unwrap_or_default();
    if first_line.starts_with("#!")
        && first_line.contains("python2")
        && builder.options.python.is_none()
        && let Some(built) = python2::build(builder, job)?
    {
        return Ok(built);
    }
    match build_with_shims(builder, job) {
        Err(Error::Refused(why)) if builder.options.python.is_none() => {
            python2::build(builder, job)?.ok_or(Error::Refused(why))
        }
        built => built,
    }
}

fn build_with_shims(builder: &Builder, job: &Job) -> Result<Built> {
    let names = match &builder.options.python {
        Some(chosen) => vec![chosen.as_str()],
        None if HOST == Host::Windows => vec!["python", "py", "python3"],
        None => vec!["python3", "python"],
    };
    let find = |names: &[&str]| find_interpreter(builder, names).map_err(|error| error.message());
    let options = &builder.options;
    let interpreter =
        if options.extras.prefers_pypy && options.python.is_none() && job.role.is_solver() {
            builder
                .pypy
                .get_or_init(|| find(&[&["pypy3"], &names[..]].concat()))
        } else {
            builder.interpreter.get_or_init(|| find(&names))
        };
    let interpreter = interpreter.clone()?;
    let python = Tool::find(&[&interpreter.to_string_lossy()], msg!("install.python"))?;
    let needs_copy = !python_can_read(job);
    let script = |folder: &Path| {
        if needs_copy {
            folder.join(job.spec.file_name())
        } else {
            job.spec.path.clone()
        }
    };
    let checked = builder.compiled(job, std::slice::from_ref(&python.version), |folder| {
        if needs_copy {
            fs::write(script(folder), &job.text)?;
        }
        let command = python.command(["-IS", "-Xutf8"]);
        compiles(builder, job, command, &script(folder), folder)
    })?;
    let shims = builder.cached(&SHIMS.map(|(_, source)| source), |folder| {
        for (name, source) in SHIMS {
            fs::write(folder.join(name), source)?;
        }
        Ok(())
    })?;

    let script = OsString::from(script(&checked.folder));
    let mut blocks = Vec::new();
    let mut mode = "other";
    if job.role == Role::Generator {
        mode = "generator";
    } else if job.variant == Variant::Traced {
        mode = "traced";
        let command = python.command([shims.folder.join(TRACE_SHIM).into(), script.clone()]);
        let outcome = builder.run_tool(command, &shims.folder)?;
        require_success(job, &outcome)?;
        blocks = Block::read_all(&outcome.output);
    }
    let shimmed = python.command([
        shims.folder.join(MAIN_SHIM).into(),
        mode.into(),
        job.spec.folder().into(),
        script.clone(),
    ]);
    // The shim also lets a copy import the modules beside its original, and sees the files that
    // are opened.
    let command = if mode != "other" || needs_copy || job.mentions.files {
        shimmed.clone()
    } else {
        python.command([script])
    };
    let mut built = Built {
        command,
        fork_server: Some(shimmed),
        recipe: vec![python.path.into()],
        shows_opens: true,
        blocks,
        entries: vec![checked, shims],
        ..Built::default()
    };
    if let Some((entry, library)) = restoring_library(builder) {
        built.warm = built.fork_server.clone();
        built.environment.push(("DUIPAI_RESTORE", library.into()));
        built.entries.push(entry);
    }
    Ok(built)
}

/// What keeps the interpreter warm, where it is wanted and a C compiler builds it.
fn restoring_library(builder: &Builder) -> Option<(Entry, PathBuf)> {
    if !CAN_RESTORE || builder.options.disable_warm {
        return None;
    }
    let compiler = Tool::find(&["cc"], msg!("install.cpp")).ok()?;
    RESTORE.library(builder, &compiler).ok()
}

/// Checks the syntax with the interpreter's `command`. The result depends on no other file.
pub(super) fn compiles(
    builder: &Builder,
    job: &Job,
    mut command: Vec<OsString>,
    script: &Path,
    folder: &Path,
) -> Result<Vec<String>> {
    command.extend(["-c".into(), CHECK_SYNTAX.into(), script.into()]);
    require_success(job, &builder.run_tool(command, folder)?)?;
    Ok(Vec::new())
}

/// It reads UTF-8, and any encoding but UTF-16 that the source declares.
fn python_can_read(job: &Job) -> bool {
    let is_declaration = |line: &str| line.starts_with('#') && line.contains("coding");
    let declares_encoding = job.text.lines().take(2).any(is_declaration);
    std::str::from_utf8(&job.bytes).is_ok() || (declares_encoding && !job.bytes.contains(&0))
}

/// Asks Python where it is. What `PATH` holds is often a launcher that costs more than the program,
/// or a stub.
pub(super) fn find_interpreter(builder: &Builder, names: &[&str]) -> Result<PathBuf> {
    for name in names {
        let Ok(tool) = Tool::find(&[name], msg!("install.python")) else {
            continue;
        };
        let outcome = builder.run_tool(
            tool.command(["-c", PRINT_OWN_PATH]),
            &std::env::current_dir()?,
        )?;
        if outcome.termination.is_clean() && !outcome.output.is_empty() {
            return Ok(text::decode(&outcome.output).into());
        }
    }
    Err(msg!(
        "program.no_tool",
        tool = names[0],
        advice = msg!("install.python")
    )
    .into())
}
