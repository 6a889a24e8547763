//! `duipai export`: a run, and then a few tests that catch every wrong solution.

use std::io::{self, Cursor, Write};
use std::path::Path;

use super::{Results, stress};
use crate::cli::options::{RunArgs, SearchArgs};
use crate::files::{files_in, write_new};
use crate::model::{Error, Result, msg};
use crate::problem::builtin;
use crate::report::summary::Status;

pub fn run(args: &RunArgs, out: &Path, results: &mut Results) -> Result<()> {
    let is_zip = out
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    if is_zip && out.exists() {
        return Err(msg!("export.exists", path = out).into());
    }
    // A saved failure may come from a generator that has been mended since.
    let args = &RunArgs {
        search: SearchArgs {
            no_retry: true,
            ..args.search.clone()
        },
        ..args.clone()
    };
    let problem = args.problem.as_deref().map(builtin::find).transpose()?;
    let (plan, crosscheck) = stress::stress(
        args,
        problem,
        args.search.seed.unwrap_or_else(stress::fresh_seed),
        args.search.time,
        results,
    )?;
    // Wrong solutions are what this command expects.
    results.summary.status = Status::Passed;
    for name in results
        .summary
        .failures
        .iter()
        .filter(|entry| entry.flaky)
        .map(|entry| entry.solution.clone())
        .collect::<Vec<_>>()
    {
        results.warn(msg!("export.flaky", name));
    }
    let tests = crosscheck.cover();
    if tests.is_empty() {
        return Err(msg!("export.nothing").into());
    }

    // In a folder that has tests already, the numbers go on from theirs.
    let number = |path: &Path| path.file_stem()?.to_str()?.parse::<u32>().ok();
    let last = files_in(out, 0)
        .unwrap_or_default()
        .iter()
        .filter_map(|path| number(path))
        .max()
        .unwrap_or(0);
    let mut files = Vec::new();
    for (test, number) in tests.iter().zip(u64::from(last) + 1..) {
        let answer = test
            .answer
            .as_deref()
            .ok_or_else(|| msg!("export.no_answers"))?;
        // Judges run on Linux.
        files.extend([
            (format!("{number}.in"), test.input.clone()),
            (format!("{number}.out"), crate::text::without_cr(answer)),
        ]);
        let caught: Vec<&str> = test
            .catches
            .iter()
            .map(|&solution| plan.solutions[solution].name())
            .collect();
        results
            .console
            .say(&msg!("export.test", number, caught = caught.join(", ")));
    }
    let paths = if is_zip {
        vec![out.to_owned()]
    } else {
        files.iter().map(|(name, _)| out.join(name)).collect()
    };
    let write = |path: &Path, content: &[u8]| {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        if write_new(path, content)? {
            Ok(())
        } else {
            Err(io::Error::from(io::ErrorKind::AlreadyExists))
        }
    };
    let written = match is_zip {
        true => zip(&files).and_then(|archive| write(out, &archive)),
        false => paths
            .iter()
            .zip(&files)
            .try_for_each(|(path, (_, content))| write(path, content)),
    };
    written.map_err(Error::writing(out))?;
    results.summary.written = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    results
        .console
        .say(&msg!("export.done", count = tests.len(), path = out));
    Ok(())
}

/// Luogu and Hydro both want the files at the top of the archive, with no folder.
fn zip(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
