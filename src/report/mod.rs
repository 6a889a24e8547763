//! Everything that is shown or written for people. Nothing else prints.

mod console;
mod drawing;
mod excerpt;
mod failure;
mod html;
mod junit;
mod markdown;
mod meter;
mod reference;
mod sections;
pub mod summary;
mod table;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

pub use self::console::Console;
pub use self::failure::Shown;
pub use self::reference::{completions, listing, manual};
#[cfg(any(test, fuzzing))]
pub use self::{excerpt::difference, html::render as page};
use crate::cli::options::ReportArgs;
use crate::model::{Error, Result, msg};
use crate::report::summary::Summary;

/// A report replaces an earlier report, and nothing else.
fn check_replaceable(path: &Path, sign: &str) -> Result<()> {
    let mut start = Vec::new();
    let is_other_file = path.is_file()
        && File::open(path)
            .and_then(|file| file.take(1024).read_to_end(&mut start))
            .is_ok_and(|len| len > 0);
    if is_other_file && !String::from_utf8_lossy(&start).contains(sign) {
        Err(msg!("report.would_overwrite", path).into())
    } else {
        Ok(())
    }
}

/// Called before the work, so that a slip in a name costs no time.
pub fn check_destinations(args: &ReportArgs) -> Result<()> {
    args.junit
        .as_ref()
        .map_or(Ok(()), |path| check_replaceable(path, "<testsuites"))
}

pub fn check_page(path: &Path) -> Result<()> {
    check_replaceable(path, html::SIGN)
}

fn write(path: &Path, text: &str, append: bool) -> Result<()> {
    let open = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::options()
            .create(true)
            .write(true)
            .append(append)
            .truncate(!append)
            .open(path)
    };
    open()
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(Error::writing(path))
}

pub fn write_reports(args: &ReportArgs, summary: &Summary) -> Result<()> {
    if let Some(path) = &args.junit {
        write(path, &junit::render(summary)?, false)?;
    }
    // Appended, as GitHub's step summary expects.
    args.markdown
        .as_ref()
        .map_or(Ok(()), |path| write(path, &markdown::render(summary), true))
}

pub fn write_page(path: &Path, summary: &Summary) -> Result<()> {
    write(path, &html::render(summary)?, false)
}
