//! Builds a program that traces its own blocks and comparisons.
//!
//! The compiler's coverage hooks do not say who called them. So the source is compiled to assembly,
//! and each call is renamed: the fourth in the user's own file goes to `duipai_site_3`, a stub that
//! passes the 3 on to `shims/trace.c`. Calls from the standard library's templates go nowhere. The
//! `.loc` directives between two calls give a block's lines.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::compiler::Compiler;
use super::port::Setup;
use crate::model::Result;
use crate::toolchain::builder::INCLUDED;
use crate::toolchain::cache::Entry;
use crate::toolchain::trace::{BLOCKS, Block};

const HOOK: &str = "__sanitizer_cov_trace_";
/// One less than in `shims/trace.c`.
const MAX_SITES: u32 = 16_383;
const DECLARATIONS: &str = "void duipai_block(int);
void duipai_compare(int, long long, long long);
void duipai_compare_reals(int, double, double);
";

/// `plain` is the program's ordinary build, and `setup` the one that it took.
pub(super) fn build(compiler: &Compiler, plain: &Entry, setup: &Setup) -> Result<Entry> {
    let included = fs::read_to_string(plain.folder.join(INCLUDED))?;
    let compile = |folder: &Path| {
        let (assembly, stubs) = (folder.join("program.s"), folder.join("stubs.c"));
        let source = unoptimized_source(compiler, setup, folder)?;
        compiler.compile_to_assembly(&source, setup, &assembly)?;
        let renamed = rename_hooks(&String::from_utf8_lossy(&fs::read(&assembly)?));
        fs::write(&assembly, renamed.assembly)?;
        fs::write(&stubs, renamed.stubs)?;
        let table: String = renamed.blocks.iter().map(Block::row).collect();
        fs::write(folder.join(BLOCKS), table)?;
        compiler.link_assembly(&assembly, &stubs, folder)?;
        fs::remove_file(assembly)?;
        Ok(included.lines().map(String::from).collect())
    };
    let mut recipe = compiler.recipe();
    recipe.extend([format!("{setup:?}"), DECLARATIONS.to_owned()]);
    compiler.builder.compiled(compiler.job, &recipe, compile)
}

/// The source, or a copy in `folder` without its `#pragma GCC optimize`, which would move code
/// from one line's block to another's.
fn unoptimized_source(compiler: &Compiler, setup: &Setup, folder: &Path) -> Result<PathBuf> {
    static PRAGMA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)#[ \t]*pragma[ \t]+GCC[ \t]+optimize[^\r\n]*").expect("a fixed pattern")
    });
    let source = compiler.source_in(folder, setup)?;
    let bytes = fs::read(&source)?;
    if !PRAGMA.is_match(&bytes) {
        return Ok(source);
    }
    let copy = folder.join(compiler.job.spec.file_name());
    fs::write(&copy, PRAGMA.replace_all(&bytes, b""))?;
    Ok(copy)
}

#[derive(Default)]
struct Renamed {
    assembly: String,
    stubs: String,
    blocks: Vec<Block>,
    sites: u32,
    function: u32,
    /// Whether the instructions that come now belong to the last of the blocks.
    is_in_block: bool,
    /// No `.loc` has come since a label, so the line is only that of the branch that ended there.
    is_past_label: bool,
}

fn rename_hooks(assembly: &str) -> Renamed {
    let mut renamed = Renamed {
        stubs: DECLARATIONS.to_owned(),
        ..Renamed::default()
    };
    let (mut own_name, mut own_files) = (None, HashSet::new());
    // In the user's file.
    let mut line: Option<u32> = None;
    for text in assembly.lines() {
        let mut words = text.split_ascii_whitespace();
        let mut hook = None;
        match words.next().unwrap_or_default() {
            ".file" => {
                // The first has no number, and names the source.
                let path = text.rsplit('"').nth(1).unwrap_or_default();
                let name = path.trim_start_matches("./");
                match own_name {
                    None => own_name = Some(name),
                    Some(own) if own == name => own_files.extend(words.next()),
                    Some(_) => {}
                }
            }
            ".loc" => {
                renamed.is_past_label = false;
                let is_own = words.next().is_some_and(|file| own_files.contains(file));
                line = words
                    .next()
                    .filter(|_| is_own)
                    .and_then(|it| it.parse().ok());
            }
            ".cfi_endproc" | ".seh_endproc" => {
                renamed.function += 1;
                renamed.is_in_block = false;
            }
            word if is_jump_label(word) => renamed.is_past_label = true,
            word if word.starts_with(['.', '#']) || word.ends_with(':') || word.is_empty() => {}
            _ => hook = renamed.instruction(text, line),
        }
        renamed.assembly.push_str(hook.as_deref().unwrap_or(text));
        renamed.assembly.push('\n');
    }
    renamed
}

/// As GCC's `.L7:`.
fn is_jump_label(word: &str) -> bool {
    let number = word.strip_prefix(".L").and_then(|it| it.strip_suffix(':'));
    number.is_some_and(|it| it.parse::<u32>().is_ok())
}

impl Renamed {
    /// Returns its new text, if it calls a hook.
    fn instruction(&mut self, text: &str, line: Option<u32>) -> Option<String> {
        let renamed = text.split_once(HOOK).map(|(before, rest)| {
            let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
            let after = rest.trim_start_matches(is_in_name);
            let stub = self.stub(&rest[..rest.len() - after.len()], line.is_some());
            format!("{before}{stub}{after}")
        });
        if let (true, Some(line), Some(block)) = (self.is_in_block, line, self.blocks.last_mut())
            && !self.is_past_label
            && !block.lines.contains(&line)
        {
            block.lines.push(line);
        }
        renamed
    }

    /// The function that takes the place of a `hook` here.
    fn stub(&mut self, hook: &str, is_own: bool) -> String {
        let (site, is_traced) = (self.sites, is_own && self.sites < MAX_SITES);
        let comparison =
            |kind, callee| format!("({kind} a, {kind} b) {{ {callee}({site}, a, b); }}");
        if hook == "pc" {
            self.is_in_block = is_traced;
        }
        let definition = match hook.trim_start_matches("const_") {
            _ if !is_traced => return "duipai_ignore".to_owned(),
            "pc" => {
                self.blocks.push(Block {
                    site,
                    function: self.function,
                    lines: Vec::new(),
                });
                format!("(void) {{ duipai_block({site}); }}")
            }
            "cmp1" => comparison("signed char", "duipai_compare"),
            "cmp2" => comparison("short", "duipai_compare"),
            "cmp4" => comparison("int", "duipai_compare"),
            "cmp8" => comparison("long long", "duipai_compare"),
            "cmpf" => comparison("float", "duipai_compare_reals"),
            "cmpd" => comparison("double", "duipai_compare_reals"),
            _ => return "duipai_ignore".to_owned(),
        };
        self.sites += 1;
        let _ = writeln!(self.stubs, "void duipai_site_{site}{definition}");
        format!("duipai_site_{site}")
    }
}

#[test]
fn only_the_users_own_hooks_become_sites() {
    let renamed = rename_hooks(
        r#" .file "\351\242\230.cpp"
            .file 1 "\351\242\230.cpp"
            .loc 1 3 1
            call __sanitizer_cov_trace_pc@PLT
            .loc 1 4 7
            bl __sanitizer_cov_trace_const_cmp4
            .string "__sanitizer_cov_trace_pc"
            .cfi_endproc
            .file 2 "/usr/include/vector"
            .loc 2 99 1
            call __sanitizer_cov_trace_pc"#,
    );
    let calls: Vec<&str> = renamed.assembly.lines().map(str::trim).collect();
    assert_eq!(
        [calls[3], calls[5], calls[6], calls[10]],
        [
            "call duipai_site_0@PLT",
            "bl duipai_site_1",
            ".string \"__sanitizer_cov_trace_pc\"",
            "call duipai_ignore"
        ]
    );
    assert_eq!(Block::read_all(b"0 0 3 4\n"), renamed.blocks);
}
