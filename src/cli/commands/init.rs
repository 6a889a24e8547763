//! `duipai init`: a small problem with a bug in it, to run at once and then make one's own.

use std::path::Path;

use super::Results;
use crate::cli::options::CONFIG_FILE;
use crate::files::write_new;
use crate::model::{Error, Result, msg};

macro_rules! starter {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../starter/", $name)))
    };
}

pub fn run(folder: &Path, python: bool, with_generator: bool, results: &mut Results) -> Result<()> {
    let [solution, brute, generator] = match python {
        true => [starter!("sol.py"), starter!("brute.py"), starter!("gen.py")],
        false => [
            starter!("sol.cpp"),
            starter!("brute.cpp"),
            starter!("gen.cpp"),
        ],
    };
    let (key, inputs) = if with_generator {
        ("gen", generator)
    } else {
        ("format", starter!("input.format"))
    };
    let (_, settings) = starter!("settings.toml");
    let config = format!(
        "sol = \"{}\"\nbrute = \"{}\"\n{key} = \"{}\"\n{settings}",
        solution.0, brute.0, inputs.0
    );
    std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    for (name, content) in [solution, brute, inputs, (CONFIG_FILE, &config)] {
        let path = if folder == Path::new(".") {
            name.into()
        } else {
            folder.join(name)
        };
        if write_new(&path, content.as_bytes()).map_err(Error::writing(&path))? {
            results.console.say(&msg!("init.wrote", path));
            results.summary.written.push(path.display().to_string());
        } else {
            results.console.say(&msg!("init.kept", path));
        }
    }
    results.console.say(&msg!("init.next"));
    Ok(())
}
