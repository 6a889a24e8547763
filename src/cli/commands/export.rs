//! `duipai export`: a run, and then a few tests that catch every wrong solution.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use super::stress::stress;
use crate::files::{files_in, write_new};
use crate::model::{Error, Result, msg};
use crate::problem::{Settings, builtin};
use crate::report::{Reporter, Status};
use crate::text;

/// A name and its content.
type TestFile = (String, Vec<u8>);

pub fn run(
    name: Option<&str>,
    out: &Path,
    settings: &Settings,
    reporter: &mut Reporter,
) -> Result<()> {
    if is_zip(out) && out.exists() {
        return Err(msg!("export.exists", path = out).into());
    }
    let mut settings = settings.clone();
    // A saved failure may come from a generator that has been mended since.
    settings.search.no_retry = true;
    let (problem, conclusion) = stress(name.map(builtin::find).transpose()?, &settings, reporter)?;
    conclusion.result?;
    // Wrong solutions are what this command expects.
    reporter.results.status = Status::Passed;
    for solution in conclusion.flaky {
        reporter.warn(&msg!(
            "export.flaky",
            name = problem.solutions[solution].name()
        ));
    }
    let tests = conclusion.crosscheck.cover();
    if tests.is_empty() {
        return Err(msg!("export.nothing").into());
    }

    let mut files = Vec::new();
    for (checked, number) in tests.iter().zip(first_free_number(out)..) {
        let answer = checked
            .test
            .answer
            .as_deref()
            .ok_or_else(|| msg!("export.no_answers"))?;
        files.push((format!("{number}.in"), checked.test.input.to_vec()));
        // Judges run on Linux.
        files.push((format!("{number}.out"), text::without_cr(answer)));
        let caught: Vec<&str> = checked
            .catches
            .iter()
            .map(|&solution| problem.solutions[solution].name())
            .collect();
        reporter
            .console
            .say(&msg!("export.test", number, caught = caught.join(", ")));
    }
    reporter.results.written = write(out, &files).map_err(Error::writing(out))?;
    reporter
        .console
        .say(&msg!("export.done", count = tests.len(), path = out));
    Ok(())
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// In a folder that has tests already, the numbers go on from theirs.
fn first_free_number(folder: &Path) -> u64 {
    let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u32>().ok();
    let last = files_in(folder, 0)
        .unwrap_or_default()
        .iter()
        .filter_map(number)
        .max();
    u64::from(last.unwrap_or(0)) + 1
}

/// Returns the paths that it wrote.
fn write(out: &Path, files: &[TestFile]) -> io::Result<Vec<PathBuf>> {
    if is_zip(out) {
        create(out, &zip(files)?)?;
        return Ok(vec![out.to_owned()]);
    }
    let mut paths = Vec::new();
    for (name, content) in files {
        let path = out.join(name);
        create(&path, content)?;
        paths.push(path);
    }
    Ok(paths)
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    if !write_new(path, content)? {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(())
}

/// Luogu and Hydro both want the files at the top of the archive, with no folder.
fn zip(files: &[TestFile]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
