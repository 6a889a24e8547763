//! The sources, formats and scripts in a folder, and what each source is as far as its text and name
//! can tell.

use std::collections::BTreeSet;
use std::path::Path;

use super::names::{Hint, Name};
use crate::files::{self, files_in};
use crate::model::{Error, Result, Role};
use crate::toolchain::{Language, Mentions};

const SCRIPT_EXTENSIONS: [&str; 4] = ["sh", "bat", "cmd", "ps1"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A solver has [`Role::Solution`], whichever of the two it is going to be.
    Plays(Role),
    /// It mentions both input and randomness, so only running it can tell.
    GeneratorOrSolver,
    /// It starts other programs.
    Driver,
    /// It neither reads an input nor draws one.
    Idle,
}

pub struct Source {
    pub path: String,
    pub name: Name,
    pub text: String,
    pub mentions: Mentions,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Folder {
    pub sources: Vec<Source>,
    pub formats: Vec<String>,
    /// Sources in languages that duipai lacks.
    pub unknown: Vec<String>,
    /// In lower case, the words of the drivers' commands.
    commands: BTreeSet<String>,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for path in files_in(folder, 0).map_err(Error::reading(folder))? {
            // An editor's backup, or what macOS leaves in a zip.
            if files::name(&path).starts_with('.') {
                continue;
            }
            let mut text = String::new();
            if Language::of(&path).is_some() || is_script(&path) {
                // If it is chosen, building it will say what is wrong.
                text = files::read_text(&path).unwrap_or_default();
            }
            files.push((files::as_text(&path), text));
        }
        Ok(Self::of(files))
    }

    /// Each file is its path and its text.
    pub fn of(files: Vec<(String, String)>) -> Self {
        let mut folder = Self::default();
        for (path, text) in files {
            let file = Path::new(&path);
            if Language::of(file).is_some() {
                let (name, mentions) = (Name::of(&path), Mentions::of(file, &text));
                let kind = kind(&mentions, name.hint);
                if mentions.other_programs {
                    // "Test passed" names no program.
                    let is_command = |it: &&str| {
                        !it.contains(' ') || it.contains(['/', '\\', '<', '>', '|', '.'])
                    };
                    folder
                        .commands
                        .extend(mentions.literals.lines().filter(is_command).flat_map(words));
                }
                folder.sources.push(Source {
                    path,
                    name,
                    text,
                    mentions,
                    kind,
                });
            } else if is_script(file) {
                folder
                    .commands
                    .extend(text.lines().filter(|it| !is_remark(it)).flat_map(words));
            } else if Language::is_unknown(file) {
                folder.unknown.push(path);
            } else if files::has_extension(file, "format") || file.ends_with("format.txt") {
                folder.formats.push(path);
            }
        }
        folder
    }

    pub fn has_inputs(&self) -> bool {
        let may_generate = |it: &Source| {
            matches!(
                it.kind,
                Kind::Plays(Role::Generator) | Kind::GeneratorOrSolver
            )
        };
        !self.formats.is_empty() || self.sources.iter().any(may_generate)
    }

    /// Whether a driver runs this source, or what is built from it.
    pub fn is_driven(&self, source: &Source) -> bool {
        let file = files::name(Path::new(&source.path)).to_lowercase();
        let whole = &source.name.whole;
        [file, whole.clone(), format!("{whole}.exe")]
            .iter()
            .any(|it| self.commands.contains(it))
    }

    /// Whether a driver or a generator names this file, which is then left over from their last
    /// round.
    pub fn is_left_over(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        let writes_it = |source: &Source| {
            source.kind == Kind::Plays(Role::Generator) && words(&source.text).any(|it| it == file)
        };
        self.commands.contains(&file) || self.sources.iter().any(writes_it)
    }

    /// Whether any source names this file, even in a `freopen` that has been commented out since.
    pub fn is_named_in_a_source(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(0));
        self.sources.iter().any(|source| {
            let words: BTreeSet<String> = words(&source.text).collect();
            let has_extension = words
                .iter()
                .any(|it| it.trim_start_matches("%s") == extension);
            words.contains(&file) || (words.contains(stem) && has_extension)
        })
    }
}

fn is_script(path: &Path) -> bool {
    let has_extension = |it: &&str| files::has_extension(path, it);
    SCRIPT_EXTENSIONS.iter().any(has_extension)
        || files::name(path).eq_ignore_ascii_case("makefile")
}

/// A line of a script that is only there to be read.
fn is_remark(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '@']).to_lowercase();
    let is_echo = line.starts_with("echo") && !line.contains('|');
    is_echo
        || ["#", "::", "rem "]
            .iter()
            .any(|mark| line.starts_with(mark))
}

/// The names of files, and whatever else stands between marks that no name holds.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"._-%".contains(it));
    words.map(str::to_lowercase)
}

fn kind(mentions: &Mentions, hint: Option<Hint>) -> Kind {
    let may_read = mentions.input || mentions.own_library;
    let may_draw = mentions.randomness || mentions.own_library;
    let role = match hint {
        _ if mentions.role.is_some() => mentions.role,
        Some(Hint::Generator) if may_draw || mentions.arguments || !may_read => {
            Some(Role::Generator)
        }
        _ if mentions.other_programs => return Kind::Driver,
        Some(Hint::Checker) => Some(Role::Checker),
        Some(Hint::Validator) => Some(Role::Validator),
        Some(Hint::Interactor) => Some(Role::Interactor),
        Some(_) => Some(Role::Solution),
        None if !mentions.main && !mentions.own_library => None,
        None if may_read && may_draw => return Kind::GeneratorOrSolver,
        None if may_read => Some(Role::Solution),
        None if may_draw => Some(Role::Generator),
        None => None,
    };
    role.map_or(Kind::Idle, Kind::Plays)
}
