//! Go.

use std::fs;

use super::Language;
use crate::model::{Result, msg};
use crate::toolchain::Builder;
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::{Tool, executable, require_success};

pub const GO: Language = Language {
    extensions: &["go"],
    build,
    variants: &[],
    takes_flags: false,
};

fn build(builder: &Builder, job: &Job) -> Result<Built> {
    let go = Tool::find(&["go"], msg!("install.go"))?;
    let recipe = go.command(["build"]);
    let entry = builder.compiled(job, std::slice::from_ref(&go.version), |folder| {
        fs::write(folder.join("main.go"), &job.text)?;
        let mut command = recipe.clone();
        command.extend(["-o".into(), executable(folder).into(), "main.go".into()]);
        require_success(job, &builder.run_tool(command, folder)?)?;
        Ok(Vec::new())
    })?;
    // Told of the limit, the collector works harder near it instead of letting garbage cause an
    // MLE.
    let soft_limit = job.limits.memory / 10 * 9;
    Ok(Built {
        command: vec![executable(&entry.folder).into()],
        environment: vec![("GOMEMLIMIT", soft_limit.to_string().into())],
        recipe,
        entries: vec![entry],
        ..Built::default()
    })
}
