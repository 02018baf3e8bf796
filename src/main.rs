//! The `gepard` command: arguments and output. The work is in `gepard-harness`.

mod alive_tv;
mod args;
mod cc;
mod check;
mod doctor;
mod driver;
mod exit;
mod flags;
mod fuzz;
mod output;
mod paint;
mod program;
mod prove;
mod reduce;
mod replay;
mod report;
mod settings;
mod signals;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use args::{Cli, Command};
use gepard_harness::Error;
use gepard_process::{Allocator, Resources};
use output::Output;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// What each command is given.
pub struct Context {
    pub output: Output,
    pub resources: Resources,
    pub has_finding: Arc<AtomicBool>,
}

fn main() -> ExitCode {
    let words = args::command_line();
    if let Some(code) = alive_tv::refuse_usage(&words) {
        return code.into();
    }
    let cli = match settings::parse_with_settings(words) {
        Ok(cli) => cli,
        Err(error) => return exit::after(&error, &Output::new(output::Format::Text, clap::ColorChoice::Auto)).into(),
    };
    // The compiler must inherit none of gepard's limits and handlers.
    if let Command::Cc(args) = &cli.command {
        return cc::run(args, cli.memory).into();
    }
    let context = Context {
        output: Output::new(cli.format(), cli.color),
        resources: Resources::new(cli.allowance()),
        has_finding: Arc::default(),
    };
    let ran = signals::obey(&context.resources, context.has_finding.clone())
        .and_then(|()| context.resources.confine_this_process())
        .map_err(Error::Process)
        .and_then(|()| run(&cli.command, &context));
    let written = context.output.finish();
    ran.and_then(|code| written.map(|()| code)).unwrap_or_else(|error| exit::after(&error, &context.output)).into()
}

/// Returns the exit code.
fn run(command: &Command, context: &Context) -> Result<u8, Error> {
    match command {
        Command::Cc(_) => unreachable!("it has no context"),
        Command::AliveTv(args) => alive_tv::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Fuzz(args) => fuzz::run(args, context),
        Command::Gen(args) => program::generate(args, context),
        Command::Prove(args) => prove::run(args, context),
        Command::Reduce(args) => reduce::run(args, context),
        Command::Replay(args) => replay::run(args, context),
        Command::Report(args) => report::run(args, &context.output),
        Command::Minimize(args) => report::minimize(args, &context.output),
        Command::Doctor => doctor::run(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut <Cli as clap::CommandFactory>::command(), "gepard", &mut script);
            context.output.text(String::from_utf8_lossy(&script));
            Ok(0)
        }
        Command::Run(args) => program::interpret(args, context),
    }
}
