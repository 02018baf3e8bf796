//! The flags of alive-tv. It takes each with one dash or two, and a switch may have a value.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, Command};

const NAME: &str = "alive-tv";

/// They only tune or trace its solver, or restrict what it considers.
const IDLE_SWITCHES: [&str; 10] = [
    "alias-stats",
    "dbg",
    "se-verbose",
    "smt-log",
    "smt-stats",
    "smt-verbose",
    "tactic-verbose",
    "time-verify",
    "print-options",
    "print-all-options",
];
const IDLE_NUMBERS: [&str; 2] = ["smt-max-mem", "smt-random-seed"];

#[derive(Args)]
#[command(version, args_override_self = true, mut_args = switch_with_value, args = idle_flags())]
pub struct AliveArgs {
    /// The source, or a file of @src/@tgt pairs, or else the input of --passes
    pub source: PathBuf,
    /// The target
    pub target: Option<PathBuf>,
    /// Verify functions even if they are syntactically equal
    #[arg(long)]
    pub always_verify: bool,
    /// Also check that each source refines its target
    #[arg(long)]
    pub bidirectional: bool,
    /// Assume that no argument is poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// Assume that no input is undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Stop at the first transformation that does not verify
    #[arg(long)]
    pub exit_on_error: bool,
    /// Fail to prove a transformation whose source is always UB
    #[arg(long)]
    pub fail_src_ub: bool,
    /// Verify only this function of a module; may be repeated
    #[arg(long, value_name = "NAME")]
    pub func: Vec<String>,
    /// The pipeline for a file without pairs
    #[arg(long, default_value = "O2", allow_hyphen_values = true)]
    pub passes: String,
    /// Print neither the functions nor counterexamples
    #[arg(long)]
    pub quiet: bool,
    /// Write the output there
    #[arg(long = "o", value_name = "FILE", conflicts_with = "report_dir")]
    pub output: Option<PathBuf>,
    /// Write the output to a file in this folder, named after the source
    #[arg(long, value_name = "DIR")]
    pub report_dir: Option<PathBuf>,
    /// Replace an earlier report of that name
    #[arg(long)]
    pub overwrite_reports: bool,
    /// Save the source beside the report if a transformation does not verify
    #[arg(long)]
    pub save_ir: bool,
    /// Prove nothing
    #[arg(long)]
    pub skip_smt: bool,
    /// Write each query there, in SMT-LIB 2
    #[arg(long, value_name = "DIR", value_parser = crate::flags::made_folder)]
    pub smt_bench: Option<PathBuf>,
    /// The solver's budget for one function, in nominal milliseconds
    #[arg(long, value_name = "MS")]
    pub smt_to: Option<u64>,
    /// The name of the source of a pair, up to its suffix
    #[arg(long, value_name = "NAME", default_value = "src")]
    pub src_fn: String,
    /// Likewise of its target
    #[arg(long, value_name = "NAME", default_value = "tgt")]
    pub tgt_fn: String,
    /// Unroll the source's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub src_unroll: u32,
    /// Unroll the target's loops at least N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub tgt_unroll: u32,
    /// gepard's own: a major version, a libLLVM, an opt, or a build or install folder [default: Rust's own]
    #[arg(long)]
    pub llvm: Option<String>,
    #[command(flatten)]
    refused: Refused,
}

/// These would change a verdict or make a file, in a way that gepard has no means for.
#[derive(Args)]
struct Refused {
    #[arg(long, hide = true)]
    disallow_ub_exploitation: bool,
    #[arg(long, hide = true)]
    tgt_is_asm: bool,
    #[arg(long, hide = true)]
    dot: bool,
    #[arg(long, hide = true)]
    max_offset_in_bits: Option<u32>,
    #[arg(long, hide = true)]
    max_sizet_in_bits: Option<u32>,
}

impl AliveArgs {
    /// The first flag that cannot be honoured, and why.
    pub fn refusal(&self) -> Option<&'static str> {
        let Refused { disallow_ub_exploitation, tgt_is_asm, dot, max_offset_in_bits, max_sizet_in_bits } = self.refused;
        let narrows = |bits: Option<u32>| bits.is_some_and(|bits| bits < u64::BITS);
        let refusals = [
            (disallow_ub_exploitation, "-disallow-ub-exploitation: gepard checks refinement as the LangRef defines it"),
            (tgt_is_asm, "-tgt-is-asm: gepard has no semantics for lifted assembly"),
            (dot, "-dot: gepard draws no graphs; `opt -passes=dot-cfg` does"),
            (narrows(max_offset_in_bits), "-max-offset-in-bits: offsets have the width that the data layout gives"),
            (narrows(max_sizet_in_bits), "-max-sizet-in-bits: sizes have the width that the data layout gives"),
        ];
        refusals.into_iter().find(|refusal| refusal.0).map(|refusal| refusal.1)
    }
}

fn switch_with_value(flag: Arg) -> Arg {
    if !matches!(flag.get_action(), ArgAction::SetTrue) {
        return flag;
    }
    let flag = flag.action(ArgAction::Set).value_parser(BoolishValueParser::new()).value_name("BOOL").required(false);
    flag.num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .default_value("false")
        .hide_default_value(true)
        .hide_possible_values(true)
}

fn idle_flags() -> impl Iterator<Item = Arg> {
    let flag = |name: &'static str| Arg::new(name).long(name).hide(true);
    let switches = IDLE_SWITCHES.into_iter().map(move |name| switch_with_value(flag(name).action(ArgAction::SetTrue)));
    switches.chain(IDLE_NUMBERS.map(|name| flag(name).value_parser(clap::value_parser!(u64))))
}

/// A link named `alive-tv` stands for the subcommand, whose flags all get two dashes.
pub fn in_our_spelling(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.first().is_some_and(|program| Path::new(program).file_name() == Some(NAME.as_ref())) {
        words.splice(..1, ["gepard".into(), NAME.into()]);
    }
    if is_meant(&words) {
        for word in words[2..].iter_mut().take_while(|word| *word != "--") {
            let Some(name) = word.to_str().filter(|it| it.starts_with('-')).map(|it| it.trim_start_matches('-')) else {
                continue;
            };
            match name {
                "h" | "help-hidden" | "help-list" | "help-list-hidden" => *word = "--help".into(),
                // Standard input, and the value of `-passes -O2`.
                _ if !name.starts_with(|first: char| first.is_ascii_lowercase()) => {}
                _ => *word = format!("--{name}").into(),
            }
        }
    }
    words
}

fn is_meant(words: &[OsString]) -> bool {
    words.get(1).is_some_and(|first| first == NAME)
}

/// Says what is wrong with the arguments of this subcommand, and gives the code that alive-tv exits with then.
pub fn refuse_usage(words: &[OsString]) -> Option<u8> {
    let command: Command = <crate::args::Cli as clap::CommandFactory>::command();
    let error = is_meant(words).then(|| command.try_get_matches_from(words))?.err().filter(clap::Error::use_stderr)?;
    error.print().ok();
    Some(super::ERRORS)
}
