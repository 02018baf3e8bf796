//! The flags of `gepard fuzz`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gepard_generator::Profile;
use gepard_harness::campaign::{Shard, Suppression};
use gepard_harness::oracles::Extra;

use crate::flags::{RunningArgs, SolverArgs, duration, one_of};

#[derive(Args)]
pub struct FuzzArgs {
    /// A pipeline to test; may be repeated [default: each seed's own, or else the main passes, each alone]
    #[arg(long, value_name = "PIPELINE", allow_hyphen_values = true)]
    pub passes: Vec<String>,
    /// A kind of program; may be repeated [default: those that suit each pipeline, but not `calls`]
    #[arg(long, value_name = "NAME")]
    pub profile: Vec<Profile>,
    /// Decides every random choice [default: taken from the clock]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this long, such as 90s, 10m or 1h30m [default: 60s without --cases]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Stop after N cases, counting those of every shard
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    /// Stop after N distinct new findings
    #[arg(long, value_name = "N")]
    pub max_findings: Option<NonZeroUsize>,
    /// The number of threads that judge cases [default: one for each core, as far as --memory has room]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Where findings, the corpus and the reports are kept; an interrupted campaign there is resumed
    #[arg(long, value_name = "DIR", default_value = "gepard-out")]
    pub out: PathBuf,
    /// A file or folder of IR, such as LLVM's tests, or a .opt file of rules, to run and then to mutate; may be repeated
    #[arg(long, value_name = "PATH")]
    pub seeds: Vec<PathBuf>,
    /// Aim at this diff, which --llvm or a plugin has and the baseline lacks; `-` for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["no_feedback", "artifact", "coverage"])]
    pub patch: Option<PathBuf>,
    /// Steer by the rewrites seen so far, and keep a corpus [default: unless --cases is given]
    #[arg(long)]
    pub feedback: bool,
    /// Make each case follow from the seed and its number alone
    #[arg(long, conflicts_with = "feedback")]
    pub no_feedback: bool,
    /// Also steer by the branches of libLLVM that cases reach [default: with feedback, from --time 2m]
    #[arg(long, conflicts_with_all = ["no_feedback", "artifact"])]
    pub coverage: bool,
    /// Leave the code of libLLVM as it is
    #[arg(long, conflicts_with = "coverage")]
    pub no_coverage: bool,
    /// Run only this input of a cargo-fuzz target, and keep its finding; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seeds", "cases", "shard", "feedback"])]
    pub artifact: Vec<PathBuf>,
    /// A file of settings and suppressions; flags outrank it [default: gepard.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Do not read gepard.toml
    #[arg(long, conflicts_with = "config")]
    pub no_config: bool,
    #[arg(skip)]
    pub suppressions: Vec<Suppression>,
    /// A major version, a libLLVM, an opt, or a build or install folder [default: Rust's own]
    #[arg(long)]
    pub llvm: Option<String>,
    /// Do not fail on findings that this LLVM has too; it gets no plugins, and options only with --patch
    #[arg(long, value_name = "LLVM")]
    pub baseline: Option<String>,
    /// A pass plugin for the baseline, which is then --llvm unless it is given; may be repeated
    #[arg(long, value_name = "PATH")]
    pub baseline_plugin: Vec<PathBuf>,
    /// Run only part I of N; give every shard the same --seed
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Show where the time went, and which stage decided each function
    #[arg(long)]
    pub stats: bool,
    /// Keep findings as they were generated
    #[arg(long)]
    pub no_reduce: bool,
    /// Write each changed case there as N.src.ll and N.tgt.ll
    #[arg(long, value_name = "DIR")]
    pub save_pairs: Option<PathBuf>,
    /// Repeat each pipeline up to N times to see whether it settles
    #[arg(long, value_name = "N", default_value = "8")]
    pub max_iterations: NonZeroUsize,
    /// Keep examples of folds that only a second run of a pipeline makes
    #[arg(long)]
    pub report_fixpoints: bool,
    /// Also ask this oracle about each changed case; may be repeated
    #[arg(long, value_name = "NAME", value_parser = one_of::<Extra>())]
    pub oracle: Vec<Extra>,
    #[command(flatten)]
    pub solver: SolverArgs,
    #[command(flatten)]
    pub running: RunningArgs,
}
