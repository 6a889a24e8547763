//! Where exported tests go, and under what names. Nothing that is there is replaced.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use crate::files::{self, files_in, write_new};
use crate::model::{Error, Result, msg};
use crate::problem::package::{Input, Layout, Package, is_among_samples};
use crate::text;

const USUAL_FOLDER: &str = "tests";
/// Polygon's own `tests` has another numbering.
const BESIDE_A_MANIFEST: &str = "new-tests";

pub struct Destination {
    pub path: PathBuf,
    /// Whether `duipai test` and the judge will find the tests there with no more ado.
    pub is_in_the_package: bool,
    prefix: &'static str,
    answer_extension: &'static str,
    next_number: u64,
    /// Each a name and its content.
    files: Vec<(String, Vec<u8>)>,
}

/// Called before the run, so that a slip in the name costs no time.
pub fn check(out: Option<&Path>) -> Result<()> {
    match out {
        Some(path) if is_zip(path) && path.exists() => Err(msg!("export.exists", path).into()),
        _ => Ok(()),
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Beside the tests whose rules the run went by, unless a manifest would have to list them.
fn folder_in(package: &Package) -> Option<PathBuf> {
    let (false, Input::File(input)) = (package.lists_its_tests, &package.usual_test()?.input)
    else {
        return None;
    };
    let folder = input.parent().filter(|it| *it != Path::new(""));
    Some(match (package.layout, folder) {
        (Layout::Kattis, Some(folder)) if folder.starts_with("data/secret") => folder.to_owned(),
        (Layout::Kattis, Some(_)) => "data/secret".into(),
        (_, Some(folder)) if !is_among_samples(folder) => folder.to_owned(),
        _ => USUAL_FOLDER.into(),
    })
}

impl Destination {
    pub fn new(out: Option<&Path>, package: Option<&Package>) -> Self {
        let own = package.and_then(folder_in).filter(|_| out.is_none());
        let is_in_the_package = own.is_some();
        let usual = if package.is_some() {
            BESIDE_A_MANIFEST
        } else {
            USUAL_FOLDER
        };
        let path = own.unwrap_or(out.unwrap_or(Path::new(usual)).to_owned());
        let is_kattis = is_in_the_package && package.is_some_and(|it| it.layout == Layout::Kattis);
        let prefix = if is_kattis { "duipai-" } else { "" };
        let present = files_in(&path, 0).unwrap_or_default();
        let has = |extension| present.iter().any(|it| files::has_extension(it, extension));
        let number = |path: &PathBuf| {
            let stem = path.file_stem()?.to_str()?;
            stem.strip_prefix(prefix)?.parse::<u32>().ok()
        };
        Self {
            answer_extension: match is_kattis || (has("ans") && !has("out")) {
                true => "ans",
                false => "out",
            },
            next_number: u64::from(present.iter().filter_map(number).max().unwrap_or(0)) + 1,
            path,
            is_in_the_package,
            prefix,
            files: Vec::new(),
        }
    }

    /// Whether an earlier export has added it to the package.
    pub fn has_input(&self, input: &[u8]) -> bool {
        let is_it = |path: &PathBuf| {
            let has_its_length = path
                .metadata()
                .is_ok_and(|it| it.len() == input.len() as u64);
            files::has_extension(path, "in")
                && has_its_length
                && std::fs::read(path).is_ok_and(|it| it == input)
        };
        self.is_in_the_package && files_in(&self.path, 0).is_ok_and(|it| it.iter().any(is_it))
    }

    /// Returns the test's name.
    pub fn add_test(&mut self, input: &[u8], answer: &[u8]) -> String {
        let name = format!("{}{}", self.prefix, self.next_number);
        self.next_number += 1;
        for (extension, content) in [("in", input), (self.answer_extension, answer)] {
            // Judges run on Linux.
            (self.files).push((format!("{name}.{extension}"), text::without_cr(content)));
        }
        name
    }

    /// Under the name that Luogu wants. Returns that, or `None` if there is such a file already.
    pub fn add_checker(&mut self, source: &Path) -> Result<Option<String>> {
        let name = files::name(
            &Path::new("checker").with_extension(source.extension().unwrap_or_default()),
        );
        if self.path.join(&name).exists() {
            return Ok(None);
        }
        let text = text::without_cr(files::read_text(source)?.as_bytes());
        self.files.push((name.clone(), text));
        Ok(Some(name))
    }

    /// Returns the paths that it wrote.
    pub fn write(&self) -> Result<Vec<PathBuf>> {
        if is_zip(&self.path) {
            create(&self.path, &self.zip().map_err(Error::writing(&self.path))?)?;
            return Ok(vec![self.path.clone()]);
        }
        let mut paths = Vec::new();
        for (name, content) in &self.files {
            let path = self.path.join(name);
            create(&path, content)?;
            paths.push(path);
        }
        Ok(paths)
    }

    /// Luogu and Hydro both want the files at the top of the archive, with no folder.
    fn zip(&self) -> io::Result<Vec<u8>> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in &self.files {
            archive.start_file(name, zip::write::SimpleFileOptions::default())?;
            archive.write_all(content)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

fn create(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    if !write_new(path, content).map_err(Error::writing(path))? {
        return Err(Error::writing(path)(io::ErrorKind::AlreadyExists.into()));
    }
    Ok(())
}
