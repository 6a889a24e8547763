//! Prepares Python programs: finds the real interpreter, checks the syntax, and lays out the shims.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::Role;
use super::builder::{Builder, Built, Job, Tool, require_success};
use crate::exec::{HOST, Host, Launch};
use crate::model::{Result, msg};
use crate::text;

/// Set for every program, since a command line may start Python too.
pub(super) const ENVIRONMENT: [(&str, &str); 3] = [
    ("PYTHONHASHSEED", "0"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONUTF8", "1"),
];

const SHIMS: [(&str, &str); 3] = [
    ("duipai_main.py", include_str!("../../shims/duipai_main.py")),
    (
        "duipai_server.py",
        include_str!("../../shims/duipai_server.py"),
    ),
    ("duipai_tape.py", include_str!("../../shims/duipai_tape.py")),
];

const CHECK_SYNTAX: &str = "import sys, traceback
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError): sys.exit(traceback.format_exc(0))";

pub(super) fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let interpreter = builder
        .interpreter
        .get_or_init(|| find_interpreter(builder).map_err(|error| error.message()))
        .clone()?;
    let python = Tool::find(&[&interpreter.to_string_lossy()], msg!("install.python"))?;
    let declares_encoding = job
        .text
        .lines()
        .take(2)
        .any(|line| line.starts_with('#') && line.contains("coding"));
    let needs_copy =
        std::str::from_utf8(&job.bytes).is_err() && (!declares_encoding || job.bytes.contains(&0));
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
        let command = python.command([
            "-IS".into(),
            "-Xutf8".into(),
            "-c".into(),
            CHECK_SYNTAX.into(),
            script(folder).into_os_string(),
        ]);
        require_success(job, &builder.run_tool(command, folder)?).map(|()| Vec::new())
    })?;
    let shims = builder.cached(&SHIMS.map(|(_, source)| source), |folder| {
        Ok(SHIMS
            .iter()
            .try_for_each(|(name, source)| fs::write(folder.join(name), source))?)
    })?;

    let script = OsString::from(script(&checked.folder));
    let role = if job.role == Role::Generator {
        "generator"
    } else {
        "other"
    };
    let shimmed = python.command([
        shims.folder.join(SHIMS[0].0).into(),
        role.into(),
        job.spec.folder().into(),
        script.clone(),
    ]);
    let command = if job.role == Role::Generator || needs_copy {
        shimmed.clone()
    } else {
        python.command([script])
    };
    let launch = Launch {
        command,
        server: Some(shimmed),
        ..Launch::default()
    };
    Ok(Built {
        launch,
        entries: vec![checked, shims],
        ..Built::default()
    })
}

/// Asks Python where it is. What `PATH` holds is often a launcher that costs more than the program, or a stub.
fn find_interpreter(builder: &Builder) -> Result<PathBuf> {
    let usual: &[&str] = if HOST == Host::Windows {
        &["python", "py", "python3"]
    } else {
        &["python3", "python"]
    };
    let chosen = builder.options.python.as_deref();
    let names = chosen.as_ref().map_or(usual, std::slice::from_ref);
    for tool in names
        .iter()
        .filter_map(|name| Tool::find(&[name], msg!("install.python")).ok())
    {
        let command = tool.command([
            "-c",
            "import sys; sys.stdout.buffer.write(sys.executable.encode())",
        ]);
        let outcome = builder.run_tool(command, &std::env::current_dir()?)?;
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
