//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gepard_harness::Error;
use gepard_harness::judge::semantics_for;
use gepard_ir::Version;
use gepard_llvm::{Limits, Llvm, Settings};
use gepard_process::Resources;
use gepard_validator::{Decider, Options};

use crate::Context;

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct SolverArgs {
    /// Assume that no argument, memory or result of a call is undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Assume that no argument is poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// The solver's budget for one function, in nominal milliseconds
    #[arg(long, value_name = "MS")]
    pub smt_to: Option<u64>,
    /// Let only Z3 decide, or have it recheck each proof of gepard's own methods
    #[arg(long, value_name = "NAME", default_value = "own", value_parser = one_of::<Decider>())]
    pub solver: Decider,
    /// Write each query there, in SMT-LIB 2
    #[arg(long, value_name = "DIR", value_parser = made_folder)]
    pub dump_smt: Option<PathBuf>,
}

impl SolverArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        options.undef_inputs = !self.disable_undef_input;
        options.poison_inputs = !self.disable_poison_input;
        options.solver_budget_ms = self.smt_to.unwrap_or(options.solver_budget_ms);
        options.decider = self.solver;
        options.query_folder.clone_from(&self.dump_smt);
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
    /// Memory after which a run counts as a crash, as far as --memory has room [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    pub pass_memory: Option<u32>,
}

impl RunningArgs {
    pub fn settings(&self, resources: &Resources) -> Settings {
        let mut limits = Limits::default();
        limits.pass_time = self.pass_time.unwrap_or(limits.pass_time);
        limits.memory_bytes = self.pass_memory.map_or(limits.memory_bytes, |mebibytes| u64::from(mebibytes) << 20);
        Settings {
            plugins: self.load_pass_plugin.clone(),
            options: self.llvm_option.clone(),
            is_lenient: false,
            limits,
            resources: resources.clone(),
        }
    }
}

impl Context {
    pub fn plain_settings(&self) -> Settings {
        Settings { resources: self.resources.clone(), ..Settings::default() }
    }

    pub fn open_llvm(&self, choice: Option<&str>, settings: &Settings) -> Result<Llvm, Error> {
        let llvm = Llvm::open(choice, settings)?;
        self.nearest_semantics(llvm.version().major);
        Ok(llvm)
    }

    /// The meaning that `--llvm` asks for, where no pass is run. A major version need not be installed for that.
    pub fn semantics(&self, choice: Option<&str>) -> Result<Version, Error> {
        let Some(choice) = choice else { return Ok(Version::DEFAULT) };
        let opened = |_| Llvm::open(Some(choice), &self.plain_settings()).map(|llvm| llvm.version().major);
        Ok(self.nearest_semantics(choice.parse().or_else(opened)?))
    }

    fn nearest_semantics(&self, major: u32) -> Version {
        let version @ Version(known) = semantics_for(major);
        if known != major {
            self.output.warn(format_args!("the meaning of LLVM {major}'s IR is not known; using that of LLVM {known}"));
        }
        version
    }
}

/// Each `--llvm` that was given, or else the default.
pub fn choices(given: &[String]) -> Vec<Option<&str>> {
    given.iter().map(|choice| Some(choice.as_str())).chain(given.is_empty().then_some(None)).collect()
}

/// For an enum whose variants are the values of a flag.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

pub fn made_folder(text: &str) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(text).and_then(|()| std::path::absolute(text))
}

pub fn function_name(text: &str) -> Result<String, String> {
    Ok(text.strip_prefix('@').unwrap_or(text).to_owned())
}

/// A number without a unit is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(1_000_000_000);
    let unit = if text.ends_with(|last: char| last.is_ascii_digit()) { "s" } else { "" };
    let time =
        humantime::parse_duration(&format!("{text}{unit}")).ok().filter(|time| !time.is_zero() && *time <= LONGEST);
    time.ok_or_else(|| "expected a positive time such as 500ms, 90s, 10m or 1h30m".to_owned())
}

pub fn memory(text: &str) -> Result<u64, String> {
    let bytes =
        parse_size::Config::new().with_binary().parse_size(text).ok().filter(|bytes| *bytes >= Resources::LEAST_BYTES);
    bytes.ok_or_else(|| format!("expected a size such as 800M or 2G, of at least {}M", Resources::LEAST_BYTES >> 20))
}
