//! Precompiles `bits/stdc++.h` and `testlib.h`, in the background, so that only later builds
//! notice.
//!
//! The work is done by `duipai __precompile CACHE KEY NAME SOURCE COMPILER...`. It may outlive a
//! run that ends normally, since most runs are over before it is, but not one that is interrupted
//! or killed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;

use crate::exec::{Scratch, spawn_detached};
use crate::model::{Result, interrupt};
use crate::text;
use crate::toolchain::Builder;
use crate::toolchain::builder::run_tool;
use crate::toolchain::cache::{Cache, Entry};
use crate::toolchain::job::Job;
use crate::toolchain::tool::Tool;

const COMMAND: &str = "__precompile";
const TESTLIB: &str = "testlib.h";
const STUB: &str = "precompiled.h";

static FIRST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\A(?:\s|//(?u:.)*\n|/\*(?u:[^*]|\*+[^*/])*\*+/)*#\s*include\s*["<](bits/stdc\+\+|testlib)\.h[">]"#)
        .expect("a fixed pattern")
});
static BUILDERS: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub(super) struct Header {
    key: String,
    /// The user's copy of `testlib.h`, if that is the header.
    testlib: Option<PathBuf>,
    command: Vec<OsString>,
}

impl Header {
    /// The header that a source begins with. One that comes after other code, even a macro, cannot
    /// be precompiled.
    pub(super) fn wanted_by(
        job: &Job,
        compiler: &Tool,
        standard: &str,
        flags: &[String],
    ) -> Option<Self> {
        let first = FIRST.captures(&job.text)?;
        let testlib = (&first[1] == "testlib").then(|| job.spec.folder().join(TESTLIB));
        let content = match &testlib {
            Some(path) => fs::read(path).ok()?,
            None => Vec::new(),
        };
        let mut args = [&[format!("-std={standard}")], flags].concat();
        // This flag changes nothing in it, and without it the solution shares one with the brute.
        args.retain(|arg| arg != "-Wuninitialized");
        let key = text::digest([
            COMMAND.as_bytes(),
            compiler.version.as_bytes(),
            args.join("\0").as_bytes(),
            &content,
        ]);
        Some(Self {
            key,
            testlib,
            command: compiler.command(args),
        })
    }

    /// Its entry, if it has been built.
    pub(super) fn ready(&self, builder: &Builder) -> Option<Entry> {
        builder.cache.get(&self.key)
    }

    /// The compiler's arguments for using the one in `entry`.
    pub(super) fn args_for(entry: &Entry) -> Vec<OsString> {
        vec!["-include".into(), entry.folder.join(STUB).into()]
    }

    /// Best effort: without it, builds are only slower.
    pub(super) fn start_building(&self, builder: &Builder) {
        let Ok(myself) = std::env::current_exe() else {
            return;
        };
        let mut command = Command::new(myself);
        command
            .arg(COMMAND)
            .arg(builder.cache.root())
            .arg(&self.key)
            .arg(self.testlib.clone().unwrap_or_default())
            .args(&self.command)
            .current_dir(builder.cache.root())
            .stdin(Stdio::piped());
        if let Ok(child) = spawn_detached(&mut command) {
            BUILDERS
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(child);
        }
    }
}

/// Lets the builders that this run started go on without it.
pub fn finish_in_background() {
    let mut builders = BUILDERS.lock().unwrap_or_else(PoisonError::into_inner);
    for mut builder in builders.drain(..) {
        if let Some(mut stdin) = builder.stdin.take() {
            // One that has already finished has closed the pipe.
            let _ = stdin.write_all(b"\n");
        }
        std::thread::spawn(move || builder.wait());
    }
}

/// Acts as the builder if `args` ask for it.
pub fn run_helper(args: &[OsString]) -> Option<ExitCode> {
    let [_, command, cache, key, testlib, compiler @ ..] = args else {
        return None;
    };
    if command != COMMAND {
        return None;
    }
    // If the pipe closes with nothing sent, duipai was stopped, and this stops too.
    std::thread::spawn(|| {
        if io::stdin().read_exact(&mut [0]).is_err() {
            interrupt::request();
        }
    });
    Some(
        match precompile(cache.into(), &key.to_string_lossy(), testlib, compiler) {
            Ok(()) => ExitCode::SUCCESS,
            Err(_) => ExitCode::FAILURE,
        },
    )
}

fn precompile(root: PathBuf, key: &str, testlib: &OsString, compiler: &[OsString]) -> Result<()> {
    let cache = Cache::open(root)?;
    let lock = File::create(cache.root().join(key).with_extension("lock"))?;
    if lock.try_lock().is_err() || cache.get(key).is_some() {
        return Ok(());
    }
    let staging = cache.staging_folder()?;
    let stub = if testlib.is_empty() {
        b"#include <bits/stdc++.h>\n".to_vec()
    } else {
        fs::read(testlib)?
    };
    fs::write(staging.path().join(STUB), stub)?;
    let args = ["-x", "c++-header", STUB, "-o", &format!("{STUB}.gch")].map(OsString::from);
    let scratch = Arc::new(Scratch::new(cache.root())?);
    let outcome = run_tool([compiler, &args].concat(), staging.path(), &scratch)?;
    if outcome.termination.is_clean() {
        cache.put(key, staging)?;
    }
    Ok(())
}

#[test]
fn only_comments_may_come_before_the_header() {
    assert!(FIRST.is_match("/* a * b **/ // c\n#include <bits/stdc++.h>"));
    assert!(!FIRST.is_match("/* a */\n#define N /* b */\n#include <bits/stdc++.h>"));
}
