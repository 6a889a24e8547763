//! The reports that are files. Each replaces an earlier report, and nothing else.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::{Results, html, junit, markdown};
use crate::files;
use crate::model::{Error, Result, msg};
use crate::problem::settings::Reports;
use crate::toolchain::Language;

/// A report's sign is within so many bytes of its start.
const SIGN_WITHIN: u64 = 1024;
const DATA_EXTENSIONS: [&str; 9] = [
    "h", "hpp", "in", "inp", "out", "ans", "format", "json", "toml",
];

/// Called before the work, so that a slip in a name costs no time.
pub fn check_destinations(reports: &Reports) -> Result<()> {
    if let Some(path) = &reports.junit {
        check_replaceable(path, junit::SIGN)?;
    }
    if let Some(path) = &reports.html {
        check_page(path)?;
    }
    // It is only added to, so other text may come first, as in a step summary.
    if let Some(path) = &reports.markdown
        && is_source_or_data(path)
    {
        check_replaceable(path, markdown::SIGN)?;
    }
    Ok(())
}

fn is_source_or_data(path: &Path) -> bool {
    let is_data = DATA_EXTENSIONS
        .iter()
        .any(|it| files::has_extension(path, it));
    is_data || files::is_script(path) || Language::of(path).is_some() || Language::is_unknown(path)
}

pub fn check_page(path: &Path) -> Result<()> {
    check_replaceable(path, html::SIGN)
}

fn check_replaceable(path: &Path, sign: &str) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        // If it cannot be read, writing it will say why.
        let _ = File::open(path).and_then(|file| file.take(SIGN_WITHIN).read_to_end(&mut start));
    }
    if start.is_empty() || String::from_utf8_lossy(&start).contains(sign) {
        return Ok(());
    }
    Err(msg!("report.would_overwrite", path).into())
}

pub fn write_reports(reports: &Reports, results: &Results) -> Result<()> {
    if let Some(path) = &reports.junit {
        replace(path, &junit::render(results)?).map_err(Error::writing(path))?;
    }
    if let Some(path) = &reports.html {
        write_page(path, results)?;
    }
    if let Some(path) = &reports.markdown {
        // As GitHub's step summary expects.
        append(path, &markdown::render(results)).map_err(Error::writing(path))?;
    }
    Ok(())
}

pub fn write_page(path: &Path, results: &Results) -> Result<()> {
    replace(path, &html::render(results)?).map_err(Error::writing(path))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, text)
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(text.as_bytes())
}
