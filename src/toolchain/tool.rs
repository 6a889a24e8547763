//! Compilers and interpreters, and reading what they leave.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::job::Job;
use crate::model::{Limits, Message, Outcome, Result, msg};
use crate::text::{self, MIB};

pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory: 4096 * MIB,
    output: 1024 * MIB,
};
pub const STACK: u64 = 64 * MIB;

pub struct Tool {
    pub path: PathBuf,
    /// Changes when the tool is upgraded, and is known without running it.
    pub version: String,
}

impl Tool {
    /// The first of `names` that is installed.
    pub fn find(names: &[&str], advice: Message) -> Result<Self> {
        let Some(found) = names.iter().find_map(|name| which::which(name).ok()) else {
            return Err(msg!("program.no_tool", tool = names[0], advice).into());
        };
        let path = std::path::absolute(found)?;
        let about = fs::metadata(&path)?;
        let modified = about
            .modified()?
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let version = format!(
            "{} {} {} {modified:?}",
            path.display(),
            real.display(),
            about.len()
        );
        Ok(Self { path, version })
    }

    pub fn command<T: Into<OsString>>(&self, args: impl IntoIterator<Item = T>) -> Vec<OsString> {
        let mut command = vec![self.path.clone().into()];
        command.extend(args.into_iter().map(Into::into));
        command
    }
}

/// Whether a build failed for want of a compiler or an interpreter.
pub fn lacks_a_tool(why: &Message) -> bool {
    why.says("program.no_tool") || why.says("install.python_2")
}

/// The compiler's own words, unless it succeeded.
pub fn require_success(job: &Job, outcome: &Outcome) -> Result<()> {
    if outcome.termination.is_clean() {
        return Ok(());
    }
    let said = [outcome.output.as_ref(), &outcome.stderr].concat();
    let output = if text::is_blank(&said) {
        outcome.termination.describe(&LIMITS).to_string()
    } else {
        text::decode(&text::without_cr(&said)).trim_end().to_owned()
    };
    let advice = advice_on(&output);
    let error = msg!("program.compile_error", name = job.spec.text, output);
    Err(match advice {
        Some(advice) => msg!("common.lines", first = error, next = advice).into(),
        None => error.into(),
    })
}

/// For a library that the judge has, and this machine may not.
fn advice_on(complaints: &str) -> Option<Message> {
    let is_missing = |header| {
        let mut lines = complaints.lines();
        lines.any(|line| line.contains("fatal error") && line.contains(header))
    };
    if is_missing("testlib.h") {
        Some(msg!("install.testlib"))
    } else if is_missing("atcoder/") {
        Some(msg!("install.atcoder"))
    } else if is_missing("bits/stdc++.h") {
        Some(msg!("install.gcc"))
    } else if complaints.contains("Missing parentheses in call to 'print'") {
        Some(msg!("install.python_2"))
    } else if complaints.contains("undefined reference to") {
        Some(msg!("install.one_source"))
    } else if ["E0432", "E0433", "E0463"]
        .iter()
        .any(|it| complaints.contains(it))
        && complaints.contains("crate")
    {
        Some(msg!("install.crate"))
    } else {
        None
    }
}

/// Where a build in `folder` puts its executable.
pub fn executable(folder: &Path) -> PathBuf {
    folder
        .join("program")
        .with_extension(std::env::consts::EXE_EXTENSION)
}

/// The prerequisites of the first rule of a makefile, as compilers write them, without the source
/// itself.
pub fn prerequisites(makefile: &Path) -> Vec<String> {
    const ESCAPED_SPACE: &str = "\0";
    let saved = fs::read(makefile).unwrap_or_default();
    let text = text::decode(&text::without_cr(&saved)).replace("\\\n", " ");
    let Some((_, names)) = text.lines().next().and_then(|rule| rule.split_once(": ")) else {
        return Vec::new();
    };
    let unescape = |name: &str| {
        name.replace(ESCAPED_SPACE, " ")
            .replace("\\#", "#")
            .replace("$$", "$")
    };
    names
        .replace("\\ ", ESCAPED_SPACE)
        .split_ascii_whitespace()
        .skip(1)
        .map(unescape)
        .collect()
}
