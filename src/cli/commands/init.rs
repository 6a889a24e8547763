//! `duipai init`: a small problem with a bug in it, to run at once and then make one's own.

use std::path::Path;

use crate::cli::options::InitArgs;
use crate::files::write_new;
use crate::model::{Error, Result, msg};
use crate::problem::settings::file;
use crate::report::Reporter;

struct Starter<'a> {
    name: &'a str,
    content: &'a str,
}

macro_rules! starter {
    ($name:literal) => {
        Starter {
            name: $name,
            content: include_str!(concat!("../../../starter/", $name)),
        }
    };
}

pub fn run(args: &InitArgs, reporter: &mut Reporter) -> Result<()> {
    let [solution, brute, generator] = if args.python {
        [starter!("sol.py"), starter!("brute.py"), starter!("gen.py")]
    } else {
        [
            starter!("sol.cpp"),
            starter!("brute.cpp"),
            starter!("gen.cpp"),
        ]
    };
    let (key, inputs) = if args.generator {
        ("gen", generator)
    } else {
        ("format", starter!("input.format"))
    };
    let mut settings = String::new();
    for (key, program) in [("sol", &solution), ("brute", &brute), (key, &inputs)] {
        settings += &format!("{key} = \"{}\"\n", program.name);
    }
    settings += starter!("settings.toml").content;

    let folder = &args.folder;
    std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    for Starter { name, content } in [
        solution,
        brute,
        inputs,
        Starter {
            name: file::NAME,
            content: &settings,
        },
    ] {
        let path = if folder == Path::new(".") {
            name.into()
        } else {
            folder.join(name)
        };
        if write_new(&path, content.as_bytes()).map_err(Error::writing(&path))? {
            reporter.console.say(&msg!("init.wrote", path));
            reporter.results.written.push(path);
        } else {
            reporter.console.say(&msg!("init.kept", path));
        }
    }
    reporter.console.say(&msg!("init.next"));
    Ok(())
}
