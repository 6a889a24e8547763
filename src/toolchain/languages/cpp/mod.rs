//! C and C++, built as a judge would, with duipai's shims linked in where the toolchain allows.

mod compiler;
mod instrument;
mod linking;
pub mod precompile;
pub mod rewrite;
pub mod shim;
mod taped;
mod traced;

use std::ffi::OsString;
use std::fs;

use self::compiler::{Compiler, STANDARD, UNINITIALISED};
use self::shim::SERVES;
use super::Language;
use crate::exec::{HOST, Host};
use crate::model::{Result, Role, msg};
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::executable;
use crate::toolchain::trace::{BLOCKS, Block};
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
        Host::Mac => &[Variant::Sanitized, Variant::Checked, Variant::Poisoned],
        _ => &[
            Variant::Sanitized,
            Variant::Checked,
            Variant::Poisoned,
            Variant::Counted,
            Variant::Traced,
            Variant::Taped,
        ],
    },
    takes_flags: true,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialect {
    C,
    Cpp,
}

fn build(builder: &Builder, job: &Job, dialect: Dialect) -> Result<Built> {
    let mut compiler = Compiler::new(builder, job, dialect)?;
    let is_unasked = job.is_sanitized() && !(builder.options.sanitize && job.role.is_solver());
    if is_unasked || job.variant == Variant::Checked {
        compiler.try_instrumentation()?;
    }
    let mut entry = if job.variant == Variant::Traced {
        compiler.build_plain()?
    } else {
        compiler.build()?
    };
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
    } else if job.variant == Variant::Traced {
        entry = traced::build(&compiler, &entry, &standard)?;
    }

    let binary = executable(&entry.folder);
    let command = vec![OsString::from(&binary)];
    let serves = entry.folder.join(SERVES).exists();
    let warnings = fs::read_to_string(entry.folder.join(UNINITIALISED)).unwrap_or_default();
    Ok(Built {
        fork_server: serves.then(|| command.clone()),
        command,
        environment: instrument::environment(job),
        overhead: instrument::overhead(job),
        recipe: compiler.describe(&standard, serves),
        binary: Some(binary),
        uninitialised: warnings.lines().map(String::from).collect(),
        blocks: Block::read_all(&fs::read(entry.folder.join(BLOCKS)).unwrap_or_default()),
        entries: vec![entry],
    })
}
