//! What duipai says about itself: its problems, its completions and its manual page.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

use super::table::aligned;
use crate::model::msg;
use crate::problem::builtin::{Listed, PROBLEMS};
use crate::text;

pub fn listing() -> String {
    let mut listing = String::new();
    for problem in PROBLEMS {
        let (name, title, limits) = (problem.name(), problem.title(), problem.limits());
        let heading = msg!(
            "list.problem",
            name,
            title,
            time = limits.time,
            memory = text::size(limits.memory)
        );
        listing += &format!("{heading}\n");
        let rows: Vec<_> = problem.solvers().into_iter().map(solver_row).collect();
        for row in aligned(&rows) {
            listing += &format!("  {}\n", row.concat());
        }
        listing += "\n";
    }
    format!("{listing}{}\n", msg!("list.hint"))
}

fn solver_row(solver: Listed) -> [String; 3] {
    let name = solver.name.to_owned();
    let Some(text) = solver.about else {
        return [name, msg!("list.oracle").to_string(), String::new()];
    };
    let kind = if solver.planted_bug {
        msg!("list.planted_bug")
    } else {
        msg!("list.solver")
    };
    [
        name,
        kind.to_string(),
        msg!("common.verbatim", text).to_string(),
    ]
}

pub fn completions(mut command: Command, shell: clap_complete::Shell) -> Vec<u8> {
    // A problem's name stands for `run` and that name.
    if let Some(run) = command.find_subcommand("run").cloned() {
        let names = PROBLEMS.iter().map(|problem| problem.name()).chain(["all"]);
        command = command.subcommands(names.map(|name| run.clone().name(name)));
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "duipai", &mut script);
    script
}

/// One page, with a section for each command.
pub fn manual(command: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let top = Man::new(command.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_extra_section(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in command.get_subcommands() {
        writeln!(page, ".SH \"DUIPAI {}\"", command.get_name().to_uppercase())?;
        writeln!(page, "{}", command.get_about().unwrap_or_default())?;
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        // Its sections become subsections.
        page.extend(
            String::from_utf8_lossy(&options)
                .replace(".SH ", ".SS ")
                .bytes(),
        );
    }
    Ok(page)
}
