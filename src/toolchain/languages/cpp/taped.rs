//! Builds a rewritten copy of a generator and of the headers beside it. The user's files are only
//! read.

use std::fs;
use std::path::Path;

use super::compiler::{Compiler, PRELUDE};
use super::port::{self, Setup};
use super::{Dialect, rewrite, shim};
use crate::model::{Result, msg, verbose};
use crate::toolchain::builder::INCLUDED;
use crate::toolchain::cache::Entry;
use crate::{files, text};

const HEADER: &str = include_str!("../../../../shims/tape.hpp");
/// Without optimization each call in the source stays a call, so that its address can name a lane.
const FLAGS: [&str; 3] = ["-O0", "-w", "-fno-omit-frame-pointer"];

/// `plain` is the generator's ordinary build, and `setup` the one that it took.
pub(super) fn build(compiler: &mut Compiler, plain: &Entry, setup: &Setup) -> Result<Entry> {
    compiler.add(&FLAGS, shim::TAPE);
    let Compiler {
        builder,
        job,
        dialect,
        ..
    } = *compiler;
    let included = fs::read_to_string(plain.folder.join(INCLUDED))?;
    let name = job.spec.file_name();
    let mut sources = Vec::new();
    for header in included.lines() {
        // A compiled program may be named like a standard header.
        if files::stays_inside(Path::new(header))
            && header.contains('.')
            && let Ok(bytes) = fs::read(job.spec.folder().join(header))
        {
            sources.push((header, text::decode(&bytes)));
        }
    }
    let ported = port::ported(job.text.as_bytes(), job, dialect, setup);
    sources.push((&name, String::from_utf8_lossy(&ported).into_owned()));

    let mut recipe = compiler.recipe();
    recipe.extend([HEADER.to_owned(), format!("{setup:?}")]);
    builder.compiled(job, &recipe, |folder| {
        let copies = folder.join("copies");
        // The `%` trick is the likeliest to be refused, and the draws can be edited without it,
        // only less well.
        for remainders in [true, false] {
            for (name, text) in rewrite::rewrite_all(&sources, dialect == Dialect::Cpp, remainders)
            {
                let copy = copies.join(name);
                fs::create_dir_all(copy.parent().unwrap_or(&copies))?;
                fs::write(copy, text)?;
            }
            fs::write(copies.join(rewrite::SHIM_HEADER), HEADER)?;
            fs::write(copies.join(PRELUDE), port::prelude(job, dialect, setup))?;
            let (source, standard) = (copies.join(&name), &setup.standard);
            let outcome = compiler.compile_to_object(&source, setup, &["-I.".into()], folder)?;
            if outcome.termination.is_clean() && compiler.link_object(standard, folder).is_ok() {
                if !remainders {
                    verbose!("log.no_remainders", name = job.spec.text);
                }
                fs::remove_dir_all(&copies)?;
                return Ok(included.lines().map(String::from).collect());
            }
        }
        Err(msg!("tape.build_failed").into())
    })
}
