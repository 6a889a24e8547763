//! The statement's samples, wherever the user's other tools keep them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Plan;
use crate::files::{files_in, write_new};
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

pub fn find(plan: &Plan) -> Result<Vec<Sample>> {
    let programs = || {
        plan.solutions
            .iter()
            .filter_map(|solution| solution.program())
            .chain(plan.judge.programs())
    };
    let mut samples = Vec::new();
    let files = [".", OJ_FOLDER]
        .into_iter()
        .flat_map(|folder| files_in(Path::new(folder), 0).unwrap_or_default());
    for input in files.filter(|path| path.extension().is_some_and(|extension| extension == "in")) {
        let name = input.display().to_string();
        // If a program reads this very file, the `.out` beside it is only what that program once printed.
        let is_working_file = programs().any(|program| program.reads_file(&name));
        let endings = if is_working_file {
            &["ans"][..]
        } else {
            &["ans", "out"]
        };
        let Some(answer) = endings
            .iter()
            .map(|ending| input.with_extension(ending))
            .find(|path| path.is_file())
        else {
            continue;
        };
        let [input, answer] = [&input, &answer].map(|path| {
            crate::files::read(path, crate::files::MAX_DATA).map(|bytes| text::clean_input(&bytes))
        });
        samples.push(Sample {
            name,
            input: input?,
            answer: answer?,
        });
    }
    for path in cph_files(plan) {
        for (test, number) in read_cph(&path)?["tests"]
            .as_array()
            .into_iter()
            .flatten()
            .zip(1..)
        {
            let [input, answer] = ["input", "output"]
                .map(|key| text::clean_input(test[key].as_str().unwrap_or_default().as_bytes()));
            samples.push(Sample {
                name: format!("{} #{number}", path.display()),
                input,
                answer,
            });
        }
    }
    // An `a.out` may be a compiled program, and a test in CPH may have no answer yet.
    samples.retain(|sample| !sample.answer.contains(&0) && !text::is_blank(&sample.answer));
    Ok(samples)
}

/// CPH names its file after the source and a hash of its path, which changes when the folder is moved.
fn cph_files(plan: &Plan) -> Vec<PathBuf> {
    let of_source = |program: &crate::toolchain::Program| {
        let (folder, prefix) = (
            Path::new(&program.spec.text).with_file_name(".cph"),
            format!(".{}_", program.spec.file_name()),
        );
        let is_its = move |path: &PathBuf| {
            path.file_name()
                .map(|name| name.to_string_lossy())
                .is_some_and(|name| name.starts_with(&prefix) && name.ends_with(".prob"))
        };
        files_in(&folder, 0)
            .unwrap_or_default()
            .into_iter()
            .filter(is_its)
    };
    plan.solutions
        .iter()
        .filter_map(|solution| solution.program())
        .flat_map(of_source)
        .collect()
}

fn read_cph(path: &Path) -> Result<Value> {
    serde_json::from_slice(&text::without_bom(&crate::files::read(
        path,
        crate::files::MAX_DATA,
    )?))
    .map_err(|error| Error::reading(path)(error.into()))
}

/// Adds a sample where the others are, and returns its file; `None` if it is there already.
pub fn add(plan: &Plan, input: &[u8], answer: &[u8]) -> Result<Option<PathBuf>> {
    if find(plan)?
        .iter()
        .any(|sample| text::tokens(&sample.input).eq(text::tokens(input)))
    {
        return Ok(None);
    }
    if let Some(path) = cph_files(plan).pop() {
        let mut problem = read_cph(&path)?;
        if let Some(tests) = problem.get_mut("tests").and_then(Value::as_array_mut) {
            let id = tests
                .iter()
                .filter_map(|test| test["id"].as_u64())
                .max()
                .unwrap_or(0)
                .saturating_add(1);
            tests.push(
                json!({"id": id, "input": String::from_utf8_lossy(input), "output": String::from_utf8_lossy(answer)}),
            );
            let beside = path.with_extension("saving");
            fs::write(&beside, problem.to_string())
                .and_then(|()| fs::rename(&beside, &path))
                .map_err(Error::writing(&path))?;
            return Ok(Some(path));
        }
    }
    let folder = Path::new(if Path::new(OJ_FOLDER).is_dir() {
        OJ_FOLDER
    } else {
        ""
    });
    let is_free = |path: &PathBuf| {
        ["in", "out", "ans"]
            .iter()
            .all(|ending| !path.with_extension(ending).exists())
    };
    let path = (1..)
        .map(|number| folder.join(format!("duipai-{number}.in")))
        .find(is_free)
        .unwrap_or_default();
    write_new(&path.with_extension("out"), answer)
        .and_then(|_| write_new(&path, input))
        .map_err(Error::writing(&path))?;
    Ok(Some(path))
}
