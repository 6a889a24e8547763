//! Builds a rewritten copy of a generator and of its headers. The user's files are only read.
//!
//! The copies stand to each other as the originals do, so `#include "../params.h"` finds the copy.
//! So does a header found through `-I`, since the copy of each such folder is searched first.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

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
    let own = job.spec.path.clean();
    let mut sources = Vec::from_iter(headers(job.spec.folder(), &included));
    let ported = port::ported(job.text.as_bytes(), job, dialect, setup);
    sources.push((own.clone(), String::from_utf8_lossy(&ported).into_owned()));
    let mut roots = own.ancestors().skip(1);
    let root = roots.find(|root| sources.iter().all(|(path, _)| path.starts_with(root)));
    // On Windows they may be on two drives, and then only those beside the source are followed.
    let root = root.or(own.parent()).unwrap_or(&own);

    let mut recipe = compiler.recipe();
    recipe.extend([HEADER.to_owned(), format!("{setup:?}")]);
    builder.compiled(job, &recipe, |folder| {
        let copies = folder.join("copies");
        let copy_of = |path: &Path| Some(copies.join(path.clean().strip_prefix(root).ok()?));
        let source = copy_of(&own).unwrap_or_default();
        let mut search: Vec<OsString> = Vec::new();
        for folder in compiler
            .search_folders()
            .iter()
            .filter_map(|it| copy_of(it))
        {
            search.extend([
                "-iquote".into(),
                (&folder).into(),
                "-I".into(),
                folder.into(),
            ]);
        }
        // The `%` trick is the likeliest to be refused, and the draws can be edited without it,
        // only less well.
        for remainders in [true, false] {
            let texts = sources.iter().map(|(_, text)| text.as_str());
            let rewritten = rewrite::rewrite_all(texts, dialect == Dialect::Cpp, remainders);
            for ((path, _), text) in sources.iter().zip(rewritten) {
                if let Some(copy) = copy_of(path) {
                    fs::create_dir_all(copy.parent().unwrap_or(&copies))?;
                    fs::write(copy, text)?;
                }
            }
            fs::write(source.with_file_name(rewrite::SHIM_HEADER), HEADER)?;
            let prelude = port::prelude(job, dialect, setup);
            fs::write(source.with_file_name(PRELUDE), prelude)?;
            let standard = &setup.standard;
            let outcome = compiler.compile_to_object(&source, setup, &search, folder)?;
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

/// The text of each. `included` has a path on each line, from the folder that the source is `beside`.
fn headers(beside: &Path, included: &str) -> BTreeMap<PathBuf, String> {
    let mut headers = BTreeMap::new();
    for path in included.lines().map(|name| beside.join(name)) {
        // A compiled program may be named like a standard header.
        let is_text = path.extension().is_some() && !files::has_extension(&path, "a");
        if is_text && let Ok(bytes) = fs::read(&path) {
            headers.insert(path.clean(), text::decode(&bytes));
        }
    }
    headers
}
