//! What duipai says about itself: its problems, its completions and its manual page.

use std::io;

use clap::Command;

use super::table::aligned;
use crate::model::msg;
use crate::problem::builtin::PROBLEMS;
use crate::text;

pub fn listing() -> String {
    let mut listing = String::new();
    for problem in PROBLEMS {
        let (name, title, limits) = (problem.name(), problem.title(), problem.limits());
        listing += &format!(
            "{}\n",
            msg!(
                "list.problem",
                name,
                title,
                time = limits.time,
                memory = text::size(limits.memory)
            )
        );
        let row = |solver: crate::problem::builtin::Listed| {
            let kind = match solver.about {
                None => msg!("list.oracle"),
                Some(_) if solver.planted_bug => msg!("list.planted_bug"),
                Some(_) => msg!("list.solver"),
            };
            [
                solver.name.to_owned(),
                kind.to_string(),
                solver
                    .about
                    .map(|text| msg!("common.verbatim", text).to_string())
                    .unwrap_or_default(),
            ]
        };
        for row in aligned(&problem.solvers().into_iter().map(row).collect::<Vec<_>>()) {
            listing += &format!("  {}\n", row.concat());
        }
        listing += "\n";
    }
    format!("{listing}{}\n", msg!("list.hint"))
}

pub fn completions(mut command: Command, shell: clap_complete::Shell) -> Vec<u8> {
    // A problem's name stands for `run` and that name.
    if let Some(run) = command.find_subcommand("run").cloned() {
        command = command.subcommands(
            PROBLEMS
                .iter()
                .map(|problem| problem.name())
                .chain(["all"])
                .map(|name| run.clone().name(name)),
        );
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "duipai", &mut script);
    script
}

/// One page, with a section for each command.
pub fn manual(command: Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let top = clap_mangen::Man::new(command.clone());
    for section in [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
    ] {
        section(&top, &mut page)?;
    }
    top.render_extra_section(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in command.get_subcommands() {
        page.extend(
            format!(
                ".SH \"DUIPAI {}\"\n{}\n",
                command.get_name().to_uppercase(),
                command.get_about().unwrap_or_default()
            )
            .bytes(),
        );
        let mut options = Vec::new();
        clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
        page.extend(
            String::from_utf8_lossy(&options)
                .replace(".SH ", ".SS ")
                .bytes(),
        );
    }
    Ok(page)
}
