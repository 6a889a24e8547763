//! The statement's samples, wherever the user's other tools keep them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Problem;
use crate::files::{self, MAX_DATA, files_in, write_new};
use crate::model::{Error, Result};
use crate::text;

/// Where oj keeps them.
const OJ_FOLDER: &str = "test";

pub struct Sample {
    /// Its file, for messages.
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

pub fn find(problem: &Problem) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for folder in [".", OJ_FOLDER] {
        for path in files_in(Path::new(folder), 0).unwrap_or_default() {
            if files::has_extension(&path, "in")
                && let Some(answer) = answer_beside(problem, &path)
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

fn answer_beside(problem: &Problem, input: &Path) -> Option<PathBuf> {
    // If a program reads this very file, the `.out` beside it is only what that program once
    // printed.
    let name = input.display().to_string();
    let is_working_file = problem
        .users_programs()
        .any(|program| program.reads_file(&name));
    let extensions: &[&str] = if is_working_file {
        &["ans"]
    } else {
        &["ans", "out"]
    };
    extensions
        .iter()
        .map(|extension| input.with_extension(extension))
        .find(|path| path.is_file())
}

/// CPH names its file after the source and a hash of its path, which changes when the folder is
/// moved.
fn cph_files(problem: &Problem) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for solution in &problem.solutions {
        let Some(source) = solution.path() else {
            continue;
        };
        let folder = Path::new(solution.name()).with_file_name(".cph");
        let prefix = format!(".{}_", files::name(source));
        for path in files_in(&folder, 0).unwrap_or_default() {
            if files::name(&path).starts_with(&prefix) && files::has_extension(&path, "prob") {
                found.push(path);
            }
        }
    }
    found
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
