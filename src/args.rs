//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use gepard_generator::Profile;
use gepard_harness::{Error, semantics_for};
use gepard_ir::Version;
use gepard_llvm::{Limits, Llvm, Settings};
use gepard_validator::Options;

use crate::output::warn;

/// Flags that alive-tv and opt take with one dash.
const ONE_DASH_FLAGS: [&str; 11] = [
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
#[command(version, after_help = "Exit codes: 0 proved, 1 a finding, 2 bad usage or input, 3 undecided.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print only JSON Lines on standard output
    #[arg(long, global = true)]
    pub json: bool,
}

impl Cli {
    pub fn from_command_line() -> Result<Self, Error> {
        let with_two_dashes = |argument: OsString| {
            let name = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
            let is_long = name.is_some_and(|name| ONE_DASH_FLAGS.contains(&name));
            if is_long { format!("-{}", argument.display()).into() } else { argument }
        };
        crate::fuzz::parse_with_settings(std::env::args_os().map(with_two_dashes).collect())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Check that a target refines its source, or that passes treat a module correctly
    Check(CheckArgs),
    /// Run passes on generated programs and check each result
    Fuzz(Box<crate::fuzz::FuzzArgs>),
    /// Shrink a module and its pipeline to a few lines that show the same bug
    Reduce(crate::reduce::ReduceArgs),
    /// Prove a fold at every width, generalize or repair it, and look for loops with instcombine
    Prove(crate::prove::ProveArgs),
    /// Run stored findings again, and say which are fixed
    Replay(crate::replay::ReplayArgs),
    /// Merge campaigns, and write the HTML, JUnit and Markdown reports
    Report(crate::report::ReportArgs),
    /// Remove from a campaign's corpus the inputs that add no rewrite
    Minimize(crate::report::MinimizeArgs),
    /// Print one generated module
    Gen(GenArgs),
    /// Interpret a function, with undefined behaviour detected
    Run(RunArgs),
    /// List the LLVMs and the Z3 that can be used, and try each
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct CheckArgs {
    /// The source, a file of @src/@tgt pairs, or the input of --passes; IR text or bitcode, `-` for standard input
    pub source: PathBuf,
    /// The target
    #[arg(conflicts_with_all = ["passes", "each_pass"])]
    pub target: Option<PathBuf>,
    /// Run this pipeline and check its result [default: the file's `; passes:` header]
    #[arg(long, value_name = "PIPELINE", allow_hyphen_values = true, conflicts_with_all = ["src_fn", "tgt_fn"])]
    pub passes: Option<String>,
    /// A major version, a libLLVM, an opt, or a build or install folder; repeat it to compare [default: Rust's own]
    #[arg(long)]
    pub llvm: Vec<String>,
    /// Also check each pass run of the pipeline
    #[arg(long)]
    pub each_pass: bool,
    /// Repeat the pipeline up to N times to see whether it settles [default: 8, or 1 for a module over 64 kB]
    #[arg(long, value_name = "N")]
    pub max_iterations: Option<NonZeroUsize>,
    /// Also report a fold that only a second run of the pipeline makes
    #[arg(long)]
    pub report_fixpoints: bool,
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub func: Vec<String>,
    /// The source function of the one pair to check
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub src_fn: Option<String>,
    /// The target function of the one pair to check
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub tgt_fn: Option<String>,
    /// Unroll the source's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub src_unroll: u32,
    /// Unroll the target's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub tgt_unroll: u32,
    /// Judge this many functions of a module at a time [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Show where the time went, and which stage decided each function
    #[arg(long)]
    pub stats: bool,
    /// Print one line for each verdict, and do not look for the pass at fault
    #[arg(long)]
    pub quiet: bool,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}

#[derive(Args)]
pub struct GenArgs {
    /// Decides the module
    #[arg(long, value_name = "N")]
    pub seed: u64,
    /// The kind of program
    #[arg(long, value_name = "NAME", default_value = "scalar")]
    pub profile: Profile,
    /// Shape the program for this pipeline
    #[arg(long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// The LLVM that is to read it [default: the newest known]
    #[arg(long)]
    pub llvm: Option<String>,
}

#[derive(Args)]
pub struct RunArgs {
    /// IR text or bitcode, `-` for standard input
    pub input: PathBuf,
    /// The first arguments: numbers, true, false, null, poison or undef
    #[arg(allow_negative_numbers = true)]
    pub arguments: Vec<String>,
    /// The function [default: @main, or the only one]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    pub func: Option<String>,
    /// Decides the other inputs, and each choice such as a freeze
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The most instructions to run
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    pub fuel: u64,
    /// Print each step
    #[arg(long)]
    pub trace: bool,
    /// The LLVM whose meaning applies [default: the newest known]
    #[arg(long)]
    pub llvm: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct SolverArgs {
    /// Assume that no argument is undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Assume that no argument is poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// The solver's budget for one function, in nominal milliseconds
    #[arg(long, value_name = "MS")]
    pub smt_to: Option<u64>,
}

impl SolverArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        (options.undef_inputs, options.poison_inputs) = (!self.disable_undef_input, !self.disable_poison_input);
        options.solver_budget_ms = self.smt_to.unwrap_or(options.solver_budget_ms);
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running LLVM")]
pub struct RunningArgs {
    /// A pass plugin, which needs an opt; may be repeated
    #[arg(long, value_name = "PATH")]
    pub load_pass_plugin: Vec<PathBuf>,
    /// An option for LLVM itself, such as -enable-gvn-hoist; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pub llvm_option: Vec<String>,
    /// CPU time after which a pass run on a small input is examined as a hang [default: 600ms]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub pass_time: Option<Duration>,
    /// Memory after which a run counts as a crash [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub pass_memory: Option<u32>,
}

impl RunningArgs {
    pub fn settings(&self) -> Settings {
        let mut limits = Limits::default();
        limits.pass_time = self.pass_time.unwrap_or(limits.pass_time);
        limits.memory_bytes = self.pass_memory.map_or(limits.memory_bytes, |mebibytes| u64::from(mebibytes) << 20);
        Settings { plugins: self.load_pass_plugin.clone(), options: self.llvm_option.clone(), limits }
    }
}

pub fn open_llvm(choice: Option<&str>, settings: &Settings) -> Result<Llvm, Error> {
    let llvm = Llvm::open(choice, settings)?;
    nearest_semantics(llvm.version().major);
    Ok(llvm)
}

/// The meaning that `--llvm` asks for, where no pass is run. A major version need not be installed for that.
pub fn semantics(choice: Option<&str>) -> Result<Version, Error> {
    let Some(choice) = choice else { return Ok(Version::DEFAULT) };
    let major =
        choice.parse().or_else(|_| Llvm::open(Some(choice), &Settings::default()).map(|llvm| llvm.version().major));
    Ok(nearest_semantics(major?))
}

fn nearest_semantics(major: u32) -> Version {
    let version = semantics_for(major);
    if version.0 != major {
        warn(format_args!("the meaning of LLVM {major}'s IR is not known; using that of LLVM {}", version.0));
    }
    version
}

pub fn function_name(text: &str) -> Result<String, String> {
    Ok(text.strip_prefix('@').unwrap_or(text).to_owned())
}

/// A sum of numbers with units; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const MAX_SECONDS: f64 = 1e9;
    let refusal = || "expected a positive time such as 500ms, 90s, 10m or 1h30m".to_owned();
    let (mut rest, mut seconds) = (text, 0.0);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|it: char| !it.is_alphabetic()).unwrap_or(after.len()));
        let units = [("ms", 1e-3), ("", 1.0), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86400.0)];
        let scale = units.into_iter().find(|(name, _)| *name == unit).ok_or_else(refusal)?.1;
        seconds += number.parse::<f64>().ok().filter(|number| *number >= 0.0).ok_or_else(refusal)? * scale;
        rest = after;
    }
    (seconds > 0.0 && seconds <= MAX_SECONDS).then(|| Duration::from_secs_f64(seconds)).ok_or_else(refusal)
}
