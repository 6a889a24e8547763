//! What the user typed for a program: a source file, an executable, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Language;
use crate::exec::{HOST, Host};
use crate::files;
use crate::model::{Error, Result, msg};

#[derive(Clone)]
pub struct Spec {
    /// As typed, but for a leading `./` on a source.
    pub text: String,
    /// The source or executable; absolute, since programs run in folders of their own.
    pub path: PathBuf,
    /// `None` for an executable.
    pub language: Option<&'static Language>,
    /// Whether `path` is the user's own file, and not a tool found on `PATH`.
    pub is_local: bool,
    pub args: Vec<OsString>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self> {
        // A file's name may have spaces in it.
        let words = match local_file(text) {
            Some(_) => vec![text.to_owned()],
            None => Self::split(text)?,
        };
        let Some((first, args)) = words.split_first() else {
            return Err(msg!("program.empty").into());
        };
        let language = Language::of(Path::new(first));
        let local = local_file(first);
        let path = match (&local, language) {
            (Some(path), _) => path.clone(),
            (None, Some(_)) => return Err(msg!("program.not_found", name = first).into()),
            (None, None) => which::which(first).map_err(|_| {
                let is_spaced_source = Language::of(Path::new(text)).is_some();
                msg!(
                    "program.not_found",
                    name = if is_spaced_source { text } else { first }
                )
            })?,
        };
        let text = match language {
            Some(_) => text.strip_prefix("./").unwrap_or(text),
            None => text,
        };
        Ok(Self {
            text: text.to_owned(),
            path: std::path::absolute(&path).map_err(Error::reading(&path))?,
            language,
            is_local: local.is_some(),
            args: args.iter().map(|arg| anchored(arg)).collect(),
        })
    }

    /// Splits at spaces and honours quotes. Nothing is expanded, and on Windows a backslash is part
    /// of a path.
    pub fn split(line: &str) -> Result<Vec<String>> {
        split_for(HOST, line).ok_or_else(|| msg!("program.unclosed_quote", line).into())
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn file_name(&self) -> String {
        files::name(&self.path)
    }
}

fn split_for(host: Host, line: &str) -> Option<Vec<String>> {
    if host != Host::Windows {
        return shlex::split(line);
    }
    // A private-use letter stands in for the backslash, which would otherwise escape.
    const BACKSLASH: &str = "\u{e000}";
    let words = shlex::split(&line.replace('\\', BACKSLASH))?;
    Some(
        words
            .iter()
            .map(|word| word.replace(BACKSLASH, "\\"))
            .collect(),
    )
}

fn local_file(name: &str) -> Option<PathBuf> {
    let with_suffix = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    files::find(name).or_else(|| files::find(&with_suffix))
}

/// Makes an argument that names a file or folder here absolute, so that it still does from the
/// private folder.
fn anchored(arg: &str) -> OsString {
    let is_number = arg.parse::<f64>().is_ok();
    match std::path::absolute(arg) {
        Ok(path) if path.exists() && !is_number => path.into(),
        _ => arg.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_backslashes() {
        let words = split_for(Host::Windows, r#""C:\对拍 测试\gen.exe" .\a.txt {seed}"#).unwrap();
        assert_eq!(words, [r"C:\对拍 测试\gen.exe", r".\a.txt", "{seed}"]);
    }
}
