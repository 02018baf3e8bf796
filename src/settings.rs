//! Adds the settings of `gepard.toml` to the command line. Each is a flag, so it is checked as that flag is.

use std::ffi::OsString;
use std::path::Path;

use clap::builder::ValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, Parser};
use gepard_harness::Error;
use gepard_harness::campaign::settings::{Setting, SettingsFile};

use crate::args::{Cli, Command};

pub fn parse_with_settings(mut arguments: Vec<OsString>) -> Result<Cli, Error> {
    let cli = Cli::parse_from(&arguments);
    let file = match &cli.command {
        Command::Fuzz(args) if !args.no_config => SettingsFile::find(args.config.as_deref())?,
        _ => None,
    };
    let Some(file) = file else { return Ok(cli) };
    let mut command = Cli::command();
    let matches = command.try_get_matches_from_mut(&arguments).expect("they have just been parsed");
    let (fuzz, typed) = command.find_subcommand("fuzz").zip(matches.subcommand_matches("fuzz")).expect("it is fuzz");
    for setting in &file.settings {
        let refuse = |problem: &str| Error::Input(format!("{}:{}: {problem}", file.path.display(), setting.line));
        let (flag, words) =
            spell(fuzz, setting, file.path.parent().unwrap_or(Path::new(""))).map_err(|it| refuse(&it))?;
        if !is_outranked(fuzz, flag, typed) {
            arguments.extend(words);
            let first_line =
                |error: clap::Error| error.to_string().lines().next().unwrap_or_default().replace("error: ", "");
            Cli::try_parse_from(&arguments).map_err(|error| refuse(&first_line(error)))?;
        }
    }
    let mut cli = Cli::parse_from(arguments);
    if let Command::Fuzz(args) = &mut cli.command {
        args.suppressions = file.suppressions;
    }
    Ok(cli)
}

/// Whether the command line has this flag, or one that excludes it.
fn is_outranked(fuzz: &clap::Command, flag: &Arg, typed: &ArgMatches) -> bool {
    let excludes = |left: &Arg, right: &Arg| fuzz.get_arg_conflicts_with(left).contains(&right);
    let mut rivals =
        fuzz.get_arguments().filter(|&other| other == flag || excludes(flag, other) || excludes(other, flag));
    rivals.any(|rival| typed.value_source(rival.get_id().as_str()) == Some(ValueSource::CommandLine))
}

/// The flag of a setting, and the words that give it. Paths start from `folder`.
fn spell<'a>(fuzz: &'a clap::Command, setting: &Setting, folder: &Path) -> Result<(&'a Arg, Vec<OsString>), String> {
    let Setting { name, values, .. } = setting;
    let is_setting =
        |flag: &&Arg| !["config", "no-config", "help", "json"].contains(&flag.get_long().unwrap_or_default());
    let find = |name: &str| fuzz.get_arguments().filter(is_setting).find(|flag| flag.get_long() == Some(name));
    let (plain, negated) = (find(name), find(&format!("no-{name}")));
    let flag =
        plain.or(negated).ok_or_else(|| format!("`{name}` is no setting; they are the flags of `gepard fuzz`"))?;
    if !flag.get_action().takes_values() {
        let switch = match values.concat().as_str() {
            "true" => plain,
            "false" => negated,
            _ => return Err(format!("`{name}` is true or false")),
        };
        let words = switch.and_then(Arg::get_long).map(|long| format!("--{long}").into());
        return Ok((switch.unwrap_or(flag), words.into_iter().collect()));
    }
    let takes_paths = flag.get_value_parser().type_id() == ValueParser::path_buf().type_id();
    let word = |value: &String| {
        let is_path = takes_paths
            || (["llvm", "baseline"].contains(&name.as_str())
                && value.parse::<u32>().is_err()
                && folder.join(value).exists());
        let mut word = OsString::from(format!("--{name}="));
        word.push(if is_path { folder.join(value) } else { value.into() });
        word
    };
    Ok((flag, values.iter().map(word).collect()))
}
