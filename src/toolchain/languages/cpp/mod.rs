//! C and C++, built as a judge would, with duipai's shims linked in where the toolchain allows.

mod compiler;
pub mod precompile;
pub mod rewrite;
pub mod shim;
mod taped;

use std::ffi::OsString;
use std::fs;

use self::compiler::{Compiler, STANDARD};
use self::shim::SERVES;
use super::Language;
use crate::exec::{HOST, Host};
use crate::model::{Result, Role, msg};
use crate::text::MIB;
use crate::toolchain::job::{Built, Job, Overhead};
use crate::toolchain::tool::executable;
use crate::toolchain::{Builder, Variant};

pub const CPP: Language = Language {
    extensions: &["cpp", "cc", "cxx", "c++"],
    build: |builder, job| build(builder, job, Dialect::Cpp),
    ..C
};

pub const C: Language = Language {
    extensions: &["c"],
    build: |builder, job| build(builder, job, Dialect::C),
    variants: match HOST {
        // Its linker cannot wrap a symbol.
        Host::Mac => &[Variant::Sanitized],
        _ => &[Variant::Sanitized, Variant::Taped],
    },
    takes_flags: true,
};

const ASAN_OPTIONS: &str = "detect_leaks=0:quarantine_size_mb=64:handle_abort=1";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialect {
    C,
    Cpp,
}

fn build(builder: &Builder, job: &Job, dialect: Dialect) -> Result<Built> {
    let mut compiler = Compiler::new(builder, job, dialect)?;
    let mut entry = compiler.build()?;
    let standard = fs::read_to_string(entry.folder.join(STANDARD))?;
    let preferred = compiler.standards()[0];
    if standard != preferred && job.role == Role::Solution {
        builder.warn(msg!(
            "program.other_standard",
            name = job.spec.text,
            standard,
            preferred
        ));
    }
    if job.variant == Variant::Taped {
        entry = taped::build(&mut compiler, &entry, &standard)?;
    }

    let binary = executable(&entry.folder);
    let command = vec![OsString::from(&binary)];
    let serves = entry.folder.join(SERVES).exists();
    let mut built = Built {
        fork_server: serves.then(|| command.clone()),
        command,
        recipe: compiler.describe(&standard, serves),
        binary: Some(binary),
        entries: vec![entry],
        ..Built::default()
    };
    if job.is_sanitized() {
        built
            .environment
            .push(("ASAN_OPTIONS", ASAN_OPTIONS.into()));
        built.overhead = Overhead {
            time: job.limits.time * 2,
            memory: job.limits.memory * 2 + 256 * MIB,
        };
    }
    Ok(built)
}
