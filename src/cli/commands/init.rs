//! `duipai init`: a small problem with a bug in it, to run at once and then make one's own.

use std::path::Path;

use crate::cli::options::InitArgs;
use crate::files::{self, write_new};
use crate::model::{Error, Lang, Result, msg};
use crate::problem::settings::file;
use crate::report::Reporter;

struct Starter {
    /// Its key in `duipai.toml`.
    key: &'static str,
    path: &'static str,
    template: &'static str,
}

macro_rules! starter {
    ($key:literal, $path:expr) => {
        Starter {
            key: $key,
            path: $path,
            template: include_str!(concat!("../../../starter/", $path)),
        }
    };
}

fn starters(args: &InitArgs) -> Vec<Starter> {
    macro_rules! program {
        ($key:literal, $stem:literal) => {
            if args.python {
                starter!($key, concat!($stem, ".py"))
            } else {
                starter!($key, concat!($stem, ".cpp"))
            }
        };
    }
    if args.interactor {
        return vec![
            program!("sol", "interactive/sol"),
            program!("interactor", "interactive/interactor"),
            starter!("format", "interactive/input.format"),
        ];
    }
    let mut starters = vec![program!("sol", "sol"), program!("brute", "brute")];
    starters.push(if args.generator {
        program!("gen", "gen")
    } else {
        starter!("format", "input.format")
    });
    if args.checker {
        starters.push(program!("checker", "checker"));
    }
    starters
}

/// A line such as `// {sol}` becomes the comment `starter.sol`, in the user's language.
fn with_comments(template: &str) -> String {
    let mut text = String::new();
    for line in template.lines() {
        let (mark, key) = line
            .strip_suffix('}')
            .and_then(|it| it.split_once('{'))
            .unwrap_or_default();
        match Lang::current().text(&format!("starter.{key}")) {
            Some(comment) => text.extend(comment.lines().map(|line| format!("{mark}{line}\n"))),
            None => text += &format!("{line}\n"),
        }
    }
    text
}

pub fn run(args: &InitArgs, reporter: &mut Reporter) -> Result<()> {
    let (mut contents, mut settings) = (Vec::new(), String::new());
    for Starter {
        key,
        path,
        template,
    } in starters(args)
    {
        let name = files::name(Path::new(path));
        settings += &format!("{key} = \"{name}\"\n");
        contents.push((name, with_comments(template)));
    }
    settings += &with_comments(include_str!("../../../starter/settings.toml"));
    contents.push((file::NAME.to_owned(), settings));

    let folder = &args.folder;
    std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    for (name, content) in contents {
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
