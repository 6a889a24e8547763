//! The C files that are linked into users' programs.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use crate::exec::{HOST, Host};
use crate::model::{Result, msg};
use crate::toolchain::Builder;
use crate::toolchain::cache::Entry;
use crate::toolchain::tool::Tool;

/// In an entry, present if the fork server is linked in.
pub const SERVES: &str = "serves";

#[derive(Clone, Copy, PartialEq)]
pub struct Shim {
    pub source: &'static str,
    /// The symbols whose calls it takes over.
    wraps: &'static [&'static str],
}

pub const SERVER: Shim = Shim {
    source: include_str!("../../../../shims/server.c"),
    wraps: &[],
};
/// Whether [`RESTORE`] works on this machine.
pub const CAN_RESTORE: bool = matches!(HOST, Host::Linux) && cfg!(target_arch = "x86_64");
pub const RESTORE: Shim = Shim {
    source: include_str!("../../../../shims/restore.c"),
    wraps: &[],
};
pub const TAPE: Shim = Shim {
    source: include_str!("../../../../shims/tape.c"),
    wraps: &["rand", "random"],
};
pub const WORK: Shim = Shim {
    source: include_str!("../../../../shims/work.c"),
    wraps: &["memset", "memcpy", "memmove", "memcmp", "strlen"],
};
pub const TRACE: Shim = Shim {
    source: include_str!("../../../../shims/trace.c"),
    wraps: &[],
};
pub const IO: Shim = Shim {
    source: include_str!("../../../../shims/io.c"),
    wraps: match HOST {
        Host::Windows => &["fopen", "freopen", "system", "popen"],
        _ => &["fopen", "freopen", "system", "popen", "freopen64", "open"],
    },
};
pub const RESEED: Shim = Shim {
    source: include_str!("../../../../shims/reseed.c"),
    wraps: &["srand", "srandom"],
};
pub const SHORT_RAND: Shim = Shim {
    source: include_str!("../../../../shims/short_rand.c"),
    wraps: &["rand"],
};
pub const CLOCK: Shim = Shim {
    source: include_str!("../../../../shims/clock.c"),
    wraps: &[
        "time",
        "_time64",
        "clock",
        "gettimeofday",
        "clock_gettime",
        "getpid",
        "_ZNSt6chrono3_V212steady_clock3nowEv",
        "_ZNSt6chrono3_V212system_clock3nowEv",
        "_ZNSt13random_device9_M_getvalEv",
    ],
};

impl Shim {
    /// The entry that holds its object file.
    pub fn compile(self, builder: &Builder, compiler: &Tool) -> Result<Entry> {
        self.compile_with(builder, compiler, "-c")
    }

    /// The entry that holds it as a shared library, with the library's path.
    pub fn library(self, builder: &Builder, compiler: &Tool) -> Result<(Entry, PathBuf)> {
        let entry = self.compile_with(builder, compiler, "-shared")?;
        let path = entry.folder.join("a.out");
        Ok((entry, path))
    }

    fn compile_with(self, builder: &Builder, compiler: &Tool, kind: &str) -> Result<Entry> {
        builder.cached(&[&compiler.version, kind, self.source], |folder| {
            fs::write(folder.join("shim.c"), self.source)?;
            let command = compiler.command([
                "-x",
                "c",
                "-std=gnu11",
                "-O1",
                "-fPIC",
                "-fno-omit-frame-pointer",
                // Its canary is in memory that `restore.c` writes over.
                "-fno-stack-protector",
                kind,
                "shim.c",
            ]);
            if !builder.run_tool(command, folder)?.termination.is_clean() {
                return Err(msg!("tape.build_failed").into());
            }
            Ok(())
        })
    }

    pub fn object_in(self, entry: &Entry) -> PathBuf {
        entry.folder.join("shim.o")
    }

    pub fn linker_args(self, entry: &Entry) -> Vec<OsString> {
        let mut args: Vec<OsString> = self
            .wraps
            .iter()
            .map(|symbol| format!("-Wl,--wrap={symbol}").into())
            .collect();
        args.push(self.object_in(entry).into());
        args
    }
}
