//! C and C++, built as a judge would, with duipai's shims linked in where the toolchain allows.

mod compiler;
mod includes;
mod instrument;
mod linking;
mod port;
pub mod precompile;
pub mod rewrite;
pub mod shim;
mod taped;
mod traced;

use std::{fs, io};

use self::compiler::{Compiler, SETUP, UNINITIALISED};
use self::linking::AS_A_JUDGE;
use self::port::Setup;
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
    let setup: Setup =
        serde_json::from_slice(&fs::read(entry.folder.join(SETUP))?).map_err(io::Error::other)?;
    let standard = &setup.standard;
    if job.role == Role::Solution {
        let (name, preferred) = (&job.spec.text, compiler.standards()[0]);
        if standard != preferred {
            builder.warn(msg!("program.other_standard", name, standard, preferred));
        }
        for warning in port::warnings(job, &setup) {
            builder.warn(warning);
        }
    }
    if job.variant == Variant::Taped {
        entry = taped::build(&mut compiler, &entry, &setup)?;
    } else if job.variant == Variant::Traced {
        entry = traced::build(&compiler, &entry, &setup)?;
    }

    let binary = executable(&entry.folder);
    let judged = Some(entry.folder.join(AS_A_JUDGE)).filter(|path| path.exists());
    let serves = entry.folder.join(SERVES).exists();
    let warnings = fs::read_to_string(entry.folder.join(UNINITIALISED)).unwrap_or_default();
    Ok(Built {
        fork_server: serves.then(|| vec![binary.clone().into()]),
        warm: (serves && compiler.can_be_restored()).then(|| vec![binary.clone().into()]),
        command: vec![judged.unwrap_or(binary.clone()).into()],
        shows_opens: serves,
        environment: instrument::environment(job),
        overhead: instrument::overhead(job),
        recipe: compiler.describe(standard, serves),
        binary: Some(binary),
        uninitialised: warnings.lines().map(String::from).collect(),
        blocks: Block::read_all(&fs::read(entry.folder.join(BLOCKS)).unwrap_or_default()),
        entries: vec![entry],
    })
}
