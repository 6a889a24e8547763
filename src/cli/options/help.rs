//! Puts clap's help and errors into the user's language.

use std::error::Error;
use std::path::Path;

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
    let describe = |arg: Arg| {
        let own = lang.text(&format!("flag.{name}_{}", arg.get_id()));
        let text = own.or_else(|| lang.text(&format!("flag.{}", arg.get_id())));
        let heading = heading(&arg).render(lang);
        arg.help(text).long_help(None).help_heading(heading)
    };
    let usage = msg!("help.usage_heading").render(lang);
    command
        .disable_help_flag(true)
        .arg(help)
        .mut_args(describe)
        .about(lang.text(&format!("command.{name}")))
        .long_about(None)
        .help_template(format!(
            "{{about}}\n\n{usage} {{usage}}\n\n{{all-args}}{{after-help}}"
        ))
        .args_override_self(true)
}

fn heading(arg: &Arg) -> Message {
    if arg.is_positional() {
        return msg!("help.arguments");
    }
    // These would inherit the heading of whatever flag came last.
    if arg.is_global_set() || arg.get_id() == "help" {
        return msg!("help.options");
    }
    match arg.get_help_heading() {
        Some("programs") => msg!("help.programs"),
        Some("judging") => msg!("help.judging"),
        Some("search") => msg!("help.search"),
        Some("building") => msg!("help.building"),
        Some(_) => msg!("help.output"),
        None => msg!("help.options"),
    }
}

pub fn explain(error: &clap::Error) -> Message {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let flag = context(ContextKind::InvalidArg);
    let value = context(ContextKind::InvalidValue);
    let meant = context(ContextKind::SuggestedArg);
    match error.kind() {
        ErrorKind::UnknownArgument if Path::new(&flag).is_file() => msg!("usage.bare_file", flag),
        ErrorKind::UnknownArgument if meant.is_empty() => msg!("usage.unknown", flag),
        ErrorKind::UnknownArgument => msg!("usage.misspelt", flag, meant),
        ErrorKind::InvalidValue if value.is_empty() => msg!("usage.needs_value", flag),
        ErrorKind::InvalidValue => {
            let choices = Message::list_of(context(ContextKind::ValidValue).split(", "));
            msg!("usage.bad_choice", flag, value, choices)
        }
        ErrorKind::ValueValidation => {
            let why = error.source().map(ToString::to_string).unwrap_or_default();
            msg!("usage.bad_value", flag, value, why)
        }
        ErrorKind::MissingRequiredArgument => msg!("usage.missing", flag),
        ErrorKind::ArgumentConflict => {
            let other = context(ContextKind::PriorArg);
            msg!("usage.conflict", flag, other)
        }
        _ => {
            let said = error.to_string();
            msg!(
                "common.verbatim",
                text = said.trim_start_matches("error: ").trim_end()
            )
        }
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
                for arg in command.get_arguments() {
                    assert!(arg.get_help().is_some(), "{command} {}", arg.get_id());
                }
            }
        }
    }
}
