//! The tests under `data/`, and what each inherits from the folders above it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Reader;
use crate::files::{self, files_in};
use crate::judge::{Comparison, Mode, Tolerance};
use crate::model::values::parse_float;
use crate::model::{Error, Message, Result, msg};
use crate::problem::package::field::{Field, complaint};
use crate::problem::package::{Input, MAX_TESTS, StoredTest, below};

const DEPTH: usize = 8;

/// A test's own file of settings, then those of its folders, the nearest first.
struct Inherited(Vec<Field>);

impl Inherited {
    /// By its present key, or that of the legacy format.
    fn get(&self, key: &str) -> Result<Field> {
        let mut found = self.0[0].get(key)?;
        for file in &self.0 {
            found = (found.or(file.get(key)?)).or(file.get(&key.replace("_args", "_flags"))?);
        }
        Ok(found)
    }
}

impl Reader<'_> {
    pub(super) fn tests(&mut self) -> Result<()> {
        let data = below(self.root, "data");
        let mut inputs = Vec::new();
        for folder in ["sample", "secret"].map(|it| data.join(it)) {
            if folder.is_dir() {
                inputs.extend(files_in(&folder, DEPTH).map_err(Error::reading(&folder))?);
            }
        }
        inputs.retain(|it| files::has_extension(it, "in") && !files::name(it).starts_with('.'));
        let problem = match inputs.len() {
            0 => Some(msg!("package.no_kattis_tests")),
            1..=MAX_TESTS => None,
            _ => Some(msg!("package.too_many", limit = MAX_TESTS)),
        };
        if let Some(problem) = problem {
            return Err(complaint(&files::as_text(&data), "", problem));
        }
        let mut known = HashMap::new();
        for input in inputs {
            let inherited = inherited(&data, &input, &mut known)?;
            let test = self.test(&data, input, &inherited)?;
            self.package.tests.push(test);
        }
        Ok(())
    }

    fn test(&self, data: &Path, input: PathBuf, inherited: &Inherited) -> Result<StoredTest> {
        let (answer, own_files) = (input.with_extension("ans"), input.with_extension("files"));
        if !answer.is_file() && self.package.judging.interactor.is_none() {
            let problem = msg!("package.no_file", path = answer);
            return Err(complaint(&files::as_text(&input), "", problem));
        }
        if own_files.exists() {
            return Err(complaint(
                &files::as_text(&own_files),
                "",
                msg!("package.unsupported"),
            ));
        }
        let solutions_args = inherited.get("args")?;
        if !solutions_args.words()?.is_empty() {
            return Err(solutions_args.error(msg!("package.unsupported")));
        }
        let name = input
            .strip_prefix(data)
            .unwrap_or(&input)
            .with_extension("");
        let name = files::as_text(&name).replace('\\', "/");
        let answer = Some(answer).filter(|it| it.is_file());
        let mut test = StoredTest::new(name, Input::File(input), answer);

        let for_inputs = inherited.get("input_validator_args")?;
        for validator in &self.package.validators {
            test.args
                .insert(validator.clone(), args_for(validator, &for_inputs)?);
        }
        let (common, own) = (
            self.problem.get("validator_flags")?,
            inherited.get("output_validator_args")?,
        );
        let judging = &self.package.judging;
        let program = judging.checker.as_ref().or(judging.interactor.as_ref());
        let name = program.map_or("", String::as_str);
        let args = [common.words()?, args_for(name, &own)?].concat();
        match program {
            Some(program) => {
                test.args.insert(program.clone(), args);
            }
            None => {
                test.comparison = Some(comparison(&args).map_err(|it| own.or(common).error(it))?)
            }
        }
        Ok(test)
    }
}

/// `known` holds the folders' files that have been read.
fn inherited(data: &Path, input: &Path, known: &mut HashMap<PathBuf, Field>) -> Result<Inherited> {
    let mut files = vec![Field::read(&input.with_extension("yaml"))?];
    for folder in input
        .ancestors()
        .skip(1)
        .take_while(|it| it.starts_with(data))
    {
        if !known.contains_key(folder) {
            let [new, old] = ["test_group.yaml", "testdata.yaml"].map(|it| folder.join(it));
            known.insert(folder.to_owned(), Field::read(&new)?.or(Field::read(&old)?));
        }
        files.push(known[folder].clone());
    }
    Ok(Inherited(files))
}

/// `args` are for every validator, or say by name which they are for.
fn args_for(validator: &str, args: &Field) -> Result<Vec<String>> {
    if !args.is_map() {
        return args.words();
    }
    let path = Path::new(validator);
    let names = [
        path.file_name(),
        path.file_stem(),
        path.parent().and_then(Path::file_name),
    ];
    let is_named = |name: &str| names.contains(&Some(name.as_ref()));
    if let Some(name) = args.get("name")?.text()? {
        return match is_named(&name) {
            true => args.get("flags")?.words(),
            false => Ok(Vec::new()),
        };
    }
    let own = args.entries()?.into_iter().find(|it| is_named(&it.0));
    own.map_or(Ok(Vec::new()), |it| it.1.words())
}

/// What the default output validator does with these arguments.
fn comparison(args: &[String]) -> Result<Comparison, Message> {
    let mut comparison = Comparison {
        ignore_case: true,
        ..Comparison::default()
    };
    let mut args = args.iter();
    while let Some(flag) = args.next() {
        let (absolute, relative) = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = Mode::Exact;
                continue;
            }
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            value => return Err(msg!("package.unknown_value", value)),
        };
        let error = parse_float(args.next().map_or("", String::as_str))?;
        let tolerance = comparison.tolerance.get_or_insert(Tolerance::default());
        if absolute {
            tolerance.absolute = error;
        }
        if relative {
            tolerance.relative = error;
        }
    }
    Ok(comparison)
}
