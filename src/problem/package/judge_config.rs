//! The settings that Hydro (`config.yaml`), Luogu (`config.yml`) and Lemon (`*.cdf`) keep beside
//! plain tests.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::field::Field;
use super::{Input, Package, StoredTest, below, named_file, needed_program};
use crate::files;
use crate::judge::{Mode, Protocol};
use crate::model::values::parse_file_name;
use crate::model::{Result, msg};

const FOLDERS: [&str; 4] = [".", "testdata", "data", "tests"];
/// A file with none of these, and no test's name, is some other tool's.
const HYDROS_KEYS: [&str; 8] = [
    "time",
    "memory",
    "subtasks",
    "cases",
    "checker_type",
    "checker",
    "interactor",
    "filename",
];

impl Package {
    pub fn apply_judges_config(&mut self, root: &Path) -> Result<()> {
        for folder in FOLDERS.map(|it| root.join(it)) {
            let [hydros, luogus] = ["config.yaml", "config.yml"].map(|it| below(&folder, it));
            let config = Field::read(&hydros)?.or(Field::read(&luogus)?);
            let is_a_judges = |key: &str| {
                HYDROS_KEYS.contains(&key) || key.ends_with(".in") || folder.join(key).is_file()
            };
            let is_interactive = config.get("type")?.literal() == "\"interactive\"";
            if is_interactive || config.entries()?.iter().any(|it| is_a_judges(&it.0)) {
                // Both judges mind where lines break.
                self.judging.compare = Some(Mode::Lines);
                luogu(self, &folder, &config)?;
                hydro(self, &folder, &config)?;
                self.take_limits_from_tests();
                return Ok(());
            }
        }
        let mut contests = files::files_in(&root.join("."), 0)?;
        contests.retain(|it| files::has_extension(it, "cdf"));
        for path in contests {
            // Older versions of Lemon write it in binary.
            match Field::read(&path) {
                Ok(contest) => lemon(self, &root.join("data"), &contest)?,
                Err(_) => self.skipped.push(msg!("package.unread_contest", path)),
            }
            self.take_limits_from_tests();
        }
        Ok(())
    }

    /// If every test has its own, an input that is not stored gets the most generous.
    fn take_limits_from_tests(&mut self) {
        let times: Option<Vec<_>> = self.tests.iter().map(|it| it.time_limit).collect();
        let memories: Option<Vec<_>> = self.tests.iter().map(|it| it.memory_limit).collect();
        let judging = &mut self.judging;
        judging.time_limit = times.into_iter().flatten().max().or(judging.time_limit);
        judging.memory_limit = memories
            .into_iter()
            .flatten()
            .max()
            .or(judging.memory_limit);
    }
}

/// Each key is the name of a test's input or of its answer.
fn luogu(package: &mut Package, folder: &Path, config: &Field) -> Result<()> {
    for (name, field) in config.entries()? {
        let path = below(folder, &name);
        if files::has_extension(&path, "in") && !path.is_file() {
            return Err(field.error(msg!("package.no_file", path)));
        }
        if let Some(test) = test_with_file(package, &path) {
            test.time_limit = field.get("timeLimit")?.time("ms")?;
            test.memory_limit = field.get("memoryLimit")?.size("K")?;
        }
    }
    Ok(())
}

fn lemon(package: &mut Package, data: &Path, contest: &Field) -> Result<()> {
    for task in contest.get("tasks")?.items()? {
        for case in task.get("testCases")?.items()? {
            for name in case.get("inputFiles")?.words()? {
                let path = below(data, name.replace('\\', "/"));
                if let Some(test) = test_with_file(package, &path) {
                    test.time_limit = case.get("timeLimit")?.time("ms")?;
                    test.memory_limit = case.get("memoryLimit")?.size("M")?;
                }
            }
        }
    }
    Ok(())
}

fn test_with_file<'a>(package: &'a mut Package, path: &Path) -> Option<&'a mut StoredTest> {
    let input = Input::File(path.to_owned());
    let has_it = |test: &StoredTest| test.input == input || test.answer.as_deref() == Some(path);
    package.tests.iter_mut().find(|it| has_it(it))
}

fn hydro(package: &mut Package, folder: &Path, config: &Field) -> Result<()> {
    let kind = config.get("type")?;
    if let Some(value) = kind
        .text()?
        .filter(|it| it != "default" && it != "interactive")
    {
        return Err(kind.error(msg!("package.unknown_value", value)));
    }
    let program = |key| {
        let mut field = config.get(key)?;
        if field.is_map() {
            field = field.get("file")?;
        }
        field.parsed(|name| needed_program(folder, name))
    };
    let judging = &mut package.judging;
    judging.time_limit = config.get("time")?.time("ms")?;
    judging.memory_limit = config.get("memory")?.size("M")?;
    judging.interactor = program("interactor")?.or(judging.interactor.take());
    let checker_type = config.get("checker_type")?;
    match checker_type.text()?.as_deref() {
        Some("default") => judging.checker = None,
        Some("strict") => (judging.checker, judging.compare) = (None, Some(Mode::Exact)),
        named => {
            let unknown = |value: &str| checker_type.error(msg!("package.unknown_value", value));
            let protocol = named.map(|it| Protocol::from_str(it, true).map_err(|_| unknown(it)));
            judging.protocol = protocol.transpose()?;
            judging.checker = program("checker")?.or(judging.checker.take());
        }
    }
    if judging.protocol.is_some() && judging.checker.is_none() {
        return Err(config.get("checker")?.error(msg!("package.missing")));
    }
    if kind.text()?.as_deref() == Some("interactive") && judging.interactor.is_none() {
        return Err(config.get("interactor")?.error(msg!("package.missing")));
    }
    if let Some(validator) = program("validator")? {
        package.validators = vec![validator];
    }
    let file = config.get("filename")?.parsed(parse_file_name)?;
    package.input_file = file.map(|it| it + ".in");

    let mut listed = Vec::new();
    for subtask in [vec![config.clone()], config.get("subtasks")?.items()?].concat() {
        for case in subtask.get("cases")?.items()? {
            listed.push(listed_test(folder, &subtask, &case)?);
        }
    }
    if !listed.is_empty() {
        // Its checker does without those that the list gives no answer.
        package.judging.no_brute = listed.iter().any(|it| it.answer.is_none());
        package.tests = listed;
        package.lists_its_tests = true;
    }
    Ok(())
}

fn listed_test(folder: &Path, subtask: &Field, case: &Field) -> Result<StoredTest> {
    let file = |key| -> Result<Option<PathBuf>> {
        let field = case.get(key)?;
        // That stands for an answer which the checker does without.
        if field.text()?.as_deref() == Some("/dev/null") {
            return Ok(None);
        }
        field.parsed(|name| named_file(folder, name))
    };
    let Some(input) = file("input")? else {
        return Err(case.get("input")?.error(msg!("package.missing")));
    };
    let mut test = StoredTest::of_files(input, file("output")?);
    test.time_limit = case.get("time")?.or(subtask.get("time")?).time("ms")?;
    test.memory_limit = case.get("memory")?.or(subtask.get("memory")?).size("M")?;
    Ok(test)
}
