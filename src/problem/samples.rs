//! The statement's samples, wherever the user's other tools keep them.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Problem;
use super::discover::{Folder, Name};
use crate::files::{self, MAX_DATA, files_in, write_new};
use crate::model::{Error, Result, verbose};
use crate::text;

/// Where oj keeps them.
const OJ_FOLDER: &str = "test";

#[derive(Clone)]
pub struct Sample {
    /// Its file, for messages.
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

pub fn find(problem: &Problem) -> Result<Vec<Sample>> {
    if let Some(stored) = &problem.stored {
        return Ok(stored.samples.clone());
    }
    let mut samples = Vec::new();
    let here = LazyCell::new(|| Folder::read(Path::new(".")).unwrap_or_default());
    for folder in [".", OJ_FOLDER] {
        for path in files_in(Path::new(folder), 0).unwrap_or_default() {
            if files::has_extension(&path, "in")
                && !is_of_another_problem(problem, &here, &path)
                && let Some(answer) = answer_beside(&here, &path)
            {
                samples.push(Sample {
                    name: path.display().to_string(),
                    input: files::read_input(&path)?,
                    answer: files::read_input(&answer)?,
                });
            }
        }
    }
    for path in cph_files(problem) {
        let saved = read_cph(&path)?;
        for (test, number) in saved["tests"].as_array().into_iter().flatten().zip(1..) {
            let field = |key| text::clean_input(test[key].as_str().unwrap_or_default().as_bytes());
            samples.push(Sample {
                name: format!("{} #{number}", path.display()),
                input: field("input"),
                answer: field("output"),
            });
        }
    }
    // An `a.out` may be a compiled program, and a test in CPH may have no answer yet.
    samples.retain(|sample| !sample.answer.contains(&0) && !text::is_blank(&sample.answer));
    Ok(samples)
}

/// As `B1.in` is, when `A.cpp` is tested and `B.cpp` lies beside it.
fn is_of_another_problem(problem: &Problem, here: &Folder, input: &Path) -> bool {
    let sample = Name::of(&files::as_text(input));
    let is_named_after = |source: &str| {
        let stem = here.name_of(source).stem;
        sample.starts_with_words(&stem) || sample.is_variant_of(&Name::of(&stem))
    };
    here.sources.iter().any(|it| is_named_after(&it.path))
        && !problem.users_programs().any(|it| is_named_after(it.name()))
}

pub(super) fn answer_beside(here: &Folder, input: &Path) -> Option<PathBuf> {
    let name = files::as_text(input);
    if here.is_left_over(&name) {
        verbose!("log.left_over", name);
        return None;
    }
    let is_answer = |path: &PathBuf| {
        // If a program reads this very input, the `.out` beside it is only what it once printed.
        let was_printed = here.is_left_over(&files::as_text(path))
            || here.is_named_in_a_source(&files::as_text(path))
            || (files::has_extension(path, "out") && here.is_named_in_a_source(&name));
        path.is_file() && !was_printed
    };
    let beside = ["ans", "out"].map(|extension| input.with_extension(extension));
    beside.into_iter().find(is_answer)
}

/// CPH names its file after the source and a hash of its path. A folder that was copied from another
/// problem's brings that one's file along, which CPH no longer opens.
fn cph_files(problem: &Problem) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for source in problem.solutions.iter().filter_map(|it| it.path()) {
        let mut path = source.display().to_string();
        // VS Code spells a drive in lower case.
        if path.get(1..2) == Some(":") {
            path[..1].make_ascii_lowercase();
        }
        // An editor keeps the symbolic links that the folder was reached by, as a shell does.
        let by_links = std::env::var_os("PWD").and_then(|shells| {
            let below = source.strip_prefix(std::env::current_dir().ok()?).ok()?;
            Some(Path::new(&shells).join(below).display().to_string())
        });
        let file = |path: String| {
            let name = format!(".{}_{:x}.prob", files::name(source), md5::compute(path));
            source.with_file_name(".cph").join(name)
        };
        let mut files = [path].into_iter().chain(by_links).map(file);
        found.extend(files.find(|file| file.is_file()));
    }
    let here = std::env::current_dir().unwrap_or_default();
    let relative = |file: &PathBuf| file.strip_prefix(&here).unwrap_or(file).to_owned();
    found.iter().map(relative).collect()
}

fn read_cph(path: &Path) -> Result<Value> {
    let saved = files::read(path, MAX_DATA)?;
    serde_json::from_slice(&text::without_bom(&saved))
        .map_err(|error| Error::reading(path)(error.into()))
}

/// Adds a sample where the others are, and returns its file; `None` if it is there already.
pub fn add(problem: &Problem, input: &[u8], answer: &[u8]) -> Result<Option<PathBuf>> {
    let is_same = |sample: &Sample| text::tokens(&sample.input).eq(text::tokens(input));
    if find(problem)?.iter().any(is_same) {
        return Ok(None);
    }
    if let Some(path) = cph_files(problem).pop()
        && add_to_cph(&path, input, answer)?
    {
        return Ok(Some(path));
    }
    let folder = Path::new(if Path::new(OJ_FOLDER).is_dir() {
        OJ_FOLDER
    } else {
        ""
    });
    let is_free = |path: &PathBuf| {
        ["in", "out", "ans"]
            .iter()
            .all(|extension| !path.with_extension(extension).exists())
    };
    let path = (1..)
        .map(|number| folder.join(format!("duipai-{number}.in")))
        .find(is_free)
        .unwrap_or_default();
    write_new(&path.with_extension("out"), answer).map_err(Error::writing(&path))?;
    write_new(&path, input).map_err(Error::writing(&path))?;
    Ok(Some(path))
}

/// Says whether the file had a list of tests to add to.
fn add_to_cph(path: &Path, input: &[u8], answer: &[u8]) -> Result<bool> {
    let mut saved = read_cph(path)?;
    let Some(tests) = saved.get_mut("tests").and_then(Value::as_array_mut) else {
        return Ok(false);
    };
    let last_id = tests.iter().filter_map(|test| test["id"].as_u64()).max();
    tests.push(json!({
        "id": last_id.unwrap_or(0).saturating_add(1),
        "input": String::from_utf8_lossy(input),
        "output": String::from_utf8_lossy(answer),
    }));
    let beside = path.with_extension("saving");
    fs::write(&beside, saved.to_string()).map_err(Error::writing(path))?;
    fs::rename(&beside, path).map_err(Error::writing(path))?;
    Ok(true)
}
