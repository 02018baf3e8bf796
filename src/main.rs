//! The `gepard` command: arguments and output. The work is in `gepard-harness`.

mod args;
mod check;
mod doctor;
mod fuzz;
mod output;
mod program;
mod prove;
mod reduce;
mod replay;
mod report;

use std::process::ExitCode;

use args::{Cli, Command};
use gepard_harness::{Error, VALIDATOR_STACK_BYTES};
use output::Output;

const BAD_USAGE: u8 = 2;
/// What Rust itself exits with after a panic.
const PANICKED: u8 = 101;

fn main() -> ExitCode {
    let cli = match Cli::from_command_line() {
        Ok(cli) => cli,
        Err(error) => {
            output::error(&error);
            return ExitCode::from(BAD_USAGE);
        }
    };
    let is_campaign = matches!(cli.command, Command::Fuzz(_));
    let thread = std::thread::Builder::new().stack_size(VALIDATOR_STACK_BYTES).spawn(move || {
        let output = Output::new(cli.json);
        run(&cli.command, &output).and_then(|code| output.finish().map(|()| code)).unwrap_or_else(|error| {
            output::error(&error);
            BAD_USAGE
        })
    });
    let code = thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(PANICKED);
    if is_campaign {
        // An abandoned case may still be inside Z3, which the exit handlers would tear down under it.
        signal_hook::low_level::exit(code.into());
    }
    ExitCode::from(code)
}

/// Returns the exit code.
fn run(command: &Command, output: &Output) -> Result<u8, Error> {
    match command {
        Command::Check(args) => check::run(args, output),
        Command::Fuzz(args) => fuzz::run(args, output),
        Command::Gen(args) => program::generate(args, output),
        Command::Prove(args) => prove::run(args, output),
        Command::Reduce(args) => reduce::run(args, output),
        Command::Replay(args) => replay::run(args, output),
        Command::Report(args) => report::run(args, output),
        Command::Minimize(args) => report::minimize(args, output),
        Command::Doctor => doctor::run(output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut <Cli as clap::CommandFactory>::command(), "gepard", &mut script);
            output.text(String::from_utf8_lossy(&script));
            Ok(0)
        }
        Command::Run(args) => program::interpret(args, output),
    }
}
