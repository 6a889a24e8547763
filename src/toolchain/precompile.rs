//! Precompiles `bits/stdc++.h` and `testlib.h`, in the background, so that only later builds notice.
//!
//! The work is done by `duipai __precompile CACHE KEY NAME SOURCE COMPILER...`. It may outlive a run that ends
//! normally, since most runs are over before it is, but not one that is interrupted or killed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;

use super::Language;
use super::builder::{Builder, Job, Tool};
use super::cache::{Cache, Entry};
use crate::exec::{Call, Launch, Runner, Scratch};
use crate::model::{Limits, Result, Start};
use crate::text::{self, MIB};

const COMMAND: &str = "__precompile";
const TESTLIB: &str = "testlib.h";
const STUB: &str = "precompiled.h";

static BUILDERS: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub(super) struct Header {
    key: String,
    /// The user's copy of `testlib.h`, if that is the header.
    testlib: Option<PathBuf>,
    command: Vec<OsString>,
}

impl Header {
    /// The header that a source begins with. One that comes after other code, even a macro, cannot be precompiled.
    pub(super) fn wanted_by(
        job: &Job,
        compiler: &Tool,
        standard: &str,
        flags: &[String],
    ) -> Option<Self> {
        static FIRST: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?-u)\A(?:\s|//(?u:.)*\n|/\*(?su:.)*?\*/)*#\s*include\s*["<](bits/stdc\+\+|testlib)\.h[">]"#)
                .expect("a fixed pattern")
        });
        let first = FIRST
            .captures(&job.text)
            .filter(|_| job.spec.language == Some(Language::Cpp))?;
        let testlib = (&first[1] == "testlib").then(|| job.spec.folder().join(TESTLIB));
        let content = testlib.as_ref().map_or(Ok(Vec::new()), fs::read).ok()?;
        let args: Vec<String> = [format!("-std={standard}")]
            .into_iter()
            .chain(flags.iter().cloned())
            .collect();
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

    /// The compiler's arguments for using it, if it has been built.
    pub(super) fn ready(&self, builder: &Builder) -> Option<(Vec<OsString>, Entry)> {
        let entry = builder.cache.get(&self.key)?;
        Some((
            vec!["-include".into(), entry.folder.join(STUB).into()],
            entry,
        ))
    }

    /// The user's file that it stands for, which a build that uses it still depends on.
    pub(super) fn local_name(&self) -> Option<String> {
        self.testlib.as_ref().map(|_| TESTLIB.to_owned())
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
            .arg(self.testlib.clone().unwrap_or_default());
        command
            .args(&self.command)
            .current_dir(builder.cache.root())
            .stdin(Stdio::piped());
        BUILDERS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(crate::exec::spawn_detached(&mut command));
    }
}

/// Lets the builders that this run started go on without it.
pub fn finish_in_background() {
    for mut builder in BUILDERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .drain(..)
    {
        // One that has already finished has closed the pipe.
        let _ = builder.stdin.take().map(|mut stdin| stdin.write_all(b"\n"));
        std::thread::spawn(move || builder.wait());
    }
}

/// Acts as the builder if `args` ask for it.
pub fn run_helper(args: &[OsString]) -> Option<ExitCode> {
    let [_, command, cache, key, testlib, compiler @ ..] = args else {
        return None;
    };
    (command == COMMAND).then(|| {
        std::thread::spawn(|| {
            if io::stdin().read_exact(&mut [0]).is_err() {
                crate::model::interrupt::request();
            }
        });
        let built = precompile(cache.into(), &key.to_string_lossy(), testlib, compiler);
        if built.is_ok() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    })
}

fn precompile(root: PathBuf, key: &str, testlib: &OsString, compiler: &[OsString]) -> Result<()> {
    let cache = Cache::open(root)?;
    let turn = File::create(cache.root().join(key).with_extension("lock"))?;
    if turn.try_lock().is_err() || cache.get(key).is_some() {
        return Ok(());
    }
    let workshop = cache.workshop()?;
    let stub = if testlib.is_empty() {
        b"#include <bits/stdc++.h>\n".to_vec()
    } else {
        fs::read(testlib)?
    };
    fs::write(workshop.path().join(STUB), stub)?;
    let args = ["-x", "c++-header", STUB, "-o", &format!("{STUB}.gch")].map(OsString::from);
    let folder = Some(workshop.path().to_owned());
    let environment = vec![("TMPDIR", workshop.path().into())];
    let launch = Launch {
        command: [compiler, &args].concat(),
        folder,
        environment,
        stack: 64 * MIB,
        server: None,
    };
    let limits = Limits::HELPER.with_time(std::time::Duration::from_secs(120));
    if Runner::new(launch, Arc::new(Scratch::new(cache.root())?))
        .run(&Call::new(limits, Start::Plain))?
        .termination
        .is_clean()
    {
        cache.put(key, workshop)?;
    }
    Ok(())
}
