//! A user's generator with its random draws on a tape.
//!
//! The shims look for [`GIVEN`] in the working folder: a line `record`, or `replay` followed by lines of
//! `LANE VALUE`. On exit they write [`MADE`], with lines of `LANE VALUE LOW HIGH`.

use std::fmt::Write;
use std::fs;
use std::path::{Component, Path};
use std::sync::OnceLock;
use std::time::Duration;

use duipai_generators::Draw;

use super::builder::{Builder, INCLUDED, Job};
use super::cpp::{self, Compiler};
use super::{Language, Program, Role, Spec, generator, rewrite};
use crate::exec::{Call, HOST, Host};
use crate::model::{CaseId, Limits, Replayed, Result, Start, Taped, msg};
use crate::text;

const GIVEN: &str = ".duipai-given";
const MADE: &str = ".duipai-made";
const HEADER: &str = include_str!("../../shims/tape.hpp");
/// On an edited tape a generator may well loop, which should cost little.
const REPLAY_TIME: Duration = Duration::from_millis(500);

pub(super) struct TapedProgram {
    program: Program,
    /// What its first run took.
    usual_time: OnceLock<Duration>,
}

impl TapedProgram {
    pub(super) fn build(builder: &Builder, spec: &Spec) -> Result<Self> {
        let program = match spec.language {
            Some(Language::Python) => builder.build(spec, Role::Generator, Limits::HELPER)?,
            Some(Language::Cpp | Language::C) if HOST != Host::Mac => instrument(
                builder,
                &builder.job(spec, Role::Generator, Limits::HELPER, false)?,
            )?,
            _ => return Err(msg!("tape.unsupported").into()),
        };
        Ok(Self {
            program,
            usual_time: OnceLock::new(),
        })
    }

    fn run(&self, id: CaseId, given: &str, limits: Limits) -> Result<Replayed> {
        let outcome = generator::run(
            &self.program,
            id,
            Call {
                files: &[(GIVEN, given.as_bytes())],
                ..Call::new(limits, Start::Warm)
            },
        )?;
        self.usual_time.get_or_init(|| outcome.time);
        let Some(made) = outcome
            .file(MADE)
            .filter(|_| outcome.termination.is_clean())
        else {
            return Ok(Replayed::default());
        };
        let numbers: Vec<i64> = text::tokens(made).filter_map(text::integer).collect();
        let draw = |&[lane, value, low, high]: &[i64; 4]| Draw {
            lane: lane as u64,
            value,
            low,
            high,
        };
        Ok(Replayed {
            tape: numbers.as_chunks().0.iter().map(draw).collect(),
            case: Some(outcome.output.into()),
        })
    }
}

impl Taped for TapedProgram {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        self.run(id, "record\n", Limits::HELPER)
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        let mut given = String::from("replay\n");
        for draw in tape {
            let _ = writeln!(given, "{} {}", draw.lane, draw.value);
        }
        let usual = self.usual_time.get().copied().unwrap_or_default();
        self.run(
            id,
            &given,
            Limits::HELPER.with_time(REPLAY_TIME + usual * 10),
        )
    }
}

/// Builds a rewritten copy of the generator and of the headers beside it. The user's files are only read.
fn instrument(builder: &Builder, job: &Job) -> Result<Program> {
    let plain = Compiler::new(builder, job)?.build()?;
    let standard = fs::read_to_string(plain.folder.join(cpp::STANDARD))?;
    let included = fs::read_to_string(plain.folder.join(INCLUDED))?;
    let beside = |name: &&str| {
        Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    let headers = included.lines().filter(beside).filter_map(|name| {
        Some((
            name,
            text::decode(&fs::read(job.spec.folder().join(name)).ok()?),
        ))
    });
    let name = job.spec.file_name();
    let files: Vec<(&str, String)> = headers.chain([(name.as_str(), job.text.clone())]).collect();

    // Without optimization each call in the source stays a call, so that its address can name a lane.
    let compiler =
        Compiler::new(builder, job)?.with(&["-O0", "-w", "-fno-omit-frame-pointer"], cpp::TAPE);
    let recipe = [compiler.recipe(), vec![HEADER.to_owned(), standard.clone()]].concat();
    let entry = builder.compiled(job, &recipe, |folder| {
        let copies = folder.join("copies");
        // The `%` trick is the likeliest to be refused, and the draws can be edited without it, only less well.
        for remainders in [true, false] {
            for (name, text) in
                rewrite::rewrite_all(&files, job.spec.language == Some(Language::Cpp), remainders)
            {
                fs::create_dir_all(copies.join(name).parent().unwrap_or(&copies))?;
                fs::write(copies.join(name), text)?;
            }
            fs::write(copies.join(rewrite::SHIM_HEADER), HEADER)?;
            let outcome = compiler.link(
                &copies.join(&name),
                &standard,
                vec!["-I.".into()],
                true,
                folder,
            )?;
            if outcome.termination.is_clean() {
                fs::remove_dir_all(&copies)?;
                return Ok(included.lines().map(String::from).collect());
            }
        }
        Err(msg!("tape.build_failed").into())
    })?;
    Ok(builder.assemble(job, compiler.finish(entry)))
}
