//! `gepard gen` and `gepard run`, which deal with one program and run no pass.

use arbitrary::Unstructured;
use gepard_generator::{Config, seed_bytes};
use gepard_harness::check::{definitions, find_definition};
use gepard_harness::{Error, Input};
use gepard_llvm::Settings;
use gepard_validator::{RunEnding, RunOptions};
use serde_json::json;

use crate::args::{GenArgs, RunArgs, open_llvm, semantics};
use crate::output::Output;

pub fn generate(args: &GenArgs, output: &Output) -> Result<u8, Error> {
    let mut config = Config::new(args.profile, semantics(args.llvm.as_deref())?);
    config.pass_hint = args.passes.clone();
    let module = gepard_generator::generate(&mut Unstructured::new(&seed_bytes(args.seed, 0)), &config);
    let text =
        module.map_err(|error| Error::Usage(format!("cannot generate a module: {error}")))?.print(config.version);
    output.json(json!({"seed": args.seed, "profile": args.profile.name(), "module": text}));
    output.text(text);
    Ok(0)
}

pub fn interpret(args: &RunArgs, output: &Output) -> Result<u8, Error> {
    let module = Input::read(&args.input, || open_llvm(args.llvm.as_deref(), &Settings::default()))?.module;
    let defined: Vec<&str> = definitions(&module).map(|(_, name)| name).collect();
    let name = match (&args.func, defined.as_slice()) {
        (Some(name), _) => name.as_str(),
        (None, [only]) => only,
        (None, _) if defined.contains(&"main") => "main",
        (None, _) => {
            return Err(Error::Usage(format!("{} functions are defined; pick one with --func", defined.len())));
        }
    };
    let mut options = RunOptions::new(semantics(args.llvm.as_deref())?);
    (options.arguments, options.seed, options.fuel, options.trace) =
        (args.arguments.clone(), args.seed, args.fuel, args.trace);
    let run = gepard_validator::run(&module, find_definition(&module, name)?, &options).map_err(Error::Usage)?;

    let (ending, detail, code) = match &run.ending {
        RunEnding::Returned(value) => ("returned", Some(value.clone()), 0),
        RunEnding::Unwound => ("unwound", None, 0),
        RunEnding::NeverEnds => ("never ends", None, 0),
        RunEnding::UndefinedBehaviour(what) => ("undefined behaviour", Some(what.clone()), 1),
        RunEnding::OutOfFuel => ("out of fuel", None, 3),
        RunEnding::Unsupported(what) => ("unsupported", Some(what.to_string()), 3),
    };
    let inputs: Vec<_> = run.inputs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    output.json(json!({
        "name": name, "ending": ending, "detail": detail, "inputs": inputs, "steps": run.steps,
        "deterministic": run.deterministic,
    }));
    run.inputs.iter().for_each(|(name, value)| output.text(format_args!("{name} = {value}\n")));
    run.steps.iter().for_each(|step| output.text(format_args!("  {step}\n")));
    output.text(format_args!("{ending}{}\n", detail.map(|detail| format!(": {detail}")).unwrap_or_default()));
    if !run.deterministic {
        output.text("note: this run made choices, and another --seed may give another result\n");
    }
    Ok(code)
}
