//! Polygon's `problem.xml`.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::{Document, Node};

use super::field::{complaint, parse_memory, parse_time};
use super::{Input, Layout, MAX_TESTS, Package, Solution, StoredTest};
use super::{below, named_file, needed_program};
use crate::files;
use crate::judge::Protocol;
use crate::model::Verdict::{Ac, Mle, Tle, Wa};
use crate::model::values::parse_file_name;
use crate::model::{Error, Message, Result, msg};
use crate::problem::expectation::{FAILURES, Rule};
use crate::toolchain::Spec;

/// The parser recurses, and a real manifest is six deep.
const MAX_DEPTH: usize = 64;

struct Reader<'a> {
    root: &'a Path,
    file: String,
    problem: Node<'a, 'a>,
    package: Package,
}

pub fn read(root: &Path) -> Result<Option<Package>> {
    let manifest = below(root, "problem.xml");
    if !manifest.is_file() {
        return Ok(None);
    }
    let (file, text) = (files::as_text(&manifest), files::read_text(&manifest)?);
    if is_too_deep(&text) {
        return Err(complaint(
            &file,
            "",
            msg!("package.too_deep", limit = MAX_DEPTH),
        ));
    }
    let document = Document::parse(&text)
        .map_err(|error| complaint(&file, "", msg!("common.verbatim", text = error.to_string())))?;
    let mut reader = Reader {
        root,
        file,
        problem: document.root_element(),
        package: Package {
            layout: Layout::Polygon,
            lists_its_tests: true,
            ..Package::default()
        },
    };
    reader.package.judging.protocol = Some(Protocol::Testlib);
    reader.package.extras.include_folders = vec![std::path::absolute(root.join("files"))?];
    reader.helpers()?;
    reader.judging()?;
    reader.solutions()?;
    Ok(Some(reader.package))
}

fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1) {
        let is_empty = tag.split_once('>').is_some_and(|it| it.0.ends_with('/'));
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !is_empty && !tag.starts_with(['?', '!']) {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
    }
    false
}

/// The elements at a path such as `assets/solutions/solution`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let mut nodes = vec![node];
    for name in path.split('/') {
        let children = nodes.iter().flat_map(Node::children);
        nodes = children.filter(|it| it.has_tag_name(name)).collect();
    }
    nodes
}

/// A path such as `tests/%02d`, for the test with this number.
fn fill(pattern: &str, number: usize) -> String {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("%0?([1-9])?d").expect("a fixed pattern"));
    let padded = |found: &Captures| {
        let width = found.get(1).and_then(|it| it.as_str().parse().ok());
        format!("{number:0width$}", width = width.unwrap_or(1))
    };
    PLACE.replace(pattern, padded).into_owned()
}

/// `None` for one that is not to be run.
fn rule(tag: &str) -> Result<Option<Rule>, Message> {
    Ok(Some(match tag {
        "main" | "accepted" => Rule::fails_by(&[]),
        "wrong-answer" | "presentation-error" => Rule::fails_by(&[Wa]),
        "time-limit-exceeded" => Rule::fails_by(&[Tle]),
        "memory-limit-exceeded" => Rule::fails_by(&[Mle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::fails_by(&[Tle, Mle]),
        "time-limit-exceeded-or-accepted" => Rule::new(&[Ac, Tle], &[]),
        "rejected" => Rule::fails_by(FAILURES),
        // The first is declared to make the checker fail.
        "failed" | "do-not-run" => return Ok(None),
        _ => return Err(msg!("package.unknown_value", value = tag)),
    }))
}

impl<'a> Reader<'a> {
    /// `part` is an attribute or a child of `node`.
    fn error(&self, node: Node, part: &str, problem: Message) -> Error {
        let mut steps = Vec::from_iter(node.ancestors().map(|it| it.tag_name().name()));
        steps.retain(|it| !it.is_empty());
        steps.reverse();
        let line = node.document().text_pos_at(node.range().start).row;
        let (file, field) = (&self.file, format!("{}/{part}", steps.join("/")));
        complaint(&format!("{file}:{line}"), &field, problem)
    }

    /// The text of a child.
    fn parsed<T>(
        &self,
        node: Node,
        child: &str,
        parse: impl Fn(&str) -> Result<T, Message>,
    ) -> Result<T> {
        let text = all(node, child).first().and_then(Node::text);
        let parsed = text.map_or(Err(msg!("package.missing")), |it| parse(it.trim()));
        parsed.map_err(|why| self.error(node, child, why))
    }

    /// What `find` makes of the path of a program's source.
    fn source<T>(&self, program: Node, find: fn(&Path, &str) -> Result<T, Message>) -> Result<T> {
        let name = (all(program, "source").first()).and_then(|it| it.attribute("path"));
        let found = name.map_or(Err(msg!("package.missing")), |it| find(self.root, it));
        found.map_err(|why| self.error(program, "source/@path", why))
    }

    fn helpers(&mut self) -> Result<()> {
        for checker in all(self.problem, "assets/checker") {
            self.package.judging.checker = Some(self.source(checker, needed_program)?);
        }
        for interactor in all(self.problem, "assets/interactor") {
            self.package.judging.interactor = Some(self.source(interactor, needed_program)?);
        }
        let older = all(self.problem, "assets/validator");
        for validator in [all(self.problem, "assets/validators/validator"), older].concat() {
            let path = self.source(validator, named_file)?;
            if self.package.keeps(&path) {
                self.package.validators.push(files::as_text(&path));
            }
        }
        Ok(())
    }

    fn judging(&mut self) -> Result<()> {
        for judging in all(self.problem, "judging") {
            if judging.attribute("run-count").is_some_and(|it| it != "1") {
                return Err(self.error(judging, "@run-count", msg!("package.unsupported")));
            }
            let file = judging.attribute("input-file");
            if let Some(name) = file.filter(|it| !["", "stdin"].contains(it)) {
                let name = parse_file_name(name);
                self.package.input_file =
                    Some(name.map_err(|why| self.error(judging, "@input-file", why))?);
            }
            for testset in all(judging, "testset") {
                self.testset(testset)?;
            }
        }
        if self.package.tests.is_empty() {
            let part = "judging/testset/tests";
            return Err(self.error(self.problem, part, msg!("package.missing")));
        }
        Ok(())
    }

    fn testset(&mut self, testset: Node) -> Result<()> {
        let time = self.parsed(testset, "time-limit", |it| parse_time(it, "ms"))?;
        let memory = self.parsed(testset, "memory-limit", |it| parse_memory(it, "B"))?;
        self.package.judging.time_limit = Some(time);
        self.package.judging.memory_limit = Some(memory);
        let pattern = |child| self.parsed(testset, child, |it| Ok(it.to_owned()));
        let (inputs, answers) = (
            pattern("input-path-pattern")?,
            pattern("answer-path-pattern"),
        );
        let nodes = all(testset, "tests/test");
        let count = all(testset, "test-count").first().and_then(Node::text);
        if count.is_some_and(|it| it.trim() != nodes.len().to_string()) {
            return Err(self.error(
                testset,
                "test-count",
                msg!("package.other_count", count = nodes.len()),
            ));
        }
        if self.package.tests.len() + nodes.len() > MAX_TESTS {
            return Err(self.error(
                testset,
                "tests",
                msg!("package.too_many", limit = MAX_TESTS),
            ));
        }
        for (node, number) in nodes.into_iter().zip(1..) {
            let name = fill(&inputs, number);
            let input = match (named_file(self.root, &name), node.attribute("cmd")) {
                (Ok(path), _) => Input::File(path),
                (Err(_), Some(line)) => self.command(node, line)?,
                (Err(why), None) => return Err(self.error(testset, "input-path-pattern", why)),
            };
            let answer = answers.as_ref().ok().map(|it| fill(it, number));
            let answer = answer.and_then(|it| named_file(self.root, &it).ok());
            let mut test = StoredTest::new(name, input, answer);
            (test.time_limit, test.memory_limit) = (Some(time), Some(memory));
            let mut args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
            if let Some(group) = node.attribute("group") {
                args.extend(["--group", group]);
            }
            for validator in &self.package.validators {
                let args = args.iter().copied().map(String::from).collect();
                test.args.insert(validator.clone(), args);
            }
            self.package.tests.push(test);
        }
        Ok(())
    }

    /// A command line names its generator by its source's stem.
    fn command(&self, test: Node, line: &str) -> Result<Input> {
        let error = |why| self.error(test, "@cmd", why);
        let mut args = Spec::split(line).map_err(|it| error(it.message()))?;
        if args.is_empty() {
            return Err(error(msg!("package.missing")));
        }
        let name = args.remove(0);
        let is_named = |executable: &Node| {
            let sources = all(*executable, "source");
            let path = sources.first().and_then(|it| it.attribute("path"));
            path.is_some_and(|it| Path::new(it).file_stem() == Path::new(&name).file_stem())
        };
        let executables = all(self.problem, "files/executables/executable");
        let Some(executable) = executables.into_iter().find(is_named) else {
            return Err(error(msg!("package.no_generator", name)));
        };
        Ok(Input::Command {
            generator: self.source(executable, needed_program)?,
            args,
            file: test.attribute("from-file").map(String::from),
        })
    }

    fn solutions(&mut self) -> Result<()> {
        let mut nodes = all(self.problem, "assets/solutions/solution");
        nodes.sort_by_key(|it| it.attribute("tag") != Some("main"));
        let mut pythons = Vec::new();
        for node in nodes {
            let tag = node.attribute("tag").unwrap_or("accepted");
            let rule = rule(tag).map_err(|why| self.error(node, "@tag", why))?;
            let path = self.source(node, named_file)?;
            let Some(rule) = rule else {
                (self.package.skipped).push(msg!("package.not_to_run", path, tag));
                continue;
            };
            if self.package.keeps(&path) {
                let solution = Solution::new(files::as_text(&path), rule.into());
                self.package.solutions.push(solution);
            }
            let kind = (all(node, "source").first()).and_then(|it| it.attribute("type"));
            pythons.extend(kind.filter(|it| it.starts_with("python")));
        }
        self.package.extras.prefers_pypy =
            !pythons.is_empty() && pythons.iter().all(|it| it.contains("pypy"));
        Ok(())
    }
}
