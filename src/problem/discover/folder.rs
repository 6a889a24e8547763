//! The sources, formats and scripts in a folder, and what each source is as far as its text and name
//! can tell.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::commands::{commands_in, commands_of, is_named, paths_in, programs, words};
use super::names::{Hint, Name};
use crate::files::{self, files_in};
use crate::model::{Error, Result, Role};
use crate::toolchain::{Language, Mentions};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A solver has [`Role::Solution`], whichever of the two it is going to be.
    Plays(Role),
    /// It mentions input, and also randomness or has a generator's name, so only running it can tell.
    GeneratorOrSolver,
    /// It starts other programs.
    Driver,
    /// A library, or a program that neither reads an input nor draws one.
    Idle,
}

pub struct Source {
    pub path: String,
    pub name: Name,
    pub text: String,
    pub mentions: Mentions,
    pub kind: Kind,
    /// Its only hint is that its output goes to `ans.txt`, which some call the output in doubt.
    pub has_a_doubtful_hint: bool,
}

pub fn is_solver(source: &Source) -> bool {
    matches!(
        source.kind,
        Kind::Plays(Role::Solution) | Kind::GeneratorOrSolver
    )
}

#[derive(Default)]
pub struct Folder {
    pub sources: Vec<Source>,
    pub formats: Vec<String>,
    /// Sources in languages that duipai lacks.
    pub unknown: Vec<String>,
    pub executables: Vec<String>,
    /// In lower case, the words of the drivers' commands.
    commands: BTreeSet<String>,
    /// The files that those send their output to.
    written: BTreeSet<String>,
    /// The words of the commands that write a file such as `a.ans` or `std.txt`.
    answering: BTreeSet<String>,
    /// Likewise for `ans.txt`.
    maybe_answering: BTreeSet<String>,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Self> {
        let (mut files, mut executables) = (Vec::new(), Vec::new());
        for path in files_in(folder, 0).map_err(Error::reading(folder))? {
            // An editor's backup, or what macOS leaves in a zip.
            if files::name(&path).starts_with('.') {
                continue;
            }
            let mut text = String::new();
            if Language::of(&path).is_some() || is_script(&path, "") || has_a_shebang(&path) {
                // If it is chosen, building it will say what is wrong.
                text = files::read_text(&path).unwrap_or_default();
            }
            if is_executable(&path) {
                executables.push(files::as_text(&path));
            }
            files.push((files::as_text(&path), text));
        }
        for path in named_by_scripts(folder, &files) {
            let text = files::read_text(&path).unwrap_or_default();
            files.push((files::as_text(&path), text));
        }
        Ok(Self {
            executables,
            ..Self::of(files)
        })
    }

    /// Each file is its path and its text.
    pub fn of(files: Vec<(String, String)>) -> Self {
        let mut folder = Self::default();
        for (path, text) in files {
            let file = Path::new(&path);
            if Language::of(file).is_some() {
                let (name, mentions) = (Name::of(&path), Mentions::of(file, &text));
                folder.sources.push(Source {
                    path,
                    name,
                    text,
                    mentions,
                    kind: Kind::Idle,
                    has_a_doubtful_hint: false,
                });
            } else if is_script(file, &text) {
                (commands_in(&text).iter()).for_each(|it| folder.add_command(it));
            } else if Language::is_unknown(file) {
                folder.unknown.push(path);
            } else if files::has_extension(file, "format") || file.ends_with("format.txt") {
                folder.formats.push(path);
            }
        }
        folder.classify();
        folder
    }

    fn classify(&mut self) {
        let names: Vec<Name> = self.sources.iter().map(|it| it.name.clone()).collect();
        let users = self.sources.iter().filter(|it| it.mentions.launches == 0);
        let libraries: BTreeSet<PathBuf> =
            users.flat_map(|it| it.mentions.libraries.clone()).collect();
        let mut commands = Vec::new();
        for source in &mut self.sources {
            source.name.find_hint_beside_a_problems_name(&names);
            source.name.drop_hint_if_it_is_a_problems(&names);
            let own: Vec<&str> = commands_of(&source.mentions).collect();
            let words: BTreeSet<String> = own.iter().copied().flat_map(programs).collect();
            let runs_another = names
                .iter()
                .any(|it| it.whole != source.name.whole && is_named(it, &words));
            source.kind = kind(&source.mentions, &source.name, runs_another);
            if source.name.hint.is_none() && libraries.contains(Path::new(&source.path)) {
                source.kind = Kind::Idle;
            }
            if source.kind == Kind::Driver {
                commands.extend(own.into_iter().map(String::from));
            }
        }
        commands.iter().for_each(|it| self.add_command(it));
        self.give_variants_their_helpers_stem();
        self.hint_at_the_author_of_the_answers();
    }

    /// With no `e.cpp`, it is `e1.cpp` and `e_dp.cpp` that `e_brute.cpp` belongs to.
    fn give_variants_their_helpers_stem(&mut self) {
        let names: Vec<Name> = self.sources.iter().map(|it| it.name.clone()).collect();
        let is_a_helpers = |it: &Name| matches!(it.hint, Some(Hint::Brute | Hint::Generator));
        let has_a_subject =
            |stem: &str| names.iter().any(|it| it.stem == stem && !is_a_helpers(it));
        let mut helpers = Vec::from_iter(names.iter().filter(|it| is_a_helpers(it)));
        helpers.retain(|it| !it.stem.is_empty() && !has_a_subject(it.stem.as_str()));
        for source in self.sources.iter_mut().filter(|it| it.name.hint.is_none()) {
            let stems = helpers.iter().map(|it| &it.stem);
            let stem = stems
                .filter(|it| source.name.starts_with_words(it))
                .max_by_key(|it| it.len());
            let has_helpers = names
                .iter()
                .any(|it| is_a_helpers(it) && it.stem == source.name.stem);
            if let Some(stem) = stem.filter(|_| !has_helpers) {
                source.name.stem = stem.clone();
            }
        }
    }

    /// A driver that compares `a.out` with `a.ans` trusts the solver that wrote the second.
    fn hint_at_the_author_of_the_answers(&mut self) {
        let is_doubtful = self.answering.is_empty();
        let commands = if is_doubtful {
            &self.maybe_answering
        } else {
            &self.answering
        };
        let answers = |it: &&mut Source| is_solver(it) && is_named(&it.name, commands);
        if let [only] = &mut Vec::from_iter(self.sources.iter_mut().filter(answers))[..] {
            only.has_a_doubtful_hint = is_doubtful && only.name.hint.is_none();
            only.name.hint.get_or_insert(Hint::Standard);
        }
    }

    fn add_command(&mut self, command: &str) {
        self.commands.extend(programs(command));
        let targets = command.split('>').skip(1);
        for file in targets.filter_map(|it| words(it).find(|it| it.contains(char::is_alphanumeric)))
        {
            let name = Name::of(&file);
            if name.whole.contains("ans") && name.hint == Some(Hint::Standard) {
                self.maybe_answering.extend(programs(command));
            } else if file.ends_with(".ans")
                || matches!(name.hint, Some(Hint::Standard | Hint::Brute))
            {
                self.answering.extend(programs(command));
            }
            self.written.insert(file);
        }
    }

    /// As it is read beside the folder's other names, if it is among them.
    pub fn name_of(&self, path: &str) -> Name {
        let source = self
            .sources
            .iter()
            .find(|it| it.path == path.trim_start_matches("./"));
        source.map_or_else(|| Name::of(path), |it| it.name.clone())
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
        is_named(&source.name, &self.commands)
    }

    /// Whether a driver or a generator writes this file, which is then left over from their last
    /// round.
    pub fn is_left_over(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        let writes_it = |source: &Source| {
            let may_write = source.kind == Kind::Plays(Role::Generator)
                || source.mentions.generates_and_drives();
            may_write && words(&source.text).any(|it| it == file)
        };
        self.written.contains(&file) || self.sources.iter().any(writes_it)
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

/// The sources in other folders that the scripts among `files` name, as in `g++ ../std.cpp`.
fn named_by_scripts(folder: &Path, files: &[(String, String)]) -> BTreeSet<PathBuf> {
    let scripts = files.iter().filter(|it| is_script(Path::new(&it.0), &it.1));
    let commands = Vec::from_iter(scripts.flat_map(|it| commands_in(&it.1)));
    let beside = |path: PathBuf| match folder == Path::new(".") {
        true => path,
        false => folder.join(path),
    };
    // `../a/std.cpp` may be this folder's own, and no two can go by one name.
    let is_new = |path: &PathBuf| {
        files
            .iter()
            .all(|it| files::name(Path::new(&it.0)) != files::name(path))
    };
    let paths = commands.iter().flat_map(|it| paths_in(it)).map(beside);
    paths
        .filter(|it| Language::of(it).is_some() && it.is_file() && is_new(it))
        .collect()
}

/// On a disk from Windows every file may be marked as one.
fn is_executable(path: &Path) -> bool {
    let has_its_name = path.extension().is_none() || files::has_extension(path, "exe");
    has_its_name && which::which(Path::new(".").join(path)).is_ok()
}

/// Whether it is one for a shell or `make`, by its name or the first line of its `text`.
fn is_script(path: &Path, text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    files::is_script(path)
        || files::name(path).eq_ignore_ascii_case("makefile")
        || (first.starts_with("#!") && words(first).any(|it| it.ends_with("sh")))
}

fn has_a_shebang(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = |mut file: File| file.read_exact(&mut start);
    path.extension().is_none() && File::open(path).and_then(read).is_ok() && start == *b"#!"
}

/// `runs_another` says whether its commands name another of the folder's sources.
fn kind(mentions: &Mentions, name: &Name, runs_another: bool) -> Kind {
    let (reads, draws) = (mentions.input, mentions.randomness);
    // A solver may call `diff` when it is built for debugging, and `gen` may only wrap a command.
    let keeps_its_role = match name.hint {
        Some(Hint::Generator) => name.stem.is_empty() && !mentions.generates_and_drives(),
        Some(Hint::Solution | Hint::Brute | Hint::Standard) => reads && mentions.launches == 1,
        _ => false,
    };
    let role = match name.hint {
        _ if mentions.role.is_some() => mentions.role,
        _ if mentions.launches > 0 && (runs_another || !keeps_its_role) => return Kind::Driver,
        Some(Hint::Generator) if draws || mentions.arguments || !reads => Some(Role::Generator),
        // A template's `read()` may never be called.
        Some(Hint::Generator) => return Kind::GeneratorOrSolver,
        Some(Hint::Checker) => Some(Role::Checker),
        Some(Hint::Validator) => Some(Role::Validator),
        Some(Hint::Interactor) => Some(Role::Interactor),
        Some(_) => Some(Role::Solution),
        None if !mentions.main => None,
        None if reads && draws => return Kind::GeneratorOrSolver,
        None if reads => Some(Role::Solution),
        None if draws && !mentions.reaches_out => Some(Role::Generator),
        None => None,
    };
    role.map_or(Kind::Idle, Kind::Plays)
}
