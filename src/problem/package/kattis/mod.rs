//! Kattis and ICPC packages, in the legacy format and the later ones.

mod data;
mod programs;
mod submissions;

use std::path::Path;
use std::time::Duration;

use super::field::{Field, complaint};
use super::{Layout, Package, Timing, below};
use crate::files;
use crate::judge::Protocol;
use crate::model::values::parse_limit;
use crate::model::{Message, Result, msg};
use crate::text::{self, MIB};

const VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07-draft", "2025-09"];
const LIMITS_READ: [&str; 3] = ["time_limit", "memory", "output"];
const USUAL_MEMORY: u64 = 2048 * MIB;
const MAX_FACTOR: f64 = 1000.0;

struct Reader<'a> {
    root: &'a Path,
    problem: Field,
    is_legacy: bool,
    package: Package,
}

pub fn read(root: &Path) -> Result<Option<Package>> {
    let manifest = below(root, "problem.yaml");
    let has = |folder| root.join(folder).is_dir();
    // Hydro has a file of that name too, and older contests left it out.
    let has_tests = has("data/secret") || has("data/sample");
    let is_one = match manifest.is_file() {
        true => has_tests || has("submissions"),
        false => has("data/secret") && has("submissions/accepted"),
    };
    if !is_one {
        return Ok(None);
    }
    let problem = Field::read(&manifest)?;
    let version = problem.get("problem_format_version")?;
    let value = version.text()?.unwrap_or(VERSIONS[0].to_owned());
    if !VERSIONS
        .iter()
        .any(|it| it.starts_with(&value) && value.len() >= VERSIONS[0].len())
    {
        return Err(version.error(msg!("package.unknown_value", value)));
    }
    let mut reader = Reader {
        root,
        problem,
        is_legacy: value.starts_with("legacy"),
        package: Package {
            layout: Layout::Kattis,
            ..Package::default()
        },
    };
    reader.package.judging.protocol = Some(Protocol::Kattis);
    reader.package.extras.prefers_pypy = true;
    reader.limits()?;
    reader.output_validator()?;
    reader.input_validators()?;
    reader.tests()?;
    reader.submissions()?;
    reader.refuse_changed_sources()?;
    Ok(Some(reader.package))
}

fn parse_factor(text: &str) -> Result<f64, Message> {
    match text.parse() {
        Ok(factor @ 1.0..=MAX_FACTOR) => Ok(factor),
        _ => Err(msg!("package.want_factor", most = MAX_FACTOR as u64)),
    }
}

impl Reader<'_> {
    fn limits(&mut self) -> Result<()> {
        let limits = self.problem.get("limits")?;
        for (key, field) in limits.entries()? {
            if let Some(meant) = text::nearest(&key, LIMITS_READ).filter(|it| *it != key)
                && !key.starts_with("time_multiplier")
            {
                return Err(field.error(msg!("config.misspelt_key", key, meant)));
            }
        }
        let stated = limits.get("time_limit")?.time("s")?;
        let time = stated.map_or_else(|| self.contests_time_limit(), |it| Ok(Some(it)))?;
        let judging = &mut self.package.judging;
        judging.time_limit = time;
        judging.memory_limit = limits.get("memory")?.size("M")?.or(Some(USUAL_MEMORY));
        judging.output_limit = limits.get("output")?.size("M")?;

        let factor = if self.is_legacy {
            (limits.get("time_multiplier")?.parsed(parse_factor)?).unwrap_or(5.0)
        } else {
            let factor = limits.get("time_multipliers")?.get("ac_to_time_limit")?;
            factor.parsed(parse_factor)?.unwrap_or(2.0)
        };
        let step = limits.get("time_resolution")?.time("s")?;
        let step = step.unwrap_or(Duration::from_secs(1));
        self.package.timing = time.is_none().then_some(Timing { factor, step });
        Ok(())
    }

    /// Where DOMjudge and BAPCtools keep it.
    fn contests_time_limit(&self) -> Result<Option<Duration>> {
        for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
            let path = below(self.root, name);
            if !path.is_file() {
                continue;
            }
            let text = files::read_text(&path)?;
            let mut values = text.lines().filter_map(|it| it.trim().strip_prefix(key));
            if let Some(value) = values.find(|it| !it.is_empty()) {
                let limit = parse_limit(value.trim_matches([' ', '=', '\'', '"']));
                return Ok(Some(limit.map_err(|why| complaint(name, key, why))?));
            }
        }
        Ok(None)
    }

    fn output_validator(&mut self) -> Result<()> {
        let (kind, validation) = (self.problem.get("type")?, self.problem.get("validation")?);
        let mut words = kind.words()?;
        let known = ["pass-fail", "scoring", "interactive", "multi-pass"];
        if let Some(value) = words.iter().find(|it| !known.contains(&it.as_str())) {
            return Err(kind.error(msg!("package.unknown_value", value)));
        }
        words.extend(validation.words()?);
        let says = |word| words.iter().any(|it| it == word);
        if says("scoring") {
            self.package.skipped.push(msg!("package.no_scores"));
        }
        if self.is_legacy && !says("custom") && !says("interactive") {
            return Ok(());
        }
        match (self.find_output_validator()?, says("interactive")) {
            (Some(program), true) => self.package.judging.interactor = Some(program),
            (Some(program), false) => self.package.judging.checker = Some(program),
            (None, _) if says("custom") || says("interactive") || says("multi-pass") => {
                let field = if says("custom") { validation } else { kind };
                return Err(field.error(msg!("package.no_output_validator")));
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// The judge would add files to the sources, or put constants into them.
    fn refuse_changed_sources(&self) -> Result<()> {
        let include = below(self.root, "include");
        if files::files_in(&include, 1).is_ok_and(|it| !it.is_empty()) {
            let folder = files::as_text(&include);
            return Err(complaint(&folder, "", msg!("package.unsupported")));
        }
        let Package {
            solutions,
            validators,
            judging,
            ..
        } = &self.package;
        let helpers = validators
            .iter()
            .chain(&judging.checker)
            .chain(&judging.interactor);
        let programs = Vec::from_iter(helpers.chain(solutions.iter().map(|it| &it.path)));
        for (name, constant) in self.problem.get("constants")?.entries()? {
            let marks = [format!("{{{{{name}}}}}"), format!("{{{{{name}.")];
            for &path in &programs {
                let source = files::read_text(Path::new(path)).unwrap_or_default();
                if marks.iter().any(|it| source.contains(it)) {
                    return Err(constant.error(msg!("package.constant_in_source", path)));
                }
            }
        }
        Ok(())
    }
}
