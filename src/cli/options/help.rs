//! Puts clap's help and errors into the user's language.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory};

use super::Options;
use crate::model::{Lang, Message, msg};

/// The whole command line interface, with its help.
pub fn command() -> Command {
    in_language(Lang::current())
}

fn in_language(lang: Lang) -> Command {
    let version = Arg::new("version")
        .short('V')
        .long("version")
        .action(ArgAction::Version);
    let command = Options::command()
        .disable_version_flag(true)
        .arg(version)
        .disable_help_subcommand(true);
    translate(command, lang)
        .subcommand_help_heading(msg!("help.commands").render(lang))
        .override_usage(msg!("help.usage").render(lang))
        .after_help(msg!("help.examples").render(lang))
        .mut_subcommands(|command| translate(command, lang))
}

fn translate(command: Command, lang: Lang) -> Command {
    let name = command.get_name().to_owned();
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::Help);
    let described = |arg: Arg| {
        let text = [
            format!("flag.{name}_{}", arg.get_id()),
            format!("flag.{}", arg.get_id()),
        ]
        .iter()
        .find_map(|key| lang.text(key));
        let heading = match arg
            .get_help_heading()
            .filter(|_| !arg.is_global_set() && arg.get_id() != "help")
        {
            _ if arg.is_positional() => msg!("help.arguments"),
            Some("programs") => msg!("help.programs"),
            Some("judging") => msg!("help.judging"),
            Some("search") => msg!("help.search"),
            Some("building") => msg!("help.building"),
            Some(_) => msg!("help.output"),
            None => msg!("help.options"),
        };
        arg.help(text)
            .long_help(None)
            .help_heading(heading.render(lang))
    };
    let template = format!(
        "{{about}}\n\n{} {{usage}}\n\n{{all-args}}{{after-help}}",
        msg!("help.usage_heading").render(lang)
    );
    let about = lang.text(&format!("command.{name}"));
    command
        .disable_help_flag(true)
        .arg(help)
        .mut_args(described)
        .about(about)
        .long_about(None)
        .help_template(template)
        .args_override_self(true)
}

pub fn explain(error: &clap::Error) -> Message {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (flag, value) = (
        context(ContextKind::InvalidArg),
        context(ContextKind::InvalidValue),
    );
    let meant = context(ContextKind::SuggestedArg);
    match error.kind() {
        ErrorKind::UnknownArgument if std::path::Path::new(&flag).is_file() => {
            msg!("usage.bare_file", flag)
        }
        ErrorKind::UnknownArgument if meant.is_empty() => msg!("usage.unknown", flag),
        ErrorKind::UnknownArgument => msg!("usage.misspelt", flag, meant),
        ErrorKind::InvalidValue if value.is_empty() => msg!("usage.needs_value", flag),
        ErrorKind::InvalidValue => msg!(
            "usage.bad_choice",
            flag,
            value,
            choices = context(ContextKind::ValidValue)
        ),
        ErrorKind::ValueValidation => {
            msg!(
                "usage.bad_value",
                flag,
                value,
                why = std::error::Error::source(error)
                    .map(ToString::to_string)
                    .unwrap_or_default()
            )
        }
        ErrorKind::MissingRequiredArgument => msg!("usage.missing", flag),
        ErrorKind::ArgumentConflict => msg!(
            "usage.conflict",
            flag,
            other = context(ContextKind::PriorArg)
        ),
        _ => msg!(
            "common.verbatim",
            text = error.to_string().trim_start_matches("error: ").trim_end()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_flag_has_help_in_both_languages() {
        for top in [Lang::En, Lang::Zh].map(in_language) {
            top.clone().debug_assert();
            for command in top.get_subcommands().chain([&top]) {
                assert!(command.get_about().is_some(), "{command}");
                command.get_arguments().for_each(|arg| {
                    assert!(arg.get_help().is_some(), "{command} {}", arg.get_id())
                });
            }
        }
    }
}
