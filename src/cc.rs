//! `gepard cc`.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use clap::Args;
use gepard_harness::Error;
use gepard_harness::compilation::{Plan, Seat, is_rustc};
use gepard_ir::Version;
use gepard_validator::Options;

use crate::flags::SolverArgs;
use crate::output::{Format, Output};

/// The solver's budget for one step, of which a file has hundreds.
const STEP_MS: u64 = 300;
/// What a shell reports for a command that it cannot run, and what it adds to the number of a signal.
const NOT_RUN: u8 = 127;
const SIGNALLED: i32 = 128;

#[derive(Args)]
pub struct CcArgs {
    /// Where to collect the results for `gepard report` [default: gepard-out, here or in rustc's --out-dir]
    #[arg(long, value_name = "DIR", env = "GEPARD_OUT")]
    pub out: Option<PathBuf>,
    /// Keep the source and the target of each step, for `gepard check`
    #[arg(long)]
    pub save_pairs: bool,
    #[command(flatten)]
    pub solver: SolverArgs,
    /// clang, clang++ or rustc, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMPILER")]
    pub command: Vec<OsString>,
}

/// Cargo gives a wrapper no arguments of its own, so those are in a variable, and a rustc stands for `cc`.
pub fn with_implied_words(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|first| is_rustc(first)) {
        words.insert(1, "cc".into());
    }
    if words.get(1).is_some_and(|first| first == "cc") {
        let flags = std::env::var("GEPARD_CC_FLAGS").unwrap_or_default();
        words.splice(2..2, shlex::split(&flags).unwrap_or_else(|| vec![flags]).into_iter().map(OsString::from));
    }
    words
}

impl CcArgs {
    fn out(&self) -> std::io::Result<PathBuf> {
        let beside = self.command.iter().skip_while(|word| *word != "--out-dir").nth(1).map(PathBuf::from);
        std::path::absolute(self.out.clone().unwrap_or_else(|| beside.unwrap_or_default().join("gepard-out")))
    }
}

/// Returns the compiler's exit code, whatever becomes of the validation.
pub fn run(args: &CcArgs, memory_bytes: Option<u64>) -> u8 {
    let output = Output::new(Format::Text, clap::ColorChoice::Auto);
    let status = match Command::new(&args.command[0]).args(&args.command[1..]).status() {
        Ok(status) => status,
        Err(error) => {
            output.error(format_args!("cannot run {}: {error}", args.command[0].display()));
            return NOT_RUN;
        }
    };
    if status.success()
        && let Err(error) = validate(args, memory_bytes, &output)
    {
        output.to_stderr(format_args!("gepard: this compilation is not validated: {error}\n"));
    }
    status.code().or(status.signal().map(|signal| SIGNALLED + signal)).map_or(NOT_RUN, |code| code as u8)
}

fn validate(args: &CcArgs, memory_bytes: Option<u64>, output: &Output) -> Result<(), Error> {
    let plan = Plan::of(&args.command)?;
    if plan.is_empty() {
        return Ok(());
    }
    let mut options = Options::new(Version::DEFAULT);
    options.solver_budget_ms = STEP_MS;
    let options = args.solver.apply(options);
    let seat = Seat::take(memory_bytes)?;
    let compilations =
        plan.validate(&seat.resources, &options, &args.out().map_err(Error::Process)?, args.save_pairs)?;
    compilations.iter().flat_map(|it| &it.faults).for_each(|fault| output.to_stderr(format_args!("gepard: {fault}")));
    Ok(())
}
