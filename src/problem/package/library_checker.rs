//! Library Checker's `info.toml`.

use std::path::Path;

use super::field::Field;
use super::{Input, Layout, MAX_TESTS, Package, Solution, StoredTest};
use super::{below, named_file, needed_program};
use crate::files;
use crate::judge::Protocol;
use crate::model::values::parse_count;
use crate::model::{Result, Verdict, msg};
use crate::problem::expectation::{CRASHES, Expectation, Rule};
use crate::text::MIB;

const MEMORY: u64 = 1024 * MIB;
/// Its answers run to tens of megabytes.
const OUTPUT: u64 = 512 * MIB;
const MAIN: &str = "sol/correct.cpp";
/// Each verdict's word in `expect`, and the key that permits it.
const VERDICTS: [(&str, &str, &[Verdict]); 3] = [
    ("WA", "allow_wa", &[Verdict::Wa]),
    ("RE", "allow_re", CRASHES),
    ("TLE", "allow_tle", &[Verdict::Tle]),
];

pub fn read(root: &Path) -> Result<Option<Package>> {
    let manifest = below(root, "info.toml");
    if !manifest.is_file() {
        return Ok(None);
    }
    let info = Field::read(&manifest)?;
    // Other tools have files of that name.
    if info.get("timelimit")?.is_absent()
        && info.get("tests")?.is_absent()
        && !root.join("sol").is_dir()
    {
        return Ok(None);
    }
    let mut package = Package {
        layout: Layout::LibraryChecker,
        lists_its_tests: true,
        ..Package::default()
    };
    let program = |key, usual: &str| {
        let field = info.get(key)?;
        let name = field.text()?.unwrap_or(usual.to_owned());
        needed_program(root, &name).map_err(|why| field.error(why))
    };
    package.judging.time_limit = info.get("timelimit")?.time("s")?;
    package.judging.memory_limit = Some(MEMORY);
    package.judging.output_limit = Some(OUTPUT);
    package.judging.protocol = Some(Protocol::Testlib);
    package.extras.headers = vec![("params.h".to_owned(), params(&info.get("params")?)?)];
    package.extras.include_folders = include_folders(root)?;

    for entry in info.get("tests")?.items()? {
        add_tests(&mut package, root, &entry)?;
    }
    if package.tests.is_empty() {
        return Err(info.get("tests")?.error(msg!("package.missing")));
    }
    let main = needed_program(root, MAIN).map_err(|why| info.error(why))?;
    package.solutions = vec![Solution::new(main, Expectation::accepted())];
    for entry in info.get("solutions")?.items()? {
        add_solution(&mut package, root, &entry)?;
    }
    package.validators = vec![program("verifier", "verifier.cpp")?];
    package.judging.checker = Some(program("checker", "checker.cpp")?);
    Ok(Some(package))
}

/// The header that its own script would write into the folder.
fn params(params: &Field) -> Result<String> {
    let mut header = String::new();
    for (name, value) in params.entries()? {
        value.required_text()?;
        let literal = value.literal();
        let cast = match literal.parse::<i128>() {
            Ok(_) => "(long long)",
            Err(_) => "",
        };
        header += &format!("#define {name} {cast}{literal}\n");
    }
    Ok(header)
}

/// The repository's `common`, and the problem's own `grader`.
fn include_folders(root: &Path) -> Result<Vec<std::path::PathBuf>> {
    let root = std::path::absolute(root)?;
    let mut commons = root.ancestors().take(4).map(|it| it.join("common"));
    let grader = Some(root.join("grader")).filter(|it| it.is_dir());
    Ok(commons
        .find(|it| it.is_dir())
        .into_iter()
        .chain(grader)
        .collect())
}

fn add_tests(package: &mut Package, root: &Path, entry: &Field) -> Result<()> {
    let (name_field, number) = (entry.get("name")?, entry.get("number")?);
    let name = name_field.required_text()?;
    let count =
        (number.parsed(parse_count)?).ok_or_else(|| number.error(msg!("package.missing")))?;
    if count > (MAX_TESTS - package.tests.len()) as u64 {
        return Err(number.error(msg!("package.too_many", limit = MAX_TESTS)));
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    for index in 0..count {
        let test = format!("{stem}_{index:02}");
        let input = if extension == "in" {
            named_file(root, &format!("gen/{test}.in")).map(Input::File)
        } else {
            needed_program(root, &format!("gen/{name}")).map(|generator| Input::Command {
                generator,
                args: vec![index.to_string()],
                file: None,
            })
        };
        let input = input.map_err(|why| name_field.error(why))?;
        package.tests.push(StoredTest {
            ends_with_seed: true,
            ..StoredTest::new(test, input, None)
        });
    }
    Ok(())
}

fn add_solution(package: &mut Package, root: &Path, entry: &Field) -> Result<()> {
    let name = entry.get("name")?;
    let path = named_file(root, &format!("sol/{}", name.required_text()?));
    let path = path.map_err(|why| name.error(why))?;
    let expect = entry.get("expect")?;
    let mut rule = Rule::fails_by(&[]);
    if let Some(word) = expect.text()?.filter(|it| it != "AC") {
        let Some((_, _, verdicts)) = VERDICTS.iter().find(|it| it.0 == word) else {
            return Err(expect.error(msg!("package.unknown_value", value = word)));
        };
        rule = Rule::fails_by(verdicts);
    }
    for (_, key, verdicts) in VERDICTS {
        if entry.get(key)?.switch()? == Some(true) {
            rule.permitted.extend(verdicts);
        }
    }
    let function = entry.get("function")?;
    if function.switch()? == Some(true) {
        let grader = named_file(root, "grader/grader.cpp").map_err(|why| function.error(why))?;
        package.extras.add_companion(&path, &grader)?;
    }
    let name = files::as_text(&path);
    if package.solution(&name).is_none() && package.keeps(&path) {
        package.solutions.push(Solution::new(name, rule.into()));
    }
    Ok(())
}
