//! What the user typed for a program: a source file, an executable, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::exec::{HOST, Host};
use crate::model::{Error, Result, msg};

/// Marks the place of the seed in a generator's command line.
pub const SEED: &str = "{seed}";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    C,
    Python,
    Rust,
    Java,
    Go,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "go" => Some(Self::Go),
            _ => None,
        }
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

#[derive(Debug, Clone)]
pub struct Spec {
    /// As typed, but for a leading `./` on a source.
    pub text: String,
    /// The source or executable; absolute, since programs run in folders of their own.
    pub path: PathBuf,
    /// `None` for an executable.
    pub language: Option<Language>,
    /// Whether `path` is the user's own file, and not a tool found on `PATH`.
    pub local: bool,
    pub args: Vec<OsString>,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self> {
        let words = if local_file(text).is_some() {
            vec![text.to_owned()]
        } else {
            Self::split(text)?
        };
        let Some((first, rest)) = words.split_first() else {
            return Err(msg!("program.empty").into());
        };
        let language = Language::of(Path::new(first));
        let local = local_file(first);
        let on_path = || which::which(first).ok().filter(|_| language.is_none());
        let Some(path) = local.clone().or_else(on_path) else {
            let name = if Language::of(Path::new(text)).is_some() && language.is_none() {
                text
            } else {
                first
            };
            return Err(msg!("program.not_found", name).into());
        };
        let text = if language.is_some() {
            text.strip_prefix("./").unwrap_or(text)
        } else {
            text
        };
        let path = std::path::absolute(&path).map_err(Error::reading(&path))?;
        Ok(Self {
            text: text.to_owned(),
            path,
            language,
            local: local.is_some(),
            args: rest.iter().map(|arg| anchored(arg)).collect(),
        })
    }

    /// Splits at spaces and honours quotes. Nothing is expanded, and on Windows a backslash is part of a path.
    pub fn split(line: &str) -> Result<Vec<String>> {
        split_for(HOST, line).ok_or_else(|| msg!("program.unclosed_quote", line).into())
    }

    pub fn has_seed_marker(&self) -> bool {
        self.args
            .iter()
            .any(|arg| arg.to_string_lossy().contains(SEED))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn file_name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

fn split_for(host: Host, line: &str) -> Option<Vec<String>> {
    const BACKSLASH: &str = "\u{e000}";
    let guarded = if host == Host::Windows {
        line.replace('\\', BACKSLASH)
    } else {
        line.to_owned()
    };
    Some(
        shlex::split(&guarded)?
            .into_iter()
            .map(|word| word.replace(BACKSLASH, "\\"))
            .collect(),
    )
}

fn local_file(name: &str) -> Option<PathBuf> {
    [
        name.to_owned(),
        format!("{name}{}", std::env::consts::EXE_SUFFIX),
    ]
    .into_iter()
    .map(PathBuf::from)
    .find(|path| path.is_file())
}

/// Makes an argument that names a file or folder here absolute, so that it still does from the private folder.
fn anchored(arg: &str) -> OsString {
    let names_a_path = Path::new(arg).exists() && arg.parse::<f64>().is_err();
    std::path::absolute(arg)
        .ok()
        .filter(|_| names_a_path)
        .map_or_else(|| arg.into(), OsString::from)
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
