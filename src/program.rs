//! `gepard gen` and `gepard run`, which deal with one program and run no pass.

use std::path::PathBuf;

use arbitrary::Unstructured;
use clap::Args;
use gepard_generator::{Config, Profile, seed_bytes};
use gepard_harness::Error;
use gepard_harness::judge::{Binding, Input};
use gepard_referee::{NoRun, Referee};
use gepard_validator::{Options, RunEnding, RunOptions};
use serde::Serialize;

use crate::flags::function_name;
use crate::{Context, exit};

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
    /// The LLVM that is to read it [default: 22]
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
    /// The LLVM whose meaning applies [default: 22]
    #[arg(long)]
    pub llvm: Option<String>,
}

#[derive(Serialize)]
struct Generated<'a> {
    seed: u64,
    profile: String,
    module: &'a str,
}

pub fn generate(args: &GenArgs, context: &Context) -> Result<u8, Error> {
    let mut config = Config::new(args.profile, context.semantics(args.llvm.as_deref())?);
    config.pass_hint = args.passes.clone();
    let module = gepard_generator::generate(&mut Unstructured::new(&seed_bytes(args.seed, 0)), &config);
    let text =
        module.map_err(|error| Error::Usage(format!("cannot generate a module: {error}")))?.print(config.version);
    context.output.json(Generated { seed: args.seed, profile: args.profile.to_string(), module: &text });
    context.output.text(text);
    Ok(0)
}

#[derive(Serialize)]
struct Interpreted<'a> {
    name: &'a str,
    ending: &'a str,
    detail: Option<&'a str>,
    inputs: Vec<Binding<'a>>,
    steps: &'a [String],
    deterministic: bool,
}

pub fn interpret(args: &RunArgs, context: &Context) -> Result<u8, Error> {
    let (output, choice) = (&context.output, args.llvm.as_deref());
    let input = Input::read(&args.input, &context.resources, || context.open_llvm(choice, &context.plain_settings()))?;
    let defined: Vec<&str> = input.function_names().collect();
    let name = match (&args.func, defined.as_slice()) {
        (Some(name), _) => name.as_str(),
        (None, [only]) => only,
        (None, _) if defined.contains(&"main") => "main",
        (None, _) => {
            return Err(Error::Usage(format!("{} functions are defined; pick one with --func", defined.len())));
        }
    };
    input.require_function(name)?;
    if let Some(lost) = input.unreadable.iter().find(|lost| lost.name == name) {
        output.error(format_args!("{}:{lost}", gepard_harness::files::name_of(&args.input)));
        return Ok(exit::UNDECIDED);
    }
    let mut options = RunOptions::new(context.semantics(choice)?);
    options.arguments.clone_from(&args.arguments);
    options.seed = args.seed;
    options.fuel = args.fuel;
    options.trace = args.trace;
    let run = match Referee::new(&context.resources, Options::new(options.version)).run(&input.text, name, options)? {
        Ok(run) => run,
        Err(NoRun::Refused(problem)) => return Err(Error::Usage(problem)),
        Err(NoRun::Lost(reason)) => {
            output.error(reason);
            return Ok(exit::UNDECIDED);
        }
    };

    let (ending, detail, code) = match &run.ending {
        RunEnding::Returned(value) => ("returned", Some(value.clone()), 0),
        RunEnding::Unwound => ("unwound", None, 0),
        RunEnding::NeverEnds => ("never ends", None, 0),
        RunEnding::UndefinedBehaviour(what) => ("undefined behaviour", Some(what.clone()), exit::FINDING),
        RunEnding::OutOfFuel => ("out of fuel", None, exit::UNDECIDED),
        RunEnding::Unsupported(what) => ("unsupported", Some(what.to_string()), exit::UNDECIDED),
    };
    let (inputs, deterministic) = (Binding::all(&run.inputs), run.deterministic);
    output.json(Interpreted { name, ending, detail: detail.as_deref(), inputs, steps: &run.steps, deterministic });
    run.inputs.iter().for_each(|(name, value)| output.text(format_args!("{name} = {value}\n")));
    run.steps.iter().for_each(|step| output.text(format_args!("  {step}\n")));
    output.text(format_args!("{ending}{}\n", detail.map(|detail| format!(": {detail}")).unwrap_or_default()));
    if !deterministic {
        output.text("note: this run made choices, and another --seed may give another result\n");
    }
    Ok(code)
}
