//! The command line as a whole.

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{ColorChoice, Parser, Subcommand};
use gepard_process::Allowance;

use crate::flags::memory;
use crate::output::Format;

/// Flags that alive-tv and opt take with one dash.
const ONE_DASH_FLAGS: [&str; 14] = [
    "bidirectional",
    "fail-src-ub",
    "exit-on-error",
    "disable-undef-input",
    "disable-poison-input",
    "smt-to",
    "src-unroll",
    "tgt-unroll",
    "src-fn",
    "tgt-fn",
    "func",
    "quiet",
    "passes",
    "load-pass-plugin",
];

/// Finds, explains and rules out bugs in LLVM's IR passes
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 proved, 1 a finding, 2 bad usage or input, 3 undecided, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print only JSON Lines on standard output
    #[arg(long, global = true)]
    json: bool,
    /// The most that gepard and all its children hold together, such as 2G [default: 4G and 1G for each job, at most half
    /// of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<u64>,
    /// When to use colour; `auto` heeds NO_COLOR and CLICOLOR_FORCE
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

impl Cli {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::Text }
    }

    pub fn allowance(&self) -> Allowance {
        let (jobs, time) = match &self.command {
            Command::Check(args) => (args.jobs, args.time),
            Command::Fuzz(args) => (args.jobs, None),
            Command::Prove(args) => (args.jobs, None),
            _ => (Some(NonZeroUsize::MIN), None),
        };
        Allowance { memory_bytes: self.memory, jobs: jobs.map(usize::from), time }
    }
}

/// The arguments, with two dashes on each long flag.
pub fn command_line() -> Vec<OsString> {
    let with_two_dashes = |argument: OsString| {
        let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
        let is_long = name.is_some_and(|name| ONE_DASH_FLAGS.contains(&name));
        if is_long { format!("-{}", argument.display()).into() } else { argument }
    };
    let words = crate::cc::with_implied_words(crate::alive_tv::in_our_spelling(std::env::args_os().collect()));
    // A compiler's arguments are its own.
    if words.get(1).is_some_and(|first| first == "cc") {
        words
    } else {
        words.into_iter().map(with_two_dashes).collect()
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Check that a target refines its source, or that passes treat a module correctly
    Check(crate::check::CheckArgs),
    /// Take alive-tv's arguments, print its lines and exit as it does
    AliveTv(Box<crate::alive_tv::AliveArgs>),
    /// Compile as the compiler does, and validate each pass run of that compilation
    Cc(crate::cc::CcArgs),
    /// Run passes on generated programs and check each result
    Fuzz(Box<crate::fuzz::FuzzArgs>),
    /// Shrink a module and its pipeline to a few lines that show the same bug
    Reduce(crate::reduce::ReduceArgs),
    /// Prove a fold at every width, generalize or repair it, and look for loops with instcombine
    Prove(crate::prove::ProveArgs),
    /// Run stored findings again, and say which are fixed
    Replay(crate::replay::ReplayArgs),
    /// Merge campaigns and write their reports, or sum up what `gepard cc` collected
    Report(crate::report::ReportArgs),
    /// Remove from a campaign's corpus the inputs that add no rewrite
    Minimize(crate::report::MinimizeArgs),
    /// Print one generated module
    Gen(crate::program::GenArgs),
    /// Interpret a function, with undefined behaviour detected
    Run(crate::program::RunArgs),
    /// List the LLVMs and the Z3 that can be used, and try each
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::{Arg, CommandFactory};

    fn row(flag: &Arg) -> String {
        let name = [flag.get_short().map(|it| format!("-{it}")), flag.get_long().map(|it| format!("--{it}"))];
        let takes_value = flag.get_action().takes_values() && !flag.is_hide_possible_values_set();
        let value = flag.get_value_names().filter(|_| takes_value).map(|it| format!(" {}", it[0])).unwrap_or_default();
        let choices: Vec<String> = flag.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
        let default = flag.get_default_values().first().map(|it| format!(" [default: {}]", it.display()));
        let more = (!choices.is_empty()).then(|| format!(" [{}]", choices.join(", "))).into_iter().chain(default);
        let more: String = more.filter(|_| takes_value).collect();
        let name = name.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("| `{name}{value}` | {}{more} |\n", flag.get_help().unwrap())
    }

    #[test]
    fn the_page_of_flags_is_current() {
        let cli = super::Cli::command();
        let mut page = "<!-- Generated by `UPDATE_DOCS=1 cargo test --bin gepard`. -->\n# Flags\n".to_owned();
        let mut shared = BTreeSet::new();
        for command in [&cli].into_iter().chain(cli.get_subcommands()) {
            let flags = command.get_arguments().filter(|flag| !flag.is_positional() && !flag.is_hide_set());
            let (grouped, own): (Vec<&Arg>, Vec<&Arg>) = flags.partition(|flag| flag.get_help_heading().is_some());
            let groups: BTreeSet<&str> = grouped.iter().filter_map(|flag| flag.get_help_heading()).collect();
            let groups: Vec<String> =
                groups.iter().map(|it| format!("[{it}](#{})", it.to_lowercase().replace(' ', "-"))).collect();
            let also = if groups.is_empty() { String::new() } else { format!(" See also {}.", groups.join(" and ")) };
            let rows: String = own.into_iter().map(row).collect();
            let table = if rows.is_empty() { rows } else { format!("\n| Flag | Effect |\n|---|---|\n{rows}") };
            page += &format!("\n## {}\n\n{}.{also}\n{table}", command.get_name(), command.get_about().unwrap());
            shared.extend(grouped.into_iter().filter_map(|flag| Some((flag.get_help_heading()?, row(flag)))));
        }
        for group in Vec::from_iter(shared).chunk_by(|a, b| a.0 == b.0) {
            let rows: String = group.iter().map(|it| it.1.as_str()).collect();
            page += &format!("\n## {}\n\n| Flag | Effect |\n|---|---|\n{rows}", group[0].0);
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == page, "docs/flags.md is stale; run this with UPDATE_DOCS=1");
    }
}
